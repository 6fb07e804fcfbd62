"""Photographs of card faces on a table. It shares no code with the renderer that the face detector is trained on."""

import cv2
import numpy as np

MOST_COVERED = 1 / 3


def jpeg(image, quality=88):
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def corners(x, y, length, degrees):
    """Of a card one unit wide."""
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
    return (np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (0.5, length / 2) @ turn.T + (x, y)).astype(np.float32)


def in_rows(count, columns, length, rng):
    cells = [(1.25 * (n % columns), (length + 0.25) * (n // columns)) for n in range(count)]
    return [corners(x + rng.normal(0, 0.03), y + rng.normal(0, 0.03), length, rng.normal(0, 2)) for x, y in cells]


def scattered(count, length, rng, most_covered=MOST_COVERED):
    """Cards dropped one after another, at any angle or roughly aligned, none covered more than this."""
    reach = np.sqrt(count * length * rng.uniform(1.0, 1.7)) * np.array([0.57, 0.43])
    heading, disorder = rng.uniform(0, 360), rng.choice((12, 180, 180))
    quads, covered = [], np.zeros(0)
    while len(quads) < count:
        quad = corners(*rng.uniform(-reach, reach), length, heading + rng.normal(0, disorder) + 180 * rng.integers(2))
        more = covered + [cv2.intersectConvexConvex(quad, other)[0] / length for other in quads]
        if (more <= most_covered).all():
            quads.append(quad)
            covered = np.append(more, 0)
        else:
            reach *= 1.002
    return quads


def photograph(faces, quads, rng, size=(1600, 1200), harshness=1.0):
    """The faces laid in this order, seen at a slant in uneven, tinted light. Also gives their corners in the photo."""
    quads = _in_view(np.array(quads), rng, size, harshness)
    image = bare_table(rng, size)
    shadow, fall = rng.uniform(0.12, 0.45), rng.normal(0, size[0] / 900, 2)
    for face, quad in zip(faces, quads, strict=True):
        _drop(image, _handled(face, rng, harshness), quad, shadow, fall)
    light = 1 - 0.35 * harshness * _patches(rng, (3, 3), size)
    if rng.random() < 0.6 * harshness:
        hand = np.clip((_patches(rng, (3, 4), size) - 0.6) * rng.uniform(4, 30), 0, 1)
        light *= 1 - np.float32(rng.uniform(0.2, 0.45)) * hand
    warmth = rng.uniform(-0.12, 0.25) * harshness
    cast = np.array([1 - warmth, 1 - warmth / 3, 1]) / max(1, 1 - warmth) * (1 - 0.3 * harshness * rng.random())
    image = cv2.multiply(image, cv2.merge([light * np.float32(tint) for tint in cast]), dtype=cv2.CV_8U)
    tones = 255 * (0.03 + 0.97 * np.linspace(0, 1, 256)) ** (1 + rng.uniform(-0.2, 0.2) * harshness)
    image = cv2.GaussianBlur(
        cv2.LUT(image, tones.astype(np.uint8)), (0, 0), size[0] / 2000 * (0.5 + 1.5 * harshness * rng.random())
    )
    return cv2.add(image, rng.integers(0, 7, image.shape, np.uint8)), quads


def _handled(face, rng, harshness):
    """A little bent, and now and then with a lamp's reflection on it."""
    face = cv2.resize(face, None, fx=320 / face.shape[1], fy=320 / face.shape[1], interpolation=cv2.INTER_AREA)
    size = face.shape[1::-1]
    bend = np.dstack([_patches(rng, (3, 3), size) - 0.5 for _ in "xy"]) * np.float32(9 * harshness)
    face = cv2.remap(face, bend, None, cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP, borderMode=cv2.BORDER_REPLICATE)
    if rng.random() < 0.12 * harshness:
        sheen = np.clip(_patches(rng, (3, 2), size) - 0.4, 0, 0.5)
        face = cv2.blendLinear(face, np.full_like(face, 255), 1 - sheen, sheen)
    return face


def _in_view(quads, rng, size, harshness):
    points = quads.reshape(-1, 2) - quads.mean(axis=(0, 1))
    slant, towards = np.radians(rng.uniform(0, 28)) * harshness, rng.uniform(0, 2 * np.pi)
    direction = np.array([np.cos(towards), np.sin(towards)])
    along, distance = points @ direction, max(2.2 * np.abs(points).max(), 4)
    points = (points + np.outer(along * (np.cos(slant) - 1), direction)) / (1 + along * np.sin(slant) / distance)[
        :, None
    ]
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    zoom = (np.array(size) / np.ptp(points, axis=0)).min() * rng.uniform(0.8, 0.96)
    return (points * zoom + np.array(size) / 2).reshape(-1, 4, 2).astype(np.float32)


def _patches(rng, cells, size):
    return cv2.resize(rng.random(cells, np.float32), size, interpolation=cv2.INTER_CUBIC)


def bare_table(rng, size):
    """Baize, wood, pale marble, or a checked cloth."""
    kind = rng.integers(4)
    colour = np.array([(60, 110, 35), (70, 115, 165), (185, 192, 196), (70, 60, 175)][kind]) * rng.uniform(
        0.75, 1.05, 3
    )
    grain = _patches(rng, [(200, 260), (150, 5), (14, 18), (99, 99)][kind], size)
    table = cv2.merge([cv2.convertScaleAbs(grain, alpha=0.25 * part, beta=0.85 * part) for part in colour])
    if kind == 3:
        square = int(size[0] / rng.uniform(20, 70))
        for axis in table, table.transpose(1, 0, 2):
            for start in range(0, len(axis), 2 * square):
                axis[start : start + square] = axis[start : start + square] // 2 + 112
    return table


def _drop(image, face, quad, shadow, fall):
    width, length = (max(8, round(float(np.linalg.norm(quad[0] - quad[n])))) for n in (1, 3))
    face = cv2.convertScaleAbs(cv2.resize(face, (width, length), interpolation=cv2.INTER_AREA), alpha=0.88, beta=12)
    radius = max(1, width // 16)
    shape = np.zeros((length, width), np.uint8)
    cv2.rectangle(shape, (radius, radius), (width - 1 - radius, length - 1 - radius), 255, 2 * radius)
    shape[radius:-radius, radius:-radius] = 255
    left, top = np.maximum(quad.min(axis=0) - 12, 0).astype(int)
    right, bottom = (quad.max(axis=0) + 12).astype(int)
    patch = image[top:bottom, left:right]
    flat = np.float32([(0, 0), (width, 0), (width, length), (0, length)]) - 0.5
    warp, size = cv2.getPerspectiveTransform(flat, np.float32(quad - (left, top))), patch.shape[1::-1]
    alpha = cv2.warpPerspective(shape, warp, size).astype(np.float32) / 255
    shade = cv2.GaussianBlur(cv2.warpAffine(alpha, np.c_[np.eye(2), fall], size), (0, 0), max(1, width / 110))
    under = cv2.multiply(patch, cv2.merge([1 - np.float32(shadow) * shade] * 3), dtype=cv2.CV_8U)
    laid = cv2.warpPerspective(face, warp, size, borderMode=cv2.BORDER_REPLICATE)
    patch[:] = cv2.blendLinear(laid, under, alpha, 1 - alpha)
