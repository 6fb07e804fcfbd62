"""Makes each crop show which card it is of, by lighting it evenly and dimming its neighbours."""

from dataclasses import replace

import cv2
import numpy as np

from sweepkeeper.vision.detections import Detection
from sweepkeeper.vision.geometry import polygon_mask
from sweepkeeper.vision.photo import decode_jpeg, encode_jpeg

_DIMMED = 0.45  # of its brightness
_PAPER, _MOST_GAIN = 235, 2
_FEATHER = 1.5  # pixels
_QUALITY = 80


def with_covers_dimmed(detection: Detection) -> Detection:
    """The reader's last stage, as those before it judge sharpness and ink from the crops."""
    crop = decode_jpeg(detection.crop)
    masks = [polygon_mask(np.array(cover) * crop.shape[1::-1], crop.shape) for cover in detection.covers]
    covered = cv2.GaussianBlur(np.max([np.zeros(crop.shape[:2], np.float32), *masks], axis=0), (0, 0), _FEATHER)
    gain = np.clip(_PAPER / max(np.percentile(crop[::4, ::4], 90), 1), 1, _MOST_GAIN)
    dimmed = np.minimum(crop * (gain * (1 - (1 - _DIMMED) * covered))[..., None], 255)
    return replace(detection, crop=encode_jpeg(dimmed.astype(np.uint8), _QUALITY), covers=())
