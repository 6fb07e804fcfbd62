"""Trains the face detector for photos, and from that the one for the frames of a deal."""

from collections import deque
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sweepkeeper.vision.faces.detect import CELL, UNIT
from sweepkeeper.vision.training.exporter import export
from sweepkeeper.vision.training.networks import FaceDetector
from sweepkeeper.vision.training.rendering.face_printer import FacePrinter
from sweepkeeper.vision.training.rendering.face_scenes import SceneRenderer
from sweepkeeper.vision.training.rendering.face_table import FaceScene
from sweepkeeper.vision.training.rendering.film_scenes import FilmRenderer
from sweepkeeper.vision.training.trainer import Recipe, fit, muon, quick_precision, seeded

RECIPE = Recipe(muon, steps=28000, rate=1.3e-3, warm_up=60, decay=1.3, largest_gradient=2)
FOR_DEALS = Recipe(muon, steps=30000, rate=7e-4, warm_up=30, decay=1.1, largest_gradient=2)
_CROP, _BATCH = 160, 12
_NEW_SCENES, _SCENES_KEPT = 2, 4000  # a step, and in all
_LARGE = 72  # pixels. A wider card has more cells, but no more say


def _batch(images: Tensor, owners: Tensor, quads: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Random crops, mirrored and lit anew, with the corners of each cell's card as seen from that cell."""
    x, y = torch.randint(images.shape[1] - _CROP + 1, (2,)).tolist()
    image, owner = (whole[:, y : y + _CROP, x : x + _CROP] for whole in (images, owners))
    quad = quads - torch.tensor([x, y])
    for axis in 0, 1:
        if torch.rand(()) < 0.5:
            image, owner = image.flip(2 - axis), owner.flip(2 - axis)
            quad[..., axis] = _CROP - 1 - quad[..., axis]
    if torch.rand(()) < 0.5:
        image, owner, quad = image.transpose(1, 2), owner.transpose(1, 2), quad.flip(-1)
    light = (0.5 + 0.6 * torch.rand(len(images), 1, 1, 1)) * (1 + 0.07 * torch.randn(len(images), 1, 1, 3))
    lit = image.contiguous() * (light / 255) + 0.1 * torch.rand(len(images), 1, 1, 1) ** 2
    lit += torch.randn(_CROP, _CROP, 3) * 0.012 * torch.rand(())
    owner = owner[:, CELL // 2 :: CELL, CELL // 2 :: CELL].long()
    middles = torch.arange(_CROP // CELL) * CELL + (CELL - 1) / 2
    cells = torch.stack(torch.meshgrid(middles, middles, indexing="xy"), dim=-1)
    corners = quad[torch.arange(len(images))[:, None, None], (owner - 1).clamp(min=0)] - cells[:, :, None]
    return lit.clamp(0, 1).permute(0, 3, 1, 2) - 0.5, owner > 0, corners


def _loss(output: Tensor, is_face: Tensor, corners: Tensor) -> Tensor:
    output = output.permute(0, 2, 3, 1)
    face_loss = functional.binary_cross_entropy_with_logits(output[..., 0], is_face.float())
    output, (a, b, c, d) = output[is_face], corners[is_face].unbind(1)
    across, along = torch.view_as_complex((b - a + c - d) / 2), torch.view_as_complex((d - a + c - b) / 2)
    width = across.abs()
    centre_error = (output[:, 1:3] * UNIT - (a + b + c + d) / 4).abs().sum(1) / width
    size_error = (output[:, 3:5] - torch.stack([width / UNIT, along.abs() / UNIT / 1.6], 1).log()).abs().sum(1)
    # Doubled angles, since a card turned half round has the same outline.
    turns = torch.cat([torch.view_as_real((side / side.abs()) ** 2) for side in (across, along)], 1)
    error = centre_error + 0.7 * size_error + 0.2 * (output[:, 5:9] - turns).abs().sum(1)
    # The last output learns the logarithm of the error, which weighs a cell's vote.
    spread = (output[:, 9] - error.detach().clamp(min=0.02).log()).abs()
    say = (_LARGE / width).clamp(max=1) ** 2
    return torch.stack([2 * face_loss, say @ ((error + 0.15).log() + 0.15 * spread + 2) / max(len(error), 500)])


def train(folder: Path, seed: int, scans: Path) -> None:
    renderer = SceneRenderer(FacePrinter(seeded(seed), scans, folder))
    _train(FaceDetector(), renderer.scene, renderer.rng, RECIPE, folder / "face_detector.pt")


def train_for_deals(folder: Path, seed: int, scans: Path) -> None:
    """Frames are grainy and smeared. And a blank shape, which in a photo is paper, is here a card under glare."""
    renderer, network = FilmRenderer(FacePrinter(seeded(seed + 1), scans, folder)), FaceDetector()
    network.load_state_dict(torch.load(folder / "face_detector.pt")["network"])
    _train(network, renderer.scene, renderer.rng, FOR_DEALS, folder / "deal_detector.pt")


def _train(
    network: FaceDetector, scene: Callable[[], FaceScene], rng: np.random.Generator, recipe: Recipe, checkpoint: Path
) -> None:
    scenes = deque((scene() for _ in range(20 * _BATCH)), _SCENES_KEPT)

    def batch_loss() -> Tensor:
        scenes.extend(scene() for _ in range(_NEW_SCENES))
        chosen = [scenes[number] for number in rng.integers(len(scenes), size=_BATCH)]
        data = [torch.from_numpy(np.stack([getattr(s, part) for s in chosen])) for part in ("image", "owners", "quads")]
        image, is_face, corners = _batch(*data)
        with quick_precision():
            output = network(image)
        return _loss(output, is_face, corners)

    fit(network, batch_loss, recipe, checkpoint)
    export(network, checkpoint.with_suffix(".onnx"), (3, _CROP, _CROP), any_size=True, quantised=True)
