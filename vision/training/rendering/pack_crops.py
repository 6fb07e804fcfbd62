"""Several looks at each of several cards of one pack, as the frames of a film give them."""

from collections import deque
from collections.abc import Callable, Iterator

import cv2
import numpy as np

from sweepkeeper.scorer.cards import ALL_CARDS, Card
from sweepkeeper.vision.faces.crops import IN_COLOUR, PORTRAIT
from sweepkeeper.vision.faces.designs import FOREIGN
from sweepkeeper.vision.geometry import Array
from sweepkeeper.vision.patterns import FAMILIES
from sweepkeeper.vision.training.rendering import extras, face_designs, pip_cards
from sweepkeeper.vision.training.rendering.face_crops import CropRenderer
from sweepkeeper.vision.training.rendering.face_designs import HEIGHT, WIDTH
from sweepkeeper.vision.training.rendering.face_printer import FacePrinter
from sweepkeeper.vision.training.rendering.face_table import smeared
from sweepkeeper.vision.training.rendering.materials import Materials
from sweepkeeper.vision.training.rendering.numeral_cards import Numbered, numeral_card
from sweepkeeper.vision.training.rendering.printing import InventedPack
from sweepkeeper.vision.training.rendering.rng import Rng

FACES, BACKS, LOOKS = 14, 2, 4
_LYING, _IN_FLIGHT, _ASTRAY = 0.25, 0.12, 0.08  # of the looks
_CROSSWISE = 0.03


class PackRenderer(CropRenderer[None]):
    def __init__(self, printer: FacePrinter) -> None:
        self.printer = printer
        super().__init__(printer.rng, printer.grounds, IN_COLOUR, lambda: (None, printer.face(FOREIGN)))

    def pack(self) -> Array:
        """Card × look × channel × row × column. The last cards show their backs."""
        kinds = self._indexed, self._scanned, self._reprinted, self._french, self._numerals, self._foreign
        seed = int(self.rng.integers(2**32))
        faces = kinds[self.rng.choice(len(kinds), p=(0.3, 0.15, 0.16, 0.2, 0.14, 0.05))](seed)
        lamp = 1 - np.array([0.3, 0.12, 0]) * self.rng.random() ** 2
        backs = face_designs.back(self.rng), extras.back(Rng(seed), Materials(), HEIGHT, WIDTH).picture
        lit = [cv2.resize(face, self.printed, interpolation=cv2.INTER_AREA) * lamp for face in (*faces, *backs)]
        self.recent = deque((None, face.astype(np.uint8)) for face in lit)
        looks = []
        for self._shown in range(FACES + BACKS):
            looks.append([self._look() for _ in range(LOOKS)])
        return np.array(looks, np.float16)

    def _look(self) -> Array:
        crop = self.crop(_CROSSWISE) if self.rng.random() < _LYING else self.dealt_crop(_CROSSWISE)
        return np.stack([PORTRAIT.shrunk(channel) for channel in crop.image])

    def _next_face(self) -> tuple[None, Array]:
        return self.recent[self._shown]

    def _outline(self, covers: list[Array]) -> Array:
        """White on white, it can take in part of the card beneath."""
        outline = super()._outline(covers)
        if self.rng.random() < _ASTRAY:
            side = (self.rng.integers(4) + np.arange(2)) % 4
            outline[side] += self.rng.normal(0, 0.16 * WIDTH, 2)
        return outline

    def _filmed(self, image: Array) -> Array:
        motion = complex(*self.rng.normal(0, 9, 2)) * (self.rng.random() < _IN_FLIGHT)
        return super()._filmed(smeared(image, motion))

    def _look_alikes(self, cards: tuple[Card, ...] | list[Card]) -> list[Card]:
        """Cards that are hard to tell apart come together: courts, near ranks, or two suits."""
        ranks = np.array([ALL_CARDS.index(card) % 13 for card in cards])
        suits = np.array([ALL_CARDS.index(card) // 13 for card in cards])
        by_rank = np.abs(ranks - self.rng.choice((1, 3, 5, 7, 8, 11, 11)))
        distances = by_rank if self.rng.random() < 0.7 else 9 * self.rng.permutation(4)[suits]
        return [cards[at] for at in np.argsort(distances + 2 * self.rng.random(len(cards)))[:FACES]]

    def _indexed(self, seed: int) -> Iterator[Array]:
        pack = InventedPack(Rng(seed), Materials())
        return (pack.face(card, HEIGHT).picture for card in self._look_alikes(ALL_CARDS))

    def _scanned(self, seed: int) -> Iterator[Array]:
        pattern = self.rng.choice(sorted({design.pattern for design in self.printer.scans}))
        scans = {design.card: each for design, each in self.printer.scans.items() if design.pattern == pattern}
        cards = self._look_alikes([card for card in scans if card])
        return (scans[card][seed % len(scans[card])].picture for card in cards)

    def _reprinted(self, seed: int) -> Iterator[Array]:
        designs = {one.card: one for one in self.printer.designs[str(self.rng.choice([*FAMILIES, "spanish"]))]}
        return self._alike(seed, lambda card: self.printer.face(designs[card]), [card for card in designs if card])

    def _french(self, seed: int) -> Iterator[Array]:
        courts, printer = self.printer.courts, self.printer

        def face(card: Card) -> Array:
            return (
                courts[card][seed % len(courts[card])] if card in courts else pip_cards.french_pips(card, printer.rng)
            )

        return self._alike(seed, face, list(ALL_CARDS))

    def _numerals(self, seed: int) -> Iterator[Array]:
        hues = self.rng.uniform(0, 360) + np.cumsum(self.rng.uniform(35, 90, 4))

        def face(card: Card) -> Array:
            suit, rank = divmod(ALL_CARDS.index(card), 13)
            return numeral_card(self.printer.rng, Numbered(rank + 1, hues[suit] % 360))

        return self._alike(seed, face, [card for card in ALL_CARDS if card.rank not in "JQK"])

    def _foreign(self, _: int) -> Iterator[Array]:
        """Of no known pattern, and yet no backs."""
        return (self.printer.face(FOREIGN) for _ in range(FACES))

    def _alike(self, seed: int, face: Callable[[Card], Array], cards: list[Card]) -> Iterator[Array]:
        """Each is printed with the same random numbers, and so mostly in the same manner."""
        for card in self._look_alikes(cards):
            self.printer.rng = np.random.default_rng(seed)
            yield face(card)
        self.printer.rng = self.rng
