"""Every route that the app has, called with every kind of link, against the table in docs/security.md."""

import re
from contextlib import suppress
from pathlib import Path

import pytest
import segno
from sqlalchemy import select

from sweepkeeper.scorer.cards import Card
from sweepkeeper.service import disputes, teaching
from sweepkeeper.service.groups import members
from sweepkeeper.store import tables
from sweepkeeper.store.values import LINK
from sweepkeeper.tests.playing import ENDLESS, dealt, entry, jpeg, plain_pack, start_match

SEVEN = Card.of("7D")
TAKE_A_LINK = {"link", "match_link", "pack_id", "draft_id", "lesson_id"}
OTHER_ARGUMENTS = {
    "serial": 1,
    "deal": 1,
    "number": 1,
    "game": "scopa",
    "game_id": "scopa",
    "code": "7D",
    "family": "kids",
}
OTHER_ARGUMENTS |= {"filename": "style.css", "name": "index.html"}
QUERY = {"player": "Ana", "pile": ["7D 2S", "rest"], "table": "3S 4S", "played": "7D"}
BODY = dealt(2) | {"steps": [{"id": "z", "do": "sweep", "side": 0, "by": 1}], "name": "Ours", "target": 50}
FORM = {"name": "Ours", "player": "Ana", "players": "Di", "suit": "D", "ended": "1", "style": "french"}

WATCHING = {"first watch", "second watch", "third watch"}
PLAYING = {"first", "second", "third"}
# The table's row, then which link is held, and all that it may lead to. A draft's id goes with its match.
MAY_SEE = {
    "a match's players' link": ("second", {"second", "third", "second watch", "third watch", "draft", "pack shared"}),
    "its watch link": ("second watch", {"second watch", "third watch", "pack shared"}),
    "a group's link": ("group", {"group", "group watch", "pack shared", *PLAYING, *WATCHING}),
    "a group's watch link": ("group watch", {"group watch", "pack shared", *WATCHING}),
    "a pack's own link": ("pack", {"pack", "pack shared"}),
    "a pack's shared link": ("pack shared", {"pack shared"}),
    "a dispute's link": ("dispute", {"dispute"}),
    "the link of a pack being taught": ("lesson", {"lesson"}),
}
READ_ONLY = ("second watch", "group watch", "pack shared")


@pytest.fixture
def links(app, store):
    """By name. Three matches in a series are in a group and share a pack; another match and group are strangers."""
    with app.test_request_context():
        pack = plain_pack()
        series = [start_match("scopa", ["Ana", "Bo"], 1000, pack=pack.link)]
    group, strangers = members.start_group(store, "Fridays"), members.start_group(store, "Mondays")
    for _ in range(2):
        series.append(store.matches.rematch(series[-1], series[0].setup))
    for match in series:
        store.matches.append(store.matches.get(match.link), entry("7D 2S", [SEVEN]), {SEVEN: jpeg()})
        members.add_match(store, group, match, [["Ana"], ["Bo"]])
    members.add_match(store, strangers, stranger := store.matches.create(ENDLESS), [["Ana"], ["Cy"]])
    app.test_client().post(f"/m/{series[1].link}/live", json={"steps": [BODY["steps"][0] | {"id": "a"}]})
    lesson = teaching.begin_lesson(store, "italian", [], None)
    store.drafts.attach(lesson, "7D", jpeg())
    named = {"pack": pack.link, "pack shared": pack.use_link, "dispute": disputes.start(store), "lesson": lesson}
    names = ("first", "second", "third", "group", "stranger", "strangers")
    for name, it in zip(names, (*series, group, stranger, strangers), strict=True):
        named |= {name: it.link, f"{name} watch": it.watch_link}
    return named | {"draft": store.drafts.in_slots(series[1], None)[0].id}


def contents(store):
    with store.database.reading() as connection:
        return {name: sorted(map(repr, connection.execute(select(it)))) for name, it in tables.metadata.tables.items()}


class TakenBack(Exception):
    pass


@pytest.fixture
def visit(app, store, links, monkeypatch):
    """Calls each route from a new phone, and undoes what it did. Gives the links that it told, QR codes included."""
    drawn, make_qr = [], segno.make_qr
    monkeypatch.setattr(segno, "make_qr", lambda url: drawn.append(url) or make_qr(url))
    serial = store.matches.get(links["second"]).rounds[0].serial

    def call(method, path, sent, before):
        drawn.clear()
        with suppress(TakenBack), store.transaction():
            answer = app.test_client().open(path, method=method, query_string=QUERY, buffered=True, **sent)
            changed = method != "GET" and answer.status_code < 400 and contents(store) != before
            raise TakenBack
        told = set(LINK.findall(f"{answer.data.decode('latin-1')} {answer.headers} {drawn}"))
        return answer.status_code, {name for name, link in links.items() if link in told}, changed

    def every_route(link):
        before = contents(store)
        for rule in app.url_map.iter_rules():
            if bool(rule.arguments & TAKE_A_LINK) == bool(link):
                known = OTHER_ARGUMENTS | {"serial": serial} | dict.fromkeys(TAKE_A_LINK, link)
                path = rule.build({name: known[name] for name in rule.arguments})[1]
                for method in sorted(rule.methods - {"HEAD", "OPTIONS"}):
                    for sent in [{}] if method == "GET" else [{"json": BODY}, {"data": FORM}]:
                        yield f"{method} {rule}", *call(method, path, sent, before)

    return every_route


def test_these_are_the_rows_of_the_manuals_table():
    table = (Path(__file__).parents[2] / "docs/security.md").read_text("utf-8").partition("## ")[0]
    assert re.findall(r"^\| (.+?) \|", table, re.M)[1:] == list(MAY_SEE)


def test_no_link_shows_or_does_more_than_the_table_grants(visit, links):
    pages, opened = set(), set()
    for held, granted in MAY_SEE.values():
        seen = set()
        for route, status, told, changed in visit(links[held]):
            assert status < 500, (held, route)
            assert told <= granted, (held, route)
            assert not (changed and held in READ_ONLY), (held, route)
            seen |= told
            pages |= {route} if route.startswith("GET") else set()
            opened |= {route} if status < 400 else set()
        assert held in seen
    # Or a page could pass by never opening. One needs two links at once, and the others a photo.
    crops = {"GET /m/<link>/deals/<int:deal>/crops/<name>.css", "GET /most/<draft_id>/crops/<name>.css"}
    assert pages - opened == {"GET /g/<link>/matches/<match_link>", *crops}


def test_without_a_link_no_route_shows_any(visit):
    assert [route for route, _, told, _ in visit(None) if told] == []
