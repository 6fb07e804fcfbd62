"""Plain HTTP has no live camera, so a pile is filmed with the phone's own, and the page reads the clip."""

import re

import pytest
from playwright.sync_api import expect

from sweepkeeper.scorer.cards import ITALIAN_DECK
from sweepkeeper.tests.browser.dealers import expect_count, film, finish_deal
from sweepkeeper.tests.browser.players import (
    COINS,
    button,
    expect_screen,
    expect_totals,
    follow,
    hold_requests,
    join_new_match,
    open_round,
    save,
    saved_piles,
)
from sweepkeeper.tests.dealing import clear_deal, write_clip
from sweepkeeper.vision.packs.pack import teaching_order


@pytest.fixture
def filmer(phone, site_store):
    join_new_match(site_store, phone)
    open_round(phone, "camera")
    return phone


def test_a_round_is_scored_from_a_clip_that_waits_for_a_slow_server(filmer, site_store, tmp_path, audit):
    clip, posted = write_clip(clear_deal(COINS), tmp_path / "deal.webm"), []
    filmer.on("request", lambda request: request.method == "POST" and posted.append(request.url.split("/")[-1]))
    assert not filmer.evaluate("isSecureContext")
    release = hold_requests(filmer, "**/frames")
    film(filmer, clip)
    filmer.wait_for_function("() => document.querySelector('[data-progress]').value > 0")
    audit(filmer, "reading-clip")
    assert filmer.locator("[data-progress]").evaluate("bar => bar.value") < 1
    release()
    expect_count(filmer, 7)
    finish_deal(filmer, 0)
    save(filmer)
    expect_totals(filmer, 2, 2)
    assert saved_piles(site_store, filmer)[0] == set(COINS.split())
    assert set(posted) == {"frames", "pile", "live"}


def test_a_clip_that_is_left_in_mid_pile_says_so_and_the_rest_can_be_filmed(filmer, tmp_path):
    film(filmer, write_clip(clear_deal("7D 7H", size=(360, 480), after=60)[::3], tmp_path / "a.webm", frame_rate=10))
    expect_count(filmer, 2)
    filmer.go_back()
    open_round(filmer, "camera")
    expect(filmer.get_by_text("The camera missed a moment.")).to_be_visible()
    expect(button(filmer, "Film more cards")).to_be_visible()
    expect_count(filmer, 2)


def test_a_file_that_is_no_clip_and_a_clip_with_no_cards_or_too_long_each_say_so(filmer, tmp_path):
    film(filmer, {"name": "a.mp4", "mimeType": "video/mp4", "buffer": b"a shopping list"})
    expect(filmer.get_by_text("This phone cannot play that clip.")).to_be_visible()
    film(filmer, write_clip(clear_deal("", after=0), tmp_path / "bare.webm"))
    expect(filmer.get_by_text("I saw no cards.")).to_be_visible()
    film(filmer, write_clip(clear_deal("", size=(48, 64))[:1] * 190, tmp_path / "long.webm", frame_rate=1))
    expect(filmer.get_by_text("That clip is longer than three minutes.")).to_be_visible()


def test_a_pack_is_taught_by_dealing_it_once(phone, tmp_path, audit):
    codes = " ".join(map(str, teaching_order(ITALIAN_DECK)))
    clip = write_clip(clear_deal(codes, 3), tmp_path / "pack.webm")
    phone.goto("/teach")
    follow(button(phone, "Italian or Spanish"))
    audit(phone, "teach-order")
    button(phone, "Deal the pack").tap()
    phone.reload()
    expect_screen(phone, "camera")
    expect(phone.locator("#wanted")).to_contain_text("ace of coins")
    film(phone, clip)
    expect(phone.locator("body")).to_have_attribute("data-flags", re.compile("clip-read"), timeout=240_000)
    expect_count(phone, 40)
    button(phone, "Take out: re of batons").tap()
    expect(phone.locator("#wanted")).to_contain_text("re of batons")
    audit(phone, "teach-dealt")
    button(phone, "Put back").tap()
    button(phone, "That is the whole pack").tap()
    expect(phone.locator(".taught img")).to_have_count(40)
    follow(button(phone, "Save the pack"))
    expect(phone.get_by_role("heading", name="My pack")).to_be_visible()
