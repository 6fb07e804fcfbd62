"""Scenes for the deal detector: frames of a film, in which cards are dealt, thumbed through or passed over."""

import cv2
import numpy as np

from sweepkeeper.vision.geometry import Array, rectangle
from sweepkeeper.vision.training.rendering import face_layouts
from sweepkeeper.vision.training.rendering.face_scenes import SceneRenderer
from sweepkeeper.vision.training.rendering.face_table import DRAWN, SIDE, FaceScene, Table, smeared

_PACKS = 0.35, 0.3, 0.2, 0.15  # scanned, indexed, plain and numerals
_PALE, _EDGED = 0.22, 0.2  # of the scenes


class FilmRenderer(SceneRenderer):
    def scene(self) -> FaceScene:
        rng, kind = self.rng, self.rng.random()
        table = self._dealt(glared=0.05) if kind < 0.55 else self._thumbed() if kind < 0.67 else self._passed_over()
        motion = rng.choice((0, 0.02, 0.06) if kind > 0.67 else (0, 0, 0.03)) * table.width
        table.image = smeared(table.image, complex(*rng.normal(0, motion, 2)))
        scene = self._seen(table)
        grain = cv2.GaussianBlur(rng.standard_normal((SIDE, SIDE), np.float32), (3, 3), rng.uniform(0.3, 0.7))
        scene.image[:] = cv2.add(scene.image, cv2.merge([grain * 12 * rng.random() ** 2] * 3), dtype=cv2.CV_8U)
        if rng.random() < _EDGED:
            self._cut_off(scene)
        return scene

    def _near(self, slant: float) -> Table:
        """In poor light a white or a checked cloth is as pale as the cards."""
        rng, table = self.rng, super()._near(slant)
        if rng.random() < _PALE:
            pattern = (table.image - table.image.mean(axis=(0, 1))) * rng.choice((0.05, 0.2, 0.6))
            shade = table.paper * rng.uniform(0.72, 1.02) + rng.normal(0, rng.choice((2, 10)), 3)
            table.image = (pattern + shade).clip(0, 255).astype(np.uint8)
        return table

    def _thumbed(self) -> Table:
        """A packet in each hand, with a thumb on it."""
        rng, faces, table = self.rng, self._faces(_PACKS), self._near(self._slant(0.4))
        middle, arm = complex(*rng.normal(0, 25, 2)), np.exp(1j * rng.uniform(0, 2 * np.pi))
        for at in middle, middle + table.length * rng.uniform(0.7, 1.7) * arm * np.exp(1j * rng.uniform(1, 1.7)):
            table.lay_faces(face_layouts.heap(rng, at, table.width, 3), faces)
            turned = arm * np.exp(1j * rng.normal(0, 0.6))
            table.reach(at + turned * table.length * rng.uniform(0.1, 0.45), turned, int(rng.integers(3)))
        return table

    def _passed_over(self) -> Table:
        rng, table = self.rng, self._near(self._slant(0.1))
        if rng.random() < 0.25:
            table.lay_backs(
                face_layouts.heap(rng, complex(*rng.normal(0, 90, 2)), table.width, 4), self._one_of(self.backs)
            )
        layout = (face_layouts.ribbons, face_layouts.rows, face_layouts.strewn)[rng.choice(3, p=(0.5, 0.35, 0.15))]
        table.lay_faces(layout(rng, table.width, table.length), self._faces(_PACKS))
        return table

    def _cut_off(self, scene: FaceScene) -> None:
        """By the edge of the frame, beyond which the reader fills in a dark grey, or black once it has levelled."""
        rng = self.rng
        angle = rng.uniform(0, 2 * np.pi) if rng.random() < 0.4 else rng.integers(4) * np.pi / 2
        middle = SIDE / 2 + (DRAWN / 2 + SIDE * rng.uniform(0.1, 0.42)) * np.array([np.cos(angle), np.sin(angle)])
        beyond: Array = rectangle(middle, DRAWN, DRAWN, angle).astype(np.int32)
        cv2.fillConvexPoly(scene.image, beyond, (float(rng.choice((0, scene.image.max() / 4))),) * 3)
        cv2.fillConvexPoly(scene.owners, beyond, (0,))
