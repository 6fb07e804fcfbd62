"""Trains the network that reads half of a dealt card with indices, and tells whether it has any."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sweepkeeper.scorer.cards import ALL_CARDS
from sweepkeeper.vision.faces.crops import HALF
from sweepkeeper.vision.faces.designs import FOREIGN, NO_FACE, NUMERAL
from sweepkeeper.vision.faces.recognise import CORNER_UNIT
from sweepkeeper.vision.geometry import Array
from sweepkeeper.vision.moving.ends import CORNERS, IS_INDEXED, RANKS, SUITS
from sweepkeeper.vision.patterns import FAMILIES
from sweepkeeper.vision.training.mark_reader import RECIPE, train_on_crops
from sweepkeeper.vision.training.networks import EndReader
from sweepkeeper.vision.training.rendering import extras
from sweepkeeper.vision.training.rendering.face_crops import CropRenderer, FaceCrop
from sweepkeeper.vision.training.rendering.face_printer import FacePrinter
from sweepkeeper.vision.training.rendering.face_table import smeared
from sweepkeeper.vision.training.rendering.materials import Materials, gather
from sweepkeeper.vision.training.rendering.rng import Rng
from sweepkeeper.vision.training.rendering.shots import some_pack
from sweepkeeper.vision.training.trainer import seeded

_RECIPE, _CROPS_KEPT = replace(RECIPE, steps=26000), 30000
_LYING, _DEALT = 4, 28  # new crops at each step
_INDEXED, _ERASED, _JOKERS = 0.78, 0.08, 0.02  # of the faces
_UNUSUAL, _COURTS, _IN_FLIGHT = 0.12, 0.4, 0.06  # of those with indices. Courts have nothing else to tell their rank
_DOODLED = 0.45  # of the courts, in place of the few figures that there are
_HEIGHT = 260  # pixels
_OTHERS = [*(one for one in FAMILIES if one != "french"), *[NUMERAL.pattern, FOREIGN.pattern, NO_FACE.pattern] * 2]
_NO_CARD = -1


def _print_face(printer: FacePrinter, materials: Materials) -> tuple[int, Array]:
    """With the number of its card, if it has indices."""
    rng = Rng(int(printer.rng.integers(2**32)))
    kind = rng.random()
    if kind > _INDEXED + _ERASED + _JOKERS:
        return _NO_CARD, printer.face(printer.design_of(rng.choice(_OTHERS)))
    if kind > _INDEXED + _ERASED:
        return _NO_CARD, extras.joker(rng, materials, _HEIGHT, 2 * _HEIGHT // 3).picture
    card = rng.choice([one for one in ALL_CARDS if one.rank in "JQK"] if rng.happens(_COURTS) else ALL_CARDS)
    materials = replace(materials, figures={}) if rng.happens(_DOODLED) else materials
    face = some_pack(rng, materials, unusual=rng.happens(_UNUSUAL)).face(card, _HEIGHT)
    if kind < _INDEXED:
        flight = complex(*printer.rng.normal(0, _HEIGHT / 25, 2)) * rng.happens(_IN_FLIGHT)
        return ALL_CARDS.index(card), smeared(face.picture, flight)
    paper, keeps_signs = np.percentile(face.picture[::4, ::4], 80, axis=(0, 1)), rng.happens(0.3)
    for box in (box for index in face.indices for box in index[: 1 if keeps_signs else 2]):
        across, down = 0.5 * max(box.width, box.height) + 3, 0.6 * box.height + 1
        top, left = max(round(box.y - down), 0), max(round(box.x - across), 0)
        face.picture[top : round(box.y + down), left : round(box.x + across)] = paper
    return _NO_CARD, face.picture


def _loss(output: Tensor, batch: list[FaceCrop[int]]) -> Tensor:
    """The odds of the training are taken out of the first logit, which leaves it a ratio of likelihoods."""
    cards = torch.tensor([crop.label for crop in batch])
    is_indexed, odds = cards != _NO_CARD, output[:, IS_INDEXED] + np.log(_INDEXED / (1 - _INDEXED))
    steps = torch.tensor(np.array([crop.corners[:2].ravel() / CORNER_UNIT for crop in batch]), dtype=torch.float32)
    output, cards = output[is_indexed], cards[is_indexed]
    return torch.stack(
        [
            functional.binary_cross_entropy_with_logits(odds, is_indexed.float()),
            functional.cross_entropy(output[:, RANKS], cards % 13),
            functional.cross_entropy(output[:, SUITS], cards // 13),
            functional.smooth_l1_loss(output[:, CORNERS], steps[is_indexed], beta=0.2),
        ]
    )


def train(folder: Path, seed: int, scans: Path) -> None:
    gather(folder / "materials")
    printer, materials = FacePrinter(seeded(seed), scans, folder), Materials.load(folder / "materials")
    renderer = CropRenderer(printer.rng, printer.grounds, HALF, lambda: _print_face(printer, materials))

    def new_crops() -> list[FaceCrop[int]]:
        return [renderer.crop() for _ in range(_LYING)] + [renderer.dealt_crop() for _ in range(_DEALT)]

    network, checkpoint = EndReader(HALF.size, CORNERS.stop), folder / "end_reader.pt"
    train_on_crops(network, renderer, new_crops, _loss, checkpoint, crops_kept=_CROPS_KEPT, recipe=_RECIPE)
