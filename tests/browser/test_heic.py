from pathlib import Path

import pytest
from playwright.sync_api import expect

from sweepkeeper.tests.browser.players import expect_pile, join_new_match, name_side, open_round

pytest.importorskip("pi_heif")

PHOTO = Path(__file__).parents[1] / "fixtures/rendered-pile.heic"


def test_a_photo_that_only_the_server_can_open_is_read_and_shows_no_broken_picture(phone, site_store, audit):
    join_new_match(site_store, phone)
    open_round(phone, "camera")
    phone.locator("[data-source=camera]").set_input_files(PHOTO)
    name_side(phone, 0)
    expect_pile(phone, 0, "AS 7D KC 4H")
    expect(phone.locator("image[href^='blob:']")).to_have_count(0)
    expect(phone.get_by_text("The photo itself cannot be shown here")).to_be_visible()
    audit(phone, "heic")
