"""Decides whether a look is at a card that is counted already, or at one that has just arrived."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sweepkeeper.vision.moving.naming import blended, joined
from sweepkeeper.vision.moving.tracks import UPON, Track

# Cosines of embeddings. Two good looks at one card give 0.9 or more, and two cards 0.5 or less, but for like pips.
_SAME, _ALIKE, _AKIN, _UNLIKE = 0.88, 0.8, 0.6, 0.4
_AGREED, _BORNE_OUT, _DISPUTED = 20, 5, 0.25  # odds by their readings
_IN_PLACE, _NEAR = 0.1, 0.35  # card widths
_SQUARE_ON, _SKEWED = 0.08, 0.25  # radians
_LANDING = 0.25  # seconds: nobody deals two cards so soon after each other
_LATELY = 1.2
_OTHER_HUE = 30  # degrees
_STEEPNESS = 8
_BETTER = 0.02  # of clarity


class Follower:
    """Joins the looks of one frame to the tracks."""

    def __init__(self, tracks: Sequence[Track], numbered: int, is_heap: bool) -> None:
        self.tracks, self.numbered, self.is_heap = {track.number: track for track in tracks}, numbered, is_heap
        self.best_looks: dict[int, int] = {}  # for each track that is new or better seen, the position of its look
        self._seen: set[int] = set()
        self._seen_as_face: set[int] = set()
        self._seen_clear: dict[int, Track] = {}
        self._has_panned = False

    def follow(self, looks: Sequence[Track]) -> None:
        known = [self._known(look) for look in looks]
        self._pan([(self.tracks[number], look) for number, look in zip(known, looks, strict=True) if number])
        for position in sorted(range(len(looks)), key=lambda position: not known[position]):
            look = looks[position]
            number = known[position] or self._known(look) or self._in_place(look)
            earlier = self.tracks.get(number or 0)
            track = _joined(earlier, look) if earlier else self._arrived(look)
            if not earlier or track.clarity > earlier.clarity:
                self.best_looks[track.number] = position
            self.tracks[track.number] = track
            self._seen.add(track.number)
            if look.clarity:
                self._seen_as_face.add(track.number)
            if look.clear_looks:
                self._seen_clear[track.number] = look
        for number, look in self._seen_clear.items():
            self._lay(number, look)

    def _known(self, look: Track) -> int | None:
        """The track that it is by what it shows, wherever it lies."""
        fits = {number: _fit(track, look) for number, track in self.tracks.items()}
        return max((number for number, fit in fits.items() if fit), key=fits.__getitem__, default=None)

    def _in_place(self, look: Track) -> int | None:
        """The track that it is by where it lies, although one of them was poorly seen."""
        waiting = [track for track in self.tracks.values() if track.number not in self._seen and not track.was_covered]
        for track in sorted(waiting, key=lambda track: (-track.last, track.slide(look))):
            likeness, waited = track.likeness(look) or 0, look.last - track.last
            is_near = track.slide(look) < _NEAR and track.turn(look) < _SKEWED
            is_printed = track.by_index and look.by_index
            if _is_in_place(track, look) and waited < _LATELY and likeness > _SAME and not is_printed:
                return track.number
            if _are_two(track, look):
                continue
            if is_near and waited < _LATELY and track.odds(look) > _BORNE_OUT and track.likeness(look) is None:
                return track.number
            if is_near and (self._has_panned or (waited < _LATELY and likeness > _AKIN)):
                return track.number
            if look.clear_looks and (track.was_lifted or (_is_in_flight(track) and waited < _LANDING)):
                return track.number
        return None

    def _arrived(self, look: Track) -> Track:
        self.numbered += 1
        return replace(look, number=self.numbered)

    def _lay(self, number: int, look: Track) -> None:
        """Notes what a whole face now lies on, or what has been lifted off it."""
        track = self.tracks[number]
        for other in list(self.tracks.values()):
            if other.number in self._seen_clear or other.was_covered or other.slide(look) > UPON:
                continue
            if track.was_covered and not other.is_read and other.is_plain:
                self.tracks[other.number] = replace(other, was_lifted=True)
            elif self.is_heap or (other.number not in self._seen_as_face and look.last - other.last < _LATELY):
                self.tracks[other.number] = replace(other, was_covered=True)
        self.tracks[number] = replace(track, was_covered=False, was_lifted=False)

    def _pan(self, pairs: list[tuple[Track, Track]]) -> None:
        """Where two cards or more have moved alike, it is the camera that moved, and the others go with them."""
        latest = max((track.last for track in self.tracks.values()), default=0)
        pairs = [(track, look) for track, look in pairs if track.last == latest and track.clarity and look.clarity]
        if self.is_heap or len({track.number for track, _ in pairs}) < 2:
            return
        turns = [cmath.sqrt((look.across / track.across) ** 2) for track, look in pairs]
        zoom = _middle(turns)
        shifts = [look.centre - zoom * track.centre for track, look in pairs]
        shift = _middle(shifts)
        width = abs(pairs[0][1].across)
        if 2 * sum(abs(one - shift) < _NEAR * width for one in shifts) > len(shifts):
            self._has_panned = len(pairs) > 2
            for number, track in self.tracks.items():
                self.tracks[number] = replace(track, centre=zoom * track.centre + shift, across=zoom * track.across)


def without_doubles(tracks: Sequence[Track]) -> tuple[Track, ...]:
    """Better looks can show that two tracks are of one card. The earlier one stays."""
    kept: list[Track] = []
    latest = max((track.last for track in tracks), default=0)
    for track in tracks:
        twin = next(
            (at for at, other in enumerate(kept) if latest in (track.last, other.last) and _fit(other, track)), None
        )
        if twin is None:
            kept.append(track)
        else:
            kept[twin] = _joined(kept[twin], track)
    return tuple(kept)


def _fit(track: Track, look: Track) -> float:
    """Above 0 if they are plainly one card."""
    odds, likeness = track.odds(look), track.likeness(look)
    if odds > _AGREED and (likeness is None or likeness > _UNLIKE or (track.by_index and look.by_index)):
        return 1 + (likeness or 0)
    if not likeness or _are_two(track, look) or track.is_blank:
        return 0
    return likeness if likeness > (_SAME if track.was_covered else _ALIKE) else 0


def _are_two(track: Track, look: Track) -> bool:
    if track.hue is not None and look.hue is not None and abs((track.hue - look.hue + 180) % 360 - 180) > _OTHER_HUE:
        return True
    return bool(track.card and look.card and track.card != look.card) or track.odds(look) < _DISPUTED


def _is_in_place(track: Track, look: Track) -> bool:
    return track.slide(look) < _IN_PLACE and track.turn(look) < _SQUARE_ON


def _is_in_flight(track: Track) -> bool:
    return bool(track.clear_looks) and not track.has_rested and not track.is_read


def _joined(track: Track, look: Track) -> Track:
    best = look if look.clarity > track.clarity + _BETTER else track
    has_rested = _is_in_place(track, look) and track.last < look.last
    placed = look if look.clarity or not track.clarity else track  # an index alone hardly tells where its card lies
    printed = joined(track.printed, look.printed)
    return replace(
        blended(track, look, 0.5 + 0.5 * math.tanh(_STEEPNESS * (look.clarity - track.clarity))),
        centre=placed.centre,
        across=placed.across,
        last=max(track.last, look.last),
        clarity=best.clarity,
        on_top=max(track.on_top, look.on_top),
        printed=printed,
        cards=printed if printed.any() else best.cards,
        by_index=track.by_index or look.by_index,
        hue=track.hue if best.hue is None else best.hue,
        looks=track.looks + look.looks * (track.last < look.last),
        clear_looks=track.clear_looks + look.clear_looks,
        has_rested=track.has_rested or look.has_rested or has_rested,
    )


def _middle(values: list[complex]) -> complex:
    return complex(np.median(np.real(values)), np.median(np.imag(values)))
