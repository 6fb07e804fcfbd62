"""Every offer to teach or use a pack leads somewhere, and every answer about the cards can be changed."""

from dataclasses import replace
from unittest import mock
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

from sweepkeeper.scorer.cards import Card
from sweepkeeper.service import camera
from sweepkeeper.service.card_styles import CardStyle, style_of
from sweepkeeper.service.lessons import AskedFor, Lesson, Photographed, Saved, Swapped, advance
from sweepkeeper.tests.playing import SCOPA, jpeg, plain_pack, start_match, upload
from sweepkeeper.tests.views import view_of
from sweepkeeper.tests.vision.packs import tabletop
from sweepkeeper.vision.packs.pack import Pack

PICTURES = dict.fromkeys(SCOPA.deck, jpeg())


@pytest.fixture
def pack(app, client):
    with app.test_request_context():
        pack = plain_pack()
    client.get(f"/packs/{pack.link}")
    return pack


@pytest.fixture
def ready(client, store, monkeypatch):
    """Makes a lesson that has every picture, and gives its address."""
    monkeypatch.setattr(camera, "teach", Pack)

    def make(document=None, **fields):
        begun = document or client.post("/teach", data={"kind": "italian", **fields}).location
        lesson_id = store.drafts.create(document).id if document else begun.split("/")[-1]
        with store.transaction():
            for card, picture in PICTURES.items():
                store.drafts.attach(lesson_id, str(card), picture)
        return f"/teach/{lesson_id}"

    return make


def test_a_lesson_goes_through_its_states_and_nothing_changes_a_saved_one():
    seven, ace, king = map(Card.of, ("7D", "AS", "KC"))
    lesson = Lesson("", "italian", CardStyle("italian"), {})
    assert advance(lesson, [Saved("early")]).state == "photographing"
    lesson = advance(lesson, [Photographed(PICTURES, ((seven, ace),)), Swapped(ace, king), Saved("early")])
    assert (lesson.state, lesson.doubles) == ("doubled", ((seven, king),))
    lesson = advance(lesson, [Photographed({king: b"new"}, ())])
    assert lesson.state == "ready"
    saved = advance(lesson, [Saved("first")])
    assert saved.state == "saved"
    assert advance(saved, [Swapped(ace, king), AskedFor(None, "/"), Saved("second")]) == saved


def test_a_lesson_that_the_released_version_stored_carries_on(client, ready, match):
    lesson = ready({"format": 1, "teaches": "italian", "look": "italian", "doubles": [], "match": match.link})
    assert "Save the pack" in client.get(lesson).text
    assert client.post(lesson).location == f"/m/{match.link}"


def test_a_saved_lesson_leads_to_its_pack_and_a_new_name_renames_that(client, store, ready):
    lesson = ready()
    page = client.post(lesson, data={"name": "Ours"}).location
    assert client.get(lesson).location == client.post(lesson, data={"name": "Nonna"}).location == page
    assert store.packs.get(page.split("/")[-1]).name == "Nonna"
    assert store.drafts.attachments(lesson.split("/")[-1]) == {}
    client.post(f"{page}/delete")
    assert client.get(lesson).location == "/packs"


def test_a_pack_whose_link_never_reached_the_phone_is_offered_again(client, ready):
    lesson = ready()
    client.post(lesson)
    assert lesson not in client.get("/teach").text
    client.delete_cookie("packs")
    assert f'href="{lesson}"' in client.get("/teach").text


def test_teaching_goes_back_to_the_page_that_asked_with_the_pack(client, ready):
    back = urlsplit(client.post(ready(then="/most/abc?suit=D&look=french#cards")).location)
    query = parse_qs(back.query)
    assert (back.path, back.fragment, query["suit"], len(query["look"])) == ("/most/abc", "cards", ["D"], 1)
    assert CardStyle.parse(query["look"][0]).pack_id


@pytest.mark.parametrize(
    "then", ["//elsewhere.test", "/\\elsewhere.test", "/\t/x", "http://elsewhere.test", "x", "/\n"]
)
def test_teaching_goes_back_only_to_this_site(client, then):
    assert client.get("/teach", query_string={"then": then}).status_code == 400
    assert client.post("/teach", data={"kind": "italian", "then": then}).status_code == 400


def test_a_lesson_that_is_taken_up_again_serves_whoever_asks_now(client, ready, match):
    lesson = ready(then="/referee")
    assert f"{lesson}/resume" in client.get(f"/teach?match={match.link}").text
    client.post(f"{lesson}/resume", data={"match": match.link})
    assert client.post(lesson).location == f"/m/{match.link}"


def test_a_swap_that_is_sent_again_does_not_swap_back(client, store, ready):
    lesson = ready()
    store.drafts.attach(lesson.split("/")[-1], "7D", jpeg("red"))
    for _ in range(2):
        client.post(f"{lesson}/swap", data={"card": "7D", "other": "KS", "once": "token"})
    assert client.get(f"{lesson}/KS.jpg").data == jpeg("red")


@pytest.mark.parametrize("seed", range(6))
def test_a_bare_table_is_no_card(client, ready, seed):
    lesson = ready()
    table = tabletop.jpeg(tabletop.bare_table(np.random.default_rng(seed), (1600, 900 + seed % 2 * 300)))
    assert "I see no card" in client.post(f"{lesson}/photo", **upload(table, part="7D")).text
    assert client.get(f"{lesson}/7D.jpg").data == jpeg()


def test_an_owner_who_opens_the_shared_link_stays_the_owner(client, store):
    own = client.post("/packs", **upload(Pack(PICTURES).to_bytes(), "file", style="italian")).location
    shared = f"/packs/{store.packs.get(own.split('/')[-1]).use_link}"
    assert client.get(shared).location == own
    client.post(f"{shared}/forget")
    assert own in client.get("/packs").text


def test_borrowed_packs_never_push_out_an_owned_one(client, store, pack):
    for _ in range(30):
        client.get(f"/packs/{store.packs.create('Theirs', b'', {'look': 'italian', 'cards': '7D'}).use_link}")
    assert pack.link in client.get_cookie("packs").value


def test_a_running_match_takes_a_pack_that_the_phone_has(app, client, store, match, pack):
    address, look = f"/m/{match.link}/cards", f"italian@{pack.use_link}"
    assert look in client.get(address).text
    assert client.post(address, data={"look": look}).location == f"/m/{match.link}"
    other_phone = app.test_client()
    assert f'value="{look}" checked' in other_phone.get(address).text
    other_phone.post(address, data={"look": look})
    assert store.matches.get(match.link).setup.pack == pack.use_link
    other_phone.post(address, data={"look": "french"})
    assert style_of(store.matches.get(match.link)) == CardStyle("french")


def test_a_watcher_cannot_change_the_cards(client, match):
    address = f"/m/{match.watch_link}/cards"
    assert client.get(address).status_code == client.post(address, data={"look": "french"}).status_code == 403


def test_other_colours_forget_which_was_pink_and_the_same_ones_do_not(app, client, store):
    with app.test_request_context():
        match = start_match("chkobba-kids", ["Ana", "Bo"])
    store.matches.change_setup(match, replace(match.setup, pink="H"))
    address = f"/m/{match.link}/cards"
    client.post(address, data={"look": "kids", "colour": ["orange", "green", "blue"]})
    assert store.matches.get(match.link).setup.pink == "H"
    client.post(address, data={"look": "kids", "colour": ["red", "green", "blue"]})
    assert store.matches.get(match.link).setup.pink is None
    assert 'value="red" checked' in client.get(address).text


@pytest.mark.parametrize("address", ["/referee", "/referee/scopa", "/referee/tabinet?table=9H+7D&look=italian@{}"])
def test_the_referee_uses_the_phones_pack(client, pack, address):
    page = client.get(address.format(pack.use_link)).text
    assert f'data-photo="/referee/scopa/photo?look=italian@{pack.use_link}"' in page


@pytest.mark.parametrize(("look", "taught"), [("italian@{}", True), ("italian", False), ("french", False)])
def test_the_referee_reads_with_the_cards_that_are_chosen(client, pack, look, taught):
    with mock.patch.object(camera, "look", return_value=view_of("4S")) as reader:
        client.post(f"/referee/scopa/photo?look={look.format(pack.use_link)}", **upload(jpeg()))
    assert (reader.call_args.args[1] is not None) == taught


def test_a_second_photo_keeps_the_doubts_that_it_does_not_settle(client):
    with mock.patch.object(camera, "look", return_value=view_of("4S")):
        note = client.post("/referee/scopa/photo", **upload(jpeg(), doubts="4S 7D")).json["note"]
    assert ('data-doubt="7D"' in note, 'data-doubt="4S"' in note) == (True, False)
