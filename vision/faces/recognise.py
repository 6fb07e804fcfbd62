"""Runs the face classifier, and the reader of Spanish margins, on the part of each face that shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from sweepkeeper.vision.faces.calibration import softmax
from sweepkeeper.vision.faces.crops import END, FACE, Window
from sweepkeeper.vision.faces.designs import DESIGNS
from sweepkeeper.vision.faces.detect import Votes
from sweepkeeper.vision.faces.stacking import shown_mask
from sweepkeeper.vision.geometry import (
    SQUARE,
    Array,
    dimensions,
    frame,
    half_turned,
    homography,
    transform_points,
    warp,
)
from sweepkeeper.vision.network import WEIGHTS, Network
from sweepkeeper.vision.pyramid import ImagePyramid

SHARPNESS = 20  # from a cosine to a logit, as in training
CORNER_UNIT = 0.05  # of a card's width and length
IS_SPANISH, NUMBERS, GAPS, DETAIL = 0, slice(1, 14), slice(14, 18), 18  # what margins tell, and how finely they show
_WIDTHS = 80, 320  # pixels of a card, from where its number is a blot to where it is plain
_SQUARISH = 1.4  # length over width
_LATER = 0.6  # the share of a second look, which has the better outline
_BATCH = 8  # larger ones are no quicker, and take more memory

_classifier = Network(WEIGHTS / "face_classifier.onnx")
_margin_reader = Network(WEIGHTS / "margin_reader.onnx")


@dataclass(frozen=True)
class Recognition:
    """What the networks made of one face."""

    quad: Array  # corrected, and turned upright
    cosines: Array  # with each of the designs
    embedding: Array
    margins: Array = field(default_factory=lambda: np.zeros(DETAIL + 1, np.float32))  # log-likelihoods, once read

    def averaged(self, later: "Recognition", share: float = _LATER) -> "Recognition":
        pairs = (self.cosines, later.cosines), (self.embedding, later.embedding), (self.margins, later.margins)
        return Recognition(later.quad, *((1 - share) * one + share * other for one, other in pairs))


def recognise(
    photo: ImagePyramid, quads: Sequence[Array], covers: Sequence[list[Array]], votes: Votes | None = None
) -> list[Recognition]:
    """`covers` are the cards on each face. With `votes`, whatever the detector took for no face is masked too."""

    def look(places: Sequence[tuple[Array, list[Array]]]) -> list[tuple[Recognition, bool]]:
        outputs = outputs_for(_classifier, FACE, photo, places, votes)
        return [_recognition(quad, output) for (quad, _), output in zip(places, outputs, strict=True)]

    first = look(list(zip(quads, covers, strict=True)))
    return [
        look([(one.quad, over)])[0][0] if lay_crosswise else one
        for (one, lay_crosswise), over in zip(first, covers, strict=True)
    ]


def with_margins(photo: ImagePyramid, recognition: Recognition, covers: list[Array]) -> Recognition:
    """A Spanish card has its number and the gaps of its frame at both ends. The classifier's crop is too small."""
    quad = recognition.quad
    ends = np.array(outputs_for(_margin_reader, END, photo, [(quad, covers), (half_turned(quad), covers)]))
    for part in NUMBERS, GAPS:
        ends[:, part] = np.log(softmax(ends[:, part]) + 1e-3)
    detail = np.log(np.clip(dimensions(quad)[0], *_WIDTHS) / _WIDTHS[0])
    return replace(recognition, margins=np.append(ends.sum(axis=0), detail).astype(np.float32))


def outputs_for(
    network: Network,
    window: Window,
    photo: ImagePyramid,
    faces: Sequence[tuple[Array, list[Array]]],
    votes: Votes | None = None,
) -> list[Array]:
    crops = [_crop(photo, window, quad, covers, votes) for quad, covers in faces]
    return [row for start in range(0, len(crops), _BATCH) for row in network.run(np.array(crops[start:][:_BATCH]))]


def stepped_corners(quad: Array, steps: Array) -> Array:
    """Where a network puts the card's corners: all four, or as many of the first as it gave steps for."""
    moves = CORNER_UNIT * steps.reshape(-1, 2).clip(-4, 4)
    return transform_points(SQUARE[: len(moves)] + moves, homography(SQUARE, quad))


def _crop(photo: ImagePyramid, window: Window, quad: Array, covers: list[Array], votes: Votes | None) -> Array:
    around, double = window.on(quad), (2 * window.size[0], 2 * window.size[1])
    shown = window.shrunk(shown_mask(homography(around, frame(*double)), double, photo.corners, covers))
    if votes:
        shown *= warp(votes.faces_map, votes.from_photo @ homography(frame(*window.size), around), window.size) > 0.3
    return window.prepared(window.shrunk(photo.rectified(around, double)), shown)


def _recognition(quad: Array, output: Array) -> tuple[Recognition, bool]:
    """And whether the outline lay across the card, as it can at a slant."""
    cosines, steps, turns, embedding = np.split(output, np.cumsum([len(DESIGNS), 8, 2]))
    corrected = stepped_corners(quad, steps)
    width, length = dimensions(corrected)
    is_upside_down, is_crosswise = bool(turns[0] > 0), bool(turns[1] > 0 and length < _SQUARISH * width)
    return Recognition(np.roll(corrected, 2 * is_upside_down + is_crosswise, axis=0), cosines, embedding), is_crosswise
