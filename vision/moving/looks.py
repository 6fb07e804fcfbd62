"""Looks at the cards of one frame, with the scale and the kind of pack that the earlier frames showed."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from statistics import median
from typing import NamedTuple

import numpy as np

from sweepkeeper.scorer.cards import ALL_CARDS, Card
from sweepkeeper.vision.faces.designs import DESIGNS
from sweepkeeper.vision.faces.detect import Face, Votes, cluster_votes, detect
from sweepkeeper.vision.faces.numerals import read_numeral
from sweepkeeper.vision.faces.pips import read_french
from sweepkeeper.vision.faces.probabilities import is_latin_suited, is_settled
from sweepkeeper.vision.faces.recognise import Recognition, recognise
from sweepkeeper.vision.faces.signs import flattened
from sweepkeeper.vision.faces.spanish import with_margins
from sweepkeeper.vision.faces.stacking import covers_of, distinct
from sweepkeeper.vision.faces.survey import SeenFace, other_way_up
from sweepkeeper.vision.geometry import Array, area, dimensions, shared_area
from sweepkeeper.vision.moving.corners import USUAL_RANK, Corner, corners_in, corners_on, own_corners
from sweepkeeper.vision.moving.naming import by_pattern, joined, with_recognition
from sweepkeeper.vision.moving.tally import Tally
from sweepkeeper.vision.moving.tracks import Track
from sweepkeeper.vision.network import WEIGHTS, Network
from sweepkeeper.vision.packs.pack import Pack
from sweepkeeper.vision.packs.read import taught_probabilities
from sweepkeeper.vision.patterns import family_of
from sweepkeeper.vision.pyramid import ImagePyramid

_CLEAR = 0.6  # the support of a face that nothing but a thumb covers
_GLIMPSED = 0.3
_IN_FRAME = 0.7
_GRAZED = 0.15
_LEAST_PROBABILITY = 0.65
_BEST_WIDTH, _LARGEST_SIDE = 46, 448  # of a card and of the frame, in the pixels that the network sees
_GUESSES = np.array([0.19, 0.32])  # card widths, as shares of the frame
_A_FACE = 25  # votes
_SQUARISH = 1.3  # seen at a slant, a card can be wider than it is long
_WELL_READ, _BEYOND_DOUBT = 0.8, 0.995
_NARROWEST, _WIDEST = 0.62, 1.6  # of the usual width
_SEVERAL = 3  # faces, for whose indices the whole frame is searched
_ENOUGH = 2  # cards, to tell the kind of pack
_MOST = 0.75
_NOTHING = np.zeros(len(ALL_CARDS), np.float32)

_detector = Network(WEIGHTS / "deal_detector.onnx")


@dataclass(frozen=True)
class Look:
    track: Track
    quad: Array  # upright, as far as is known


class _Seen(NamedTuple):
    face: Face
    covers: list[Array]
    clarity: float
    is_on_top: bool  # and in the frame. A hand may be on it
    is_clear: bool


class View:
    """The faces in one frame."""

    def __init__(self, frame: Array, seconds: float, tally: Tally, pack: Pack | None) -> None:
        self.photo, self.seconds, self.tally, self.pack = ImagePyramid(frame), seconds, tally, pack
        self.votes = self._votes()
        faces = [face for face in distinct(cluster_votes(self.votes)) if self._may_be_a_card(face)]
        above = covers_of(faces, self.votes)
        self.faces = [self._seen(face, [faces[at] for at in uppers]) for face, uppers in zip(faces, above, strict=True)]
        self.corners: list[Corner] = []

    def _votes(self) -> Votes:
        """Until a card has shown its width, the guess is taken at which the network is surest."""
        side, known = max(self.photo.width, self.photo.height), self.tally.card_width
        scales = [min(_BEST_WIDTH / width, _LARGEST_SIDE / side) for width in ([known] if known else _GUESSES * side)]
        return max((detect(self.photo, scale, _detector) for scale in scales), key=_precision)

    def _may_be_a_card(self, face: Face) -> bool:
        width = dimensions(face.quad)[0]
        is_card_sized = _NARROWEST < width / (self.tally.card_width or width) < _WIDEST
        return face.support > _GLIMPSED and face.probability > _LEAST_PROBABILITY and is_card_sized

    def _seen(self, face: Face, covers: list[Face]) -> _Seen:
        whole, better = max(area(face.quad), 1), [cover.quad for cover in covers if cover.support > face.support]
        in_frame = shared_area(face.quad, self.photo.corners) / whole
        is_on_top = in_frame > _IN_FRAME and sum(shared_area(face.quad, quad) for quad in better) < _GRAZED * whole
        is_clear = is_on_top and face.support > _CLEAR
        clarity = min(face.support, 1) * in_frame * face.probability
        return _Seen(face, better if is_clear else [cover.quad for cover in covers], clarity, is_on_top, is_clear)

    @cached_property
    def card_width(self) -> float | None:
        """In pixels."""
        faces = [seen for seen in self.faces if seen.is_clear] or self.faces
        return median(dimensions(seen.face.quad)[0] for seen in faces) if faces else None

    def looks(self) -> list[Look]:
        """On a heap only the top faces are read. Elsewhere so are covered ones, and indices that show alone."""
        tally, width = self.tally, self.card_width
        wanted = [seen for seen in self.faces if seen.is_on_top or not tally.is_heap]
        if not wanted or not width:
            return []
        self.corners = [corner for corner in self._corners(wanted, width) if corner.lies_within(self.photo)]
        known = {int(track.cards.argmax()): track.was_covered for track in tally.tracks if track.card}
        looks, loose = [], self.corners
        for seen in wanted:
            own = own_corners(seen.face.quad, loose, known if seen.is_on_top else {})
            if not own and seen.is_clear and (tally.is_heap or len(wanted) == 1):
                own = [corner for corner in loose if corner.is_sure and not known.get(corner.card)][:1]
            loose = [corner for corner in loose if corner not in own]
            looks.append(self._look(seen, own))
        if not tally.is_heap:
            looks += [self._look_at_index(corner, width) for corner in loose]
        return [look for look in looks if look.track.on_top >= 0 or look.track.is_read]

    def _corners(self, faces: list[_Seen], card_width: float) -> list[Corner]:
        rank_height = self.tally.rank_height or USUAL_RANK
        if self.pack or self._is_unindexed() or self._has_numerals():
            return []
        if self.tally.is_heap or len(faces) < _SEVERAL:
            return [corner for seen in faces for corner in corners_on(self.photo, seen.face.quad, rank_height)]
        return corners_in(self.photo, card_width * rank_height)

    def _is_indexed(self) -> bool:
        plain = [track.by_index for track in self.tally.tracks if track.is_plain]
        return sum(plain) >= max(_ENOUGH, _MOST * len(plain))

    def _is_unindexed(self) -> bool:
        read = [track.by_index for track in self.tally.tracks if track.is_sure]
        return family_of(self.tally.pattern) == "italian" or (len(read) > 2 * _ENOUGH and not any(read))

    def _look(self, seen: _Seen, corners: list[Corner]) -> Look:
        face, covers = seen.face, seen.covers
        track = self._track(face.quad, seen.clarity, seen.is_on_top, seen.is_clear)
        if corners:
            track = _with_printed(track, reduce(joined, (corner.cards for corner in corners)), by_index=True)
        is_known = track.is_sure and any(track.card == other.card and other.design for other in self.tally.tracks)
        if self._is_indexed() and (is_known or not seen.is_on_top):
            return Look(replace(track, clarity=track.clarity + _WELL_READ * track.certainty), face.quad)
        recognition = recognise(self.photo, [face.quad], [covers], self.votes)[0]
        is_latin = is_latin_suited(recognition) > 0.5 and not self._is_indexed()
        if track.by_index and (track.certainty < _WELL_READ or _belies(recognition, track, is_latin)):
            track = _with_printed(track, _NOTHING)
        if not track.by_index and not is_settled(recognition) and seen.is_clear and not self._has_numerals():
            quad = other_way_up(recognition.quad, face.quad)
            recognition = recognition.averaged(recognise(self.photo, [quad], [covers], self.votes)[0])
            width, length = dimensions(face.quad)
            if length < _SQUARISH * width and not is_settled(recognition):
                turned = recognise(self.photo, [np.roll(face.quad, 1, axis=0)], [covers], self.votes)[0]
                recognition = max(recognition, turned, key=lambda one: one.cosines.max())
        track = replace(with_recognition(track, recognition), clarity=track.clarity + float(recognition.cosines.max()))
        if not track.by_index:
            track = self._without_index(track, SeenFace(face, recognition, covers, False, False), is_latin)
        return Look(track, recognition.quad)

    def _has_numerals(self) -> bool:
        return sum(track.hue is not None for track in self.tally.tracks if track.is_plain) >= _ENOUGH

    def _without_index(self, track: Track, seen: SeenFace, is_latin: bool) -> Track:
        pattern, named = by_pattern([*self.tally.tracks, track])
        track, cards = named[-1], named[-1].cards
        if self.pack:
            known = cards if family_of(pattern) == "italian" else _NOTHING
            return _with_printed(track, taught_probabilities(self.photo, self.votes, seen, known, self.pack))
        if pattern == "spanish":
            return _with_printed(track, with_margins(self.photo, seen.recognition.quad, seen.covers, cards))
        has_numerals = self._has_numerals()
        if not has_numerals and (is_latin or track.is_sure or self._is_indexed()):
            return track
        flat = flattened(self.photo, self.votes, seen.recognition.quad, seen.covers)
        pips = _NOTHING if has_numerals else _as_vector(read_french(*flat))
        if pips.sum() < 0.5 and (numeral := read_numeral(*flat, is_expected=has_numerals)):
            return _with_printed(track, _as_vector(numeral.probabilities([])), hue=numeral.hue)
        return _with_printed(track, joined(pips, cards)) if pips.max() > _WELL_READ and not track.is_court else track

    def _look_at_index(self, corner: Corner, card_width: float) -> Look:
        quad = corner.card_outline(card_width)
        return Look(_with_printed(self._track(quad, 0, False, False), corner.cards, by_index=True), quad)

    def _track(self, quad: Array, clarity: float, is_on_top: bool, is_clear: bool) -> Track:
        centre, across = complex(*quad.mean(axis=0)), complex(*(quad[1] + quad[2] - quad[0] - quad[3])) / 2
        none, times = np.zeros(0, np.int8), (self.seconds, self.seconds, self.seconds if is_on_top else -1)
        return Track(
            0, centre, centre, across, *times, clarity, none, none, none, _NOTHING, _NOTHING, clear_looks=int(is_clear)
        )


def _precision(votes: Votes) -> float:
    best = np.sort(votes.probabilities / votes.errors)[::-1]
    return float(best[:_A_FACE].sum())


def _belies(recognition: Recognition, track: Track, is_latin: bool) -> bool:
    """Whether the face says plainly that its index was misread, or is none."""
    card = DESIGNS[int(recognition.cosines.argmax())].card
    is_other = card is not None and card.rank not in "JQK" and card != track.card
    return is_settled(recognition) and (is_latin or (is_other and track.certainty < _BEYOND_DOUBT))


def _with_printed(track: Track, cards: Array, by_index: bool = False, hue: float | None = None) -> Track:
    printed = cards.astype(np.float32)
    return replace(track, printed=printed, cards=printed, by_index=by_index, hue=hue)


def _as_vector(probabilities: dict[Card, float]) -> Array:
    return np.array([probabilities.get(card, 0) for card in ALL_CARDS])
