"""Every face of a photo, classified with its covers masked: once, and the doubtful ones again with better outlines."""

from collections.abc import Sequence
from dataclasses import dataclass

from sweepkeeper.vision.faces.detect import Face, Votes
from sweepkeeper.vision.faces.probabilities import PatternReading, is_no_face, is_settled, read_pattern
from sweepkeeper.vision.faces.ramp import ramp
from sweepkeeper.vision.faces.recognise import Recognition, recognise
from sweepkeeper.vision.faces.spanish import with_margins
from sweepkeeper.vision.faces.stacking import covers_of
from sweepkeeper.vision.geometry import Array, area, half_turned, shared_area
from sweepkeeper.vision.pyramid import ImagePyramid

_GRAZING = 0.04  # of a card's area: rough outlines of cards that lie close overlap by this much
_SEVERAL = 3
_LIKE_A_CARD = 0.62  # the cosine with the nearest design


@dataclass(frozen=True)
class SeenFace:
    face: Face
    recognition: Recognition
    covers: list[Array]
    lies_clear: bool  # of every other face, above or below
    is_cloth: bool

    @property
    def detected(self) -> float:
        """The probability that a card is here, by the detector alone."""
        return 0.998 * ramp(self.face.probability, 0.7, 0.9) * ramp(self.face.support, 0.14, 0.36)

    @property
    def presence(self) -> float:
        """The probability that a card is here at all."""
        # The classifier takes some gaudy faces for backs, so it has no say against a detector that is certain.
        doubt = 0.95 * is_no_face(self.recognition) * ramp(self.face.probability, 0.99, 0.96)
        return 0 if self.is_cloth else self.detected * (1 - doubt)


def survey(photo: ImagePyramid, votes: Votes, faces: list[Face], wanted: Sequence[Face]) -> list[SeenFace]:
    """The wanted faces. The others only cover them."""
    above = covers_of(faces, votes)
    numbers = [number for number, face in enumerate(faces) if any(face is one for one in wanted)]
    quads = [face.quad for face in faces]

    def read(chosen: list[int]) -> dict[int, Recognition]:
        covers = [[quads[upper] for upper in above[number]] for number in chosen]
        return dict(zip(chosen, recognise(photo, [quads[number] for number in chosen], covers, votes), strict=True))

    recognitions = read(numbers)
    for number, recognition in recognitions.items():
        quads[number] = other_way_up(recognition.quad, quads[number])  # a second opinion, not an echo
    for number, again in read([number for number in numbers if not is_settled(recognitions[number])]).items():
        recognitions[number] = recognitions[number].averaged(again)
    pairs = [(lower, upper) for lower, uppers in enumerate(above) for upper in uppers]
    touching = {n for pair in pairs if _overlap(*(faces[n].quad for n in pair)) > _GRAZING for n in pair}
    cloth = _squares_of_cloth(recognitions)
    return [
        SeenFace(faces[n], recognitions[n], [quads[upper] for upper in above[n]], n not in touching, n in cloth)
        for n in numbers
    ]


def _squares_of_cloth(recognitions: dict[int, Recognition]) -> set[int]:
    """A checked cloth can pass for many faces. Where the classifier rejects many, only what is like a card stays."""
    rejected = {number for number, one in recognitions.items() if is_no_face(one) > 0.5}
    if len(rejected) < max(_SEVERAL, len(recognitions) / 4):
        return set()
    return rejected | {number for number, one in recognitions.items() if one.cosines.max() < _LIKE_A_CARD}


def other_way_up(quad: Array, before: Array) -> Array:
    return half_turned(quad) if (quad[3] - quad[0]) @ (before[3] - before[0]) > 0 else quad


def _overlap(one: Array, other: Array) -> float:
    return shared_area(one, other) / max(area(one), 1)


def pattern_of(photo: ImagePyramid, seen: Sequence[SeenFace]) -> PatternReading:
    reading = read_pattern([one.recognition for one in seen], [one.presence for one in seen])
    if reading.pattern != "spanish":
        return reading
    pairs = zip(seen, reading.probabilities, strict=True)
    return PatternReading("spanish", [with_margins(photo, one.recognition.quad, one.covers, row) for one, row in pairs])
