"""One card, followed from frame to frame. No OpenCV."""

import cmath
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sweepkeeper.scorer.cards import ALL_CARDS, Card
from sweepkeeper.vision.faces.designs import DESIGNS, NO_FACE, NUMERAL

Vector = NDArray[Any]

_NAMED, _SURE = 0.6, 0.95
_COURTS = np.array([[card.suit == suit and card.rank in "JQK" for card in ALL_CARDS] for suit in "CDHS"])


@dataclass(frozen=True)
class Track:
    """A look at a card in one frame is a track too, and following the card joins it to the earlier ones."""

    number: int
    centre: complex  # in the latest frame's pixels
    across: complex  # from the left edge to the right
    first: float  # seconds
    last: float
    clarity: float  # of the best look, from which the crop, the embedding and the cosines are
    presence: float
    embedding: Vector  # in bytes, and empty if the face classifier never saw the card
    designs: Vector  # the numbers of the nearest designs
    cosines: Vector  # with them
    printed: Vector  # the probability of each card by its index, its numeral or a taught picture
    cards: Vector  # and by all that is known; what they leave short of 1 is "some card, not read"
    by_index: bool = False
    hue: float | None = None
    proportions: float | None = None  # its length over its width
    looks: int = 1
    clear_looks: int = 0  # those that showed the whole face
    has_rested: bool = False  # it was seen twice in one place
    landed: bool = False  # on another card
    was_covered: bool = False
    was_lifted: bool = False  # off the heap, unread, to be shown again
    is_out: bool = False  # the player took it out

    @property
    def card(self) -> Card | None:
        return ALL_CARDS[self.cards.argmax()] if self.cards.max() >= _NAMED else None

    @property
    def is_sure(self) -> bool:
        return bool(self.cards.max() >= _SURE)

    @property
    def is_read(self) -> bool:
        return self.card is not None or bool((_COURTS @ self.cards).max() >= _NAMED)

    @property
    def is_blank(self) -> bool:
        """Whether the classifier saw no face on it, as under glare."""
        return bool(len(self.designs)) and DESIGNS[self.designs[0]] == NO_FACE and not self.is_read

    @property
    def is_plain(self) -> bool:
        """Whether it is plainly a card, read or not."""
        return bool(self.clear_looks) and (self.is_sure or (self.has_rested and not self.is_blank))

    @property
    def is_numeral(self) -> bool:
        is_like_one = bool(len(self.designs)) and DESIGNS[self.designs[0]] == NUMERAL
        return self.hue is not None or (is_like_one and not self.cards.any())

    @property
    def width(self) -> float:
        return abs(self.across)

    def slide(self, other: "Track") -> float:
        """How far apart the two lie, in card widths."""
        return abs(self.centre - other.centre) / max(abs(self.across), abs(other.across))

    def turn(self, other: "Track") -> float:
        """The angle between them, in radians. A card that is half turned lies as before."""
        return abs(cmath.phase((self.across / other.across) ** 2)) / 2

    def likeness(self, other: "Track") -> float | None:
        """The cosine of their embeddings. To the classifier, all cards with numerals are one."""
        if any(not len(track.embedding) or track.is_numeral for track in (self, other)):
            return None
        one, another = self.embedding.astype(np.float32), other.embedding.astype(np.float32)
        return float(one @ another / np.sqrt((one @ one) * (another @ another)))

    def odds(self, other: "Track") -> float:
        """How much likelier their readings are if they are of one card than if they are of two."""
        one, another = (track.cards + (1 - track.cards.sum()) / len(ALL_CARDS) for track in (self, other))
        return float(len(ALL_CARDS) * one @ another)
