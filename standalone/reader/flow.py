"""Farnebäck's optical flow, with OpenCV's choices. Only taught packs need it.

Round each pixel, both pictures are fitted with a quadratic. How its linear part differs tells how far it has moved.
"""

import numpy as np

from sweepkeeper.standalone.reader import constants as cv
from sweepkeeper.standalone.reader.filters import GaussianBlur, blur, filtered, gaussian, resize
from sweepkeeper.standalone.reader.kernels import Mat
from sweepkeeper.standalone.reader.warps import remap

_SMALLEST_LEVEL = 32  # pixels
_EDGE_TRUST = (0.14, 0.14, 0.4472, 0.4472, 0.4472)  # of the outermost pixels


def calcOpticalFlowFarneback(
    start: Mat,
    end: Mat,
    _flow: Mat | None,
    step: float,
    levels: int,
    window: int,
    rounds: int,
    reach: int,
    sigma: float,
    flags: int,
) -> Mat:
    if flags:
        raise NotImplementedError(f"The standalone app's optical flow has no flags {flags}.")
    height, width = start.shape
    scales = [step**level for level in range(levels, 0, -1) if min(height, width) * step**level >= _SMALLEST_LEVEL]
    flow: Mat = np.zeros((1, 1, 2), np.float32)
    for scale in (*scales, 1):
        size = round(width * scale), round(height * scale)
        first, second = (_quadratics(_level(image, scale, size), reach, sigma) for image in (start, end))
        flow = resize(flow, size) / np.float32(step)
        for _ in range(rounds):
            sums = blur(_equations(first, second, flow), (window, window), cv.BORDER_REPLICATE)
            xx, xy, yy, x, y = np.moveaxis(sums.astype(float), 2, 0)
            flow = (np.dstack([yy * x - xy * y, xx * y - xy * x]) / (xx * yy - xy * xy + 1e-3)[..., None]).astype("f")
    return flow


def _level(image: Mat, scale: float, size: tuple[int, int]) -> Mat:
    sigma = (1 / scale - 1) / 2
    side = max(round(5 * sigma) | 1, 3)
    return resize(GaussianBlur(image.astype(np.float32), (side, side), sigma), size)


def _quadratics(image: Mat, reach: int, sigma: float) -> Mat:
    """At each pixel, the coefficients of x, y, x², y² and xy."""
    places, weights = np.arange(-reach, reach + 1), np.array(gaussian(2 * reach + 1, sigma))
    powers = ((0, 0), (1, 0), (0, 1), (2, 0), (0, 2), (1, 1))
    taps = [tuple((weights * places**power).tolist()) for power in range(3)]
    moments = np.dstack([filtered(image, taps[x], taps[y], cv.BORDER_REPLICATE) for x, y in powers])
    spread = [float(weights @ places**power) for power in range(5)]
    products = [[spread[x + u] * spread[y + v] for u, v in powers] for x, y in powers]
    return np.asarray(moments @ np.linalg.inv(products)[:, 1:].astype(np.float32))


def _equations(first: Mat, second: Mat, flow: Mat) -> Mat:
    """The normal equations for each pixel's move: three numbers of the matrix, and two of the right side."""
    height, width = flow.shape[:2]
    dx, dy = flow[..., 0], flow[..., 1]
    x, y = dx + np.arange(width, dtype=np.float32), dy + np.arange(height, dtype=np.float32)[:, None]
    moved = remap(second, np.dstack([x, y]), None, cv.INTER_LINEAR)
    outside = (x < 0) | (y < 0) | (x >= width - 1) | (y >= height - 1)
    moved[outside] = first[outside] * np.array([0, 0, 1, 1, 1], np.float32)
    xx, yy, xy = ((first[..., at] + moved[..., at]) / parts for at, parts in ((2, 2), (3, 2), (4, 4)))
    across = (first[..., 0] - moved[..., 0]) / 2 + xx * dx + xy * dy
    down = (first[..., 1] - moved[..., 1]) / 2 + xy * dx + yy * dy
    terms = [xx * xx + xy * xy, (xx + yy) * xy, yy * yy + xy * xy, xx * across + xy * down, xy * across + yy * down]
    return np.asarray(np.dstack(terms) * np.square(_trust(height)[:, None] * _trust(width))[..., None])


def _trust(length: int) -> Mat:
    from_start = np.array([*_EDGE_TRUST, *[1] * length][:length], np.float32)
    return np.asarray(from_start * from_start[::-1])
