"""The table of games. A new game is a file beside this one, a line here, and its texts in web/i18n/texts.py."""

from collections.abc import Collection

from sweepkeeper.scorer.card_words import folded
from sweepkeeper.scorer.cards import ALL_CARDS, Card
from sweepkeeper.scorer.game import Game, Rules
from sweepkeeper.scorer.games import cassino, chkobba, chkobba_kids, escoba, pasur, scopa, scopone, tabinet, tablic
from sweepkeeper.scorer.refusals import N_, Refusal, quoted

GAMES = {
    module.GAME.id: module.GAME
    for module in (tabinet, chkobba_kids, chkobba, scopa, tablic, cassino, escoba, pasur, scopone)
}


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, folded(name)))


_BY_NAME = {_letters(name): game for game in GAMES.values() for name in (game.id, game.name)}


def game_named(name: object) -> Game:
    """By its id or its name, with or without capitals, accents, spaces and hyphens."""
    game: Game | None = (GAMES.get(name) or _BY_NAME.get(_letters(name[:100]))) if isinstance(name, str) else None
    if game is None:
        template = N_("There is no game called “%(text)s”. The games are: %(choices)s.")
        raise Refusal("unknown-game", template, text=quoted(name), choices=tuple(GAMES))
    return game


def deck_of(game: str | None) -> Collection[Card]:
    return game_named(game).deck if game else ALL_CARDS


def rules_for(game: object, house_rules: object = None) -> Rules:
    return game_named(game).rules(house_rules)
