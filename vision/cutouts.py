"""Makes each crop show which card it is of, by dimming its neighbours."""

from dataclasses import replace

import cv2
import numpy as np

from sweepkeeper.vision.detections import Detection
from sweepkeeper.vision.geometry import polygon_mask
from sweepkeeper.vision.photo import decode_jpeg, encode_jpeg

_DIMMED = 0.45  # of its brightness
_FEATHER = 1.5  # pixels
_QUALITY = 80


def with_covers_dimmed(detection: Detection) -> Detection:
    """The reader's last stage, as those before it judge sharpness and ink from the crops."""
    if not detection.covers:
        return detection
    crop = decode_jpeg(detection.crop)
    masks = [polygon_mask(np.array(cover) * crop.shape[1::-1], crop.shape) for cover in detection.covers]
    covered = cv2.GaussianBlur(np.max(masks, axis=0), (0, 0), _FEATHER)
    dimmed = crop * (1 - (1 - _DIMMED) * covered)[..., None]
    return replace(detection, crop=encode_jpeg(dimmed.astype(np.uint8), _QUALITY), covers=())
