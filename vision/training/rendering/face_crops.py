"""Single faces as the reader cuts them from a photo: roughly outlined, partly covered, and masked a little wrongly."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from sweepkeeper.vision.faces.crops import FACE, Window
from sweepkeeper.vision.geometry import SQUARE, Array, frame, homography, polygon_mask, rectangle, transform_points
from sweepkeeper.vision.training.rendering.face_designs import HEIGHT, WIDTH
from sweepkeeper.vision.training.rendering.face_table import CARD_QUAD, rounded, smeared
from sweepkeeper.vision.training.rendering.grounds import Grounds
from sweepkeeper.vision.training.rendering.hands import some_skin
from sweepkeeper.vision.training.rendering.reprinting import clouds, worn

Label = TypeVar("Label")
Camera = Callable[[Array], Array]

_MIDDLE = np.array([WIDTH, HEIGHT]) / 2
_LEAST_SHOWN = 0.25
_FRESH = 0.22  # new faces for each crop, as printing one takes longer than photographing it
_FINER = 1.25  # a printed face than its crop


@dataclass(frozen=True)
class FaceCrop(Generic[Label]):
    image: Array
    label: Label
    corners: Array  # from the outline's corners to the card's, in shares of its width and length
    quarter_turns: int  # of the card in its outline


class CropRenderer(Generic[Label]):
    def __init__(
        self, rng: Generator, grounds: Grounds, window: Window, print_face: Callable[[], tuple[Label, Array]]
    ) -> None:
        self.rng, self.window, self.size, self.print_face = rng, window, window.size, print_face
        width = round(_FINER * window.card_width)
        self.printed = width, width * HEIGHT // WIDTH
        self.shape = cv2.resize(rounded(7), self.printed, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
        self.grain = rng.standard_normal((50, *self.size[::-1], 3), np.float32)
        tables = ((grounds.ground if rng.random() < 0.75 else grounds.room)(192) for _ in range(800))
        self.tables = [cv2.resize(table, self.size, interpolation=cv2.INTER_AREA) for table in tables]
        self.lights = [clouds(rng, 2 + number % 2, self.size) for number in range(600)]
        self.recent = deque((self._printed() for _ in range(600)), 4000)

    def crop(self, crosswise: float = 0) -> FaceCrop[Label]:
        """At a slant a card can look wider than it is long, so the share `crosswise` of outlines lie across it."""
        rng, covers = self.rng, self._covers()
        beneath = [CARD_QUAD + _MIDDLE - cover.mean(axis=0) for cover in covers[: rng.random() < 0.7]]
        beneath = beneath if covers else self._heap(int(rng.random() < 0.3))
        return self._crop(beneath, covers, self._outline(covers), crosswise, self._photographed)

    def dealt_crop(self, crosswise: float = 0) -> FaceCrop[Label]:
        """The top of a heap in a frame of a film. From close by and at a slant, its outline is skewed and tapers."""
        rng, outline = self.rng, self._outline([])
        x, y = (2 * SQUARE - 1).T
        skew, taper = rng.normal(0, WIDTH * rng.choice((0.01, 0.03, 0.06)), (2, 2))
        outline += np.c_[y, x] * skew + (x * y)[:, None] * taper
        heap = self._heap(int(rng.integers(3)))
        return self._crop(heap, [], outline, crosswise, lambda image: self._photographed(self._filmed(image)))

    def _crop(
        self, beneath: list[Array], covers: list[Array], outline: Array, crosswise: float, camera: Camera
    ) -> FaceCrop[Label]:
        rng = self.rng
        label, face = self._next_face()
        if turns := 2 * int(rng.integers(2)) + (rng.random() < crosswise):
            face = cv2.resize(np.rot90(face, turns).copy(), self.printed)
        image, shown = self._scene(beneath, face, covers, homography(self.window.on(outline), frame(*self.size)))
        corners = transform_points(CARD_QUAD, homography(outline, SQUARE)) - SQUARE
        return FaceCrop(self.window.prepared(camera(image), shown), label, corners, turns)

    def _next_face(self) -> tuple[Label, Array]:
        if self.rng.random() < _FRESH:
            self.recent.append(self._printed())
        return self.recent[self.rng.integers(len(self.recent))]

    def _heap(self, count: int) -> list[Array]:
        rng, looseness = self.rng, self.rng.choice((0.3, 1, 1.6))
        places = rng.normal(0, looseness, (count, 3)) * (18, 18, 0.25)
        return [rectangle(_MIDDLE + place[:2], WIDTH, HEIGHT, place[2]) for place in places]

    def _printed(self) -> tuple[Label, Array]:
        label, face = self.print_face()
        face = cv2.resize(face, self.printed, interpolation=cv2.INTER_AREA)
        return label, worn(face, self.rng) if self.rng.random() < 0.3 else face

    def _covers(self) -> list[Array]:
        """The cards that lie on this one, in its own pixels."""
        rng = self.rng
        manner, (side, end) = rng.random(), rng.integers(2, size=2) * 2 - 1
        if manner < 0.36:
            return []
        if manner < 0.7:  # a ribbon
            shift = side * rng.uniform(0.38, 0.7) * WIDTH, rng.normal(0, 9)
            return [rectangle(_MIDDLE + shift, WIDTH, HEIGHT, rng.normal(0, 0.06 + 0.1 * (manner < 0.42)))]
        if manner < 0.8:  # a fan
            shift = side * rng.uniform(0.28, 0.65) * WIDTH, end * rng.uniform(-5, 30)
            return [rectangle(_MIDDLE + shift, WIDTH, HEIGHT, side * end * rng.uniform(0.1, 0.55))]
        if manner < 0.87:  # a cascade
            shift = rng.normal(0, 16), end * rng.uniform(0.17, 0.75) * HEIGHT
            return [rectangle(_MIDDLE + shift, WIDTH, HEIGHT, rng.normal(0, 0.1))]
        while True:
            angles = rng.uniform(0, 2 * np.pi, rng.integers(1, 4))
            shifts = [np.array([np.cos(a) * WIDTH, np.sin(a) * HEIGHT]) * rng.uniform(0.6, 1.15) for a in angles]
            covers = [rectangle(_MIDDLE + shift, WIDTH, HEIGHT, rng.uniform(0, np.pi)) for shift in shifts]
            if np.max([polygon_mask(cover / 8, (25, 16)) for cover in covers], axis=0).mean() < 1 - _LEAST_SHOWN:
                return covers

    def _outline(self, covers: list[Array]) -> Array:
        """Where the detector might put the card. It errs most about the corners that are covered."""
        rng = self.rng
        error = WIDTH * (0.012, 0.025, 0.045, 0.075)[np.searchsorted((0.38, 0.76, 0.95), rng.random())]
        outline = rectangle(
            _MIDDLE - 0.5 + rng.normal(0, error, 2),
            WIDTH + rng.normal(0, 1.5 * error),
            HEIGHT + rng.normal(0, 2 * error),
            rng.normal(0, error / WIDTH),
        )
        for cover in covers[:1]:
            away = cover.mean(axis=0) - _MIDDLE
            far = np.argsort(CARD_QUAD @ away)[2:]
            outline[far] += away / np.linalg.norm(away) * rng.normal(0, 0.03 * WIDTH + error)
        return np.asarray(outline + rng.normal(0, 0.6 * error, (4, 2)))

    def _scene(self, beneath: list[Array], face: Array, covers: list[Array], view: Array) -> tuple[Array, Array]:
        rng = self.rng
        image, shown = self._table(), np.ones((2 * self.size[1], 2 * self.size[0]), np.float32)
        others = [self.recent[number][1] for number in rng.integers(len(self.recent), size=len(beneath + covers))]
        edge = rng.uniform(0, 1.2)
        others.insert(len(beneath), face)
        for picture, quad in zip(others, [*beneath, CARD_QUAD, *covers], strict=True):
            onto = homography(frame(*self.printed), transform_points(quad, view))
            alpha = cv2.warpPerspective(self.shape, onto, self.size)
            laid = cv2.warpPerspective(picture, onto, self.size, borderMode=cv2.BORDER_REPLICATE)
            image = cv2.blendLinear(laid, image, alpha, 1 - alpha)
            image = cv2.multiply(image, cv2.merge([1 - edge * alpha * (1 - alpha)] * 3), dtype=cv2.CV_8U)
        masked = [cover + rng.normal(0, 3.5, 2) + rng.normal(0, 1.5, (4, 2)) for cover in covers if rng.random() < 0.93]
        if rng.random() < (0.16 if covers else 0.36):
            masked += self._obstruct(image, view)
        for cover in masked:
            shown *= 1 - polygon_mask(2 * transform_points(cover, view), shown.shape)
        return image, self.window.shrunk(shown)

    def _table(self) -> Array:
        return self.tables[self.rng.integers(len(self.tables))].copy()

    def _obstruct(self, image: Array, view: Array) -> list[Array]:
        """A sticker or a chip, or from one side a thumb or a fold of cloth. Gives what the detector would mask."""
        rng, fill, kind = self.rng, self._table(), self.rng.random()
        angle = rng.uniform(0, 2 * np.pi)
        outwards = np.array([np.cos(angle), np.sin(angle)])
        if kind < 0.3:
            side = rng.uniform(20, 48)
            quad = rectangle(_MIDDLE + rng.normal(0, rng.choice((6, 24)), 2), side, side, rng.normal(0, 0.3))
            if rng.random() < 0.5:
                squares = rng.choice((15, 15, 240), (32, 22)).astype(np.uint8)
                fill[:] = cv2.resize(squares, self.size, interpolation=cv2.INTER_NEAREST)[..., None]
        elif kind < 0.75:
            fill = cv2.convertScaleAbs(some_skin(rng) * (1 + 0.08 * self._light()[..., None]))
            quad = rectangle(
                _MIDDLE + outwards * _MIDDLE * rng.uniform(0.1, 0.8) + outwards * 75, 150, rng.uniform(30, 55), angle
            )
        else:
            quad = rectangle(
                _MIDDLE + outwards * (_MIDDLE * rng.uniform(0, 0.8) + 75), 150, rng.uniform(60, 300), angle
            )
        cv2.copyTo(fill, polygon_mask(transform_points(quad, view), image.shape).astype(np.uint8), image)
        return [quad + outwards * rng.uniform(4, 25)] if kind > 0.3 and rng.random() < 0.6 else []

    def _light(self) -> Array:
        return self.lights[self.rng.integers(len(self.lights))]

    def _filmed(self, image: Array) -> Array:
        """Still moving or foreshortened, and grainy in poor light."""
        rng = self.rng
        motion = rng.choice((1, 2, 4)) * max(self.window.card_width / FACE.card_width, 1)
        image = smeared(image, complex(*rng.normal(0, motion, 2)))
        grain = cv2.blur(self.grain[rng.integers(len(self.grain))][..., 0], (2, 2)) * rng.uniform(0, 4) ** 2
        return cv2.add(image, cv2.merge([grain] * 3), dtype=cv2.CV_8U)

    def _photographed(self, image: Array) -> Array:
        rng = self.rng
        light = np.exp(self._light() * rng.uniform(0, 0.14))
        if rng.random() < 0.25:
            light *= 1 - np.clip((self._light() - 0.2) * rng.uniform(1, 12), 0, 1) * rng.uniform(0.15, 0.55)
        veil = np.full_like(light, rng.uniform(0, 0.45) ** 2 + 0.02)
        if rng.random() < 0.25:
            veil += np.clip(self._light() * 0.35, 0, rng.uniform(0.2, 0.7))
        lamp = np.exp(rng.normal(-0.25, 0.08, 3)).tolist()
        lit = cv2.multiply(255 - image, cv2.merge([1 - veil] * 3), dtype=cv2.CV_8U)
        lit = cv2.multiply(255 - lit, cv2.merge([light * share for share in lamp]), dtype=cv2.CV_8U)
        lit = cv2.LUT(lit, (255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(0.1, 0.22))).astype(np.float32))
        if rng.random() < 0.03:
            lit = cv2.cvtColor(cv2.cvtColor(lit, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
        if rng.random() < 0.08:
            lit = smeared(lit, complex(*rng.normal(0, 2.2, 2)))
        softest = (0.4, 0.55, 0.8, 1.25)[rng.integers(4)]
        blurred = cv2.GaussianBlur(lit, (7, 7), rng.uniform(0.2, softest), sigmaY=rng.uniform(0.2, softest))
        lit = cv2.addWeighted(lit, 1.6, blurred, -0.6, 0) if rng.random() < 0.2 else blurred
        return cv2.scaleAdd(self.grain[rng.integers(len(self.grain))], rng.uniform(0, 4), lit).clip(0, 255)
