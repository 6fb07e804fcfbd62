"""A plain deal in good light, for tests that judge the pages and not the reader."""

from functools import cache

import cv2
import numpy as np

from sweepkeeper.scorer.cards import Card
from sweepkeeper.tests.dealing.files import FRAME_RATE
from sweepkeeper.vision.training.rendering.materials import Materials
from sweepkeeper.vision.training.rendering.printing import InventedPack
from sweepkeeper.vision.training.rendering.rng import Rng

BAIZE, SKIN = (62, 104, 44), (125, 155, 205)
CARRIED, LET_GO = 0.35, 0.2  # shares of a card's time in which the hand brings it, and leaves


@cache
def indexed(card):
    """A French-suited face with corner indices."""
    return InventedPack(Rng(1), Materials()).face(card, 420).picture


def clear_deal(codes, cards_a_second=2, *, glare="", design=indexed, size=(480, 640), before=0.5, after=1.0):
    """The frames, 30 a second, of these cards being dealt on to a heap. A code may come twice.

    The cards named in `glare` are hidden by a lamp's reflection. `design` gives a card's picture: `drawn.faces().get`
    and `printed.numeral` in `tests.vision.packs` are others. The table is bare for `before` seconds, and the heap lies
    still for `after`. Frames in which nothing moves are one array, so copy a frame before drawing on it.
    """
    rng, (width, height) = np.random.default_rng(0), size
    table = cv2.add(np.full((height, width, 3), BAIZE, np.uint8), rng.integers(0, 6, (height, width, 3), np.uint8))
    length, each = 0.58 * min(size), round(FRAME_RATE / cards_a_second)
    away = np.array([0.5 * width + 0.7 * length, 0.25 * height, 25])
    frames = [table] * round(before * FRAME_RATE)
    for code in codes.split():
        face = _fitted(design(Card.of(code)), length, glared=code in glare.split())
        pose = np.array([width / 2, height / 2, 0]) + rng.uniform(-1, 1, 3) * (0.07 * length, 0.07 * length, 12)
        moving = []
        for left in np.linspace(1, 0, round(CARRIED * each), endpoint=False):
            carried = pose + away * left**1.5
            moving.append(_with_hand(_with_card(table, face, carried), carried[:2], length))
        table = _with_card(table, face, pose)
        for gone in np.linspace(0, 1, round(LET_GO * each), endpoint=False):
            moving.append(_with_hand(table, pose[:2] + away[:2] * gone, length))
        frames += moving + [table] * (each - len(moving))
    return frames + [table] * round(after * FRAME_RATE)


def _fitted(picture, length, glared):
    factor = length / picture.shape[0]
    face = cv2.convertScaleAbs(
        cv2.resize(picture, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA), alpha=0.92
    )
    if glared:
        face = cv2.convertScaleAbs(cv2.GaussianBlur(face, (0, 0), length / 12), alpha=0.15, beta=215)
    return cv2.rectangle(face, (0, 0), (face.shape[1] - 1, face.shape[0] - 1), (150, 150, 150))


def _with_card(frame, face, pose):
    x, y, degrees = pose
    centre = face.shape[1] / 2, face.shape[0] / 2
    placing = cv2.getRotationMatrix2D(centre, degrees, 1)
    placing[:, 2] += x - centre[0], y - centre[1]
    return cv2.warpAffine(face, placing, frame.shape[1::-1], frame.copy(), borderMode=cv2.BORDER_TRANSPARENT)


def _with_hand(frame, centre, length):
    """A hand from the lower right, with its thumb on a card that lies at `centre`."""
    frame = frame.copy()
    tip, palm, elbow = (np.int32(centre + length * np.array(at)) for at in ((0.2, 0.1), (0.68, 0.42), (2.5, 1.6)))
    cv2.line(frame, tip, palm, SKIN, round(0.2 * length), cv2.LINE_AA)
    cv2.line(frame, palm, elbow, SKIN, round(0.6 * length), cv2.LINE_AA)
    return frame
