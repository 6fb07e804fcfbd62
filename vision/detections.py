"""What a photo showed. Every way of detecting a card ends in these types."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from sweepkeeper.scorer.cards import Card

Point = tuple[float, float]
"""A place in the upright photo, as fractions of its width and height."""

Outline = tuple[Point, ...]
"""Corners, clockwise from the top left of the index or face as it is printed: anticlockwise in a mirrored photo."""

INDEX_PROPORTIONS = 2.33
"""The length of every index's outline over its width, which is the height of its rank."""

Flaw = Literal["dark", "blurred", "far", "cut-off", "unknown-pack", "no-colour", "mirrored"]


@dataclass(frozen=True)
class Detection:
    """One place where a card seems to lie.

    `probabilities` come from the picture alone and know nothing of the game. What they leave short of 1 is the
    probability that no card is here. A card that was seen but not read has them spread over many cards.
    """

    outlines: tuple[Outline, ...]  # one for each index or face of this card that was seen
    probabilities: Mapping[Card, float]
    crop: bytes = field(repr=False)  # a small upright JPEG, to show in questions and as evidence
    hue: float | None = None  # in degrees, of a card that has a colour in place of a suit sign
    covers: tuple[Outline, ...] = field(default=(), repr=False)  # parts of the crop, in fractions, that are not its own

    @property
    def chances(self) -> Mapping[Card, float]:
        """The released name of `probabilities`."""
        return self.probabilities


@dataclass(frozen=True)
class PhotoReading:
    """All that was read in one photo. It keeps nothing of the photo but crops of cards."""

    detections: tuple[Detection, ...]
    flaws: tuple[Flaw, ...] = ()
    seconds: float = 0.0
    aspect: float | None = None  # the upright photo's width over its height; older stored readings lack it
    pattern: str | None = None  # of the faces, if it was recognised: a key of `patterns.FAMILIES`
    dealt: bool = False  # of one pile that was shown card by card: each is one detection, with no outline

    @property
    def sightings(self) -> tuple[Detection, ...]:
        """The released name of `detections`."""
        return self.detections

    def to_data(self) -> dict[str, Any]:
        """As JSON can hold it. Drafts store this, so keys may be added but never changed."""
        detections = [
            {
                "outlines": [[[round(float(x), 4), round(float(y), 4)] for x, y in one] for one in detection.outlines],
                "chances": {str(card): float(probability) for card, probability in detection.probabilities.items()},
                "crop": base64.b64encode(detection.crop).decode(),
                **({} if detection.hue is None else {"hue": round(detection.hue, 1)}),
            }
            for detection in self.detections
        ]
        added = {key: value for key in ("aspect", "pattern", "dealt") if (value := getattr(self, key))}
        return {"sightings": detections, "flaws": list(self.flaws), "seconds": self.seconds, **added}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "PhotoReading":
        detections = tuple(
            Detection(
                tuple(tuple((x, y) for x, y in outline) for outline in detection["outlines"]),
                {Card.of(code): probability for code, probability in detection["chances"].items()},
                base64.b64decode(detection["crop"]),
                detection.get("hue"),
            )
            for detection in data["sightings"]
        )
        added = data.get("aspect"), data.get("pattern"), data.get("dealt", False)
        return cls(detections, tuple(data["flaws"]), data["seconds"], *added)
