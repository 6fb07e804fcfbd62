"""The dealer's rhythm, which tells whether there was time for a card between two others. No OpenCV."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import quantiles

from sweepkeeper.vision.moving.tracks import AKIN, UNLIKE, UPON, WELL_READ, Track

LANDING = 0.16  # seconds: a card that is covered sooner was the next one, in flight
NO_ROOM = 1.25  # beats from one card to another, with no time for a third
SURE_AT_ONCE = 0.985

_BEATS = 0.25, 0.45, 1.2  # seconds from one card to the next: the least, the usual and the most
_ON_TOP = 0.55  # of a beat: for so long a card lies in sight
_SLACK, _OFF_BEAT = 0.25, 0.4  # beats
_HIDDEN = 1.4  # beats
_A_RHYTHM = 5  # cards
_BETWEEN_FRAMES = 0.1  # seconds
A_FLIGHT = 0.35  # seconds in which a card that was seen in flight has landed


def beat_of(dealt: list[Track]) -> float:
    """Pauses and unread cards make some steps longer, and nothing makes one much shorter."""
    least, usual, most = _BEATS
    steps = [later - earlier for earlier, later in pairwise(sorted(track.first for track in dealt))]
    steps = [step for step in steps if step > LANDING]
    return min(max(quantiles(steps, n=5, method="inclusive")[1], least), most) if len(steps) > 1 else usual


def skips_a_beat(dealt: list[Track]) -> bool:
    """Whether the heap was out of sight for so long that a card could have come and gone."""
    longest = _HIDDEN * beat_of(dealt)
    seen = sorted((track for track in dealt if track.on_top >= 0), key=lambda track: track.first)
    in_sight_until = accumulate((track.on_top for track in seen), max)
    hidden = (after.first - until for until, after in zip(in_sight_until, seen[1:], strict=False))
    return len(seen) >= _A_RHYTHM and max(hidden) > longest


def covered_at_once(dealt: list[Track], beat: float) -> set[int]:
    """The numbers of those seen only as the next card came. Half hidden by it, the 5 beneath is read as a 4."""
    seen_once = ((track, after) for track, after in pairwise(dealt) if track.looks == 1)
    return {track.number for track, after in seen_once if after.first - track.first < _ON_TOP * beat}


@dataclass(frozen=True)
class Gap:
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
        if not track.clarity and track.certainty < SURE_AT_ONCE:  # an index alone, which may be half hidden
            return False
        if track.clarity and not track.clear_looks and not track.is_read:
            return False
        is_astray = self._sides and not any(track.shares_home_with(one) for one in self._sides)
        if is_astray and not (track.is_sure and track.clear_looks):
            return False
        if before and before.on_top >= track.on_top and track.slide(before) < UPON:  # it did not stay on that card
            return track.is_sure or (track.is_steady and (track.likeness(before) or 1) < AKIN)
        if after and track.certainty < WELL_READ and self._was_in_flight(track, after):
            return False
        if track.is_steady:
            return bool(self._sides) or not track.is_blank
        if not after:  # the top card stays in sight, so there will be a better look at it
            return track.is_read and track.clear_looks > 0 and (track.is_sure or self.now - track.last > A_FLIGHT)
        return bool(before) or (track.clear_looks > 0 and not track.is_blank)

    def _was_in_flight(self, track: Track, landed: Track) -> bool:
        """Whether it was a glimpse of the next card: it came too soon before that one, or soon and was like it."""
        ahead = landed.first - track.first
        if track.clear_looks and (track.likeness(landed) or 1) < UNLIKE:
            return False
        if track.has_rested or ahead > A_FLIGHT:
            return ahead < LANDING
        return ahead < max(LANDING, _ON_TOP * self.beat) or not is_distinct_from(track, landed)

    def room_for(self, track: Track) -> float:
        """For how many cards there was time: by the dealer's rhythm, and since the card before was last in sight."""
        before, beat = self.before, self.beat
        if not before:
            return 1 if self.after and track.legibility < WELL_READ else math.inf
        until = self.after.first if self.after else self.now + beat
        beats = (until - before.first) / beat - self.owed - _OFF_BEAT
        is_distinct = all(is_distinct_from(track, one) for one in self._sides)
        if track.is_steady and is_distinct:
            return math.floor(beats + _SLACK / 2)
        hidden_from = before.first + _ON_TOP * beat
        if track.slide(before) < UPON and before.on_top < track.on_top:
            hidden_from = max(before.on_top, before.first + _ON_TOP * beat / 2)
        slack = _SLACK * is_distinct * (1 + (track.certainty > WELL_READ))
        return math.floor(min(beats, (until - hidden_from - _BETWEEN_FRAMES) / beat + slack))

    @property
    def _sides(self) -> list[Track]:
        return [one for one in (self.before, self.after) if one]


def gaps_between(dealt: list[Track], beat: float, now: float) -> Iterator[Gap]:
    padded = [None, *dealt, None, None]
    for before, after, following in zip(padded, padded[1:], padded[2:], strict=False):
        is_late = False
        if after and following and following.first - after.first < beat / 2:
            is_late = not after.shares_home_with(following)
        yield Gap(before, after, int(is_late), beat, now)


def is_distinct_from(track: Track, other: Track) -> bool:
    if track.card and other.card:
        return track.card != other.card
    return track.odds(other) < 1 or (track.likeness(other) or 1) < AKIN or track.is_blank != other.is_blank


def are_two(one: Track, other: Track, beat: float) -> bool:
    """Whether two faint tracks are of two cards."""
    beats = abs(one.first - other.first) / beat
    return beats > NO_ROOM or (beats > _ON_TOP and (is_distinct_from(one, other) or not one.is_read))
