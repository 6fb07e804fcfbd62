"""What is known of one pile while it is watched. It is a value that travels with the page, and needs no OpenCV."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from sweepkeeper.scorer.cards import ALL_CARDS, Card
from sweepkeeper.vision.detections import Detection, Flaw, PhotoReading
from sweepkeeper.vision.moving.tracks import Track

_A_HEAP = 2  # cards that landed on others
_LATEST = 5
_LOST = 2.0  # seconds without a card, after which the phone may be anywhere
_A_WHILE = 0.4  # seconds in which a card that was seen in flight has landed
_MAY_BE_ANOTHER_PILES = 0.5


class Counted(NamedTuple):
    number: int
    card: Card | None  # None also for a court that gives only its suit
    read: bool


@dataclass(frozen=True)
class Tally:
    teaching: bool = False  # the crops are to be a pack's pictures
    tracks: tuple[Track, ...] = ()
    numbered: int = 0  # tracks so far, with those that proved to be doubles
    began: float | None = None  # the time of the first frame
    seconds: float = -1.0  # and of the last
    rank_height: float | None = None  # of an index, in card widths
    is_crowded: bool = False  # the last frame showed many cards
    pattern: str | None = None
    flaws: tuple[Flaw, ...] = ()

    @property
    def is_heap(self) -> bool:
        """Whether cards are being laid on one another, so that only the top one needs reading."""
        landings = [track.landed for track in self.tracks if track.is_plain]
        return sum(landings) >= max(_A_HEAP, len(landings) / 3)

    @property
    def card_width(self) -> float | None:
        """In pixels, by the cards last seen. What passes for a card wrongly, a pip or a check, is seldom read twice."""
        clear = sorted((track for track in self.tracks if track.clear_looks), key=lambda track: -track.last)
        plain = [track for track in clear if track.is_plain][:_LATEST]
        if not plain or self.seconds - plain[0].last > _LOST:
            return None
        return float(np.median([track.width for track in plain]))

    @property
    def counted(self) -> list[Counted]:
        return [Counted(track.number, track.card, track.is_read) for track in self._of_the_pile()]

    def without(self, number: int) -> "Tally":
        """The track is kept, or the next frame would count its card again."""
        tracks = (replace(track, is_out=True) if track.number == number else track for track in self.tracks)
        return replace(self, tracks=tuple(tracks))

    def reading(self, crops: Mapping[int, bytes]) -> PhotoReading:
        detections = tuple(self._detection(track, crops.get(track.number, b"")) for track in self._of_the_pile())
        return PhotoReading(detections, self.flaws, pattern=self.pattern, dealt=True)

    def _of_the_pile(self) -> list[Track]:
        return [track for track in self.tracks if not track.is_out and self._is_believed(track)]

    def _is_believed(self, track: Track) -> bool:
        if not track.clear_looks:
            return not self.is_heap and track.looks > 1 and track.is_sure
        if self._lies_apart(track) and track.first == self.began:
            return False
        return track.is_read or track.has_rested or self.seconds - track.last > _A_WHILE

    def _lies_apart(self, track: Track) -> bool:
        """Whether it stayed in sight while the heap grew beside it, as the top of another pile does."""
        landings = sum(track.first <= other.first <= track.last for other in self.tracks if other.landed)
        return landings >= _A_HEAP and not track.landed and not track.was_covered

    def _detection(self, track: Track, crop: bytes) -> Detection:
        presence = _MAY_BE_ANOTHER_PILES if self._lies_apart(track) else track.presence
        shares = presence * (track.cards + (1 - track.cards.sum()) / len(ALL_CARDS))
        return Detection((), dict(zip(ALL_CARDS, shares.tolist(), strict=True)), crop, track.hue)

    def to_data(self) -> dict[str, Any]:
        """As JSON can hold it. Only the page that is dealing keeps it, so it has no format to keep to."""
        tracks = [[_plain(value) for value in vars(track).values()] for track in self.tracks]
        return {**vars(self), "tracks": tracks, "flaws": list(self.flaws)}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Tally":
        tracks = tuple(Track(*map(_restored, track)) for track in data["tracks"])
        return cls(**{**data, "tracks": tracks, "flaws": tuple(data["flaws"])})


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray):
        return f"{value.dtype.str} {base64.b64encode(value.tobytes()).decode()}"
    return [round(value.real, 2), round(value.imag, 2)] if isinstance(value, complex) else value


def _restored(value: Any) -> Any:
    if isinstance(value, str):
        kind, text = value.split(" ")
        return np.frombuffer(base64.b64decode(text), kind)
    return complex(*value) if isinstance(value, list) else value
