"""Reads the cards of one frame, by the means that suit the kind of pack that the earlier frames showed."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from statistics import median

import numpy as np

from sweepkeeper.scorer.cards import ALL_CARDS, Card
from sweepkeeper.vision.faces.calibration import fused
from sweepkeeper.vision.faces.detect import USUAL_LENGTH
from sweepkeeper.vision.faces.numerals import read_numerals
from sweepkeeper.vision.faces.probabilities import is_latin_suited, is_settled
from sweepkeeper.vision.faces.ramp import ramp
from sweepkeeper.vision.faces.recognise import Recognition, recognise, with_margins
from sweepkeeper.vision.faces.survey import SeenFace, other_way_up
from sweepkeeper.vision.geometry import SQUARE, Array, area, dimensions, homography, transform_points
from sweepkeeper.vision.moving.corners import USUAL_RANK, Corner, corners_in, corners_on, own_corners
from sweepkeeper.vision.moving.ends import read_ends
from sweepkeeper.vision.moving.finding import Found, card_width_of, find_faces
from sweepkeeper.vision.moving.kinds import kind_of
from sweepkeeper.vision.moving.levelling import levelled
from sweepkeeper.vision.moving.naming import by_pattern, joined, pattern_of, with_recognition
from sweepkeeper.vision.moving.portraits import with_portrait
from sweepkeeper.vision.moving.tally import Tally
from sweepkeeper.vision.moving.tracks import AKIN, UNLIKE, UNREAD, WELL_READ, Track
from sweepkeeper.vision.packs.pack import Pack
from sweepkeeper.vision.packs.read import taught_opinions
from sweepkeeper.vision.pyramid import ImagePyramid

_WHOLE, _LEAST_TRUST = (0.65, 0.88), 0.65  # with less support, part of what is printed on a face may be hidden
_BUT_FOR_A_THUMB = 0.58, 0.76  # a numeral is in the middle of its card
_BEYOND_DOUBT = 0.995
_SURELY_INDEXED = 0.98  # by its ends, which then count although no index was found
_IN_MOTION = 0.85  # the trust in an index short of that, as a blurred one can look like another
_SEEN_AGAIN = 0.95  # the cosine of two portraits
_AT_ONCE = 0.15  # seconds, too few for a look-alike to have been laid on a card
_FAMILIAR = 1.35  # the clarity of a face that is in the frame, and like some design
_OUT_OF_SHAPE, _SQUARISH = 1.1, 1.25
_SURER_WAY = 12  # the power of its certainty by which each way up is weighed
_MOVED = 0.05  # card widths from the detector's outline to the classifier's
_SEVERAL = 3  # faces, for whose indices the whole frame is searched


@dataclass(frozen=True)
class Look:
    track: Track
    quad: Array  # upright, as far as is known

    @property
    def is_outlined(self) -> bool:
        """Whether the classifier has placed the corners of a whole face. The detector gives only parallelograms."""
        return bool(self.track.clear_looks and self.track.proportions and self.track.clarity > _FAMILIAR)


class View:
    """The faces and the indices in one frame."""

    def __init__(self, frame: Array, seconds: float, tally: Tally, pack: Pack | None) -> None:
        self.frame, self.seconds, self.tally, self.pack = ImagePyramid(frame), seconds, tally, pack
        self.photo, self.to_frame = levelled(self.frame, tally)
        self._kind = kind_of(tally, pack is not None)
        self.faces = find_faces(self.photo, max(frame.shape), tally)
        self.card_width = card_width_of(self.faces)
        self._wanted = [found for found in self.faces if found.is_on_top or not tally.is_heap]
        self._glances = [self._by_its_ends(found, self._glance(found)) for found in self._wanted]
        self.corners = [corner for corner in self._corners() if corner.lies_within(self.photo)]

    def looks(self) -> list[Look]:
        """On a heap only the top faces are read. Elsewhere so are covered ones."""
        covered = {int(track.cards.argmax()): track.was_covered for track in self.tally.tracks if track.card}
        looks, loose = [], self.corners
        for found, glance in zip(self._wanted, self._glances, strict=True):
            own = _corners_of(found, loose, covered)
            loose = [corner for corner in loose if corner not in own]
            looks.append(glance if glance.track.is_read else self._look(found, glance.track, own))
        if self.tally.is_heap:
            loose = [corner for corner in loose if corner.is_sure and not covered.get(corner.card)]
        looks += [self._look_at_index(corner, self.card_width or 0) for corner in loose]
        return [look for look in looks if look.track.on_top >= 0 or look.track.is_read]

    def _glance(self, found: Found) -> Track:
        """Where a face lies and what it looks like. It has a name only if its card needs no more reading."""
        glance = self._track_at(found.face.quad, found.clarity, found.is_on_top, found.is_clear)
        glance = with_portrait(glance, self.photo, found, found.face.quad)
        if self.tally.teaching or not (self.tally.is_spread or self.seconds - self.tally.seconds < _AT_ONCE):
            return glance
        in_sight = (track for track in self.tally.tracks if track.last == self.tally.seconds and not track.has_numeral)
        read = (track for track in in_sight if track.clear_looks > 1 and track.legibility > _BEYOND_DOUBT)
        same = (track for track in read if (glance.likeness(track) or 0) > _SEEN_AGAIN)
        return replace(glance, cards=next(same, glance).cards)

    def _by_its_ends(self, found: Found, glance: Track) -> Look:
        """It has a name only if they leave no doubt. Otherwise what they say is weighed with its indices."""
        is_whole = found.is_clear or (found.is_on_top and not self.tally.is_spread)  # in a ribbon, a 5 is like a 4
        if glance.is_read or not is_whole or not self._kind.may_be_indexed:
            return Look(glance, found.face.quad)
        cards, quad = read_ends(self.photo, found.face.quad, found.covers)
        if cards.max() < _BEYOND_DOUBT or not found.is_clear:
            return Look(replace(glance, printed=cards), found.face.quad)
        track = _with_printed(self._placed(glance, found, quad), cards, by_index=True)
        return Look(replace(track, clarity=track.clarity + WELL_READ), quad)

    def _placed(self, track: Track, found: Found, quad: Array) -> Track:
        """Once a network has corrected the detector's outline."""
        if np.linalg.norm(quad.mean(axis=0) - found.face.quad.mean(axis=0)) > _MOVED * track.size:
            track = with_portrait(track, self.photo, found, quad)
        return replace(track, proportions=_proportions(quad))

    def _corners(self) -> list[Corner]:
        if not self._kind.may_be_indexed or not self.card_width:
            return []
        rank_height = self.tally.rank_height or USUAL_RANK
        if self.tally.is_heap or len(self._wanted) < _SEVERAL:
            pairs = zip(self._wanted, self._glances, strict=True)
            unread = (found for found, glance in pairs if not glance.track.is_read)
            return [one for found in unread for one in corners_on(self.photo, found.face.quad, rank_height)]
        return corners_in(self.photo, self.card_width * rank_height)

    def _look(self, found: Found, track: Track, corners: list[Corner]) -> Look:
        is_printed = bool(corners or track.printed.sum() > _SURELY_INDEXED)
        printed = reduce(joined, (corner.cards for corner in corners), track.printed) if is_printed else UNREAD
        track = _with_printed(track, printed, by_index=is_printed)
        same = (other for other in self.tally.tracks if track.card and other.card == track.card and other.design)
        earlier = next(same, None)
        is_known = earlier and track.is_sure and len(corners) > 1 and (track.likeness(earlier) or 0) > AKIN
        if self._kind.is_indexed and (is_known or not found.is_on_top):
            return Look(replace(track, clarity=track.clarity + WELL_READ * track.certainty), found.face.quad)
        recognition = self._recognised(found, [found.face.quad])[0]
        is_latin = is_latin_suited(recognition) > 0.5 and not self._kind.is_indexed
        if track.by_index and _is_belied(with_recognition(track, recognition), recognition, corners, earlier, is_latin):
            track = _with_printed(track, UNREAD)
        if not track.by_index and not is_settled(recognition) and found.is_clear and not self._kind.has_numerals:
            recognition = self._looked_at_again(found, recognition)
        track = self._placed(track, found, recognition.quad)
        if not track.by_index and self._kind.may_be_spanish:
            recognition = with_margins(self.photo, recognition, found.covers)
        track = replace(with_recognition(track, recognition), clarity=track.clarity + float(recognition.cosines.max()))
        if not track.by_index:
            track = self._without_index(track, found, recognition, is_latin)
        if found.is_clear and track.printed.any() and track.certainty < _BEYOND_DOUBT:
            trust = ramp(found.face.support, *_BUT_FOR_A_THUMB if track.hue else _WHOLE, floor=_LEAST_TRUST)
            trust *= _IN_MOTION if track.by_index and not self.tally.is_spread else 1
            track = _with_printed(track, trust * track.printed, track.by_index, track.hue)
        return Look(track, recognition.quad)

    def _recognised(self, found: Found, quads: list[Array]) -> list[Recognition]:
        return recognise(self.photo, quads, [found.covers] * len(quads), found.votes)

    def _looked_at_again(self, found: Found, first: Recognition) -> Recognition:
        """With the outline that the first look gave, and then with others if that is out of shape."""
        again = first.averaged(self._recognised(found, [other_way_up(first.quad, found.face.quad)])[0])
        usual = [track.proportions for track in self.tally.tracks if track.proportions and track.is_plain]
        is_doubtful = usual and not is_settled(again)
        quads = _other_outlines(again.quad, median(usual), self.tally.card_width) if is_doubtful else []
        return max([again, *self._recognised(found, quads)], key=lambda one: one.cosines.max())

    def _without_index(self, track: Track, found: Found, recognition: Recognition, is_latin: bool) -> Track:
        """By its pattern, and by whatever else the pack offers: taught pictures or a numeral."""
        if self.pack:
            opinions = pattern_of([*(one for one in self.tally.tracks if one.design), track]).opinions
            last, seen = (
                {name: one.of(-1) for name, one in opinions.items()},
                SeenFace(found.face, recognition, found.covers),
            )
            return _with_printed(track, fused(taught_opinions(self.photo, found.votes, [seen], last, self.pack))[0])
        pattern, (*_, track) = by_pattern([*self.tally.tracks, track])
        is_known = any(other.is_sure and other.card == track.card for other in self.tally.tracks[-_SEVERAL:])
        is_of_a_pattern = is_latin or is_known or track.is_sure or (track.is_court and pattern)
        if self._kind.lacks_numerals or (is_of_a_pattern and not self._kind.has_numerals):
            return track
        return self._by_its_numeral(track, found, recognition.quad)

    def _by_its_numeral(self, track: Track, found: Found, quad: Array) -> Track:
        """At a slant a card can look square, and then only its numeral tells which way it lies."""
        ways = [np.roll(quad, turn, axis=0) for turn in range(1 + (_proportions(quad) < _SQUARISH))]
        numerals = [one for one in read_numerals(self.photo, [(way, found.covers) for way in ways]) if one]
        if not numerals:
            return track
        readings = np.array([_as_vector(numeral.probabilities([])) for numeral in numerals])
        cards = np.average(readings, axis=0, weights=readings.max(axis=1) ** _SURER_WAY + 1e-12)
        track = _with_printed(track, cards, hue=numerals[0].hue)
        return replace(track, clarity=found.clarity + WELL_READ * track.certainty)

    def _look_at_index(self, corner: Corner, card_width: float) -> Look:
        quad = corner.card_outline(card_width)
        return Look(_with_printed(self._track_at(quad, 0, False, False), corner.cards, by_index=True), quad)

    def _track_at(self, quad: Array, clarity: float, is_on_top: bool, is_clear: bool) -> Track:
        a, b, c, d = (transform_points(quad, self.to_frame) @ (1, 1j)).tolist()
        track = replace(Track.at((a + b + c + d) / 4, (b - a + c - d) / 2, self.seconds), size=_size(quad))
        return replace(track, on_top=self.seconds if is_on_top else -1, clarity=clarity, clear_looks=int(is_clear))


def _corners_of(found: Found, corners: list[Corner], covered: Mapping[int, bool]) -> list[Corner]:
    """A top face that has none where its corners seem to be takes any new one that lies on it."""
    if not found.is_on_top:
        return own_corners(found.face.quad, corners, {})
    new = [one for one in corners if one.is_sure and not covered.get(one.card) and one.lies_on(found.face.quad)]
    both_ends = [one for one in new if any(one.is_opposite(other, _size(found.face.quad)) for other in new)]
    return own_corners(found.face.quad, both_ends or corners, covered) or (both_ends or new)[:1]


def _size(quad: Array) -> float:
    """Its width, by its area, which a slant changes less."""
    return math.sqrt(area(quad) / USUAL_LENGTH)


def _proportions(quad: Array) -> float:
    width, length = dimensions(quad)
    return round(length / max(width, 1), 3)


def _other_outlines(quad: Array, proportions: float, size: float | None) -> list[Array]:
    """White on white, an outline can take in part of the card beneath. The card then lies in one of its corners."""
    width, length = dimensions(quad)
    usual = size * math.sqrt(USUAL_LENGTH / proportions) if size else min(width, length / proportions)
    part = np.array([usual / width, usual * proportions / length])
    part[part > 1 / _OUT_OF_SHAPE] = 1
    starts = dict.fromkeys(map(tuple, SQUARE * (1 - part))) if part.min() < 1 else ()
    return [transform_points(SQUARE * part + start, homography(SQUARE, quad)) for start in starts]


def _is_belied(look: Track, face: Recognition, corners: list[Corner], earlier: Track | None, is_latin: bool) -> bool:
    """Whether a face shows that the index found on it was misread, is that of a card beneath, or is none."""
    if look.certainty < WELL_READ or (earlier and len(corners) == 1 and (look.likeness(earlier) or 0) < UNLIKE):
        return True
    card, is_slight = look.design and look.design.card, earlier or len(corners) == 1 or look.certainty < _BEYOND_DOUBT
    courts = sum(bool(one and one.rank in "JQK") for one in (card, look.card))  # which differ from pack to pack
    return is_settled(face) and bool(is_latin or courts == 1 or (is_slight and card != look.card and not courts))


def _with_printed(track: Track, cards: Array, by_index: bool = False, hue: float | None = None) -> Track:
    printed = cards.astype(np.float32)
    return replace(track, printed=printed, cards=printed, by_index=by_index, hue=hue)


def _as_vector(probabilities: dict[Card, float]) -> Array:
    return np.array([probabilities.get(card, 0) for card in ALL_CARDS])
