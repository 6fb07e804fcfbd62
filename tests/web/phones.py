"""A phone on a live page, speaking to the server as the modules in static/live do."""

import html
import json
import re
import secrets
from unittest import mock

from sweepkeeper.tests.playing import jpeg, upload

WAYS = {"mark": "marks", "count": "marks", "write": "numbers"} | dict.fromkeys(("tap", "finish", "rest"), "tap")


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def region(markup, name):
    """From the element with this id, up to the next region."""
    regions = "pink|photos|answers|questions|work|tally|points|verdict|next"
    return re.search(rf'<\w+ id="{name}".*?(?=<\w+ id="({regions})"|\Z)', markup, re.DOTALL)[0]


class Phone:
    """It keeps the way of its first step, as a phone keeps the one that it has open."""

    def __init__(self, client, address):
        self.client, self.name, self.way = client, secrets.token_hex(4), None
        page = client.get(address, follow_redirects=True)
        self.html = self.page = page.text
        script = re.search(r'<script id="live"([^>]*)>(.*?)</script>', self.html, re.DOTALL)
        self.urls = {name: html.unescape(url) for name, url in re.findall(r'data-([\w-]+)="(.*?)"', script[1])}
        self.state = json.loads(script[2])
        self.in_dispute = "/most" in address
        self.in_round = bool(re.search("/round|/deals|#", address)) or self.in_dispute
        if self.in_round:
            self.send()

    @property
    def words(self):
        return words(self.html)

    @property
    def question(self):
        return words(region(self.html, "questions"))

    @property
    def buttons(self):
        """Under the points, the main one marked with a star."""
        shown = region(self.html, "next").partition('data-when="points')[2]
        found = re.findall(r'<button type="button" class="button ([^"]*)"[^>]*>(.*?)</button>', shown, re.DOTALL)
        return [words(label) + "*" * ("primary" in classes) for classes, label in found]

    def pile(self, side):
        return {card for card, placing in self.state["cards"].items() if placing["side"] == side}

    def batch(self, *steps):
        if not self.in_dispute:
            ways = (self.way or self.state["way"], *(WAYS.get(str(step["do"])) for step in steps))
            self.way = next(filter(None, ways), None) if self.in_round else None
        stamp = {"way": self.way, "seen": self.state["revision"]}
        named = [{"id": secrets.token_hex(8), **stamp, **step} for step in steps]
        return {
            **self._cursor(),
            "steps": named,
            "way": self.way,
            "shown": self.state["deal"] if self.in_round else None,
        }

    def post(self, *steps):
        return self.client.post(self.urls["url"], json=self.batch(*steps))

    def send(self, *steps):
        """Gives the address that the phone is sent on to, if any."""
        answer = self.post(*steps)
        assert answer.status_code == 200, answer.text
        if "go" in answer.json:
            return answer.json["go"]
        self.state, self.html = answer.json, answer.json["html"]
        return None

    def choose(self, way):
        self.way = way
        return self.send({"do": "begin"})

    def press(self, label, part=None):
        """The first button whose words begin like this."""
        buttons = re.findall(r"data-step='([^']*)'[^>]*>(.*?)</button>", part or self.html, re.DOTALL)
        return self.send(*json.loads(next(steps for steps, text in buttons if words(text).startswith(label))))

    def answer(self, label):
        return self.press(label, region(self.html, "questions"))

    def touch(self, side, codes, held=True):
        return self.send(*taps(side, codes, held))

    def tap(self, side, codes):
        """And says that it is the whole pile, unless every card is in a pile already."""
        placed = len(self.state["cards"]) in (40, 52) or self.in_dispute
        return self.send(*taps(side, codes), *([] if placed else [{"do": "finish", "side": side}]))

    def upload(self, side, view, name=None):
        fields = {
            **self._cursor(),
            "seen": self.state["revision"],
            "side": side,
            "way": None if self.in_dispute else "camera",
        }
        form = upload(
            jpeg(), name=name or secrets.token_hex(8), **{name: it for name, it in fields.items() if it is not None}
        )
        with mock.patch("sweepkeeper.service.camera.look", return_value=view):
            return self.client.post(self.urls["photo-url"], **form, headers={"Accept": "application/json"})

    def photograph(self, side, view, name=None):
        """With no side, the page asks whose it is."""
        answer = self.upload(side, view, name)
        assert answer.status_code == 200, answer.text
        self.send()
        return words(answer.json.get("unusable", ""))

    def save(self, anyway=False):
        """Gives whether the phone has moved on from the round, or else where it is sent."""
        deal = self.state["deal"]
        address = self.send({"do": "save", "anyway": anyway})
        return address if address and "#" in address else bool(address) or self.state["deal"] > deal

    def _cursor(self):
        return {"deal": self.state["deal"], "base": self.state["base"], "phone": self.name}


def taps(side, codes, held=True):
    return [{"do": "tap", "side": side, "card": code, "held": held} for code in codes.split()]
