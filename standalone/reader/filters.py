"""Resizing, blurring and slopes: each is a table of weights for the rows, and another for the columns."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sweepkeeper.standalone.reader import constants as cv
from sweepkeeper.standalone.reader.kernels import Filled, Mat, Scratch, blank, call, channels_of, is_bytes, workable

Weights = tuple[float, ...]

_TAP = np.dtype([("source", np.int32), ("weight", np.float32)])
_TIES_UP = 0.001
_SMALL_GAUSSIANS = {1: (1,), 3: (1, 2, 1), 5: (1, 4, 6, 4, 1), 7: (2, 7, 14, 18, 14, 7, 2)}
_SOBEL = ((1, 2, 1), (-1, 0, 1), (1, -2, 1))  # by the order of the derivative
_CUBIC_A = -0.75


def _resampled(image: Mat, rows: Mat, columns: Mat, nudge: float = 0) -> Mat:
    source, channels = workable(image), channels_of(image)
    result = blank(len(rows), len(columns), channels, source.dtype)
    tables = (rows.view(np.int32), *rows.shape, columns.view(np.int32), *columns.shape)
    line = Scratch(4 * image.shape[1] * channels)
    nudge *= is_bytes(source)
    call("resample", is_bytes(source), source, image.shape[1], channels, *tables, nudge, line, Filled(result))
    return result.astype(image.dtype, copy=False)


def _table(sources: Mat, weights: Any, length: int) -> Mat:
    table = np.empty(sources.shape, _TAP)
    table["source"], table["weight"] = sources.clip(0, length - 1), weights
    return table


@lru_cache(128)
def _filter_table(length: int, weights: Weights, border: int) -> Mat:
    sources = np.arange(length)[:, None] + np.arange(len(weights)) - len(weights) // 2
    if border == cv.BORDER_REFLECT_101 and length > 1:
        sources = length - 1 - np.abs(sources % (2 * length - 2) - (length - 1))
    elif border not in (cv.BORDER_REFLECT_101, cv.BORDER_REPLICATE):
        raise NotImplementedError(f"The standalone app's filters have no border {border}.")
    return _table(sources, weights, length)


def filtered(image: Mat, across: Weights, down: Weights, border: int = cv.BORDER_REFLECT_101) -> Mat:
    height, width = image.shape[:2]
    return _resampled(image, _filter_table(height, down, border), _filter_table(width, across, border), _TIES_UP)


def blur(image: Mat, size: Sequence[int], borderType: int = cv.BORDER_REFLECT_101) -> Mat:
    return filtered(image, (1 / size[0],) * size[0], (1 / size[1],) * size[1], borderType)


@lru_cache(32)
def gaussian(side: int, sigma: float) -> Weights:
    weights: Sequence[float] | None = _SMALL_GAUSSIANS.get(side) if sigma <= 0 else None
    sigma = sigma if sigma > 0 else 0.15 * side + 0.35
    weights = weights or [math.exp(-(((at - side // 2) / sigma) ** 2) / 2) for at in range(side)]
    return tuple(weight / sum(weights) for weight in weights)


def GaussianBlur(image: Mat, size: Sequence[int], sigma: float) -> Mat:
    enough = round(sigma * (6 if image.dtype == np.uint8 else 8) + 1) | 1
    return filtered(image, gaussian(size[0] or enough, sigma), gaussian(size[1] or enough, sigma))


def Sobel(image: Mat, depth: int, dx: int, dy: int, scale: float = 1) -> Mat:
    if depth not in (-1, cv.CV_32F):
        raise NotImplementedError(f"The standalone app's Sobel has no depth {depth}.")
    source = image if depth == -1 else image.astype(np.float32, copy=False)
    return filtered(source, tuple(weight * scale for weight in _SOBEL[dx]), _SOBEL[dy])


@lru_cache(128)
def _averaging_table(length: int, new_length: int, shrink: float) -> Mat:
    starts = np.arange(new_length)[:, None] * shrink
    ends = np.minimum(starts + shrink, length)
    sources = starts.astype(int) + np.arange(math.ceil(shrink) + (shrink % 1 > 0))
    shares = np.minimum(sources + 1, ends) - np.maximum(sources, starts)
    return _table(sources, np.where(shares > 1e-3, shares, 0) / (ends - starts), length)


@lru_cache(128)
def _interpolating_table(length: int, new_length: int, shrink: float, method: int) -> Mat:
    new = np.arange(new_length)[:, None]
    places = new * shrink if method in (cv.INTER_NEAREST, cv.INTER_AREA) else (new + 0.5) * shrink - 0.5
    before = np.floor(places).astype(int)
    if method == cv.INTER_NEAREST:
        return _table(before, 1, length)
    if method == cv.INTER_CUBIC:
        sources = before + np.arange(-1, 3)
        apart = np.abs(sources - places)
        near = ((_CUBIC_A + 2) * apart - _CUBIC_A - 3) * apart**2 + 1
        return _table(sources, np.where(apart <= 1, near, _CUBIC_A * (apart - 1) * (apart - 2) ** 2), length)
    share = places - before if method == cv.INTER_LINEAR else np.maximum(new + 1 - (before + 1) / shrink, 0) % 1
    return _table(before + np.arange(2), np.hstack([1 - share, share]), length)


def resize(
    image: Mat, size: Sequence[int] | None, fx: float = 0, fy: float = 0, interpolation: int = cv.INTER_LINEAR
) -> Mat:
    height, width = image.shape[:2]
    if size and size[0]:
        fx, fy = size[0] / width, size[1] / height
    down, across = (height, round(height * fy), 1 / fy), (width, round(width * fx), 1 / fx)
    nudge = _TIES_UP if fx == fy == 0.5 else 0
    if interpolation == cv.INTER_AREA and fx <= 1 and fy <= 1:
        return _resampled(image, _averaging_table(*down), _averaging_table(*across), nudge)
    if interpolation > cv.INTER_AREA:
        raise NotImplementedError(f"The standalone app's resize has no method {interpolation}.")
    rows, columns = _interpolating_table(*down, interpolation), _interpolating_table(*across, interpolation)
    return _resampled(image, rows, columns, nudge)


def matchTemplate(image: Mat, template: Mat, method: int) -> Mat:
    """For a template that is nearly as large as the image: it holds every window at once."""
    template = np.atleast_3d(template).astype(float)
    windows = sliding_window_view(np.atleast_3d(image).astype(float), template.shape)[:, :, 0]
    if method != cv.TM_CCORR_NORMED:
        raise NotImplementedError(f"The standalone app's matchTemplate has no method {method}.")
    lengths = np.sqrt(np.square(windows).sum(axis=(2, 3, 4)) * np.square(template).sum())
    return np.asarray((windows * template).sum(axis=(2, 3, 4)) / np.maximum(lengths, 1e-12), np.float32)
