"""Trains the network that reads a children's card: its numeral and its colour, and whether it is such a card at all."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sweepkeeper.scorer.cards import ALL_CARDS
from sweepkeeper.vision.faces.crops import IN_COLOUR
from sweepkeeper.vision.faces.designs import FOREIGN, NO_FACE
from sweepkeeper.vision.faces.numerals import HUE, IS_NUMERAL, VALUES
from sweepkeeper.vision.geometry import Array
from sweepkeeper.vision.patterns import FAMILIES
from sweepkeeper.vision.training.mark_reader import train_on_crops
from sweepkeeper.vision.training.networks import MarkReader
from sweepkeeper.vision.training.rendering.face_crops import CropRenderer, FaceCrop
from sweepkeeper.vision.training.rendering.face_designs import HEIGHT
from sweepkeeper.vision.training.rendering.face_printer import FacePrinter
from sweepkeeper.vision.training.rendering.materials import Materials
from sweepkeeper.vision.training.rendering.numeral_cards import Numbered, numeral_card, some_numeral
from sweepkeeper.vision.training.rendering.printing import InventedPack
from sweepkeeper.vision.training.rendering.reprinting import redrawn
from sweepkeeper.vision.training.rendering.rng import Rng
from sweepkeeper.vision.training.trainer import seeded

_CROPS_KEPT = 30000
_LYING, _DEALT = 14, 26  # new crops at each step
_NUMERALS, _INDEXED = 0.8, 0.05  # of the faces
_WARMEST = np.array([0.4, 0.15, 0])  # what a lamp lacks of blue, green and red
_OTHERS = [*FAMILIES, *["french", FOREIGN.pattern, NO_FACE.pattern] * 4]


def _under_a_lamp(printer: FacePrinter) -> tuple[Numbered | None, Array]:
    """This network is given the colours as they were photographed, so it must learn to allow for warm light."""
    numbered, face = _print_face(printer)
    return numbered, (face * (1 - _WARMEST * printer.rng.random() ** 2)).astype(np.uint8)


def _print_face(printer: FacePrinter) -> tuple[Numbered | None, Array]:
    rng, kind = printer.rng, printer.rng.random()
    if kind < _NUMERALS:
        numbered = some_numeral(rng)
        return numbered, redrawn(numeral_card(rng, numbered), rng, 0.6)
    if kind < _NUMERALS + _INDEXED:  # a jumbo index is no numeral
        other = Rng(int(rng.integers(2**32)))
        return None, InventedPack(other, Materials()).face(other.choice(ALL_CARDS), HEIGHT).picture
    return None, printer.face(printer.design_of(str(rng.choice(_OTHERS))))


def _loss(output: Tensor, batch: list[FaceCrop[Numbered | None]]) -> Tensor:
    is_numeral = torch.tensor([crop.label is not None for crop in batch])
    cards = [(crop.label, crop.quarter_turns // 2) for crop in batch if crop.label]
    values = torch.tensor([10 * way + card.value - 1 for card, way in cards])
    hues = torch.tensor([0j if card.hue is None else complex(np.exp(1j * np.radians(card.hue))) for card, _ in cards])
    numeral_loss = functional.binary_cross_entropy_with_logits(output[:, IS_NUMERAL], is_numeral.float())
    hue_loss = (output[is_numeral, HUE] - torch.view_as_real(hues)).norm(dim=1).mean()
    return torch.stack([numeral_loss, functional.cross_entropy(output[is_numeral, VALUES], values), 2 * hue_loss])


def train(folder: Path, seed: int, scans: Path) -> None:
    printer = FacePrinter(seeded(seed), scans, folder)
    renderer = CropRenderer(printer.rng, printer.grounds, IN_COLOUR, lambda: _under_a_lamp(printer))

    def new_crops() -> list[FaceCrop[Numbered | None]]:
        return [renderer.crop() for _ in range(_LYING)] + [renderer.dealt_crop() for _ in range(_DEALT)]

    network = MarkReader(IN_COLOUR.size, HUE.stop)
    train_on_crops(network, renderer, new_crops, _loss, folder / "numeral_reader.pt", crops_kept=_CROPS_KEPT)
