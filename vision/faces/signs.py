"""Reads a face by the signs printed on it, French pips or numerals, which need no knowledge of its pattern."""

from dataclasses import dataclass

import numpy as np

from sweepkeeper.scorer.cards import Card
from sweepkeeper.vision.faces.detect import Votes
from sweepkeeper.vision.faces.edges import snapped
from sweepkeeper.vision.faces.ink import evenly_lit, whiteness
from sweepkeeper.vision.faces.numerals import Numeral, read_numeral
from sweepkeeper.vision.faces.pips import read_french
from sweepkeeper.vision.faces.stacking import shown_mask
from sweepkeeper.vision.faces.survey import SeenFace
from sweepkeeper.vision.geometry import Array, frame, half_turned, homography, warp
from sweepkeeper.vision.pyramid import ImagePyramid

_SIZE = 160, 248


@dataclass(frozen=True)
class Signs:
    quad: Array
    pips: dict[Card, float]
    numeral: Numeral | None = None


def flattened(photo: ImagePyramid, votes: Votes, quad: Array, covers: list[Array]) -> tuple[Array, Array, Array]:
    """A face's colours, where it has ink, and where it shows."""
    colours = evenly_lit(photo.rectified(quad, _SIZE), _SIZE[0])
    to_photo = homography(frame(*_SIZE), quad)
    shown = warp(votes.faces_map, votes.from_photo @ to_photo, _SIZE)
    shown *= shown_mask(np.linalg.inv(to_photo), _SIZE, photo.corners, covers)
    return colours, whiteness(colours) < 0.62, shown


def read_signs(photo: ImagePyramid, votes: Votes, seen: SeenFace) -> Signs:
    quad = snapped(photo, seen.face.quad) if seen.lies_clear else seen.face.quad
    colours, ink, shown = flattened(photo, votes, quad, seen.covers)
    pips = read_french(colours, ink, shown)
    if sum(pips.values()) < 0.5 and (numeral := read_numeral(colours, ink, shown)):
        return Signs(half_turned(quad) if numeral.is_upside_down else quad, {}, numeral)
    return Signs(quad, pips)
