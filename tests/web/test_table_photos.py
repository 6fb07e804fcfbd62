"""One photo of the whole table scores the round."""

import json
import re
from dataclasses import replace

import pytest

from sweepkeeper.service.card_styles import style_of
from sweepkeeper.service.drafts import cards
from sweepkeeper.tests.playing import NEW_MATCH, SCOPA, start_match
from sweepkeeper.tests.views import NORTH, SOUTH, all_but, row, table
from sweepkeeper.tests.web.phones import Phone


def answer(phone, side):
    question = phone.html.partition('class="question"')[2]
    phone.send(*json.loads(re.findall(r"data-step='([^']*)'", question)[side]))


@pytest.fixture
def phone(client, match):
    return Phone(client, f"/m/{match.link}/round")


@pytest.mark.parametrize("first", [0, 1])
def test_one_tap_says_whose_is_whose_and_nobody_counts(phone, first):
    phone.photograph(0, table(NORTH, SOUTH))
    assert ("Whose is the pile that is lit?" in phone.words, phone.save(anyway=True)) == (True, False)
    answer(phone, first)
    assert (phone.pile(first), phone.pile(1 - first)) == (set(NORTH.split()), set(SOUTH.split()))
    assert ("Checked" in phone.words, 'class="question"' in phone.html) == (True, False)


def test_with_three_sides_the_last_pile_goes_without_saying(client):
    link = client.post("/api/v1/matches", json=NEW_MATCH | {"sides": ["A", "B", "C"]}).json["id"]
    phone, north = Phone(client, f"/m/{link}/round"), NORTH.split()
    phone.photograph(0, table(" ".join(north[:12]), " ".join(north[12:]), SOUTH))
    answer(phone, 2)
    answer(phone, 0)
    assert [phone.pile(side) for side in range(3)] == [set(north[12:]), set(SOUTH.split()), set(north[:12])]


def test_a_tap_swaps_the_piles_or_moves_a_row_or_a_card(phone):
    phone.photograph(0, table(NORTH, SOUTH), name="all")
    answer(phone, 1)
    phone.press("Take back")
    answer(phone, 0)
    assert phone.pile(1) == set(SOUTH.split())
    fixes = map(json.loads, re.findall(r"data-fix='([^']*)'", phone.html))
    phone.send({**next(fix for fix in fixes if fix["card"] == "AD"), "do": "owner", "side": 1})
    assert phone.pile(0) == set(NORTH.split()[12:])
    phone.tap(0, "7D")
    assert (phone.pile(0), len(phone.pile(1))) == ({"7D", *NORTH.split()[12:]}, 27)


@pytest.mark.parametrize(("hidden", "asked"), [("7D", True), ("KC", False)])
def test_a_card_that_is_nowhere_is_asked_about_only_if_it_changes_a_point(phone, hidden, asked):
    phone.photograph(0, table(NORTH.replace(hidden, ""), SOUTH))
    answer(phone, 0)
    assert ("Who has the" in phone.words, "right?" in phone.words) == (asked, False)


@pytest.mark.parametrize(("between", "asked"), [("7D", True), ("KC", False)])
def test_so_is_a_card_that_lies_between_the_piles(phone, between, asked):
    phone.photograph(0, table(NORTH.replace(between, ""), SOUTH, stray=row(between, 0.2, 0.235)))
    answer(phone, 0)
    assert ("Whose is this card?" in phone.words) == asked
    if asked:
        answer(phone, 1)
        assert (between in phone.pile(1), 'class="question"' in phone.html) == (True, False)


def test_several_photos_cover_a_large_table(phone):
    north, south = NORTH.split(), SOUTH.split()
    phone.photograph(0, table(" ".join(north[:18]), " ".join(south[:12])))
    answer(phone, 0)
    answer(phone, 1)  # there may be more piles than these, or both may be one side's
    phone.photograph(None, table(" ".join(north[16:]), " ".join(south[10:])))
    phone.answer("There are several piles")
    answer(phone, 0)
    answer(phone, 1)
    assert (phone.pile(0), phone.pile(1)) == (set(north), set(south))


def test_a_large_pile_in_two_lots_can_be_called_one(phone):
    phone.photograph(1, table(NORTH, "KS QS JS KH"), name="one")
    phone.answer("It is all one pile")
    phone.answer("South")
    assert (len(phone.pile(1)), phone.state["rest"]) == (28, 0)


def test_a_photo_of_one_pile_offers_the_others_photo_in_place_of_the_count(phone):
    phone.photograph(0, table(" ".join(NORTH.split()[:20])))
    assert re.fullmatch("North has 20 cards, right.*photograph South’s pile, and count nothing", phone.question)


def test_a_court_whose_rank_is_a_guess_is_shown_by_its_suit_and_not_asked_about(client):
    link = client.post("/api/v1/matches", json=NEW_MATCH | {"game": "chkobba"}).json["id"]
    phone = Phone(client, f"/m/{link}/round")
    phone.photograph(0, table(NORTH, re.sub("[JQK]H", "JH/QH/KH", SOUTH)))
    answer(phone, 0)
    assert (phone.words.count("hearts court"), 'class="question"' in phone.html) == (3, False)


def test_an_unchanged_round_is_not_resolved_again(phone, monkeypatch):
    resolved, resolve = [], cards.resolve
    monkeypatch.setattr(cards, "resolve", lambda *given: resolved.append(given) or resolve(*given))
    phone.photograph(0, replace(table(" ".join(NORTH.split()[:20])), seconds=0.123))
    before = len(resolved)
    phone.send()
    phone.send({"do": "sweep", "side": 0, "by": 1})
    assert len(resolved) == before > 0
    phone.tap(0, "KS")
    assert len(resolved) == before + 1


def test_a_large_pile_is_not_the_table_when_the_other_pile_has_its_own_photo(phone):
    few = "AD 2D 3S 4H 5C 6C 7C"
    words = all_but(SCOPA.deck, few).split()
    phone.photograph(0, table(few))
    phone.photograph(1, table(" ".join(words[:20]), " ".join(words[20:])))
    assert (phone.pile(1), "Whose is the pile" in phone.words) == (set(words), False)


@pytest.mark.parametrize(
    ("game", "look", "pattern", "drawn"),
    [
        ("scopa", "italian", "genoese", "french"),
        ("scopa", "french", "napoletane", "italian"),
        ("scopa", "french", None, "french"),
        ("chkobba", "french", "napoletane", "french"),
    ],
)
def test_the_cards_are_drawn_like_those_of_the_last_round(app, client, store, game, look, pattern, drawn):
    with app.test_request_context():
        match = start_match(game, ["Ana", "Bo"], 11, options={"look": look})
    phone = Phone(client, f"/m/{match.link}/round")
    phone.photograph(0, replace(table(NORTH, SOUTH), pattern=pattern))
    answer(phone, 0)
    assert phone.save()
    match = store.matches.get(match.link)
    assert (len(match.rounds), style_of(match).family) == (1, drawn)
