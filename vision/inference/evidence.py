"""What is known about the piles of a round, and what is concluded from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from sweepkeeper.scorer.cards import Card
from sweepkeeper.vision.detections import Detection, PhotoReading

Place = tuple[str, int]
"""A detection: its photo's name in `Evidence.readings`, and its position in that reading."""

Basis = Literal["seen", "tapped", "assumed"]


@dataclass(frozen=True)
class Evidence:
    """All that the players gave for one pile. Their word always beats the camera's."""

    readings: Mapping[str, PhotoReading] = field(default_factory=dict)  # a name means one photo throughout the round
    tapped: frozenset[Card] = frozenset()  # put in this pile by hand
    removed: frozenset[Card] = frozenset()  # taken out of this pile by hand
    answers: Mapping[Place, Card | None] = field(default_factory=dict)  # None: no card of this pile lies there
    count: int | None = None  # how many cards the pile holds, if the players said
    rest: bool = False  # this pile takes every card that no other holds
    parts: Mapping[str, frozenset[int]] = field(default_factory=dict)  # its detections, in photos of several piles

    @property
    def was_dealt(self) -> bool:
        """Whether its cards were shown one by one, and so counted."""
        return any(reading.dealt for reading in self.readings.values())

    def detections(self) -> Iterator[tuple[Place, Detection]]:
        for name, reading in self.readings.items():
            for number, detection in enumerate(reading.detections):
                if name not in self.parts or number in self.parts[name]:
                    yield (name, number), detection


@dataclass(frozen=True)
class WhichCard:
    """Ask "Is this the 7♦ or the 7♥?" over a crop. The answer goes into `Evidence.answers`."""

    kind: ClassVar[str] = "which-card"
    side: int
    place: Place
    options: tuple[Card, ...]  # the likeliest first; the page adds "another card" and "not a card"


@dataclass(frozen=True)
class WhichPile:
    """Ask "Who has the 7♦?". The answer goes into that side's `Evidence.tapped`."""

    kind: ClassVar[str] = "which-pile"
    card: Card
    sides: tuple[int, ...]  # the likeliest first
    places: tuple[Place, ...] = ()  # where it seemed to be seen, if anywhere


@dataclass(frozen=True)
class HowMany:
    """Ask "21 cards, right?". The answer goes into `Evidence.count`."""

    kind: ClassVar[str] = "how-many"
    side: int
    count: int


@dataclass(frozen=True)
class Miscount:
    """The pile shows `found` cards but holds `count`: the players tap the difference, or photograph it again."""

    kind: ClassVar[str] = "miscount"
    side: int
    found: int
    count: int


Question = WhichCard | WhichPile | HowMany | Miscount


@dataclass(frozen=True)
class Placing:
    """Where a card went, and why."""

    side: int
    basis: Basis
    place: Place | None = None  # its best detection


@dataclass(frozen=True)
class SuitOnly:
    """All that is known of a detection whose rank is a guess. Show "♥ court", or just "♥"."""

    suit: str
    is_court: bool


@dataclass(frozen=True)
class Resolution:
    """The likeliest account of a round. A card that is missing from `placings` is in no pile yet."""

    placings: Mapping[Card, Placing]
    read_as: Mapping[Place, Card | None]  # every detection; None where it is unread or no card
    questions: tuple[Question, ...]  # only those that could change a point, the weightiest first
    strays: tuple[tuple[Place, Card], ...]  # clearly read, but not in this game's deck, so left out
    checked: bool  # no question is open, and no point rests on a card that nobody saw or tapped
    suit_only: Mapping[Place, SuitOnly] = field(default_factory=dict)  # where the rank in `read_as` is a guess

    def pile(self, side: int) -> frozenset[Card]:
        return frozenset(card for card, placing in self.placings.items() if placing.side == side)
