"""Invents French-suited packs: each has its own lettering, signs, inks, proportions and courts."""

from dataclasses import replace

import cv2
import numpy as np

from sweepkeeper.scorer.cards import Card
from sweepkeeper.vision.indices.black_paper import lightness_inverted
from sweepkeeper.vision.training.rendering import letters
from sweepkeeper.vision.training.rendering.face import Box, PrintedFace, stamp
from sweepkeeper.vision.training.rendering.materials import Materials
from sweepkeeper.vision.training.rendering.ornaments import curls, doodle, write
from sweepkeeper.vision.training.rendering.rng import Colour, Pixels, Rng
from sweepkeeper.vision.training.rendering.signs import drawn_signs

# The letters for A, J, Q and K, and how common each set is.
_ALPHABETS = {"AJQK": 55, "1VDR": 20, "AVDR": 3, "ABDK": 14, "1BDK": 3, "EBDK": 2, "1JQK": 3}

# Pips as (column, row), each from -1 to 1.
_FOUR = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)]
_SIX = [*_FOUR, (-1, 0), (1, 0)]
_EIGHT = [*_FOUR, (-1, -1 / 3), (1, -1 / 3), (-1, 1 / 3), (1, 1 / 3)]
_PIPS: dict[str, list[tuple[float, float]]] = {
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": _FOUR,
    "5": [*_FOUR, (0, 0)],
    "6": _SIX,
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "10": [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


class InventedPack:
    """Lengths are fractions of the card's height."""

    def __init__(self, rng: Rng, materials: Materials, *, unusual: bool = False) -> None:
        """An `unusual` pack is far likelier to be black, or jumbo, or to have its suit signs beside its ranks."""
        self.rng, self.materials, self.unusual = rng, materials, unusual
        self._choose_letters()
        self._choose_inks()
        self._choose_proportions()

    def _choose_letters(self) -> None:
        rng, materials = self.rng, self.materials
        if not materials.fonts or rng.happens(0.33):
            self.lettering = letters.from_strokes(rng)
        else:
            self.lettering = letters.from_font(rng.choice(rng.choice(materials.fonts)))
        alphabet = rng.choices(list(_ALPHABETS), list(_ALPHABETS.values()))[0]
        self.letter_of = dict(zip("AJQK", alphabet, strict=True))
        self.boldening = rng.choice([0, 0, 0, 2, 3, 4])
        self.bare_one = rng.happens(0.5)
        self.digit_width = rng.uniform(0.7, 1.05) if alphabet == "1VDR" else rng.uniform(0.45, 0.82)
        self.widest = self.digit_width * rng.uniform(1.05, 1.65)
        drawn = not materials.signs or rng.happens(0.45)
        self.signs = drawn_signs(rng) if drawn else rng.choice(materials.signs)

    def _choose_inks(self) -> None:
        rng = self.rng
        self.paper: Colour = (rng.uniform(225, 255), rng.uniform(245, 255), 255)
        dark = rng.uniform(5, 50)
        self.black: Colour = (dark + rng.uniform(0, 18), dark, dark + rng.uniform(0, 8))
        red = (rng.uniform(10, 75), rng.uniform(5, 65), rng.uniform(150, 250))
        self.inks = {"S": self.black, "C": self.black, "H": red, "D": red}
        if rng.happens(0.05):
            self.inks["D"] = rng.choice([(200, 80, 20), (20, 140, 240)])
            self.inks[rng.choice("CCS")] = (50, rng.uniform(110, 160), 20)
        self.black_ranks = rng.happens(0.03)
        self.black_paper = bool(self.materials.fonts) and rng.happens(0.25 if self.unusual else 0.02)

    def _choose_proportions(self) -> None:
        rng = self.rng
        self.aspect = rng.uniform(0.62, 0.74)
        self.jumbo = rng.happens(0.25 if self.unusual else 0.12)
        self.rank_height = rng.uniform(0.14, 0.21) if self.jumbo else rng.uniform(0.06, 0.125)
        if self.digit_width > 0.8:
            self.rank_height *= 0.8
        rank = self.rank_height
        self.four_corners = rng.happens(0.15 if self.jumbo else 0.4)
        self.sign_height = rank * rng.uniform(0.52, 0.85 if rank > 0.085 else 1.05)
        self.sign_width = rng.uniform(0.72, 1.02)
        column = max(self.widest * rank, self.sign_height * self.sign_width)
        self.rank_at = (rng.uniform(0.012, 0.045) + column / 2, rng.uniform(0.025, 0.065) + rank / 2)
        drop = (rank + self.sign_height) / 2 + rank * rng.uniform(0.07, 0.36)
        self.sign_at = (self.rank_at[0], self.rank_at[1] + drop)
        self.inner = self.rank_at[0] + column / 2 + rng.uniform(-0.008, 0.02)
        if not self.four_corners and rng.happens(0.45 if self.unusual else 0.04):
            self.sign_at = (self.inner + self.sign_height * 0.6, self.rank_at[1])
        self.pip = min(rng.uniform(0.13, 0.2), (self.aspect - 2 * self.inner) * 0.45)
        self.pip_column = max(self.aspect / 2 - self.inner - self.pip * rng.uniform(0.42, 0.62), self.pip * 0.55)
        self.pip_row = rng.uniform(0.17, 0.25) if self.jumbo else rng.uniform(0.27, 0.35)
        if self.sign_at[1] == self.rank_at[1]:
            self.pip_row = min(self.pip_row, 0.48 - self.rank_at[1] - rank / 2 - self.pip / 2)
        self.court_style = rng.choices(["beside", "notched", "inside", "frameless"], [45, 15, 25, 15])[0]
        self.frame_ink = rng.choice([self.black, self.black, (150, 70, 30), rng.colour(0, 180)])
        self.frame_top = rng.uniform(0.05, 0.13) if not self.jumbo else rng.uniform(0.12, 0.24)
        self.framed_pips = rng.happens(0.6 if self.jumbo else 0.04)

    def face(self, card: Card, height: int) -> PrintedFace:
        face = PrintedFace(np.empty((height, round(height * self.aspect), 3), np.uint8), card)
        cv2.rectangle(face.picture, (0, 0), (height, height), self.paper, cv2.FILLED)
        if card.rank in "JQK":
            self._print_court(face, card.suit)
        else:
            self._print_pips(face, card)
        self._print_indices(face, card)
        if self.black_paper:
            face.picture = lightness_inverted(face.picture)
        return face

    def rank_ink(self, rank: str) -> Pixels:
        if rank == "10":
            zero = self.lettering("0")
            bar = np.full((letters.HEIGHT, round(zero.mean() / 255 * zero.shape[1] * 0.42) + 1), 255, np.uint8)
            one = bar if self.bare_one else self.lettering("1")
            one = cv2.resize(one, (one.shape[1], zero.shape[0]))
            ink: Pixels = np.hstack([one, np.zeros((zero.shape[0], 7 + self.boldening), np.uint8), zero])
        else:
            ink = self.lettering(self.letter_of.get(rank, rank))
        if self.boldening and self.lettering("8").mean() < 130:
            ink = letters.trimmed(cv2.dilate(np.pad(ink, 4), np.ones((self.boldening, self.boldening), np.uint8)))
        return ink

    def _print_indices(self, face: PrintedFace, card: Card) -> None:
        height, ink = face.picture.shape[0], self.rank_ink(card.rank)
        eight = self.rank_ink("8")
        width = min(ink.shape[1] / eight.shape[1] * self.digit_width, self.widest) * self.rank_height
        tall = min(max(ink.shape[0] / eight.shape[0], 0.95), 1.15) * self.rank_height
        rank = Box(*self.rank_at, width, tall).scaled(height)
        sign = self._sign_box(card.suit, *self.sign_at, self.sign_height, self.sign_width).scaled(height)
        face.indices = [(rank, sign)]
        if self.four_corners:
            face.indices.append((rank.mirrored(face.picture), sign.mirrored(face.picture)))
        face.indices += [(rank.turned(face.picture), sign.turned(face.picture)) for rank, sign in face.indices]
        for rank, sign in face.indices:
            stamp(face.picture, ink, rank, self.black if self.black_ranks else self.inks[card.suit])
            self._print_sign(face, card.suit, sign)

    def _sign_box(self, suit: str, x: float, y: float, height: float, width: float = 0.9) -> Box:
        return Box(x, y, height * width * {"D": 0.88, "C": 1.08}.get(suit, 1), height)

    def _print_sign(self, face: PrintedFace, suit: str, box: Box) -> None:
        stamp(face.picture, self.signs[suit], box, self.inks[suit])
        face.decoys.append(box)

    def _print_pips(self, face: PrintedFace, card: Card) -> None:
        height, rng = face.picture.shape[0], self.rng
        if self.framed_pips:
            self._print_frame(face, self.inner, self.frame_top)
        if card.rank == "A":
            size = self.pip * (rng.uniform(1, 2.6) if card.suit in "SC" or rng.happens(0.3) else 1)
            box = self._sign_box(card.suit, self.aspect / 2, 0.5, size).scaled(height)
            self._print_sign(face, card.suit, box)
            if size > self.pip * 1.6:
                stamp(face.picture, curls(rng), box, self.paper)
                if rng.happens(0.5):
                    wreath = replace(box, width=box.width * 1.5, height=box.height * 1.4)
                    stamp(face.picture, curls(rng), wreath, self.inks[card.suit])
                if rng.happens(0.4):
                    self._print_sign(face, card.suit, replace(box, width=box.width / 5, height=box.height / 5))
                caption = Box(box.x, height * 0.79, height * 0.28, height * 0.04)
                face.decoys += write(face.picture, rng, self.materials, caption, self.black)
        for column, row in _PIPS.get(card.rank, []):
            box = self._sign_box(
                card.suit, self.aspect / 2 + column * self.pip_column, 0.5 + row * self.pip_row, self.pip
            )
            self._print_sign(face, card.suit, replace(box, upright=row <= 0).scaled(height))

    def _print_frame(self, face: PrintedFace, left: float, top: float) -> None:
        height, width = face.picture.shape[:2]
        x, y = round(left * height), round(top * height)
        cv2.rectangle(face.picture, (x, y), (width - 1 - x, height - 1 - y), self.frame_ink, max(1, height // 220))

    def _print_court(self, face: PrintedFace, suit: str) -> None:
        rng, (height, width) = self.rng, face.picture.shape[:2]
        left, top = min(self.inner, 0.48 * self.aspect), self.frame_top  # a jumbo index can reach the middle
        if self.court_style == "notched":
            left = self.rank_at[0]
        elif self.court_style != "beside":
            left = max(self.rank_at[0] - self.widest * self.rank_height / 2 - 0.012, 0.008)
            top = self.rank_at[1] - self.rank_height / 2 - 0.014
        x, y = round(left * height), round(top * height)
        figure = rng.choice(self.materials.figures[suit]) if self.materials.figures else doodle(rng, 160, 110)
        figure = cv2.flip(figure, 1) if rng.happens(0.25) else figure
        across = round(figure.shape[1] * (rng.uniform(0.17, 0.24) if self.court_style == "beside" else 0.06))
        down = round(figure.shape[0] * rng.uniform(0.05, 0.11))
        figure = cv2.resize(
            figure[down:-down, across:-across], (width - 2 * x, height - 2 * y), interpolation=cv2.INTER_AREA
        )
        window = face.picture[y : height - y, x : width - x]
        window[:] = cv2.multiply(window, figure, scale=1 / 255)
        if self.court_style in ("beside", "notched"):
            self._print_frame(face, left, top)
        if self.court_style != "beside":
            foot = self.sign_at[1] + self.sign_height * 0.7
            self._clear(face, Box(self.inner / 2, foot / 2, self.inner, foot).scaled(height), self.four_corners)
        if self.court_style == "inside":
            self._print_frame(face, left, top)
        if rng.happens(0.6):
            size = self.pip * rng.uniform(0.7, 1)
            pip = self._sign_box(suit, self.inner + size * 0.56, top + size * 0.65, size).scaled(height)
            self._clear(face, pip, mirror=False)
            self._print_sign(face, suit, pip)
            self._print_sign(face, suit, pip.turned(face.picture))

    def _clear(self, face: PrintedFace, box: Box, mirror: bool) -> None:
        for side in (box, box.mirrored(face.picture)) if mirror else (box,):
            for end in (side, side.turned(face.picture)):
                stamp(face.picture, np.full((1, 1), 255, np.uint8), end, self.paper)
