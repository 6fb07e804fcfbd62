"""Statements that disagree, rounds that wait, and the other ways in which ordinary use could save a wrong score."""

import re
import time

import pytest

from sweepkeeper.store import limits
from sweepkeeper.tests.playing import upload
from sweepkeeper.tests.views import NORTH, SOUTH, table, view_of
from sweepkeeper.tests.web.phones import Phone, region, taps, words
from sweepkeeper.tests.web.test_slips import ALL_FOUR, COINS, Table, sweep


@pytest.fixture
def match(client):
    return Table(client)


def photograph_the_table(phone, photo=None, upper="North"):
    phone.photograph(None, photo or table(NORTH, SOUTH))
    phone.answer(upper)


def write(*numbers):
    return [{"do": "write", "side": side, "count": count} for side, count in enumerate(numbers)]


class TestATapAndALaterPhoto:
    @pytest.mark.parametrize(("holder", "points"), [("North", [4, 0]), ("South", [2, 1])])
    def test_they_are_asked_about_if_a_point_depends_on_it(self, match, holder, points):
        phone = match.phone()
        phone.touch(1, "7D")
        photograph_the_table(phone)
        assert phone.question.startswith("Who has the 7 of coins? It was tapped for South. By the photo North has it.")
        assert ("Checked" in phone.words, phone.save()) == (False, False)
        phone.answer(holder)
        assert ("Checked" in phone.words, phone.save(), match.rounds[0][0]) == (True, True, points)

    def test_otherwise_the_photo_has_its_way(self, match):
        phone = match.phone()
        phone.touch(1, "KC")
        photograph_the_table(phone)
        assert (phone.question, phone.pile(0)) == ("", set(NORTH.split()))

    def test_a_tap_on_the_photos_own_result_corrects_it(self, match):
        phone = match.phone()
        photograph_the_table(phone)
        phone.touch(1, "7D")
        assert (phone.question, "7D" in phone.pile(1)) == ("", True)

    def test_a_tap_from_a_phone_that_had_not_seen_the_photo_does_not(self, match):
        phone, other = match.phone(), match.phone()
        photograph_the_table(phone)
        other.touch(1, "7D")
        assert other.question.startswith("Who has the 7 of coins?")

    def test_a_photo_of_one_pile_speaks_against_a_card_that_it_does_not_show(self, match):
        phone = match.phone()
        phone.tap(1, f"{SOUTH} 7D")
        phone.photograph(1, view_of(SOUTH))
        assert phone.question.startswith("Who has the 7 of coins?")

    def test_a_card_that_was_tapped_off_and_shows_again_is_asked_about(self, match):
        phone = match.phone()
        phone.photograph(0, view_of(COINS))
        phone.touch(0, "7D", held=False)
        phone.photograph(0, view_of("7D AS"))
        assert phone.question.startswith("Who has the 7 of coins?")

    @pytest.mark.parametrize(("holder", "points"), [("North", [4, 0]), ("South", [2, 1])])
    def test_a_tapped_round_is_corrected_by_photo(self, match, holder, points):
        phone = match.phone()
        phone.tap(1, f"{SOUTH} 7D")
        phone.save()
        phone = match.phone("/deals/1")
        photograph_the_table(phone)
        phone.answer(holder)
        assert (phone.save(), match.rounds[0][0]) == (True, points)

    @pytest.mark.parametrize(("choice", "points"), [("Go by the photo", [4, 0]), ("Keep what was entered", [2, 2])])
    def test_a_round_that_differs_in_many_cards_takes_one_choice(self, match, client, choice, points):
        client.put(f"{match.api}/rounds/1", json={"piles": [COINS, "rest"]})
        phone = match.phone("/deals/1")
        photograph_the_table(phone)
        assert "The photo differs in 19 cards" in phone.question
        phone.answer(choice)
        assert (phone.save(), match.rounds[0][0]) == (True, points)

    def test_two_phones_that_tap_one_card_for_two_sides_are_asked(self, match):
        ana, bo = match.phone(), match.phone()
        bo.touch(1, "7D")
        ana.tap(0, COINS)
        assert (ana.question.startswith("Who has the 7 of coins?"), ana.save()) == (True, False)

    @pytest.mark.parametrize("steps", [ALL_FOUR, write(4, 0)])
    def test_two_phones_that_mark_or_write_otherwise_leave_it_open(self, match, steps):
        ana, bo = match.phone(), match.phone()
        ana.send(*steps)
        bo.send({**steps[0], "side": 1} if "category" in steps[0] else {**steps[0], "count": 3})
        assert (bo.state["clashing"], bo.save(anyway=True)) == (True, False)
        bo.send(steps[0])
        assert (bo.save(), match.rounds[0][0]) == (True, [4, 0])


class TestAWrongAnswer:
    @pytest.fixture
    def phone(self, match):
        phone = match.phone()
        phone.photograph(0, view_of(NORTH))
        phone.photograph(1, view_of(SOUTH), name="south")
        phone.send({"do": "answer", "name": "south", "index": 0, "card": "7D"})
        return phone

    def test_it_takes_no_well_read_card_out_of_another_pile(self, phone):
        assert ("7D" in phone.pile(0), "Checked" in phone.words, phone.save()) == (True, False, False)
        assert "By your answer South has it. By the photo North has it." in phone.question
        assert region(phone.html, "questions").count('<img class="crop"') == 2
        phone.answer("North")
        assert (phone.pile(1), "Checked" in phone.words) == (set(SOUTH.split()), True)

    def test_it_can_be_seen_and_taken_back(self, phone):
        assert "This is the 7 of coins." in words(region(phone.html, "answers"))
        phone.press("Take back")
        assert (phone.question, "Checked" in phone.words) == ("", True)

    def test_the_photo_is_shown_round_the_card_that_is_asked_about(self, match):
        phone = match.phone()
        phone.photograph(0, view_of(NORTH.replace("7D", "7D/KD")))
        phone.send({"do": "finish", "side": 0, "count": 24})
        left, top, wide, high = map(float, re.search(r'data-window="(.*?)"', phone.html)[1].split())
        (doubt,) = re.findall(r'<g class="doubted"><polygon points="(\d+),(\d+)', phone.html)
        assert (wide < 500, left < int(doubt[0]) < left + wide, top < int(doubt[1]) < top + high) == (True, True, True)


class TestAPhoneThatWasOffline:
    def test_an_unfinished_pile_that_agrees_with_the_sheet_is_no_conflict(self, match):
        offline, other = match.phone(), match.phone()
        other.tap(0, NORTH)
        other.save()
        assert offline.touch(1, " ".join(SOUTH.split()[:12])) is None
        assert (offline.state["deal"], "two versions" in match.words) == (2, False)

    def test_nor_is_it_once_the_rest_of_it_arrives_in_a_second_batch(self, match, client):
        offline, cards = match.phone(), SOUTH.split()
        batches = [offline.batch(*taps(1, " ".join(cards[:12])))]
        batches += [offline.batch(*taps(1, " ".join(cards[12:])), {"do": "finish", "side": 1}, {"do": "save"})]
        match.play(NORTH)
        assert [client.post(offline.urls["url"], json=batch).json.get("go") for batch in batches] == [None, None]

    def test_the_main_button_keeps_a_round_that_is_better_founded(self, match, client):
        offline = match.phone()
        match.play(NORTH)
        choosing = Phone(client, offline.tap(1, " ".join(SOUTH.split()[:12])))
        assert [button.split()[0] for button in choosing.buttons if button.endswith("*")] == ["Keep"]

    def test_but_offers_a_checked_round_in_place_of_two_numbers(self, match, client):
        offline, other = match.phone(), match.phone()
        other.send(*write(1, 3))
        other.save()
        choosing = Phone(client, offline.upload(None, table(NORTH, SOUTH)).json.get("go") or f"{match.page}/deals/1")
        choosing.answer("North")
        assert choosing.buttons == ["Keep 1–3", "Save 4–0*"]

    def test_marks_that_agree_with_the_cards_are_absorbed_and_others_are_named(self, match, client):
        agreeing, differing = match.phone(), match.phone()
        match.play(NORTH)
        assert agreeing.send(*ALL_FOUR[:3]) is None
        assert "Differs: Primiera" in Phone(client, differing.send({**ALL_FOUR[3], "side": 1})).words

    def test_it_saves_and_plays_on_and_each_sweep_finds_its_round(self, match, client):
        phone = match.phone()
        first = phone.batch(sweep(0), *taps(0, COINS), {"do": "finish", "side": 0}, {"do": "save"})
        second = {**phone.batch({"do": "begin", "way": None}, sweep(1)), "deal": 2}
        for batch in (first, second, first):
            assert "go" not in client.post(phone.urls["url"], json=batch).json
        assert (match.rounds, match.phone("").state["sweeps"]) == ([([3, 2], [1, 0])], [0, 1])

    def test_a_round_that_could_not_be_saved_waits_in_sight_while_play_goes_on(self, match, client):
        phone = match.phone()
        for deal, steps in enumerate(([*write(31, 1), {"do": "save"}], [*write(2, 2), {"do": "save"}], [sweep(1)]), 1):
            answer = client.post(phone.urls["url"], json={**phone.batch(*steps), "deal": deal}).json
        assert (match.rounds, answer["number"], answer["sweeps"]) == ([], 3, [0, 1])
        assert re.findall(r"Round (\d) is not saved yet", match.words) == ["1", "2"]
        second = match.phone("/deals/2")
        assert (second.save(), second.state["say"]) == (False, "Round 1 must be saved first.")
        first = match.phone("/deals/1")
        first.send(*write(3, 1))
        assert (first.save(), match.phone("/deals/2").save(), match.phone("").state["sweeps"]) == (True, True, [0, 1])
        assert [points for points, _ in match.rounds] == [[3, 1], [2, 2]]


class TestNamingPiles:
    @pytest.mark.parametrize("upper", [0, 1])
    def test_a_photo_retaken_with_the_names_the_other_way_is_one_choice(self, match, upper):
        phone = match.phone()
        photograph_the_table(phone)
        photograph_the_table(phone, upper="South")
        assert "An earlier photo has them as South’s, and this one as North’s." in phone.question
        phone.answer(("South", "North")[upper])
        assert (phone.question, phone.pile(upper), phone.html.count("<figure")) == ("", set(NORTH.split()), 1)

    @pytest.mark.parametrize("both", [False, True])
    def test_one_name_for_two_piles_is_said_at_once(self, client, both):
        phone, cards = Table(client, sides=["A", "B", "C"]).phone(), NORTH.split()
        phone.photograph(None, table(" ".join(cards[:12]), " ".join(cards[12:]), SOUTH))
        phone.answer("A")
        phone.answer("A")
        assert phone.question == "Two piles were given to A. Name them again Both are A’s"
        phone.answer("Both" if both else "Name them again")
        for name in "B" if both else "AB":
            phone.answer(name)
        assert [len(phone.pile(side)) for side in range(3)] == ([24, 16, 0] if both else [12, 12, 16])


def test_seven_pink_cards_in_a_pile_of_four_are_refused(client):
    phone = Table(client, game="chkobba-kids").phone()
    phone.choose("count")
    counts = {"most-cards": (4, 36), "most-pink": (7, 3)}
    phone.send(
        *({"do": "count", "category": it, "side": side, "count": counts[it][side]} for it in counts for side in (0, 1))
    )
    phone.send({"do": "mark", "category": "pink-seven", "side": 0})
    assert (phone.state["marks"]["most-pink"], phone.state["action"], phone.save(anyway=True)) == (
        [7, 3],
        "mend",
        False,
    )


class TestWrittenPoints:
    def test_31_to_1_is_not_saved_until_the_question_has_been_seen(self, match):
        phone = match.phone()
        phone.send(*write(31, 1), {"do": "save"})
        assert (match.rounds, phone.buttons) == ([], ["Save anyway", "Change the entry*"])
        assert (phone.save(anyway=True), match.rounds) == (True, [([31, 1], [0, 0])])

    @pytest.mark.parametrize("saved_first", [False, True])
    def test_a_sweep_that_is_added_afterwards_adds_its_point(self, match, saved_first):
        phone = match.phone()
        phone.send(sweep(0), *write(3, 2))
        if saved_first:
            phone.save()
            phone = match.phone("/deals/1")
        phone.send(sweep(1))
        assert (phone.state["numbers"], phone.save(), match.rounds) == ([3, 3], True, [([3, 3], [1, 1])])


def test_undoing_an_imported_round_and_putting_it_back_leaves_it_as_it_was(match, client, store):
    phone = match.phone()
    photograph_the_table(phone)
    phone.save()
    exported = client.get(f"{match.api}/export").text.replace(f'"saved": "{time.gmtime().tm_year}', '"saved": "2001')
    link = client.post("/api/v1/imports", **upload(exported.encode(), "file")).json["id"]
    before = client.get(f"/api/v1/matches/{link}/export").json
    for action in ("undo", "put-back"):
        client.post(f"/m/{link}/rounds/{before['rounds'][0]['serial']}/{action}")
    assert client.get(f"/api/v1/matches/{link}/export").json == before
    assert (len(before["rounds"][0]["crops"]), before["rounds"][0]["saved"][:4]) == (40, "2001")


def test_a_round_can_be_corrected_again_and_again_without_its_draft_growing(match, store):
    match.play(NORTH)
    phone, sizes = match.phone("/deals/1"), []
    for turn in range(45):
        phone.send({"do": "retract"}, *taps(turn % 2, NORTH), {"do": "finish", "side": turn % 2}, {"do": "save"})
        phone.send()
        sizes.append(len(str(store.drafts.in_slots(store.matches.get(match.link), None)[0].document)))
    assert (len(store.matches.history(store.matches.get(match.link))), sizes[-1] - sizes[25] < 100) == (44, True)


def test_a_draft_that_is_full_says_so_and_can_start_again(match):
    phone = match.phone()
    marks = [{"do": "mark", "category": f"c{at}", "side": 0} for at in range(limits.STATEMENTS + 1)]
    phone.send(*marks[:-1])
    assert "Too much has been entered" in phone.post(marks[-1]).text
    phone.send({"do": "retract"}, *ALL_FOUR)
    assert phone.save()


@pytest.mark.parametrize("cursor", [{"deal": 1}, {"key": "after-0", "known": 0}])
def test_too_many_steps_at_once_are_refused_before_any_lock_is_taken(match, client, store, monkeypatch, cursor):
    monkeypatch.setattr(store, "transaction", None)
    steps = [{"id": str(at), **sweep(0)} for at in range(limits.STEPS_A_BATCH + 1)]
    answer = client.post(f"{match.page}/live", json={**cursor, "steps": steps}, headers={"Accept": "application/json"})
    assert (answer.status_code, answer.json["detail"]) == (
        422,
        "Too many taps were sent at once. The most allowed: 500.",
    )
