"""Read a face that has a numeral, Western or Eastern Arabic, and a colour in place of a suit."""

import colorsys
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from sweepkeeper.scorer.cards import RANKS, Card
from sweepkeeper.vision.faces.glyphs import Glyph, glyphs_in, named
from sweepkeeper.vision.faces.ink import whiteness
from sweepkeeper.vision.faces.ramp import ramp
from sweepkeeper.vision.geometry import Array

# In degrees, where each suit's hues begin: red to yellow, green, blue to violet, and pink.
_HUES = {"H": (-8, 72), "C": (72, 172), "S": (172, 290), "D": (290, 352)}
_HUE_NOISE = 2.5
_OTHER_COLOUR = 24  # degrees apart
_LEAST_HEIGHT = 0.06  # of the card's
_LARGE = 0.14
_ONE_INK = 0.14
_WHITE = 0.72


@dataclass(frozen=True)
class Numeral:
    values: Array  # the probabilities of 1 to 10
    hue: float
    is_upside_down: bool

    def probabilities(self, others: list["Numeral"]) -> dict[Card, float]:
        """Where the photo has two colours that would make one suit, neither can be trusted to be that suit."""
        suits = _suits_of(self.hue)
        suit = max(suits, key=suits.__getitem__)
        if any(_suits_of(other.hue)[suit] > 0.9 and _apart(other.hue, self.hue) > _OTHER_COLOUR for other in others):
            suits = {name: 0.6 * probability + 0.1 for name, probability in suits.items()}
        return {Card(RANKS[n], s): float(value) * suits[s] for n, value in enumerate(self.values) for s in suits}


def read_numeral(colours: Array, ink: Array, shown: Array, *, is_expected: bool = False) -> Numeral | None:
    """A numeral `is_expected` once other cards of the pack have had one."""
    height, width = ink.shape
    inner = np.pad(np.ones((height - 8, width - 8), bool), 4)  # so that the table joins nothing up
    glyphs = glyphs_in(ink & inner, colours, 0.0008)
    if ink[height // 5 : -height // 5, width // 5 : -width // 5].mean() > 0.5:  # perhaps white on colour
        glyphs += glyphs_in(whiteness(colours) > _WHITE, colours, 0.0008)
    glyphs = [glyph for glyph in glyphs if glyph.mottle < _ONE_INK and shown[glyph.mask].mean() > 0.5]
    numerals = _largest_numerals(_with_tens_joined(glyphs, colours))
    if not numerals:
        return None
    hue = _hue(numerals[0], colours, shown)
    if hue is None:
        return None
    support = np.array([_support(glyph, glyphs) for glyph in numerals])
    joint = np.prod(support + (0.003 if len(numerals) > 1 else 0.0003), axis=0)  # one misread glyph vetoes nothing
    way, value = np.unravel_index(joint.argmax(), joint.shape)
    backing = [glyph for glyph, says in zip(numerals, support, strict=True) if says[way, value] > 0.2]
    scripts = np.array([glyph.numerals[:, :, value].sum(axis=1) for glyph in backing]).reshape(-1, 2)
    in_both_scripts = len(backing) > 1 and bool((scripts.max(axis=0) > 0.2).all())
    is_large = any(glyph.box[3] > _LARGE for glyph in backing)
    # Alone, a small numeral is some other pack's index, and any stick looks like a 1.
    if not (in_both_scripts or (is_large and (is_expected or _stands_clear(backing[0], colours)))):
        return None
    trust = 0.995 if in_both_scripts else 0.985 * float(backing[0].numerals.sum())
    if len(backing) < len(numerals) or (value == 0 and not in_both_scripts and not is_expected):
        trust *= 0.85
    if not in_both_scripts:  # half of a 10 may be covered
        trust *= ramp(float(shown[height // 6 : -height // 6, width // 6 : -width // 6].mean()), 0.7, 0.95, floor=0.7)
    return Numeral(trust * joint.sum(axis=0) / joint.sum(), hue, bool(way))


def _largest_numerals(glyphs: list[Glyph]) -> list[Glyph]:
    """Those down the middle of the card or, if it has none, those in its corners."""
    numerals = [glyph for glyph in glyphs if _LEAST_HEIGHT < glyph.box[3] < 0.65 and glyph.numerals.sum() > 0.6]
    central = [glyph for glyph in numerals if abs(glyph.middle[0] - 0.5) < 0.25 and glyph.box[3] > 0.1]
    chosen = sorted(central or filter(_is_in_a_corner, numerals), key=lambda glyph: -glyph.box[3])[:4]
    return [glyph for glyph in chosen if glyph.box[3] > 0.45 * chosen[0].box[3]]


def _is_in_a_corner(glyph: Glyph) -> bool:
    return bool((np.abs(glyph.middle - 0.5) > (0.15, 0.27)).all() and glyph.box[3] < 0.25)


def _ground(numeral: Glyph, colours: Array) -> Array:
    """The pixels just around it."""
    near, far = (cv2.dilate(numeral.mask.view(np.uint8), np.ones((reach, reach), np.uint8)) for reach in (7, 13))
    return np.asarray(colours[far > near])


def _stands_clear(numeral: Glyph, colours: Array) -> bool:
    """Whether it is in one ink on a plain ground, which a piece of a picture is not."""
    ground = _ground(numeral, colours) + 0.1
    tints = ground / ground.max(axis=1, keepdims=True)
    if numeral.colour.min() > _WHITE:  # beside white, part of a deep ground is taken for shade
        return bool(numeral.mottle < 0.07 and np.linalg.norm(tints.std(axis=0)) < 0.14)
    return bool(numeral.mottle < 0.07 and np.linalg.norm(tints.std(axis=0)) < 0.08 and ground.max(axis=1).std() < 0.2)


def _with_tens_joined(glyphs: list[Glyph], colours: Array) -> list[Glyph]:
    ones = [glyph for glyph in glyphs if _LEAST_HEIGHT < glyph.box[3] < 0.55 and glyph.numerals[..., 0].sum() > 0.1]
    ones.sort(key=lambda glyph: abs(glyph.middle[0] - 0.5))
    pairs = [(one, nought) for one, nought in product(ones, glyphs) if _could_be_ten(one, nought)][:12]
    taken: set[int] = set()
    tens = []
    for pair, joined in zip(pairs, named([one.mask | other.mask for one, other in pairs], colours), strict=True):
        if joined.numerals[..., 9].sum() > 0.5 and taken.isdisjoint(map(id, pair)):
            taken.update(map(id, pair))
            tens.append(joined)
    return tens + [glyph for glyph in glyphs if id(glyph) not in taken]


def _could_be_ten(one: Glyph, nought: Glyph) -> bool:
    """Side by side, and together in the middle or in a corner: a 1 beside a scrap of the border is no 10."""
    is_beside = (np.abs(one.middle - nought.middle) < np.array([1.8, 0.3]) * one.box[3]).all()
    is_central = abs(one.middle[0] + nought.middle[0] - 1) < 0.24
    is_placed = is_central or (one.box[3] < 0.2 and abs(one.middle[1] - 0.5) > 0.27)
    return bool(nought is not one and nought.box[3] < 1.15 * one.box[3] and is_beside and is_placed)


def _support(numeral: Glyph, glyphs: list[Glyph]) -> Array:
    """How well one glyph bears out each way up of the card and each value."""
    says = numeral.numerals.sum(axis=0)
    for bar in glyphs:
        across, down = (bar.middle - numeral.middle) / numeral.box[2:]
        if bar.box[2] > max(4 * bar.box[3], 0.5 * numeral.box[2]) and abs(across) < 0.3 and 0.5 < abs(down) < 1:
            says = says * np.array([[1], [0.02]] if down > 0 else [[0.02], [1]])  # an underlined 6 or 9
    # A numeral in a corner is upright when that corner is at the top, as an index is.
    if _is_in_a_corner(numeral):
        top, bottom = says if numeral.middle[1] < 0.5 else says[::-1]
        either = top + 0.1 * bottom
        return np.array([either, either])
    return np.asarray(says / (says.sum() + 1e-9) * numeral.numerals.sum())


def _hue(numeral: Glyph, colours: Array, shown: Array) -> float | None:
    """The numeral's own colour. A white one takes that of its ground, and a black one that of the rest of the card."""
    colour = numeral.colour
    if np.ptp(colour) < 0.2 or colour.min() > _WHITE:
        rest = colours[8:-8:3, 8:-8:3][shown[8:-8:3, 8:-8:3] > 0.5]
        pixels = _ground(numeral, colours) if colour.min() > _WHITE else rest
        coloured = pixels[np.ptp(pixels, axis=1) > 0.25]
        if len(coloured) < 0.05 * len(pixels) + 1:
            return None
        hues = cv2.cvtColor(coloured[None], cv2.COLOR_BGR2HSV)[0, :, 0]
        if abs(np.exp(1j * np.radians(hues)).mean()) < 0.93:
            return None
        colour = coloured.mean(axis=0)
    return 360 * colorsys.rgb_to_hsv(*colour[::-1].tolist())[0]


def _apart(one: float, other: float) -> float:
    return abs((one - other + 180) % 360 - 180)


def _suits_of(hue: float) -> dict[str, float]:
    outside = {suit: _apart(hue, (low + high) / 2) - (high - low) / 2 for suit, (low, high) in _HUES.items()}
    weights = {suit: 1 / (1 + float(np.exp(degrees / _HUE_NOISE))) for suit, degrees in outside.items()}
    return {suit: weight / sum(weights.values()) for suit, weight in weights.items()}
