"""A round other than the one in play, which is entered on the match's own page; and any round's camera."""

from typing import Any

from flask import Blueprint, Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from sweepkeeper.scorer.cards import SUITS
from sweepkeeper.service.card_styles import style_of
from sweepkeeper.service.drafts.rounds import Rounds, choose_pink, receive
from sweepkeeper.service.schemas import Choice, Whole
from sweepkeeper.store import limits
from sweepkeeper.web.http.batches import sent_batch, sent_photo
from sweepkeeper.web.http.context import open_match, open_to_play, store
from sweepkeeper.web.http.frames import answer_to_frame, finished_pile
from sweepkeeper.web.http.inputs import value
from sweepkeeper.web.present.contexts import match_context
from sweepkeeper.web.present.rounds import address_of, cut_outs, round_context, told

blueprint = Blueprint("rounds", __name__, url_prefix="/m/<link>")


@blueprint.get("/round")
@blueprint.get("/rounds/<int:serial>/correct")
def find(link: str, serial: int | None = None) -> ResponseReturnValue:
    rounds = Rounds(store(), open_match(link))
    deal = rounds.in_play if serial is None else rounds.deal_of(serial)
    return redirect(address_of(rounds, deal, "remarks" if "remarks" in request.args else "round"))


@blueprint.get("/deals/<int:deal>")
def page(link: str, deal: int) -> ResponseReturnValue:
    rounds = Rounds(store(), match := open_match(link))
    if match.watching or not 0 < deal < rounds.in_play:
        return redirect(url_for("matches.page", link=link))
    context = round_context(rounds, rounds.open(deal), None)
    context["state"]["drawn"] = [context["proposal"].kind]
    return render_template("round/page.html", **match_context(match), **context)


@blueprint.post("/deals/<int:deal>/live")
def live(link: str, deal: int) -> dict[str, Any]:
    """A batch names its round, so steps arrive rightly through any page of the match."""
    sent = sent_batch(lambda old: Rounds(store(), open_match(link)).todays(old))
    received = receive(store(), open_to_play(link).link, sent.batch)
    rounds, answer = received.rounds, told(received, None)
    if received.deal == deal and received.reply in ("done", "overtaken"):
        if "say" in answer:
            flash(answer["say"])
        return {"go": url_for("matches.page", link=link)}
    context = round_context(rounds, rounds.open(deal), sent.way)
    html = render_template("round/regions.html", **match_context(rounds.match), **context)
    return {**context["state"], **answer, "drawn": [context["proposal"].kind], "html": html}


@blueprint.post("/round/photo")
@blueprint.post("/rounds/<int:serial>/correct/photo")
def photo(link: str, **_earlier: int) -> dict[str, Any]:
    match = open_to_play(link)
    reading, batch = sent_photo(style_of(match).pack_id, lambda old: Rounds(store(), match).todays(old))
    if batch is None:
        return {"unusable": render_template("entry/unusable.html", reading=reading, **match_context(match))}
    return told(receive(store(), link, batch), None)


@blueprint.post("/round/frames")
def frames(link: str) -> dict[str, Any]:
    return answer_to_frame(style_of(open_to_play(link)))


@blueprint.post("/round/pile")
def pile(link: str) -> dict[str, Any]:
    open_to_play(link)
    return told(receive(store(), link, finished_pile()), None)


@blueprint.get("/deals/<int:deal>/crops/<name>.css")
def crops(link: str, deal: int, name: str) -> Response:
    return cut_outs(name, Rounds(store(), open_to_play(link)).open(deal).readings.get(name) or abort(404))


@blueprint.post("/pink")
def pink(link: str) -> ResponseReturnValue:
    """The answer to "Which card is pink?"."""
    deal = value(request.form, "deal", Whole(1, limits.DRAFTS, load_default=None))
    choose_pink(store(), open_match(link), value(request.form, "suit", Choice(*SUITS, required=True)))
    rounds = Rounds(store(), open_match(link))
    return redirect(address_of(rounds, deal or rounds.in_play, "photo"), 303)
