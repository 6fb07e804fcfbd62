"""A pile dealt under the camera, as the server sees it: frames in, and one reading for the draft."""

import io
from dataclasses import replace

import pytest

from sweepkeeper.service import camera
from sweepkeeper.store import limits
from sweepkeeper.tests.playing import jpeg, start_match
from sweepkeeper.tests.views import NORTH, SOUTH, table, view_of
from sweepkeeper.tests.vision.packs import drawn
from sweepkeeper.tests.web.dealers import JSON, Dealer, stills_of, with_a_strange_seven
from sweepkeeper.tests.web.phones import Phone
from sweepkeeper.tests.web.test_access import contents
from sweepkeeper.web.http import uploads


@pytest.fixture
def phone(client, match):
    phone = Phone(client, f"/m/{match.link}#round")
    phone.choose("camera")
    return phone


@pytest.fixture
def dealer(client, phone):
    return Dealer(client, phone.page)


def dealt(codes):
    return replace(view_of(codes), dealt=True)


def dispute(client, **address):
    phone = Phone(client, client.post("/most", query_string=address).location)
    return phone, Dealer(client, phone.page)


def test_frames_write_nothing_and_any_process_can_go_on_with_the_pile(phone, dealer, store, make_app):
    before = contents(store)
    dealer.deal("7D 7H")
    other = make_app()
    other.config.update(WTF_CSRF_ENABLED=False)
    dealer.client = other.test_client()
    dealer.deal("7S 7C")
    assert contents(store) == before
    assert dealer.finish(side=1).status_code == 200
    phone.send()
    assert (phone.pile(1), phone.state["rest"], phone.state["action"]) == ({"7D", "7H", "7S", "7C"}, 0, "save")


def test_a_pile_that_is_sent_twice_counts_once(phone, dealer):
    dealer.deal("7D 7H")
    assert [dealer.finish(side=0, name="same").status_code for _ in range(2)] == [200, 200]
    phone.send()
    assert phone.state["photos"] == 1


def test_a_card_that_was_taken_out_is_left_out_unless_it_is_put_back(phone, dealer):
    dealer.deal("7D KH 2S")
    dealer.out = [dealer.number_of("KH"), dealer.number_of("7D")]
    assert len(dealer.send().json["cards"]) == 3
    dealer.out.pop()
    dealer.finish(side=0)
    phone.send()
    assert phone.pile(0) == {"7D", "2S"}


def test_a_card_that_was_taken_out_counts_when_it_is_dealt_later(phone, dealer):
    dealer.deal("7D 7H")
    dealer.out = [dealer.number_of("7D")]
    dealer.deal("2S 7D")
    assert len(dealer.cards) == 3
    dealer.finish(side=0)
    phone.send()
    assert phone.pile(0) == {"7D", "7H", "2S"}


def test_one_dealt_pile_needs_no_count_and_the_other_makes_the_round_checked(phone):
    phone.photograph(0, dealt(NORTH))
    assert (phone.question, phone.buttons) == ("", ["Save the round*"])
    assert "Assumed: South has the rest" in phone.words
    assert "Deal South’s pile too, to check" in phone.words
    phone.photograph(1, dealt(SOUTH))
    assert "Checked" in phone.words
    assert "too, to check" not in phone.words


def test_a_dealt_pile_is_one_pile_wherever_its_cards_lay(phone):
    phone.photograph(0, replace(table(NORTH, " ".join(SOUTH.split()[:-2])), dealt=True))
    assert (len(phone.pile(0)), phone.question) == (38, "")
    assert "<svg data-window" not in phone.html


def test_removing_a_dealt_pile_opens_its_side_again(phone):
    phone.photograph(0, dealt(NORTH), name="first")
    phone.send({"do": "retract", "ids": ["first"]})
    assert (phone.state["waiting"], phone.state["rest"]) == ([0, 1], None)


def test_a_pile_that_went_to_the_wrong_side_is_moved_whole(phone):
    phone.photograph(0, dealt(NORTH), name="first")
    phone.send({"do": "owner", "name": "first", "indexes": list(range(len(NORTH.split()))), "side": 1})
    assert (phone.pile(1), phone.state["rest"], phone.state["action"]) == (set(NORTH.split()), 0, "save")


def test_a_pile_that_the_camera_partly_missed_is_counted_unless_the_other_is_dealt(phone, dealer):
    dealer.deal("7D 7H").finish(side=0, gaps="true")
    phone.send()
    assert phone.question.startswith("North has 2 cards, right?")
    assert phone.save() is False
    phone.photograph(1, dealt(" ".join(code for code in f"{NORTH} {SOUTH}".split() if code not in ("7D", "7H"))))
    assert phone.question == ""


def test_a_card_that_was_not_read_is_asked_about(phone, dealer):
    dealer.deal("7H 7S 7D 6C", design=with_a_strange_seven)
    assert [card["read"] for card in dealer.cards] == [True, True, False, True]
    dealer.finish(side=0)
    phone.send()
    assert "Another card" in phone.question


def test_a_card_that_was_not_read_is_asked_about_although_only_one_card_would_change_a_point(phone, dealer):
    dealer.deal("7H 7S 7C 6D 7D", design=with_a_strange_seven)
    dealer.finish(side=0)
    phone.send()
    assert "Another card" in phone.question


def test_a_dispute_is_settled_by_the_card_that_settles_it_and_open_again_without_it(client):
    _, dealer = dispute(client, game="chkobba")
    dealer.deal("AD 2D 3D KS 4D 5D 7D 2H")
    assert next(it for it in dealer.verdicts if it[1]) == (7, "This pile has the most diamonds: 6 of 10 settles it.")
    dealer.out = [dealer.number_of("7D")]
    assert dealer.send().json["verdict"] == ""


def test_a_whole_pile_that_has_too_few_settles_a_dispute_for_the_other(client):
    phone, dealer = dispute(client, game="chkobba")
    dealer.deal("7D 7H").finish(side=0)
    phone.send()
    assert "Pile 2 has the most diamonds: 9 to 1." in phone.words


def test_a_pile_from_a_dispute_in_a_match_scores_its_round(client, match):
    Dealer(client, client.get(f"/m/{match.link}/most").text).deal("7D 7H").finish(side=1)
    phone = Phone(client, f"/m/{match.link}#round")
    phone.choose("camera")
    assert (phone.pile(1), phone.state["action"]) == ({"7D", "7H"}, "save")


def lesson(client, kind="italian"):
    return Dealer(client, client.post("/teach", data={"kind": kind}, follow_redirects=True).text)


def test_a_card_that_is_being_taught_need_not_be_read(client):
    dealer = lesson(client).deal("JD", design=drawn.faces().get)
    assert [(card["read"], card["name"]) for card in dealer.cards] == [(True, "")]


def test_a_pack_with_a_card_too_few_is_not_taught(client):
    dealer = lesson(client, "tunisian")
    assert dealer.deal("7D 7H").finish().json["detail"].startswith("I saw 2 cards, not 40.")


def test_frames_that_come_together_are_read_as_they_are_singly(dealer):
    def send_together(stills, times=None):
        photos = [(io.BytesIO(photo), "frame.jpg") for photo, _ in stills]
        return dealer.post(photo=photos, seconds=[seconds for _, seconds in stills][:times])

    stills = stills_of("7D 7H 2S")
    for start in range(0, len(stills), limits.FRAMES_AT_ONCE):
        send_together(stills[start:][: limits.FRAMES_AT_ONCE])
    assert [card["code"] for card in dealer.cards] == ["7D", "7H", "2S"]
    assert all(str(card["number"]) in dealer.crops for card in dealer.cards)
    assert "“photo”" in send_together(stills[:1] * (limits.FRAMES_AT_ONCE + 1)).json["detail"]
    assert "“seconds”" in send_together(stills[:2], times=1).json["detail"]


def test_bad_input_is_refused_with_its_cause(dealer):
    assert dealer.finish(side=0).json["code"] == "no-cards"
    assert dealer.send(b"a shopping list", seconds=1).json["code"] in ("not-a-photo", "damaged")
    assert dealer.send(jpeg(size=(1300, 40)), seconds=1).status_code == 422
    assert dealer.send(bytes(limits.FRAME_BYTES), seconds=1).json["detail"].endswith("The limit is 512 KB.")
    for field, junk, named in (
        ("seconds", "nan", "seconds[0]"),
        ("seconds", "-1", "seconds[0]"),
        ("out", "1,,2", "out"),
    ):
        assert f"“{named}”" in dealer.send(jpeg(), **{"seconds": 1, field: junk}).json["detail"]
    dealer.deal("7D 7H")
    assert "“side”" in dealer.finish().json["detail"]
    dealer.crops[next(iter(dealer.crops))] = b"no picture"
    assert "“crop-" in dealer.finish(side=0).json["detail"]


def test_a_pile_that_this_server_did_not_give_for_this_purpose_is_refused(client, dealer):
    dealer.send()
    assert lesson(client).send(pile=dealer.sealed).json["code"] == "bad-pile"
    for altered in (dealer.sealed[:-4], dealer.sealed.partition(".")[2], "é"):
        assert dealer.send(pile=altered).json["code"] == "bad-pile"


def test_a_pile_past_the_limit_is_refused(dealer, monkeypatch):
    monkeypatch.setattr(limits, "DEALT_CARDS", 1)
    answers = [dealer.send(photo, seconds=seconds) for photo, seconds in stills_of("7D 7H")]
    assert answers[-1].json["detail"].endswith("The most cards allowed: 1.")


def test_a_watcher_can_send_no_frame(client, match):
    for route in ("round/frames", "most/frames", "round/pile"):
        assert client.post(f"/m/{match.watch_link}/{route}", headers=JSON).status_code == 403


def test_frames_have_a_rate_of_their_own(make_app):
    app = make_app(reads_a_minute=1)
    app.config.update(WTF_CSRF_ENABLED=False)
    with app.test_request_context():
        phone = Phone(app.test_client(), f"/m/{start_match('scopa', ['North', 'South']).link}#round")
    dealer = Dealer(phone.client, phone.page)
    statuses = [dealer.send().status_code for _ in range(100)]
    assert (statuses[:50], 429 in statuses) == ([200] * 50, True)
    assert phone.upload(0, view_of(NORTH)).status_code == 200


def test_frames_that_find_no_place_are_turned_away_and_a_round_is_saved_meanwhile(phone, dealer, monkeypatch):
    monkeypatch.setattr(uploads, "_FRAMES", uploads._Lane(places=0, at_once=1))
    monkeypatch.setattr(camera, "watch", None)
    turned_away = dealer.send(jpeg(), seconds=1)
    assert (turned_away.status_code, turned_away.json["code"]) == (429, "reader-busy")
    phone.photograph(0, dealt(NORTH))
    assert phone.save() is True
