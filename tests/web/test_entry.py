"""Entering a round: taps, photos, questions and counts."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sweepkeeper.service.drafts.draft import Draft
from sweepkeeper.service.drafts.steps import SCHEMAS, Sweep
from sweepkeeper.store import limits
from sweepkeeper.tests.playing import SCOPA
from sweepkeeper.tests.views import all_but, view_of
from sweepkeeper.tests.web.phones import Phone, words
from sweepkeeper.vision.photo import UPLOAD_SIDE

NORTH = "AD 2D 3D 4D 5D 7D AS 2S 3S 4S AH 2H 3H 4H AC 2C 3C 4C 5C 6C"
SOUTH = all_but(SCOPA.deck, NORTH)


@pytest.fixture
def phone(client, match):
    return Phone(client, f"/m/{match.link}/round")


@pytest.fixture
def three(client):
    started = client.post("/api/v1/matches", json={"game": "scopa", "sides": ["A", "B", "C"]})
    return Phone(client, f"/m/{started.json['id']}/round")


def test_the_other_side_takes_the_rest_and_the_result_says_that_it_is_assumed(phone):
    phone.tap(0, NORTH)
    assert phone.pile(1) == set(SOUTH.split())
    assert "Most cards: 20 each, nobody" in phone.words
    assert "Assumed: South has the rest of the deck." in phone.words


def test_a_pile_leaves_no_rest_until_its_player_has_finished_it(phone):
    phone.touch(0, NORTH)
    assert (phone.pile(1), phone.state["action"], phone.save(anyway=True)) == (set(), "enter", False)


def test_a_photographed_pile_is_finished_by_its_player_too(phone):
    phone.photograph(0, view_of(" ".join(str(card) for card in SCOPA.deck if card.suit == "D" or card.rank in "A567")))
    assert (phone.state["action"], phone.save()) == ("finish", False)
    phone.press("See the points")
    assert phone.save()


def test_a_photo_of_one_pile_is_asked_about_once(phone):
    phone.photograph(None, view_of(NORTH))
    assert (phone.question.startswith("Whose pile is this? North South"), phone.state["cards"]) == (True, {})
    phone.answer("South")
    assert phone.pile(1) == set(NORTH.split())


def test_the_points_show_the_totals_that_saving_will_give(phone, client, match):
    phone.tap(0, NORTH)
    phone.save()
    phone.tap(0, "AS 2S")
    assert re.findall(r"([+−]\d) total (\d)", phone.words) == [("+0", "2"), ("+4", "5")]
    correcting = Phone(client, f"/m/{match.link}/deals/1")
    correcting.tap(1, "7D")
    assert re.findall(r"total (\d)", correcting.words) == ["0", "3"]


def test_a_photos_crops_come_in_one_stylesheet_that_only_players_get(phone, client, match):
    phone.photograph(0, view_of("AD 2D"), name="one")
    address = re.search(r'<link rel="stylesheet" href="(.*?)"', phone.html)[1]
    assert (
        re.findall(r"\.(crop-one-\d)\{background-image:url\(data:image/jpeg", client.get(address).text)
        == [name for name in ("crop-one-0", "crop-one-1") if name in phone.html]
        != []
    )
    assert client.get(address.replace(match.link, match.watch_link)).status_code == 403


def test_a_tap_on_the_rest_pile_moves_one_card_and_leaves_it_the_rest(phone):
    phone.tap(0, NORTH)
    phone.tap(1, "7D")
    assert phone.pile(1) == {"7D", *SOUTH.split()}


def test_taking_back_every_tap_frees_a_side_to_take_the_rest(phone):
    phone.touch(0, "7D")
    phone.touch(0, "7D", held=False)
    phone.tap(1, "AS 2S")
    assert len(phone.pile(0)) == 38


def test_with_three_sides_only_the_last_pile_fills_itself(three):
    three.tap(2, "AS 2S")
    assert (three.pile(0), three.pile(1)) == (set(), set())
    assert (three.state["action"], three.save(anyway=True)) == ("enter", False)
    three.tap(0, "3S 4S")
    assert len(three.pile(1)) == 36


def test_a_side_may_have_captured_nothing(three):
    three.tap(0, NORTH)
    three.tap(1, "")
    assert [len(three.pile(side)) for side in range(3)] == [20, 0, 20]
    three.answer("Yes, that is right")
    assert three.save()


def test_photos_of_one_pile_add_up_with_each_card_once(phone):
    phone.photograph(0, view_of("AD 2D 3D"))
    phone.photograph(0, view_of("3D 4D"))
    assert phone.pile(0) == {"AD", "2D", "3D", "4D"}


def test_taps_survive_a_further_photo(phone):
    phone.photograph(0, view_of("AD 2D 3D"))
    phone.tap(0, "KS")
    phone.touch(0, "3D", held=False)
    phone.photograph(0, view_of("3D 4D"))
    assert phone.pile(0) == {"AD", "2D", "4D", "KS"}


def test_a_photo_can_be_moved_to_the_other_pile_or_removed(phone):
    phone.photograph(0, view_of("AD 2D"), name="one")
    phone.send({"do": "owner", "name": "one", "indexes": [0, 1], "side": 1})
    assert (len(phone.pile(0)), phone.pile(1)) == (38, {"AD", "2D"})
    phone.send({"do": "retract", "ids": ["one"]})
    assert phone.state["cards"] == {}


def test_a_photo_that_is_sent_twice_counts_once(phone):
    for _ in range(2):
        phone.photograph(0, view_of("AD 2D"), name="one")
    assert phone.html.count("<figure") == 1


def test_a_photo_of_the_last_pile_checks_the_round(phone):
    phone.photograph(0, view_of(NORTH))
    phone.photograph(1, view_of(SOUTH))
    assert phone.state["rest"] is None
    assert "Checked" in phone.words


def test_half_of_the_last_pile_is_not_taken_for_all_of_it(phone):
    phone.photograph(0, view_of(NORTH))
    phone.photograph(1, view_of(" ".join(SOUTH.split()[:10])))
    assert "10 cards are in no pile yet" in phone.words
    assert not phone.save(anyway=True)


def test_a_card_in_neither_photo_is_asked_about_if_it_matters(phone):
    phone.photograph(0, view_of(NORTH.replace("7D", "")))
    phone.photograph(1, view_of(SOUTH))
    assert "Who has the 7 of coins?" in phone.words
    phone.tap(0, "7D")
    assert "Checked" in phone.words


def test_a_doubt_that_could_change_a_point_is_asked_and_a_later_tap_overrules_the_answer(phone):
    phone.photograph(0, view_of(NORTH.replace("7D", "7D/7H")), name="one")
    phone.send({"do": "finish", "side": 0, "count": 20})
    assert re.search(r"Is this the 7 of (coins|cups) or the 7 of (coins|cups)\?", phone.words)
    phone.send({"do": "answer", "name": "one", "index": 5, "card": "7H"})
    assert "Is this" not in phone.words
    assert phone.pile(0) & {"7D", "7H"} == {"7H"}
    phone.tap(1, "7H")
    assert "7H" in phone.pile(1)


def test_a_count_that_the_photo_does_not_show_is_said(phone):
    phone.photograph(0, view_of(NORTH))
    assert "North has 20 cards, right?" in phone.words
    phone.send({"do": "finish", "side": 0, "count": 21})
    assert "You counted 21 for North, but I have 20." in phone.words
    assert "Not sure" in phone.words


@pytest.mark.parametrize(
    ("view", "said"),
    [
        (view_of(""), "I see no cards in that photo. Spread the pile"),
        (view_of("", ["dark"]), "I see no cards in that photo. This photo is dark."),
        (view_of("AS 2S 3S", ["unknown-pack"]), "I see 3 cards but don’t know this pack. Teach it?"),
    ],
)
def test_a_photo_that_cannot_be_used_says_why_and_changes_nothing(phone, view, said):
    phone.tap(0, NORTH)
    assert said in phone.photograph(1, view)
    assert phone.state["rest"] == 1


@pytest.mark.parametrize(("flaw", "said"), [("blurred", "is blurred"), ("far", "Move closer"), ("cut-off", "cut off")])
def test_a_flaw_in_a_photo_is_named(phone, flaw, said):
    phone.photograph(0, view_of("AD 2D", [flaw]))
    assert said in phone.words


def test_a_card_from_outside_the_deck_is_named_and_left_out(phone):
    phone.photograph(0, view_of("AD 2D 9H"))
    assert "not in this game’s deck" in phone.words
    assert phone.pile(0) == {"AD", "2D"}


def test_photos_past_the_limit_are_refused(phone, monkeypatch):
    monkeypatch.setattr(limits, "PHOTOS_A_ROUND", 1)
    phone.photograph(0, view_of("AD"))
    assert phone.upload(0, view_of("2D")).json["code"] == "photos"
    phone.send()
    assert phone.pile(0) == {"AD"}


def test_starting_again_keeps_the_sweeps_that_were_marked_in_play(phone):
    phone.send({"do": "sweep", "side": 1, "by": 1})
    phone.photograph(0, view_of(NORTH))
    phone.send({"do": "retract"})
    assert (phone.state["cards"], phone.state["sweeps"]) == ({}, [0, 1])


def test_impossible_counts_are_refused_and_cannot_be_saved(phone):
    phone.send(
        *({"do": "mark", "category": name, "side": 0} for name in ("most-coins", "settebello", "primiera")),
        *({"do": "count", "category": "most-cards", "side": side, "count": 22} for side in (0, 1)),
    )
    assert "the counts add up to 44, but must make 40" in phone.words
    assert not phone.save(anyway=True)


def test_a_saved_round_shows_each_card_as_seen_tapped_or_assumed(phone, client, match):
    phone.photograph(0, view_of("AD 2D"))
    phone.tap(0, "3D")
    phone.save(anyway=True)
    address = re.search(rf'href="(/m/{match.link}/rounds/\d+)"', client.get(f"/m/{match.link}").text)[1]
    coins = client.get(address).text.split('id="award-most-coins-"')[1].split("</details>")[0]
    assert re.findall("seen|tapped|assumed", words(coins)) == ["seen", "seen", "tapped", *["assumed"] * 7]
    crops = re.findall(r'<img class="cut-out" src="(.*?)"', coins)
    assert [client.get(crop).mimetype for crop in crops] == ["image/jpeg"] * 2


def test_a_round_saved_with_a_question_open_is_marked_until_that_is_answered(phone, client, match, store):
    phone.photograph(0, view_of(NORTH))
    assert not phone.save()
    phone.save(anyway=True)
    assert "a point may be wrong" in client.get(f"/m/{match.link}").text
    again = Phone(client, f"/m/{match.link}/rounds/{store.matches.get(match.link).rounds[0].serial}/correct")
    again.send({"do": "finish", "side": 0, "count": 20})
    again.save()
    assert "a point may be wrong" not in client.get(f"/m/{match.link}").text


def test_a_round_that_is_saved_by_its_cards_reopens_with_its_photos(phone, client, match, store):
    phone.photograph(0, view_of(NORTH))
    phone.choose("marks")
    phone.send({"do": "mark", "category": "settebello", "side": 1})
    phone.choose("camera")
    phone.save(anyway=True)
    serial = store.matches.get(match.link).rounds[0].serial
    again = Phone(client, f"/m/{match.link}/rounds/{serial}/correct")
    assert (again.state["way"], again.state["cards"]["7D"]["basis"]) == ("camera", "seen")


VALUES = st.sampled_from([None, True, -1, 0, 1, 5, 10**30, 0.5, "", "7D", "9H", "one", "most-cards", [], {}, "\ud800"])
KINDS = st.sampled_from([*SCHEMAS, "fly"])
USUAL = {"side": 1, "card": "7D", "name": "one", "index": 0, "count": 3, "by": 1, "category": "most-cards"}
USUAL |= {"indexes": [0, 900], "ids": ["other"], "text": "", "way": "tap", "seen": 0, "several": True}
STEPS = st.builds(
    lambda kind, odd: {"do": kind, **USUAL, **odd},
    KINDS,
    st.dictionaries(st.sampled_from([*USUAL]), VALUES, max_size=2),
)


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(steps=st.lists(STEPS, min_size=1, max_size=3))
def test_any_steps_are_taken_or_refused_and_never_break_the_draft(phone, steps):
    if "<figure" not in phone.html:
        phone.photograph(0, view_of("AD 7D/7H"), name="one")
    assert phone.post(*steps).status_code in (200, 400)


def test_a_draft_of_the_first_format_still_opens(client, match, store):
    outlines = [[[0.1, 0.1], [0.2, 0.1], [0.2, 0.3], [0.1, 0.3]]]
    sightings = [{"outlines": outlines, "chances": {code: 0.9999}, "crop": ""} for code in ("7D", "2S", "KH")]
    log = [
        {"id": "a", "do": "sweep", "side": 1, "by": 1},
        {"id": "p", "do": "photo", "name": "p", "side": 0, "height": 750},
        {"id": "b", "do": "answer", "name": "p", "index": 1, "card": "2C"},
        {"id": "c", "do": "remove", "side": 0, "card": "KH"},
        {"id": "d", "do": "tap", "side": 0, "card": "AS"},
    ]
    draft = store.drafts.open(match, "next", {"format": 1, "after": -1, "log": log})
    store.drafts.attach(draft.id, "p", json.dumps({"sightings": sightings, "flaws": [], "seconds": 0.2}).encode())
    phone = Phone(client, f"/m/{match.link}/round")
    assert (phone.pile(0), phone.state["sweeps"]) == ({"7D", "2C", "AS"}, [0, 1])


def test_sweeps_never_fall_below_none():
    assert Draft((0, 0)).after(Sweep(0, -1)).after(Sweep(0, 1)).sweeps == (1, 0)


def test_the_browser_shrinks_photos_to_what_the_reader_needs(app):
    assert f"UPLOAD_SIDE = {UPLOAD_SIDE};" in Path(app.static_folder, "photo.js").read_text(encoding="utf-8")
