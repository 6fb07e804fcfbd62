"""Trains the two detectors of faces: the one for photos, and the one for the frames of a deal."""

from collections import deque
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sweepkeeper.vision.faces.detect import CELL, UNIT
from sweepkeeper.vision.training.exporter import export
from sweepkeeper.vision.training.networks import FaceDetector
from sweepkeeper.vision.training.rendering.deal_scenes import DealRenderer
from sweepkeeper.vision.training.rendering.face_scenes import FaceRenderer
from sweepkeeper.vision.training.rendering.scans import read_scans
from sweepkeeper.vision.training.trainer import Recipe, fit, muon, seeded

_SCENES_KEPT = 1500


@dataclass(frozen=True)
class _Course:
    recipe: Recipe
    crop: int  # pixels
    batch: int
    new_scenes: float  # a step
    in_bfloat16: bool = False


_PHOTOS = _Course(Recipe(muon, steps=12000, rate=1.5e-3, warm_up=60, decay=1.4, largest_gradient=2), 192, 8, 0.6)
_DEALS = _Course(replace(_PHOTOS.recipe, steps=22000), 128, 12, 1.5, in_bfloat16=True)


def _batch(crop: int, images: Tensor, owners: Tensor, quads: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Random crops, mirrored and lit anew, with the corners of each cell's card as seen from that cell."""
    x, y = torch.randint(images.shape[1] - crop + 1, (2,)).tolist()
    image, owner = (whole[:, y : y + crop, x : x + crop] for whole in (images, owners))
    quad = quads - torch.tensor([x, y])
    for axis in 0, 1:
        if torch.rand(()) < 0.5:
            image, owner = image.flip(2 - axis), owner.flip(2 - axis)
            quad[..., axis] = crop - 1 - quad[..., axis]
    if torch.rand(()) < 0.5:
        image, owner, quad = image.transpose(1, 2), owner.transpose(1, 2), quad.flip(-1)
    light = (0.55 + 0.6 * torch.rand(len(images), 1, 1, 1)) * (1 + 0.07 * torch.randn(len(images), 1, 1, 3))
    lit = image.contiguous() * (light / 255) + 0.1 * torch.rand(len(images), 1, 1, 1) ** 2
    lit += torch.randn(crop, crop, 3) * 0.012 * torch.rand(())
    owner = owner[:, CELL // 2 :: CELL, CELL // 2 :: CELL].long()
    middles = torch.arange(crop // CELL) * CELL + (CELL - 1) / 2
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
    return face_loss + (2 * (error + 0.15).log() + 0.3 * spread + 4).sum() / max(len(error), 500) / 2


def _fit(network: FaceDetector, renderer: FaceRenderer, course: _Course, checkpoint: Path) -> None:
    scenes = deque((renderer.scene() for _ in range(10 * course.batch)), _SCENES_KEPT)

    def batch_loss() -> Tensor:
        new = int(course.new_scenes + renderer.rng.random())
        scenes.extend(renderer.scene() for _ in range(max(new, len(scenes) < _SCENES_KEPT / 5)))
        chosen = [scenes[number] for number in renderer.rng.integers(len(scenes), size=course.batch - 1)] + [scenes[-1]]
        data = [torch.from_numpy(np.stack([getattr(s, part) for s in chosen])) for part in ("image", "owners", "quads")]
        image, is_face, corners = _batch(course.crop, *data)
        with torch.autocast("cpu", torch.bfloat16, enabled=course.in_bfloat16):
            output = network(image)
        return _loss(output, is_face, corners)

    fit(network, batch_loss, course.recipe, checkpoint)


def train(folder: Path, seed: int, scans: Path) -> None:
    renderer, network = FaceRenderer(seeded(seed), read_scans(scans)), FaceDetector()
    _fit(network, renderer, _PHOTOS, folder / "face_detector.pt")
    export(network, folder / "face_detector.onnx", (3, _PHOTOS.crop, _PHOTOS.crop), any_size=True, half=True)


def train_for_deals(folder: Path, seed: int, scans: Path) -> None:
    renderer, network = DealRenderer(seeded(seed), read_scans(scans)), FaceDetector()
    _fit(network, renderer, _DEALS, folder / "deal_detector.pt")
    shape = 3, _DEALS.crop, _DEALS.crop
    export(network, folder / "deal_detector.onnx", shape, any_size=True, half=True, quantised=True)
