"""The home page, setting up, the sheet, and disputes."""

import pytest

from sweepkeeper.scorer.games import GAMES
from sweepkeeper.tests.playing import NEW_MATCH, dealt
from sweepkeeper.tests.views import view_of
from sweepkeeper.tests.web.phones import Phone, words
from sweepkeeper.web.pages import matches


def set_up(client, game="scopa", **form):
    return client.post(f"/new/{game}", data=form, follow_redirects=True)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_game_starts_with_nothing_typed_and_opens_its_first_round(client, game):
    assert client.get(f"/new/{game.id}").status_code == 200
    page = set_up(client, game.id)
    assert f"{game.target} to go" in words(page.text)
    assert len(Phone(client, f"{page.request.path}/round").state["waiting"]) == 2


def test_the_home_page_lists_this_phones_matches_and_nobody_elses(app, client):
    set_up(client, **{"name-0": "Ours"})
    set_up(app.test_client(), **{"name-0": "Theirs"})
    home = client.get("/").text
    assert ("Ours" in home, "Theirs" in home) == (True, False)


def test_a_match_opened_by_both_links_is_listed_once_and_a_deleted_one_not_at_all(client, match):
    for link in (match.link, match.watch_link):
        client.get(f"/m/{link}")
    assert client.get("/").text.count("North") == 1
    client.post(f"/m/{match.link}/delete")
    assert "North" not in client.get("/").text


def test_names_stay_text_and_twins_are_told_apart(client):
    page = set_up(client, **{"name-0": "<b>Ali</b>", "name-1": "<b>Ali</b>"})
    for text in (page.text, Phone(client, f"{page.request.path}/round").html, client.get("/").text):
        assert "<b>Ali" not in text
        assert "<b>Ali</b> (2)" in words(text)


def test_a_bad_target_is_refused_and_what_was_typed_is_kept(client):
    page = set_up(client, target="other", **{"other-target": "lots", "name-0": "Ana"})
    assert page.status_code == 422
    assert 'value="Ana"' in page.text


def test_the_set_up_is_named_on_the_sheet(client):
    form = {"seating": "3-6", "dealer": "2", "target": "other", "other-target": "٣١", "rule-napola": "true"}
    sheet = words(set_up(client, **form, **{"rule-primiera_needs_all_suits": "true"}).text)
    assert "Scopa to 31" in sheet
    assert "Team 3 deals round 1" in sheet
    assert "House rules Napola" in sheet


def test_a_level_finish_plays_on(client):
    link = client.post("/api/v1/matches", json={**NEW_MATCH, "target": 2}).json["id"]
    client.put(f"/api/v1/matches/{link}/rounds/1", json={"piles": ["AD 2D 3D 4D 5D 6D 7D", "rest"]})
    sheet = words(client.get(f"/m/{link}").text)
    assert "Level on 2: play another round." in sheet
    assert "Score round 2" in sheet


def test_in_a_rematch_the_deal_goes_on_round_the_table(client):
    link = client.post("/api/v1/matches", json={**NEW_MATCH, "target": 2}).json["id"]
    client.put(f"/api/v1/matches/{link}/rounds/1", json={"piles": ["AS 2S", "rest"]})
    assert "South deals round 1" in client.post(f"/m/{link}/rematch", follow_redirects=True).text


def test_a_long_sheet_shows_its_latest_rounds_until_asked_for_all(client, monkeypatch):
    monkeypatch.setattr(matches, "LATEST_ROUNDS", 2)
    link = client.post("/api/v1/matches", json=NEW_MATCH).json["id"]
    for number in (1, 2, 3):
        client.put(f"/api/v1/matches/{link}/rounds/{number}", json=dealt(number))
    assert [client.get(f"/m/{link}{query}").text.count('scope="row"') for query in ("", "?all")] == [2, 3]


@pytest.fixture
def dispute(client):
    return lambda query="": Phone(client, client.post(f"/most{query}").location)


def test_seven_clubs_settle_it_and_six_do_not(dispute):
    phone = dispute()
    phone.tap(0, "AC 2C 3C 4C 5C 6C")
    assert "Not settled yet" in phone.words
    phone.tap(0, "7C")
    assert "Pile 1 has the most clubs: 7 of 13 settles it." in phone.words


def test_one_photo_settles_a_dispute_only_once_the_players_call_the_pile_whole(dispute):
    phone = dispute()
    phone.photograph(0, view_of("AC 2C 3C KH"))
    assert "Not settled yet" in phone.words
    phone.send({"do": "rest", "side": 1}, {"do": "finish", "side": 0, "count": 4})
    assert "Pile 2 has the most clubs: 10 to 3." in phone.words


def test_the_rest_of_a_tapped_suit_settles_no_other_suit(client):
    address = client.post("/most").location
    phone = Phone(client, address)
    phone.tap(0, "AC 2C 3C")
    phone.press("Pile 2 has the rest")
    assert "Pile 2 has the most clubs: 10 to 3." in phone.words
    for suit in ("D", "all"):
        assert "Not settled yet" in Phone(client, f"{address}?suit={suit}").words


def test_a_dispute_holds_back_its_verdict_while_a_card_is_in_doubt(dispute):
    phone = dispute()
    phone.photograph(0, view_of("AC 2C 3C 4C 5C 6C 7C/7S"))
    assert "Is this the 7 of" in phone.words
    assert "has the most" not in phone.words


def test_most_cards_is_asked_of_any_deck_and_number_of_piles(dispute):
    phone = dispute("?suit=all&game=chkobba&sides=3")
    phone.tap(2, "AC 2C")
    assert "38 cards are still to be placed. 21 of 40" in phone.words


def test_the_draft_of_a_match_is_no_dispute(client, match, store):
    phone = Phone(client, f"/m/{match.link}/round")
    phone.touch(0, "7D")
    assert client.get(f"/most/{store.drafts.in_slots(match, None)[0].id}").status_code == 404
