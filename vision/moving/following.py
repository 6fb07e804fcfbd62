"""Decides whether a look is at a card that is counted already, or at one that has just arrived."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from statistics import median

from sweepkeeper.vision.moving import identity
from sweepkeeper.vision.moving.identity import LATELY
from sweepkeeper.vision.moving.naming import averaged, blended, joined
from sweepkeeper.vision.moving.portraits import retouched
from sweepkeeper.vision.moving.tracks import UPON, Track

_BORNE_OUT = 3  # odds by their readings
_NEAR, _SKEWED = 0.35, 0.25  # card widths, and radians
_WITHIN_REACH = 3  # cards from the top of a heap
_INDEPENDENT = 3  # looks at one card: later ones repeat their errors
_STEEPNESS = 8
_BETTER = 0.02  # of clarity

Pair = tuple[Track, Track]  # a track, and a look at its card


class Follower:
    """Joins the looks of one frame to the tracks."""

    def __init__(self, tracks: Sequence[Track], numbered: int, is_heap: bool, is_spread: bool) -> None:
        self.tracks, self.numbered = {track.number: track for track in tracks}, numbered
        self.is_heap, self.is_spread = is_heap, is_spread
        self.best_looks: dict[int, int] = {}  # for each track that is new or better seen, the position of its look
        self.pan = 0j  # how far the picture moved, in card widths
        self._seen: dict[int, Track] = {}  # the clearest look at each
        self._buried, self._has_panned = _buried(tracks, is_heap), False

    def follow(self, looks: Sequence[Track]) -> None:
        self._pan(looks)
        for position in sorted(range(len(looks)), key=lambda position: -self._likeliest(looks[position])[0]):
            look = looks[position]
            _, earlier = self._likeliest(look)
            track = _joined(earlier, look) if earlier else self._arrived(look)
            if not earlier or track.clarity > earlier.clarity:
                self.best_looks[track.number] = position
            self.tracks[track.number] = track
            self._seen[track.number] = max(look, self._seen.get(track.number, look), key=lambda one: one.clarity)
        for number, look in self._seen.items():
            if look.clear_looks:
                self._lay(number, look)

    def _likeliest(self, look: Track) -> tuple[float, Track | None]:
        """The track that it fits best, and how well. None if it is a new card."""
        fits = ((self._fit(track, look), track) for track in self.tracks.values())
        return max([(0, None), *fits], key=lambda pair: pair[0])

    def _fit(self, track: Track, look: Track) -> float:
        """Above 0 if they are one card."""
        likeness, slide, seen = track.likeness(look), track.slide(look), self._seen.get(track.number)
        if identity.are_namesakes(track, look, track.number in self._buried):
            return 1 + (likeness or 0)
        is_open = not track.was_covered and look.last - track.last < LATELY
        is_near = is_open and slide < _NEAR and track.turn(look) < _SKEWED
        if likeness is None:  # one of them is an index alone
            is_borne_out = self._has_panned or ((track.is_read or look.is_read) and track.odds(look) > _BORNE_OUT)
            return is_near and is_borne_out and not seen and not identity.are_read_as_two(track, look)
        if seen and seen.clarity and slide > _NEAR:
            return 0
        is_another = (track.by_index and look.by_index) or (
            track.is_steady and look.is_sure and track.is_plainly_not(look)
        )
        if is_near and self._has_panned and not is_another:
            return 1 - slide  # a card that comes into the picture is first read from a part of it
        return identity.resemblance(track, look, track.number in self._buried)

    def _arrived(self, look: Track) -> Track:
        self.numbered += 1
        return replace(look, number=self.numbered)

    def _lay(self, number: int, look: Track) -> None:
        """Notes what a whole face now lies on, or what has been lifted off it."""
        track = self.tracks[number]
        for other in list(self.tracks.values()):
            seen = self._seen.get(other.number)
            if other.was_covered or (seen and seen.clear_looks) or other.slide(look) > UPON:
                continue
            if track.was_covered and not other.is_read and other.has_rested:
                self.tracks[other.number] = replace(other, was_lifted=True)
            elif self.is_heap or (not (seen and seen.clarity) and look.last - other.last < LATELY):
                self.tracks[other.number] = replace(other, was_covered=True)
        self.tracks[number] = replace(track, was_covered=False, was_lifted=False)

    def _pan(self, looks: Sequence[Track]) -> None:
        """Where two cards moved alike, or one of a spread, it is the camera that moved. The others go with them."""
        latest = max((track.last for track in self.tracks.values()), default=0)
        known = [track for track in self.tracks.values() if self.is_spread or track.last == latest]
        pairs = _moving_alike([pair for pair in product(known, looks) if identity.are_plainly_one(*pair)], latest)
        cards = len({track.number for track, _ in pairs})
        if cards < (1 if self.is_spread else 2):
            return
        zoom = _zoom(pairs)
        shift = _middle([look.centre - zoom * track.centre for track, look in pairs])
        self._has_panned = self.is_spread or (cards > 2 and not self.is_heap)
        self.pan = _middle([(look.centre - track.centre) / look.width for track, look in pairs])
        for number, track in self.tracks.items():
            centre, home = zoom * track.centre + shift, zoom * track.home + shift
            across, size = zoom * track.across, abs(zoom) * track.size
            self.tracks[number] = replace(track, centre=centre, home=home, across=across, size=size)


def _moving_alike(pairs: list[Pair], latest: float) -> list[Pair]:
    """The most of them that agree. A card that was in the last frame counts double, as its place is best known."""
    if not pairs:
        return []
    zoom, reach = _zoom(pairs), _NEAR * pairs[0][1].width
    shifts = [look.centre - zoom * track.centre for track, look in pairs]
    groups = ([pair for pair, one in zip(pairs, shifts, strict=True) if abs(one - shift) < reach] for shift in shifts)
    return max(groups, key=lambda group: sum(1 + (track.last == latest) for track, _ in group))


def _zoom(pairs: list[Pair]) -> complex:
    """With the turn, as its phase."""
    return _middle([cmath.sqrt((look.across / track.across) ** 2) for track, look in pairs])


def without_doubles(tracks: Sequence[Track], is_heap: bool) -> tuple[Track, ...]:
    """Better looks can show that two tracks are of one card. The earlier one stays."""
    kept: list[Track] = []
    buried, latest = _buried(tracks, is_heap), max((track.last for track in tracks), default=0)

    def are_one(earlier: Track, track: Track) -> bool:
        is_double = track.last == latest and identity.are_doubles(earlier, track)
        return is_double or identity.are_namesakes(earlier, track, earlier.number in buried)

    for track in tracks:
        if (twin := next((at for at, earlier in enumerate(kept) if are_one(earlier, track)), None)) is None:
            kept.append(track)
        else:
            kept[twin] = _joined(kept[twin], track)
    return tuple(kept)


def _buried(tracks: Sequence[Track], is_heap: bool) -> set[int]:
    """The numbers of the cards that lie too deep to be seen again. A look that resembles one is of a look-alike."""
    plain = [track for track in tracks if track.is_plain]
    return {track.number for track in plain[:-_WITHIN_REACH] if track.was_covered and is_heap}


def _joined(track: Track, look: Track) -> Track:
    best = look if look.clarity > track.clarity + _BETTER else track
    has_rested = track.lies_as(look) and track.last < look.last
    later, earlier = (look, track) if look.last >= track.last else (track, look)
    placed = later if later.clarity or not earlier.clarity else earlier  # an index alone hardly places its card
    share = 0.5 + 0.5 * math.tanh(_STEEPNESS * (look.clarity - track.clarity))
    is_new = _adds_evidence(track, look, has_rested)
    printed = joined(track.printed, look.printed) if is_new else averaged(track.printed, look.printed, share)
    if track.by_index != look.by_index:
        printed = track.printed if track.by_index else look.printed
    return replace(
        retouched(blended(track, look, share), look),
        centre=placed.centre,
        home=best.home,
        size=best.size,
        across=placed.across,
        last=later.last,
        on_top=max(track.on_top, look.on_top),
        clarity=best.clarity,
        proportions=best.proportions,
        printed=printed,
        cards=printed if printed.any() else best.cards,
        by_index=track.by_index or look.by_index,
        hue=best.hue or track.hue or look.hue,
        looks=track.looks + look.looks * (track.last != look.last),
        clear_looks=track.clear_looks + look.clear_looks,
        has_rested=track.has_rested or look.has_rested or has_rested,
    )


def _adds_evidence(track: Track, look: Track, has_rested: bool) -> bool:
    """A card that lies still gives the same picture again, and so the same doubt."""
    if look.by_index:
        return look.is_sure or track.is_sure or not (has_rested and look.clear_looks)
    return look.clear_looks > 0 and track.clear_looks < _INDEPENDENT


def _middle(values: list[complex]) -> complex:
    return complex(median(value.real for value in values), median(value.imag for value in values))
