"""Two phones and a connection that comes and goes, in the engines whose caches and storage are not Chromium's."""

from contextlib import suppress

from selenium.common import WebDriverException

from sweepkeeper.tests.browser.engines.phone import eventually
from sweepkeeper.tests.browser.engines.players import (
    answer,
    back,
    choose_photo,
    correct,
    delivered,
    expect_screen,
    expect_totals,
    finish_pile,
    lit,
    open_round,
    play_round,
    save,
    see_points,
    start_match,
    sweep,
    tap_cards,
)
from sweepkeeper.tests.vision.photos import pile_photo

COINS = "AD 2D 3D 4D 5D 6D 7D"  # 2 points each
DRAWN = "['.deck svg', '.bar svg'].every((it) => shown(it)[0].querySelector('use').getBBox().width > 0)"


def test_a_round_is_entered_from_the_match_page_before_the_phone_knows_that_it_is_offline(phone):
    start_match(phone, "scopa")
    phone.network.online = False
    open_round(phone, "tap")
    tap_cards(phone, COINS)
    eventually(lambda: phone.run(DRAWN), True)
    phone.screenshot("entered-offline")
    back(phone)
    expect_screen(phone, "match")
    sweep(phone, 0)
    open_round(phone)
    eventually(lambda: lit(phone), set(COINS.split()))
    phone.network.online = True
    delivered(phone)
    finish_pile(phone)
    save(phone)
    expect_totals(phone, 3, 2)


def test_a_photo_and_a_sweep_that_missed_a_save_are_each_put_where_they_belong(new_phone):
    ana, bo = new_phone(), new_phone()
    match = start_match(ana, "scopa")
    bo.open(match)
    sweep(ana, 0)
    bo.expect("[data-sweeps] output", 1, 0)
    open_round(bo, "camera")
    delivered(bo)
    bo.network.online = False
    choose_photo(bo, pile_photo(f"{COINS} 7S 7H 7C"))
    bo.wait_for(".upload", "It is kept here")
    with suppress(WebDriverException):  # which is how Firefox reports its own error page
        bo.open("/")  # the photo must outlast the page that took it
    play_round(ana, "AS 2S")
    bo.network.online = True
    bo.open(match)
    bo.wait_for(".primary", "Keep")
    bo.screenshot("two-versions")
    bo.tap("button", "Look at the photo")
    answer(bo, "Ana")
    answer(bo, "Yes, 10")
    bo.wait_for("button", "Keep 1–4")
    save(bo)
    expect_totals(ana, 4, 1)

    bo.network.online = False
    play_round(ana, COINS)
    sweep(bo, 1)
    bo.network.online = True
    bo.follow("button", "One was in round 3")
    ana.expect("[data-sweeps] output", 0, 1)
    expect_totals(bo, 6, 3)


def test_a_pile_is_not_saved_until_it_is_finished_and_whoever_was_tapping_it_is_told(new_phone):
    ana, bo = new_phone(), new_phone()
    match = start_match(ana, "scopa")
    open_round(ana, "tap")
    tap_cards(ana, "AS 2S")
    delivered(ana)
    bo.open(f"{match}#points")
    bo.wait_for(".notice", "This round is not finished yet")
    assert bo.texts("[data-save]") == []
    bo.tap("button", "Change the entry")
    bo.expect("[data-finish]", "That is all of Ana’s cards")
    finish_pile(bo)
    save(bo)

    ana.wait_for(".notice", "Round 1 was saved on another phone")
    ana.screenshot("interrupted")
    correct(ana, 1)
    tap_cards(ana, COINS)
    see_points(ana)
    save(ana)
    expect_totals(bo, 2, 2)
