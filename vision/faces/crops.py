"""A face, or one end of it, as a network takes it: flattened, its paper made white, and what covers it made grey."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from sweepkeeper.vision.geometry import SQUARE, Array, homography, transform_points


@dataclass(frozen=True)
class Window:
    """The part of a card that a network sees, in shares of its width and length. It takes in the card's edges."""

    size: tuple[int, int]
    start: tuple[float, float]
    end: tuple[float, float]
    most_tint: float = 0.5  # that is put down to the lamp. Beyond it, the card itself is coloured

    @property
    def card_width(self) -> float:
        return self.size[0] / (self.end[0] - self.start[0])

    def on(self, quad: Array) -> Array:
        return transform_points(SQUARE * np.subtract(self.end, self.start) + self.start, homography(SQUARE, quad))

    def shrunk(self, picture: Array) -> Array:
        return cv2.resize(picture, self.size, interpolation=cv2.INTER_AREA)

    def prepared(self, crop: Array, shown: Array) -> Array:
        """Channel × row × column. `shown` is 1 where a pixel is this card's own, and 0 where it is covered."""
        inner = np.s_[5:-5:3, 5:-5:3]
        own = crop[inner][shown[inner] > 0.5].astype(np.float32)
        paper = np.full(3, 255, np.float32)
        if len(own) >= 12:
            brightest = np.argsort(np.minimum(np.minimum(own[:, 0], own[:, 1]), own[:, 2]))[-len(own) // 6 :]
            paper = np.maximum(own[brightest].mean(axis=0), 30)
            paper = np.maximum(paper, (1 - self.most_tint) * paper.max())
        levels = np.ascontiguousarray(crop.transpose(2, 0, 1), np.float32) * (4 / paper)[:, None, None]
        return np.asarray((np.minimum(levels, 4.6) - 2) * shown, np.float32)


FACE = Window((64, 96), (-0.05, -0.03), (1.05, 1.03))
END = Window((176, 64), (-0.1, -0.07), (1.1, 0.21))
HALF = Window((128, 96), (-0.12, -0.09), (1.12, 0.52))
IN_COLOUR = replace(FACE, most_tint=0)  # the brightest part of a children's card need not be white
PORTRAIT = replace(IN_COLOUR, size=(32, 48))
