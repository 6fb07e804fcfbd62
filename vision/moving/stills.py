"""Picks the frames that are worth reading, from a small copy of each. static/live/stills.js does the same on a phone.

A hand is nearly always moving somewhere, so the whole picture is seldom still. A frame is taken when some patch of
paper has changed since the last one, and has come to rest, or else when the whole picture has calmed.
"""

import cv2
import numpy as np

from sweepkeeper.vision.geometry import Array

FRAME_SIDE = 640
THUMB_SIDE = 64

_PATCH = 8  # pixels of the thumb
_CHANGED = 0.07  # the mean difference in a patch, as a share of the paper's lightness
_AT_REST = 0.3  # of that change, which the last frame alone may have made
_CALM = 0.2  # of the most motion since the last frame that was taken, squared
_PAPER = 0.4  # of the lightest patch
_DIMMEST = 40  # of 255, or noise in the dark would pass for change
_SOONEST, _RESTLESS, _LATEST = 0.095, 0.29, 0.95  # seconds between frames: at least, while paper moves, and at most


def thumb_of(frame: Array) -> Array:
    """Lightness as paper has it: the least of the three colours, in which skin, cloth and print are all dark."""
    small = cv2.resize(frame, (2 * THUMB_SIDE,) * 2, interpolation=cv2.INTER_LINEAR)
    blue, green, red = cv2.split(cv2.resize(small, (THUMB_SIDE,) * 2, interpolation=cv2.INTER_AREA))
    return np.asarray(np.minimum(np.minimum(blue, green), red))


class Stills:
    def __init__(self) -> None:
        self._taken = self._before = np.zeros((THUMB_SIDE, THUMB_SIDE), np.float32)
        self._taken_at, self._most_motion = -np.inf, 0.0

    def offer(self, thumb: Array, seconds: float) -> bool:
        """Whether to read this frame."""
        now, before, waited = thumb.astype(np.float32), self._before, seconds - self._taken_at
        self._before = now
        lightness, change, motion = _patches(now), _patches(abs(now - self._taken)), _patches(abs(now - before))
        self._most_motion = max(self._most_motion, moving := float((motion**2).sum()))
        if waited < _SOONEST:
            return False
        paper = max(lightness.max(), _DIMMEST)
        changed = (change > _CHANGED * paper) & (lightness > _PAPER * paper)
        at_rest = changed & (motion < _AT_REST * change)
        has_landed = 2 * change[at_rest].sum() > change[changed].sum()
        has_calmed = changed.any() and waited > 2 * _SOONEST and moving < _CALM * self._most_motion
        if has_landed or has_calmed or waited > (_RESTLESS if changed.any() else _LATEST):
            self._taken, self._taken_at, self._most_motion = now, seconds, 0
            return True
        return False


def _patches(thumb: Array) -> Array:
    across = THUMB_SIDE // _PATCH
    return np.asarray(thumb.reshape(across, _PATCH, across, _PATCH).sum(axis=3).sum(axis=1) / _PATCH**2)
