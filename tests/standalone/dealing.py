"""Deals cards under a phone's camera."""

import base64
from pathlib import Path

import cv2

from sweepkeeper.tests.browser.engines.phone import eventually
from sweepkeeper.tests.dealing import clear_deal
from sweepkeeper.tests.standalone.device import SLOW_SECONDS

STREAMING_CAMERA = Path(__file__).parents[1] / "browser/staged_camera.js"
PLAIN_CAMERA = Path(__file__).with_name("camera.js")


def fit_camera(phone, camera):
    """Before the first page that has a viewfinder."""
    phone.prefix("app/static/live/lens.js", f"if (!window.staged) {{ {camera.read_text('utf-8')} }}")


def encoded(frame):
    return base64.b64encode(cv2.imencode(".jpg", frame)[1]).decode()


def counted(phone):
    """The cards in the strip that have been read."""
    return phone.run("document.querySelectorAll('.strip button:not([data-out], .unread)').length")


def deal(phone, codes):
    phone.run("staged.show(arguments[0])", [*map(encoded, clear_deal(codes, size=(360, 480), after=0.2))])
    eventually(lambda: counted(phone), len(codes.split()), SLOW_SECONDS // 2)
