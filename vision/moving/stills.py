"""Picks the frames that are worth reading, from a small copy of each. static/live/stills.js does the same on a phone.

A hand is nearly always moving somewhere, so the whole picture is seldom still. A frame is taken when some patch of
paper has changed since the last one, and has come to rest. A card that was caught just before it landed hardly changes
any more, so a frame is also taken when the paper that was moving in the last one has slowed.
"""

import cv2
import numpy as np

from sweepkeeper.vision.geometry import Array

FRAME_SIDE = 640
THUMB_SIDE = 64

_PATCH = 8  # pixels of the thumb
_CHANGED = 0.07  # the mean difference in a patch, as a share of the paper's lightness
_AT_REST = 0.3  # of that change, which the last frame alone may have made
_SLOWED = 0.65  # of its motion in the last frame that was taken
_PAPER = 0.4  # of the lightest patch
_DIMMEST = 40  # of 255, or noise in the dark would pass for change
_SOONEST, _RESTLESS, _LATEST = 0.095, 0.24, 0.95  # seconds between frames: at least, once paper moved, and at most


def thumb_of(frame: Array) -> Array:
    """Lightness as paper has it: the least of the three colours, in which skin, cloth and print are all dark."""
    small = cv2.resize(frame, (2 * THUMB_SIDE,) * 2, interpolation=cv2.INTER_LINEAR)
    blue, green, red = cv2.split(cv2.resize(small, (THUMB_SIDE,) * 2, interpolation=cv2.INTER_AREA))
    return np.asarray(np.minimum(np.minimum(blue, green), red))


class Stills:
    def __init__(self) -> None:
        self._taken = self._before = np.zeros((THUMB_SIDE, THUMB_SIDE), np.float32)
        self._taken_at, self._caught, self._has_stirred = -np.inf, _patches(self._taken), False

    def offer(self, thumb: Array, seconds: float) -> bool:
        """Whether to read this frame."""
        now, before, waited = thumb.astype(np.float32), self._before, seconds - self._taken_at
        self._before = now
        lightness, change, motion = _patches(now), _patches(abs(now - self._taken)), _patches(abs(now - before))
        paper = max(lightness.max(), _DIMMEST)
        is_paper = lightness > _PAPER * paper
        changed = is_paper & (change > _CHANGED * paper)
        self._has_stirred |= bool(changed.any())  # the next card may look much like the last, once it has landed
        if waited < _SOONEST:
            return False
        has_landed = 2 * change[changed & (motion < _AT_REST * change)].sum() > change[changed].sum()
        has_slowed = motion[self._caught > 0].sum() < _SLOWED * self._caught.sum()
        if has_landed or has_slowed or waited > (_RESTLESS if self._has_stirred else _LATEST):
            self._taken, self._taken_at, self._has_stirred = now, seconds, False
            self._caught = motion * (is_paper & (motion > _CHANGED * paper))
            return True
        return False


def _patches(thumb: Array) -> Array:
    across = THUMB_SIDE // _PATCH
    return np.asarray(thumb.reshape(across, _PATCH, across, _PATCH).sum(axis=3).sum(axis=1) / _PATCH**2)
