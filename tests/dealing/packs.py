"""The packs that deals are rendered with: drawn ones, and folders of scans."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from sweepkeeper.scorer.cards import Card
from sweepkeeper.tests.vision.packs import drawn, printed
from sweepkeeper.vision.packs.teaching import picture_of_card
from sweepkeeper.vision.photo import open_photo, shrunk
from sweepkeeper.vision.training.rendering.materials import Materials
from sweepkeeper.vision.training.rendering.printing import InventedPack
from sweepkeeper.vision.training.rendering.rng import Rng

HEIGHT = 420


@dataclass(frozen=True)
class Faces:
    name: str
    picture: Callable  # of a card
    shown: float = 0.65  # the closest that a player would spread them, in card widths

    @property
    def width(self):
        """In card lengths."""
        height, width = self.picture(Card.of("AD")).shape[:2]
        return width / height


def indexed_pack(seed):
    """French suits with corner indices. Each seed has its own lettering, signs and proportions."""

    @cache
    def picture(card):
        pack = InventedPack(Rng(seed), Materials())  # anew, so that a face does not depend on those drawn before it
        pack.rng = Rng(f"{seed} {card}")
        return pack.face(card, HEIGHT).picture

    return Faces("indexed", picture, shown=0.45)


def kids_pack(seed):
    """Numerals in four colours, on white or on the colour. The 6 and the 9 are underlined."""
    rng = Rng(seed)
    on_colour = rng.happens(0.35)
    colours = {
        suit: np.clip(np.add(ink, rng.colour(-12, 12)), 0, 255).tolist() for suit, ink in printed.COLOURS.items()
    }

    @cache
    def picture(card):
        face = printed.numeral(card, on_colour=on_colour, colours=colours)
        if card.rank in ("6", "9"):
            cv2.line(face, (68, 222), (132, 222), (252,) * 3 if on_colour else colours[card.suit], 8)
        return face

    return Faces("kids", picture, shown=1.15)


def plain_french_pack():
    """French suits with no indices, as in Tunisia. Its courts tell only their suit."""
    return Faces("plain french", cache(printed.french))


def unknown_pack():
    """An Italian manner that the networks do not know. `drawn.drawn_pack()` is taught from it."""
    return Faces("unknown", drawn.faces().get)


@cache
def scanned_pack(folder, cut_out=False):
    """From a folder with a `labels.json` and a picture of each card. Photos, unlike scans, must be `cut_out`."""
    photos = json.loads((folder / "labels.json").read_text())["photos"]
    files = {Card.of(photo["cards"][0]): folder / photo["file"] for photo in photos}

    @cache
    def picture(card):
        image = open_photo(files[card].read_bytes()).image
        return shrunk(open_photo(picture_of_card(image)).image if cut_out else image, HEIGHT)

    return Faces(folder.name, picture)
