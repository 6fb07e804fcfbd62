"""Reads a taught pack's cards: by the face classifier, and by matching its pictures where that leaves doubt."""

from dataclasses import replace

import numpy as np

from sweepkeeper.scorer.cards import ALL_CARDS
from sweepkeeper.vision.detections import Detection
from sweepkeeper.vision.faces.classify import FaceReading
from sweepkeeper.vision.faces.detect import Votes, cluster_votes, detect_coarsely, detection_of, refine_scale
from sweepkeeper.vision.faces.probabilities import is_no_face, softmax
from sweepkeeper.vision.faces.ramp import ramp
from sweepkeeper.vision.faces.recognise import Recognition, recognise
from sweepkeeper.vision.faces.stacking import distinct
from sweepkeeper.vision.faces.survey import SeenFace, pattern_of, survey
from sweepkeeper.vision.geometry import Array, half_turned
from sweepkeeper.vision.packs.embeddings import Embeddings, embeddings_of
from sweepkeeper.vision.packs.matching.detect import MatchedFace, match_all, match_one
from sweepkeeper.vision.packs.matching.templates import templates_of
from sweepkeeper.vision.packs.pack import Pack
from sweepkeeper.vision.patterns import family_of
from sweepkeeper.vision.pyramid import ImagePyramid

_LEAST_PRESENCE = 0.15  # nothing fainter would be asked about
_A_RIBBON, _HALF_COVERED = 4, 0.62  # faces, and their support; pictures alone cannot tell how such cards are stacked
_SETTLED = 0.97
_UNSURE = 0.9  # the most that is claimed without firm evidence: enough to name a card, not to call it sure
# All three were set on Triestine photos, taught from another maker's scans.
_TRUST_BY_SIMILARITY = (0.5, 0.68, 0.8), (0, 0.7, _UNSURE)
_SHARPNESS = 30
_TELLING_MATCH = 0.25, 0.65  # a poorer match is no better than a guess, and must not outvote the embedding


def read_taught(photo: ImagePyramid, pack: Pack) -> FaceReading:
    taught, votes = embeddings_of(pack), refine_scale(photo, detect_coarsely(photo))
    faces = distinct(cluster_votes(votes))
    is_latin = family_of(taught.pattern) == "italian"
    is_ribbon = len(faces) >= _A_RIBBON and np.median([face.support for face in faces]) < _HALF_COVERED
    seen = survey(photo, votes, faces, faces if is_latin or is_ribbon else [])
    by_pattern = pattern_of(photo, seen)
    columns = [ALL_CARDS.index(card) for card in taught.cards]
    known = [
        MatchedFace(one.recognition.quad, one.covers, one.presence, row[columns])
        for one, row in zip(seen, by_pattern.probabilities, strict=True)
    ]
    pattern = by_pattern.pattern if is_latin else None
    if pattern and pattern != taught.pattern:  # another pack than the taught one
        matches = [replace(match, probabilities=_UNSURE * match.probabilities) for match in known]
    elif pattern or is_ribbon:
        known = known if pattern else [replace(match, probabilities=np.zeros(len(columns))) for match in known]
        matches = [_confirmed(photo, votes, one, match, pack) for one, match in zip(seen, known, strict=True)]
    else:
        matches = _with_likeness(photo, votes, match_all(photo, votes, templates_of(pack)), taught)
    detections = [_detection(photo, match, taught) for match in matches if match.presence >= _LEAST_PRESENCE]
    return FaceReading(detections, pattern if detections else None)


def taught_probabilities(photo: ImagePyramid, votes: Votes, seen: SeenFace, by_pattern: Array, pack: Pack) -> Array:
    """Of each of ALL_CARDS, for one face alone."""
    columns, probabilities = [ALL_CARDS.index(card) for card in pack.cards], np.zeros(len(ALL_CARDS))
    match = MatchedFace(seen.recognition.quad, seen.covers, 1, by_pattern[columns])
    probabilities[columns] = _confirmed(photo, votes, seen, match, pack).probabilities
    return probabilities


def _confirmed(photo: ImagePyramid, votes: Votes, seen: SeenFace, match: MatchedFace, pack: Pack) -> MatchedFace:
    """The pattern's reading, weighed with this maker's own drawing."""
    if match.probabilities.max() >= _SETTLED:
        return match
    # A reading by pattern came from the same embedding, which must not count twice.
    sharpness = _SHARPNESS / 3 if match.probabilities.any() else _SHARPNESS
    probabilities = _joined(match.probabilities, _by_likeness(seen.recognition, embeddings_of(pack), sharpness))
    if probabilities.max() < _SETTLED and match.presence >= _LEAST_PRESENCE:
        probabilities = _joined(probabilities, match_one(photo, votes, seen, templates_of(pack)))
    return replace(match, probabilities=probabilities)


def _with_likeness(
    photo: ImagePyramid, votes: Votes, matches: list[MatchedFace], taught: Embeddings
) -> list[MatchedFace]:
    """A close match stands alone. A loose one, as of another maker's drawing, is weighed with the embedding."""
    close = [match for match in matches if match.probabilities.sum() > _SETTLED]
    loose = [match for match in matches if match.probabilities.sum() <= _SETTLED and match.presence >= _LEAST_PRESENCE]
    quads, covers = [match.quad for match in loose], [match.covers for match in loose]
    first = recognise(photo, quads, covers, votes)
    second = recognise(photo, [half_turned(recognition.quad) for recognition in first], covers, votes)
    for match, one, other in zip(loose, first, second, strict=True):
        recognition = one.averaged(other)
        by_pictures = match.probabilities * ramp(match.probabilities.sum(), *_TELLING_MATCH)
        probabilities = _joined(by_pictures, _by_likeness(recognition, taught))
        doubt = max(is_no_face(recognition), float(match.is_leftover)) * ramp(probabilities.sum(), 0.75, 0.45)
        presence = max(match.presence * (1 - 0.95 * doubt), ramp(probabilities.sum(), 0.6, 0.8))
        close.append(replace(match, presence=presence, probabilities=probabilities))
    return close


def _by_likeness(recognition: Recognition, taught: Embeddings, sharpness: float = _SHARPNESS) -> Array:
    similarities = taught.similarities(recognition.embedding).astype(float)
    return np.asarray(np.interp(similarities.max(), *_TRUST_BY_SIMILARITY) * softmax(sharpness * similarities))


def _joined(one: Array, other: Array) -> Array:
    """Two readings of a face as one. Both may err alike, so two doubtful ones never make a sure one."""
    joint = (one + (1.002 - one.sum()) / len(one)) * (other + (1.002 - other.sum()) / len(one))
    either = 1 - (1 - one.sum()) * (1 - other.sum())
    return np.asarray(max(one.sum(), other.sum(), min(either, _UNSURE)) * joint / joint.sum())


def _detection(photo: ImagePyramid, match: MatchedFace, taught: Embeddings) -> Detection:
    probabilities = match.presence * (match.probabilities + (1 - match.probabilities.sum()) / len(taught.cards))
    return detection_of(photo, match.quad, match.covers, dict(zip(taught.cards, probabilities, strict=True)))
