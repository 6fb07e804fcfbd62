"""Trains a small network on crops. Each is used several times, as rendering takes longer than learning."""

from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from sweepkeeper.vision.training.exporter import export
from sweepkeeper.vision.training.rendering.face_crops import CropRenderer, FaceCrop, Label
from sweepkeeper.vision.training.trainer import Recipe, fit, muon, quick_precision

RECIPE = Recipe(muon, steps=9000, rate=3e-3, warm_up=50, decay=1.3)
_BATCH = 64


def train_on_crops(
    network: nn.Module,
    renderer: CropRenderer[Label],
    new_crops: Callable[[], Iterable[FaceCrop[Label]]],
    loss: Callable[[Tensor, list[FaceCrop[Label]]], Tensor],
    checkpoint: Path,
    *,
    crops_kept: int,
    recipe: Recipe = RECIPE,
) -> None:
    """`new_crops` gives those that each step adds."""
    crops = deque((renderer.crop() for _ in range(10 * _BATCH)), crops_kept)

    def batch_loss() -> Tensor:
        crops.extend(new_crops())
        batch = [crops[number] for number in renderer.rng.integers(len(crops), size=_BATCH)]
        images = torch.from_numpy(np.stack([crop.image for crop in batch]))
        with quick_precision():
            output = network(images.contiguous(memory_format=torch.channels_last))
        return loss(output.float(), batch)

    fit(network, batch_loss, recipe, checkpoint)
    shape = (3, *renderer.size[::-1])
    export(network, checkpoint.with_suffix(".onnx"), shape, any_size=False, quantised=True)
