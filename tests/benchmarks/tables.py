"""How often a round is scored wrongly from one photo of the whole table, and how many questions it takes.

    python -m sweepkeeper.tests.benchmarks.tables scopa --scans FOLDER [--rounds 1000]

Each deal is split between two sides, rendered in rows from the scans, read untaught, and scored through the match's own
page. Without scans, the cards are plain numerals. A simulated player answers what is asked and checks nothing else:
once truthfully, and once with one answer in twenty wrong. The tap that says whose a pile is counts as no question.
"""

import argparse
import json
import re
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from sweepkeeper.app import create_app
from sweepkeeper.scorer.games import rules_for
from sweepkeeper.tests.benchmarks.packs import length_of, scans_in
from sweepkeeper.tests.playing import start_match
from sweepkeeper.tests.vision.packs import printed, tabletop
from sweepkeeper.tests.web.phones import Phone, region
from sweepkeeper.vision.detections import PhotoReading
from sweepkeeper.vision.reader import look
from sweepkeeper.vision.training.rendering.sheets import Sheet
from sweepkeeper.web.settings import Settings

SIZE = 2000, 1500
SLIPS = 0, 0.05
MOST_QUESTIONS = 60
NAMING = ("Whose is the pile", "Whose pile")


@dataclass(frozen=True)
class Deal:
    sides: dict  # by card's code
    reading: PhotoReading
    lying_at: list  # the card under each detection, or None

    def pile(self, side):
        return {card for card, holder in self.sides.items() if holder == side}

    def holder(self, indexes):
        holders = Counter(self.sides[self.lying_at[index]] for index in indexes if self.lying_at[index])
        return max(holders, key=holders.get, default=0)


def in_ribbons(count, left, length, shown, rng):
    across = round(4 / shown)
    cells = [(left + shown * (n % across), (length + 0.15) * (n // across)) for n in range(count)]
    return [
        tabletop.corners(x + rng.normal(0, 0.02), y + rng.normal(0, 0.04), length, rng.normal(0, 2)) for x, y in cells
    ]


def card_at(outline, quads, width):
    """A face's outline is a whole card's. An index is on the topmost card at its place."""
    middle = outline.mean(axis=0)
    if np.linalg.norm(outline[0] - outline[1]) < 0.4 * np.median(width):
        under = [at for at, quad in enumerate(quads) if cv2.pointPolygonTest(np.float32(quad), middle, False) >= 0]
        return max(under, default=None)
    apart = np.linalg.norm(quads.mean(axis=1) - middle, axis=1) / width
    return apart.argmin() if apart.min() < 0.6 else None


def dealt(scans, deck, shown, rng):
    cards = [deck[number] for number in rng.permutation(len(deck))]
    cut, length = round(np.clip(rng.normal(len(deck) / 2, len(deck) / 10), 6, len(deck) - 6)), length_of(scans)
    quads = in_ribbons(cut, 0, length, shown, rng)
    quads += in_ribbons(
        len(deck) - cut, np.max(quads, axis=(0, 1))[0] + 0.5 + length * rng.uniform(0.6, 1.5), length, shown, rng
    )
    image, quads = tabletop.photograph([scans[card] for card in cards], quads, rng, SIZE, harshness=rng.uniform(0, 0.7))
    reading, width = look(tabletop.jpeg(image)), np.linalg.norm(quads[:, 0] - quads[:, 1], axis=1)
    places = [card_at(np.array(it.outlines[0]) * SIZE, quads, width) for it in reading.detections]
    lying_at = [None if at is None else str(cards[at]) for at in places]
    return Deal({str(card): int(at >= cut) for at, card in enumerate(cards)}, reading, lying_at)


def truthful(offered, deal, phone):
    """The steps that a player who looks at the table takes."""
    step = offered[0][0]
    match step["do"]:
        case "answer":
            return [{**step, "card": deal.lying_at[step["index"]]}]
        case "tap":
            return [{**it, "side": deal.sides[it["card"]]} for it in offered[0]]
        case "owner":
            return [{**step, "side": deal.holder(step["indexes"])}]
        case "retract":  # both piles went to one side, as most of the cards that were lit in each are that side's
            return offered[-1]
    held = deal.pile(step["side"])
    if "You counted" in phone.question and (wrong := held ^ phone.pile(step["side"])):
        return [{"do": "tap", "side": deal.sides[min(wrong)], "card": min(wrong)}]
    return [{**step, "count": len(held)}, *offered[0][1:]]


def offers(phone, deal):
    """Each answer to the page's question, as its steps. A card in no pile must be tapped in, which counts as one."""
    answers = [json.loads(steps) for steps in re.findall(r"data-step='([^']*)'", region(phone.html, "questions"))]
    left = sorted(set(deal.sides) - phone.pile(0) - phone.pile(1))[:1]
    tapped = [[{"do": "tap", "side": side, "card": card}] for card in left for side in (0, 1)]
    return [steps for steps in answers if steps[0]["do"] != "rest"] or tapped


def play(app, game, deal, slips, rng):
    with app.test_request_context():
        link = start_match(game, ["Ana", "Bo"], 11).link
    client, asked = app.test_client(), 0
    phone = Phone(client, f"/m/{link}/round")
    phone.choose("camera")
    if phone.photograph(None, deal.reading):
        return Counter(refused=1)
    client.post(f"/m/{link}/pink", data={"suit": "D"})
    phone.send()
    while (offered := offers(phone, deal)) and asked < MOST_QUESTIONS:
        steps, is_question = truthful(offered, deal, phone), not phone.question.startswith(NAMING)
        others = [other for other in offered if other != steps]
        phone.send(*(others[rng.integers(len(others))] if is_question and others and rng.random() < slips else steps))
        asked += is_question
    rules = rules_for(game, None)
    shown, true = (
        [[card for card in rules.deck if str(card) in it.pile(side)] for side in (0, 1)] for it in (phone, deal)
    )
    return Counter(rounds=1, wrong=int(rules.points(shown) != rules.points(true)), asked=asked)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("game")
    parser.add_argument("--scans", type=Path, help="a picture of each card, as for the benchmark `packs`")
    parser.add_argument("--sheet", type=Path, help="or a pack with indices, from a training folder's materials/sheets")
    parser.add_argument("--rounds", type=int, default=1000)
    parser.add_argument("--shown", type=float, default=0.55, help="card widths from one card of a row to the next")
    options = parser.parse_args()
    deck, totals = list(rules_for(options.game, None).deck), {slips: Counter() for slips in SLIPS}
    scans = scans_in(options.scans) if options.scans else {card: printed.numeral(card) for card in deck}
    scans = Sheet.read(options.sheet).pictures if options.sheet else scans
    with tempfile.TemporaryDirectory() as folder:
        app = create_app(Settings(database=f"sqlite:///{folder}/matches.db", reads_a_minute=0))
        app.config["WTF_CSRF_ENABLED"] = False
        for number in range(options.rounds):
            rng = np.random.default_rng(number)
            deal = dealt(scans, deck, options.shown, rng)
            for slips, total in totals.items():
                total.update(play(app, options.game, deal, slips, rng))
    for slips, total in totals.items():
        print(
            f"{slips:.0%} of answers wrong: {total['wrong']} of {total['rounds']} rounds scored wrongly,",
            f"{total['asked'] / max(total['rounds'], 1):.2f} questions a round, {total['refused']} photos refused",
        )


if __name__ == "__main__":
    main()
