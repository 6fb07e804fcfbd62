"""What players do at the viewfinder."""

import base64
from pathlib import Path

import cv2
from playwright.sync_api import expect

from sweepkeeper.tests.browser.players import expect_screen
from sweepkeeper.tests.dealing import FRAME_RATE, clear_deal

CARDS_A_SECOND = 2
STAGED_CAMERA = Path(__file__).with_name("staged_camera.js")


def encoded(frames):
    """As `staged.show` takes them."""
    return [base64.b64encode(cv2.imencode(".jpg", frame)[1]).decode() for frame in frames]


class StagedCamera:
    """A phone's camera, under which the test deals one card at a time. Give it to a phone before its first page."""

    def __init__(self, phone):
        self.phone, self._heap = phone, []
        phone.context.add_init_script(path=STAGED_CAMERA)

    def show(self, *frames):
        """Returns once they have all been in view."""
        self.phone.evaluate("jpegs => staged.show(jpegs)", encoded(frames))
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


def expect_kept(phone, cards, last_job="check"):
    """The phone writes its pile down a moment after it shows it."""
    waiting = """async ([cards, job]) => {
      const shelf = await idb.openDB("sweepkeeper-piles");
      const isKept = ({ dealing }) => dealing.pile.cards.length === cards && dealing.jobs.at(-1).type === job;
      for (let tries = 0; tries < 600; tries++) {
        if ((await shelf.getAll("piles")).some(isKept)) return true;
        await new Promise((again) => setTimeout(again, 50));
      }
    }"""
    assert phone.evaluate(waiting, [cards, last_job])


def finish_deal(phone, side):
    phone.locator(f"[data-dealt='{side}']").tap()


def film(phone, clip):
    """The phone's own camera hands this file back."""
    expect_screen(phone, "camera")
    with phone.expect_file_chooser() as camera:
        phone.locator("[data-film]:visible").tap()
    camera.value.set_files(clip)
