"""Where things are. A card is one unit long, the heap is at the origin, x is right, y is down and z is up."""

from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

FOCAL_LENGTH = 490  # pixels: a phone's main camera, at 640 on the long side
FACE_DOWN = np.pi
_CORNERS = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])


def pose(place=(0, 0), z=0, angle=0, flip=0):
    """`flip` turns a card over about its long axis. A hand's `angle` points up its arm."""
    return np.array([*place, z, angle, flip], float)


def towards(angle):
    return np.array([np.cos(angle), np.sin(angle)])


class Placed(NamedTuple):
    card: object  # None where only its back will ever show
    pose: np.ndarray


@dataclass(frozen=True)
class Moment:
    lying: tuple = ()  # cards at rest, from the lowest
    moving: list = field(default_factory=list)  # cards above them
    hands: list = field(default_factory=list)  # the pose of each thumb's tip
    aim: tuple = (0, 0)  # the place that the phone is over


def corners(at, width):
    """Of a card at this pose, clockwise from the top left of its face. No corner sinks into the table."""
    x, y, z, angle, flip = at
    across, along = _CORNERS[:, :1] * width, _CORNERS[:, 1:]
    flat = across * np.cos(flip) * towards(angle) + along * towards(angle + np.pi / 2) + (x, y)
    return np.hstack([flat, z + across * np.sin(flip) + abs(np.sin(flip)) * width / 2])


@dataclass(frozen=True)
class Lens:
    """A pinhole that looks at the origin, which it shows at the pixel `centre`."""

    length: float  # of a card there, in pixels
    slant: float
    centre: tuple

    def scale(self, points):
        """Pixels to a unit, at each point. What is about to touch the phone grows no more."""
        distance = FOCAL_LENGTH / self.length
        depth = distance - points[:, 1] * np.sin(self.slant) - points[:, 2] * np.cos(self.slant)
        return FOCAL_LENGTH / np.maximum(depth, 0.4 * distance)

    def pixels(self, points):
        seen = points[:, :2] * (1, np.cos(self.slant)) - points[:, 2:] * (0, np.sin(self.slant))
        return np.float32(seen * self.scale(points)[:, None] + self.centre)

    def of_the_table(self):
        """The homography from the table to the picture."""
        return cv2.getPerspectiveTransform(np.float32(_CORNERS), self.pixels(np.c_[_CORNERS, np.zeros(4)]))
