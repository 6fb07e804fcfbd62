"""What a face looks like, whichever card it is. Two looks at one card give like portraits, though neither is read."""

import math
from dataclasses import replace

import numpy as np

from sweepkeeper.vision.faces.crops import PORTRAIT
from sweepkeeper.vision.faces.recognise import outputs_for
from sweepkeeper.vision.geometry import Array
from sweepkeeper.vision.moving.finding import Found
from sweepkeeper.vision.moving.tracks import ALIKE, Track, in_bytes
from sweepkeeper.vision.network import WEIGHTS, Network
from sweepkeeper.vision.pyramid import ImagePyramid

TELLS, IS_BACK, DIRECTION = 0, 1, slice(2, 50)  # the network's outputs. The first serves only its training
_MOST_SAY, _GLIMPSE = 3, 0.3  # in clear looks

_portraitist = Network(WEIGHTS / "portraits.onnx")


def with_portrait(track: Track, photo: ImagePyramid, found: Found, quad: Array) -> Track:
    (output,) = outputs_for(_portraitist, PORTRAIT, photo, [(quad, found.covers)], found.votes)
    return replace(track, portrait=in_bytes(output[DIRECTION]), back=0.5 + 0.5 * math.tanh(output[IS_BACK] / 2))


def retouched(track: Track, look: Track) -> Track:
    """The track, with the look's share in its portrait. A card that is half hidden for a moment keeps its own."""
    likeness = track.likeness(look)
    if likeness is None:
        return replace(track, portrait=look.portrait, back=look.back) if len(look.portrait) else track
    if track.is_steady and likeness < ALIKE:
        return track
    mine, its = (min(one.clear_looks, _MOST_SAY) + _GLIMPSE for one in (track, look))
    portrait = in_bytes(np.average([track.direction, look.direction], axis=0, weights=(mine, its)))
    return replace(track, portrait=portrait, back=(mine * track.back + its * look.back) / (mine + its))
