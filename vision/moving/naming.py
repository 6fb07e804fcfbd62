"""Says which card each track is. The cards of one pile are of one pack, so each is read in the light of the others."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median

import numpy as np

from sweepkeeper.scorer.cards import ALL_CARDS
from sweepkeeper.vision.faces.designs import DESIGNS
from sweepkeeper.vision.faces.probabilities import PatternReading, read_pattern
from sweepkeeper.vision.faces.ramp import ramp
from sweepkeeper.vision.faces.recognise import Recognition
from sweepkeeper.vision.geometry import SQUARE, Array
from sweepkeeper.vision.moving.tracks import UNREAD, WELL_READ, Track, in_bytes
from sweepkeeper.vision.patterns import family_of

_NEAREST = 16  # designs that a track keeps: the others are too far to have a say
_PLAIN = 0.95  # an index that needs no second opinion
_WITHOUT_ITS_INDEX = 1.55, 1.72, 0.75  # the clarity of a part and of a whole face, and the trust in the first
_ENOUGH_STEADY = 3  # for glimpses to have no say in the pattern
_BORNE_OUT = 0.9
_IN_FLIGHT = 0.5, 0.68, 0.4  # the cosines of a smeared face and of a sharp one, and the trust in the first
_HALF_HIDDEN = -0.35, -0.15, 0.5  # the same for its clarity, less what is usual in this pile
_AS_GOOD = 0.15  # of clarity
_FAR = 0.05  # below the last of them


def with_recognition(track: Track, recognition: Recognition) -> Track:
    designs = np.argsort(-recognition.cosines)[:_NEAREST].astype(np.int16)
    cosines, margins = recognition.cosines[designs].astype(np.float16), recognition.margins.astype(np.float16)
    return replace(track, embedding=in_bytes(recognition.embedding), designs=designs, cosines=cosines, margins=margins)


def blended(track: Track, look: Track, share: float) -> Track:
    """The track, with this share of what the face classifier made of it taken from the look."""
    if not len(look.designs):
        return track
    return with_recognition(
        track, _recognition(track if len(track.designs) else look).averaged(_recognition(look), share)
    )


def by_pattern(tracks: Sequence[Track]) -> tuple[str | None, list[Track]]:
    """The pattern, and the tracks with their cards. What is printed on a card goes before its pattern."""
    given, tracks = tracks, _with_own_indices(tracks)
    faces = [at for at, track in enumerate(tracks) if len(track.designs) and track.hue is None]
    named = [replace(track, cards=shown.printed) for track, shown in zip(given, tracks, strict=True)]
    if all(tracks[at].by_index and tracks[at].printed.max() > _PLAIN for at in faces):
        return None, named
    is_indexed = 2 * sum(track.by_index for track in tracks) > len(tracks)
    reading = pattern_of([tracks[at] for at in faces], is_indexed)
    usual = median(tracks[at].clarity for at in faces)
    for at, cards in zip(faces, reading.probabilities, strict=True):
        track = tracks[at]
        if not track.printed.any() or (track.by_index and track.printed.max() <= _PLAIN):
            trusted = (_trust(track, cards, is_indexed, usual) * cards).astype(np.float32)
            named[at] = replace(given[at], cards=joined(track.printed, trusted))
    return reading.pattern, named


def _with_own_indices(tracks: Sequence[Track]) -> list[Track]:
    """Where two unlike faces bear one index, it peeped out from under one of them, or one of them is misread."""
    bearers: dict[int, list[Track]] = {}
    for track in tracks:
        if track.by_index and track.clear_looks and track.printed.max() > WELL_READ:
            bearers.setdefault(int(track.printed.argmax()), []).append(track)

    def judged(track: Track) -> Track:
        namesakes = bearers.get(int(track.printed.argmax()), []) if track.by_index and track.clear_looks else []
        leads = [_claim(track) - _claim(other) for other in namesakes if track.is_plainly_not(other)]
        if not leads or min(leads) > _AS_GOOD:
            return track
        if min(leads) < -_AS_GOOD:
            return replace(track, printed=UNREAD, by_index=False)
        return replace(track, printed=track.printed / 2)

    return [judged(track) for track in tracks]


def _claim(track: Track) -> float:
    """To its index: how clear it is, and whether the rest of the face says otherwise."""
    return track.clarity - bool(track.design and track.design.card != ALL_CARDS[track.printed.argmax()])


def _trust(track: Track, cards: Array, is_indexed: bool, usual_clarity: float) -> float:
    """In what its pattern says. Among cards with indices, a face without one is often only part of a card."""
    trust = ramp(track.clarity, *_WITHOUT_ITS_INDEX) if is_indexed else 1
    if not track.has_rested:
        trust *= ramp(float(track.cosines[0]), *_IN_FLIGHT) * ramp(track.clarity - usual_clarity, *_HALF_HIDDEN)
    if track.is_steady and (share := float(cards.sum())) > _BORNE_OUT:
        trust *= (1 + share) / 2 / share  # a second look halves the doubt
    return 0 if track.is_blank or (is_indexed and not _is_french(track)) else trust


def _is_french(track: Track) -> bool:
    return bool(track.design and family_of(track.design.pattern) == "french")


def pattern_of(faces: Sequence[Track], is_indexed: bool = False) -> PatternReading:
    """Of tracks that the face classifier has seen. In a pack without indices, any that were found are ornaments."""
    votes = [(is_indexed or not track.by_index) and not track.is_blank and not track.is_back for track in faces]
    if is_indexed:  # the courts of such a pack are its maker's own, and may be like any pattern's or none
        votes = [vote and _is_french(track) for vote, track in zip(votes, faces, strict=True)]
    steady = [vote and track.clear_looks > 1 for vote, track in zip(votes, faces, strict=True)]
    return read_pattern([*map(_recognition, faces)], steady if sum(steady) >= _ENOUGH_STEADY else votes)


def joined(one: Array, other: Array) -> Array:
    """Two readings of one card. They may err alike, so they are trusted little more than the better of them."""
    if not one.any() or not other.any():
        return np.asarray(one + other, np.float32)
    joint = (one + (1.002 - one.sum()) / len(one)) * (other + (1.002 - other.sum()) / len(one))
    less, more = sorted((one.sum(), other.sum()))
    return np.asarray((1 - (1 - more) * (1 - less / 2)) * joint / joint.sum(), np.float32)


def averaged(one: Array, other: Array, share: float) -> Array:
    """Two readings of one card by one means. However often it is repeated, a doubtful one stays doubtful."""
    mean = (1 - share) * one + share * other
    return np.asarray(one + other if not one.any() or not other.any() else mean, np.float32)


def _recognition(track: Track) -> Recognition:
    cosines = np.full(len(DESIGNS), track.cosines[-1] - _FAR, np.float32)
    cosines[track.designs] = track.cosines
    return Recognition(
        SQUARE, cosines, track.embedding / np.linalg.norm(track.embedding), track.margins.astype(np.float32)
    )
