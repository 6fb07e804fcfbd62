"""Finds the faces in one frame, and how much of each shows."""

from statistics import median
from typing import NamedTuple

from sweepkeeper.vision.faces.detect import BEST_WIDTH, USUAL_LENGTH, Face, Votes, cluster_votes, detect
from sweepkeeper.vision.faces.stacking import covers_of, distinct
from sweepkeeper.vision.geometry import Array, area, contains_any, dimensions, expanded, shared_area
from sweepkeeper.vision.moving.tally import Tally
from sweepkeeper.vision.network import WEIGHTS, Network
from sweepkeeper.vision.pyramid import ImagePyramid

_DEALT_WIDTH, _LARGEST_SIDE = 46, 448  # of a card and of the frame, in the pixels that the network sees
_GUESSES = 0.19, 0.32  # card widths, as shares of the frame
_GLIMPSED, _CLEAR = 0.3, 0.6  # support. Nothing but a thumb covers a clear face
_NARROWEST, _WIDEST = 0.62, 1.6  # of the usual width
_AT_THE_EDGE, _NEARLY_ALL = (0.06, 0.04), 0.85  # of a card's sides, and of its area
_IN_FRAME, _GRAZED, _SAME_FACE = 0.7, 0.15, 0.6  # of a face's area

_detector = Network(WEIGHTS / "deal_detector.onnx")


class Found(NamedTuple):
    face: Face
    votes: Votes
    covers: list[Array]
    clarity: float
    is_on_top: bool  # and in the frame. A hand may be on it
    is_clear: bool


def find_faces(photo: ImagePyramid, side: int, tally: Tally) -> list[Found]:
    """Until the cards have shown their width, two are tried. Where both find a face, the surer one is kept.

    `side` is the frame's longer one.
    """
    known = tally.card_width
    if known and tally.is_spread:  # cards lie half covered there, as in a photo
        return _faces(photo, detect(photo, min(BEST_WIDTH / known, 1), _detector), known)
    widths = [known] if known else [guess * side for guess in _GUESSES]
    tries = (detect(photo, min(_DEALT_WIDTH / width, _LARGEST_SIDE / side), _detector) for width in widths)
    faces = [found for votes in tries for found in _faces(photo, votes, known)]
    return [found for found in faces if not any(_supplants(other, found) for other in faces)]


def card_width_of(faces: list[Found]) -> float | None:
    """In pixels."""
    best = [found for found in faces if found.is_clear] or faces
    return median(dimensions(found.face.quad)[0] for found in best) if best else None


def _faces(photo: ImagePyramid, votes: Votes, usual_width: float | None) -> list[Found]:
    faces = [face for face in distinct(cluster_votes(votes)) if _may_be_a_card(face, usual_width)]
    above = zip(faces, covers_of(faces, votes), strict=True)
    whole = ((face, uppers) for face, uppers in above if not _is_cut_off(photo, face, usual_width))
    return [_found(photo, face, votes, [faces[upper] for upper in uppers]) for face, uppers in whole]


def _is_cut_off(photo: ImagePyramid, face: Face, usual_width: float | None) -> bool:
    """The detector outlines what shows of a card at the frame's edge as if it were all, and half a 6 is a 4."""
    if not usual_width:
        return False
    outside = sum(not contains_any(photo.corners, corner[None]) for corner in expanded(face.quad, *_AT_THE_EDGE))
    return outside > 1 and shared_area(face.quad, photo.corners) < _NEARLY_ALL * USUAL_LENGTH * usual_width**2


def _supplants(one: Found, other: Found) -> bool:
    if one.votes is other.votes or _sureness(one) <= _sureness(other):
        return False
    quads = one.face.quad, other.face.quad
    return shared_area(*quads) > _SAME_FACE * min(map(area, quads))


def _sureness(found: Found) -> float:
    return found.clarity / found.face.error


def _may_be_a_card(face: Face, usual_width: float | None) -> bool:
    is_card_sized = not usual_width or _NARROWEST < dimensions(face.quad)[0] / usual_width < _WIDEST
    return face.support > _GLIMPSED and is_card_sized


def _found(photo: ImagePyramid, face: Face, votes: Votes, covers: list[Face]) -> Found:
    whole, better = max(area(face.quad), 1), [cover.quad for cover in covers if cover.support > face.support]
    in_frame = shared_area(face.quad, photo.corners) / whole
    is_on_top = in_frame > _IN_FRAME and sum(shared_area(face.quad, quad) for quad in better) < _GRAZED * whole
    is_clear = is_on_top and face.support > _CLEAR
    clarity = min(face.support, 1) * in_frame * face.probability
    return Found(face, votes, better if is_clear else [cover.quad for cover in covers], clarity, is_on_top, is_clear)
