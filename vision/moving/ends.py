"""Reads a whole French-suited face with indices from its two ends, each with its index and its pips or its figure.

An index alone can be smeared, lie under a thumb, or be that of the card beneath. Half a card seldom misleads.
"""

import math
from typing import NamedTuple

import numpy as np

from sweepkeeper.vision.faces.calibration import softmax
from sweepkeeper.vision.faces.crops import HALF
from sweepkeeper.vision.faces.recognise import outputs_for, stepped_corners
from sweepkeeper.vision.geometry import Array, half_turned
from sweepkeeper.vision.network import WEIGHTS, Network
from sweepkeeper.vision.pyramid import ImagePyramid

IS_INDEXED, RANKS, SUITS, CORNERS = 0, slice(1, 14), slice(14, 18), slice(18, 22)  # the network's outputs

_reader = Network(WEIGHTS / "end_reader.onnx")


class Ends(NamedTuple):
    cards: Array  # the probability of each. They add up to the probability that the face has indices
    quad: Array  # corrected


def read_ends(photo: ImagePyramid, outline: Array, covers: list[Array]) -> Ends:
    ways = outline, half_turned(outline)
    outputs = np.array(outputs_for(_reader, HALF, photo, [(way, covers) for way in ways]))
    quad = np.vstack([stepped_corners(way, output[CORNERS]) for way, output in zip(ways, outputs, strict=True)])
    return Ends(_cards(outputs), quad)


def _cards(outputs: Array) -> Array:
    """The two ends are printed alike and err alike, so they are averaged. A thumb hides the index of only one."""
    suits, ranks = (softmax(outputs[:, part].mean(axis=0)) for part in (SUITS, RANKS))
    is_indexed = 0.5 + 0.5 * math.tanh(outputs[:, IS_INDEXED].sum() / 2)
    return np.asarray(is_indexed * np.outer(suits, ranks).ravel(), np.float32)
