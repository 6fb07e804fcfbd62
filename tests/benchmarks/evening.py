"""Many tables at play, making the requests that the modules in static/live make."""

import asyncio
import itertools
import json
import random
import re
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from sweepkeeper.tests.benchmarks.traffic import Phone
from sweepkeeper.tests.playing import SCOPA
from sweepkeeper.tests.serving import multipart

CONNECTION = (Path(__file__).parents[2] / "static/live/connection.js").read_text(encoding="utf-8")
POLL_SECONDS = int(re.search(r"POLL_MS = (\d+)", CONNECTION)[1]) / 1000
SLOW_POLL_SECONDS = POLL_SECONDS * int(re.search(r"TICKS_A_SLOW_POLL = (\d+)", CONNECTION)[1])
ROUND_SECONDS = 180  # a brisk round of Scopa
TAPS_A_ROUND = 5  # sweeps, and answers to questions
PHONES = 4
FRAME_SECONDS = 0.2  # between the frames of a dealt pile
LOOK_SECONDS = 4  # between seeing the points and saving them


def cursor(state):
    return {"deal": state["deal"], "base": state["base"], "phone": "scorer"}


class Evening:
    """Each round is five taps, one pile and a save. With `photos` the pile is photographed, and its crops are kept.

    With `frames`, every other pile is dealt under the camera instead.
    After every change each of the table's phones fetches the match.
    """

    def __init__(self, server, links, photos, frames=None):
        self.server, self.links, self.photos, self.frames = server, links, photos, frames
        self.entering, self.scored = set(), itertools.count()
        self.times, self.errors = defaultdict(list), []
        self.chance, self.steps = random.Random(1), itertools.count()
        pages = {link: server.send("GET", f"/m/{link}") for link in links}
        script = re.compile(rb'<script id="live"[^>]*>(.*?)</script>', re.S)
        self.states = {link: json.loads(script.search(page.body)[1]) for link, page in pages.items()}
        page = pages[links[0]]
        self.session = {
            "Cookie": "; ".join(cookie.partition(";")[0] for cookie in page.headers.get_all("Set-Cookie")),
            "X-CSRFToken": re.search(rb'name="csrf-token" content="(.*?)"', page.body)[1].decode(),
        }

    async def run(self, seconds):
        start = time.perf_counter()
        self.end = start + seconds
        # Tables are spread evenly through their rounds, so that a short run sees the true rate of each thing.
        ago = [ROUND_SECONDS * place / len(self.links) for place in range(len(self.links))]
        players = (self.play(link, start - since, start) for link, since in zip(self.links, ago, strict=True))
        await asyncio.gather(
            *players, *(self.watch(link, place == 0) for link in self.links for place in range(PHONES))
        )

    async def timed(self, kind, phone, statuses, *request):
        started = time.perf_counter()
        try:
            status = await phone.ask(*request)
        except (OSError, asyncio.IncompleteReadError) as error:
            status = error
            phone.close()
        self.times[kind].append(time.perf_counter() - started)
        if status not in statuses:
            self.errors.append((kind, status))
        return status

    async def exchange(self, kind, phone, link, steps, way=None):
        """With a way, from the round's screens, and otherwise from the sheet. Gives whether it was answered."""
        state = self.states[link]
        stamped = [{"id": f"step-{next(self.steps)}", "way": way, "seen": state["revision"], **it} for it in steps]
        sent = cursor(state) | {"steps": stamped, "way": way, "shown": state["deal"] if way else None}
        answered = await self.timed(kind, phone, (200,), "POST", f"/m/{link}/live", sent, self.session) == 200
        if answered:
            self.states[link] = phone.json()
        return answered

    async def watch(self, link, scores):
        with closing(Phone(self.server)) as phone:
            seen = self.states[link]["revision"]
            await asyncio.sleep(self.chance.uniform(0, SLOW_POLL_SECONDS))
            while time.perf_counter() < self.end:
                polling = ("GET", f"/pulse/{link}", b"", {"Cookie": self.session["Cookie"]})
                answered = await self.timed("poll", phone, (200,), *polling) == 200
                if answered and seen != (seen := phone.json()["revision"]):
                    await self.exchange("refresh", phone, link, [])
                is_quick = self.states[link]["begun"] or (scores and link in self.entering)
                await asyncio.sleep(POLL_SECONDS if is_quick else SLOW_POLL_SECONDS)

    async def play(self, link, dealt_at, start):
        events = TAPS_A_ROUND + 1
        for event in itertools.count(1):
            due = dealt_at + event * ROUND_SECONDS / events
            if due > self.end:
                return
            if due < start:
                continue
            await asyncio.sleep(due - time.perf_counter())
            with closing(Phone(self.server)) as phone:
                if event % events:
                    await self.exchange("tap", phone, link, [{"do": "sweep", "side": 0, "by": 1}])
                else:
                    self.entering.add(link)
                    await self.score(phone, link)
                    self.entering.remove(link)

    async def score(self, phone, link):
        way, deal = "camera" if self.photos else "tap", self.states[link]["deal"]
        if not await self.exchange("begin", phone, link, [{"do": "begin"}], way):
            return
        is_dealt = self.frames and next(self.scored) % 2
        if not await (self.deal if is_dealt else self.photograph if self.photos else self.tap_in)(phone, link):
            return
        if not await self.exchange("points", phone, link, [{"do": "finish", "side": 0}], way):
            return
        await asyncio.sleep(LOOK_SECONDS)
        saved = await self.exchange("save", phone, link, [{"do": "save", "anyway": True}], way)
        if saved and phone.json()["deal"] == deal:
            self.errors.append(("save", phone.json().get("say") or "the pile gave no round"))

    async def photograph(self, phone, link):
        state = self.states[link]
        fields = cursor(state) | {"seen": state["revision"], "way": "camera", "name": "pile", "side": 0}
        body, headers = multipart(next(self.photos), **fields)
        sending = ("POST", f"/m/{link}/round/photo", body, headers | self.session)
        read = await self.timed("photo", phone, (200,), *sending) == 200
        if not (read and await self.exchange("reading", phone, link, [], "camera")):
            return False
        crops = f"/m/{link}/deals/{state['deal']}/crops/pile.css"
        return await self.timed("crops", phone, (200,), "GET", crops, b"", self.session) == 200

    async def deal(self, phone, link):
        """A request for each frame, which costs the server most. One that finds no place is sent again."""
        pile, started = "", time.perf_counter()
        for number, frame in enumerate(self.frames):
            await asyncio.sleep(started + number * FRAME_SECONDS - time.perf_counter())
            body, headers = multipart(frame, pile=pile, seconds=number * FRAME_SECONDS)
            sending = ("POST", f"/m/{link}/round/frames", body, headers | self.session)
            while (status := await self.timed("frame", phone, (200, 429), *sending)) == 429:
                await asyncio.sleep(1)
            if status != 200:
                return False
            pile = phone.json()["pile"]
        state = self.states[link]
        fields = cursor(state) | {"seen": state["revision"], "way": "camera", "name": "pile", "side": 0, "pile": pile}
        body, headers = multipart(b"", "unused", **fields)
        sending = ("POST", f"/m/{link}/round/pile", body, headers | self.session)
        is_read = await self.timed("pile", phone, (200,), *sending) == 200
        self.times["behind"].append(time.perf_counter() - started - (len(self.frames) - 1) * FRAME_SECONDS)
        return is_read and await self.exchange("reading", phone, link, [], "camera")

    async def tap_in(self, phone, link):
        """The pile arrives in one batch, as it does after a lost connection."""
        steps = [{"do": "tap", "card": str(card), "side": 0} for card in self.chance.sample(SCOPA.deck.cards, 20)]
        return await self.exchange("pile", phone, link, steps, "tap")
