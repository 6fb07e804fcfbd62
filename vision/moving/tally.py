"""What is known of one pile while it is watched. It is a value that travels with the page, and needs no OpenCV."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from sweepkeeper.scorer.cards import ALL_CARDS, Card
from sweepkeeper.vision.detections import Detection, Flaw, PhotoReading
from sweepkeeper.vision.moving import heaps, spreads
from sweepkeeper.vision.moving.rhythm import skips_a_beat
from sweepkeeper.vision.moving.standing import FAINT
from sweepkeeper.vision.moving.tracks import Track

_A_SPREAD = 3.6  # faces: a heap, the packet that it comes from and another pile are fewer
_A_PASS = 2  # card widths
_LATEST = 5
_LOST = 3.0  # seconds without a card, after which the phone may be anywhere


class Counted(NamedTuple):
    number: int
    card: Card | None  # None also for a court that gives only its suit
    read: bool


@dataclass(frozen=True)
class Tally:
    teaching: bool = False  # the crops are to be a pack's pictures
    tracks: tuple[Track, ...] = ()
    numbered: int = 0  # tracks so far, with those that proved to be doubles
    seconds: float = -1.0  # the time of the last frame
    rank_height: float | None = None  # of an index, in card widths
    faces: float = 0.0  # in a frame, lately
    travel: complex = 0j  # of the phone, in card widths, until it is plain that it is passing over a spread
    misfits: tuple[float, ...] = ()  # of the outlines, for each tilt that the phone may have
    pattern: str | None = None
    flaws: tuple[Flaw, ...] = ()

    @property
    def has_travelled(self) -> bool:
        return abs(self.travel) > _A_PASS

    @property
    def is_spread(self) -> bool:
        return self.faces >= _A_SPREAD or self.has_travelled

    @cached_property
    def is_heap(self) -> bool:
        """Whether only the top card needs reading."""
        return not self.is_spread and heaps.is_heap(self.tracks)

    @cached_property
    def _lies_spread(self) -> bool:
        return self.is_spread or (not self.is_heap and spreads.lie_side_by_side(self.tracks))

    @cached_property
    def presences(self) -> dict[int, float]:
        """By number, the tracks that count, each with the probability that it is a card of the pile."""
        if self._lies_spread:
            return spreads.in_a_spread(self.tracks)
        return heaps.on_a_heap(self.tracks, self.seconds)

    @property
    def present(self) -> list[Track]:
        """The tracks that count, with those that the player took out."""
        return [track for track in self.tracks if track.number in self.presences]

    @cached_property
    def card_width(self) -> float | None:
        """In pixels, by the cards last read. One that was not read may be a pip, and the first another pile's."""
        read = sorted((track for track in self.tracks if track.is_plain and track.is_read), key=lambda one: -one.last)
        is_known = len(read) > _LATEST / 2 and self.seconds - read[0].last < _LOST
        return median(track.size for track in read[:_LATEST]) if is_known else None

    @property
    def counted(self) -> list[Counted]:
        return [Counted(track.number, track.card, track.is_read) for track in self._of_the_pile()]

    @property
    def may_be_miscounted(self) -> bool:
        """Where one card was counted from a glimpse, or several went unread, another may have gone unseen."""
        cards = self._of_the_pile()
        is_guessed = any(self.presences[track.number] == FAINT for track in cards)
        unread = sum(not track.is_read for track in cards)
        if self._lies_spread:
            return is_guessed or unread > 0 or spreads.may_hide_a_card(cards)
        return is_guessed or unread > 1 or skips_a_beat(self.present)

    def without(self, number: int) -> "Tally":
        """The track is kept, or the next frame would count its card again."""
        tracks = (replace(track, is_out=True) if track.number == number else track for track in self.tracks)
        return replace(self, tracks=tuple(tracks))

    def reading(self, crops: Mapping[int, bytes]) -> PhotoReading:
        detections = tuple(self._detection(track, crops.get(track.number, b"")) for track in self._of_the_pile())
        return PhotoReading(detections, self.flaws, pattern=self.pattern, dealt=True)

    def _of_the_pile(self) -> list[Track]:
        return [track for track in self.present if not track.is_out]

    def _detection(self, track: Track, crop: bytes) -> Detection:
        shares = self.presences[track.number] * track.shares
        return Detection((), dict(zip(ALL_CARDS, shares.tolist(), strict=True)), crop, track.hue)

    def to_data(self) -> dict[str, Any]:
        """As JSON can hold it. Only the page that is dealing keeps it, so it has no format to keep to."""
        tracks = [[_plain(getattr(track, field.name)) for field in fields(track)] for track in self.tracks]
        return {field.name: _plain(getattr(self, field.name)) for field in fields(self)} | {"tracks": tracks}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Tally":
        tracks = tuple(Track(*map(_restored, track)) for track in data["tracks"])
        travel, misfits, flaws = complex(*data["travel"]), tuple(data["misfits"]), tuple(data["flaws"])
        return cls(**{**data, "tracks": tracks, "travel": travel, "misfits": misfits, "flaws": flaws})


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray):
        return f"{value.dtype.str} {base64.b64encode(value.tobytes()).decode()}"
    return [round(value.real, 2), round(value.imag, 2)] if isinstance(value, complex) else value


def _restored(value: Any) -> Any:
    if isinstance(value, str):
        kind, text = value.split(" ")
        return np.frombuffer(base64.b64decode(text), kind)
    return complex(*value) if isinstance(value, list) else value
