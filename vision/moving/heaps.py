"""Decides, with hindsight, which tracks are cards of a pile that was dealt or thumbed through. No OpenCV.

A card in flight or under a hand can leave a faint track, and so does a card that arrived and was not read. The
dealer's rhythm tells them apart: a faint track is a card if there was time for one between its plain neighbours.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

from sweepkeeper.vision.moving.rhythm import (
    A_FLIGHT,
    LANDING,
    NO_ROOM,
    are_two,
    beat_of,
    covered_at_once,
    gaps_between,
    is_distinct_from,
)
from sweepkeeper.vision.moving.standing import (
    A_HEAP,
    A_MOMENT,
    FAINT,
    IN_DOUBT,
    MOSTLY_SEEN,
    OFTEN,
    merit,
    sorted_out,
)
from sweepkeeper.vision.moving.tracks import AKIN, ALIKE, UPON, WELL_READ, Track

_TOO_SOON = 0.66  # beats
_BEYOND_DOUBT = 0.999
_AT_THE_START = 0.2  # seconds
_A_GROWN_HEAP = 6  # cards, which show where it lies
_IN_PART, _LAID_AGAIN = 0.8, 0.9  # the likeness of a card to itself


def is_heap(tracks: Sequence[Track]) -> bool:
    """Whether cards are being laid on one another, or taken off."""
    covered = [track.was_covered for track in tracks if track.is_plain]
    return sum(covered) >= max(A_HEAP, len(covered) / 2 - 1)


def on_a_heap(tracks: Sequence[Track], now: float) -> dict[int, float]:
    firm, faint = sorted_out(tracks)
    apart = [track for track in firm if _lies_apart(track, firm)]
    dealt = [track for track in firm if not any(track is one or _lies_under(track, one) for one in apart)]
    began = min((track.first for track in dealt), default=math.inf)
    counted = {track.number: IN_DOUBT for track in apart if track.first > began and track.is_sure}
    beat = beat_of([*dealt, *(track for track in faint if track.clear_looks and (track.is_read or track.has_rested))])
    dealt = dealt[:1] + [track for before, track in pairwise(dealt) if not _repeats(track, before, beat)]
    brief = covered_at_once(dealt, beat)
    landed = [track for track in dealt if track.number not in brief]
    dealt = [track for at, track in enumerate(dealt) if not _shows_again(track, dealt[:at], landed)]
    counted |= {track.number: IN_DOUBT if track.number in brief else 1 for track in dealt}
    counted |= {track.number: IN_DOUBT for track in faint if _is_read_often(track) and track.first > began}
    counted |= {track.number: FAINT for track in faint if _peeps_out(track, dealt)}
    for gap in gaps_between(dealt, beat, now):
        taken: list[Track] = []
        for track in sorted(filter(gap.may_hold, faint), key=merit, reverse=True):
            if len(taken) < gap.room_for(track) and all(are_two(track, one, beat) for one in taken):
                taken.append(track)
            elif track.is_read and track.is_steady and not _shows_again(track, dealt, dealt):
                counted[track.number] = IN_DOUBT
        counted |= {track.number: 1 if _is_beyond_a_glimpse(track) else FAINT for track in taken}
    cards = [track for track in tracks if track.number in counted]
    left = [track for track in tracks if track.number not in counted and not track.is_back]
    counted |= {track.number: IN_DOUBT for track in cards if _may_be_a_glimpse_of_another(track, cards)}
    return counted | {track.number: IN_DOUBT for track in left if _is_unexplained(track, cards, now)}


def _may_be_a_glimpse_of_another(track: Track, cards: list[Track]) -> bool:
    """Whether it was seen once, just before or after a card that it is like. A smeared 7 can be read as a 9."""
    if track.looks > 1:
        return False
    moment, least = (LANDING, AKIN) if track.has_numeral else (A_FLIGHT, _IN_PART)
    near = (one for one in cards if one is not track and one.first - moment < track.first < one.last + moment)
    return not track.clarity or any((track.likeness(one) or 0) > least for one in near)


def _is_unexplained(track: Track, cards: list[Track], now: float) -> bool:
    """Whether a face was read whole on the heap, and is none of the cards that were counted."""
    is_read_whole = track.clear_looks > 0 and track.is_read and now - track.last >= A_MOMENT
    if not is_read_whole or len(cards) <= A_HEAP or sum(track.shares_home_with(one) for one in cards) < A_HEAP:
        return False
    near = [one for one in cards if one.first - 2 * A_MOMENT < track.first < one.last + 2 * A_MOMENT]
    left, came = (track.first - one.on_top for one in near), (one.first - track.first for one in near)
    if all(any(0 < seconds < LANDING for seconds in each) for each in (left, came)):  # there was no time for it
        return False
    is_seen_badly = any(track.odds(one) > 1 if track.has_numeral else (track.likeness(one) or 0) > AKIN for one in near)
    return not is_seen_badly and not any(track.card and one.card == track.card for one in cards)


def _lies_apart(track: Track, firm: list[Track]) -> bool:
    """Whether it is the top of another pile: it was there first, or stayed in sight while the heap grew beside it."""
    beside = sum(track.first <= other.first <= track.on_top and track.slide(other) > UPON for other in firm)
    has_grown = len(firm) > _A_GROWN_HEAP
    was_there_first = has_grown and track.has_rested and track.first <= firm[0].first + _AT_THE_START
    if was_there_first and beside > 2 * A_HEAP:
        return True
    is_suspect = beside > A_HEAP or was_there_first or (has_grown and not track.is_read)
    return is_suspect and sum(_lie_together(track, other) for other in firm if other is not track) < A_HEAP


def _lie_together(track: Track, other: Track) -> bool:
    """Whether they are two cards of one heap or one hand, and not two tracks of one thing."""
    is_near = track.shares_home_with(other) or track.slide(other) < UPON
    return is_near and (track.has_numeral or (track.likeness(other) or 0) < ALIKE)


def _lies_under(track: Track, top: Track) -> bool:
    """Whether it peeps out of another pile, whose top card was there before it and stayed in sight."""
    return top.first < _AT_THE_START and top.last >= track.first and track.shares_home_with(top) and track.by_index


def _repeats(track: Track, before: Track, beat: float) -> bool:
    """Whether an unnamed card is the one before it, seen otherwise: it is like it, and did not come on the beat."""
    if track.card or before.card:
        return False
    if track.first - before.first < _TOO_SOON * beat or track.on_top < before.on_top:
        return not is_distinct_from(track, before) and not track.is_plainly_not(before)
    is_late = track.first - before.first > NO_ROOM * beat
    return is_late and not track.has_numeral and track.sameness(before) > _LAID_AGAIN


def _is_beyond_a_glimpse(track: Track) -> bool:
    is_legible = track.is_court or track.certainty > WELL_READ or (track.is_read and track.clear_looks > 0)
    return (track.has_rested and track.clarity > 0) or (is_legible and track.clarity > MOSTLY_SEEN)


def _is_read_often(track: Track) -> bool:
    return track.is_sure and track.clear_looks > OFTEN


def _peeps_out(track: Track, dealt: list[Track]) -> bool:
    """Whether its index was read beyond doubt in the heap, although its face was missed."""
    is_certain = track.by_index and track.looks > 1 and track.certainty > _BEYOND_DOUBT
    return is_certain and any(track.shares_home_with(other) for other in dealt)


def _shows_again(track: Track, earlier: list[Track], landed: list[Track]) -> bool:
    """Whether it is an earlier card, which came into sight just as another landed, or while the top one was lifted."""
    alike = (
        one for one in earlier if (one.card == track.card if track.card else (track.likeness(one) or 0) > _IN_PART)
    )
    is_earlier = any(
        track.shares_home_with(one) and not (track.clear_looks > OFTEN and track.is_plainly_not(one)) for one in alike
    )

    def bared_it(other: Track) -> bool:
        was_lifted = other.first < track.first and track.on_top < other.on_top and track.shares_home_with(other)
        return was_lifted or abs(other.first - track.first) < A_MOMENT

    return is_earlier and any(bared_it(other) for other in landed if other is not track)
