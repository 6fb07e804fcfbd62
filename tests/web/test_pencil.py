"""Written rounds, penalties and starting scores, through the API, the pages and the exports."""

import csv
import io

import pytest

from sweepkeeper.tests.playing import NEW_MATCH, upload
from sweepkeeper.tests.web.phones import Phone, words

PENALTY = {"piles": ["7D", "rest"], "extra": [0, -5], "note": "=lost <b>card"}


@pytest.fixture
def link(client):
    """At 14–9, then 3–1 written down, then 1–3 with a penalty of five."""
    link = client.post("/api/v1/matches", json={**NEW_MATCH, "target": 21, "start": [14, 9]}).json["id"]
    for number, round in enumerate(({"written": [3, 1]}, PENALTY), start=1):
        assert client.put(f"/api/v1/matches/{link}/rounds/{number}", json=round).status_code == 201
    return link


def test_the_api_gives_each_back_as_what_it_is(client, link):
    told = client.get(f"/api/v1/matches/{link}").json
    assert (told["start"], told["totals"], told["rounds"][0]["written"]) == ([14, 9], [18, 8], [3, 1])
    assert [told["rounds"][1][name] for name in ("extra", "note", "points")] == [[0, -5], PENALTY["note"], [1, -2]]
    assert client.put(f"/api/v1/matches/{link}/rounds/2", json=PENALTY).status_code == 200
    assert client.put(f"/api/v1/matches/{link}/rounds/2", json={**PENALTY, "note": "other"}).status_code == 409
    scored = client.post("/api/v1/score", json={"game": "scopa", "written": [3, 1], "extra": [1, 0]}).json
    assert (scored["points"], scored["awards"][-1]["reason"]) == ([4, 1], "a bonus")


def test_the_sheet_and_the_chart_show_each_for_what_it_is(client, link):
    sheet = client.get(f"/m/{link}").text
    assert "<b>card" not in sheet
    assert all(said in words(sheet) for said in ("Starting score", "Written down", "South −5 · =lost <b>card"))
    chart = client.get(f"/m/{link}/afterwards").text
    assert (chart.count("<circle"), chart.count('class="extra"'), "North: 17, 18." in chart) == (4, 1, True)


def test_the_spreadsheet_adds_up_and_keeps_a_note_as_text(client, link):
    rows = list(csv.DictReader(io.StringIO(client.get(f"/m/{link}/export.csv").data.decode("utf-8-sig"))))
    south = [
        [row[name] for name in ("round", "points", "total", "start", "written", "extra", "note")] for row in rows[1::2]
    ]
    assert south == [
        ["0", "9", "9", "9", "", "", ""],
        ["1", "1", "10", "", "1", "", ""],
        ["2", "-2", "8", "", "", "-5", "'=lost <b>card"],
    ]


def test_an_export_imports_whole_and_is_too_new_for_a_release_that_would_misread_it(client, link, match):
    exported = client.get(f"/api/v1/matches/{link}/export")
    again = client.post("/api/v1/imports", **upload(exported.data, "file")).json["id"]
    assert client.get(f"/api/v1/matches/{again}/export").json == exported.json
    assert (exported.json["version"], client.get(f"/api/v1/matches/{match.link}/export").json["version"]) == (2, 1)


def test_correcting_the_cards_keeps_the_penalty_and_its_note(client, link):
    phone = Phone(client, f"/m/{link}/rounds/2/correct")
    phone.tap(0, "7H")
    phone.save()
    saved = client.get(f"/api/v1/matches/{link}").json["rounds"][1]
    assert (saved["piles"][0], saved["extra"], saved["note"]) == ("7H 7D", [0, -5], PENALTY["note"])


def test_a_penalty_that_comes_late_is_a_second_version_of_its_round(client, match):
    ana = Phone(client, f"/m/{match.link}/round")
    ana.tap(0, "7H 7S")
    bo = Phone(client, f"/m/{match.link}/round")
    ana.tap(0, "7D")
    ana.save()
    versions = Phone(client, bo.send({"do": "extra", "side": 0, "count": -1}))
    assert "This one: 0–3 (North −1)" in versions.words
    versions.save()
    assert client.get(f"/api/v1/matches/{match.link}").json["totals"] == [0, 3]


def test_a_written_round_is_not_saved_with_a_side_left_blank_and_questions_a_slip(client, match):
    phone = Phone(client, f"/m/{match.link}/round")
    phone.send({"do": "write", "side": 0, "count": 41})
    assert not phone.save(anyway=True)
    phone.send({"do": "write", "side": 1, "count": 0})
    assert "A round usually holds" in phone.words


def test_a_long_note_typed_letter_by_letter_fits_the_draft(client, match):
    phone = Phone(client, f"/m/{match.link}/round")
    for start in range(0, 200, 50):
        phone.send(*({"do": "note", "text": "ش" * length} for length in range(start + 1, start + 51)))
    assert phone.state["note"] == "ش" * 200


def test_the_set_up_refuses_a_starting_score_that_has_already_won(client):
    form = {"start-0": " ١٤", "start-1": "9", "worth-most-cards": "3"}
    assert "already wins a match to 11" in client.post("/new/scopa", data=form).text
    told = client.get(
        client.post("/new/scopa", data={**form, "target": "21"}).location.replace("/m/", "/api/v1/matches/")
    )
    assert (told.json["totals"], told.json["rules"]["worth"]) == ([14, 9], {"most-cards": 3})


def test_too_few_written_points_are_questioned_too(client):
    phone = Phone(client, client.post("/new/tabinet", data={"rule-clubs_point": "on"}).location + "/round")
    phone.send({"do": "write", "side": 0, "count": 5}, {"do": "write", "side": 1, "count": 9})
    assert ("usually holds 23 to 32 points" in phone.question, phone.save()) == (True, False)


def test_a_bonus_and_its_note_outlast_starting_again_as_the_sweeps_do(client, match):
    phone = Phone(client, f"/m/{match.link}/round")
    phone.send(
        {"do": "extra", "side": 0, "count": 3}, {"do": "note", "text": "half an emoji \ud83d"}, {"do": "retract"}
    )
    phone = Phone(client, f"/m/{match.link}/round")
    phone.tap(0, "7D 7H")
    phone.save()
    saved = client.get(f"/api/v1/matches/{match.link}").json["rounds"][0]
    assert (saved["points"], saved["note"]) == ([4, 3], "half an emoji")


def test_a_penalty_that_a_programs_round_lacks_is_a_second_version(client, match):
    Phone(client, f"/m/{match.link}/round").send({"do": "extra", "side": 0, "count": -1})
    client.put(f"/api/v1/matches/{match.link}/rounds/1", json={"written": [3, 1]})
    assert "This one: 2–1" in Phone(client, f"/m/{match.link}/rounds/1/correct").words
