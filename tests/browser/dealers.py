"""What players do at the viewfinder."""

import base64
from pathlib import Path

import cv2
from playwright.sync_api import expect

from sweepkeeper.tests.browser.players import expect_screen
from sweepkeeper.tests.dealing import FRAME_RATE, clear_deal

CARDS_A_SECOND = 2


class StagedCamera:
    """A phone's camera, under which the test deals one card at a time. Give it to a phone before its first page."""

    def __init__(self, phone):
        self.phone, self._heap = phone, []
        phone.context.add_init_script(path=Path(__file__).with_name("staged_camera.js"))

    def show(self, *frames):
        """Returns once they have all been in view."""
        jpegs = [base64.b64encode(cv2.imencode(".jpg", frame)[1]).decode() for frame in frames]
        self.phone.evaluate("jpegs => staged.show(jpegs)", jpegs)
        self.phone.wait_for_function("() => !staged.waiting.length")

    def clear_table(self):
        self._heap = []
        self.show(*clear_deal("", before=0.5, after=0))

    def resume(self):
        """After a reload, the heap lies as it was left."""
        self.show(clear_deal(" ".join(self._heap))[-1])

    def deal(self, codes, **options):
        earlier = len(self._heap) * FRAME_RATE // CARDS_A_SECOND
        self._heap += codes.split()
        self.show(*clear_deal(" ".join(self._heap), CARDS_A_SECOND, before=0, after=0.2, **options)[earlier:])

    def expect_on(self, on=True):
        self.phone.wait_for_function("on => staged.isOn() === on", arg=on)

    @property
    def sounds(self):
        return ["tick" if wave == "sine" else "doubt" for wave in self.phone.evaluate("staged.sounds")]


def expect_count(phone, count):
    """Of cards that have all been read."""
    expect(phone.locator(".strip button:not([data-out], .unread)")).to_have_count(count)
    expect(phone.locator(".sight output")).to_have_text(str(count))


def finish_deal(phone, side):
    phone.locator(f"[data-dealt='{side}']").tap()


def film(phone, clip):
    """The phone's own camera hands this file back."""
    expect_screen(phone, "camera")
    with phone.expect_file_chooser() as camera:
        phone.locator("[data-film]").tap()
    camera.value.set_files(clip)
