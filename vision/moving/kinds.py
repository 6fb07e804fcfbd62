"""What kind of pack the cards so far have shown. That spares the next frame the ways of reading that cannot suit it."""

from typing import NamedTuple

from sweepkeeper.vision.moving.tally import Tally
from sweepkeeper.vision.patterns import family_of

_ENOUGH, _SEVERAL, _MANY = 2, 3, 4  # cards
_MOST = 0.7  # of them


class Kind(NamedTuple):
    is_indexed: bool
    may_be_indexed: bool
    has_numerals: bool
    lacks_numerals: bool
    may_be_spanish: bool


def kind_of(tally: Tally, is_taught: bool) -> Kind:
    plain = [track for track in tally.tracks if track.is_plain and track.is_read]
    indices, numerals = sum(track.by_index for track in plain), sum(track.hue is not None for track in plain)
    steady = sum(track.is_steady for track in plain)
    lacks_indices = family_of(tally.pattern) == "italian" or (steady >= _MANY and not indices)
    return Kind(
        is_indexed=indices >= max(_ENOUGH, _MOST * len(plain)),
        may_be_indexed=not (is_taught or lacks_indices or numerals >= _ENOUGH),
        has_numerals=numerals >= _ENOUGH,
        lacks_numerals=len(plain) >= _ENOUGH and not numerals,
        may_be_spanish=tally.pattern == "spanish" or len(plain) < _SEVERAL,
    )
