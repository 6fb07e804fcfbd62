"""Dealing a pile under the live camera: what the player sees and hears, and what can go wrong in mid-pile."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from sweepkeeper.tests.browser.dealers import StagedCamera, expect_count, finish_deal
from sweepkeeper.tests.browser.players import (
    button,
    caught_up,
    clear_photo,
    double_tap,
    expect_pile,
    expect_points,
    expect_screen,
    expect_totals,
    from_the_menu,
    hold_requests,
    join_new_match,
    main_action,
    name_side,
    open_round,
    question,
    save,
    saved_piles,
)
from sweepkeeper.tests.dealing import clear_deal

GAP = "The camera missed a moment."


@pytest.fixture
def camera(phone):
    return StagedCamera(phone)


@pytest.fixture
def dealer(phone, camera, site_store):
    """At the viewfinder of a Scopa round, over a bare table."""
    join_new_match(site_store, phone)
    open_round(phone, "camera")
    camera.clear_table()
    return phone


def expect_kept(phone, cards):
    """The phone writes its pile down a moment after it shows it."""
    kept = "idb.openDB('sweepkeeper-piles').then(it => it.getAll('piles')).then(([it]) => it?.pile.cards.length)"
    phone.evaluate(
        f"async cards => {{ while (await {kept} !== cards) await new Promise(requestAnimationFrame) }}", cards
    )


def test_a_first_round_takes_four_taps_and_each_card_ticks_once(phone, camera, site_store, audit):
    join_new_match(site_store, phone)
    main_action(phone).tap()
    button(phone, "With the camera").tap()
    camera.clear_table()
    camera.deal("7D 7H 7S 7C")
    expect_count(phone, 4)
    assert camera.sounds == ["tick"] * 4
    audit(phone, "viewfinder")
    double_tap(button(phone, "Bo"), button(phone, "Save the round"))
    expect_screen(phone, "points")
    camera.expect_on(False)
    expect_points(phone, 2, 2)
    save(phone)
    expect_totals(phone, 2, 2)
    assert saved_piles(site_store, phone)[1] == {"7D", "7H", "7S", "7C"}


def test_one_tap_takes_a_card_out_and_another_puts_it_back(dealer, camera):
    button(dealer, "Sound").tap()
    camera.deal("7D KH 2S")
    expect_count(dealer, 3)
    double_tap(button(dealer, "Take out: king of cups"), button(dealer, "Put back: king of cups"))
    button(dealer, "Take out: 7 of coins").tap()
    expect_count(dealer, 1)
    button(dealer, "Put back: 7 of coins").tap()
    finish_deal(dealer, 0)
    caught_up(dealer)
    dealer.go_back()
    expect_pile(dealer, 0, "7D 2S")
    assert camera.sounds == []


def test_a_card_that_was_not_read_sounds_different_and_is_asked_about(dealer, camera):
    camera.deal("7H 7S 6C")
    camera.deal("7D", glare="7D")
    expect(dealer.get_by_text("That card was not read. Show it again.")).to_be_visible()
    assert camera.sounds[-1] == "doubt"
    finish_deal(dealer, 0)
    expect(question(dealer).locator(".crop")).to_be_visible()


def test_three_sides_go_from_pile_to_pile_although_the_server_is_slow(phone, camera, site_store):
    join_new_match(site_store, phone, names=("Ana", "Bo", "Cy"))
    release = hold_requests(phone, "**/frames")
    open_round(phone, "camera")
    camera.clear_table()
    camera.deal("7D 7H 3C")
    finish_deal(phone, 2)
    expect_screen(phone, "camera")
    camera.show(*clear_deal("7D 7H 3C")[-20:])
    camera.clear_table()
    camera.deal("AS 2S KH")
    finish_deal(phone, 0)
    expect(main_action(phone)).to_have_text("Reading the cards…")
    release()
    caught_up(phone)
    phone.go_back()
    expect_pile(phone, 2, "7D 7H 3C")
    expect_pile(phone, 0, "AS 2S KH")


def test_a_lost_connection_is_said_and_loses_no_card(dealer, camera):
    camera.deal("7D")
    expect_count(dealer, 1)
    dealer.context.set_offline(True)
    camera.deal("7H 2S")
    expect(dealer.get_by_text("Not getting through.")).to_be_visible()
    dealer.context.set_offline(False)
    expect_count(dealer, 3)
    expect(dealer.get_by_text(GAP)).to_be_hidden()


def test_a_reload_in_mid_pile_keeps_the_cards_and_has_them_counted(dealer, camera):
    camera.deal("7D 7H")
    expect_count(dealer, 2)
    expect_kept(dealer, 2)
    dealer.reload()
    expect(dealer.get_by_text(GAP)).to_be_visible()
    expect(dealer.locator(".strip img[src]")).to_have_count(2)
    camera.resume()
    camera.deal("2S")
    expect_count(dealer, 3)
    finish_deal(dealer, 0)
    expect(question(dealer)).to_contain_text("Ana has 3 cards, right?")


def test_the_camera_and_its_torch_are_off_whenever_the_screen_is_left_or_hidden(dealer, camera):
    button(dealer, "Torch").tap()
    expect(button(dealer, "Torch")).to_have_attribute("aria-pressed", "true")
    assert dealer.evaluate("staged.torch")
    for hidden in (True, False):
        dealer.evaluate("value => Object.defineProperty(document, 'hidden', {value, configurable: true})", hidden)
        dealer.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        camera.expect_on(not hidden)
    expect(button(dealer, "Torch")).to_have_attribute("aria-pressed", "false")
    dealer.go_back()
    camera.expect_on(False)


def test_a_dark_table_is_said_to_be_so(dealer, camera):
    camera.show(*(frame // 8 for frame in clear_deal("7D")))
    expect(dealer.get_by_text("Too dark.")).to_be_visible()


def test_the_shutter_takes_a_still_photo(dealer, camera):
    photo = cv2.imdecode(np.frombuffer(clear_photo("AS 10D KH"), np.uint8), cv2.IMREAD_COLOR)
    camera.show(photo, photo, photo)
    dealer.wait_for_function("width => document.querySelector('video.live').videoWidth === width", arg=photo.shape[1])
    button(dealer, "Take a photo").tap()
    name_side(dealer, 0)
    expect_pile(dealer, 0, "AS 10D KH")
    camera.expect_on(False)


def test_a_camera_that_is_black_or_refused_gives_way_to_filming(phone, camera, site_store):
    join_new_match(site_store, phone)
    open_round(phone, "camera")
    expect(button(phone, "Film the pile")).to_be_visible()
    camera.clear_table()
    expect(button(phone, "Film the pile")).to_be_hidden()
    phone.go_back()
    phone.evaluate("staged.refuses = true")
    open_round(phone, "camera")
    expect(button(phone, "Film the pile")).to_be_visible()
    camera.expect_on(False)


def test_a_pile_that_settles_a_dispute_is_dealt_on_in_its_round(phone, camera, site_store):
    join_new_match(site_store, phone, game="chkobba")
    from_the_menu(phone, "Settle a dispute")
    camera.clear_table()
    camera.deal("AD 2D 3D 4D 5D")
    expect_count(phone, 5)
    expect(phone.locator("[data-verdict]")).to_be_hidden()
    camera.deal("7D")
    expect(phone.locator("[data-verdict]")).to_have_text("This pile has the most diamonds: 6 of 10 settles it.")
    expect_kept(phone, 6)
    phone.get_by_role("link", name="Back").tap()
    open_round(phone, "camera")
    expect_count(phone, 6)
