"""Working out the primiera, and a dispute inside a match."""

import re

from sweepkeeper.tests.web.phones import Phone, taps

BEST = [*taps(0, "7D 7H 6S AC"), *taps(1, "6D 6H 7S 7C 6C")]  # 76 to 78


def mark(category, side):
    return {"do": "mark", "category": category, "side": side}


def wanted(phone):
    return set(re.findall(r'id="holder-(\w+)" class="holder wanted"', phone.html))


def test_the_sevens_are_asked_first_and_also_settle_the_settebello(client, match):
    round = Phone(client, f"/m/{match.link}/round")
    round.choose("marks")
    assert wanted(round) == {"7D", "7H", "7S", "7C"}
    round.press("South", round.html.partition('id="holder-7D"')[2])
    assert (wanted(round), round.state["marks"]) == ({"7H", "7S", "7C"}, {"settebello": 1})
    round.touch(1, "7H 7S 7C")
    assert (wanted(round), round.state["marks"]) == (set(), {"settebello": 1, "primiera": 1})


def test_the_primiera_of_a_dispute_carries_into_the_round(client, match):
    dispute = Phone(client, f"/m/{match.link}/most?suit=primiera")
    dispute.send(*BEST)
    assert "Primiera for South: 78 to 76." in dispute.words
    round = Phone(client, f"/m/{match.link}/round")
    round.send(mark("most-cards", 1), mark("most-coins", None))
    round.save()
    counted = client.get(f"/api/v1/matches/{match.link}").json["rounds"][0]["counted"]
    assert counted == {"most-cards": 1, "most-coins": None, "settebello": 0, "primiera": 1}


def test_cards_that_contradict_a_mark_open_it_again_and_the_last_word_stands(client, match):
    round = Phone(client, f"/m/{match.link}/round")
    round.send(mark("most-cards", 1), mark("most-coins", 1), mark("settebello", 1), mark("primiera", 1))
    Phone(client, f"/m/{match.link}/most?suit=primiera").send(*BEST)
    round.send()
    assert ("settebello" in round.state["marks"], round.state["clashing"], round.save(anyway=True)) == (
        False,
        True,
        False,
    )
    round.send(mark("settebello", 1))
    assert round.save()
    assert client.get(f"/api/v1/matches/{match.link}").json["totals"] == [0, 4]


def test_the_cards_of_a_dispute_carry_into_the_round_but_not_who_had_the_rest_of_one_suit(client, match):
    dispute = Phone(client, f"/m/{match.link}/most")
    dispute.tap(0, "AD 2D 3D 4D")
    dispute.press("South has the rest")
    assert "South has the most coins: 6 to 4." in dispute.words
    round = Phone(client, f"/m/{match.link}/round")
    assert (round.pile(0), round.state["rest"], round.save(anyway=True)) == ({"AD", "2D", "3D", "4D"}, None, False)
    round.choose("marks")
    assert round.state["marks"] == {"most-coins": 1}
    assert "Not settled yet" in Phone(client, f"/m/{match.link}/most?suit=H").words


def test_a_dispute_without_a_match_works_out_the_barmila(client):
    dispute = Phone(client, client.post("/most?suit=barmila").location)
    dispute.send(*taps(0, "7D 7H"), *taps(1, "7S 7C"))
    assert wanted(dispute) == {"6D", "6H", "6S", "6C"}
    dispute.send(*taps(0, "6D"), *taps(1, "6H 6S 6C"))
    assert "Barmila for Pile 2: sevens level, sixes 3 to 1." in dispute.words


def test_a_watcher_is_not_offered_the_rounds_cards(client, match):
    assert client.get(f"/m/{match.watch_link}/most").status_code == 302
    assert client.post(f"/m/{match.watch_link}/most/live", json={"steps": [{"id": "a", **BEST[0]}]}).status_code == 403


def test_marking_follows_a_disputes_cards_and_knows_of_all_ten_coins(client, match):
    client.patch(f"/api/v1/matches/{match.link}", json={"rules": {"all_coins_win": True}})
    dispute = Phone(client, f"/m/{match.link}/most")
    dispute.tap(1, "AD 2D 3D 4D 5D 6D")
    dispute.tap(0, "AD 2D 3D 4D 5D 6D 7D JD QD KD")
    round = Phone(client, f"/m/{match.link}/round")
    round.send(mark("most-cards", 1), mark("primiera", 0))
    round.save()
    told = client.get(f"/api/v1/matches/{match.link}").json
    assert (told["totals"], told["winner"]) == ([3, 1], 0)
