"""Points and convex polygons. They have few corners, so plain Python is quicker than NumPy."""

from collections.abc import Iterator, Sequence

import numpy as np

from sweepkeeper.standalone.reader import constants as cv
from sweepkeeper.standalone.reader.kernels import Filled, Mat, call

Point = Sequence[float]


def _points(polygon: Mat) -> list[Point]:
    return list(polygon.reshape(-1, 2).tolist())


def _edges(points: list[Point]) -> Iterator[tuple[Point, Point]]:
    return zip(points[-1:] + points[:-1], points, strict=True)


def _signed_area(points: list[Point]) -> float:
    return sum([x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in _edges(points)]) / 2


def contourArea(polygon: Mat) -> float:
    return abs(_signed_area(_points(polygon)))


def intersectConvexConvex(one: Mat, other: Mat) -> tuple[float, Mat]:
    """Cuts the first along each edge of the second."""
    kept, knife = _points(one), _points(other)
    if (turn := _signed_area(knife)) == 0:
        kept = []
    for (x0, y0), (x1, y1) in _edges(knife):
        if not kept:
            break
        sided = [(x, y, turn * ((x1 - x0) * (y - y0) - (y1 - y0) * (x - x0))) for x, y in kept]
        kept = []
        from_x, from_y, from_side = sided[-1]
        for x, y, side in sided:
            if (side < 0) != (from_side < 0):
                share = from_side / (from_side - side)
                kept.append((from_x + share * (x - from_x), from_y + share * (y - from_y)))
            if side >= 0:
                kept.append((x, y))
            from_x, from_y, from_side = x, y, side
    return abs(_signed_area(kept)), np.array(kept, np.float32)


def pointPolygonTest(polygon: Mat, point: Point, measure: bool) -> float:
    """1 inside, 0 on an edge, and -1 outside."""
    if measure:
        raise NotImplementedError("The standalone app's pointPolygonTest measures no distance.")
    (x, y), inside = point, False
    for (x0, y0), (x1, y1) in _edges(_points(polygon)):
        side = (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)
        if side == 0 and (x - x0) * (x - x1) <= 0 and (y - y0) * (y - y1) <= 0:
            return 0.0
        if (y0 > y) != (y1 > y) and (side > 0) == (y1 > y0):
            inside = not inside
    return 1.0 if inside else -1.0


def fillConvexPoly(image: Mat, points: Mat, colour: float | Point, line: int = cv.LINE_8, shift: int = 0) -> Mat:
    if line != cv.LINE_8:
        raise NotImplementedError(f"The standalone app draws no line of type {line}.")
    corners, mask = _points(points), np.empty(image.shape[:2], bool)
    call("fillConvex", np.array([*corners, corners[0]]) / 2**shift, len(corners), *mask.shape, Filled(mask))
    image[mask] = colour
    return image


def getPerspectiveTransform(source: Mat, target: Mat) -> Mat:
    pairs = list(zip(_points(source), _points(target), strict=True))
    equations: list[Point] = [(x, y, 1, 0, 0, 0, -x * u, -y * u, u) for (x, y), (u, _) in pairs]
    equations += [(0, 0, 0, x, y, 1, -x * v, -y * v, v) for (x, y), (_, v) in pairs]
    system, matrix = np.array(equations, float), np.ones(9)
    matrix[:8] = solve(system[:, :8], system[:, 8])[1]
    return matrix.reshape(3, 3)


def perspectiveTransform(points: Mat, matrix: Mat) -> Mat:
    far = points @ matrix[:, :2].T.astype(float) + matrix[:, 2]
    depth = far[..., 2:]
    return np.asarray(far[..., :2] / np.where(np.abs(depth) > np.finfo(np.float32).eps, depth, np.inf), points.dtype)


def solve(matrix: Mat, values: Mat) -> tuple[bool, Mat]:
    """Zeros, where there is no single solution."""
    try:
        return True, np.linalg.solve(matrix, values)
    except np.linalg.LinAlgError:
        return False, np.zeros_like(values)
