"""The indices in part of a frame, and which face each is a corner of."""

import cmath
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from sweepkeeper.vision.faces.ink import whitened
from sweepkeeper.vision.geometry import (
    SQUARE,
    Array,
    contains_any,
    expanded,
    frame,
    homography,
    rectangle,
    transform_points,
)
from sweepkeeper.vision.indices.classify import classify_indices
from sweepkeeper.vision.indices.detect import detect_at_size
from sweepkeeper.vision.moving.tracks import TO_THE_INDEX
from sweepkeeper.vision.pyramid import ImagePyramid

USUAL_RANK = 0.13  # card widths
_LEAST_HEAT = 0.4
_LEAST_CLARITY = 0.3
_LEAST_CLAIM, _KNOWN = 0.6, 0.1
_SURE = 0.95
_ACROSS, _ALONG = (0.2, 0.56), (0.22, 0.56)  # where a rank lies, in shares of its card from the middle
_SKEW = 0.3  # radians between an index and its card
_PROPORTIONS = 1.45
_INDEX_ACROSS, _INDEX_DOWN = (-0.35, 0.35), (-0.45, 1.2)  # rank heights from the middle of the rank
_AROUND = 0.12, 0.09  # of a face, as its outline is rough
_BESIDE = 2  # rank heights
_FLAT_RANK = 24  # pixels


@dataclass(frozen=True, eq=False)
class Corner:
    place: complex
    size: float  # of its rank
    turn: float
    cards: Array  # the probability of each

    @property
    def card(self) -> int:
        return int(self.cards.argmax())

    @property
    def is_sure(self) -> bool:
        return bool(self.cards.max() > _SURE)

    def end_of(self, quad: Array) -> int:
        """-1 or 1 if it lies at an end of this outline and points out of it, and otherwise 0."""
        place = np.array([(self.place.real, self.place.imag)])
        across, along = transform_points(place, homography(quad, SQUARE - 0.5))[0]
        side = quad[3] - quad[0] if across < 0 else quad[2] - quad[1]
        skew = abs(cmath.phase(-np.sign(along) * complex(*side) / (1j * cmath.rect(1, self.turn))))
        is_inside = _ACROSS[0] < abs(across) < _ACROSS[1] and _ALONG[0] < abs(along) < _ALONG[1]
        return int(np.sign(along)) if is_inside and skew < _SKEW else 0

    def peeps_out_beside(self, other: "Corner", middle: complex) -> bool:
        """Of two indices at one corner of a packet, the inner one is the top card's."""
        is_beside = other.card != self.card and other.is_sure and abs(self.place - other.place) < _BESIDE * self.size
        is_parallel = abs(cmath.phase(cmath.rect(1, self.turn - other.turn))) < _SKEW
        return is_beside and is_parallel and abs(self.place - middle) > abs(other.place - middle)

    def is_opposite(self, other: "Corner", card_width: float) -> bool:
        """Whether they are the indices at two ends of one card."""
        is_half_turned = abs(cmath.phase(-cmath.rect(1, self.turn - other.turn))) < _SKEW
        return other.card == self.card and is_half_turned and abs(self.place - other.place) > card_width

    def lies_on(self, quad: Array) -> bool:
        return bool(contains_any(expanded(quad, *_AROUND), np.array([(self.place.real, self.place.imag)])))

    def lies_within(self, photo: ImagePyramid) -> bool:
        """Whether its rank and its suit sign are whole in the picture. Half an 8 is a 3."""
        box = [
            self.place + cmath.rect(self.size, self.turn) * complex(x, y) for x in _INDEX_ACROSS for y in _INDEX_DOWN
        ]
        return all(contains_any(photo.corners, np.array([(point.real, point.imag)])) for point in box)

    def moved(self, matrix: Array) -> "Corner":
        ends = np.array([self.place, self.place + 1j * cmath.rect(self.size, self.turn)])
        place, below = transform_points(np.column_stack([ends.real, ends.imag]), matrix) @ (1, 1j)
        return Corner(complex(place), abs(below - place), cmath.phase((below - place) / 1j), self.cards)

    def card_outline(self, width: float) -> Array:
        """Where its card would lie."""
        centre = self.place - TO_THE_INDEX * cmath.rect(width, self.turn)
        return rectangle((centre.real, centre.imag), width, _PROPORTIONS * width, self.turn)


def own_corners(quad: Array, corners: list[Corner], known: Mapping[int, bool]) -> list[Corner]:
    """The indices of the face with this outline. `known` tells of each card so far whether it is covered.

    On a heap an outline is rough, and takes in corners of the cards below. But only the top card shows both its ends.
    """
    turned = np.roll(quad, 1, axis=0)  # at a slant, the detector can take a card's width for its length
    middle = complex(*quad.mean(axis=0))
    corners = [corner for corner in corners if not any(corner.peeps_out_beside(other, middle) for other in corners)]
    ends = {corner: end for corner in corners if (end := corner.end_of(quad) or corner.end_of(turned))}

    def claim(card: int) -> float:
        clarities = [[one.cards[card] for one in ends if ends[one] == end] for end in (-1, 1)]
        return float(sum(max(each, default=0) for each in clarities)) - (card in known) * _KNOWN - known.get(card, 0)

    best = max((corner.card for corner in ends), key=claim, default=None)
    return [corner for corner in ends if corner.card == best] if best is not None and claim(best) > _LEAST_CLAIM else []


def corners_in(photo: ImagePyramid, rank_height: float) -> list[Corner]:
    """The clearest first. `rank_height` is in pixels."""
    keypoints, heat = detect_at_size(photo, rank_height)
    indices = classify_indices(photo, keypoints[heat > _LEAST_HEAT], heat[heat > _LEAST_HEAT])
    clear = indices.where(indices.clarity > _LEAST_CLARITY)
    rows = zip(clear.keypoints.tolist(), clear.real, clear.cards, strict=True)
    return [Corner(complex(x, y), size, turn, real * cards) for (x, y, size, turn), real, cards in rows]


def corners_on(photo: ImagePyramid, quad: Array, rank_height: float) -> list[Corner]:
    """Those on one face and just around it, which is flattened first. `rank_height` is in card widths."""
    around = expanded(quad, *_AROUND)
    width = _FLAT_RANK / rank_height
    size = round(width * (1 + 2 * _AROUND[0])), round(width * _PROPORTIONS * (1 + 2 * _AROUND[1]))
    flat, to_photo = ImagePyramid(whitened(photo.rectified(around, size))), homography(frame(*size), around)
    return [corner.moved(to_photo) for corner in corners_in(flat, _FLAT_RANK)]
