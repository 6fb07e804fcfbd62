"""The objects that programs rely on. Their words are English, whoever asks."""

from collections.abc import Mapping
from typing import Any

from sweepkeeper.scorer.games import rules_for
from sweepkeeper.scorer.rounds import enter_round, score_round
from sweepkeeper.service.lineups import lineup_of
from sweepkeeper.service.matches import sheet_of
from sweepkeeper.store.records import StoredMatch
from sweepkeeper.web.api import schemas
from sweepkeeper.web.i18n import wording

_MATCH = schemas.Match()


def score_data(asked: Mapping[str, Any]) -> Any:
    rules = rules_for(asked["game"], asked.get("rules"))
    return schemas.Score().dump(wording.score_data(rules.game, score_round(rules, enter_round(rules, asked))))


def match_data(match: StoredMatch) -> Any:
    sheet = sheet_of(match)
    rounds = [
        {"number": saved.number, **saved.entry.round.to_data(), "points": points}
        for saved, points in zip(match.rounds, sheet.points, strict=True)
    ]
    return _MATCH.dump({"match": match, "sheet": sheet, "rounds": rounds, "players": lineup_of(match.setup)})
