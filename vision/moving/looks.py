"""Looks at the cards of one frame, with the scale and the kind of pack that the earlier frames showed."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from sweepkeeper.scorer.cards import ALL_CARDS, Card
from sweepkeeper.vision.faces.detect import (
    BEST_WIDTH,
    Face,
    Votes,
    cluster_votes,
    detect,
    detect_coarsely,
    refine_scale,
)
from sweepkeeper.vision.faces.probabilities import is_latin_suited, is_no_face, is_settled
from sweepkeeper.vision.faces.recognise import Recognition, recognise
from sweepkeeper.vision.faces.signs import read_signs
from sweepkeeper.vision.faces.spanish import with_margins
from sweepkeeper.vision.faces.stacking import covers_of, distinct
from sweepkeeper.vision.faces.survey import SeenFace, other_way_up
from sweepkeeper.vision.geometry import SQUARE, Array, area, dimensions, homography, shared_area, transform_points
from sweepkeeper.vision.moving.corners import USUAL_RANK, Corner, corners_in, corners_on, own_corners
from sweepkeeper.vision.moving.naming import by_pattern, joined, with_recognition
from sweepkeeper.vision.moving.tally import Tally
from sweepkeeper.vision.moving.tracks import Track
from sweepkeeper.vision.packs.pack import Pack
from sweepkeeper.vision.packs.read import taught_probabilities
from sweepkeeper.vision.patterns import family_of
from sweepkeeper.vision.pyramid import ImagePyramid

_CLEAR = 0.6  # the support of a face that nothing but a thumb covers
_GLIMPSED = 0.3
_IN_FRAME = 0.7
_GRAZED = 0.15
_LEAST_PROBABILITY = 0.7
_SMALLEST_SCALE = 0.15
_LARGEST_SCALE = 1.1
_GUESSES = 0.3, 0.17  # card widths, as shares of the frame
_NEAR_ENOUGH = 1.25
_NARROWEST, _WIDEST = 0.66, 1.6  # of the usual width
_WELL_READ = 0.8
_OUT_OF_SHAPE = 1.07
_ENOUGH = 2  # cards, to tell the kind of pack
_NOTHING = np.zeros(len(ALL_CARDS), np.float32)


@dataclass(frozen=True)
class Look:
    track: Track
    quad: Array  # upright, as far as is known


class View:
    """The faces in one frame."""

    def __init__(self, frame: Array, seconds: float, tally: Tally, pack: Pack | None) -> None:
        self.photo, self.seconds, self.tally, self.pack = ImagePyramid(frame), seconds, tally, pack
        self.votes, faces = self._faces()
        self.faces = [face for face in faces if face.support > _GLIMPSED and face.probability > _LEAST_PROBABILITY]
        self.covers = [[self.faces[upper] for upper in uppers] for uppers in covers_of(self.faces, self.votes)]
        self.clear = [face for face, over in zip(self.faces, self.covers, strict=True) if self._is_clear(face, over)]
        self.corners: list[Corner] = []

    def _faces(self) -> tuple[Votes, list[Face]]:
        if width := self.tally.card_width:
            return self._faces_of_width(width)
        tries = [self._faces_of_width(share * max(self.photo.width, self.photo.height), None) for share in _GUESSES]
        votes, faces = max(tries, key=lambda one: _wholeness(one[1]))
        if _wholeness(faces) < _GLIMPSED:
            return votes, []
        width = dimensions(faces[0].quad)[0]
        is_near_enough = 1 / _NEAR_ENOUGH < width * votes.scale / BEST_WIDTH < _NEAR_ENOUGH
        return (votes, _of_width(faces, width)) if is_near_enough else self._faces_of_width(width)

    def _faces_of_width(self, width: float, leeway: object = 1) -> tuple[Votes, list[Face]]:
        votes = detect(self.photo, float(np.clip(BEST_WIDTH / width, _SMALLEST_SCALE, _LARGEST_SCALE)))
        faces = cluster_votes(votes)
        return votes, distinct(_of_width(faces, width) if leeway else faces)

    def _is_clear(self, face: Face, covers: list[Face]) -> bool:
        hidden = sum(shared_area(face.quad, cover.quad) for cover in covers if cover.support > face.support)
        return face.support > _CLEAR and self._share_in_frame(face) > _IN_FRAME and hidden < _GRAZED * area(face.quad)

    def _share_in_frame(self, face: Face) -> float:
        return shared_area(face.quad, self.photo.corners) / max(area(face.quad), 1)

    @property
    def card_width(self) -> float | None:
        """In pixels."""
        return float(np.median([dimensions(face.quad)[0] for face in self.clear or self.faces])) if self.faces else None

    def looks(self) -> list[Look]:
        """On a heap only whole faces are read. Elsewhere so are covered ones, and indices that show alone."""
        tally, width = self.tally, self.card_width
        wanted = self.clear if tally.is_heap else self.faces
        if not wanted or not width:
            return []
        if not self.pack and not self._is_unindexed():
            if tally.is_heap:
                self.corners = [one for face in wanted for one in corners_on(self.photo, face.quad, tally.rank_height)]
            else:
                self.corners = corners_in(self.photo, width * (tally.rank_height or USUAL_RANK))
        beneath = {int(track.cards.argmax()) for track in tally.tracks if track.was_covered and track.card}
        looks, loose = [], self.corners
        for face, covers in zip(self.faces, self.covers, strict=True):
            if any(face is one for one in wanted):
                is_clear = any(face is one for one in self.clear)
                own = own_corners(face.quad, loose, beneath if is_clear else ())
                loose = [corner for corner in loose if corner not in own]
                over = [cover.quad for cover in covers if not is_clear or cover.support > face.support]
                looks.append(self._look(face, over, own, is_clear))
        looks += [self._look_at_index(corner, width) for corner in loose]
        return [look for look in looks if look.track.clear_looks or look.track.is_read]

    def _is_indexed(self) -> bool:
        return sum(track.by_index and track.is_sure for track in self.tally.tracks) >= _ENOUGH

    def _is_unindexed(self) -> bool:
        read = [track.by_index for track in self.tally.tracks if track.is_sure]
        return family_of(self.tally.pattern) == "italian" or (len(read) > 2 * _ENOUGH and not any(read))

    def _look(self, face: Face, covers: list[Array], corners: list[Corner], is_clear: bool) -> Look:
        shown = min(face.support, 1) * self._share_in_frame(face)
        track = self._track(face.quad, shown * face.probability, clear_looks=int(is_clear))
        if corners:
            track = _with_printed(track, reduce(joined, (corner.cards for corner in corners)), by_index=True)
        is_known = track.is_sure and any(track.card == other.card for other in self.tally.tracks if other.clear_looks)
        if self._is_indexed() and (is_known or not is_clear):
            return Look(track, face.quad)
        recognition = recognise(self.photo, [face.quad], [covers], self.votes)[0]
        is_latin = is_latin_suited(recognition) > 0.5 and not self._is_indexed()
        if track.by_index and (track.cards.max() < _WELL_READ or (is_latin and is_settled(recognition))):
            track = _with_printed(track, _NOTHING)
        if not track.by_index and not is_settled(recognition):
            recognition = self._second_look(recognition, face, covers)
        clarity = track.clarity + float(recognition.cosines.max())
        track = replace(
            with_recognition(track, recognition), clarity=clarity, proportions=_proportions(recognition.quad)
        )
        if not track.by_index:
            track = self._without_index(track, SeenFace(face, recognition, covers, is_clear, False), is_latin)
        return Look(track, recognition.quad)

    def _second_look(self, first: Recognition, face: Face, covers: list[Array]) -> Recognition:
        """White on white, an outline can take in part of the card beneath. Then it is too long or too wide."""
        quad = other_way_up(first.quad, face.quad)
        again = first.averaged(recognise(self.photo, [quad], [covers], self.votes)[0])
        usual = [track.proportions for track in self.tally.tracks if track.proportions and track.is_sure]
        excess = _proportions(again.quad) / float(np.median(usual)) if usual else 1
        if is_settled(again) or 1 / _OUT_OF_SHAPE < excess < _OUT_OF_SHAPE:
            return again
        part = np.minimum((excess, 1 / excess), 1)
        to_photo = homography(SQUARE, again.quad)
        trimmed = [transform_points(SQUARE * part + end * (1 - part), to_photo) for end in (0, 1)]
        tries = [again, *recognise(self.photo, trimmed, [covers, covers], self.votes)]
        return max(tries, key=lambda one: one.cosines.max())

    def _without_index(self, track: Track, seen: SeenFace, is_latin: bool) -> Track:
        pattern, named = by_pattern([*self.tally.tracks, track])
        cards = named[-1].cards
        track = replace(named[-1], presence=1 - is_no_face(seen.recognition) * (1 - seen.face.probability))
        if self.pack:
            known = cards if family_of(pattern) == "italian" else _NOTHING
            return _with_printed(track, taught_probabilities(self.photo, self.votes, seen, known, self.pack))
        if pattern == "spanish":
            return _with_printed(track, with_margins(self.photo, seen.recognition.quad, seen.covers, cards))
        if is_latin or track.is_sure or self._is_indexed():
            return track
        numeral = read_signs(self.photo, self.votes, seen).numeral
        return _with_printed(track, _as_vector(numeral.probabilities([])), hue=numeral.hue) if numeral else track

    def _look_at_index(self, corner: Corner, card_width: float) -> Look:
        quad = corner.card_outline(card_width)
        return Look(_with_printed(self._track(quad, 0, clear_looks=0), corner.cards, by_index=True), quad)

    def _track(self, quad: Array, clarity: float, clear_looks: int) -> Track:
        centre, across = complex(*quad.mean(axis=0)), complex(*(quad[1] + quad[2] - quad[0] - quad[3])) / 2
        none, now = np.zeros(0, np.int8), self.seconds
        return Track(
            0, centre, across, now, now, clarity, 1, none, none, none, _NOTHING, _NOTHING, clear_looks=clear_looks
        )


def _of_width(faces: list[Face], width: float) -> list[Face]:
    return [face for face in faces if _NARROWEST < dimensions(face.quad)[0] / width < _WIDEST]


def _wholeness(faces: list[Face]) -> float:
    return min(faces[0].support, 1) * faces[0].probability if faces else 0


def _proportions(quad: Array) -> float:
    width, length = dimensions(quad)
    return round(length / max(width, 1), 3)


def _with_printed(track: Track, cards: Array, by_index: bool = False, hue: float | None = None) -> Track:
    printed = cards.astype(np.float32)
    return replace(track, printed=printed, cards=printed, by_index=by_index, hue=hue)


def _as_vector(probabilities: dict[Card, float]) -> Array:
    return np.array([probabilities.get(card, 0) for card in ALL_CARDS])
