"""Classifies faces that have no index and were never taught: a regional pattern, French pips, numerals, or unknown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sweepkeeper.scorer.cards import ALL_CARDS, Card
from sweepkeeper.vision import geometry
from sweepkeeper.vision.detections import Detection, Outline
from sweepkeeper.vision.faces.detect import Face, Votes, cluster_votes, detect_coarsely, detection_of, refine_scale
from sweepkeeper.vision.faces.probabilities import PatternReading, is_latin_suited
from sweepkeeper.vision.faces.recognise import recognise
from sweepkeeper.vision.faces.signs import read_signs
from sweepkeeper.vision.faces.stacking import distinct
from sweepkeeper.vision.faces.survey import SeenFace, pattern_of, survey
from sweepkeeper.vision.geometry import Array, area, shared_area
from sweepkeeper.vision.patterns import family_of
from sweepkeeper.vision.pyramid import ImagePyramid

_LEAST_SUPPORT = 0.3
_CLEAR = 0.65  # support
_MANY_INDICES = 16
_ENOUGH_TO_MEASURE = 4
_SMALLEST_FACE = 6  # times the area of an index: a card with jumbo indices has 7 or more
_LEAST_PRESENCE = 0.1
_A_PILE, _SEVERAL, _SAMPLED = 8, 4, 3  # faces


@dataclass(frozen=True)
class FaceReading:
    detections: list[Detection]
    pattern: str | None = None

    @property
    def is_latin(self) -> bool:
        """Whether the suits are coins, cups, swords and batons, which the index reader does not know."""
        return family_of(self.pattern) == "italian"


@dataclass(frozen=True)
class _Read:
    quad: Array
    covers: list[Array]
    presence: float
    cards: dict[Card, float]
    hue: float | None = None


def read_latin_pile(photo: ImagePyramid) -> FaceReading | None:
    """The reading of a pile that is plainly Italian or Spanish, which spares the long search for indices."""
    faces = distinct(cluster_votes(detect_coarsely(photo)))
    if len(faces) < _A_PILE:
        return None
    sample = recognise(photo, [face.quad for face in faces[:_SAMPLED]], [[]] * _SAMPLED)
    if np.mean([is_latin_suited(recognition) for recognition in sample]) < 0.7:
        return None
    reading = read_faces(photo, [])
    return reading if reading.is_latin else None


def read_faces(photo: ImagePyramid, explained: Sequence[Outline]) -> FaceReading:
    """`explained` are the indices that were read well. The faces that they lie on are left alone."""
    indices = np.array([np.mean(outline, axis=0) for outline in explained]).reshape(-1, 2) * (photo.width, photo.height)
    least = _least_area(explained, photo)
    votes = detect_coarsely(photo)
    if explained and not _wanted(_larger(cluster_votes(votes), least), indices, photo):
        return FaceReading([])
    votes = refine_scale(photo, votes)
    faces = distinct(_larger(cluster_votes(votes), least))
    seen = survey(photo, votes, faces, _wanted(faces, indices, photo) if explained else faces)
    by_pattern = pattern_of(photo, seen)
    reads = _read(photo, votes, seen, by_pattern, is_whole_photo=not explained)
    # On a pack that plainly has no indices, the few that were read are corner numerals or ornaments.
    if explained and len(seen) < len(faces) and _is_unindexed(reads, by_pattern, len(faces), len(indices)):
        seen += survey(photo, votes, faces, [face for face in faces if all(face is not one.face for one in seen)])
        by_pattern = pattern_of(photo, seen)
        reads = _read(photo, votes, seen, by_pattern, is_whole_photo=True)
    detections = [_detection(photo, read) for read in reads if read.presence >= _LEAST_PRESENCE]
    return FaceReading(detections, by_pattern.pattern if detections else None)


def is_unknown(detection: Detection) -> bool:
    """Whether a face was seen and next to nothing could be made of it."""
    values = detection.probabilities.values()
    return len(values) == len(ALL_CARDS) and max(values) < 0.1 * sum(values)


def _least_area(explained: Sequence[Outline], photo: ImagePyramid) -> float:
    """Anything barely larger than an index is print on the tablecloth."""
    areas = [area(np.array(outline) * (photo.width, photo.height)) for outline in explained]
    return _SMALLEST_FACE * float(np.median(areas)) if len(areas) >= _ENOUGH_TO_MEASURE else 0


def _larger(faces: list[Face], least: float) -> list[Face]:
    return [face for face in faces if area(face.quad) >= least]


def _wanted(faces: list[Face], indices: Array, photo: ImagePyramid) -> list[Face]:
    """The faces with no index on them. Among cards that have indices, only a clear and whole face is believed."""
    faces = [face for face in faces if _is_solid(face)]
    if not len(indices):
        return faces
    bare = [face for face in faces if not geometry.contains_any(geometry.expanded(face.quad, 0.06, 0.04), indices)]
    if len(indices) < _MANY_INDICES and len(bare) > max(len(faces) / 2, len(indices) / 2):
        return bare
    clear = [face for face in bare if face.support > _CLEAR and face.probability > 0.95]
    return [face for face in clear if shared_area(face.quad, photo.corners) > 0.9 * area(face.quad)]


def _is_solid(face: Face) -> bool:
    return face.support > _LEAST_SUPPORT and face.probability > 0.7


def _is_unindexed(reads: list[_Read], by_pattern: PatternReading, faces: int, indices: int) -> bool:
    read = sum(one.presence * sum(one.cards.values()) > 0.5 for one in reads)
    if family_of(by_pattern.pattern) == "french":  # Genoese cards have small ranks, and their courts none
        return read >= max(_SEVERAL, indices / 4)
    return 2 * read > faces or len(reads) - read > max(3, 0.7 * faces, 2 * indices)


def _read(
    photo: ImagePyramid, votes: Votes, seen: list[SeenFace], by_pattern: PatternReading, *, is_whole_photo: bool
) -> list[_Read]:
    recognised = [
        _Read(one.recognition.quad, one.covers, one.presence, dict(zip(ALL_CARDS, row.tolist(), strict=True)))
        for one, row in zip(seen, by_pattern.probabilities, strict=True)
    ]
    if family_of(by_pattern.pattern) == "italian":
        return recognised
    signs = [read_signs(photo, votes, one) for one in seen]
    numerals = [found.numeral for found in signs if found.numeral]
    reads = []
    for one, found, read in zip(seen, signs, recognised, strict=True):
        if found.numeral:
            presence = max(one.detected, float(found.numeral.values.sum()))
            cards = found.numeral.probabilities(numerals)
            reads.append(_Read(found.quad, one.covers, presence, cards, found.numeral.hue))
        else:
            reads.append(replace(read, cards=_agreed(found.pips, read.cards)))
    # The cards of one photo are of one pack: where few can be read, those few are likelier to be accidents.
    solid = sum(read.presence > 0.5 for read in reads)
    if is_whole_photo and sum(sum(read.cards.values()) > 0.5 for read in reads) < solid / 3:
        return [replace(read, cards={}, hue=None) for read in reads]
    return reads


def _agreed(by_pips: dict[Card, float], by_pattern: dict[Card, float]) -> dict[Card, float]:
    """Two readings of one face as one. It is trusted no further than the better trusted of them."""
    one, other = (np.array([cards.get(card, 0) for card in ALL_CARDS]) for cards in (by_pips, by_pattern))
    joint = (one + (1 - one.sum()) / len(ALL_CARDS)) * (other + (1.02 - other.sum()) / len(ALL_CARDS))
    return dict(zip(ALL_CARDS, (max(one.sum(), other.sum()) * joint / joint.sum()).tolist(), strict=True))


def _detection(photo: ImagePyramid, read: _Read) -> Detection:
    rest = (1 - sum(read.cards.values())) / len(ALL_CARDS)
    probabilities = {card: read.presence * (read.cards.get(card, 0) + rest) for card in ALL_CARDS}
    return replace(detection_of(photo, read.quad, read.covers, probabilities), hue=read.hue)
