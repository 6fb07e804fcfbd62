"""Who has the most clubs, or the primiera? A dispute's address says which; without a match, also the game and piles."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from marshmallow import fields

from sweepkeeper.scorer.calculators import has_calculator
from sweepkeeper.scorer.cards import SUITS
from sweepkeeper.scorer.game import Game, Rules
from sweepkeeper.scorer.games import GAMES
from sweepkeeper.service import disputes, pink
from sweepkeeper.service.card_styles import CardStyle, drawn_style, style_of
from sweepkeeper.service.dealing import DealtPile
from sweepkeeper.service.drafts.draft import Draft, Statements
from sweepkeeper.service.drafts.entries import Marked
from sweepkeeper.service.drafts.photos import Readings
from sweepkeeper.service.drafts.rounds import Rounds, receive
from sweepkeeper.service.drafts.verdicts import Finding, find, settled_by
from sweepkeeper.service.packs import find_packs
from sweepkeeper.service.schemas import MOST_SIDES, Choice, Input, Whole, load
from sweepkeeper.vision.detections import PhotoReading
from sweepkeeper.web.http.batches import sent_batch, sent_photo
from sweepkeeper.web.http.context import count_a_start, open_match, open_to_play, store
from sweepkeeper.web.http.cookies import packs_for, preselected_pack, recent_matches
from sweepkeeper.web.http.frames import answer_to_frame, finished_pile
from sweepkeeper.web.i18n import wording
from sweepkeeper.web.i18n.card_names import suit_name
from sweepkeeper.web.i18n.language import _
from sweepkeeper.web.present.contexts import match_context
from sweepkeeper.web.present.rounds import cards_state, cut_outs, for_an_earlier_page, told

blueprint = Blueprint("disputes", __name__)

SUMS = {"primiera": "scopa", "barmila": "chkobba"}  # the game that stands for each, where none is named


class Address(Input):
    game = Choice(*GAMES)
    suit = Choice(*SUITS, "all", *SUMS, "setenta")
    sides = Whole(2, MOST_SIDES)
    look = fields.String()
    sure = fields.Boolean()  # of the game, whatever the photos seem to show


def usual_suit(rules: Rules) -> str:
    return next((suit for suit in rules.majorities.values() if suit), "all")


@blueprint.get("/most")
def choose() -> str:
    """The phone's last game comes first, with the cards that it was played with."""
    last = {match.setup.game: style_of(match) for match in recent_matches()[:1]}
    games = [GAMES[name] for name in dict.fromkeys([*last, *disputes.USUAL_GAMES])]
    offers = [(game, last.get(game.id) or _style_for(game, ""), usual_suit(game.rules())) for game in games]
    return render_template("dispute/choose.html", offers=offers)


@blueprint.post("/most")
def start() -> ResponseReturnValue:
    address = load(Address(), request.args)
    count_a_start()
    return redirect(url_for(".page", draft_id=disputes.start(store()), **address), 303)


@blueprint.get("/most/<draft_id>")
def page(draft_id: str) -> str:
    context = _context(draft_id)
    return render_template("dispute/page.html", **context, packs=packs_for(context["game"]))


@blueprint.post("/most/<draft_id>/live")
def live(draft_id: str) -> dict[str, Any]:
    game = _game()
    sent = sent_batch(lambda old: disputes.open_dispute(store(), draft_id, game).todays(old))
    if sent.batch.steps:
        disputes.receive(store(), draft_id, game, sent.batch)
    if sent.is_earlier:
        return {"go": url_for(".page", draft_id=draft_id, **load(Address(), request.args))}
    return _answer(_context(draft_id))


@blueprint.post("/most/<draft_id>/photo")
def photo(draft_id: str) -> dict[str, Any]:
    game = _game()
    dispute = disputes.open_dispute(store(), draft_id, game)
    reading, batch = sent_photo(_style_for(game, request.args.get("look", "")).pack_id, dispute.todays)
    if batch is None:
        then = url_for(".page", draft_id=draft_id, **load(Address(exclude=["look"]), request.args))
        return {"unusable": render_template("entry/unusable.html", reading=reading, then=then)}
    disputes.receive(store(), draft_id, game, batch)
    return {}


@blueprint.post("/most/<draft_id>/frames")
def frames(draft_id: str) -> dict[str, Any]:
    game = _game()
    dispute = disputes.open_dispute(store(), draft_id, game)

    def verdict_on(pile: DealtPile) -> str:
        reading = pile.reading({})
        is_this_game = load(Address(), request.args).get("sure") or not dispute.likelier_games(reading)
        return _settled_by(reading, game.rules(), _context(draft_id)) if is_this_game else ""

    return answer_to_frame(_style_for(game, request.args.get("look", "")), verdict_on=verdict_on)


@blueprint.post("/most/<draft_id>/pile")
def pile(draft_id: str) -> dict[str, str]:
    disputes.receive(store(), draft_id, _game(), finished_pile())
    return {}


@blueprint.get("/most/<draft_id>/crops/<name>.css")
def crops(draft_id: str, name: str) -> Response:
    return cut_outs(name, disputes.open_dispute(store(), draft_id, _game()).setting.readings.get(name) or abort(404))


@blueprint.get("/m/<link>/most")
def in_match(link: str) -> ResponseReturnValue:
    """What is entered here is entered in the round in play."""
    rounds = Rounds(store(), match := open_match(link))
    if match.watching or rounds.sheet.finished:
        return redirect(url_for("matches.page", link=link))
    return render_template("dispute/page.html", **_match_context(rounds))


@blueprint.post("/m/<link>/most/live")
def live_in_match(link: str) -> dict[str, Any]:
    sent = sent_batch(lambda old: Rounds(store(), open_match(link)).todays(old, in_dispute=True))
    received = receive(store(), open_to_play(link).link, sent.batch)
    if sent.is_earlier or received.rounds.sheet.finished:
        return for_an_earlier_page(received)
    return _answer(_match_context(received.rounds)) | told(received, sent.shown)


@blueprint.post("/m/<link>/most/frames")
def frames_in_match(link: str) -> dict[str, Any]:
    match = open_to_play(link)

    def verdict_on(pile: DealtPile) -> str:
        rounds = Rounds(store(), match)
        (reading,) = pink.as_the_players_say(match, {"": pile.reading({})}).values()
        return _settled_by(reading, rounds.sheet.rules, _match_context(rounds))

    return answer_to_frame(style_of(match), verdict_on=verdict_on)


def _settled_by(dealing: PhotoReading, rules: Rules, context: dict[str, Any]) -> str:
    """The verdict in words, if the cards that have been dealt so far settle it."""
    finding = Finding(context["cards"], context["verdict"], context["questions"])
    if context["inquiry"] or not (settled := settled_by(rules.deck, finding, dealing)):
        return ""
    dealer, verdict = settled
    names = [_("This pile") if side == dealer else name for side, name in enumerate(context["names"])]
    return wording.verdict(verdict, names, verdict.suit and suit_name(context["style"], verdict.suit))


def _game() -> Game:
    """A taught pack in the address that cannot play the game brings its own."""
    address = load(Address(), request.args)
    game: Game = GAMES[address.get("game") or SUMS.get(address.get("suit"), disputes.USUAL_GAMES[0])]
    for pack in find_packs(store(), address.get("look", "").partition("@")[2]):
        if game not in pack.games:
            return next((each for each in pack.games if each.pack == pack.style.family), pack.games[0])
    return game


def _style_for(game: Game, look: str) -> CardStyle:
    named = [pack for pack in find_packs(store(), look.partition("@")[2]) if game in pack.games]
    pack = named[0] if named else preselected_pack(game)
    return pack.style if pack else drawn_style(look, game)


def _context(draft_id: str) -> dict[str, Any]:
    game, address = _game(), load(Address(), request.args)
    dispute, style = disputes.open_dispute(store(), draft_id, game), _style_for(game, address.get("look", ""))
    sides = dispute.sides(address.get("sides"))
    context = _found(game.rules(), sides, dispute.draft, dispute.statements(sides), dispute.setting.readings)
    context["state"] |= {"revision": dispute.row.version, "deal": 1, "base": "", "number": 1, "was": draft_id}
    return context | {
        "here": {"draft_id": draft_id, **address, "game": game.id, "look": str(style)},
        "game": game,
        "style": style,
        "names": [_("Pile %(number)s", number=side + 1) for side in range(sides)],
        "likelier": [] if address.get("sure") else dispute.likelier_games(),
    }


def _match_context(rounds: Rounds) -> dict[str, Any]:
    opened, sheet = rounds.open(), rounds.sheet
    context = _found(sheet.rules, sheet.sides, opened.draft, opened.draft.statements, opened.setting.readings)
    context["state"] |= {"revision": rounds.match.revision, "deal": opened.deal_number, "base": ""}
    context["state"] |= {"number": opened.setting.number}
    here = {"link": rounds.match.link, "deal": opened.deal_number}
    photographed = [opened.readings[name] for name in context["cards"].photos]
    return match_context(rounds.match) | context | {"here": here, "photographed": photographed}


def _found(rules: Rules, sides: int, draft: Draft, statements: Statements, readings: Readings) -> dict[str, Any]:
    asked = load(Address(), request.args).get("suit") or usual_suit(rules)
    finding = find(rules.deck, sides, asked if asked in SUITS else None, statements, readings)
    sums = {category.id: category for category in rules.categories if has_calculator(category)}
    marked = Marked(rules, replace(finding.cards, points=rules.stakes), None)
    blank = {"sweeps": [0] * sides, "extra": [], "marks": {}, "numbers": [], "drawn": ["cards"]}
    return {
        "asked": asked,
        "sums": list(sums),
        "marked": marked,
        "inquiry": marked.inquiry(sums[asked]) if asked in sums else None,
        "cards": finding.cards,
        "verdict": finding.verdict,
        "questions": finding.questions,
        "state": {**cards_state(finding.cards), **blank, "begun": bool(statements), "undoable": draft.undoable},
    }


def _answer(context: dict[str, Any]) -> dict[str, Any]:
    return {**context["state"], "html": render_template("dispute/regions.html", **context)}
