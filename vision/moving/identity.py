"""Whether two looks, or two tracks, are of one card. The more speaks for that, the less alike they need be."""

import math

from sweepkeeper.vision.moving.tracks import AKIN, ALIKE, SAME, UNLIKE, UPON, VERY_SAME, WELL_READ, Track

LATELY = 1.2  # seconds
_AT_ONCE, _LANDING, _IN_HAND = 0.15, 0.22, 0.5  # seconds from a card's first look. The next takes longer than a landing
_UNDER_A_THUMB, _UNMOVED = 0.87, 0.95  # the likeness of a card to itself
_DISPUTED = 0.25  # odds by their readings
_LARGER = 1.45
_OTHER_HUE = 30  # degrees


def are_namesakes(track: Track, other: Track, is_buried: bool) -> bool:
    """Whether they were read as one card, and their faces do not belie it. A buried card has look-alikes."""
    if not track.card or track.card != other.card:
        return False
    likeness = track.likeness(other)
    if likeness is not None and track.clear_looks and other.clear_looks:
        is_guessed = not track.by_index and not (track.is_sure and other.is_sure)
        if track.is_plainly_not(other) or (is_guessed and track.is_steady and track.sameness(other) < ALIKE):
            return False
        return likeness > AKIN or track.by_index or not is_buried
    if track.by_index and other.by_index:
        return True
    if (likeness or 1) < UNLIKE and track.slide(other) > UPON:
        return False
    is_of_a_size = 1 / _LARGER < track.size / other.size < _LARGER
    return is_of_a_size and (min(track.certainty, other.certainty) > WELL_READ or not is_buried)


def are_read_as_two(track: Track, look: Track) -> bool:
    if track.hue is not None and look.hue is not None and abs((track.hue - look.hue + 180) % 360 - 180) > _OTHER_HUE:
        return True
    return bool(track.card and look.card and track.card != look.card) or track.odds(look) < _DISPUTED


def are_plainly_one(track: Track, look: Track) -> bool:
    """Wherever they lie."""
    if track.card and track.card == look.card:
        return (track.likeness(look) or 0) > AKIN
    return not look.has_numeral and not are_read_as_two(track, look) and (track.likeness(look) or 0) > SAME


def are_doubles(earlier: Track, track: Track) -> bool:
    """Whether a face has proved to be one that was seen just before it, although neither has a name."""
    follows = earlier.last < track.last and track.first - earlier.last < LATELY
    is_telling = follows and not track.has_numeral and not are_read_as_two(earlier, track)
    return is_telling and earlier.sameness(track) > VERY_SAME


def resemblance(track: Track, look: Track, is_buried: bool) -> float:
    """Of two faces that are not namesakes. Above 0 if they are alike enough, for their time and place, to be one."""
    likeness, age, is_upon = track.likeness(look) or 0, look.last - track.first, track.slide(look) < UPON
    is_lately = look.last - track.last < LATELY
    is_open = is_lately and not track.was_covered
    if are_read_as_two(track, look):
        may_be_it = is_open or (is_lately and not is_upon)
        return may_be_it * (likeness - _least_to_overrule(track, look, age if is_upon else math.inf))
    if look.clear_looks and track.was_lifted and is_upon:
        return 1
    if is_open and is_upon and age < _LANDING and not track.is_steady:
        return likeness - (ALIKE if track.is_plain else AKIN)
    if look.has_numeral or track.is_blank or (is_open and not (look.clear_looks and track.is_plain)):
        return (is_open and (is_upon or not track.is_back)) * (likeness - ALIKE)
    if is_lately and track.is_read and not track.is_steady and likeness > SAME:
        return likeness - SAME
    if is_lately and not is_upon:  # it was passed to the other hand
        return track.sameness(look) - (ALIKE if track.is_read else SAME)
    if not is_open:
        return (not is_buried) * (track.sameness(look) - SAME)
    if track.is_read or not track.is_steady:
        return track.sameness(look) - (SAME if track.is_steady else ALIKE)
    # Only its looks tell an unread card from the next, and a pack that is taught comes with its look-alikes together.
    if age < _IN_HAND:
        return likeness - _UNDER_A_THUMB
    return track.sameness(look) - (_UNMOVED if track.lies_as(look) else VERY_SAME)


def _least_to_overrule(track: Track, look: Track, age: float) -> float:
    """How alike two portraits must be to show that one of two differing readings is wrong."""
    if look.has_numeral:
        return ALIKE if age < _LANDING and not (track.is_sure and look.is_sure) else 1
    if age < _AT_ONCE:
        return ALIKE
    if not track.card or not look.card:
        return SAME
    are_of_a_colour = (track.card.suit in "DH") == (look.card.suit in "DH")
    if track.card.rank != look.card.rank or not are_of_a_colour:  # the courts of a pack may share a figure
        return 1 if track.by_index and look.by_index and track.is_sure and look.is_sure else SAME
    return SAME if track.is_court else 1  # a six of clubs is much like a six of spades
