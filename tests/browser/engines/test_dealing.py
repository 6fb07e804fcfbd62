"""Dealing a pile. These drivers cannot play a file as a camera, so the camera is staged_camera.js."""

from pathlib import Path

from sweepkeeper.tests.browser.dealers import STAGED_CAMERA, encoded
from sweepkeeper.tests.browser.engines.phone import eventually
from sweepkeeper.tests.browser.engines.players import expect_totals, flags, open_round, save, start_match
from sweepkeeper.tests.dealing import clear_deal, write_clip

SEVENS = "7D 7H 7S 7C"  # against the rest of the deck, 2–2 in Scopa
SIZE = (360, 480)


def deal(phone, codes):
    phone.run("staged.show(arguments[0])", encoded(clear_deal(codes, size=SIZE, after=0.2)))
    expect_read(phone, codes)


def expect_read(phone, codes):
    eventually(lambda: len(phone.texts(".strip button:not(.unread)")), len(codes.split()))


def test_a_round_is_scored_and_a_dispute_is_settled_from_the_camera(phone):
    phone.network.script += STAGED_CAMERA.read_bytes()
    if phone.engine == "webkit":
        phone.network.script += Path(__file__).with_name("streamless.js").read_bytes()
    start_match(phone, "scopa")
    open_round(phone, "camera")
    deal(phone, SEVENS)
    phone.screenshot("viewfinder")
    assert phone.missed_controls() == []
    phone.tap("[data-dealt='1']")
    save(phone)
    expect_totals(phone, 2, 2)
    assert not phone.run("staged.isOn()")

    phone.open("/most")
    phone.follow("button", "Chkobba")
    deal(phone, "AD 2D 3D 4D 5D 7D")
    phone.expect("[data-verdict]", "This pile has the most diamonds: 6 of 10 settles it.")
    phone.screenshot("dispute-dealt")


def test_a_round_is_scored_from_a_filmed_clip_over_plain_http(phone, tmp_path):
    clip = write_clip(clear_deal(SEVENS, size=SIZE), tmp_path / "deal.webm")
    start_match(phone, "scopa")
    open_round(phone, "camera")
    phone.wait_for("[data-film]")
    phone.choose_file("#clip", clip.read_bytes(), clip.name)
    eventually(lambda: "clip-read" in flags(phone), True)
    expect_read(phone, SEVENS)
    phone.screenshot("clip-read")
    phone.tap("[data-dealt='0']")
    save(phone)
    expect_totals(phone, 2, 2)
