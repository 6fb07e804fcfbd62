"""Deals cards under a phone's camera."""

from pathlib import Path

from sweepkeeper.tests.browser.dealers import encoded
from sweepkeeper.tests.browser.engines.phone import eventually
from sweepkeeper.tests.dealing import clear_deal
from sweepkeeper.tests.standalone.device import SLOW_SECONDS

PLAIN_CAMERA = Path(__file__).with_name("camera.js")


def fit_camera(phone, camera):
    """Before the first page that has a viewfinder."""
    phone.prefix("app/static/live/lens.js", f"if (!window.staged) {{ {camera.read_text('utf-8')} }}")


def counted(phone):
    """The cards in the strip that have been read."""
    return phone.run("document.querySelectorAll('.strip button:not([data-out], .unread)').length")


def deal(phone, codes):
    phone.run("staged.show(arguments[0])", encoded(clear_deal(codes, size=(360, 480), after=0.2)))
    eventually(lambda: counted(phone), len(codes.split()), SLOW_SECONDS // 2)
