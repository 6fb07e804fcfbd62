"""Changing a match in play."""

import html
import re

import pytest

from sweepkeeper.tests.playing import upload
from sweepkeeper.tests.views import view_of
from sweepkeeper.tests.web.phones import Phone, words

COUNTED = {"counted": {"most-cards": 0, "most-coins": 0, "settebello": 0, "primiera": 1}}


@pytest.fixture
def api(client, match):
    """The match's address, at 1–3."""
    address = f"/api/v1/matches/{match.link}"
    client.put(f"{address}/rounds/1", json={"piles": ["7D", "rest"]})
    return address


def form_of(client, match):
    was = html.unescape(re.search(r'name="was" value="(.*?)"', client.get(f"/m/{match.link}/change").text)[1])
    return {**client.application.json.loads(was), "was": was}


def test_a_change_reaches_back_to_round_one_and_is_recorded(client, match, api):
    asked = {
        "sides": ["Ana", "South"],
        "target": 16,
        "rules": {"worth": {"most-cards": 3}},
        "start": [2, 0],
        "dealer": 0,
    }
    told = client.patch(api, json=asked).json
    assert [told[name] for name in ("sides", "target", "totals", "dealer")] == [["Ana", "South"], 16, [3, 5], 0]
    sheet = words(client.get(f"/m/{match.watch_link}").text)
    for said in (
        "North is now called Ana",
        "from 11 to 16",
        "Rule changed. Most cards: 3 points",
        "0 / 0 to 2 / 0",
        "given to Ana",
    ):
        assert said in sheet


def test_a_repeated_change_changes_nothing(client, api):
    first, second = (client.patch(api, json={"rules": {"napola": True}}) for _ in range(2))
    assert first.headers["ETag"] == second.headers["ETag"]
    assert client.patch(api, json={"target": 21}, headers={"If-Match": '"1"'}).status_code == 409


@pytest.mark.parametrize(
    "bad", [{"sides": ["A", "B", "C"]}, {"sides": "AB"}, {"rules": []}, {"start": [1]}, {"ended": "no"}, {"dealer": 2}]
)
def test_a_change_with_one_bad_part_is_refused_whole(client, api, bad):
    assert client.patch(api, json={"target": 21, **bad}).status_code == 422
    assert client.get(api).json["target"] == 11


def test_a_watcher_changes_nothing(client, match):
    assert client.patch(f"/api/v1/matches/{match.watch_link}", json={"ended": True}).status_code == 403


def test_a_match_is_ended_and_reopened(client, api):
    assert client.patch(api, json={"ended": True}).json["winner"] == 1
    assert client.put(f"{api}/rounds/2", json=COUNTED).status_code == 409
    assert client.patch(api, json={"ended": False}).json["winner"] is None
    assert client.put(f"{api}/rounds/2", json=COUNTED).json["totals"] == [4, 4]
    assert client.patch(api, json={"ended": True}).json["winner"] is None


def test_a_round_that_arrives_after_the_end_is_kept_for_a_reopening(client, match, api):
    phone = Phone(client, f"/m/{match.link}/round")
    phone.tap(0, "7D 7H")
    client.patch(api, json={"ended": True})
    assert (phone.save(), phone.state["say"]) == (False, "The match ended before round 2 was saved.")
    assert "Round 2 was begun, but is not on the sheet" in phone.words
    client.patch(api, json={"ended": False})
    assert Phone(client, f"/m/{match.link}/round").pile(0) == {"7D", "7H"}


def test_rounds_counted_under_other_rules_stand_import_and_can_be_corrected(client, match, api):
    client.put(f"{api}/rounds/2", json=COUNTED)
    told = client.patch(api, json={"rules": {"re_bello": True, "worth": {"primiera": 0}}}).json
    assert [round["points"] for round in told["rounds"]] == [[1, 3], [3, 0]]
    exported = client.get(f"{api}/export")
    again = client.post("/api/v1/imports", **upload(exported.data, "file")).json
    assert client.get(f"/api/v1/matches/{again['id']}/export").json == exported.json
    phone = Phone(client, f"/m/{match.link}/rounds/2/correct")
    phone.send({"do": "mark", "category": "re-bello", "side": 1})
    phone.save()
    assert client.get(api).json["rounds"][1]["points"] == [3, 1]


def test_a_doubt_that_only_a_new_rule_cares_about_marks_its_round(client, match, store):
    phone = Phone(client, f"/m/{match.link}/round")
    phone.photograph(0, view_of("AD 2D 7S 7H 6C KD/QD"))
    phone.send({"do": "finish", "side": 0, "count": 6})
    phone.save()
    assert not store.matches.get(match.link).rounds[0].entry.unsure
    client.patch(f"/api/v1/matches/{match.link}", json={"rules": {"re_bello": True}})
    assert store.matches.get(match.link).rounds[0].entry.unsure


def test_the_page_saves_no_change_of_the_totals_that_was_not_shown(client, match, api):
    form = form_of(client, match) | {"worth-most-cards": "9"}
    assert client.post(f"/m/{match.link}/change", data=form).status_code == 409
    preview = client.post(f"/m/{match.link}/change/preview", data=form).json["html"]
    assert words(preview) == "Rule changed. Most cards: 9 points The totals go from 1–3 to 1–11. South wins!"
    assert client.get(api).json["totals"] == [1, 3]
    seen = html.unescape(re.search(r'name="seen" value="(.*?)"', preview)[1])
    assert client.post(f"/m/{match.link}/change", data=form | {"seen": seen}).status_code == 303
    assert client.get(api).json["winner"] == 1


def test_the_page_leaves_alone_what_another_phone_changed_meanwhile(client, match, api):
    form = form_of(client, match) | {"name-0": "Ana"}
    client.patch(api, json={"target": 40, "rules": {"napola": True, "primiera_needs_all_suits": False}})
    before = client.put(f"{api}/rounds/2", json={"written": [1, 1]}).json
    client.post(f"/m/{match.link}/change", data=form)
    assert client.get(api).json == before | {"sides": ["Ana", "South"]}


def test_a_rematch_starts_level_and_shows_the_series(client, match, api):
    client.patch(api, json={"ended": True, "start": [0, 5]})
    second = client.post(f"/m/{match.link}/rematch").location
    told = client.get(second.replace("/m/", "/api/v1/matches/")).json
    assert (told["totals"], told["ended"]) == ([0, 0], False)
    assert "Matches won: 0–1" in words(client.get(second).text)
    client.patch(api, json={"start": [5, 0]})
    assert "Matches won: 1–0" in words(client.get(second).text)


@pytest.mark.parametrize("rules", [{"worth": {"most-cards": 0}}, {"re_bello": True}])
def test_a_note_on_a_round_that_was_counted_under_other_rules_changes_nothing_else(client, match, api, rules):
    client.put(f"{api}/rounds/2", json=COUNTED)
    client.patch(api, json={"rules": rules})
    phone = Phone(client, f"/m/{match.link}/rounds/2/correct")
    phone.send({"do": "note", "text": "late"})
    phone.save()
    saved = client.get(api).json["rounds"][1]
    assert (saved["counted"], saved["note"]) == (COUNTED["counted"], "late")


def test_a_stale_page_does_not_end_a_match_that_was_won_meanwhile(client, match, api):
    client.put(f"{api}/rounds/2", json={"written": [11, 0]})
    client.post(f"/m/{match.link}/ended", data={"ended": "true"})
    client.post(f"/m/{match.link}/rematch")
    assert (client.get(api).json["ended"], "Play on" in client.get(f"/m/{match.link}").text) == (False, True)
