"""Tables with cards on them, and which card shows at each pixel."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from sweepkeeper.vision.geometry import Array, frame, homography, rectangle
from sweepkeeper.vision.training.rendering import face_designs
from sweepkeeper.vision.training.rendering.grounds import Grounds
from sweepkeeper.vision.training.rendering.reprinting import reprinted
from sweepkeeper.vision.training.rendering.scans import Scan

SIDE = 256
MOST_CARDS = 120
_DRAWN = 2 * SIDE  # drawn larger and shrunk, so that the line between two white cards is thinner than a pixel


@dataclass(frozen=True)
class FaceScene:
    image: Array
    owners: Array  # at each pixel, 1 + the index of the face that shows there, or 0
    quads: Array


class FaceRenderer:
    def __init__(self, rng: Generator, scans: list[Scan]) -> None:
        self.rng, self.grounds = rng, Grounds(rng)
        self.invented = [face_designs.face(rng) for _ in range(600)]
        self.packs: dict[str, list[Array]] = {}
        for scan in scans * 4:
            self.packs.setdefault(scan.pattern, []).append(reprinted(scan, rng, is_french=False))
        self.numerals = [face_designs.numeral_face(rng) for _ in range(300)]
        self.backs = [face_designs.back(rng) for _ in range(100)]
        self.papers = [face_designs.paper(rng) for _ in range(100)]

    def scene(self) -> FaceScene:
        rng = self.rng
        image, owners = self.grounds.ground(_DRAWN), np.zeros((_DRAWN, _DRAWN), np.uint8)
        width = 2 * (rng.uniform(54, 76) if rng.random() < 0.72 else np.exp(rng.uniform(np.log(19), np.log(120))))
        length = width * (rng.uniform(1.36, 2) if rng.random() < 0.5 else rng.uniform(1.5, 1.72))
        scanned = self.packs[rng.choice(list(self.packs))]
        faces = (scanned, self.invented, self.numerals)[rng.choice(3, p=(0.62, 0.22, 0.16))]
        tilt = self._tilt()
        for _ in range(rng.choice((0, 0, 1, 2))):
            self._clutter(image, owners, width)
        paper = rng.uniform(rng.choice((130, 205, 205)), 250) * (1 - rng.uniform(0, (0.12, 0.04, 0.01)))
        edge, shadow = 0.5 * rng.random() ** 1.5 * (rng.random() < 0.8), 0.05 + 0.35 * rng.random() ** 1.5
        fall = rng.normal(0, 1.6, 2)
        quads: list[Array] = []
        for x, y, angle in self._places(width, length)[:MOST_CARDS]:
            flat = rectangle((x, y), width, length, angle + np.pi * rng.integers(2)) + rng.normal(
                0, width * 0.005, (4, 2)
            )
            quad = cv2.perspectiveTransform(flat[None], tilt)[0]
            is_back = rng.random() < 0.03
            pool = self.backs if is_back else faces
            picture = cv2.multiply(pool[rng.integers(len(pool))], (*(paper * rng.uniform(0.97, 1.02) / 255), 0))
            if not is_back:
                quads.append(quad)
            lay(image, owners, picture, quad, 0 if is_back else len(quads), edge * rng.uniform(0.4, 1), shadow, fall)
            if rng.random() < 0.04:
                self._sticker(image, quad, width)
        if rng.random() < 0.25:
            self._clutter(image, owners, width)
        padded = np.zeros((MOST_CARDS, 4, 2), np.float32)
        padded[: len(quads)] = np.reshape(quads, (-1, 4, 2)) / 2 - 0.25
        small = cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
        return FaceScene(self._photographed(small), owners[::2, ::2].copy(), padded)

    def _places(self, width: float, length: float) -> list[tuple[float, float, float]]:
        rng = self.rng
        manner = rng.choice(("ribbons", "heap", "rows", "few", "fan", "none"), p=(0.32, 0.26, 0.1, 0.2, 0.06, 0.06))
        turn = rng.uniform(0, np.pi) if rng.random() < 0.6 else rng.normal(0, 0.06)
        if manner == "ribbons":
            return self._ribbons(width, length, turn)
        if manner == "rows":
            step = np.array([width * rng.uniform(0.6, 1.35), length * rng.uniform(0.75, 1.25)])
            axes = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
            cells = np.mgrid[-rng.integers(1, 7) : rng.integers(1, 7), -4 : rng.integers(1, 5)].reshape(2, -1).T
            loose = rng.uniform(0.01, 0.2)
            centres = ((cells + rng.random(2)) * step + rng.normal(0, loose * width / 2, cells.shape)) @ axes + SIDE
            near = centres[np.abs(centres - SIDE).max(axis=1) < SIDE + width]
            return [(x, y, turn + rng.normal(0, loose)) for x, y in near]
        if manner == "fan":
            angles, reach = (
                turn + np.arange(rng.integers(3, 9)) * rng.uniform(0.12, 0.4),
                length * rng.uniform(0.4, 1.5),
            )
            return [(SIDE + reach * np.sin(a), SIDE - reach * np.cos(a), a) for a in angles]
        tries = {"heap": int(rng.uniform(1, 5) * _DRAWN**2 / width / length), "few": int(rng.integers(1, 5)), "none": 0}
        apart, spread = width * rng.uniform(0.75, 1.4), rng.choice((0.3, 9, 9))
        inset = _DRAWN / 5 if manner == "few" else 0
        places: list[tuple[float, float, float]] = []
        for x, y in rng.uniform(inset, _DRAWN - inset, (tries[str(manner)], 2)):
            if all((x - u) ** 2 + (y - v) ** 2 > apart**2 for u, v, _ in places):
                places.append((x, y, turn + rng.normal(0, spread)))
        return places

    def _ribbons(self, width: float, length: float, turn: float) -> list[tuple[float, float, float]]:
        """Rows in which each card covers about half of the one before: its side or, in a cascade, its end."""
        rng = self.rng
        is_cascade = rng.random() < 0.15
        along, across = (length, width) if is_cascade else (width, length)
        step, pitch, loose = along * rng.uniform(0.38, 0.7), across * rng.uniform(0.95, 1.5), rng.uniform(0.01, 0.1)
        places = []
        for row in np.arange(-3, 4) + rng.random():
            start, bend = -SIDE * rng.uniform(0.4, 1.3), rng.normal(0, 0.0004)
            for x in np.arange(start, SIDE * rng.uniform(0.3, 1.3), step):
                shift = complex(
                    x + rng.normal(0, 0.045 * along), row * pitch + bend * x * x + rng.normal(0, loose * 60)
                )
                centre = shift * np.exp(1j * turn)
                if max(abs(centre.real), abs(centre.imag)) < SIDE + width:
                    angle = turn + 2 * bend * x + rng.normal(0, loose) + is_cascade * np.pi / 2
                    places.append((SIDE + centre.real, SIDE + centre.imag, angle))
        return places

    def _tilt(self) -> Array:
        rng = self.rng
        about_middle = np.array([[1, 0, SIDE], [0, 1, SIDE], [0, 0, 1.0]])
        tilt = np.eye(3)
        tilt[:2, :2] += rng.normal(0, 0.055, (2, 2)) * rng.uniform(0, 1.5)
        tilt[2, :2] = rng.normal(0, 0.00018, 2)
        return about_middle @ tilt @ np.linalg.inv(about_middle)

    def _clutter(self, image: Array, owners: Array, width: float) -> None:
        """A sheet of paper, a fold of cloth, a pen or a finger."""
        rng, kind = self.rng, self.rng.integers(4)
        size = width * rng.uniform(0.7, 3.5, 2) if kind < 3 else width * rng.uniform((0.06, 1), (0.35, 3))
        picture = self.papers[rng.integers(len(self.papers))] if kind < 2 else self.grounds.ground(200)[:, :128]
        quad = rectangle(rng.uniform(0, _DRAWN, 2), size[0], size[1], rng.uniform(0, np.pi))
        lay(image, owners, cv2.convertScaleAbs(picture, alpha=rng.uniform(0.75, 1)), quad, 0, 0.2, 0.3, np.ones(2))

    def _sticker(self, image: Array, quad: Array, width: float) -> None:
        x, y = quad.mean(axis=0) + self.rng.normal(0, width / 6, 2)
        colour = self.rng.uniform(0, 255, 3).tolist()
        cv2.circle(image, (int(x), int(y)), int(width * self.rng.uniform(0.06, 0.2)), colour, -1)

    def _photographed(self, image: Array, softest: float = 0.9) -> Array:
        rng = self.rng

        def clouds(cells: int) -> Array:
            return cv2.resize(rng.random((cells, cells), np.float32), image.shape[:2], interpolation=cv2.INTER_CUBIC)

        light = 1 - rng.uniform(0, 0.4) * clouds(3)
        if rng.random() < 0.4:
            light *= 1 - np.float32(rng.uniform(0.15, 0.55)) * np.clip((clouds(4) - 0.55) * rng.uniform(3, 40), 0, 1)
        lit: Array = image * light[..., None] * 1.1
        if rng.random() < 0.2:
            lit += (255 - lit) * np.clip((clouds(5) - 0.7) * 2.5, 0, 0.7)[..., None]
        if rng.random() < 0.5:
            lit = cv2.GaussianBlur(lit, (0, 0), rng.uniform(0.3, softest))
        return np.clip(lit, 0, 255).astype(np.uint8)


def _rounded() -> Array:
    mask = np.zeros((face_designs.HEIGHT, face_designs.WIDTH), np.uint8)
    mask[7:-7, 7:-7] = 255
    return cv2.dilate(mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (15, 15)))


CARD_MASK = _rounded()
_RIM = cv2.erode(CARD_MASK, np.ones((3, 3), np.uint8), borderValue=0) < CARD_MASK
CARD_QUAD = frame(face_designs.WIDTH, face_designs.HEIGHT)


def lay(
    image: Array, owners: Array, picture: Array, quad: Array, owner: int, edge: float, shadow: float, fall: Array
) -> None:
    left, top = np.clip(quad.min(axis=0) - 8, 0, owners.shape[::-1]).astype(int)
    right, bottom = np.clip(quad.max(axis=0) + 8, 0, owners.shape[::-1]).astype(int)
    if right - left < 2 or bottom - top < 2:
        return
    picture[_RIM] = picture[_RIM] * (1 - edge)
    if np.linalg.norm(quad[0] - quad[1]) < 0.6 * face_designs.WIDTH:
        picture = cv2.blur(picture, (3, 3))
    size, warp = (right - left, bottom - top), homography(CARD_QUAD, quad - (left, top))
    alpha = cv2.warpPerspective(CARD_MASK, warp, size).astype(np.float32) / 255
    shade = cv2.blur(cv2.warpAffine(alpha, np.c_[np.eye(2), fall], size), (3, 3))
    patch = image[top:bottom, left:right]
    shaded = cv2.multiply(patch, cv2.merge([1 - np.float32(shadow) * shade] * 3), dtype=cv2.CV_8U)
    laid = cv2.warpPerspective(picture, warp, size, borderMode=cv2.BORDER_REPLICATE)
    patch[:] = cv2.blendLinear(laid, shaded, alpha, 1 - alpha)
    owners[top:bottom, left:right][alpha > 0.5] = owner
