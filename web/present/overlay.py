"""Where the marks go on a photo. The photo is 1,000 units wide, and a phone shows about a third of that in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import dist
from statistics import fmean, median

from sweepkeeper.service.drafts.photos import PilePhoto
from sweepkeeper.service.drafts.questions import Doubt, NamedTwice, Question, WhosePile
from sweepkeeper.vision.detections import Outline, Point
from sweepkeeper.vision.inference.evidence import Place, WhichCard, WhichPile
from sweepkeeper.vision.inference.poses import outlined, poses_of

WIDTH = 1000
USUAL_HEIGHT = 750  # when the phone could not open its own photo
WINDOW_SHAPE = 1.5  # wider than high, to leave room for the question
NARROWEST_WINDOW = 300
MARGIN = 2.5  # in heights of an outline: enough of the surroundings to find the place on the table
WIDEST_MARGIN = 110


@dataclass(frozen=True)
class Tint:
    """The whole cards of one side, or of what is being asked about."""

    side: int | None
    lit: bool
    cards: tuple[Outline, ...]

    @property
    def middle(self) -> Point:
        corners = [corner for outline in self.cards for corner in outline]
        return fmean(x for x, _ in corners), fmean(y for _, y in corners)


@dataclass(frozen=True)
class Overlay:
    height: int
    window: tuple[float, float, float, float]  # the part that holds the doubts, or else the cards, as an SVG view box
    doubts: tuple[Outline, ...]
    tints: tuple[Tint, ...]


def overlay_of(photo: PilePhoto, questions: Sequence[Question], winner: int | None = None) -> Overlay:
    """Only the first question is marked. A dispute's `winner` is lit."""
    height, name, detections = photo.photo.height or USUAL_HEIGHT, photo.photo.name, photo.reading.detections
    question = questions[0] if questions else None
    marked = (detections[index].outlines[0] for its, index in places_in(question) if its == name)
    doubts = tuple(tuple((x * WIDTH, y * height) for x, y in outline) for outline in marked)
    lit = set(question.indexes if isinstance(question, WhosePile) and question.name == name else ())
    if isinstance(question, NamedTwice) and question.name == name:
        lit = set(photo.part(question.owner.side))
    elif winner is not None and not question:
        lit = set(photo.part(winner))
    tints = _tints(photo, lit, height)
    window = _window(doubts or [outline for tint in tints for outline in tint.cards], height)
    return Overlay(height, window, doubts, tints)


def places_in(question: Question | None) -> list[Place]:
    match question:
        case WhichCard():
            return [question.place]
        case WhichPile():
            return list(question.places)
        case Doubt():
            return [claim.place for claims in question.claims.values() for claim in claims if claim.place]
    return []


def _tints(photo: PilePhoto, lit: set[int], height: int) -> tuple[Tint, ...]:
    if not (placed := outlined(photo.reading.detections).tolist()):
        return ()
    poses = poses_of([photo.reading.detections[index] for index in placed], WIDTH / height)
    cards: dict[tuple[int | None, bool], list[Outline]] = {}
    for index, centre, across, down in zip(placed, poses.centres, poses.across, poses.down, strict=True):
        corners = (height * (centre + (x * across + y * down) / 2) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
        outline = tuple((float(corner.real), float(corner.imag)) for corner in corners)
        cards.setdefault((photo.owners.get(index), index in lit), []).append(outline)
    return tuple(Tint(side, is_lit, tuple(its)) for (side, is_lit), its in cards.items())


def _window(outlines: Sequence[Outline], height: int) -> tuple[float, float, float, float]:
    if not outlines:
        return 0, 0, WIDTH, height
    margin = min(MARGIN * median(dist(outline[0], outline[-1]) for outline in outlines), WIDEST_MARGIN)
    xs, ys = zip(*(point for outline in outlines for point in outline), strict=True)
    wide, high = max(xs) - min(xs) + 2 * margin, max(ys) - min(ys) + 2 * margin
    wide = min(max(wide, high * WINDOW_SHAPE, NARROWEST_WINDOW), WIDTH)
    high = min(max(high, wide / WINDOW_SHAPE), height)
    left = min(max((min(xs) + max(xs) - wide) / 2, 0), WIDTH - wide)
    return left, min(max((min(ys) + max(ys) - high) / 2, 0), height - high), wide, high
