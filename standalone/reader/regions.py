"""Masks: morphology, connected regions, and distances."""

from collections.abc import Sequence

import numpy as np

from sweepkeeper.standalone.reader import constants as cv
from sweepkeeper.standalone.reader.kernels import Filled, Mat, Scratch, call, is_bytes


def getStructuringElement(shape: int, size: Sequence[int]) -> Mat:
    width, height = size
    if shape == cv.MORPH_RECT or min(size) == 1:
        return np.ones((height, width), np.uint8)
    if shape != cv.MORPH_ELLIPSE:
        raise NotImplementedError(f"The standalone app has no structuring element {shape}.")
    rows, columns = np.arange(height)[:, None] - height // 2, np.arange(width) - width // 2
    return np.asarray(np.abs(columns) <= np.rint(width // 2 * np.sqrt(1 - (rows / (height // 2)) ** 2)), np.uint8)


def _extreme(image: Mat, element: Mat, greatest: bool, border: float | None) -> Mat:
    """A rectangle takes two short passes: along the rows, and then along the columns."""
    (height, width), (tall, wide) = image.shape[:2], element.shape
    if border is None:
        lowest, highest = (0, 255) if is_bytes(image) else (-np.inf, np.inf)
        border = lowest if greatest else highest
    padded = np.full((height + tall, width + wide - 1, *image.shape[2:]), border, image.dtype)
    padded[tall // 2 : tall // 2 + height, wide // 2 : wide // 2 + width] = image
    line, pixel = padded.strides[:2]
    if element.all():
        passes = [(np.arange(wide) * pixel, height + tall - 1), (np.arange(tall) * line, height)]
    else:
        passes = [(np.argwhere(element) @ (line, pixel), height)]
    for offsets, rows in passes:
        source, padded = padded, np.empty((rows, *padded.shape[1:]), image.dtype)
        table = (offsets.astype(np.int32), len(offsets))
        call("extreme", is_bytes(image), greatest, source, padded.nbytes, *table, Filled(padded))
    return padded[:, :width].copy()


def dilate(image: Mat, element: Mat) -> Mat:
    return _extreme(image, element, True, None)


def morphologyEx(image: Mat, operation: int, element: Mat, borderValue: float | None = None) -> Mat:
    if operation not in (cv.MORPH_OPEN, cv.MORPH_CLOSE):
        raise NotImplementedError(f"The standalone app has no morphology {operation}.")
    closing = operation == cv.MORPH_CLOSE
    return _extreme(_extreme(image, element, closing, borderValue), element, not closing, borderValue)


def _labelled(mask: Mat, connectivity: int) -> tuple[Mat, Mat]:
    """The labels, and each region's box and area."""
    labels = np.empty(mask.shape, np.int32)
    stats = np.empty((mask.size // 2 + 1, 5), np.int32)
    count = call("label", mask, *mask.shape, connectivity == 8, Scratch(labels.nbytes), Filled(labels), Filled(stats))
    return labels, stats[:count]


def connectedComponents(mask: Mat, connectivity: int = 8) -> tuple[int, Mat]:
    labels, stats = _labelled(mask, connectivity)
    return len(stats) + 1, labels


def connectedComponentsWithStats(mask: Mat, connectivity: int = 8) -> tuple[int, Mat, Mat, Mat]:
    labels, stats = _labelled(mask, connectivity)
    background = (*boundingRect(mask == 0), mask.size - stats[:, cv.CC_STAT_AREA].sum())
    stats = np.vstack([np.array(background, np.int32), stats])
    rows, columns = np.nonzero(mask)
    sums = np.stack([np.bincount(labels[rows, columns], along, len(stats)) for along in (columns, rows)], axis=1)
    sums[0] = mask.size * (np.array(mask.shape[::-1]) - 1) / 2 - sums.sum(axis=0)
    return len(stats), labels, stats, sums / np.maximum(stats[:, cv.CC_STAT_AREA, None], 1)


def boundingRect(mask: Mat) -> tuple[int, int, int, int]:
    if mask.dtype.itemsize > 1:
        raise NotImplementedError("The standalone app's boundingRect takes a mask, not points.")
    rows, columns = (np.flatnonzero(mask.any(axis=axis)).tolist() for axis in (1, 0))
    return (columns[0], rows[0], columns[-1] + 1 - columns[0], rows[-1] + 1 - rows[0]) if rows else (0, 0, 0, 0)


def distanceTransform(mask: Mat, kind: int, _size: int) -> Mat:
    if kind != cv.DIST_L1:
        raise NotImplementedError(f"The standalone app has no distance {kind}.")
    distances = np.where(mask, sum(mask.shape), 0)
    for _ in range(2):  # along the rows, and then along the columns
        steps = np.arange(distances.shape[1])
        from_left = np.minimum.accumulate(distances - steps, axis=1) + steps
        from_right = np.minimum.accumulate((distances + steps)[:, ::-1], axis=1)[:, ::-1] - steps
        distances = np.minimum(from_left, from_right).T
    return np.ascontiguousarray(distances, np.float32)
