"""Second taps, Back and forms with no connection, in the engines that keep whole pages alive."""

from sweepkeeper.tests.browser.engines.phone import eventually
from sweepkeeper.tests.browser.engines.players import back, expect_totals, lit, play_round, start_match, tap_cards


def test_back_shows_the_present_and_never_a_deleted_match(phone):
    match = start_match(phone, "scopa", target=2)
    play_round(phone, "7D")
    phone.network.online = False
    phone.tap("button", "Rematch")
    phone.wait_for("#page-note", "No connection")
    phone.network.online = True
    phone.expect(".connection .notice")
    phone.follow("#sheet a", "Round 1")
    with phone.leaving():
        phone.tap("button", "Undo it")
        phone.answer_dialog(accept=True)
    expect_totals(phone, 0, 0)
    with phone.leaving():
        back(phone)
    eventually(lambda: phone.path, match)
    expect_totals(phone, 0, 0)

    phone.follow("a[href$='/share']")
    phone.follow(".bar a")
    phone.tap("summary", "More")
    with phone.leaving():
        phone.tap("button", "Delete the match")
        phone.answer_dialog(accept=True)
    phone.wait_for(".notice", "The match is deleted")
    back(phone)
    eventually(lambda: phone.texts("main > .notice"), [])
    phone.wait_for("h2", "What are you playing?")


def test_a_double_tap_does_not_start_the_referee_again(phone):
    phone.open("/referee/scopa")
    tap_cards(phone, "AS 2S 3S")
    assert lit(phone) == {"AS", "2S", "3S"}
    phone.double_tap("#next")
    assert phone.run("location.search") == "?table=AS+2S+3S"
