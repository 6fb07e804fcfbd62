"""A draft's photos: the piles in each, and whose they are."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from sweepkeeper.scorer.cards import Card
from sweepkeeper.service.drafts.draft import Statements
from sweepkeeper.service.drafts.questions import NamedTwice, Question, Retaken, WhosePile
from sweepkeeper.service.drafts.steps import Owner, Photo, all_of
from sweepkeeper.vision.detections import PhotoReading
from sweepkeeper.vision.inference.evidence import Place
from sweepkeeper.vision.inference.piles import PileGrouping, count_piles, find_piles

Readings = Mapping[str, PhotoReading]
T = TypeVar("T")

FEW = 3  # fewer cards than this are asked about one by one
SHOWN = 0.5  # a photo shows a card that is at least this likely
_WHOLE = 0.85  # of the deck: the few that are missing are hidden, and not in another pile
_LARGEST_PILE, _SHARES = 0.6, 1.6  # of the deck, or of an even share; fewer cards in two lots are likelier one pile


@lru_cache(maxsize=512)  # of about 20 KB at most
def _memory(_key: Hashable) -> list[Any]:
    return []


def remembered(key: Hashable, work: Callable[[], T]) -> T:
    """Every phone at the table asks again after each tap, and a photo takes a tenth of a second to work out."""
    if not (memory := _memory(key)):
        memory.append(work())
    result: T = memory[0]
    return result


def cards_shown(reading: PhotoReading, indexes: Iterable[int] | None = None, least: float = SHOWN) -> set[Card]:
    found = reading.detections if indexes is None else [reading.detections[index] for index in indexes]
    return {card for one in found for card, probability in one.probabilities.items() if probability > least}


def is_whole_deck(reading: PhotoReading, deck: int) -> bool:
    """Whether it shows the whole table. What is dealt is one pile, however large."""
    return not reading.dealt and _share(reading, deck) >= _WHOLE


def _share(reading: PhotoReading, deck: int) -> float:
    return sum(sum(one.probabilities.values()) > SHOWN for one in reading.detections) / deck


@dataclass(frozen=True)
class PilePhoto:
    photo: Photo
    reading: PhotoReading
    layout: PileGrouping | None  # None: it is taken for one pile
    one_each: bool  # it shows a pile for each side, so the last one needs no asking
    said: Sequence[Owner]
    lots: int  # how many piles it seems to show

    @property
    def may_be_otherwise(self) -> bool:
        """Whether to offer to take it for one pile after all, or for several."""
        return not (self.one_each or self.said) and (self.layout is not None or self.lots > 1)

    @cached_property
    def piles(self) -> list[list[int]]:
        """The detections of each."""
        if self.layout is None:
            return [list(range(len(self.reading.detections)))]
        return [pile for number in range(self.layout.count) if (pile := list(self.layout.members(number)))]

    @cached_property
    def named(self) -> dict[int, Owner]:
        """By pile."""
        return {at: it for it in self.said for at, pile in enumerate(self.piles) if set(pile) <= set(it.indexes)}

    @cached_property
    def owners(self) -> dict[int, int]:
        """By detection."""
        nameless = [pile for at, pile in enumerate(self.piles) if at not in self.named]
        free = set(range(len(self.piles))) - {it.side for it in self.named.values()}
        last = dict.fromkeys(nameless[0], free.pop()) if self.one_each and len(nameless) == len(free) == 1 else {}
        told = {index: it.side for it in self.said for index in it.indexes if index < len(self.reading.detections)}
        return last | told

    @property
    def at(self) -> int:
        """When its cards were first shown in their piles."""
        return max(it.at for it in (self.photo, *self.named.values()))

    def part(self, side: int) -> list[int]:
        return [index for index, owner in self.owners.items() if owner == side]

    def row(self, index: int) -> list[int]:
        """The detections of its fan or row, as far as they are one side's."""
        groups = self.layout.groups if self.layout else [0] * len(self.reading.detections)
        return sorted(other for other in self.part(self.owners[index]) if groups[other] == groups[index])

    def sightings(self) -> Iterator[tuple[Card, int, Place]]:
        for index, side in self.owners.items():
            yield from ((card, side, (self.photo.name, index)) for card in cards_shown(self.reading, [index]))

    def question(self, earlier: Sequence["PilePhoto"]) -> Question | None:
        """What keeps it from counting as evidence."""
        owners = list({id(it): it for it in self.named.values()}.values())
        twice = [it for it in owners if sum(other.side == it.side for other in owners) > 1]
        if self.one_each and twice and not any(it.both for it in twice):
            return NamedTwice(self.photo.name, twice[-1], [it.id for it in twice])
        if pile := next((pile for pile in self.piles if not set(pile) <= self.owners.keys()), None):
            return WhosePile(self.photo.name, pile)
        for other in earlier:
            for side in sorted(set(self.owners.values())):
                cards = cards_shown(self.reading, self.part(side))
                before = [its for card, its, _ in other.sightings() if card in cards and its != side]
                if len(before) >= FEW and 2 * len(before) > len(cards):
                    return Retaken(self.photo.name, side, other.photo.name, max(before, key=before.count))
        return None


def photos_of(statements: Statements, readings: Readings, deck: int, sides: int) -> list[PilePhoto]:
    photos: list[PilePhoto] = []
    for photo in all_of(Photo, statements):
        if reading := readings.get(photo.name):
            lots = 1 if reading.dealt else count_piles(reading, deck)
            layout = None if reading.dealt else _layout(photo, reading, lots, photos, deck, sides)
            said = [owner for owner in all_of(Owner, statements) if owner.name == photo.name]
            if photo.whose is not None and photo.whose < sides and layout is None:
                every = list(range(len(reading.detections)))
                said = [Owner(photo.name, every, photo.whose, at=photo.at), *said]
            found = PilePhoto(photo, reading, layout, False, said, lots)
            photos.append(replace(found, one_each=is_whole_deck(reading, deck) and len(found.piles) == sides))
    return photos


def _layout(
    photo: Photo, reading: PhotoReading, lots: int, earlier: Sequence[PilePhoto], deck: int, sides: int
) -> PileGrouping | None:
    several = photo.several
    if several is None:
        before = {card for other in earlier for card in cards_shown(other.reading)}
        is_last_pile = 2 * len(before & cards_shown(reading)) < len(before)
        several = lots > 1 and not is_last_pile and _share(reading, deck) > min(_LARGEST_PILE, _SHARES / sides)
    count = sides if is_whole_deck(reading, deck) else min(max(lots, 2), sides)
    outlines = tuple(detection.outlines for detection in reading.detections)
    return remembered((outlines, reading.aspect, count), lambda: find_piles(reading, count)) if several else None
