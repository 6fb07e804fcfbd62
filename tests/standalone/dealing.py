"""Deals cards under a phone's camera, which is tests/browser/staged_camera.js."""

import base64
from pathlib import Path

import cv2

from sweepkeeper.tests.browser.engines.phone import eventually
from sweepkeeper.tests.dealing import clear_deal
from sweepkeeper.tests.standalone.device import SLOW_SECONDS

STAGED_CAMERA = (Path(__file__).parents[1] / "browser/staged_camera.js").read_text("utf-8")


def fit_camera(phone, script=STAGED_CAMERA):
    """Before the first page that has a viewfinder."""
    phone.prefix("app/static/live/lens.js", f"if (!window.hasCamera) {{ window.hasCamera = true; {script} }}")


def encoded(frames):
    return [base64.b64encode(cv2.imencode(".jpg", frame)[1]).decode() for frame in frames]


def counted(phone):
    """The cards in the strip that have been read."""
    return phone.run("document.querySelectorAll('.strip button:not([data-out], .unread)').length")


def deal(phone, codes, **options):
    phone.run("staged.show(arguments[0])", encoded(clear_deal(codes, size=(360, 480), after=0.2, **options)))
    eventually(lambda: counted(phone), len(codes.split()), SLOW_SECONDS)
