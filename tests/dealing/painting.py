"""Paints moments. The cards at rest are kept as one picture, and what moves is drawn only where it is.

Pictures are BGRA with the colour multiplied by the alpha, so that a layer can be smeared like any picture.
"""

from functools import cache

import cv2
import numpy as np

from sweepkeeper.tests.dealing.space import corners, towards
from sweepkeeper.vision.training.rendering.extras import back
from sweepkeeper.vision.training.rendering.materials import Materials

RIM = 5  # pixels round a sprite, for the card's own shadow
SHADOW_CELL = 8  # pixels
SKINS = (150, 175, 225), (125, 155, 205), (95, 130, 180), (60, 85, 130), (45, 60, 90)
# Strokes from the tip of the thumb: along the arm and across it, at either end, and the width. The last is a sleeve.
LIMBS = np.array(
    [
        (0.42, -0.62, 0.85, -0.50, 0.17),
        (0.30, -0.48, 0.80, -0.40, 0.18),
        (0.20, -0.32, 0.75, -0.28, 0.19),
        (0.85, -0.22, 1.20, -0.18, 0.74),
        (0.08, 0.00, 0.42, 0.12, 0.20),
        (0.42, 0.12, 0.90, 0.04, 0.25),
        (1.30, -0.18, 2.00, -0.12, 0.58),
        (2.00, -0.12, 4.50, 0.10, 0.75),
    ]
)


def smeared(picture, motion):
    """Blurred along a motion in pixels, by averaging with ever closer copies. Changes the picture."""
    height, width = picture.shape[:2]
    step = np.clip(motion, -min(height, width), min(height, width)) / 2
    while np.abs(step).max() >= 0.75:
        x, y = np.rint(step).astype(int)
        here = picture[max(y, 0) : height + min(y, 0), max(x, 0) : width + min(x, 0)]
        there = picture[max(-y, 0) : height + min(-y, 0), max(-x, 0) : width + min(-x, 0)]
        here[:] = cv2.addWeighted(here, 0.5, there, 0.5, 0)
        step = step / -2  # to and fro, so that the picture stays about where it was
    return picture


def _region(canvas, points, margin):
    """The part of the canvas round these pixels, and its corner."""
    left, top = np.maximum(points.min(axis=0) - margin, 0).astype(int)
    right, bottom = np.maximum(points.max(axis=0) + margin, 0).astype(int)
    return canvas[top:bottom, left:right], np.float32((left, top))


def _darken(region, shade):
    cv2.multiply(region, cv2.cvtColor(255 - shade, cv2.COLOR_GRAY2BGRA), region, scale=1 / 255)


def _cover(region, layer):
    _darken(region, cv2.extractChannel(layer, 3))
    cv2.add(region, layer, region)


class Painter:
    def __init__(self, rng, light, pack, lens, table):
        self.pack, self.lens, self.table, self.width = pack, lens, table, pack.width
        self._lying, self._settled = (), table.copy()
        self.back = back(rng, Materials(), 320, round(320 * self.width)).picture
        self.softness, self.edge = rng.uniform(0.4, 1.0), rng.uniform(0.2, 0.5)
        self.skin, self.sleeve = np.multiply(rng.choice(SKINS), rng.uniform(0.9, 1.05)), np.array(rng.colour(20, 235))
        self.limbs = LIMBS * rng.uniform(0.8, 1.05) * np.where([0, 1, 0, 1, 0], rng.choice((-1, 1)), 1)
        self.shade = rng.uniform(0.35, 0.55) if light == "shadows" else rng.uniform(0.08, 0.25)
        self.fall = towards(rng.uniform(0, 2 * np.pi)) * rng.uniform(0.5, 2 if light == "shadows" else 1)
        self.sheen = 0.55 if light == "sheen" else 0
        self._seed, self._sprite = rng.getrandbits(32), cache(self._drawn_sprite)

    def paint(self, opened, closed):
        """The picture between these two moments. It is the painter's own, and must not be changed."""
        canvas = self._at_rest(closed.lying)
        if closed.moving or closed.hands:
            canvas = canvas.copy()
            self._shadows(canvas, closed)
        for before, (card, at) in zip(opened.moving, closed.moving, strict=True):
            self._card(canvas, card, at, self._motion(before.pose, at))
        for before, at in zip(opened.hands, closed.hands, strict=True):
            self._hand(canvas, at, self._motion(before, at))
        return canvas

    def _motion(self, before, after):
        start, end = self.lens.pixels(np.array([before[:3], after[:3]]))
        return end - start

    def _at_rest(self, lying):
        kept = len(self._lying)
        if kept > len(lying) or any(old is not new for old, new in zip(self._lying, lying, strict=False)):
            kept, self._settled = 0, self.table.copy()
        for card, at in lying[kept:]:
            self._card(self._settled, card, at, np.zeros(2))
        self._lying = lying
        return self._settled

    def _drawn_sprite(self, card):
        rng = np.random.default_rng([self._seed, *str(card).encode()])
        size = round(1.1 * self.lens.length * self.width), round(1.1 * self.lens.length)
        face = cv2.resize(self.back if card is None else self.pack.picture(card), size, interpolation=cv2.INTER_AREA)
        face = cv2.rotate(face, cv2.ROTATE_180) if rng.random() < 0.5 else face
        face = cv2.convertScaleAbs(face, alpha=rng.uniform(0.84, 0.9), beta=12)
        if self.sheen and rng.random() < 0.4:
            sheen = cv2.resize(rng.random((3, 2), np.float32) ** 2 * self.sheen, size, interpolation=cv2.INTER_LINEAR)
            face = cv2.blendLinear(face, np.full_like(face, 255), 1 - sheen, sheen)
        face = cv2.copyMakeBorder(cv2.cvtColor(face, cv2.COLOR_BGR2BGRA), *[RIM] * 4, cv2.BORDER_CONSTANT)
        shape, radius = np.zeros(face.shape[:2], np.uint8), size[0] // 18
        inset = RIM + radius
        cv2.rectangle(shape, (inset, inset), (shape.shape[1] - 1 - inset, shape.shape[0] - 1 - inset), 255, 2 * radius)
        shape[inset:-inset, inset:-inset] = 255
        face = cv2.copyTo(face, shape)
        face[..., 3] = np.maximum(shape, cv2.convertScaleAbs(cv2.blur(shape, (RIM, RIM)), alpha=2 * self.edge))
        return cv2.GaussianBlur(face, (5, 5), self.softness)

    def _card(self, canvas, card, at, motion):
        quad = self.lens.pixels(corners(at, self.width))
        area = cv2.contourArea(quad, oriented=True)
        region, corner = _region(canvas, quad, 2 * RIM + np.abs(motion) / 2)
        if region.size and abs(area) > 50:
            sprite = self._sprite(card if area > 0 else None)
            height, width = sprite.shape[:2]
            flat = np.float32([(RIM, RIM), (width - RIM, RIM), (width - RIM, height - RIM), (RIM, height - RIM)])
            warp = cv2.getPerspectiveTransform(flat, quad - corner)
            _cover(region, smeared(cv2.warpPerspective(sprite, warp, region.shape[1::-1]), motion))

    def _joints(self, at):
        """The ends of each stroke of a hand. The arm rises from the table."""
        ends = self.limbs[:, :4].reshape(-1, 2)
        flat = at[:2] + ends[:, :1] * towards(at[3]) + ends[:, 1:] * towards(at[3] + np.pi / 2)
        return np.c_[flat, at[2] + 0.16 * np.minimum(ends[:, 0], 2)]

    def _strokes(self, joints):
        pixels = self.lens.pixels(joints).reshape(-1, 2, 2)
        return pixels, self.limbs[:, 4] * self.lens.scale(joints[::2])

    def _hand(self, canvas, at, motion):
        """Drawn at half size, since it is out of focus."""
        strokes, thicknesses = self._strokes(self._joints(at))
        region, corner = _region(canvas, strokes.reshape(-1, 2), thicknesses.max() / 2)
        if min(region.shape[:2]) < 4:
            return
        layer = np.zeros((region.shape[0] // 2, region.shape[1] // 2, 4), np.uint8)
        colours = [self.skin] * (len(strokes) - 1) + [self.sleeve]
        for share, light in (1, 0.72), (0.75, 0.92), (0.35, 1):
            for ends, thickness, colour in zip(np.int32((strokes - corner) / 2), thicknesses, colours, strict=True):
                cv2.line(layer, *ends, (*(colour * light), 255), max(round(share * thickness / 2), 1))
        x, y, width, height = cv2.boundingRect(cv2.extractChannel(layer, 3))
        if width:
            x, y = max(x - 6, 0), max(y - 6, 0)
            layer = smeared(cv2.blur(layer[y : y + height + 12, x : x + width + 12], (3, 3)), motion / 2)
            layer = cv2.resize(layer, None, fx=2, fy=2)
            _cover(region[2 * y : 2 * y + layer.shape[0], 2 * x : 2 * x + layer.shape[1]], layer)

    def _shadows(self, canvas, moment):
        def fallen(points):
            return np.c_[points[:, :2] + points[:, 2:] * self.fall, np.zeros(len(points))]

        shade = np.zeros(np.array(canvas.shape[:2]) // SHADOW_CELL, np.uint8)
        for _, at in moment.moving:
            outline = self.lens.pixels(fallen(corners(at, self.width)))
            cv2.fillConvexPoly(shade, np.int32(outline / SHADOW_CELL), 255 * self.shade)
        for at in moment.hands:
            for ends, thickness in zip(*self._strokes(fallen(self._joints(at))), strict=True):
                cv2.line(shade, *np.int32(ends / SHADOW_CELL), 255 * self.shade, max(int(thickness / SHADOW_CELL), 1))
        shade = cv2.blur(shade, (3, 3))
        x, y, width, height = cv2.boundingRect(shade)
        if width:
            shade = cv2.resize(shade[y : y + height, x : x + width], None, fx=SHADOW_CELL, fy=SHADOW_CELL)
            _darken(canvas[SHADOW_CELL * y :, SHADOW_CELL * x :][: shade.shape[0], : shade.shape[1]], shade)
