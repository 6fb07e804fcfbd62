"""Trains the reader's networks, on one core.

Every stage is seeded and keeps its result in FOLDER, so a stopped run goes on where it was.
"""

import argparse
from pathlib import Path

import cv2
import torch

from sweepkeeper.vision.training import (
    end_reader,
    face_classifier,
    face_detector,
    indices,
    margin_reader,
    numeral_reader,
    portraits,
)

FROM_NOTHING = {"indices": indices.train}
FROM_SCANS = {
    "faces": face_detector.train,
    "deals": face_detector.train_for_deals,
    "patterns": face_classifier.train,
    "margins": margin_reader.train,
    "numerals": numeral_reader.train,
    "ends": end_reader.train,
    "portraits": portraits.train,
}
STAGES = [*FROM_NOTHING, *FROM_SCANS]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m sweepkeeper.vision.training", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="for scenes, checkpoints and weights: about 1 GB")
    parser.add_argument("--only", choices=STAGES)
    parser.add_argument("--scans", type=Path, help="a folder with one folder of labelled scans for each pattern")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    stages = [options.only] if options.only else STAGES
    if not options.scans and FROM_SCANS.keys() & stages:
        parser.error(f"the stages {', '.join(FROM_SCANS)} need --scans")
    # One thread sums in one order, so a run repeats.
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in stages:
        if name in FROM_SCANS:
            FROM_SCANS[name](options.folder, options.seed, options.scans)
        else:
            FROM_NOTHING[name](options.folder, options.seed)
    print(f"Copy the .onnx files from {options.folder} to vision/weights, and measure them.")


if __name__ == "__main__":
    main()
