"""A round and a dispute from Chromium's own fake camera, which plays a file in real time, over and over."""

import pytest
from playwright.sync_api import expect

from sweepkeeper.tests.browser.conftest import HOST, launch
from sweepkeeper.tests.browser.dealers import finish_deal
from sweepkeeper.tests.browser.players import (
    COINS,
    answer_truthfully,
    button,
    expect_totals,
    follow,
    join_new_match,
    open_round,
    save,
    saved_piles,
)
from sweepkeeper.tests.dealing import clear_deal, write_clip


@pytest.fixture(scope="module")
def camera_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("camera") / "deal.y4m"
    yield write_clip(clear_deal(COINS, 1.5, size=(360, 480), before=1, after=3), path)
    path.unlink()  # it is not compressed


@pytest.fixture(scope="module")
def browser(browser, camera_file):
    fakes = ("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")
    chromium = launch(browser.browser_type, *fakes, f"--use-file-for-fake-video-capture={camera_file}")
    yield chromium
    chromium.close()


@pytest.fixture
def phone(new_phone, site):
    """A browser trusts the loopback address with its camera, as it does a site with HTTPS."""
    return new_phone(base_url=site.replace(HOST, "127.0.0.1"))


def test_a_scopa_round_is_scored_from_the_camera(phone, site_store):
    join_new_match(site_store, phone)
    open_round(phone, "camera")
    expect(phone.locator(".strip button:not(.unread)")).to_have_count(7)
    finish_deal(phone, 0)
    answer_truthfully(phone, COINS)  # a machine that stalls makes the page ask for the count
    save(phone)
    expect_totals(phone, 2, 2)
    assert saved_piles(site_store, phone)[0] == set(COINS.split())


def test_a_dispute_is_settled_from_the_camera_without_a_tap(phone, audit):
    phone.goto("/most")
    follow(button(phone, "Chkobba Who"))
    expect(phone.locator("[data-verdict]")).to_contain_text("This pile has the most diamonds")
    audit(phone, "dispute-dealt")
