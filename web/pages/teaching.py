"""Teaching a pack from a phone: choose the deck, deal it or photograph it, glance over the cards, and name it."""

import zlib
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from sweepkeeper.scorer.cards import BY_CODE, Card
from sweepkeeper.service import teaching
from sweepkeeper.service.card_styles import SUIT_ORDER, CardStyle
from sweepkeeper.service.lessons import KINDS, WHOLE_DECK, Lesson, Swapped
from sweepkeeper.service.packs import NamedPack
from sweepkeeper.service.schemas import Choice
from sweepkeeper.service.teaching import open_lesson
from sweepkeeper.store.errors import NotFound
from sweepkeeper.store.records import StoredMatch
from sweepkeeper.vision.packs.pack import PICTURE_DIMENSIONS
from sweepkeeper.web.http.context import count_a_start, open_match, store
from sweepkeeper.web.http.cookies import add_to_phone, phone_packs, remember
from sweepkeeper.web.http.frames import answer_to_frame, sent_crops, sent_pile
from sweepkeeper.web.http.inputs import own_path, value
from sweepkeeper.web.http.uploads import take_turn, uploaded_bytes
from sweepkeeper.web.i18n.language import _
from sweepkeeper.web.pages.packs import jpeg, pack_name

blueprint = Blueprint("teaching", __name__, url_prefix="/teach")

COOKIE = "lesson"
DEALT = "dealt"  # asked for in place of a part to photograph


@blueprint.get("")
def start() -> str:
    """Once the pack is saved, the match of `?match=<link>` takes it, and `?then=<path>` is gone back to with it."""
    unfinished = None
    with suppress(NotFound):
        lesson = open_lesson(store(), request.cookies.get(COOKIE, ""))
        pack = teaching.pack_of(store(), lesson)
        if lesson.pictures or (pack and pack not in phone_packs()):  # saved, but the answer never arrived
            unfinished = lesson
    asker = {"match": request.args.get("match"), "then": own_path(request.args, "then")}
    return render_template("packs/kinds.html", kinds=KINDS, unfinished=unfinished, asker=asker)


@blueprint.post("")
def begin() -> Response:
    kind = value(request.form, "kind", Choice(*KINDS, required=True))
    count_a_start()
    lesson_id = teaching.begin_lesson(store(), kind, request.form.getlist("colour"), *_asker())
    response = _back_to(lesson_id)
    remember(response, COOKIE, lesson_id)
    return response


@blueprint.post("/<lesson_id>/resume")
def resume(lesson_id: str) -> Response:
    """An unfinished lesson goes on, for whoever is asking now."""
    teaching.take(store(), lesson_id, teaching.asked_for(*_asker()))
    return _back_to(lesson_id)


@blueprint.get("/<lesson_id>")
def page(lesson_id: str) -> ResponseReturnValue:
    lesson = open_lesson(store(), lesson_id)
    if lesson.state == "saved":
        pack = teaching.pack_of(store(), lesson)
        return redirect(url_for("packs.page", link=pack.stored.link) if pack else url_for("packs.index"))
    asked = request.args.get("part")
    if asked == DEALT or not (asked in (WHOLE_DECK, *SUIT_ORDER) or lesson.pictures):
        return render_template("packs/dealing.html", lesson=lesson, cards=lesson.cards_in(WHOLE_DECK))
    part = asked if asked in (WHOLE_DECK, *SUIT_ORDER) else None if lesson.doubles else lesson.next_suit
    pictures = {
        card: url_for(".picture", lesson_id=lesson.id, code=card, v=zlib.crc32(picture))
        for card, picture in lesson.pictures.items()
    }
    return render_template("packs/lesson.html", lesson=lesson, part=part, suits=SUIT_ORDER, pictures=pictures)


@blueprint.get("/<lesson_id>/<code>.jpg")
def picture(lesson_id: str, code: str) -> Response:
    return jpeg(teaching.picture(store(), lesson_id, code))


@blueprint.post("/<lesson_id>/photo")
def photo(lesson_id: str) -> dict[str, str]:
    part = value(request.form, "part", Choice(WHOLE_DECK, *SUIT_ORDER, *BY_CODE, required=True))
    teaching.learn(store(), lesson_id, part, uploaded_bytes())
    return {"next": url_for(".page", lesson_id=lesson_id)}


@blueprint.post("/<lesson_id>/frames")
def frames(lesson_id: str) -> dict[str, Any]:
    return answer_to_frame(open_lesson(store(), lesson_id).style, teaching=True)


@blueprint.post("/<lesson_id>/pile")
def pile(lesson_id: str) -> dict[str, str]:
    dealt = sent_pile(teaching=True)
    take_turn()
    teaching.learn_dealt(store(), lesson_id, list(sent_crops(dealt, PICTURE_DIMENSIONS).values()))
    return {"go": url_for(".page", lesson_id=lesson_id)}


@blueprint.post("/<lesson_id>/swap")
def swap(lesson_id: str) -> Response:
    teaching.take(store(), lesson_id, Swapped(_card("card"), _card("other")))
    return _back_to(lesson_id)


@blueprint.post("/<lesson_id>/turn")
def turn(lesson_id: str) -> Response:
    teaching.turn(store(), lesson_id, _card("card"))
    return _back_to(lesson_id)


@blueprint.post("/<lesson_id>")
def finish(lesson_id: str) -> Response:
    lesson = open_lesson(store(), lesson_id)
    if lesson.state == "ready":
        take_turn()
        count_a_start()
        lesson = teaching.finish(store(), lesson, pack_name())
    if not (pack := teaching.pack_of(store(), lesson)):
        return _back_to(lesson.id)
    if request.form.get("name", "").strip() not in ("", pack.stored.name):  # saved before, under another name
        store().packs.rename(pack.stored, pack_name())
    address, message = _onward(lesson, pack)
    flash(message)
    response = redirect(address, 303)
    add_to_phone(response, pack.stored)
    return response


def _onward(lesson: Lesson, pack: NamedPack) -> tuple[str, str]:
    """Where a saved pack leads, and what is said there."""
    then = lesson.then and _with_style(lesson.then, pack.style)
    for match in store().matches.find_many([lesson.match_link or ""]):
        address = then or url_for("matches.page", link=match.link)
        if match.setup.pack == pack.style.pack_id:
            return address, _("This match now uses your pack. Show the camera the pile again.")
        return address, _("Your pack is saved, but this match is played with another deck.")
    if then:
        return then, _("Your pack is ready.")
    return url_for("packs.page", link=pack.stored.link), _("Your pack is ready. Pick it when you start a match.")


def _with_style(path: str, style: CardStyle) -> str:
    parts = urlsplit(path)
    query = [(name, text) for name, text in parse_qsl(parts.query) if name != "look"]
    return parts._replace(query=urlencode([*query, ("look", str(style))])).geturl()


def _asker() -> tuple[StoredMatch | None, str | None]:
    return open_match(link) if (link := request.form.get("match")) else None, own_path(request.form, "then")


def _card(field: str) -> Card:
    return Card.of(value(request.form, field, Choice(*BY_CODE, required=True)))


def _back_to(lesson_id: str) -> Response:
    return redirect(url_for(".page", lesson_id=lesson_id, part=request.args.get("part")), 303)
