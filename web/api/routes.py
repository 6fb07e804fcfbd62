"""The routes under /api/v1. No cookie opens anything here, so they need no CSRF token."""

from flask import Blueprint, Response, current_app, jsonify, request, url_for

from sweepkeeper.scorer.games import GAMES, deck_of
from sweepkeeper.scorer.refusals import N_, Refusal
from sweepkeeper.scorer.rounds import enter_round
from sweepkeeper.service import matches
from sweepkeeper.service.amendments import amend
from sweepkeeper.service.drafts.rounds import save_sent_round
from sweepkeeper.service.groups.members import seated, sides_of, start_matches
from sweepkeeper.service.schemas import load
from sweepkeeper.service.transfer.exports import export_match
from sweepkeeper.service.transfer.imports import import_match
from sweepkeeper.service.transfer.match_file import MatchFile
from sweepkeeper.store.errors import Conflict
from sweepkeeper.store.records import Entry, StoredMatch
from sweepkeeper.vision.inference.summary import summarise
from sweepkeeper.web.api import groups, schemas
from sweepkeeper.web.api.answers import match_data, score_data
from sweepkeeper.web.api.openapi import PREFIX, document, operation
from sweepkeeper.web.http.context import count_a_start, open_match, open_to_play, store
from sweepkeeper.web.http.guards import csrf
from sweepkeeper.web.http.inputs import json_body
from sweepkeeper.web.http.uploads import read_photo_or_clip, take_turn_to_export, uploaded_bytes
from sweepkeeper.web.present.lineups import likely_players

blueprint = Blueprint("api", __name__, url_prefix=PREFIX)
blueprint.register_blueprint(groups.blueprint)
csrf.exempt(blueprint)


@blueprint.get("/openapi.json")
def openapi() -> Response:
    return jsonify(document(current_app))


@blueprint.get("/games")
@operation("listGames", {200: schemas.Games})
def games() -> Response:
    """List the games"""
    return jsonify(schemas.Games().dump({"games": [game.to_data() for game in GAMES.values()]}))


@blueprint.post("/score")
@operation("score", {200: schemas.Score}, schemas.RoundToScore)
def score() -> Response:
    """Score a round"""
    return jsonify(score_data(load(schemas.RoundToScore(), json_body())))


@blueprint.post("/read")
@operation("read", {200: schemas.Reading}, schemas.Photo)
def read() -> Response:
    """Read a photo, or a clip of a pile being dealt"""
    asked = load(schemas.Photo(), {name: value for name, value in request.form.items() if value})
    deck, piles = deck_of(asked["game"]), asked.get("piles")
    reading = read_photo_or_clip(asked["pack"], piles)
    return jsonify(schemas.Reading().dump(summarise(reading, deck, piles).to_data()))


@blueprint.post("/matches")
@operation("startMatch", {201: schemas.Match}, schemas.NewMatch)
def start_match() -> Response:
    """Start a match"""
    asked = load(schemas.NewMatch(), json_body())
    group, players = asked.pop("group"), asked.pop("players")
    count_a_start()
    setup = matches.checked_setup(**{**asked, "sides": sides_of(asked["game"], asked["sides"], players)})
    if players is not None or group is not None:
        setup = seated(setup, likely_players(setup) if players is None else players, blanks=players is None)
    if group is None:
        return _created(store().matches.create(setup))
    return _created(start_matches(store(), store().groups.get(group), [setup])[0])


@blueprint.post("/imports")
@operation("importMatch", {201: schemas.Match}, schemas.Import)
def import_a_match() -> Response:
    """Import a match"""
    count_a_start()
    return _created(import_match(store(), uploaded_bytes("file"))[0])


@blueprint.get("/matches/<link>")
@operation("getMatch", {200: schemas.Match, 304: None}, header="If-None-Match")
def get_match(link: str) -> Response:
    """Get or poll a match"""
    response = _answer(open_match(link))
    response.make_conditional(request)
    return response


@blueprint.patch("/matches/<link>")
@operation("changeMatch", {200: schemas.Match}, schemas.MatchChange, header="If-Match")
def change_match(link: str) -> Response:
    """Change a match in play, end it or reopen it"""
    match, asked = open_match(link), load(schemas.MatchChange(), json_body())
    return _answer(amend(store(), match, asked, _version_required(match)))


@blueprint.get("/matches/<link>/export")
@operation("exportMatch", {200: MatchFile})
def export_a_match(link: str) -> Response:
    """Export a match"""
    take_turn_to_export(match := open_match(link))
    return Response(export_match(store(), match), mimetype="application/json")


@blueprint.delete("/matches/<link>")
@operation("deleteMatch", {204: None})
def delete_match(link: str) -> Response:
    """Delete a match"""
    store().matches.delete(open_match(link))
    return Response(status=204)


@blueprint.put("/matches/<link>/rounds/<int(max=1000000):number>")
@operation("putRound", {200: schemas.Match, 201: schemas.Match}, schemas.Round, header="If-Match")
def put_round(link: str, number: int) -> Response:
    """Save a round, or correct one with the match's current ETag"""
    match = open_to_play(link)
    entry = Entry(
        enter_round(matches.rules_of(match.setup), load(schemas.Round(), json_body()), len(match.setup.sides))
    )
    try:
        match, result = save_sent_round(store(), match, number, entry, _version_seen(match))
    except Conflict as error:
        template = N_("%(reason)s To correct it, send the match's current ETag in If-Match.")
        raise Refusal(error.code, template, reason=error) from error
    return _answer(match, 201 if result == "saved" else 200)


@blueprint.delete("/matches/<link>/rounds/<int(max=1000000):number>")
@operation("undoRound", {200: schemas.Match}, header="If-Match")
def undo_round(link: str, number: int) -> Response:
    """Undo a round"""
    match = open_match(link)
    return _answer(matches.undo_round(store(), match, number, _version_required(match)))


def _version_required(match: StoredMatch) -> int | None:
    """Where If-Match may be left out, `*` is as good as none."""
    return None if request.if_match.star_tag else _version_seen(match)


def _version_seen(match: StoredMatch) -> int | None:
    """What If-Match says the caller has seen. A proxy that compresses makes tags weak, and `*` has seen nothing."""
    if "If-Match" not in request.headers:
        return None
    return match.version if str(match.version) in request.if_match.as_set(include_weak=True) else -1


def _answer(match: StoredMatch, status: int = 200) -> Response:
    response = jsonify(match_data(match))
    response.status_code = status
    response.set_etag(str(match.version))
    return response


def _created(match: StoredMatch) -> Response:
    response = _answer(match, 201)
    response.location = url_for(".get_match", link=match.link)
    return response
