"""Groups the indices that belong to one card, so that they back each other up."""

import numpy as np

from sweepkeeper.scorer.cards import ALL_CARDS
from sweepkeeper.vision.detections import INDEX_PROPORTIONS, Detection, Outline
from sweepkeeper.vision.indices.classify import Indices
from sweepkeeper.vision.indices.keypoints import Floats, moved, offsets_between, upright_crop
from sweepkeeper.vision.photo import encode_jpeg
from sweepkeeper.vision.pyramid import ImagePyramid

# Where another corner of the same card can lie, in rank heights, from jumbo indices to the smallest.
_WIDTHS, _HEIGHTS = (1.6, 11.0), (2.8, 16.0)
_SKEW = 0.55  # radians that perspective can put between two corners
_CLEAR = 0.9

# How much likelier it is that two indices lie as they do if they are of one card.
_LOOSE_FIT, _CLOSE_FIT = 0.6, 25.0

_TOP, _BOTTOM = -0.68, INDEX_PROPORTIONS - 0.68
_OUTLINE = np.array([(-0.5, _TOP, 0, 0), (0.5, _TOP, 0, 0), (0.5, _BOTTOM, 0, 0), (-0.5, _BOTTOM, 0, 0)], np.float32)
_CROP_ZOOM = 2
# In a fan, what lies left of an index, right of it and below it is mostly other cards.
_AROUND_THE_INDEX = tuple(
    ((left, top), (right, top), (right, 1.0), (left, 1.0))
    for left, right, top in ((0.0, 0.27, 0.0), (0.73, 1.0, 0.0), (0.0, 1.0, 0.76))
)
_NEGLIGIBLE = 1e-5


def pair_indices(indices: Indices, pyramid: ImagePyramid) -> list[Detection]:
    return [
        Detection(
            tuple(_outline(keypoint, pyramid) for keypoint in indices.keypoints[group]),
            {ALL_CARDS[number]: round(float(belief[number]), 6) for number in np.flatnonzero(belief > _NEGLIGIBLE)},
            encode_jpeg(upright_crop(pyramid, indices.keypoints[group[0]], _CROP_ZOOM), 75),
            covers=_AROUND_THE_INDEX,
        )
        for group, belief in _group_corners(indices)
    ]


def _outline(keypoint: Floats, pyramid: ImagePyramid) -> Outline:
    return tuple((x / pyramid.width, y / pyramid.height) for x, y in moved(keypoint[None], _OUTLINE)[:, :2].tolist())


def _group_corners(indices: Indices) -> list[tuple[list[int], Floats]]:
    """For each card, its indices (the clearest first) and its probabilities of being each of ALL_CARDS."""
    fit = _fit(indices)
    groups: list[list[int]] = []
    beliefs: list[Floats] = []
    for number in np.argsort(-indices.clarity).tolist():
        own = indices.cards[number]
        fits = fit[:, number].tolist()
        odds = [
            max(fits[other] for other in group) * 52 * float(belief @ own)
            if len(group) < 4 and all(fits[other] for other in group)
            else 0
            for group, belief in zip(groups, beliefs, strict=True)
        ]
        if max(odds, default=0) > 4:
            chosen = int(np.argmax(odds))
            groups[chosen].append(number)
            # Two corners share their print, light and often their cover, so the second is only half a new opinion.
            joint = beliefs[chosen] * own ** (0.5 * indices.real[number])
            beliefs[chosen] = joint / joint.sum()
        else:
            groups.append([number])
            beliefs.append(own)
    return [
        (group, belief * (1 - np.prod(1 - indices.real[group]))) for group, belief in zip(groups, beliefs, strict=True)
    ]


def _fit(indices: Indices) -> Floats:
    """For each pair, how well they lie to be two corners of one card; 0 if they cannot be."""
    right, down, zoom, twist = np.moveaxis(offsets_between(indices.keypoints[:, None], indices.keypoints[None]), -1, 0)
    across, opposed = np.abs(right), np.abs(twist) > np.pi - _SKEW
    wide, long = (across > _WIDTHS[0]) & (across < _WIDTHS[1]), (down > _HEIGHTS[0]) & (down < _HEIGHTS[1])
    diagonal = opposed & long & (across < np.minimum(_WIDTHS[1], down * 1.3))
    beside = (np.abs(twist) < _SKEW) & wide & (np.abs(down) < 0.55 * across)
    possible = (diagonal | beside) & (np.abs(zoom) < 0.5)
    fit = np.where(possible | possible.T, _LOOSE_FIT, 0).astype(np.float32)

    # The pairs that are clearly one card show the proportions of this pack.
    clear = indices.cards * indices.real[:, None]
    examples = possible & (clear @ clear.T > _CLEAR)
    if examples.any():
        offsets = np.stack([right, down, opposed * 20], axis=-1)
        known, candidates = offsets[examples][:64], offsets[possible]
        misses = np.linalg.norm(candidates[:, None] - known, axis=-1) / np.hypot(known[:, 0], known[:, 1])
        fit[possible] += _CLOSE_FIT * np.exp(-((misses.min(axis=1) / 0.06) ** 2) / 2)
    return fit
