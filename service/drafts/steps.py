"""What a phone sends to a draft: small steps, each with an id of the phone's making.

So phones can add to one draft at the same time, and can send a step again without fear when the answer was lost.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypeVar, get_args, get_type_hints

from marshmallow import Schema, fields, post_load, validate

from sweepkeeper.scorer.cards import BY_CODE, SUITS, Card
from sweepkeeper.scorer.game import MAX_TARGET
from sweepkeeper.scorer.rounds import LONGEST_NOTE
from sweepkeeper.service.schemas import MOST_SIDES, Choice, Input, Whole
from sweepkeeper.store import limits
from sweepkeeper.store.values import within
from sweepkeeper.vision.detections import PhotoReading

Way = Literal["camera", "tap", "marks", "count", "numbers"]
EntryKind = Literal["cards", "marked", "written"]
KINDS: dict[Way | None, EntryKind] = {
    "camera": "cards",
    "tap": "cards",
    "marks": "marked",
    "count": "marked",
    "numbers": "written",
}

_NAME = validate.Regexp(r"[A-Za-z0-9_-]{1,32}\Z")
Name = Annotated[str, fields.String(required=True, validate=_NAME)]
Side = Annotated[int, Whole(0, MOST_SIDES - 1, required=True)]
AnySide = Annotated[int | None, Whole(0, MOST_SIDES - 1, load_default=None)]
AnyCount = Annotated[int | None, Whole(0, MAX_TARGET, load_default=None)]
Flag = Annotated[bool, fields.Boolean()]


@dataclass(frozen=True, kw_only=True)
class Step:
    """Times are the match's revisions, which every phone and process agrees on."""

    id: Name = field(default="", compare=False)
    way: Annotated[Way | None, Choice(*get_args(Way), allow_none=True)] = None  # None: for any way
    seen: Annotated[int, Whole(-(2**31), 2**62)] = field(default=0, compare=False)  # the time of what its phone showed
    at: int = field(default=0, compare=False)  # when it arrived
    phone: str = field(default="", compare=False)

    def knew(self, other: "Step") -> bool:
        return other.at <= self.seen or (other.phone == self.phone and other.at <= self.at)


class Statement(Step):
    """Says something about the round. It replaces what its phone knew to have been said on the same subject."""

    @property
    def subjects(self) -> set[Hashable]:
        raise NotImplementedError


@dataclass(frozen=True)
class Tap(Statement):
    """The side holds this card, or does not."""

    side: Side
    card: Annotated[Card, Choice(*BY_CODE, required=True)]
    held: Flag = True
    subjects = property(lambda self: {self.card})


@dataclass(frozen=True)
class Photo(Statement):
    """A photo, or a pile that was dealt under the camera. Its reading is kept beside the draft, under this name.

    Stated again, it says whether it shows several piles.
    """

    name: Name
    height: int | None = None  # in thousandths of its width
    several: Annotated[bool | None, fields.Boolean()] = None
    whose: AnySide = None  # the side that it was taken for, which counts if it shows one pile
    read: bool = False  # it came with its reading, as only an upload does
    gaps: bool = False  # the camera missed a part of the deal, or may have
    subjects = property(lambda self: {("photo", self.name)})


@dataclass(frozen=True)
class Owner(Statement):
    """These detections of a photo are the side's."""

    name: Name
    indexes: Annotated[Sequence[int], fields.List(Whole(0, 999), required=True, validate=validate.Length(1, 300))]
    side: Side
    both: Flag = False  # although another pile of the photo is theirs too
    subjects = property(lambda self: {("owner", self.name, *self.indexes)})


@dataclass(frozen=True)
class Answer(Statement):
    """Which card a detection is, if any."""

    name: Name
    index: Annotated[int, Whole(0, 999, required=True)]
    card: Annotated[Card | None, Choice(*BY_CODE, load_default=None)]
    subjects = property(lambda self: {("answer", self.name, self.index)})


@dataclass(frozen=True)
class Finish(Statement):
    """All of the side's pile has been entered, and perhaps counted."""

    side: Side
    count: AnyCount = None
    subjects = property(lambda self: {("pile", self.side)})


@dataclass(frozen=True)
class Rest(Statement):
    """The side has every card that no other holds. In a dispute, that is said of one suit."""

    side: Side
    suit: Annotated[str | None, Choice(*SUITS, allow_none=True)] = None
    subjects = property(lambda self: {("rest", self.way is None, self.suit)})


@dataclass(frozen=True)
class Mark(Statement):
    """Who took a category, or nobody."""

    category: Name
    side: AnySide
    subjects = property(lambda self: {("count", self.category, side) for side in range(MOST_SIDES)})


@dataclass(frozen=True)
class Count(Statement):
    category: Name
    side: Side
    count: AnyCount
    subjects = property(lambda self: {("count", self.category, self.side)})


@dataclass(frozen=True)
class Write(Statement):
    side: Side
    count: AnyCount
    sweeps: Sequence[int] = field(default=(), compare=False)  # those marked by then, which the points include
    subjects = property(lambda self: {("points", self.side)})


@dataclass(frozen=True)
class Sweep(Step):
    side: Side
    by: Annotated[int, Whole(-999, 999, required=True)]


@dataclass(frozen=True)
class Extra(Step):
    side: Side
    count: Annotated[int | None, Whole(-MAX_TARGET, MAX_TARGET, load_default=None)]


@dataclass(frozen=True)
class Note(Step):
    text: Annotated[str, fields.String(required=True, validate=validate.Length(max=LONGEST_NOTE))]


class Begin(Step):
    """Chooses its way for the round. Without one, it only says that play has reached this round."""


@dataclass(frozen=True)
class Retract(Step):
    """Takes back the statements with these ids, or with none the whole entry."""

    ids: Annotated[Sequence[str], fields.List(fields.String(validate=_NAME))] = ()


class Undo(Step):
    """Brings back what was last set aside."""


class Keep(Step):
    """Keeps the round as it is on the sheet."""


@dataclass(frozen=True)
class Carry(Step):
    """One late sweep of this side, or with no side all that came late, belongs to the following round."""

    side: AnySide


@dataclass(frozen=True)
class Save(Step):
    anyway: Flag = False  # the player has seen the open question


_STEPS: dict[str, type[Step]] = {
    kind.__name__.lower(): kind for base in (Statement, Step) for kind in base.__subclasses__() if kind is not Statement
}


def _schema(kind: type[Step]) -> Schema:
    hints = get_type_hints(kind, include_extras=True)
    return Input.from_dict({name: it.__metadata__[0] for name, it in hints.items() if hasattr(it, "__metadata__")})()


SCHEMAS = {name: _schema(kind) for name, kind in _STEPS.items()}


def step_data(step: Step) -> dict[str, Any]:
    given = {name: str(it) if isinstance(it, Card) else it for name, it in vars(step).items()}
    return {"do": type(step).__name__.lower(), **given}


def step_of(data: Mapping[str, Any]) -> Step:
    given = {name: it for name, it in data.items() if name != "do"}
    if given.get("card"):
        given["card"] = Card.of(given["card"])
    return _STEPS[data["do"]](**given)


Kind = TypeVar("Kind", bound=Step)


def all_of(kind: type[Kind], steps: Iterable[Step]) -> list[Kind]:
    return [step for step in steps if isinstance(step, kind)]


@dataclass(frozen=True)
class StepBatch:
    deal: int = 0  # which round: they are numbered as they are dealt, undone ones too. 0 is the one in play
    base: str = ""  # what the phone knew to be saved for it: see `Setting.base`
    steps: Sequence[Step] = ()
    phone: str = ""
    readings: Mapping[str, PhotoReading] = field(default_factory=dict)


class _SentStep(fields.Field[Step]):
    def _deserialize(self, value: Any, *_where: Any, **_options: Any) -> Step:
        if not isinstance(value, dict) or str(value.get("do")) not in SCHEMAS:
            raise self.make_error("validator_failed")
        return step_of({"do": value["do"], **SCHEMAS[value["do"]].load(value)})


def check_length(steps: object) -> None:
    within("steps", limits.STEPS_A_BATCH, len(steps) if isinstance(steps, list) else 0)


class SentBatch(Input):
    deal = Whole(0, limits.DRAFTS)
    base = fields.String()
    steps = fields.List(_SentStep())
    phone = fields.String(validate=_NAME)

    @post_load
    def _batch(self, data: dict[str, Any], **_options: Any) -> StepBatch:
        return StepBatch(**data)
