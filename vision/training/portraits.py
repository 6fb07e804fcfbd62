"""Trains the network that tells whether two looks are at one card, without reading it."""

from collections import deque
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sweepkeeper.vision.faces.crops import PORTRAIT
from sweepkeeper.vision.moving.portraits import DIRECTION, IS_BACK, TELLS
from sweepkeeper.vision.training.exporter import export
from sweepkeeper.vision.training.networks import Portraitist
from sweepkeeper.vision.training.rendering.face_printer import FacePrinter
from sweepkeeper.vision.training.rendering.pack_crops import BACKS, FACES, LOOKS, PackRenderer
from sweepkeeper.vision.training.trainer import Recipe, fit, muon, quick_precision, seeded

RECIPE = Recipe(muon, steps=20000, rate=4e-3, warm_up=50, decay=1.3)
_BATCH, _PACKS_KEPT, _FRESH = 3, 2500, 0.6  # packs; the last is of new ones at each step
_EVEN_ODDS, _STEEPNESS = 0.7, 36  # the cosine of two portraits that says nothing, and the log-odds for each 1 beyond it
_JOINING = 4  # how much worse it is to join two cards than to part one


def _loss(output: Tensor) -> Tensor:
    """Over every two looks of a pack. A look may own that it tells little, as a smeared or a covered one does."""
    cards = torch.arange((FACES + BACKS) * LOOKS) // LOOKS
    output = output.view(-1, len(cards), output.shape[1])
    tells, directions = output[..., TELLS, None].sigmoid(), functional.normalize(output[..., DIRECTION], dim=2)
    odds = _STEEPNESS * (tells @ tells.mT) * (directions @ directions.mT - _EVEN_ODDS) - np.log(_JOINING)
    are_one, are_two = (cards[:, None] == cards).fill_diagonal_(False), cards[:, None] != cards
    parting, joining = functional.softplus(-odds[:, are_one]).mean(), functional.softplus(odds[:, are_two]).mean()
    is_back = (cards >= FACES).float().expand(len(output), -1)
    return torch.stack(
        [parting, _JOINING * joining, functional.binary_cross_entropy_with_logits(output[..., IS_BACK], is_back)]
    )


def train(folder: Path, seed: int, scans: Path) -> None:
    renderer, network = (
        PackRenderer(FacePrinter(rng := seeded(seed), scans, folder)),
        Portraitist(PORTRAIT.size, DIRECTION.stop),
    )
    packs = deque((renderer.pack() for _ in range(20 * _BATCH)), _PACKS_KEPT)

    def batch_loss() -> Tensor:
        if rng.random() < _FRESH:
            packs.append(renderer.pack())
        batch = [packs[number][..., :: rng.choice((-1, 1))] for number in rng.integers(len(packs), size=_BATCH)]
        images = torch.from_numpy(np.stack(batch)).flatten(0, 2).float()
        with quick_precision():
            output = network(images.contiguous(memory_format=torch.channels_last))
        return _loss(output.float())

    fit(network, batch_loss, RECIPE, checkpoint := folder / "portraits.pt")
    export(network, checkpoint.with_suffix(".onnx"), (3, *PORTRAIT.size[::-1]), any_size=False)
