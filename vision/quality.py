"""Says why a photo is hard to read, so that the player can take a better one."""

import cv2
import numpy as np

from sweepkeeper.vision.detections import Detection, Flaw
from sweepkeeper.vision.photo import decode_jpeg, shrunk

# Where photos that were darkened, blurred or shrunk step by step began to lose cards.
_DARKEST_PAPER = 45  # of 255
_SOFTEST_PRINT = 0.125  # the share of a crop's contrast that its steepest edges climb in one pixel
_SOFTEST_PHOTO = 0.09  # the same for a whole photo at 1,000 pixels, when no card was detected
_SMALLEST_OUTLINE = 19  # pixels: an index whose rank is 8 high

_NEAR_EDGE = 0.2  # of an outline's height


def is_dark(image: cv2.typing.MatLike) -> bool:
    return bool(np.percentile(image[::16, ::16].max(axis=2), 99.5) < _DARKEST_PAPER)


def flaws_of(image: cv2.typing.MatLike, detections: list[Detection]) -> tuple[Flaw, ...]:
    if is_dark(image):
        return ("dark",)
    cards = [detection for detection in detections if sum(detection.probabilities.values()) > 0.5]
    if not cards:
        grey = cv2.cvtColor(shrunk(image, 1000), cv2.COLOR_BGR2GRAY)
        return ("blurred",) if _sharpness(grey) < _SOFTEST_PHOTO else ()
    frame = np.array(image.shape[1::-1])
    outlines = np.array([card.outlines[0] for card in cards]) * frame
    heights = np.linalg.norm(outlines[:, 3] - outlines[:, 0], axis=1)
    crops = (decode_jpeg(card.crop, cv2.IMREAD_GRAYSCALE) for card in cards[:: 1 + len(cards) // 8])
    flaws: list[Flaw] = []
    if np.median(heights) < _SMALLEST_OUTLINE:
        flaws.append("far")
    elif np.median([_sharpness(crop) for crop in crops]) < _SOFTEST_PRINT:
        flaws.append("blurred")
    # A card with another corner in sight is whole enough, and so is one that fills the frame alone.
    margins = np.minimum(outlines, frame - outlines).min(axis=(1, 2))
    lone = np.array([len(card.outlines) == 1 for card in cards])
    if len(cards) > 1 and (lone & (margins < np.minimum(_NEAR_EDGE * heights, 0.01 * frame.max()))).any():
        flaws.append("cut-off")
    return tuple(flaws)


def _sharpness(grey: cv2.typing.MatLike) -> float:
    """1 where there is too little contrast to tell."""
    darkest, lightest = np.percentile(grey[::2, ::2], [1, 99])
    slopes = cv2.magnitude(cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)) / 8
    return float(np.percentile(slopes[::2, ::2], 99.7) / (lightest - darkest)) if lightest - darkest > 35 else 1.0
