"""Moving pixels: warps, turns and borders."""

from collections.abc import Sequence

import numpy as np

from sweepkeeper.standalone.reader import constants as cv
from sweepkeeper.standalone.reader.kernels import Filled, Mat, blank, call, channels_of, is_bytes

Colour = float | Sequence[float]

_SMALL = 200_000  # bytes, which are copied quicker than a part of them is cut out


def four_channels(colour: Colour) -> list[float]:
    return [*(colour if isinstance(colour, Sequence) else [colour]), 0, 0, 0][:4]


def warpPerspective(
    image: Mat,
    matrix: Mat,
    size: Sequence[int],
    flags: int = cv.INTER_LINEAR,
    borderMode: int = cv.BORDER_CONSTANT,
    borderValue: Colour = 0,
) -> Mat:
    if flags & ~cv.WARP_INVERSE_MAP != cv.INTER_LINEAR or borderMode > cv.BORDER_REPLICATE:
        raise NotImplementedError(f"The standalone app has no warp with flags {flags} and border {borderMode}.")
    columns = np.zeros((3, 4))
    columns[:, :3] = (matrix if flags & cv.WARP_INVERSE_MAP else invert(matrix)[1]).T
    if image.nbytes > _SMALL:
        left, top, right, bottom = _reach(image, columns.tolist(), size)
        image = image[top:bottom, left:right]
        columns[:, :2] -= columns[:, 2:3] * (left, top)
    outside = np.array(four_channels(borderValue), np.float32) if borderMode == cv.BORDER_CONSTANT else 0
    result = blank(size[1], size[0], channels_of(image), image.dtype)
    source = (is_bytes(image), image, *image.shape[:2], channels_of(image), outside)
    call("warp", *source, columns.astype(np.float32), size[1], size[0], Filled(result))
    return result


def _reach(image: Mat, columns: list[list[float]], size: Sequence[int]) -> tuple[int, int, int, int]:
    """The part of the image that a warp reads, so that a small crop costs no copy of the whole photo."""
    height, width = image.shape[:2]
    (a, d, g, _), (b, e, h, _), (c, f, i, _) = columns
    corners = [(a * x + b * y + c, d * x + e * y + f, g * x + h * y + i) for x in (0, size[0]) for y in (0, size[1])]
    if not all(depth > 1e-6 for _, _, depth in corners):
        return 0, 0, width, height
    left, _, _, right = sorted(min(max(x / depth, 0), width - 1) for x, _, depth in corners)
    top, _, _, bottom = sorted(min(max(y / depth, 0), height - 1) for _, y, depth in corners)
    return max(0, int(left) - 1), max(0, int(top) - 1), int(right) + 3, int(bottom) + 3


def warpAffine(
    image: Mat,
    matrix: Mat,
    size: Sequence[int],
    flags: int = cv.INTER_LINEAR,
    borderMode: int = cv.BORDER_CONSTANT,
    borderValue: Colour = 0,
) -> Mat:
    return warpPerspective(image, np.array([*matrix.tolist(), (0, 0, 1)]), size, flags, borderMode, borderValue)


def remap(image: Mat, places: Mat, _second_map: None, flags: int) -> Mat:
    if flags & ~cv.WARP_RELATIVE_MAP != cv.INTER_LINEAR or is_bytes(image):
        raise NotImplementedError("The standalone app remaps only floats, and only linearly.")
    rows, columns = places.shape[:2]
    places = places.astype(np.float32)
    if flags & cv.WARP_RELATIVE_MAP:
        places[..., 0] += np.arange(columns, dtype=np.float32)
        places[..., 1] += np.arange(rows, dtype=np.float32)[:, None]
    result = blank(rows, columns, channels_of(image), np.float32)
    source = (image, *image.shape[:2], channels_of(image), np.zeros(4, np.float32))
    call("remap", *source, places, rows * columns, Filled(result))
    return result


def invert(matrix: Mat) -> tuple[float, Mat]:
    """Zeros, for a matrix that has no inverse."""
    try:
        return 1.0, np.linalg.inv(matrix)
    except np.linalg.LinAlgError:
        return 0.0, np.zeros_like(matrix)


def copyMakeBorder(image: Mat, top: int, bottom: int, left: int, right: int, kind: int, value: Colour = 0) -> Mat:
    height, width = image.shape[:2]
    if kind == cv.BORDER_REPLICATE:
        return np.pad(image, ((top, bottom), (left, right), (0, 0))[: image.ndim], "edge")
    if kind != cv.BORDER_CONSTANT:
        raise NotImplementedError(f"The standalone app has no border {kind}.")
    colour = np.array(four_channels(value)[: channels_of(image)])
    result = blank(top + height + bottom, left + width + right, channels_of(image), image.dtype)
    for edge in (result[:top], result[top + height :], result[:, :left], result[:, left + width :]):
        edge[...] = colour.round().clip(0, 255) if image.dtype == np.uint8 else colour
    result[top : top + height, left : left + width] = image.reshape(height, width, *result.shape[2:])
    return result


def flip(image: Mat, axis: int) -> Mat:
    """Whole pixels are moved, which is several times quicker than moving each channel."""
    pixel = np.dtype((np.void, image.itemsize * channels_of(image)))
    pixels = np.ascontiguousarray(image).reshape(len(image), -1).view(pixel)
    return np.flip(pixels, (0, 1) if axis < 0 else min(axis, 1)).copy().view(image.dtype).reshape(image.shape)


def rotate(image: Mat, code: int) -> Mat:
    return np.rot90(image, -1 - code).copy()
