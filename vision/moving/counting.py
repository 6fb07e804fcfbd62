"""Decides, with hindsight, which tracks are cards of the pile. No OpenCV.

A card in flight or under a hand can leave a faint track, and so does a card that arrived and was not read. On a heap,
the dealer's rhythm tells them apart: a faint track is a card if there was time for one between its plain neighbours.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from statistics import median, quantiles

from sweepkeeper.vision.moving.tracks import UPON, Track

_A_HEAP = 2  # cards that were covered
_BEATS = 0.25, 0.45, 1.2  # seconds from one card to the next: the least, the usual and the most
_ON_TOP = 0.55  # of a beat: for so long a card lies in sight
_BETWEEN_FRAMES = 0.1  # seconds
_SLACK, _OFF_BEAT = 0.25, 0.4  # of a beat
_A_WHILE = 0.35  # seconds in which a card that was seen in flight has landed
_SAME_PLACE = 0.36  # card widths: neighbours in a ribbon are 0.4 or more apart
_CARD_SIZED = 0.7, 1.4  # of the usual width
_UNLIKE, _ALIKE = 0.4, 0.7
_WELL_READ, _SURE_AT_ONCE = 0.8, 0.985
_LANDING = 0.16  # seconds: a card that is covered sooner was the next one, in flight
_MAY_BE_ANOTHER_PILES = 0.5
_FAINT = 0.95  # the probability that a faint track is a card, once it is counted


def is_heap(tracks: Sequence[Track]) -> bool:
    """Whether cards are being laid on one another, or taken off."""
    covered = [track.was_covered for track in tracks if track.is_plain]
    return sum(covered) >= max(_A_HEAP, len(covered) / 2 - 1)


def lie_side_by_side(tracks: Sequence[Track]) -> bool:
    uncovered = [track for track in tracks if track.is_plain and not track.was_covered]
    return len(uncovered) > _A_HEAP and all(one.slide(other) > _SAME_PLACE for one, other in pairwise(uncovered))


def _sorted_out(tracks: Sequence[Track]) -> tuple[list[Track], list[Track]]:
    """The firm tracks and the faint ones, in order of arrival."""
    plain = [track for track in tracks if track.is_plain]
    usual = median(track.width for track in plain) if plain else None
    tracks = sorted((track for track in tracks if _is_card_sized(track, usual)), key=lambda track: track.first)
    is_known = 2 * sum(track.is_read for track in plain) > len(plain)
    firm = {track.number: track for track in tracks if _is_firm(track, tracks) or (track.is_plain and not is_known)}
    return list(firm.values()), [track for track in tracks if track.number not in firm]


def _is_firm(track: Track, tracks: Sequence[Track]) -> bool:
    if track.clear_looks != 1:
        return track.is_plain and (track.certainty > _WELL_READ or (track.is_court and not track.card))
    later = (other for other in tracks if other.clear_looks and 0 < other.first - track.on_top < _LANDING)
    return track.certainty > _SURE_AT_ONCE and all(track.slide(other) > UPON for other in later)


def _is_card_sized(track: Track, usual: float | None) -> bool:
    if track.is_sure and track.looks > 1:
        return True
    return not usual or _CARD_SIZED[0] < track.width / usual < _CARD_SIZED[1]


def in_a_spread(tracks: Sequence[Track]) -> dict[int, float]:
    firm, faint = _sorted_out(tracks)
    counted = list(firm)
    for track in sorted(faint, key=_merit, reverse=True):
        is_steady = track.looks > 1 and (track.is_read or track.is_plain)
        is_alone = all(track.slide(other) > (_SAME_PLACE if track.is_read else UPON) for other in counted)
        if (track.is_sure and track.looks > 1) or (is_alone and (is_steady or track.certainty > _WELL_READ)):
            counted.append(track)
    return {track.number: 1 if at < len(firm) or track.is_sure else _FAINT for at, track in enumerate(counted)}


def on_a_heap(tracks: Sequence[Track], now: float) -> dict[int, float]:
    firm, faint = _sorted_out(tracks)
    dealt = [track for track in firm if not _lies_apart(track, firm)]
    began = min((track.first for track in dealt), default=math.inf)
    counted = {track.number: _MAY_BE_ANOTHER_PILES for track in firm if track.first > began and track.is_read}
    counted |= {track.number: 1 for track in dealt}
    beat = _beat([*dealt, *(track for track in faint if track.clear_looks and (track.is_read or track.has_rested))])
    for before, after in pairwise([None, *dealt, None]):
        start, end = before.first if before else -math.inf, after.first if after else math.inf
        between = [track for track in faint if start <= track.first < end and _may_be_dealt(track, before, after, now)]
        taken: list[Track] = []
        for track in sorted(between, key=_merit, reverse=True):
            if len(taken) < _room(track, before, after, beat, now) and all(_differ(track, one, beat) for one in taken):
                taken.append(track)
        counted |= {track.number: 1 if track.is_sure or track.has_rested else _FAINT for track in taken}
    return counted


def _lies_apart(track: Track, firm: list[Track]) -> bool:
    """Whether it stayed in sight while the heap grew beside it, as the top of another pile does."""
    beside = sum(track.first <= other.first <= track.on_top and track.slide(other) > UPON for other in firm)
    return not track.was_covered and beside > _A_HEAP


def _beat(dealt: list[Track]) -> float:
    """Pauses and unread cards make some steps longer, and nothing makes one much shorter."""
    least, usual, most = _BEATS
    steps = [later - earlier for earlier, later in pairwise(sorted(track.first for track in dealt))]
    steps = [step for step in steps if step > _LANDING]
    return min(max(quantiles(steps, n=5, method="inclusive")[1], least), most) if len(steps) > 1 else usual


def _may_be_dealt(track: Track, before: Track | None, after: Track | None, now: float) -> bool:
    neighbours = [one for one in (before, after) if one]
    if neighbours and all(track.slide(one) > UPON for one in neighbours) and not track.is_sure:
        return False
    is_steady = track.clear_looks > 1 and track.has_rested
    if not after:  # the top card stays in sight, so there will be a better look at it
        is_read = track.is_read and track.clear_looks > 0 and now - track.last > _A_WHILE
        if not is_read and not (is_steady and (before or not track.is_blank)):
            return False
    elif not before and not is_steady:
        return track.clear_looks > 0 and not track.is_blank and after.first - track.last > _LANDING
    if before and before.on_top >= track.on_top and track.slide(before) < UPON:  # it did not stay on that card
        return track.is_sure or (is_steady and (track.likeness(before) or 1) < _UNLIKE)
    return True


def _room(track: Track, before: Track | None, after: Track | None, beat: float, now: float) -> float:
    """For how many cards there was time."""
    if not before:
        return 1 if after else math.inf
    free = before.first + _ON_TOP * beat
    if track.slide(before) < UPON and before.on_top < track.on_top:
        free = max(before.on_top, before.first + _ON_TOP * beat / 2)
    until = after.first if after else now + beat
    is_distinct = all(_is_distinct(track, one) for one in (before, after) if one)
    unseen = (until - free - _BETWEEN_FRAMES) / beat + _SLACK * is_distinct * (1 + (track.certainty > _WELL_READ))
    beats = (until - before.first) / beat - _OFF_BEAT
    is_own = is_distinct and track.looks > 1 and (track.is_sure or (track.clear_looks > 1 and track.has_rested))
    return max(math.floor(min(unseen, beats)), is_own)


def _is_distinct(track: Track, other: Track) -> bool:
    likeness = track.likeness(other)
    return track.odds(other) < 1 or (track.is_blank if likeness is None else likeness < _ALIKE)


def _differ(one: Track, other: Track, beat: float) -> bool:
    """Whether two faint tracks are of two cards."""
    return abs(one.first - other.first) > _ON_TOP * beat and (_is_distinct(one, other) or not one.is_read)


def _merit(track: Track) -> float:
    return 2 * track.certainty + track.is_read + track.has_rested + min(track.clear_looks, 2) + track.clarity
