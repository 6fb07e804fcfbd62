"""Decides, with hindsight, which tracks are cards of a spread that the phone passed over. No OpenCV."""

from collections.abc import Sequence
from itertools import pairwise, product

from sweepkeeper.vision.moving.identity import LATELY
from sweepkeeper.vision.moving.standing import (
    A_HEAP,
    A_MOMENT,
    FAINT,
    IN_DOUBT,
    OFTEN,
    is_beyond_doubt,
    merit,
    sorted_out,
)
from sweepkeeper.vision.moving.tracks import AKIN, ALIKE, UPON, WELL_READ, Track

_SAME_PLACE = 0.36  # card widths: neighbours in a ribbon are 0.4 or more apart
_CLEAR_OF = 0.9
_WHOLE = 1.3  # clarity
_GLIMPSES = 2  # looks
_FEW, _SOME = 1 / 4, 1 / 3  # of the cards


def lie_side_by_side(tracks: Sequence[Track]) -> bool:
    uncovered = [track for track in tracks if track.is_plain and not track.was_covered]
    return len(uncovered) > A_HEAP and all(one.slide(other) > _SAME_PLACE for one, other in pairwise(uncovered))


def in_a_spread(tracks: Sequence[Track]) -> dict[int, float]:
    """Each card has a place of its own. Of the readings at one place, the one that was seen most is believed."""
    firm, faint = sorted_out([track for track in tracks if not track.is_back])
    counted: list[Track] = []
    for track in sorted(firm + faint, key=_standing, reverse=True):
        is_steady = track.looks > 1 and (track.is_read or track.is_plain)
        if (is_steady or track.certainty > WELL_READ) and not any(_crowds_out(other, track) for other in counted):
            counted.append(track)
    presences = {track.number: 1 if track.looks > 1 and track.is_read else FAINT for track in counted}
    bare = [track for track in counted if not track.by_index]  # among indices, mostly pieces of other cards
    if len(bare) < _SOME * len(counted):
        presences |= {track.number: IN_DOUBT for track in bare if not is_beyond_doubt(track)}
    presences |= {
        track.number: FAINT for track in faint if track.number not in presences and _is_strange(track, counted)
    }
    for index, face in product([track for track in counted if not track.clarity], counted):
        if _is_misread_on(index, face):
            presences[index.number] = IN_DOUBT * (index.looks > max(face.clear_looks / 2, _GLIMPSES))
    return {number: presence for number, presence in presences.items() if presence}


def may_hide_a_card(cards: Sequence[Track]) -> bool:
    """No card arrives in a spread, so nothing shows a missed one. That happens in a hurry, and where cards overlap."""
    glimpsed = sum(track.clear_looks < _GLIMPSES for track in cards)
    overlapping = sum(any(track.slide(other) < _CLEAR_OF for other in cards if other is not track) for track in cards)
    return max(glimpsed, overlapping / 2) > _FEW * len(cards)


def _is_strange(track: Track, counted: list[Track]) -> bool:
    """Whether a whole face went by unread, and is like none that was in sight with it."""
    beside = (one for one in counted if one.first - LATELY < track.first < one.last + LATELY)
    is_whole = track.clear_looks > 0 and not track.is_blank and track.clarity > _WHOLE
    return is_whole and all(
        (track.likeness(one) or 0) < AKIN and (one.clarity or track.slide(one) > UPON) for one in beside
    )


def _is_misread_on(index: Track, face: Track) -> bool:
    """Whether an index that was seen alone lies on a whole face, and so is that card's own."""
    if not face.clear_looks or not face.is_sure or not face.bears(index.index_place):
        return False
    return index.looks <= _GLIMPSES or bool(index.card and face.card and index.card.rank == face.card.rank)


def _standing(track: Track) -> tuple[bool, float, float]:
    return track.by_index and track.is_sure and track.looks > 1, track.looks * track.certainty, merit(track)


def _crowds_out(counted: Track, track: Track) -> bool:
    """Places can be compared only between cards that were in sight together, or look alike."""
    if not track.card and track.slide(counted) < _SAME_PLACE and (track.likeness(counted) or 0) > ALIKE:
        return True
    if is_beyond_doubt(track) or track.first > counted.last + A_MOMENT or track.last < counted.first - A_MOMENT:
        return False
    if track.is_sure and (2 * track.looks > counted.looks or not track.clarity or not counted.clarity):
        return False
    return track.slide(counted) < (_SAME_PLACE if track.certainty > WELL_READ or track.looks > OFTEN else UPON)
