"""How often a round is scored wrongly from one pile dealt under the camera, and how many questions it takes.

    python -m sweepkeeper.tests.benchmarks.dealt_rounds [--shared ../shared] [--wrong 1 --asks 0.3]

Rounds of Tabinet, Chkobba Kids, Chkobba and Scopa take turns. One side's pile is rendered, its still frames are sent as
the viewfinder sends them, and the round is saved from its page. A simulated player answers truthfully what is asked
and checks nothing else: they show no card again and take none out. Saying which colour is pink, once a match, counts
as no question. Cards found, extra and unread are those of the reading, before any answer.
"""

import argparse
import os
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

from sweepkeeper.app import create_app
from sweepkeeper.scorer.games import deck_of
from sweepkeeper.service.card_styles import CardStyle
from sweepkeeper.tests.benchmarks.tables import MOST_QUESTIONS, Deal, offers, truthful
from sweepkeeper.tests.dealing.player import cards_shown
from sweepkeeper.tests.dealing.rounds import dealt_round
from sweepkeeper.tests.dealing.variety import KINDS
from sweepkeeper.tests.playing import keep_pack, start_match
from sweepkeeper.tests.web.phones import Phone
from sweepkeeper.tests.web.test_dealing import Dealer
from sweepkeeper.vision.codecs import encode_jpeg
from sweepkeeper.vision.detections import PhotoReading
from sweepkeeper.vision.inference.summary import summarise
from sweepkeeper.vision.moving.read import picked
from sweepkeeper.web.http.frames import sent_pile
from sweepkeeper.web.settings import Settings

FRAME_QUALITY = 80  # as in static/live/sampler.js


@dataclass(frozen=True)
class Result:
    seed: int
    kinds: dict
    counts: Counter
    faults: str  # in words


@cache
def app_in(folder):
    database = f"sqlite:///{folder}/{os.getpid()}.db"
    app = create_app(Settings(database=database, reads_a_minute=0, matches_a_minute=0))
    app.config["WTF_CSRF_ENABLED"] = False
    return app


def timed(frames, spent):
    """Notes the processor time that rendering takes, which the reader is not to be charged with."""
    began = time.process_time()
    for frame in frames:
        spent.update(rendering=time.process_time() - began, frames=1)
        yield frame
        began = time.process_time()


def open_round(app, round):
    with app.test_request_context():
        style = CardStyle("italian" if round.game == "scopa" else "french")
        pack = round.taught and keep_pack("Ours", round.taught, style).stored.link
        link = start_match(round.game, ["Ana", "Bo"], pack=pack).link
    phone = Phone(app.test_client(), f"/m/{link}#round")
    phone.choose("camera")
    return link, phone


def deal_pile(app, phone, frames, side):
    """Sends the frames that the page would pick, and the last. Gives the reading, or None if the pile is refused."""
    dealer = Dealer(phone.client, phone.page)
    for seconds, frame in picked(frames):
        answer = dealer.send(encode_jpeg(frame, FRAME_QUALITY), seconds=seconds)
        assert answer.status_code == 200, answer.text
    if dealer.finish(side=side).status_code != 200:
        return None
    with app.test_request_context(method="POST", data={"pile": dealer.sealed}):
        return sent_pile().reading({})


def answer_and_save(phone, link, round, reading):
    """The points that are saved, or None if the page saves nothing, and the questions that it asked."""
    sides = {str(card): side for side, pile in enumerate(round.piles) for card in pile}
    truth, asked = Deal(sides, reading, [card and str(card) for card in cards_shown(reading, round.deal)]), []
    phone.client.post(f"/m/{link}/pink", data={"suit": "D"})
    phone.send()
    while (offered := offers(phone, truth)) and len(asked) < MOST_QUESTIONS:
        asked.append(phone.question.partition("?")[0] + "?")
        phone.send(*truthful(offered, truth, phone))
    return phone.client.get(f"/api/v1/matches/{link}").json["rounds"][0]["points"] if phone.save() else None, asked


def measure(folder, shared, fixed, seed):
    round, app, counts = dealt_round(seed, shared, **fixed), app_in(folder), Counter(rounds=1)
    deal, (link, phone), began = round.deal, open_round(app, round), time.process_time()
    reading = deal_pile(app, phone, timed(deal, counts), round.side)
    counts.update(reading=time.process_time() - began - counts["rendering"], filmed=deal.seconds)
    points, asked = answer_and_save(phone, link, round, reading) if reading else (None, [])
    summary = summarise(reading or PhotoReading(()), deck_of(round.game))
    piles = [list(map(str, pile)) for pile in round.piles]
    right = phone.client.post("/api/v1/score", json={"game": round.game, "piles": piles}).json["points"]
    missed = [f"{card} at {seconds:.1f} s" for seconds, card in deal.landings if card not in summary.cards]
    extra = [f"{card}{' (other pile)' * (card == deal.stray)}" for card in summary.cards if card not in deal.cards]
    counts.update(wrong=int(points != right), asked=len(asked), cards=len(deal.cards), unread=summary.unread)
    counts.update(found=len(deal.cards) - len(missed), extra=len(extra))
    counts.update(counted=int(len(summary.cards) + summary.unread == len(deal.cards)))
    faults = {
        "WRONG": f"{points or 'nothing'} saved for {right}" * (points != right),
        "missed": ", ".join(missed),
        "extra": ", ".join(extra),
        "unread": summary.unread,
        "asked": " ".join(asked[:4]) + f" and {len(asked) - 4} more" * (len(asked) > 4),
    }
    kinds = {"game": round.game, "pack": deal.pack.name, **vars(deal.variety)}
    return Result(seed, kinds, counts, "; ".join(f"{name} {what}" for name, what in faults.items() if what))


def row(name, results):
    total, seeds = sum((it.counts for it in results), Counter()), [it.seed for it in results if it.counts["wrong"]]
    print(
        f"{name:34}{total['rounds']:7}{total['wrong']:6}{total['asked'] / total['rounds']:6.2f}",
        f"{total['found'] / total['cards']:7.1%}{total['extra']:6}{total['unread']:7}",
        f"{total['counted'] / total['rounds']:7.0%} ",
        *seeds[:8],
    )
    return total


def report(results):
    print(f"\n{'':34} rounds wrong  asks   found extra unread counted  seeds of wrong rounds")
    for trait in results[0].kinds:
        by_kind = defaultdict(list)
        for result in results:
            by_kind[f"{trait} {result.kinds[trait]}"].append(result)
        for kind, some in sorted(by_kind.items()):
            row(kind, some)
    total = row("all", results)
    print(
        f"Processor time for {total['filmed']:.0f} s of film: {total['reading']:.0f} s to read, and",
        f"{total['rendering']:.0f} s to render ({1000 * total['rendering'] / total['frames']:.1f} ms a frame)",
    )
    return total


def trait_and_kind(text):
    known = {f"{trait}={kind}": (trait, kind) for trait, kinds in KINDS.items() for kind in kinds}
    if text not in known:
        raise argparse.ArgumentTypeError("choose from " + "; ".join(known))
    return known[text]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("--rounds", type=int, default=200)
    add("--first", type=int, default=0, metavar="SEED", help="of the first round: use fresh ones for a final figure")
    add("--seeds", type=int, nargs="+", help="only these rounds")
    add("--only", type=trait_and_kind, nargs="+", default=[], metavar="TRAIT=KIND", help="such as gesture=thumbed")
    add("--shared", type=Path, default=os.environ.get("SHARED"), help="with scans in photos/ and patterns/ ($SHARED)")
    add("--jobs", type=int, default=1)
    add("--wrong", type=int, default=float("inf"), metavar="MAX", help="fail with more wrong rounds")
    add("--asks", type=float, default=float("inf"), metavar="MAX", help="fail with more questions a round")
    options, results = parser.parse_args(), []
    seeds = options.seeds or range(options.first, options.first + options.rounds)
    workers = ProcessPoolExecutor(options.jobs, get_context("spawn")) if options.jobs > 1 else nullcontext()
    with tempfile.TemporaryDirectory() as folder, workers as pool:
        for result in (pool.map if pool else map)(partial(measure, folder, options.shared, dict(options.only)), seeds):
            results.append(result)
            if result.faults:
                kinds = ", ".join(f"{trait} {kind}" for trait, kind in result.kinds.items())
                print(f"seed {result.seed}: {result.faults}\n    {kinds}", flush=True)
    total = report(results)
    return 0 if total["wrong"] <= options.wrong and total["asked"] <= options.asks * total["rounds"] else 1


if __name__ == "__main__":
    raise SystemExit(main())
