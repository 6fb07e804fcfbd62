"""A pile that is being dealt under the camera, as a value. It travels with the page, so no frame writes anything."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from sweepkeeper.scorer.cards import BY_CODE
from sweepkeeper.scorer.refusals import N_, Refusal
from sweepkeeper.service import camera
from sweepkeeper.store import limits
from sweepkeeper.vision.detections import Detection, PhotoReading
from sweepkeeper.vision.moving.tally import Counted, Tally
from sweepkeeper.vision.packs.pack import Pack

Crops = Mapping[int, bytes]
"""By the number of each card."""


@dataclass(frozen=True)
class DealtPile:
    """The tally leaves out a card that is taken out. What was read of it is set aside here, to be put back."""

    tally: Tally
    aside: tuple[tuple[Counted, Detection], ...] = ()
    out: frozenset[int] = frozenset()  # the numbers of those that have not been put back

    @property
    def shown(self) -> list[Counted]:
        """In order of arrival, with those that are out. A card that has been dealt again is shown only once."""
        return sorted([*self.tally.counted, *(counted for counted, _ in self._not_dealt_again())], key=_number)

    @property
    def held(self) -> list[Counted]:
        return [counted for counted in self.shown if counted.number not in self.out]

    def taking_out(self, numbers: Collection[int]) -> "DealtPile":
        """The page names all the cards that are out each time, so a request can be repeated."""
        tally, aside = self.tally, self.aside
        if any(counted.number in numbers for counted in tally.counted):
            for counted, detection in zip(tally.counted, tally.reading({}).detections, strict=True):
                if counted.number in numbers:
                    tally, aside = tally.without(counted.number), (*aside, (counted, detection))
        return DealtPile(tally, aside, frozenset(numbers))

    def after_frame(self, jpeg: bytes, seconds: float, pack: Pack | None) -> tuple["DealtPile", Crops]:
        """With the crops of the cards that are new, or better seen.

        A card that is out stays out, however long it lies in view. If it comes back on top of the heap, it is new.
        """
        tally, crops = camera.watch(jpeg, seconds, self.tally, pack)
        if dealt_again := _out(self.tally, covered=True) & _out(tally, covered=False):
            others = tuple(track for track in self.tally.tracks if track.number not in dealt_again)
            tally, crops = camera.watch(jpeg, seconds, replace(self.tally, tracks=others), pack)
        if len(tally.counted) + len(self.aside) > limits.DEALT_CARDS:
            template = N_("That is more than one pile can hold. The most cards allowed: %(most)s.")
            raise Refusal("too-many-cards", template, most=limits.DEALT_CARDS)
        return replace(self, tally=tally), crops

    def reading(self, crops: Crops) -> PhotoReading:
        reading = self.tally.reading(crops)
        put_back = [
            replace(detection, crop=crops.get(counted.number, b""))
            for counted, detection in self._not_dealt_again()
            if counted.number not in self.out
        ]
        return replace(reading, detections=(*reading.detections, *put_back))

    def _not_dealt_again(self) -> list[tuple[Counted, Detection]]:
        cards = {counted.card for counted in self.tally.counted if counted.read and counted.card}
        return [(counted, it) for counted, it in self.aside if not (counted.read and counted.card in cards)]

    def to_data(self) -> dict[str, Any]:
        """Without `out`, which is the page's to say."""
        counted = [[it.number, it.card and str(it.card), it.read] for it, _ in self.aside]
        read = PhotoReading(tuple(detection for _, detection in self.aside))
        return {"tally": self.tally.to_data(), "aside": counted, "read": read.to_data()}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "DealtPile":
        counted = (Counted(number, BY_CODE.get(code), read) for number, code, read in data["aside"])
        aside = zip(counted, PhotoReading.from_data(data["read"]).detections, strict=True)
        return cls(Tally.from_data(data["tally"]), tuple(aside))


def _out(tally: Tally, covered: bool) -> set[int]:
    return {track.number for track in tally.tracks if track.is_out and track.was_covered == covered}


def _number(counted: Counted) -> int:
    return counted.number
