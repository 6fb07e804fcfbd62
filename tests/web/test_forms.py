"""A form that is submitted twice is acted on once."""

import io
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sqlalchemy import func, select

from sweepkeeper.service import camera, teaching
from sweepkeeper.store import receipts, tables
from sweepkeeper.tests.playing import ENDLESS, SCOPA, entry, jpeg, plain_pack
from sweepkeeper.vision.packs.pack import Pack
from sweepkeeper.web.http import forms

TOP = Path(__file__).parents[2]
PICTURES = dict.fromkeys(SCOPA.deck, jpeg())
JSON = {"Accept": "application/json"}


@pytest.fixture
def submissions(app, store, monkeypatch):
    """Each form's address and fields, and how many rows it adds to which table."""
    monkeypatch.setattr(camera, "teach", Pack)
    match = store.matches.append(store.matches.create(ENDLESS), entry("7D"), {})
    lesson = teaching.begin_lesson(store, "italian", [], None)
    with store.transaction():
        for card, picture in PICTURES.items():
            store.drafts.attach(lesson, str(card), picture)
    with app.test_request_context():
        pack = plain_pack()
    exported = (TOP / "tests/fixtures/format-1/match.json").read_bytes()
    return {
        "start": ("/new/scopa", {"name-0": "Ana"}, tables.matches, 1),
        "import": ("/import", {"file": exported}, tables.matches, 1),
        "save-pack": (f"/teach/{lesson}", {"name": "Ours"}, tables.packs, 1),
        "upload": ("/packs", {"file": Pack(PICTURES).to_bytes(), "style": "italian"}, tables.packs, 1),
        "teach": ("/teach", {"kind": "italian"}, tables.drafts, 1),
        "dispute": ("/most", {}, tables.drafts, 1),
        "delete": (f"/m/{match.link}/delete", {}, tables.matches, -1),
        "delete-pack": (f"/packs/{pack.link}/delete", {}, tables.packs, -1),
        "undo": (f"/m/{match.link}/rounds/1/undo", {}, tables.rounds, -1),
        "rematch": (f"/m/{match.link}/rematch", {}, tables.matches, 1),
    }


FORMS = "start import save-pack upload teach dispute delete delete-pack undo rematch"


def post(client, address, fields, **options):
    data = {name: (io.BytesIO(it), "file") if isinstance(it, bytes) else it for name, it in fields.items()}
    return client.post(address, data={"once": "token", **data}, **options)


def rows(store, table):
    with store.database.reading() as connection:
        counted = select(func.count()).select_from(table)
        return connection.scalar(counted.where(~table.c.undone) if "undone" in table.c else counted)


def outcome(app, address, fields):
    """What a phone that has had no earlier answer is left with."""
    phone = app.test_client()
    answer = post(phone, address, fields)
    assert answer.status_code == 303, answer.text
    with phone.session_transaction() as session:
        said = session.get("_flashes", [])
    return answer.location, [getattr(phone.get_cookie(name), "value", None) for name in ("packs", "lesson")], said


@pytest.mark.parametrize("form", FORMS.split())
def test_a_form_whose_answer_was_lost_gets_that_answer_again(app, store, submissions, form):
    address, fields, table, added = submissions[form]
    before = rows(store, table)
    assert outcome(app, address, fields) == outcome(app, address, fields)
    assert rows(store, table) == before + added


@pytest.mark.parametrize("form", FORMS.split())
def test_two_processes_that_race_on_a_form_act_once(app, make_app, store, submissions, monkeypatch, form):
    address, fields, table, added = submissions[form]
    before, other = rows(store, table), make_app()
    other.config.update(WTF_CSRF_ENABLED=False)
    both_looked, find, looked = threading.Barrier(2, timeout=30), receipts.Receipts.find, set()

    def find_together(self, key):
        found = find(self, key)
        if self not in looked:
            looked.add(self)
            both_looked.wait()
        return found

    monkeypatch.setattr(receipts.Receipts, "find", find_together)
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(lambda each: outcome(each, address, fields), (app, other))
    assert first == second
    assert rows(store, table) == before + added


def test_other_content_or_another_page_is_another_submission(client, submissions):
    sent = ({"name-0": "Ana"}, {"name-0": "Bo"}, {"name-0": "Ana", "once": "another"})
    assert len({post(client, "/new/scopa", fields).location for fields in sent}) == 3
    address, fields, *_ = submissions["import"]
    assert post(client, address, fields).status_code == 303
    assert post(client, address, {"file": b"{}"}).status_code == 422


def test_a_refused_form_leaves_no_receipt(client, store):
    assert post(client, "/new/scopa", {"target": "x"}).status_code == 422
    assert rows(store, tables.receipts) == 0


def test_nothing_is_done_without_its_receipt(client, store, monkeypatch):
    monkeypatch.setattr(forms, "_receipt", lambda _response: 1 / 0)
    assert post(client, "/new/scopa", {}).status_code == 500
    assert rows(store, tables.matches) == 0


def test_slow_work_in_a_form_holds_up_no_other_writer(client, store, submissions, monkeypatch):
    def teach(pictures):
        with ThreadPoolExecutor() as pool:
            pool.submit(store.matches.create, ENDLESS).result()
        return Pack(pictures)

    monkeypatch.setattr(camera, "teach", teach)
    assert post(client, *submissions["save-pack"][:2]).status_code == 303


def test_a_repeat_does_not_take_a_later_pack_off_the_phone(client, submissions):
    address, fields, *_ = submissions["upload"]
    first, later = (post(client, address, {**fields, "name": name}).location for name in ("One", "Two"))
    assert post(client, address, {**fields, "name": "One"}).location == first
    assert later in client.get("/packs").text


def test_old_receipts_are_cleared(client, store, monkeypatch):
    post(client, "/new/scopa", {})
    tomorrow = receipts.now() + receipts.LIFE + 1
    monkeypatch.setattr(receipts, "now", lambda: tomorrow)
    post(client, "/new/pasur", {})
    assert rows(store, tables.receipts) == 1


def test_the_script_is_told_where_to_go_and_given_the_cookies(client):
    answer = post(client, "/teach", {"kind": "italian"}, headers=JSON)
    assert answer.json == {"go": f"/teach/{client.get_cookie('lesson').value}"}


def test_a_receipt_is_no_way_round_the_csrf_check(guarded_client):
    fields = dict(re.findall(r'name="(csrf_token|once)" value="(.*?)"', guarded_client.get("/new/scopa").text))
    assert post(guarded_client, "/new/scopa", fields).status_code == 303
    assert post(guarded_client.application.test_client(), "/new/scopa", fields).status_code == 400


def test_a_match_that_another_phone_has_just_deleted_is_deleted(client, match):
    assert [client.post(f"/m/{match.link}/delete").location for _ in range(2)] == ["/", "/"]
