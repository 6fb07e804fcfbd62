"""One card, followed from frame to frame. No OpenCV."""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sweepkeeper.scorer.cards import ALL_CARDS, Card
from sweepkeeper.vision.faces.designs import DESIGNS, NO_FACE, NUMERAL, Design

Vector = NDArray[Any]

UPON = 0.8  # card widths between two cards, one of which hides most of the other
TO_THE_INDEX = -0.39 - 0.6j  # card widths from the middle to a usual rank
WELL_READ = 0.8
# Cosines of portraits. Two looks at a card at rest give 0.95 or more, and of two cards 99 in 100 give less than 0.8.
VERY_SAME, SAME, ALIKE, AKIN, UNLIKE = 0.97, 0.92, 0.83, 0.66, 0.63
UNREAD = np.zeros(len(ALL_CARDS), np.float32)

_LOOK_ALIKES = 0.75  # the likeness of two cards that were both well seen
_IN_PLACE, _SQUARE_ON = 0.1, 0.08  # card widths, and radians
_REACH = 0.55, 0.8  # card widths from the middle to the sides and the ends, and a little more
_NAMED, _SURE, _A_BACK = 0.6, 0.95, 0.35
_COURTS = np.array([[card.suit == suit and card.rank in "JQK" for card in ALL_CARDS] for suit in "CDHS"], np.float32)


@dataclass(frozen=True)
class Track:
    """A look at a card in one frame is a track too, and following the card joins it to the earlier ones."""

    number: int
    centre: complex  # in the latest frame's pixels
    home: complex  # where it was seen best: a card that is thumbed through moves on
    across: complex  # from the left edge to the right
    size: float  # its width where it was seen best
    first: float  # seconds
    last: float
    on_top: float  # when it was last seen with no card on it, or -1
    clarity: float  # of the best look, from which the crop is
    embedding: Vector  # in bytes, and empty if the face classifier never saw the card
    designs: Vector  # the numbers of the nearest designs
    cosines: Vector  # with them
    printed: Vector  # the probability of each card by its index, its numeral or a taught picture
    cards: Vector  # and by all that is known; what they leave short of 1 is "some card, not read"
    margins: Vector  # what its number and its frame tell, if it may be Spanish
    portrait: Vector  # in bytes, and empty if only its index was seen
    back: float = 0  # the probability that it is a card's back
    by_index: bool = False
    hue: float | None = None
    proportions: float | None = None  # its length over its width
    looks: int = 1
    clear_looks: int = 0  # those that showed the whole face
    has_rested: bool = False  # it was seen twice in one place
    was_covered: bool = False
    was_lifted: bool = False  # off the heap, unread, to be shown again
    is_out: bool = False  # the player took it out

    @classmethod
    def at(cls, centre: complex, across: complex, seconds: float) -> "Track":
        """One look, with nothing known yet but its place."""
        none = np.zeros(0, np.int8)
        return cls(
            0,
            centre,
            centre,
            across,
            abs(across),
            seconds,
            seconds,
            -1,
            0,
            none,
            none,
            none,
            UNREAD,
            UNREAD,
            none,
            none,
        )

    @cached_property
    def certainty(self) -> float:
        """The probability of the likeliest card."""
        return float(self.cards.max())

    @cached_property
    def card(self) -> Card | None:
        return ALL_CARDS[self.cards.argmax()] if self.certainty >= _NAMED else None

    @cached_property
    def shares(self) -> Vector:
        """The probability of each card, if it is a card at all."""
        return np.asarray(self.cards + max(1 - float(self.cards.sum()), 0) / len(ALL_CARDS))

    @cached_property
    def legibility(self) -> float:
        """The probability of the likeliest card, or of the likeliest suit's courts, which may not tell their rank."""
        return max(self.certainty, float((_COURTS @ self.cards).max()))

    @cached_property
    def is_court(self) -> bool:
        """Of a known suit."""
        return bool((_COURTS @ self.cards).max() >= _NAMED)

    @property
    def is_sure(self) -> bool:
        return self.certainty >= _SURE

    @property
    def is_read(self) -> bool:
        return self.card is not None or self.is_court

    @cached_property
    def design(self) -> Design | None:
        return DESIGNS[self.designs[0]] if len(self.designs) else None

    @property
    def is_blank(self) -> bool:
        """Whether the classifier saw no face on it, as under glare."""
        return self.design == NO_FACE and not self.printed.any()

    @property
    def is_back(self) -> bool:
        return self.back > _A_BACK and self.certainty < WELL_READ

    @property
    def has_numeral(self) -> bool:
        return self.hue is not None or self.design == NUMERAL

    @property
    def is_steady(self) -> bool:
        return self.clear_looks > 1 and self.has_rested

    @property
    def is_plain(self) -> bool:
        """Whether it is plainly a card, read or not."""
        return not self.is_blank and not self.is_back and self.clear_looks >= (1 if self.is_sure else 2)

    @property
    def width(self) -> float:
        return abs(self.across)

    @property
    def index_place(self) -> complex:
        """Where its index was, if nothing else of it was seen."""
        return self.centre + TO_THE_INDEX * self.across

    def bears(self, place: complex) -> bool:
        off = (place - self.centre) / self.across
        return abs(off.real) < _REACH[0] and abs(off.imag) < _REACH[1]

    def slide(self, other: "Track") -> float:
        """How far apart the two lie, in card widths."""
        return abs(self.centre - other.centre) / max(self.width, other.width)

    def lies_as(self, other: "Track") -> bool:
        return self.slide(other) < _IN_PLACE and self.turn(other) < _SQUARE_ON

    def shares_home_with(self, other: "Track") -> bool:
        return abs(self.home - other.home) < UPON * max(self.width, other.width)

    def turn(self, other: "Track") -> float:
        """The angle between them, in radians. A card that is half turned lies as before."""
        return abs(cmath.phase((self.across / other.across) ** 2)) / 2

    def likeness(self, other: "Track") -> float | None:
        """The cosine of their portraits. Two numerals of one colour have much the same."""
        return float(self.direction @ other.direction) if len(self.portrait) and len(other.portrait) else None

    def is_plainly_not(self, other: "Track") -> bool:
        """By their portraits, which say the more the better both were seen."""
        return (self.likeness(other) or 1) < (_LOOK_ALIKES if self.is_steady and other.is_steady else UNLIKE)

    def sameness(self, other: "Track") -> float:
        """Stricter than `likeness`. The face classifier counts signs better, but only on a sharp and whole face."""
        has_designs = len(self.embedding) and len(other.embedding)
        return min(
            self.likeness(other) or 0, float(_unit(self.embedding) @ _unit(other.embedding)) if has_designs else 1
        )

    @cached_property
    def direction(self) -> Vector:
        return _unit(self.portrait)

    def odds(self, other: "Track") -> float:
        """How much likelier their readings are if they are of one card than if they are of two."""
        return float(len(ALL_CARDS) * (self.shares @ other.shares))


def in_bytes(vector: Vector) -> Vector:
    """Its direction, small enough to travel with each frame."""
    return np.asarray(np.round(127 * vector / np.abs(vector).max()), np.int8)


def _unit(vector: Vector) -> Vector:
    floats = vector.astype(np.float32)
    return np.asarray(floats / math.sqrt(floats @ floats))
