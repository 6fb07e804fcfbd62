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
_SLACK = 0.25  # of a beat
_A_WHILE = 0.35  # seconds in which a card that was seen in flight has landed
_SAME_PLACE = 0.36  # card widths: neighbours in a ribbon are 0.4 or more apart
_CARD_SIZED = 0.75, 1.35  # of the usual width
_UNLIKE, _ALIKE = 0.4, 0.7
_WELL_READ = 0.8
_MAY_BE_ANOTHER_PILES = 0.5
_FAINT = 0.95  # the probability that a faint track is a card, once it is counted


def is_heap(tracks: Sequence[Track]) -> bool:
    """Whether cards are being laid on one another, or taken off."""
    covered = [track.was_covered for track in tracks if track.is_plain]
    return sum(covered) >= max(_A_HEAP, len(covered) / 2 - 1)


def presences(tracks: Sequence[Track], now: float) -> dict[int, float]:
    """By number, the tracks that count, each with the probability that it is a card of the pile."""
    plain = [track for track in tracks if track.is_plain]
    is_known = 2 * sum(track.is_read for track in plain) > len(plain)
    firm = [track for track in plain if _is_firm(track) or not is_known]
    usual = median(track.width for track in firm) if firm else None
    faint = [track for track in tracks if not any(track is one for one in firm) and _is_card_sized(track, usual)]
    if is_heap(tracks) or not any(_lie_side_by_side(*pair) for pair in pairwise(firm)):
        return _on_a_heap(sorted(firm, key=lambda track: track.first), faint, now)
    return _in_a_spread(firm, faint)


def _is_firm(track: Track) -> bool:
    if track.clear_looks == 1:
        return track.by_index or track.certainty > 0.975
    return track.certainty > 0.9 or (track.is_read and track.card is None)


def _is_card_sized(track: Track, usual: float | None) -> bool:
    return not usual or _CARD_SIZED[0] < track.width / usual < _CARD_SIZED[1]


def _lie_side_by_side(one: Track, other: Track) -> bool:
    return not one.was_covered and not other.was_covered and one.slide(other) > _SAME_PLACE


def _in_a_spread(firm: list[Track], faint: list[Track]) -> dict[int, float]:
    counted = list(firm)
    for track in sorted(faint, key=_merit, reverse=True):
        is_steady = track.looks > 1 and (track.is_read or track.is_plain)
        is_alone = all(track.slide(other) > (_SAME_PLACE if track.is_read else UPON) for other in counted)
        if (track.is_sure and track.looks > 1) or (is_alone and (is_steady or track.certainty > _WELL_READ)):
            counted.append(track)
    return {track.number: 1 if at < len(firm) or track.is_sure else _FAINT for at, track in enumerate(counted)}


def _on_a_heap(firm: list[Track], faint: list[Track], now: float) -> dict[int, float]:
    dealt = [track for track in firm if not _lies_apart(track, firm)]
    began = min((track.first for track in dealt), default=math.inf)
    counted = {track.number: _MAY_BE_ANOTHER_PILES for track in firm if track.first > began and track.is_read}
    counted |= {track.number: 1 for track in dealt}
    beat = _beat(dealt)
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
    steps = [after.first - before.first for before, after in pairwise(dealt)]
    return min(max(quantiles(steps, n=5)[1], least), most) if len(steps) > 1 else usual


def _may_be_dealt(track: Track, before: Track | None, after: Track | None, now: float) -> bool:
    neighbours = [one for one in (before, after) if one]
    if neighbours and all(track.slide(one) > UPON for one in neighbours) and not track.is_sure:
        return False
    is_steady = track.clear_looks > 1 and track.has_rested
    if not before or not after:
        is_read = track.is_read and track.clear_looks > 0 and (track.is_sure or now - track.last > _A_WHILE)
        if not is_read and not (is_steady and (neighbours or not track.is_blank)):
            return False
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
    room = ((after.first if after else now + beat) - free - _BETWEEN_FRAMES) / beat
    is_distinct = all(_is_distinct(track, one) for one in (before, after) if one)
    is_own = is_distinct and (track.is_sure or (track.clear_looks > 1 and (track.has_rested or track.is_read)))
    return max(math.floor(room + _SLACK * is_distinct), is_own)


def _is_distinct(track: Track, other: Track) -> bool:
    likeness = track.likeness(other)
    return track.odds(other) < 1 or (likeness is not None and likeness < _ALIKE)


def _differ(one: Track, other: Track, beat: float) -> bool:
    """Whether two faint tracks are of two cards."""
    return abs(one.first - other.first) > _ON_TOP * beat and (_is_distinct(one, other) or not one.is_read)


def _merit(track: Track) -> float:
    return 2 * track.certainty + track.is_read + track.has_rested + min(track.clear_looks, 2) + track.clarity
