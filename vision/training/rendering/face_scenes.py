"""Scenes for the face detector: cards laid out on a table, held in a hand, or being dealt on to a heap."""

import cv2
import numpy as np

from sweepkeeper.scorer.cards import ALL_CARDS
from sweepkeeper.vision.geometry import Array, rectangle
from sweepkeeper.vision.patterns import FAMILIES
from sweepkeeper.vision.training.rendering import extras, face_designs, face_layouts
from sweepkeeper.vision.training.rendering.face_designs import HEIGHT, WIDTH
from sweepkeeper.vision.training.rendering.face_printer import FacePrinter
from sweepkeeper.vision.training.rendering.face_table import DRAWN, SIDE, FaceScene, Table, smeared
from sweepkeeper.vision.training.rendering.materials import Materials
from sweepkeeper.vision.training.rendering.pip_cards import french_pips
from sweepkeeper.vision.training.rendering.printing import InventedPack
from sweepkeeper.vision.training.rendering.reprinting import framed
from sweepkeeper.vision.training.rendering.rng import Rng
from sweepkeeper.vision.training.rendering.tables import cloth

# Card widths in the network's pixels. A photo is searched at several sizes, so it must also meet cards that are far too
# small or too large, and learn that it places them badly.
_WIDTHS, _SHARES = ((47, 75), (9, 47), (75, 220)), (0.78, 0.14, 0.08)
_DEALT_WIDTHS = 33, 66
_SHARP, _SMEARED = (0, 0.08), (0.2, 0.7)  # card widths of motion. A card in full flight is no face
_ACES = tuple(card for card in ALL_CARDS if card.rank == "A")  # the barest faces, and the most fanciful


class SceneRenderer:
    def __init__(self, printer: FacePrinter) -> None:
        self.rng, self.grounds = rng, _ = printer.rng, printer.grounds
        other, bare = Rng(int(rng.integers(2**32))), Materials()
        self.packs = [
            [printer.face(printer.design_of(pattern)) for _ in range(300)]
            for pattern in (*FAMILIES, "spanish", "spanish")
        ]
        packs = (InventedPack(other, bare) for _ in range(700))
        indexed = (pack.face(other.choice(_ACES + ALL_CARDS), 2 * HEIGHT).picture for pack in packs)
        self.indexed = [cv2.resize(face, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) for face in indexed]
        pips = [french_pips(card, rng) for card in _ACES * 12 + ALL_CARDS * 6 if card.rank not in "JQK"]
        self.plain = pips + [framed(face, rng) for face in pips] + [face_designs.face(rng) for _ in range(900)]
        self.numerals = [face_designs.numeral_face(rng) for _ in range(500)]
        self.backs = [face_designs.back(rng) for _ in range(200)]
        self.backs += [extras.back(other, bare, HEIGHT, WIDTH).picture for _ in range(300)]
        self.papers = [face_designs.paper(rng) for _ in range(200)]
        self.cloths = [np.clip(cloth(other, bare, DRAWN, DRAWN), 0, 255).astype(np.uint8) for _ in range(120)]

    def scene(self) -> FaceScene:
        return self._seen((self._laid_out, self._held, self._dealt)[self.rng.choice(3, p=(0.51, 0.17, 0.32))]())

    def _seen(self, table: Table) -> FaceScene:
        return table.scene(self._photographed(cv2.resize(table.image, (SIDE, SIDE), interpolation=cv2.INTER_AREA)))

    def _laid_out(self) -> Table:
        rng = self.rng
        table = Table(rng, self._ground(rooms=0.2), self._width(), self._slant(0.3), rng.uniform(500, 1800))
        for _ in range(rng.choice((0, 0, 1, 2))):
            self._clutter(table)
        if rng.random() < 0.93:
            layout = (face_layouts.ribbons, face_layouts.rows, face_layouts.strewn)[rng.choice(3, p=(0.54, 0.13, 0.33))]
            table.lay_faces(layout(rng, table.width, table.length), self._faces((0.62, 0.12, 0.16, 0.1)))
        for quad in table.quads if rng.random() < 0.08 else ():  # stickers and chips
            middle, side = quad.mean(axis=0) + rng.normal(0, table.width / 8, 2), table.width * rng.uniform(0.1, 0.35)
            cv2.fillConvexPoly(
                table.image, rectangle(middle, side, side, 0).astype(np.int32), rng.uniform(0, 255, 3).tolist()
            )
        if rng.random() < (0.6 if len(table.quads) < 4 else 0.15):
            self._clutter(table)
        return table

    def _held(self) -> Table:
        rng = self.rng
        table = Table(rng, self._ground(rooms=0.7), self._width(), self._slant(0.15), rng.uniform(400, 900))
        table.unevenness = rng.uniform(0.02, 0.08)
        places = face_layouts.held(rng, table.width, table.length)
        at, down = places[-1][0], 1j * np.exp(1j * places[-1][1])
        arm = down * np.exp(1j * rng.uniform(-1.5, 1.5))
        table.reach(at + table.length * complex(*rng.normal(0, 0.25, 2)), arm, fingers=4)
        table.lay_faces(places, self._faces((0.7, 0.12, 0.1, 0.08)))
        if rng.random() < 0.85:
            table.reach(at + down * table.length * rng.uniform(0, 0.4) + arm * table.width * rng.random() / 2, arm, 0)
        return table

    def _near(self, slant: float) -> Table:
        rng = self.rng
        return Table(rng, self._ground(rooms=0.05), self._within(*_DEALT_WIDTHS), slant, rng.uniform(240, 520))

    def _dealt(self, glared: float = 0) -> Table:
        rng, faces, table = self.rng, self._faces((0.35, 0.28, 0.22, 0.15)), self._near(self._slant(0.55))
        middle = complex(*rng.normal(0, 25, 2))
        for turn in rng.uniform(0, 2 * np.pi) + np.arange(rng.integers(3)) * rng.uniform(1.6, 3):
            beside = middle + table.length * rng.uniform(0.9, 1.6) * np.exp(1j * turn)
            if rng.random() < 0.35:
                table.lay_faces(face_layouts.heap(rng, beside, table.width, 4), faces)
            else:
                table.lay_backs(face_layouts.heap(rng, beside, table.width, 4), self._one_of(self.backs))
        table.lay_faces(heap := face_layouts.heap(rng, middle, table.width, 9), faces)
        if glared and rng.random() < glared:
            heap += face_layouts.heap(rng, heap[-1][0], table.width, 1)
            table.lay_faces(heap[-1:], [np.full_like(faces[0], 255)])
        (at, angle), arm = heap[-1], np.exp(1j * rng.uniform(0, 2 * np.pi))
        if rng.random() < 0.35:  # the next card is on its way
            at, angle = at + arm * table.length * rng.uniform(0.1, 1.2), angle + rng.normal(0, 0.3)
            is_face_up, is_sharp = rng.random() < 0.85, rng.random() < 0.45
            picture, motion = (
                self._one_of(faces if is_face_up else self.backs),
                rng.uniform(*_SHARP if is_sharp else _SMEARED),
            )
            table.fly((at, angle), picture, arm * motion, is_face_up and is_sharp)
        for _ in range(rng.choice((0, 1, 2), p=(0.35, 0.53, 0.12))):
            thumb, motion = at + arm * table.length * rng.uniform(0.05, 0.75), rng.choice((0, 0.05, 0.2))
            table.reach(thumb, arm * np.exp(1j * rng.normal(0, 0.3)), int(rng.integers(1, 5)), motion)
            arm *= np.exp(1j * rng.uniform(1, 5))
        return table

    def _faces(self, shares: tuple[float, ...]) -> list[Array]:
        scanned = self.packs[self.rng.integers(len(self.packs))]
        return (scanned, self.indexed, self.plain, self.numerals)[self.rng.choice(4, p=shares)]

    def _one_of(self, pictures: list[Array]) -> Array:
        return pictures[self.rng.integers(len(pictures))]

    def _width(self) -> float:
        return self._within(*_WIDTHS[self.rng.choice(len(_WIDTHS), p=_SHARES)])

    def _within(self, least: float, most: float) -> float:
        return 2 * float(np.exp(self.rng.uniform(np.log(least), np.log(most))))

    def _slant(self, steep: float) -> float:
        return float(np.radians(self.rng.uniform(20, 55) if self.rng.random() < steep else self.rng.uniform(0, 25)))

    def _ground(self, rooms: float) -> Array:
        rng = self.rng
        if rng.random() < rooms:
            return self.grounds.room(DRAWN)
        if rng.random() < 0.1:
            return np.ascontiguousarray(
                np.rot90(self._one_of(self.cloths), int(rng.integers(4)))[..., rng.permutation(3)]
            )
        if rng.random() < 0.2:
            shade = rng.choice((rng.uniform(8, 90), rng.uniform(150, 240))) + rng.normal(0, rng.choice((4, 25)), 3)
            return np.full((DRAWN, DRAWN, 3), shade.clip(0, 255), np.uint8)
        return self.grounds.ground(DRAWN)

    def _clutter(self, table: Table) -> None:
        """A card's back, a sheet of paper, a fold of cloth or a pen."""
        rng, kind, middle = self.rng, self.rng.integers(6), self.rng.uniform(0, DRAWN, 2)
        if kind == 0:
            table.lay_backs([(complex(*middle - SIDE), rng.uniform(0, np.pi))], self._one_of(self.backs))
            return
        width, length = table.width * (rng.uniform(0.7, 3.2, 2) if kind < 5 else rng.uniform((0.04, 1), (0.35, 4)))
        picture = self._one_of(self.papers) if kind < 3 else self.grounds.ground(HEIGHT)[:, :WIDTH]
        quad = rectangle(middle, width, length, rng.uniform(0, np.pi))
        table.lay(cv2.convertScaleAbs(picture, alpha=rng.uniform(0.75, 1)), quad, 0)

    def _photographed(self, image: Array) -> Array:
        rng = self.rng

        def clouds(cells: int) -> Array:
            return cv2.resize(rng.random((cells, cells), np.float32), image.shape[:2], interpolation=cv2.INTER_CUBIC)

        light = 1 - rng.uniform(0, 0.4) * clouds(3)
        if rng.random() < 0.4:
            light *= 1 - np.float32(rng.uniform(0.15, 0.55)) * np.clip((clouds(4) - 0.55) * rng.uniform(3, 40), 0, 1)
        lamp = 1.1 - rng.uniform(-0.15, rng.choice((0.15, 0.15, 0.4))) * np.array([1.5, 0.6, 0], np.float32)
        lit: Array = cv2.multiply(image, cv2.merge([light * share for share in lamp.tolist()]), dtype=cv2.CV_8U)
        if rng.random() < 0.2:
            glare = cv2.merge([np.clip((clouds(5) - 0.65) * 2.5, 0, 0.85)] * 3)
            lit = cv2.add(lit, cv2.multiply(255 - lit, glare, dtype=cv2.CV_8U))
        if rng.random() < 0.5:
            lit = cv2.GaussianBlur(lit, (0, 0), rng.uniform(0.3, rng.choice((0.6, 0.6, 1.2))))
        if rng.random() < 0.06:
            lit = smeared(lit, complex(*rng.normal(0, 1.7, 2)))
        if rng.random() < 0.03:
            lit = cv2.cvtColor(cv2.cvtColor(lit, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        white = max(float(np.percentile(lit[::4, ::4, 1], 99)), 40)
        return cv2.convertScaleAbs(lit, alpha=250 / white) if rng.random() < 0.6 else lit
