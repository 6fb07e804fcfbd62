"""Children's cards: a numeral in one script or in both, in a colour that stands for the suit."""

import colorsys
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from sweepkeeper.vision.geometry import Array
from sweepkeeper.vision.training.rendering import face_designs
from sweepkeeper.vision.training.rendering.face_designs import HEIGHT, WIDTH
from sweepkeeper.vision.training.rendering.letters import from_strokes, trimmed
from sweepkeeper.vision.training.rendering.rng import Rng
from sweepkeeper.vision.training.rendering.system_fonts import lettering

_SCRIPTS = "0123456789", "٠١٢٣٤٥٦٧٨٩"
_WHITE = np.full(3, 255.0)


@dataclass(frozen=True)
class Numbered:
    value: int
    hue: float | None  # in degrees. A black card has none


def some_numeral(rng: Generator) -> Numbered:
    value, hue = int(rng.choice([*range(1, 11), 1, 6, 9, 10])), rng.uniform(0, 360)
    return Numbered(value, None if rng.random() < 0.04 else hue)


def numeral_card(rng: Generator, numbered: Numbered) -> Array:
    value, hue = numbered.value, numbered.hue
    saturation, lightness = (
        (0, rng.uniform(0.05, 0.3)) if hue is None else (1 - 0.55 * rng.random() ** 2, rng.uniform(0.5, 1))
    )
    colour = 255 * np.array(colorsys.hsv_to_rgb((hue or 0) / 360, saturation, lightness)[::-1])
    card, manner = face_designs.blank(), rng.choice(5, p=(0.5, 0.26, 0.1, 0.07, 0.07))
    ground, ink = ((_WHITE, colour), (colour, _WHITE), (_WHITE, _WHITE), (_WHITE, rng.uniform(10, 60, 3)))[manner % 4]
    ground = 255 - (255 - colour) * rng.uniform(0.08, 0.3) if manner == 4 else ground
    _border(card, colour, ground, rng, is_bold=manner == 3)
    if manner == 2:  # white on a patch of colour
        axes = round(rng.uniform(34, 56)), round(rng.uniform(62, 90))
        cv2.ellipse(card, (WIDTH // 2, HEIGHT // 2), axes, rng.normal(0, 6), 0, 360, colour.tolist(), -1, cv2.LINE_AA)
    _numerals(card, value, ink, colour if manner == 2 else ink, rng)
    return card


def _border(card: Array, colour: Array, ground: Array, rng: Generator, is_bold: bool) -> None:
    """A band of tiles, a plain line or nothing."""
    margin, kind = int(rng.integers(1, 13)), rng.integers(2 if is_bold else 4)
    band = int((rng.integers(7, 20), rng.integers(5, 12), rng.integers(1, 5), 0)[kind])
    tiles = np.tile(face_designs.back(rng).min(axis=2)[30:90, 30:90] > 200, (4, 3))[:HEIGHT, :WIDTH, None]
    line = colour if ground.min() > 150 else _WHITE
    printed = np.where(tiles & (kind == 0), ground, line)
    if rng.random() < 0.15:
        card[:] = ground
    outer = margin + int(rng.integers(0, 5)) * (ground.min() < 150)
    card[margin:-margin, margin:-margin] = ground
    card[outer:-outer, outer:-outer] = printed[outer:-outer, outer:-outer]
    inner = outer + band
    faint = rng.uniform(0, 0.25) * (rng.random() < 0.2)
    card[inner:-inner, inner:-inner] = (ground + tiles * faint * (line - ground))[inner:-inner, inner:-inner]


def _numerals(card: Array, value: int, ink: Array, corner_ink: Array, rng: Generator) -> None:
    """An Eastern numeral seldom stands alone. Upside down, its 4 is a Western 3."""
    layout = rng.choice(5, p=(0.44, 0.2, 0.18, 0.07, 0.11))
    scripts = (1, 0) if rng.random() < (0.05 if layout in (0, 4) else 0.3) else (0, 1)
    size = rng.uniform(0.15, 0.27)
    places = (
        [(0.5, 0.5 + rng.normal(0, 0.03), 0.16 * 3.1 ** rng.random())],
        [(0.5, 0.32, size), (0.5, 0.68, size * rng.uniform(0.65, 1.1))],
        [(0.5, rng.uniform(0.26, 0.32), size), (0.5, rng.uniform(0.56, 0.62), size * rng.uniform(0.6, 0.9))],
        [(0.32, y := rng.uniform(0.25, 0.5), 0.8 * size), (0.68, y, 0.8 * size)],
        [(0.5, rng.uniform(0.24, 0.4), size * 1.2)],
    )[layout]
    if layout == 2 or (layout > 2 and rng.random() < 0.6):
        _counters(card, value, ink, 0.76 if layout == 2 else 0.7, rng)
    elif layout > 2:
        picture = face_designs.ornament(rng, face_designs.turned_shape(rng, 60, 56, 0.3))
        cv2.copyTo(picture[..., :3], picture[..., 3], card[122:178, 34:94])
    for script, (x, y, height) in zip(scripts, places, strict=False):
        widest = 0.34 if layout == 3 else 0.66
        _print(card, _lettered(value, script, rng), ink, (x, y + rng.normal(0, 0.012)), height, widest, rng)
        if script == 0 and rng.random() < (0.6 if value in (6, 9) else 0.03):
            bar = np.full((4, int(rng.integers(4, 36))), 255, np.uint8)
            _print(card, bar, ink, (x, y + height * rng.uniform(0.6, 0.72) + 0.01), rng.uniform(0.012, 0.03), 0.3, rng)
    if rng.random() < 0.5:
        inset, height, turns = rng.uniform(0.11, 0.2), rng.uniform(0.06, 0.13), rng.random() < 0.7
        for x, script in zip((inset, 1 - inset), scripts[: rng.integers(1, 3)], strict=False):
            mask = _lettered(value, script, rng)
            for view in (card, card[::-1, ::-1])[: 1 + turns]:
                _print(view, mask, corner_ink, (x, 0.75 * inset), height, 0.2, rng)


def _counters(card: Array, value: int, ink: Array, top: float, rng: Generator) -> None:
    """As many dots, squares or stars as the numeral says."""
    points = int(rng.choice((3, 4, 10, 24)))
    turn = np.linspace(0, 2 * np.pi, points, endpoint=False)
    radius = np.where(np.arange(points) % 2 * (points == 10), 9, 20)
    corners = 20 + np.stack([np.sin(turn), -np.cos(turn)], axis=1) * radius[:, None]
    mask = cv2.fillPoly(np.zeros((41, 41), np.uint8), [corners.astype(np.int32)], 255)
    step = rng.uniform(0.1, 0.15)
    for place in range(value):
        x = 0.5 + step * (place % 5 - (min(value, 5) - 1) / 2)
        _print(card, mask, ink, (x, top + 0.65 * step * (place // 5)), 0.55 * step, 1, rng)


def _lettered(value: int, script: int, rng: Generator) -> Array:
    """Children's packs are lettered more boldly than most fonts."""
    digits = [_SCRIPTS[script][int(digit)] for digit in str(value)]
    if script or rng.random() < 0.7:
        mask = lettering("".join(digits), rng)
    else:
        strokes = from_strokes(Rng(int(rng.integers(2**32))))
        mask = np.hstack([np.pad(cv2.resize(strokes(digit), (36, 56)), ((0, 0), (3, 3))) for digit in digits])
    reach = int(rng.integers(1, 11)) if rng.random() < 0.7 else 1
    pen = cv2.getStructuringElement(int(rng.choice((cv2.MORPH_ELLIPSE, cv2.MORPH_RECT))), (reach, reach))
    mask = cv2.dilate(np.pad(mask, 12), pen)
    bends = cv2.resize(rng.normal(0, 2, (4, 3, 2)), mask.shape[::-1], interpolation=cv2.INTER_CUBIC)
    y, x = (np.indices(mask.shape) + bends.transpose(2, 0, 1)).astype(np.float32)
    return trimmed(cv2.remap(mask, x, y, cv2.INTER_LINEAR))


def _print(
    card: Array, mask: Array, ink: Array, middle: tuple[float, float], height: float, widest: float, rng: Generator
) -> None:
    """Places and sizes are in shares of the card."""
    rows = max(round(height * HEIGHT), 2)
    columns = int(np.clip(rows * mask.shape[1] / len(mask) * rng.uniform(0.85, 1.25), 2, widest * WIDTH))
    alpha = cv2.resize(mask, (columns, rows), interpolation=cv2.INTER_AREA)[..., None] / np.float32(255)
    left = int(np.clip(middle[0] * WIDTH - columns / 2, 0, WIDTH - columns))
    top = int(np.clip(middle[1] * HEIGHT - rows / 2, 0, HEIGHT - rows))
    patch = card[top : top + rows, left : left + columns]
    patch[:] = patch + alpha * (ink - patch)
