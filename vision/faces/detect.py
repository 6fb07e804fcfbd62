"""Detects card faces of any pack, whole or partly covered.

A network tells, for each cell of the photo, whether a face shows there and where that card's whole outline lies.
Cells that agree make one face.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from sweepkeeper.scorer.cards import Card
from sweepkeeper.vision.detections import Detection
from sweepkeeper.vision.geometry import SQUARE, Array, area, expanded, homography, transform_points
from sweepkeeper.vision.network import WEIGHTS, Network
from sweepkeeper.vision.photo import encode_jpeg
from sweepkeeper.vision.pyramid import ImagePyramid

CELL = 8  # pixels of the network's input
UNIT = 48  # of the offsets and sizes that it gives, in those pixels
BEST_WIDTH = 62  # the width of card that it knows best
USUAL_LENGTH = 1.6  # card widths
_LEAST_SUPPORT = 0.1
_REACH = 0.18  # card widths within which two votes are for one card; neighbours in a ribbon are 0.4 or more apart
_TWIST = 0.6  # the same for their doubled angles, in radians
_MEMBER, _NEIGHBOUR = 1.5, 5  # squared reaches, within which a vote is used up, and has some say on what covers what
_CROP_SIZE, _CROP_MARGIN, _CROP_QUALITY = (100, 156), (0.04, 0.025), 75

_detector = Network(WEIGHTS / "face_detector.onnx")


@dataclass(frozen=True)
class Votes:
    """What the network said of a photo: one row for each cell that shows a face."""

    scale: float
    grid: tuple[int, int]
    cells: Array  # row and column
    centres: Array  # in the photo's pixels, like the sizes
    sizes: Array
    turns: Array  # the direction of the short sides and of the long, as doubled angles
    errors: Array  # the network's own estimate, in card widths
    probabilities: Array

    @property
    def cell_area(self) -> float:
        return (CELL / self.scale) ** 2

    @cached_property
    def places(self) -> Array:
        return np.asarray((self.cells[:, ::-1] + 0.5) * CELL / self.scale - 0.5)

    def as_map(self, values: Array) -> Array:
        grid = np.zeros(self.grid, np.float32)
        grid[self.cells[:, 0], self.cells[:, 1]] = values
        return grid

    @cached_property
    def faces_map(self) -> Array:
        """1 wherever some face shows, and a little beyond. Cloth or a thumb over a card is left out."""
        spread = cv2.blur(self.as_map(np.ones(len(self.cells))), (3, 3), borderType=cv2.BORDER_REPLICATE)
        return np.asarray(np.minimum(3 * spread, 1) ** 2)

    @property
    def from_photo(self) -> Array:
        """The homography from the photo's pixels to the maps."""
        step = self.scale / CELL
        return np.array([[step, 0, step / 2 - 0.5], [0, step, step / 2 - 0.5], [0, 0, 1]])


@dataclass(frozen=True)
class Face:
    quad: Array
    support: float  # the share of the outline's area whose cells voted for it
    probability: float  # that those cells show a face at all
    voters: Array  # for each vote, how far it belongs to this face, from 0 to 1
    error: float  # the network's own estimate, in card widths


def detect(photo: ImagePyramid, scale: float, network: Network = _detector) -> Votes:
    small = photo.resized(scale)
    height, width = small.shape[:2]
    white = max(float(np.percentile(small[::3, ::3, 1], 99)), 40)
    padded = cv2.copyMakeBorder(small, 0, -height % 32, 0, -width % 32, cv2.BORDER_CONSTANT, value=(white / 4,) * 3)
    levels = padded * np.float32(0.88 / white)
    levels -= 0.5  # in place, as a phone never gets back the memory of a copy
    output = network.run(np.minimum(levels, 0.5, out=levels).transpose(2, 0, 1)[None])[0]
    output = output[:, : max(1, round(height / CELL)), : max(1, round(width / CELL))]
    cells = np.argwhere(output[0] > 0)
    rows = output[:, cells[:, 0], cells[:, 1]].T
    return Votes(
        scale=scale,
        grid=(output.shape[1], output.shape[2]),
        cells=cells,
        centres=((cells[:, ::-1] + 0.5) * CELL + rows[:, 1:3] * UNIT) / scale - 0.5,
        sizes=np.exp(rows[:, 3:5]) * (UNIT, USUAL_LENGTH * UNIT) / scale,
        turns=rows[:, 5:9:2] + 1j * rows[:, 6:9:2],
        errors=np.exp(rows[:, 9]),
        probabilities=1 / (1 + np.exp(-rows[:, 0])),
    )


def cluster_votes(votes: Votes) -> list[Face]:
    """Gather votes that agree, starting from the surest. The best supported face comes first."""
    centres = votes.centres[:, 0] + 1j * votes.centres[:, 1]
    turns = (votes.turns[:, 0] - votes.turns[:, 1]) / 2
    weights = votes.probabilities / votes.errors**2
    free = np.ones(len(weights), bool)
    faces = []
    for seed in np.argsort(votes.errors):
        if not free[seed]:
            continue
        centre, turn = centres[seed], turns[seed]
        for _ in range(3):
            apart = (
                np.abs((centres - centre) / (_REACH * votes.sizes[seed, 0])) ** 2 + np.abs((turns - turn) / _TWIST) ** 2
            )
            share = weights * free * np.exp(-np.minimum(apart, 20))
            share /= share.sum()
            centre, turn = share @ centres, share @ turns
        members = free & (apart < _MEMBER)
        free[members] = free[seed] = False
        quad = _outline(centre, share @ votes.sizes, share @ votes.turns)
        support = members.sum() * votes.cell_area / max(area(quad), 1)
        if support >= _LEAST_SUPPORT:
            probability = float(votes.probabilities[members].mean())
            voters = np.exp(-(np.minimum(apart / _NEIGHBOUR, 5) ** 2))
            faces.append(Face(quad, float(support), probability, voters, float(share @ votes.errors)))
    return sorted(faces, key=lambda face: -face.support)


def detection_of(
    photo: ImagePyramid, quad: Array, covers: list[Array], probabilities: Mapping[Card, float]
) -> Detection:
    outline = tuple((round(x / photo.width, 4), round(y / photo.height, 4)) for x, y in quad.tolist())
    plain = {card: float(value) for card, value in probabilities.items()}  # NumPy's numbers cannot be stored as JSON
    around = expanded(quad, *_CROP_MARGIN)
    in_crop = (transform_points(cover, homography(around, SQUARE)).tolist() for cover in covers)
    crop = encode_jpeg(photo.rectified(around, _CROP_SIZE), _CROP_QUALITY)
    return Detection((outline,), plain, crop, covers=tuple(tuple((x, y) for x, y in cover) for cover in in_crop))


def _outline(centre: complex, size: Array, turns: Array) -> Array:
    square = np.sqrt(turns[0] - turns[1] + 1e-9)
    across, along = np.exp(0.5j * np.angle(turns))
    across *= 1 if (across / square).real > 0 else -1
    along *= 1 if (along / square).imag > 0 else -1
    corners = centre + (SQUARE - 0.5) @ (size * (across, along))
    return np.stack([corners.real, corners.imag], axis=1)
