"""Moments of a deal, as a phone sees them from any slant: heaps, hands, cards in flight, and rows to pass over."""

import cv2
import numpy as np
from numpy.random import Generator

from sweepkeeper.scorer.cards import ALL_CARDS
from sweepkeeper.vision.geometry import Array, homography, rectangle, transform_points
from sweepkeeper.vision.training.rendering import extras, face_designs
from sweepkeeper.vision.training.rendering.face_scenes import (
    CARD_MASK,
    CARD_QUAD,
    MOST_CARDS,
    FaceRenderer,
    FaceScene,
    lay,
)
from sweepkeeper.vision.training.rendering.hands import hand
from sweepkeeper.vision.training.rendering.materials import Materials
from sweepkeeper.vision.training.rendering.pip_cards import french_pips
from sweepkeeper.vision.training.rendering.printing import InventedPack
from sweepkeeper.vision.training.rendering.reprinting import framed
from sweepkeeper.vision.training.rendering.rng import Rng
from sweepkeeper.vision.training.rendering.scans import Scan
from sweepkeeper.vision.training.rendering.tables import cloth

SIDE = 144
_DRAWN = 2 * SIDE
_LEAST_SHOWN = 0.22  # of a card. What peeps out of a heap is no face
_SHARP, _SMEARED = (0, 0.08), (0.2, 0.7)  # card widths of motion. A card in full flight is no face either
_ACES = tuple(card for card in ALL_CARDS if card.rank == "A")  # the barest faces, and the most fanciful

Place = tuple[complex, float]  # on the table, and the card's angle there


class DealRenderer(FaceRenderer):
    def __init__(self, rng: Generator, scans: list[Scan]) -> None:
        super().__init__(rng, scans)
        other, bare = Rng(int(rng.integers(2**32))), Materials()
        size = face_designs.WIDTH, face_designs.HEIGHT
        packs = (InventedPack(other, bare) for _ in range(700))
        indexed = (pack.face(other.choice(_ACES + ALL_CARDS), 2 * size[1]).picture for pack in packs)
        self.indexed = [cv2.resize(face, size, interpolation=cv2.INTER_AREA) for face in indexed]
        pips = [french_pips(card, rng) for card in _ACES * 12 + ALL_CARDS * 6 if card.rank not in "JQK"]
        self.pips = pips + [framed(face.copy(), rng) for face in pips] + self.invented
        self.backs += [extras.back(other, bare, size[1], size[0]).picture for _ in range(300)]
        self.cloths = [np.clip(cloth(other, bare, _DRAWN, _DRAWN), 0, 255).astype(np.uint8) for _ in range(120)]

    def scene(self) -> FaceScene:
        rng = self.rng
        scanned = self.packs[rng.choice(list(self.packs))]
        faces = (scanned, self.indexed, self.pips, self.numerals)[rng.choice(4, p=(0.33, 0.3, 0.22, 0.15))]
        is_spread = rng.random() < 0.09
        table = _Table(rng, self._ground(), is_spread)
        middle = complex(*rng.normal(0, 22, 2))
        for turn in rng.uniform(0, 2 * np.pi) + np.arange(rng.integers(3)) * rng.uniform(1.6, 3):
            is_face_up, beside = rng.random() < 0.35, table.length * rng.uniform(0.9, 1.6) * np.exp(1j * turn)
            table.lay_all(_heap(rng, middle + beside, table.width, 4), faces if is_face_up else self.backs, is_face_up)
        if is_spread:
            table.lay_all(_rows(rng, table.width, table.length), faces)
        elif rng.random() < 0.96:
            table.lay_all(heap := _heap(rng, middle, table.width, 9), faces)
            self._deal(table, heap[-1], faces)
        small = cv2.resize(table.image, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        return FaceScene(self._filmed(small), *table.truth())

    def _ground(self) -> Array:
        rng = self.rng
        if rng.random() < 0.12:
            turned = np.rot90(self.cloths[rng.integers(len(self.cloths))], int(rng.integers(4)))
            return np.ascontiguousarray(turned[..., rng.permutation(3)])
        if rng.random() < 0.18:
            return np.full((_DRAWN, _DRAWN, 3), rng.choice((rng.uniform(8, 45), rng.uniform(185, 240))), np.uint8)
        return self.grounds.ground(_DRAWN)

    def _deal(self, table: "_Table", top: Place, faces: list[Array]) -> None:
        """Perhaps the next card on its way, and perhaps a hand."""
        rng, (at, angle) = self.rng, top
        arm = np.exp(1j * rng.uniform(0, 2 * np.pi))
        if rng.random() < 0.35:
            at, angle = at + arm * table.length * rng.uniform(0.1, 1.2), angle + rng.normal(0, 0.3)
            is_face_up, is_sharp = rng.random() < 0.85, rng.random() < 0.45
            pool, motion = faces if is_face_up else self.backs, rng.uniform(*_SHARP if is_sharp else _SMEARED)
            table.fly((at, angle), pool[rng.integers(len(pool))], arm * motion, is_face_up and is_sharp)
        for _ in range(rng.choice((0, 1, 2), p=(0.35, 0.53, 0.12))):
            table.reach(at + arm * table.length * rng.uniform(0.05, 0.75), arm * np.exp(1j * rng.normal(0, 0.3)))
            arm *= np.exp(1j * rng.uniform(1, 5))

    def _filmed(self, image: Array) -> Array:
        rng, image = self.rng, self._photographed(image, softest=0.6)
        if rng.random() < 0.1:
            image = _smeared(image, complex(*rng.normal(0, 1.5, 2)))
        lamp = rng.choice((1, 1, 0.45)) * (1 - rng.uniform(-0.15, 0.15) * np.array([1.5, 0.6, 0]))
        dim = (image * lamp / max(lamp.max(), 1)).astype(np.uint8)
        return cv2.convertScaleAbs(dim, alpha=250 / max(float(np.percentile(dim[::3, ::3, 1], 99)), 40))


class _Table:
    """A picture that is being drawn, and which face shows at each pixel."""

    def __init__(self, rng: Generator, ground: Array, is_spread: bool) -> None:
        self.rng, self.image, self.owners = rng, ground, np.zeros((_DRAWN, _DRAWN), np.uint8)
        self.width = 2 * float(np.exp(rng.uniform(*np.log((30, 58) if is_spread else (30, 66)))))
        self.length = self.width * (rng.uniform(1.34, 1.6) if rng.random() < 0.55 else rng.uniform(1.5, 2))
        self.paper = rng.uniform(rng.choice((150, 205, 205)), 250) * (1 - rng.uniform(0, (0.12, 0.04, 0.01)))
        self.edge, self.shadow = 0.55 * rng.random() ** 1.2, 0.05 + 0.35 * rng.random() ** 1.5
        self.fall = rng.normal(0, 1.3, 2)
        slant = np.radians(rng.uniform(0, 25 if is_spread or rng.random() < 0.45 else 52))
        lens = np.array([[1, 0, 0], [0, np.cos(slant), 0], [0, -np.sin(slant) / rng.uniform(220, 480), 1]])
        self.lens = np.array([[1, 0, SIDE], [0, 1, SIDE], [0, 0, 1]]) @ lens
        self.quads: list[Array] = []
        self.areas: list[int] = []

    def _quad(self, place: Place, width: float) -> Array | None:
        at, angle = place
        flat = rectangle((at.real, at.imag), width, self.length, angle + np.pi * self.rng.integers(2))
        if (flat[:, 1] * self.lens[2, 1]).min() < -0.5 or len(self.quads) == MOST_CARDS:  # at the phone's very lens
            return None
        return transform_points(flat + self.rng.normal(0, self.width * 0.005, (4, 2)), self.lens)

    def _on_paper(self, picture: Array) -> Array:
        if self.rng.random() < 0.05:  # glare
            picture = 255 - cv2.convertScaleAbs(255 - picture, alpha=self.rng.uniform(0, 0.5))
        return cv2.multiply(picture, (*(self.paper * self.rng.uniform(0.98, 1.02) / 255), 0))

    def _note(self, quad: Array) -> None:
        self.quads.append(quad)
        self.areas.append(int(np.count_nonzero(self.owners == len(self.quads))))

    def lay_all(self, places: list[Place], pool: list[Array], is_face_up: bool = True) -> None:
        rng = self.rng
        picture = pool[rng.integers(len(pool))]
        for place in places:
            if (quad := self._quad(place, self.width)) is not None:
                picture = pool[rng.integers(len(pool))] if is_face_up else picture
                owner, edge = (len(self.quads) + 1) * is_face_up, self.edge * rng.uniform(0.5, 1)
                lay(self.image, self.owners, self._on_paper(picture), quad, owner, edge, self.shadow, self.fall)
                if is_face_up:
                    self._note(quad)

    def fly(self, place: Place, picture: Array, motion: complex, is_face: bool) -> None:
        width = self.width * (1 if is_face else min(self.rng.uniform(0.2, 1.6), 1))  # it may be turning over
        if (quad := self._quad(place, width)) is not None:
            layer = np.dstack([self._on_paper(picture) * (CARD_MASK[..., None] > 0), CARD_MASK])
            layer = cv2.warpPerspective(layer, homography(CARD_QUAD, quad), (_DRAWN, _DRAWN))
            self._cover(_smeared(layer, motion * self.width), (len(self.quads) + 1) * is_face)
            if is_face:
                self._note(quad)

    def reach(self, thumb: complex, arm: complex) -> None:
        x, y = transform_points(np.array([(thumb.real, min(thumb.imag, SIDE))]), self.lens)[0] / 2
        layer = hand(self.rng, SIDE, complex(x, y), arm * self.length / 2 * self.rng.uniform(0.8, 1.3))
        layer = _smeared(layer, arm * self.width * self.rng.choice((0, 0.05, 0.2)))
        self._cover(cv2.resize(layer, (_DRAWN, _DRAWN)), 0)

    def _cover(self, layer: Array, owner: int) -> None:
        """The layer's colours are multiplied by its alpha already."""
        alpha = cv2.extractChannel(layer, 3)
        shade = cv2.blur(np.roll(alpha, self.rng.integers(-18, 19, 2), (0, 1)), (15, 15))
        hidden = cv2.max(alpha, cv2.convertScaleAbs(shade, alpha=self.rng.uniform(0, 0.5)))
        beneath = cv2.multiply(self.image, cv2.cvtColor(255 - hidden, cv2.COLOR_GRAY2BGR), scale=1 / 255)
        self.image = cv2.add(beneath, cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))
        self.owners[alpha > 127] = owner

    def truth(self) -> tuple[Array, Array]:
        """The owners and the quads, at the scene's own size."""
        owners, quads = self.owners[::2, ::2].copy(), np.zeros((MOST_CARDS, 4, 2), np.float32)
        shown = 4 * np.bincount(owners.ravel(), minlength=len(self.areas) + 1)
        owners[(shown < _LEAST_SHOWN * np.array([0, *self.areas]))[owners]] = 0
        quads[: len(self.quads)] = np.reshape(self.quads, (-1, 4, 2)) / 2 - 0.25
        return owners, quads


def _heap(rng: Generator, middle: complex, width: float, most: int) -> list[Place]:
    looseness, angle = np.exp(rng.uniform(np.log(0.015), np.log(0.4))), rng.uniform(0, np.pi)
    twist = looseness * rng.uniform(0.6, 2.6)
    return [
        (middle + complex(*rng.normal(0, looseness * width, 2)), angle + rng.normal(0, twist))
        for _ in range(rng.integers(1, most + 1))
    ]


def _rows(rng: Generator, width: float, length: float) -> list[Place]:
    across, down = width * rng.choice((rng.uniform(0.4, 0.75), rng.uniform(1, 1.9))), length * rng.uniform(1.02, 1.5)
    turn, loose = rng.uniform(0, np.pi), rng.choice((0.02, 0.06, 0.6 * (across > 1.3 * width)))
    columns = np.arange(-rng.integers(1, 10), rng.integers(1, 10)) + rng.random()
    places = [complex(x * across, y * down) for y in np.arange(-3, 3) + rng.random() for x in columns]
    return [
        (at * np.exp(1j * turn) + complex(*rng.normal(0, (0.02 + 0.3 * loose) * width, 2)), turn + rng.normal(0, loose))
        for at in places
        if abs(at) < 1.2 * SIDE + width / 2
    ]


def _smeared(picture: Array, motion: complex) -> Array:
    """Each pass averages it with a copy that is moved half as far as the last, and the other way."""
    while abs(motion := motion / -2) > 0.7:
        picture = cv2.addWeighted(
            picture, 0.5, np.roll(picture, (round(motion.imag), round(motion.real)), (0, 1)), 0.5, 0
        )
    return picture
