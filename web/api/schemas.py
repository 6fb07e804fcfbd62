"""What the API takes and gives. The routes read and write through these, and the OpenAPI document is made of them."""

from typing import Any

from marshmallow import Schema, missing
from marshmallow.fields import Boolean, Dict, Float, Integer, List, Nested, Raw, String

from sweepkeeper.scorer.game import MAX_TARGET
from sweepkeeper.scorer.games import GAMES
from sweepkeeper.scorer.rounds import LONGEST_NOTE
from sweepkeeper.service.schemas import MOST_SIDES, Input, Time, Whole
from sweepkeeper.store.limits import NAME_LENGTH
from sweepkeeper.store.values import LINK

_TEXT = {"type": "string"}
_LINK = {"pattern": f"^{LINK.pattern}$"}
_GAME = {"type": "string", "enum": list(GAMES)}
_RULES = {
    "type": "object",
    "description": "House rules by name.",
    "properties": {"worth": {"type": "object", "additionalProperties": {"type": "integer"}}},
    "additionalProperties": {"type": ["boolean", "string"]},
}
_POINTS = {"type": "array", "items": {"type": "integer", "minimum": -MAX_TARGET, "maximum": MAX_TARGET}}
_START = _POINTS | {"description": "The totals before round 1."}
_SIDE = {"description": "An index into the sides, or null for nobody."}
_NAME = _TEXT | {"maxLength": NAME_LENGTH}
_NAMES: dict[str, Any] = {"type": "array", "items": _NAME, "maxItems": MOST_SIDES}
_PLAYERS: dict[str, Any] = {"type": "array", "items": _NAMES, "description": "The players of each side."}
_FILE = {"type": "string", "format": "binary"}


class Judged(Raw):
    """Passed on as it is, or as None if it is left out, for the scorer to judge: its refusals name the cause."""

    def __init__(self, required: bool = False, **described: Any) -> None:
        super().__init__(required=required, metadata=described)

    def deserialize(self, value: Any, *_where: Any, **_options: Any) -> Any:
        return None if value is missing else value


class Round(Input):
    piles = Judged(
        type="array",
        items={"type": ["string", "array"], "items": _TEXT, "description": "Cards as people type them, or `rest`."},
        example=["AS 7D", "rest"],
    )
    counted = Judged(
        type="object",
        description="In place of `piles`. For each category: the side that took it, null for nobody, or the counts.",
        additionalProperties={"type": ["integer", "null", "array"], "items": {"type": ["integer", "null"]}},
    )
    written = Judged(False, **_POINTS, description="In place of `piles`: each side's points, sweeps included.")
    sweeps = Judged(type="array", items={"type": "integer", "minimum": 0})
    extra = Judged(False, **_POINTS, description="Added to each side's points: a bonus, or below 0 a penalty.")
    note = Judged(False, **_TEXT, maxLength=LONGEST_NOTE)


class RoundToScore(Round):
    game = Judged(True, **_GAME, example="scopa")
    rules = Judged(False, **_RULES)


class NewMatch(Input):
    game = Judged(True, **_GAME, example="scopa")
    sides = Judged(False, **_NAMES, minItems=2, description="Needed unless `players` is given.")
    players = Judged(False, **_PLAYERS)
    group = String(allow_none=True, load_default=None, metadata=_LINK | {"description": "A group's `id`."})
    target = Judged(type="integer", minimum=1, maximum=MAX_TARGET)
    rules = Judged(False, **_RULES)
    start = Judged(False, **_START)


class MatchChange(Input):
    sides = Judged(False, **_NAMES, minItems=2)
    target = Judged(type="integer", minimum=1, maximum=MAX_TARGET)
    rules = Judged(False, **_RULES)
    start = Judged(False, **_START)
    dealer = Judged(type="integer", minimum=0, description="The seat that deals next.")
    ended = Judged(type="boolean")


class Photo(Input):
    photo = Judged(True, **_FILE, description="A photo, or a clip as MP4, MOV or WebM. It is known by its content.")
    game = Judged(False, **_GAME)
    pack = Judged(False, **_TEXT, **_LINK)
    piles = Whole(1, MOST_SIDES, metadata={"description": "How many piles the photo shows. Refused with a clip."})


class Import(Input):
    file = Judged(True, **_FILE)


class HouseRule(Schema):
    id = String()
    default = Raw()
    choices = List(Raw())


class Game(Schema):
    id = Raw(metadata=_GAME)
    name = String()
    cards = List(String())
    sides = List(Integer())
    target = Integer()
    targets = List(Integer())
    rules = List(Nested(HouseRule))
    worth = Dict(metadata={"description": "What each category with one winner is usually worth."})


class Games(Schema):
    games = List(Nested(Game))


class Award(Schema):
    category = String()
    side = Integer(allow_none=True, metadata=_SIDE)
    points = Integer()
    reason = String()


class Score(Schema):
    points = List(Integer())
    awards = List(Nested(Award))


class ReadCard(Schema):
    card = String(required=True)
    confidence = Float(required=True)
    sure = Boolean(required=True)
    pile = Integer(metadata={"description": "From 0, if `piles` was given."})


class Reading(Schema):
    cards = List(Nested(ReadCard))
    unread = Integer(metadata={"description": "Cards that were seen in a photo, or arrived in a clip, but not read."})
    strays = List(String(), metadata={"description": "Cards that were read clearly, but are not in this game's deck."})
    flaws = List(String(), metadata={"description": "What was wrong with the photo, such as `dark`."})
    seconds = Float()


class ScoredRound(Round):
    number = Integer(required=True)
    points = List(Integer(), required=True)


class Match(Schema):
    id = String(attribute="match.link", metadata=_LINK | {"description": "The link that the match was opened by."})
    watch_id = String(attribute="match.watch_link", metadata=_LINK | {"description": "Opens the match to read only."})
    game = Raw(attribute="match.setup.game", metadata=_GAME)
    sides = List(String(), attribute="match.setup.sides")
    players = List(List(String()), allow_none=True, metadata={"description": "Of each side, where they were named."})
    target = Integer(attribute="match.setup.target")
    rules = Dict(attribute="match.setup.rules", metadata=_RULES)
    start = List(Integer(), attribute="sheet.opening")
    ended = Boolean(attribute="sheet.ended")
    dealer = Integer(attribute="sheet.dealer", metadata={"description": "The seat that deals next."})
    rounds = List(Nested(ScoredRound))
    totals = List(Integer(), attribute="sheet.totals")
    winner = Integer(attribute="sheet.winner", allow_none=True, metadata=_SIDE)
    won_in = Integer(attribute="sheet.won_in", allow_none=True, metadata={"description": "The round that won it."})
    rematch_id = String(attribute="match.rematch", allow_none=True, metadata={"description": "A link like `id`."})
    created = Time(attribute="match.created")


class GroupName(Input):
    name = Judged(True, **_NAME, example="Fridays")


class AddedMatch(Input):
    match = String(required=True, metadata=_LINK | {"description": "A match's `id`."})
    players = Judged(False, **_PLAYERS)


class Renaming(Input):
    player = String(required=True)
    name = String(required=True, metadata={"maxLength": NAME_LENGTH})
    merge = Boolean(load_default=False, metadata={"description": "Lets `name` be another player's."})


class GroupImport(Import):
    more = Boolean(load_default=False, metadata={"description": "This piece of the file is not its last."})
    continues = String(load_default=None, metadata=_LINK | {"description": "As the piece before was answered."})


class PieceTaken(Schema):
    continues = String(metadata=_LINK)


class GroupMatch(Schema):
    id = String(metadata=_LINK | {"description": "A link of the same kind as the group's `id`."})
    watch_id = String(metadata=_LINK)
    game = Raw(metadata=_GAME)
    sides = List(String())
    players = List(List(String()), allow_none=True)
    target = Integer()
    totals = List(Integer())
    winner = Integer(allow_none=True, metadata=_SIDE)
    finished = Boolean()
    table = Integer(allow_none=True)
    created = Time()


class Standing(Schema):
    player = String()
    played = Integer(metadata={"description": "Finished matches."})
    won = Integer()


class Group(Schema):
    id = String(metadata=_LINK | {"description": "The link that the group was opened by."})
    watch_id = String(metadata=_LINK | {"description": "Opens the group and its matches to read only."})
    name = String()
    matches = List(Nested(GroupMatch))
    standings = List(Nested(Standing))


class Record(Schema):
    players = List(String(), metadata={"description": "One player, or a partnership."})
    played = Integer()
    won = Integer()
    points = Integer()
    sweeps = Integer()


class Duel(Schema):
    players = List(String())
    opponents = List(String())
    played = Integer()
    ahead = Integer()
    behind = Integer()


class Standings(Schema):
    players = List(Nested(Record))
    partnerships = List(Nested(Record))
    head_to_head = List(Nested(Duel))


class Problem(Schema):
    type = String()
    title = String()
    status = Integer()
    detail = String()
    code = String()


# The answers that always have every field.
ALWAYS_WHOLE = (
    *(HouseRule, Game, Games, Award, Score, Reading, Match, Problem),
    *(PieceTaken, GroupMatch, Standing, Group, Record, Duel, Standings),
)
