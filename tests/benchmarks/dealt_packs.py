"""How often a pack that is dealt to be taught comes to the right number of cards.

    python -m sweepkeeper.tests.benchmarks.dealt_packs [FOLDER…] [--deals 24]

Each FOLDER holds scans of a pack of 40. They take turns with a drawn pack that the networks do not know. The cards come
in the order shown, three in two seconds, and nobody takes one out or shows one again.
"""

import argparse
from collections import Counter
from pathlib import Path

from sweepkeeper.scorer.cards import ITALIAN_DECK
from sweepkeeper.tests.dealing import packs
from sweepkeeper.tests.dealing.rendered import rendered_deal
from sweepkeeper.vision.moving.read import picked, watch
from sweepkeeper.vision.moving.tally import Tally
from sweepkeeper.vision.packs.pack import teaching_order


def counted(deal):
    tally = Tally(teaching=True)
    for seconds, frame in picked(deal):
        tally, _ = watch(frame, seconds, tally)
    return len(tally.counted)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER")
    parser.add_argument("--deals", type=int, default=24)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    options, counts = parser.parse_args(), Counter()
    faces = [packs.unknown_pack(), *map(packs.scanned_pack, options.folders)]
    for seed in range(options.first, options.first + options.deals):
        pack, gesture = faces[seed % len(faces)], ("dealt", "turned")[seed % 2]
        deal = rendered_deal(teaching_order(ITALIAN_DECK), seed, pack, [], gesture=gesture, pace=1.5)
        counts[count := counted(deal)] += 1
        if count != len(ITALIAN_DECK):
            print(f"seed {seed}: {count} cards of {pack.name}, {deal.variety}", flush=True)
    print(", ".join(f"{count} cards in {deals} deals" for count, deals in sorted(counts.items())))


if __name__ == "__main__":
    main()
