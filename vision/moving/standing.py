"""Sorts tracks into firm ones, which are cards on their own showing, and faint ones. No OpenCV."""

from collections.abc import Sequence
from statistics import median

from sweepkeeper.vision.moving.rhythm import LANDING, SURE_AT_ONCE
from sweepkeeper.vision.moving.tracks import AKIN, ALIKE, UPON, WELL_READ, Track

A_HEAP = 2  # cards under the top one
OFTEN = 3  # looks
MOSTLY_SEEN = 1.1  # clarity
A_MOMENT = 0.25  # seconds
IN_DOUBT = 0.5  # the probability for what may be the top of another pile, or a misreading
FAINT = 0.95  # the probability that a faint track is a card, once it is counted

_CARD_SIZED = 0.7, 1.4  # of the usual width
_CRISP = 1.65  # clarity, which a card in flight seldom has


def sorted_out(tracks: Sequence[Track]) -> tuple[list[Track], list[Track]]:
    """The firm tracks and the faint ones, in order of arrival. What is too large or too small is neither."""
    plain = [track for track in tracks if track.is_plain]
    usual = median(track.size for track in [one for one in plain if one.was_covered] or plain) if plain else None
    tracks = sorted((track for track in tracks if _is_card_sized(track, usual)), key=lambda track: track.first)
    is_known = 2 * sum(track.is_read for track in plain) > len(plain)
    firm = {track.number: track for track in tracks if (track.is_plain and not is_known) or _is_firm(track, tracks)}
    return list(firm.values()), [track for track in tracks if track.number not in firm]


def _is_plainly_another(track: Track, other: Track) -> bool:
    """Whether one look is enough to show that it is not that card, seen badly."""
    if track.has_numeral:
        return track.is_sure and other.is_sure
    return track.is_sure and (track.likeness(other) or 0) < (ALIKE if track.clarity > _CRISP else AKIN)


def is_beyond_doubt(track: Track) -> bool:
    if track.by_index:
        return track.clear_looks > 0 and track.certainty > SURE_AT_ONCE and (track.looks > 1 or track.clarity > _CRISP)
    return track.clear_looks > 1 and track.certainty > WELL_READ and track.clarity > _CRISP


def merit(track: Track) -> float:
    return 2 * track.certainty + track.is_read + track.has_rested + min(track.clear_looks, 2) + track.clarity


def _is_firm(track: Track, tracks: Sequence[Track]) -> bool:
    if track.looks > 1:
        is_read = track.certainty > WELL_READ or (track.is_court and not track.card)
        return track.is_plain and (is_read or (track.is_steady and _is_like_no_other(track, tracks)))
    later = (other for other in tracks if other.clear_looks and 0 < other.first - track.on_top < LANDING)
    is_crisp = not track.by_index and track.legibility > WELL_READ and track.clarity > _CRISP
    is_read = track.clear_looks > 0 and track.clarity > MOSTLY_SEEN and (is_crisp or track.legibility > SURE_AT_ONCE)
    return is_read and all(track.slide(other) > UPON or _is_plainly_another(track, other) for other in later)


def _is_like_no_other(track: Track, tracks: Sequence[Track]) -> bool:
    """Whether it lay where other cards did, and is none of them."""
    others = [other for other in tracks if other is not track and other.is_plain]
    is_among_them = sum(track.shares_home_with(other) for other in others) >= A_HEAP
    return is_among_them and all((track.likeness(other) or 0) < ALIKE for other in others)


def _is_card_sized(track: Track, usual: float | None) -> bool:
    is_plainly_one = is_beyond_doubt(track) or (track.clear_looks > OFTEN and track.is_read)
    is_plainly_one |= (track.is_sure and track.is_steady) or (
        track.is_plain and track.looks > 1 and track.clarity > _CRISP
    )
    return not usual or is_plainly_one or not track.clarity or _CARD_SIZED[0] < track.size / usual < _CARD_SIZED[1]
