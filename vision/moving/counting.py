"""Decides, with hindsight, which tracks are cards of the pile. No OpenCV.

A card in flight or under a hand can leave a faint track, and so does a card that arrived and was not read. On a heap,
the dealer's rhythm tells them apart: a faint track is a card if there was time for one between its plain neighbours.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median, quantiles

from sweepkeeper.vision.moving.tracks import UPON, WELL_READ, Track

_A_HEAP = 2  # cards that were covered
_OFTEN = 3  # looks
_BEATS = 0.25, 0.45, 1.2  # seconds from one card to the next: the least, the usual and the most
_ON_TOP = 0.55  # of a beat: for so long a card lies in sight
_BETWEEN_FRAMES = 0.1  # seconds
_SLACK, _OFF_BEAT, _TOO_SOON, _NO_ROOM = 0.25, 0.4, 0.66, 1.25  # beats
_A_WHILE = 0.35  # seconds in which a card that was seen in flight has landed
_SAME_PLACE = 0.36  # card widths: neighbours in a ribbon are 0.4 or more apart
_CARD_SIZED = 0.7, 1.4  # of the usual width
_UNLIKE, _ALIKE = 0.4, 0.7
_SURE_AT_ONCE, _BEYOND_DOUBT = 0.985, 0.999
_LANDING = 0.16  # seconds: a card that is covered sooner was the next one, in flight
_IN_DOUBT = 0.5  # the probability for what may be the top of another pile, or a misreading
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
    usual = median(track.size for track in [one for one in plain if one.was_covered] or plain) if plain else None
    tracks = sorted((track for track in tracks if _is_card_sized(track, usual)), key=lambda track: track.first)
    is_known = 2 * sum(track.is_read for track in plain) > len(plain)
    firm = {track.number: track for track in tracks if _is_firm(track, tracks) or (track.is_plain and not is_known)}
    return list(firm.values()), [track for track in tracks if track.number not in firm]


def _is_firm(track: Track, tracks: Sequence[Track]) -> bool:
    if track.looks > 1:
        return track.is_plain and (track.certainty > WELL_READ or (track.is_court and not track.card))
    later = (other for other in tracks if other.clear_looks and 0 < other.first - track.on_top < _LANDING)
    return track.is_plain and track.certainty > _SURE_AT_ONCE and all(track.slide(other) > UPON for other in later)


def _is_card_sized(track: Track, usual: float | None) -> bool:
    is_plainly_one = track.clear_looks > (1 if track.by_index else _OFTEN) and track.is_read
    return not usual or is_plainly_one or not track.clarity or _CARD_SIZED[0] < track.size / usual < _CARD_SIZED[1]


def in_a_spread(tracks: Sequence[Track]) -> dict[int, float]:
    """Each card has a place of its own. Of the readings at one place, the one that was seen most is believed."""
    firm, faint = _sorted_out(tracks)
    counted: list[Track] = []
    for track in sorted(firm + faint, key=lambda track: (track.looks * track.certainty, _merit(track)), reverse=True):
        is_steady = track.looks > 1 and (track.is_read or track.is_plain)
        if (is_steady or track.certainty > WELL_READ) and not any(_crowds_out(other, track) for other in counted):
            counted.append(track)
    return {track.number: 1 if track.looks > 1 and track.is_read else _FAINT for track in counted}


def _crowds_out(counted: Track, track: Track) -> bool:
    if track.is_sure and (2 * track.looks > counted.looks or not track.clarity or not counted.clarity):
        return False
    return track.slide(counted) < (_SAME_PLACE if track.certainty > WELL_READ or track.looks > _OFTEN else UPON)


def on_a_heap(tracks: Sequence[Track], now: float) -> dict[int, float]:
    firm, faint = _sorted_out(tracks)
    apart = [track for track in firm if _lies_apart(track, firm)]
    dealt = [track for track in firm if all(track is not one for one in apart)]
    began = min((track.first for track in dealt), default=math.inf)
    counted = {track.number: _IN_DOUBT for track in apart if track.first > began and track.is_read}
    beat = _beat([*dealt, *(track for track in faint if track.clear_looks and (track.is_read or track.has_rested))])
    dealt = dealt[:1] + [track for before, track in pairwise(dealt) if not _repeats(track, before, beat)]
    counted |= {track.number: 1 for track in dealt}
    counted |= {track.number: _IN_DOUBT for track in faint if _is_read_often(track) and track.first > began}
    counted |= {track.number: _FAINT for track in faint if _peeps_out(track, dealt)}
    for one, track, other in zip(dealt, dealt[1:], dealt[2:], strict=False):
        if track.looks == 1 and other.first - one.first < _NO_ROOM * beat:
            counted[track.number] = _IN_DOUBT
    for gap in _gaps(dealt, beat, now):
        taken: list[Track] = []
        for track in sorted(filter(gap.may_hold, faint), key=_merit, reverse=True):
            if len(taken) < gap.room_for(track) and all(_differ(track, one, beat) for one in taken):
                taken.append(track)
            elif track.is_read and _is_steady(track):
                counted[track.number] = _IN_DOUBT
        counted |= {track.number: 1 if track.is_sure or track.has_rested else _FAINT for track in taken}
    return counted


def _lies_apart(track: Track, firm: list[Track]) -> bool:
    """Whether it stayed in sight while the heap grew beside it, as the top of another pile does."""
    beside = sum(track.first <= other.first <= track.on_top and track.slide(other) > UPON for other in firm)
    return beside > _A_HEAP and sum(track.shares_home_with(other) for other in firm if other is not track) < _A_HEAP


def _repeats(track: Track, before: Track, beat: float) -> bool:
    """Whether an unnamed card is the one before it, seen otherwise: it is like it, and had no time of its own."""
    is_untimely = track.first - before.first < _TOO_SOON * beat or track.on_top < before.on_top
    return is_untimely and not track.card and not before.card and not _is_distinct(track, before)


def _is_read_often(track: Track) -> bool:
    return track.card is not None and track.clear_looks > _OFTEN


def _peeps_out(track: Track, dealt: list[Track]) -> bool:
    """Whether its index was read beyond doubt in the heap, although its face was missed."""
    is_certain = track.by_index and track.looks > 1 and track.certainty > _BEYOND_DOUBT
    return is_certain and any(track.shares_home_with(other) for other in dealt)


def _beat(dealt: list[Track]) -> float:
    """Pauses and unread cards make some steps longer, and nothing makes one much shorter."""
    least, usual, most = _BEATS
    steps = [later - earlier for earlier, later in pairwise(sorted(track.first for track in dealt))]
    steps = [step for step in steps if step > _LANDING]
    return min(max(quantiles(steps, n=5, method="inclusive")[1], least), most) if len(steps) > 1 else usual


@dataclass(frozen=True)
class _Gap:
    """The time between two firm cards, or before the first or after the last."""

    before: Track | None
    after: Track | None
    owed: int  # cards of this gap that were read only later, as they were passed to the other hand
    beat: float
    now: float

    def may_hold(self, track: Track) -> bool:
        before, after = self.before, self.after
        if (before and track.first < before.first) or (after and track.first >= after.first):
            return False
        if not track.clarity and track.certainty < _SURE_AT_ONCE:  # an index alone, which may be half hidden
            return False
        is_astray = self._sides and not any(track.shares_home_with(one) for one in self._sides)
        if is_astray and not (track.is_sure and track.clear_looks):
            return False
        if before and before.on_top >= track.on_top and track.slide(before) < UPON:  # it did not stay on that card
            return track.is_sure or (_is_steady(track) and (track.likeness(before) or 1) < _UNLIKE)
        if after and after.first - track.first < _LANDING and track.certainty < WELL_READ:
            return False
        if _is_steady(track):
            return bool(self._sides) or not track.is_blank
        if not after:  # the top card stays in sight, so there will be a better look at it
            return track.is_read and track.clear_looks > 0 and (track.is_sure or self.now - track.last > _A_WHILE)
        return bool(before) or (track.clear_looks > 0 and not track.is_blank)

    def room_for(self, track: Track) -> float:
        """For how many cards there was time: by the dealer's rhythm, and since the card before was last in sight."""
        before, beat = self.before, self.beat
        if not before:
            return 1 if self.after and track.certainty < WELL_READ else math.inf
        until = self.after.first if self.after else self.now + beat
        beats = (until - before.first) / beat - self.owed - _OFF_BEAT
        is_distinct = all(_is_distinct(track, one) for one in self._sides)
        if _is_steady(track) and is_distinct:
            return math.floor(beats + _SLACK / 2)
        hidden_from = before.first + _ON_TOP * beat
        if track.slide(before) < UPON and before.on_top < track.on_top:
            hidden_from = max(before.on_top, before.first + _ON_TOP * beat / 2)
        slack = _SLACK * is_distinct * (1 + (track.certainty > WELL_READ))
        return math.floor(min(beats, (until - hidden_from - _BETWEEN_FRAMES) / beat + slack))

    @property
    def _sides(self) -> list[Track]:
        return [one for one in (self.before, self.after) if one]


def _gaps(dealt: list[Track], beat: float, now: float) -> Iterator[_Gap]:
    padded = [None, *dealt, None, None]
    for before, after, following in zip(padded, padded[1:], padded[2:], strict=False):
        is_late = False
        if after and following and following.first - after.first < beat / 2:
            is_late = not after.shares_home_with(following)
        yield _Gap(before, after, int(is_late), beat, now)


def _is_steady(track: Track) -> bool:
    return track.clear_looks > 1 and track.has_rested


def _is_distinct(track: Track, other: Track) -> bool:
    likeness = track.likeness(other)
    if track.card and other.card:
        return track.card != other.card
    return track.odds(other) < 1 or (track.is_blank if likeness is None else likeness < _ALIKE)


def _differ(one: Track, other: Track, beat: float) -> bool:
    """Whether two faint tracks are of two cards."""
    beats = abs(one.first - other.first) / beat
    return beats > _NO_ROOM or (beats > _ON_TOP and (_is_distinct(one, other) or not one.is_read))


def _merit(track: Track) -> float:
    return 2 * track.certainty + track.is_read + track.has_rested + min(track.clear_looks, 2) + track.clarity
