"""Several phones on one round: nothing counts twice, and nothing is lost unseen."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from sweepkeeper.tests.playing import entry
from sweepkeeper.tests.views import view_of
from sweepkeeper.tests.web.phones import Phone, words

SWEEP = {"do": "sweep", "side": 1, "by": 1}
COINS = "AD 2D 3D 4D 5D 6D 7D"  # 2 points, to the other side's 2
FEW = "AS 2S"  # 0 points to 4


@pytest.fixture
def phones(client, match):
    return [Phone(client, f"/m/{match.link}/round") for _ in range(2)]


@pytest.fixture
def api(match):
    return f"/api/v1/matches/{match.link}"


@pytest.fixture
def totals(client, api):
    return lambda: client.get(api).json["totals"]


@pytest.fixture
def correcting(client, match, store):
    def open_round(number=1):
        serial = store.matches.get(match.link).rounds[number - 1].serial
        return Phone(client, f"/m/{match.link}/rounds/{serial}/correct")

    return open_round


def test_a_step_that_is_sent_again_counts_once(phones):
    for _ in range(2):
        phones[0].send({**SWEEP, "id": "same"})
    assert phones[0].state["sweeps"] == [0, 1]


def test_taps_that_were_cleared_do_not_come_back_when_they_are_sent_again(phones):
    before, after = ({"id": card, "do": "tap", "side": 0, "card": card} for card in ("7D", "AS"))
    for _ in range(2):
        phones[0].send(before, {"id": "clear", "do": "retract"}, after)
    assert phones[0].pile(0) == {"AS"}


def test_two_saves_of_one_round_count_once(phones, totals, match):
    phones[0].tap(0, COINS)
    phones[1].send()
    assert [phone.save() for phone in phones] == [True] * 2
    assert totals() == [2, 2]


def test_phones_that_tap_and_save_at_the_same_moment_leave_one_round_with_every_tap(app, match, client, api):
    phones = [Phone(app.test_client(), f"/m/{match.link}/round") for _ in COINS.split()]
    with ThreadPoolExecutor(len(phones)) as pool:
        list(pool.map(lambda phone, card: phone.tap(0, card), phones, COINS.split()))
        list(pool.map(Phone.send, phones))
        assert set(pool.map(Phone.save, phones)) == {True}
    assert [saved["piles"][0] for saved in client.get(api).json["rounds"]] == [COINS]


def test_a_save_whose_answer_was_lost_can_be_sent_again(phones, totals, match):
    phones[0].tap(0, COINS)
    batch = phones[0].batch({"do": "save"})
    answers = [phones[0].client.post(phones[0].urls["url"], json=batch).json for _ in range(2)]
    assert [(answer["deal"], answer.get("say"), answer.get("go")) for answer in answers] == [(2, None, None)] * 2
    assert totals() == [2, 2]


def test_a_phone_cannot_save_a_change_that_it_has_not_shown(phones, totals):
    phones[0].tap(0, COINS)
    phones[1].send()
    phones[1].tap(1, "7D")
    assert not phones[0].save()
    assert "Look again" in phones[0].state["say"]
    assert totals() == [0, 0]
    phones[0].save()
    assert totals() == [1, 3]


def test_a_late_entry_is_shown_beside_the_saved_round_and_may_replace_it(phones, client, totals):
    phones[0].tap(0, COINS)
    phones[0].save()
    late = Phone(client, phones[1].tap(0, FEW))
    assert totals() == [2, 2]
    assert "Another phone saved this round first" in late.words
    assert late.buttons == ["Save 0–4", "Keep 2–2*"]
    late.save()
    assert totals() == [0, 4]


def test_the_players_may_keep_the_saved_round(phones, client, totals, correcting):
    phones[0].tap(0, COINS)
    phones[0].save()
    conflict = phones[1].tap(0, FEW)
    Phone(client, conflict).press("Keep 2–2")
    assert totals() == [2, 2]
    assert correcting().pile(0) == set(COINS.split())


def test_a_late_entry_that_agrees_is_no_conflict(phones, match):
    phones[0].tap(0, COINS)
    phones[0].save()
    assert (phones[1].tap(0, COINS), phones[1].state["deal"], "two versions" in phones[1].words) == (None, 2, False)


def test_a_late_sweep_is_offered_to_its_own_round_and_not_to_the_next(phones, client, match):
    on_the_sheet = Phone(client, f"/m/{match.link}")
    phones[0].tap(0, COINS)
    phones[0].save()
    assert Phone(client, on_the_sheet.send(SWEEP)).buttons == ["Save 2–3", "Keep 2–2*"]
    assert Phone(client, f"/m/{match.link}").state["sweeps"] == [0, 0]


def test_a_late_sweep_counts_once_although_the_other_phone_had_started_again(phones, client):
    phones[1].tap(0, COINS)
    phones[0].send({"do": "retract"})
    phones[0].tap(0, FEW)
    phones[0].save()
    late = Phone(client, phones[1].send(SWEEP, {"do": "tap", "side": 0, "card": "3S"}))
    assert late.state["sweeps"] == [0, 1]


def test_a_late_photo_is_not_lost(phones, client):
    phones[0].tap(0, COINS)
    phones[0].save()
    assert Phone(client, phones[1].upload(0, view_of(FEW)).json["go"]).buttons == ["Save 0–4", "Keep 2–2*"]


def test_a_late_photo_with_no_name_is_not_taken_for_a_part_of_the_other_pile(phones, client):
    phones[0].tap(0, "AS 2S")
    phones[0].save()
    late = Phone(client, phones[1].upload(None, view_of(COINS)).json["go"])
    assert late.buttons == ["Keep the saved one*"]


def test_a_round_that_a_program_saves_meanwhile_is_a_conflict_too(phones, client, api, match):
    phones[0].tap(0, FEW)
    client.put(f"{api}/rounds/1", json={"piles": [COINS, "rest"]})
    assert Phone(client, phones[0].save()).buttons == ["Save 0–4", "Keep 2–2*"]
    assert Phone(client, f"/m/{match.link}/round").state["cards"] == {}


def test_a_round_from_a_program_is_corrected_by_tap(client, api, totals, correcting):
    client.put(f"{api}/rounds/1", json={"piles": [FEW, "rest"]})
    correcting()
    etag = client.get(api).headers["ETag"]
    client.put(f"{api}/rounds/1", json={"piles": [COINS, "rest"], "sweeps": [1, 0]}, headers={"If-Match": etag})
    phone = correcting()
    phone.touch(0, "7D", held=False)
    phone.save()
    assert totals() == [2, 3]


def test_an_imported_round_stays_unsure_when_only_its_sweeps_are_corrected(store, match, correcting):
    store.matches.append(match, replace(entry(COINS), unsure=True), {})
    phone = correcting()
    phone.send(SWEEP)
    phone.save()
    corrected = store.matches.get(match.link).rounds[0].entry
    assert (corrected.round.sweeps, corrected.unsure) == ((0, 1), True)


def test_a_correction_counts_only_once_it_is_saved_and_then_the_sheet_tells_of_it(
    phones, client, correcting, match, store
):
    phones[0].tap(0, COINS)
    phones[0].save()
    correcting().tap(1, "7D")
    assert "corrected" not in words(client.get(f"/m/{match.link}").text)
    evidence = f"/m/{match.link}/rounds/{store.matches.get(match.link).rounds[0].serial}"
    assert "A correction was begun, but not saved." in client.get(evidence).text
    correcting().save()
    assert "Round 1 corrected from 2–2 to 1–3" in words(client.get(f"/m/{match.link}").text)


def test_a_double_tap_on_undo_takes_one_round_and_leaves_the_round_in_play(client, match, api, store, totals):
    for number, pile in enumerate((FEW, COINS), 1):
        client.put(f"{api}/rounds/{number}", json={"piles": [pile, "rest"]})
    phone = Phone(client, f"/m/{match.link}/round")
    phone.send(SWEEP)
    serial = store.matches.get(match.link).rounds[0].serial
    for _ in range(2):
        client.post(f"/m/{match.link}/rounds/{serial}/undo")
    phone.send()
    assert (totals(), phone.state["number"], phone.state["sweeps"]) == ([2, 2], 2, [0, 1])


def test_a_watcher_sees_the_sweeps_but_can_change_nothing(phones, client, match, store):
    phones[0].tap(0, COINS)
    phones[0].save()
    Phone(client, f"/m/{match.link}").send(SWEEP)
    watcher, watch = Phone(client, f"/m/{match.watch_link}"), f"/m/{match.watch_link}"
    assert watcher.state["sweeps"] == [0, 1]
    assert watcher.post(SWEEP).status_code == 403
    saved = f"{watch}/rounds/{store.matches.get(match.link).rounds[0].serial}"
    for address in (f"{saved}/undo", f"{watch}/deals/1/live", f"{watch}/round/photo", f"{watch}/rematch"):
        assert client.post(address, json={}).status_code == 403, address
    for address in (
        watch,
        saved,
        f"{saved}/correct",
        f"{watch}/deals/1",
        f"{watch}/round",
        f"{watch}/share",
        f"{watch}/board",
    ):
        assert match.link not in client.get(address, follow_redirects=True).text, address
