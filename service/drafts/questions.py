"""What the players may be asked about a draft, beside the reader's own questions. Each has its macro in the pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from sweepkeeper.scorer.cards import Card
from sweepkeeper.service.drafts.steps import Owner, Way
from sweepkeeper.vision.inference import evidence
from sweepkeeper.vision.inference.evidence import Place


class Claim(NamedTuple):
    """Something that puts a card in a side's pile."""

    side: int
    source: Literal["tap", "answer", "photo", "sheet"]
    place: Place | None = None


@dataclass(frozen=True)
class Doubt:
    """The claims on these cards disagree. Of several cards, the question is whether to go by the photo."""

    kind: ClassVar[str] = "doubt"
    claims: Mapping[Card, Sequence[Claim]]

    def taps(self, by_photo: bool) -> list[dict[str, object]]:
        """The steps that settle it one way or the other."""
        sides = {card: it.side for card, its in self.claims.items() for it in its if (it.source == "photo") == by_photo}
        return [{"do": "tap", "card": str(card), "side": side} for card, side in sides.items()]


@dataclass(frozen=True)
class WhosePile:
    kind: ClassVar[str] = "whose-pile"
    name: str
    indexes: Sequence[int]


class WhoseCards(WhosePile):
    """They lie between two piles."""

    kind = "whose-cards"


@dataclass(frozen=True)
class NamedTwice:
    kind: ClassVar[str] = "named-twice"
    name: str
    owner: Owner
    ids: Sequence[str]


@dataclass(frozen=True)
class Retaken:
    """A photo gives one side the cards that an earlier one gave another."""

    kind: ClassVar[str] = "retaken"
    name: str
    side: int
    earlier: str
    earlier_side: int


@dataclass(frozen=True)
class Plain:
    """A question that needs no more than its kind, and perhaps a side or a way."""

    kind: Literal["leftover", "odd-pile", "pink", "unlikely", "other-way"]
    side: int | None = None
    way: Way | None = None


Question = evidence.Question | Doubt | WhosePile | NamedTwice | Retaken | Plain
