"""A phone at the viewfinder."""

import base64
import html
import io
import re
import secrets
from functools import cache

import cv2

from sweepkeeper.scorer.cards import Card
from sweepkeeper.tests.dealing import FRAME_RATE, clear_deal
from sweepkeeper.tests.dealing.clear import indexed
from sweepkeeper.tests.vision.packs import drawn
from sweepkeeper.vision.moving.stills import Stills, thumb_of

JSON = {"Accept": "application/json"}


def with_a_strange_seven(card):
    """A `design` in which the 7D is plainly a card, but none that the reader knows."""
    return drawn.faces()[Card.of("JD")] if str(card) == "7D" else indexed(card)


@cache
def stills_of(codes, **options):
    """The frames that a page would pick, with their times."""
    stills, timed = Stills(), ((frame, at / FRAME_RATE) for at, frame in enumerate(clear_deal(codes, **options)))
    return [(cv2.imencode(".jpg", it)[1].tobytes(), at) for it, at in timed if stills.offer(thumb_of(it), at)]


class Dealer:
    """The viewfinder of a page, speaking to the server as static/live/courier.js does."""

    def __init__(self, client, page):
        self.client, self.sealed, self.seconds, self.crops, self.out, self.verdicts = client, "", 0, {}, [], []
        self.frames_url, self.pile_url = map(html.unescape, re.findall(r'data-(?:frames|pile)-url="(.*?)"', page))

    def send(self, photo=None, **fields):
        return self.post(**fields, **({"photo": (io.BytesIO(photo), "frame.jpg")} if photo else {}))

    def post(self, **fields):
        data = {"pile": self.sealed, "out": ",".join(map(str, self.out)), **fields}
        answer = self.client.post(self.frames_url, data=data, headers=JSON)
        if answer.status_code == 200:
            self.sealed, self.cards = answer.json["pile"], answer.json["cards"]
            self.crops |= {number: base64.b64decode(it.split(",")[1]) for number, it in answer.json["crops"].items()}
            self.verdicts += [(len(self.cards), answer.json["verdict"])] if "verdict" in answer.json else []
        return answer

    def deal(self, codes, **options):
        began = self.seconds + 2
        for photo, seconds in stills_of(codes, **options):
            self.seconds = began + seconds
            assert self.send(photo, seconds=self.seconds).status_code == 200
        return self

    def number_of(self, code):
        return next(card["number"] for card in self.cards if card["code"] == code)

    def finish(self, **fields):
        crops = {f"crop-{number}": (io.BytesIO(crop), "crop.jpg") for number, crop in self.crops.items()}
        data = {"pile": self.sealed, "out": ",".join(map(str, self.out)), "name": secrets.token_hex(8)}
        return self.client.post(self.pile_url, data=data | crops | fields, headers=JSON)
