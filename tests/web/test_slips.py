"""Slips of a thumb or a connection, none of which may put a wrong score on the sheet."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from sqlalchemy import event

from sweepkeeper.scorer.cards import NUMERAL_DECK, Card
from sweepkeeper.tests.playing import NEW_MATCH, SCOPA, entry, plain_pack, upload
from sweepkeeper.tests.views import all_but, view_of
from sweepkeeper.tests.web.phones import Phone, taps, words

COINS = "AD 2D 3D 4D 5D 6D 7D"  # 2 points, to the other side's 2
FEW = "AS 2S"  # 0 points to 4
NORTH = "AD 2D 3D 4D 5D 7D AS 2S 3S 4S AH 2H 3H 4H AC 2C 3C 4C 5C 6C"
ALL_FOUR = [{"do": "mark", "category": it, "side": 0} for it in ("most-cards", "most-coins", "settebello", "primiera")]


def sweep(side):
    return {"do": "sweep", "side": side, "by": 1}


class Table:
    def __init__(self, client, **more):
        self.client = client
        self.link = client.post("/api/v1/matches", json=NEW_MATCH | more).json["id"]
        self.page, self.api = f"/m/{self.link}", f"/api/v1/matches/{self.link}"

    def phone(self, page="/round"):
        return Phone(self.client, self.page + page)

    def play(self, pile, *steps):
        phone = self.phone()
        phone.send(*steps)
        phone.tap(0, pile)
        phone.save()

    def evidence(self, number):
        return re.findall(r'href="(/m/\w+/rounds/\d+)"', self.client.get(self.page).text)[number - 1]

    def undo(self, number):
        self.client.post(f"{self.evidence(number)}/undo")

    @property
    def words(self):
        return words(self.client.get(self.page).text)

    @property
    def rounds(self):
        return [(saved["points"], saved["sweeps"]) for saved in self.client.get(self.api).json["rounds"]]


@pytest.fixture
def table(client):
    return Table(client)


def test_looking_at_a_match_writes_nothing(table, client, store):
    table.play(COINS)
    client.put(f"{table.api}/rounds/2", json={"piles": [FEW, "rest"]})
    said = []
    with store.database.reading() as connection:
        event.listen(connection.engine, "before_cursor_execute", lambda _c, _k, sql, *_: said.append(sql.split()[0]))
    for address in (table.page, f"{table.page}/round", f"{table.evidence(2)}/correct"):
        Phone(client, address).send()
    assert set(said) == {"SELECT"}


class TestWhatIsOutstanding:
    def test_nothing_is_saved_while_another_phone_is_still_entering_the_only_pile(self, table):
        ana, bo = table.phone(), table.phone()
        ana.touch(0, "AS 2S")
        bo.send()
        assert (bo.save(anyway=True), table.rounds, bo.pile(0)) == (False, [], {"AS", "2S"})
        ana.tap(0, COINS)
        bo.send()
        assert bo.save()

    def test_a_phone_that_is_looking_on_holds_up_nobody_and_is_told(self, table):
        ana = table.phone()
        table.play(COINS)
        assert len(table.rounds) == 1
        ana.send()
        assert (ana.state["deal"], ana.state["say"]) == (2, "Round 1 was saved on another phone.")

    def test_sweeps_marked_on_a_phone_outlast_a_save_through_the_api(self, table, client):
        table.phone("").send(sweep(1))
        client.put(f"{table.api}/rounds/1", json={"piles": [COINS, "rest"], "sweeps": [1, 0]})
        assert "Round 1 has two versions" in table.words
        assert table.phone("").state["sweeps"] == [0, 0]
        Phone(client, f"{table.evidence(1)}/correct").save()
        assert table.rounds == [([3, 3], [1, 1])]
        assert "two versions" not in table.words

    def test_sweeps_that_a_program_saves_too_are_no_conflict(self, table, client):
        table.phone("").send(sweep(1))
        client.put(f"{table.api}/rounds/1", json={"piles": [COINS, "rest"], "sweeps": [0, 1]})
        assert "two versions" not in table.words


class TestTheRest:
    def test_moving_a_card_to_a_side_does_not_make_it_an_entered_pile(self, client):
        phone, theirs = Table(client, sides=["A", "B", "C"]).phone(), "6D JD QD KD 5S 6S 7S 5H 6H 7H 7C"
        phone.photograph(0, view_of(NORTH))
        phone.touch(2, "6C")
        assert phone.state["rest"] is None
        phone.tap(1, theirs)
        assert (phone.state["rest"], phone.pile(1), len(phone.pile(2))) == (2, set(theirs.split()), 10)

    def test_once_every_pile_is_finished_the_rest_must_be_chosen(self, table):
        phone = table.phone()
        other = table.phone()
        phone.tap(0, FEW)
        other.tap(1, COINS)
        phone.send()
        assert "31 cards are in no pile yet" in phone.words
        assert not phone.save(anyway=True)
        phone.answer("North")
        assert (len(phone.pile(0)), "Assumed: North has the rest" in phone.words) == (33, True)

    def test_a_pile_that_was_tapped_under_the_wrong_name_can_be_tapped_again(self, table):
        phone = table.phone()
        phone.tap(1, COINS)
        phone.touch(0, COINS)
        phone.tap(0, "")
        assert (phone.state["rest"], phone.pile(0)) == (1, set(COINS.split()))

    @pytest.mark.parametrize(
        ("pile", "asked"), [("7D", "North has just one card"), (all_but(SCOPA.deck, ""), "South has no cards at all")]
    )
    def test_a_pile_of_none_or_one_is_questioned(self, table, pile, asked):
        phone = table.phone()
        phone.tap(0, pile)
        assert (asked in phone.words, "Not sure" in phone.words, "Checked" in phone.words) == (True, True, False)
        phone.answer("Yes, that is right")
        assert (asked in phone.words, "Not sure" in phone.words) == (False, False)

    @pytest.mark.parametrize("address", ["round", "dispute"])
    def test_the_same_photo_for_two_sides_says_so(self, table, client, address):
        phone = table.phone() if address == "round" else Phone(client, client.post("/most?game=chkobba").location)
        phone.photograph(0, view_of(NORTH))
        phone.photograph(1, view_of(NORTH))
        assert re.search(r"An earlier photo has them as (North|Pile 1)’s, and this one as", phone.question)
        phone.answer("North" if address == "round" else "Pile 1")
        assert (phone.html.count("<figure"), "Who has the" in phone.words) == (1, False)
        assert phone.pile(0) == set(NORTH.split())

    @pytest.mark.parametrize("photographed", [False, True])
    def test_a_correction_of_an_assumed_round_is_not_checked(self, table, client, store, photographed):
        assumed = entry(COINS)
        basis = {
            card: "assumed" if side else "tapped" for side, pile in enumerate(assumed.round.piles) for card in pile
        }
        store.matches.append(store.matches.get(table.link), replace(assumed, basis=basis), {})
        phone = Phone(client, f"{table.evidence(1)}/correct")
        phone.photograph(0, view_of(COINS)) if photographed else phone.tap(0, "KS")
        phone.send({"do": "finish", "side": 0, "count": len(phone.pile(0))})
        assert ("Assumed" in phone.words, "Checked" in phone.words) == (True, False)
        assert phone.save()
        assert "Assumed" in client.get(table.evidence(1)).text


class TestWhatWasChosen:
    def test_one_touch_of_the_grid_does_not_replace_a_count_by_hand(self, table):
        marking, tapping = table.phone(), table.phone()
        marking.send(*ALL_FOUR)
        tapping.touch(0, "AS")
        assert table.phone().save()
        assert table.rounds == [([4, 0], [0, 0])]

    def test_marks_from_another_phone_do_not_replace_the_cards_and_are_not_passed_over(self, table):
        tapping, marking = table.phone(), table.phone()
        tapping.tap(0, FEW)
        marking.send(*ALL_FOUR)
        phone = table.phone()
        assert ("another way, and the two disagree" in phone.question, phone.save(anyway=True)) == (True, False)
        phone.choose("tap")
        phone.save()
        assert table.rounds == [([0, 4], [0, 0])]

    def test_another_way_sets_the_entry_aside_in_sight_and_the_first_way_has_it_still(self, table):
        phone = table.phone()
        phone.tap(0, FEW)
        phone.choose("marks")
        assert (phone.state["cards"], phone.state["undoable"]) == ({}, True)
        phone.send(*ALL_FOUR)
        phone.choose("tap")
        assert (phone.pile(0), phone.state["undoable"]) == (set(FEW.split()), True)
        phone.send({"do": "undo"})
        assert table.phone().save()
        assert table.rounds == [([4, 0], [0, 0])]

    @pytest.mark.parametrize("wipe", [{"do": "retract"}, {"do": "retract", "ids": ["one"]}])
    def test_whatever_wipes_an_entry_can_be_undone(self, table, wipe):
        phone = table.phone()
        phone.photograph(0, view_of(COINS), name="one")
        phone.send(wipe)
        assert (phone.state["cards"], phone.state["undoable"]) == ({}, True)
        phone.send({"do": "undo"})
        assert (phone.pile(0), phone.state["undoable"]) == (set(COINS.split()), False)

    def test_a_draft_that_has_been_tapped_for_long_can_start_again(self, table):
        phone = table.phone()
        phone.send(sweep(0))
        for _ in range(3):
            phone.send(*taps(0, "7D") * 400)
        phone.send({"do": "retract"})
        assert (phone.state["sweeps"], phone.state["cards"]) == ([1, 0], {})


class TestLateEntries:
    def test_they_find_their_round_after_an_earlier_one_is_undone(self, table):
        table.play(FEW)
        sweeping, tapping = table.phone(""), table.phone()
        table.play(COINS)
        table.undo(1)
        sweeping.send(sweep(1))
        assert tapping.tap(0, "KS QS").startswith(f"{table.page}/deals/2")
        assert (table.phone().state["sweeps"], table.phone().state["cards"]) == ([0, 0], {})

    def test_a_sweep_from_a_phone_that_missed_a_save_can_go_to_the_next_round(self, table):
        offline = table.phone("")
        table.play(COINS)
        choosing = Phone(table.client, offline.send(sweep(1), sweep(0)))
        assert "South: 1 scopa, not 0." in choosing.words
        assert choosing.send({"do": "carry", "side": 1}) is None
        assert choosing.press("One was in round 2") == table.page
        assert (table.rounds, table.phone().state["sweeps"]) == ([([2, 2], [0, 0])], [1, 1])

    def test_so_can_a_pile(self, table):
        offline = table.phone()
        table.play(COINS)
        offline.upload(0, view_of("KS QS JS"))
        choosing = Phone(table.client, offline.send(sweep(0)))
        assert choosing.press("This was entered for round 2") == table.page
        assert (table.phone().pile(0), table.phone().state["sweeps"]) == ({"KS", "QS", "JS"}, [1, 0])
        assert "two versions" not in table.words

    def test_piles_that_agree_are_no_conflict_whatever_sweeps_the_other_phone_marked(self, table):
        offline = table.phone()
        table.play(COINS, sweep(0))
        assert (offline.tap(0, COINS), "two versions" in table.words) == (None, False)
        assert table.rounds == [([3, 2], [1, 0])]

    def test_a_second_version_keeps_the_other_phones_sweeps(self, table):
        offline = table.phone()
        table.play(COINS, sweep(1))
        Phone(table.client, offline.tap(0, FEW)).save()
        assert table.rounds == [([0, 5], [0, 1])]

    def test_versions_with_the_same_points_are_told_apart_by_their_cards(self, table):
        offline = table.phone()
        table.play(FEW)
        choosing = Phone(table.client, offline.tap(0, "AS 3S"))
        assert choosing.buttons == ["Save this one", "Keep the saved one*"]
        assert re.search(r"Moved to North:.*?3 of swords.*?Moved to South:.*?2 of swords", choosing.html, re.S)

    def test_keeping_the_saved_round_discards_nothing_unseen_and_can_be_undone(self, table, client):
        one, other = table.phone(), table.phone("")
        table.play(COINS)
        choosing = Phone(client, one.tap(0, FEW))
        other.send(sweep(1))
        assert (choosing.press("Keep"), "Look again" in choosing.state["say"]) == (None, True)
        assert choosing.press("Keep") == table.page
        assert "two versions" not in table.words
        again = Phone(client, f"{table.evidence(1)}/correct")
        again.send({"do": "undo"})
        assert (again.pile(0), again.state["sweeps"]) == (set(FEW.split()), [0, 1])

    def test_an_entry_for_an_undone_round_waits_there_and_can_put_it_back_in_its_place(self, table):
        offline = table.phone("")
        table.play(COINS)
        table.play(FEW)
        table.undo(1)
        choosing = Phone(table.client, offline.send(sweep(0)))
        assert "This round was undone" in choosing.words
        assert "Something was entered for a round that is undone" in table.words
        choosing.save()
        assert table.rounds == [([3, 2], [1, 0]), ([0, 4], [0, 0])]


class TestUndo:
    def test_the_last_rounds_sweeps_are_marked_again(self, table):
        table.play(COINS, sweep(0))
        table.undo(1)
        table.play(COINS)
        assert table.rounds == [([3, 2], [1, 0])]

    def test_it_can_be_taken_back_once_with_sweeps_and_crops(self, table, client):
        phone = table.phone()
        phone.send(sweep(0))
        phone.photograph(0, view_of(COINS))
        phone.save(anyway=True)
        evidence = table.evidence(1)
        table.undo(1)
        assert client.get(evidence).location == table.page
        assert [client.post(f"{evidence}/put-back").location for _ in range(2)] == [table.page] * 2
        assert (table.rounds, table.phone().state["sweeps"]) == ([([3, 2], [1, 0])], [0, 0])
        assert client.get(f"{evidence}/7D.jpg").status_code == 200

    def test_it_cannot_be_taken_back_once_the_round_is_entered_again(self, table, client):
        table.play(COINS)
        evidence = table.evidence(1)
        table.undo(1)
        table.play(COINS)
        assert (client.post(f"{evidence}/put-back").status_code, "Put it back" in table.words) == (409, False)

    def test_the_history_names_rounds_by_their_numbers_today(self, table, client):
        table.play(FEW)
        table.play(COINS)
        correcting = Phone(client, f"{table.evidence(2)}/correct")
        correcting.tap(1, "7D")
        correcting.save()
        table.undo(1)
        assert "Round 1 corrected from 2–2 to 1–3" in table.words
        assert "Undone: a round of 0–4, which was number 1 then" in table.words


class TestSeries:
    @pytest.fixture
    def series(self, client):
        table = Table(client, target=2)
        table.play(FEW)
        client.get(table.page)
        return table, client.post(f"{table.page}/rematch").location

    def test_a_scoreboard_opens_on_the_match_being_played(self, client, series):
        table, second = series
        watched = client.get(second.replace("/m/", "/api/v1/matches/")).json["watch_id"]
        assert client.get(f"{table.page}/board").location == f"/m/{watched}/board"

    def test_phones_hear_that_the_rematch_is_deleted(self, client, series):
        table, second = series
        seen = {"If-None-Match": client.get(f"/pulse/{table.link}").headers["ETag"]}
        client.post(f"{second}/delete")
        assert client.get(f"/pulse/{table.link}", headers=seen).status_code == 200
        assert "Go to the rematch" not in table.words

    @pytest.mark.parametrize("by_a_player", [True, False])
    def test_an_import_has_its_sweeps_and_rejoins_its_series_for_its_players_only(
        self, app, client, series, by_a_player
    ):
        table, second = series
        Phone(client, second).send(sweep(1))
        exported = client.get(f"{second}/export.json").data
        client.post(f"{second}/delete")
        importer = client if by_a_player else app.test_client()
        again = importer.post("/import", **upload(exported, "file")).location
        back = Phone(importer, again)
        assert (back.state["sweeps"], "It stands alone" in back.words) == ([0, 1], not by_a_player)
        assert client.get(table.api).json["rematch_id"] == (again.split("/")[-1] if by_a_player else None)


@pytest.mark.parametrize(("choice", "points"), [("Save", [2, 1]), ("Keep", [0, 3])])
def test_a_wrong_answer_about_pink_can_be_changed_and_mends_the_rounds_that_it_spoilt(client, store, choice, points):
    table, pile = Table(client, game="chkobba-kids"), "7H 2H 3H 4H 5H 6H 2D"
    phone = table.phone()
    phone.photograph(0, view_of(pile))
    client.post(f"{table.page}/pink", data={"suit": "D"})
    phone.photograph(1, view_of(all_but(NUMERAL_DECK, pile)))
    assert "Counted as pink Change" in phone.words
    phone.save()
    client.post(f"{table.page}/pink", data={"suit": "H"})
    assert "A correction of round 1 is not saved" in table.words
    correcting = Phone(client, f"{table.evidence(1)}/correct")
    correcting.save() if choice == "Save" else correcting.press("Keep")
    assert (table.rounds, "A correction of" in table.words) == ([(points, [0, 0])], False)
    assert store.matches.get(client.post(f"{table.page}/rematch").location.split("/")[-1]).setup.pink is None


class TestDisputes:
    @pytest.mark.parametrize(
        "photo", ["AC 2C 3C 4C 5C 6C 7C 9H/9D", "AC 2C 3C 4C 5C 6C 7C 9C/9S", "AC 2C 3C 4C 5C 7C 6C/9C"]
    )
    def test_a_verdict_waits_for_no_question_that_cannot_change_it(self, client, photo):
        phone = Phone(client, client.post("/most").location)
        phone.photograph(0, view_of(photo))
        assert ("Pile 1 has the most clubs: 7 of 13" in phone.words, "Is this" in phone.words) == (True, False)

    def test_a_pack_that_was_just_taught_reads_the_photos_and_brings_its_deck(self, app, client, monkeypatch):
        with app.test_request_context():
            pack = plain_pack()
        address = client.post("/most").location
        told = Phone(client, address).upload(0, view_of("AS 2S", ["unknown-pack"])).json["unusable"]
        assert f"then={address.partition('?')[0]}" in told
        phone, packs = Phone(client, f"{address}?look=italian@{pack.use_link}"), []
        monkeypatch.setattr("sweepkeeper.service.camera.look", lambda _photo, pack: packs.append(pack) or view_of("AC"))
        client.post(phone.urls["photo-url"], **upload(b"photo", name="one", side=0))
        assert ("most coins" in phone.page, Card.of("7D") in packs[0].cards) == (True, True)


class TestFormatOne:
    """Drafts as they were stored then, and steps that were still waiting on a phone."""

    LINK = "my43xzq7dza4cr67f3hzay44g3"

    @pytest.fixture
    def database(self, tmp_path):
        fixture = Path(__file__).parents[1] / "fixtures/format-1/matches.db"
        return f"sqlite:///{shutil.copyfile(fixture, tmp_path / 'stored.db')}"

    def send(self, client, key, known, number):
        steps = [{"id": "waiting", **sweep(0)}]
        return client.post(
            f"/m/{self.LINK}/live", json={"key": key, "known": known, "number": number, "steps": steps}
        ).json

    def test_a_waiting_step_reaches_the_round_in_play_once(self, client, store):
        before = Phone(client, f"/m/{self.LINK}").state["sweeps"]
        draft = store.drafts.find(store.matches.get(self.LINK), "next")
        for _ in range(2):
            assert self.send(client, draft.id, 0, 3) == {"go": f"/m/{self.LINK}"}
            assert Phone(client, f"/m/{self.LINK}").state["sweeps"] == [before[0] + 1, before[1]]
        assert Phone(client, f"/m/{self.LINK}/round").pile(1) == {"AH", "2H", "KC"}

    def test_a_waiting_step_reaches_a_round_that_was_saved_and_has_since_moved_up(self, client, store):
        was = store.drafts.find(store.matches.get(self.LINK), "round-2").document["was"]
        assert self.send(client, was, 0, 2) == {"go": f"/m/{self.LINK}/deals/2#points"}

    def test_no_round_seems_to_have_changed(self, client):
        assert re.search(r'<div id="unsaved" class="stack"></div>', client.get(f"/m/{self.LINK}").text)

    def test_taps_on_the_rest_pile_and_the_last_way_keep_their_meaning(self, client, store):
        table = Table(client)
        taps = [
            {"id": card, "do": "tap", "side": side, "card": card} for side, card in ((0, "AS"), (0, "2S"), (1, "7D"))
        ]
        who = {**ALL_FOUR[0], "do": "who", "id": "who"}
        store.drafts.open(store.matches.get(table.link), "next", {"format": 1, "after": -1, "log": [who, *taps]})
        assert (table.phone().state["way"], len(table.phone().pile(1))) == ("tap", 38)
