"""Dealing a pile under the live camera: what the player sees and hears, and what can go wrong in mid-pile."""

import re

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from sweepkeeper.tests.browser.dealers import StagedCamera, expect_count, expect_kept, film, finish_deal
from sweepkeeper.tests.browser.players import (
    button,
    caught_up,
    clear_photo,
    double_tap,
    expect_pile,
    expect_points,
    expect_screen,
    expect_totals,
    follow,
    from_the_menu,
    hold_requests,
    join_new_match,
    main_action,
    name_side,
    open_round,
    question,
    save,
    saved_piles,
    see_points,
)
from sweepkeeper.tests.dealing import clear_deal, write_clip
from sweepkeeper.tests.vision.packs import printed
from sweepkeeper.tests.web.dealers import with_a_strange_seven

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


def test_a_first_round_takes_four_taps_and_each_card_ticks_once(phone, camera, site_store, audit):
    join_new_match(site_store, phone)
    main_action(phone).tap()
    button(phone, "With the camera").tap()
    camera.clear_table()
    camera.deal("7D 7H 7S 7C")
    expect_count(phone, 4)
    assert camera.sounds == ["tick"] * 4
    expect(button(phone, "Take a photo")).to_be_hidden()
    audit(phone, "viewfinder")
    double_tap(button(phone, "Bo"), button(phone, "Save the round"))
    expect_screen(phone, "points")
    camera.expect_on(False)
    expect_points(phone, 2, 2)
    save(phone)
    expect_totals(phone, 2, 2)
    assert saved_piles(site_store, phone)[1] == {"7D", "7H", "7S", "7C"}


def test_a_pile_that_went_to_the_wrong_side_is_moved_without_dealing_it_again(dealer, camera, audit):
    camera.deal("7D 7H")
    expect_count(dealer, 2)
    finish_deal(dealer, 0)
    caught_up(dealer)
    dealer.go_back()
    dealer.get_by_text("Dealt for Ana").tap()
    audit(dealer, "dealt-pile")
    button(dealer, "Bo", exact=True).tap()
    expect_pile(dealer, 1, "7D 7H")
    see_points(dealer)
    button(dealer, "Deal Ana’s pile too").tap()
    expect(dealer.get_by_text("Cards of an earlier pile are left out.")).to_be_visible()
    camera.deal("2S 3C")
    expect_count(dealer, 2)
    finish_deal(dealer, 0)
    expect_screen(dealer, "points")
    expect(question(dealer)).to_contain_text("36 cards are in no pile yet")


def test_one_tap_takes_a_card_out_and_another_puts_it_back(dealer, camera):
    button(dealer, "Sound").tap()
    camera.deal("7D KH 2S")
    expect_count(dealer, 3)
    double_tap(button(dealer, "Take out: re of cups"), button(dealer, "Put back: re of cups"))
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
    camera.deal("7D", design=with_a_strange_seven)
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
    dealer.wait_for_function("() => document.body.dataset.flags.includes('offline')")
    expect(dealer.locator(".notice:visible, .advice > :visible")).to_have_count(1)
    dealer.context.set_offline(False)
    expect_count(dealer, 3)
    expect(dealer.get_by_text(GAP)).to_be_hidden()


def test_a_frame_that_the_reader_fails_on_is_a_gap_and_holds_up_no_other(dealer, camera):
    camera.deal("7D")
    expect_count(dealer, 1)
    dealer.evaluate("""() => {
      const { send } = XMLHttpRequest.prototype;
      XMLHttpRequest.prototype.send = function (body) {
        if (body?.has?.("photo")) {
          Object.defineProperty(this, "status", { value: 500 });
          XMLHttpRequest.prototype.send = send;
        }
        send.call(this, body);
      };
    }""")
    expect(dealer.get_by_text(GAP)).to_be_visible()
    camera.deal("7H 2S")
    expect_count(dealer, 3)


def test_a_pile_dealt_offline_is_scored_after_play_has_gone_on(dealer, camera):
    dealer.context.set_offline(True)
    camera.deal("7D 7H 7S 7C")
    finish_deal(dealer, 1)
    button(dealer, "Play on, and score it later").tap()
    expect_screen(dealer, "match")
    dealer.context.set_offline(False)
    expect(dealer.locator("body")).not_to_have_attribute("data-flags", re.compile("sending-pile"))
    follow(dealer.get_by_role("link", name="Finish round 1"))
    see_points(dealer)
    expect_points(dealer, 2, 2)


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


def test_a_finished_pile_whose_last_frames_a_reload_cut_off_is_counted(dealer, camera):
    camera.deal("7D 7H")
    expect_count(dealer, 2)
    hold_requests(dealer, "**/frames")
    camera.deal("2S")
    finish_deal(dealer, 0)
    expect_kept(dealer, 2, last_job="end")
    dealer.reload()
    expect(question(dealer)).to_contain_text("Ana has 2 cards, right?")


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


def test_the_shutters_photo_takes_the_place_of_what_was_counted_while_it_was_aimed(dealer, camera):
    photo = cv2.imdecode(np.frombuffer(clear_photo("AS 7D KH"), np.uint8), cv2.IMREAD_COLOR)
    camera.show(photo, photo, photo)
    expect(dealer.locator(".strip")).to_be_visible()
    button(dealer, "Take a photo").evaluate("shutter => [shutter.click(), shutter.click()]")
    name_side(dealer, 0)
    expect_pile(dealer, 0, "AS 7D KH")
    expect(dealer.locator(".photo")).to_have_count(1)
    camera.expect_on(False)
    dealer.go_back()
    open_round(dealer, "camera")
    expect_screen(dealer, "photo")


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


def test_a_pile_whose_camera_goes_black_is_filmed_to_its_end(dealer, camera, tmp_path):
    camera.deal("7D 7H")
    expect_count(dealer, 2)
    camera.show(np.zeros((640, 480, 3), np.uint8))
    expect(dealer.get_by_text(GAP)).to_be_visible()
    film(dealer, write_clip(clear_deal("7H 2S", size=(360, 480)), tmp_path / "rest.webm"))
    expect_count(dealer, 3)
    camera.expect_on(False)


def test_the_count_the_strip_and_the_buttons_all_fit_a_small_phone_either_way_up(dealer, camera):
    camera.deal("7D 7H")
    expect_count(dealer, 2)
    for width, height in (320, 500), (640, 300):
        dealer.set_viewport_size({"width": width, "height": height})
        for part in dealer.locator(".sight output, .strip > button, [data-dealt]").all():
            expect(part).to_be_in_viewport(ratio=1)
        assert dealer.evaluate("document.documentElement.scrollHeight") <= height


def test_children_deal_with_no_count_in_sight_and_say_which_card_is_pink_before_they_count(phone, camera, site_store):
    join_new_match(site_store, phone, game="chkobba-kids")
    open_round(phone, "camera")
    camera.clear_table()
    camera.deal("7D 3S 4H 8C", design=printed.numeral)
    expect(phone.locator(".strip button:not(.unread)")).to_have_count(4)
    expect(phone.locator(".sight output")).to_be_hidden()
    finish_deal(phone, 0)
    follow(button(phone, "Seen as pink"))
    button(phone, "Deal more cards").tap()
    camera.clear_table()
    camera.deal("2D", design=printed.numeral)
    expect(phone.locator(".strip button:not(.unread)")).to_have_count(1)
    finish_deal(phone, 0)
    expect(phone.get_by_role("heading", name="Ana, count all")).to_be_visible()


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
