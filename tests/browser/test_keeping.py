"""A match is not lost: not to a full disk or a lost cookie, and not on its way through a file."""

import subprocess
from urllib.parse import urlsplit

from playwright.sync_api import expect

from sweepkeeper.tests.browser import players
from sweepkeeper.tests.serving import serving


def test_taps_stay_on_the_phone_while_the_servers_disk_is_full(new_phone, site, database):
    with serving(database, stderr=subprocess.DEVNULL) as server:
        phone = new_phone(base_url=f"http://{urlsplit(site).hostname}:{server.port}")
        players.start_match(phone, "Scopa")
        players.open_round(phone)
        with server.full_disk():
            players.tap(phone, "7D AS")
            expect(phone.get_by_text("disk is full")).to_be_visible()
            phone.reload()
            players.expect_lit(phone, "7D AS")
        players.see_points(phone)
        players.save(phone)
        players.expect_totals(phone, 1, 3)


def test_taps_outlast_the_reload_that_a_lost_cookie_calls_for(phone, site_store):
    players.join_new_match(site_store, phone)
    players.open_round(phone)
    phone.context.clear_cookies()
    players.tap(phone, "7D AS")
    expect(phone.get_by_text("This page is out of date")).to_be_visible()
    phone.reload()
    players.delivered(phone)
    players.expect_lit(phone, "7D AS")


def test_a_match_is_exported_deleted_and_imported_again(phone, site_store, audit):
    address = players.join_new_match(site_store, phone)
    players.play(phone, "7D AS")
    phone.locator("summary", has_text="More").tap()
    with phone.expect_download() as download:
        phone.get_by_role("link", name="JSON").tap()
    file = download.value.path()
    phone.once("dialog", lambda dialog: dialog.accept())
    players.follow(phone.get_by_role("button", name="Delete the match"))
    assert phone.goto(address).status == 404

    phone.goto("/import")
    phone.get_by_label("Match file").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": b"{}"})
    phone.get_by_role("button", name="Import").tap()
    expect(phone.get_by_role("alert")).to_contain_text("not a match")
    audit(phone, "import")
    phone.get_by_label("Match file").set_input_files(file)
    players.follow(phone.get_by_role("button", name="Import"))
    players.expect_totals(phone, 1, 3)
