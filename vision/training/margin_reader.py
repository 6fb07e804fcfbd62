"""Trains the network that reads a card's corner number, and a Spanish card's frame.

Its pictures have nothing to do with their numbers and gaps, so what it says is independent of the face classifier.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sweepkeeper.vision.faces.crops import END
from sweepkeeper.vision.faces.designs import DESIGNS, FOREIGN, NO_FACE, NUMERAL
from sweepkeeper.vision.faces.recognise import DETAIL, GAPS, IS_SPANISH, NUMBERS
from sweepkeeper.vision.geometry import Array
from sweepkeeper.vision.patterns import FAMILIES
from sweepkeeper.vision.training.mark_reader import train_on_crops
from sweepkeeper.vision.training.networks import MarkReader
from sweepkeeper.vision.training.rendering import face_designs
from sweepkeeper.vision.training.rendering.face_crops import CropRenderer, FaceCrop
from sweepkeeper.vision.training.rendering.face_printer import FacePrinter
from sweepkeeper.vision.training.rendering.margins import with_margins, with_outer_number
from sweepkeeper.vision.training.trainer import seeded

_NEW_CROPS, _CROPS_KEPT = 32, 24000
_SPANISH = 0.6  # of the faces
_PRINTED = 184, 286
_OTHERS = [
    *(pattern for pattern in FAMILIES if pattern != "spanish"),
    FOREIGN.pattern,
    NUMERAL.pattern,
    NO_FACE.pattern,
]
_CARDS = [design.card for design in DESIGNS if design.pattern == "spanish" and design.card]


class _Marks(NamedTuple):
    is_spanish: bool
    number: int = 0  # if it has one
    gaps: int = 0


def _print_face(printer: FacePrinter) -> tuple[_Marks, Array]:
    rng = printer.rng
    number, gaps = int(rng.integers(1, 13)), int(rng.integers(4))
    if rng.random() < _SPANISH:
        picture = printer.spanish_picture(_CARDS[rng.integers(len(_CARDS))])
        return _Marks(True, number, gaps), with_margins(picture, _PRINTED, rng, number, gaps)
    face = printer.face(printer.design_of(str(rng.choice(_OTHERS)))) if rng.random() < 0.85 else face_designs.face(rng)
    manner, number = rng.random(), int(rng.integers(1, 14))
    if manner < 0.35:
        return _Marks(False, number), with_outer_number(face, _PRINTED, rng, number)
    if manner < 0.55:  # other packs have numbers or frames too, but no number inside a frame
        return _Marks(False, number), with_margins(face, _PRINTED, rng, number, None)
    return _Marks(False), with_margins(face, _PRINTED, rng, None, 0) if manner < 0.68 else face


def _loss(output: Tensor, batch: list[FaceCrop[_Marks]]) -> Tensor:
    """The odds of the training are taken out of the first logit, which leaves it a ratio of likelihoods."""
    is_spanish, numbers, gaps = (torch.tensor(column) for column in zip(*(crop.label for crop in batch), strict=True))
    odds = output[:, IS_SPANISH] + np.log(_SPANISH / (1 - _SPANISH))
    spanish_loss = functional.binary_cross_entropy_with_logits(odds, is_spanish.float())
    number_loss = functional.cross_entropy(output[:, NUMBERS], numbers - 1, ignore_index=-1)
    gap_loss = functional.cross_entropy(output[is_spanish, GAPS], gaps[is_spanish])
    return torch.stack([spanish_loss, number_loss, gap_loss])


def train(folder: Path, seed: int, scans: Path) -> None:
    printer = FacePrinter(seeded(seed), scans, folder)
    renderer = CropRenderer(printer.rng, printer.grounds, END, lambda: _print_face(printer))

    def new_crops() -> list[FaceCrop[_Marks]]:
        return [renderer.crop() for _ in range(_NEW_CROPS)]

    network = MarkReader(END.size, DETAIL)
    train_on_crops(network, renderer, new_crops, _loss, folder / "margin_reader.pt", crops_kept=_CROPS_KEPT)
