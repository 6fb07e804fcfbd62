"""The phone: where it stands, how it shakes, what light it has, and which frames it gives."""

from functools import cache

import cv2
import numpy as np

from sweepkeeper.tests.dealing.painting import smeared
from sweepkeeper.tests.dealing.space import Lens
from sweepkeeper.tests.vision.packs.tabletop import bare_table
from sweepkeeper.vision.training.rendering.materials import Materials
from sweepkeeper.vision.training.rendering.tables import cloth

LENGTHS = {"near": (0.58, 0.7), "middle": (0.46, 0.58), "far": (0.36, 0.46)}  # of a card, in short sides of the frame
SHAKE_ROOM = 32  # pixels round the frame
TEXTURE = 640  # pixels, for four card lengths
NOISE = 16  # the middle of the noise, which is kept in bytes


@cache
def _noise(spread):
    """Each frame takes another window of this. It is coarse and grey, as a phone's is after denoising."""
    grains = np.random.default_rng(0).normal(NOISE, spread, (360, 360)).clip(0, 2 * NOISE).astype(np.uint8)
    return cv2.cvtColor(cv2.resize(grains, None, fx=2, fy=2), cv2.COLOR_GRAY2BGR)


class Wander:
    """A few numbers that each drift smoothly between about -1 and 1."""

    def __init__(self, rng, count, slowest, quickest):
        self.rates = np.array([[rng.scale(slowest, quickest) for _ in range(4)] for _ in range(count)])
        self.phases = np.array([[rng.random() for _ in range(4)] for _ in range(count)])
        self.weights = (1 / self.rates) / (1 / self.rates).sum(axis=1, keepdims=True)

    def at(self, seconds):
        return (self.weights * np.sin(2 * np.pi * (self.rates * seconds + self.phases))).sum(axis=1)


class Phone:
    def __init__(self, rng, variety, reach):
        """`reach` is how far from the origin the phone is carried, across and down."""
        self.rng, self.variety, self.size = rng, variety, np.array(variety.shape)
        length = rng.uniform(*LENGTHS[variety.distance]) * min(variety.shape)
        slant = {"held": rng.uniform(0, 28), "propped": rng.uniform(42, 48), "above": rng.uniform(0, 6)}[variety.phone]
        if variety.gesture == "spread":
            length, slant = max(0.8 * length, 130), slant / 8
        room = SHAKE_ROOM + 1.15 * length * np.array(reach) if variety.phone == "held" else np.zeros(2)
        self.canvas = self.size + 2 * room.astype(int)
        self.off_centre = np.array([rng.uniform(-0.08, 0.08), rng.uniform(-0.08, 0.08)]) * self.size
        self.lens = Lens(length, np.radians(slant), tuple(self.canvas / 2 + self.off_centre))
        self.shake, self.unsteadiness = Wander(rng, 4, 0.15, 5), rng.uniform(0.3, 1) * np.array([20, 20, 1.5, 0.025])
        self.shutter = rng.uniform(1 / 50, 1 / 30) if variety.light == "dim" else rng.scale(1 / 200, 1 / 50)
        self.gain = rng.uniform(0.5, 0.7) if variety.light == "dim" else rng.uniform(0.92, 1.12)
        self.exposure, self.swing = Wander(rng, 1, 0.15, 1.2), 0.35 if variety.light == "changing" else 0.04
        self.noise, self.light = _noise(4 if variety.light == "dim" else 1.8), self._light()

    def _light(self):
        """Uneven, and warm or cold."""
        warmth = self.rng.uniform(-0.08, 0.22)
        cast = np.array([1 - warmth, 1 - warmth / 3, 1]) / max(1, 1 - warmth)
        patches = 1 - np.minimum(np.abs(self.rng.noise(3, 3, 1)), 2) * self.rng.uniform(0.02, 0.14)
        return cv2.resize(np.uint8(255 * patches * cast), self.variety.shape)

    def table(self):
        rng, kind = self.rng, self.variety.table
        if kind == "café":
            texture = bare_table(np.random.default_rng(rng.getrandbits(32)), (TEXTURE, TEXTURE))
        elif kind == "cloth":
            texture = cloth(rng, Materials(), TEXTURE, TEXTURE)
        else:
            grey = rng.uniform(195, 222) if kind == "white" else rng.uniform(18, 40)
            texture = cv2.cvtColor(np.uint8(grey + 2 * rng.clouds(TEXTURE, TEXTURE, 40)), cv2.COLOR_GRAY2BGR)
        laid = np.vstack([cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), 4 / TEXTURE), (0, 0, 1)])
        texture = cv2.cvtColor(cv2.blur(texture, (2, 2)), cv2.COLOR_BGR2BGRA)
        seen = self.lens.of_the_table() @ laid
        return cv2.warpPerspective(texture, seen, self.canvas.tolist(), borderMode=cv2.BORDER_REFLECT)

    def times(self, length):
        """Of the frames that arrive."""
        rng, drops, seconds = self.rng, self.variety.drops, 0
        while seconds < length:
            yield seconds
            lost = rng.randint(1, 2) if drops != "none" and rng.happens(0.06) else 0
            if drops == "stalls" and rng.happens(0.4 / self.variety.rate):
                lost = round(rng.uniform(0.1, 0.2) * self.variety.rate)
            seconds += (1 + lost) / self.variety.rate

    def film(self, canvas, seconds, opened, closed):
        if self.variety.phone == "held":
            before, view = self._view(seconds - self.shutter, opened.aim), self._view(seconds, closed.aim)
            middle = (*(self.lens.pixels(np.array([[*closed.aim, 0]]))[0]), 1)
            canvas = cv2.warpAffine(canvas, view, self.variety.shape, borderMode=cv2.BORDER_REPLICATE)
            smeared(canvas, (view - before) @ middle)
        frame = cv2.cvtColor(canvas, cv2.COLOR_BGRA2BGR)
        gain = self.gain * (1 + self.swing * self.exposure.at(seconds)[0])
        cv2.multiply(frame, self.light, frame, scale=gain / 255)
        noise = self.noise[self.rng.randrange(80) :, self.rng.randrange(80) :][: frame.shape[0], : frame.shape[1]]
        return cv2.addWeighted(frame, 1, noise, 1, -NOISE, frame)

    def _view(self, seconds, aim):
        """From the canvas to the frame."""
        x, y, degrees, zoom = self.shake.at(seconds) * self.unsteadiness
        over = self.lens.pixels(np.array([[*aim, 0]]))[0]
        view = cv2.getRotationMatrix2D(over.tolist(), degrees, 1 + zoom)
        view[:, 2] += self.size / 2 + self.off_centre - over + (x, y)
        return view
