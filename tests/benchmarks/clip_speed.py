"""The processor time that the command takes to read a clip, against what it is allowed.

    python -m sweepkeeper.tests.benchmarks.clip_speed ../shared/clips/*/*.mp4

The allowance is 2.5 times what `cv2.VideoCapture` takes to decode the clip, or a sixth of the clip's length if that is
more. Each clip has a run of the command to itself, and the whole run counts, with its start. The start is also shown
apart, as the time for a clip of one blank frame. The exit status is 1 if any clip is over its allowance.
"""

import argparse
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from sweepkeeper.tests.dealing import write_clip
from sweepkeeper.tests.serving import COMMAND

TIMES_DECODING, OF_ITS_LENGTH = 2.5, 1 / 6


def decoding(clip):
    """The processor time to get every frame with OpenCV's usual settings, and the clip's length."""
    began, capture, length = time.process_time(), cv2.VideoCapture(str(clip)), 0
    while capture.read()[0]:
        length = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
    capture.release()
    return time.process_time() - began, length


def command(clip, flags):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*COMMAND, "read", clip, *flags], check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clips", nargs="+", type=Path)
    parser.add_argument("--pack", help="read with this taught pack")
    parser.add_argument("--runs", type=int, default=3, help="the quickest counts, of the command and of decoding")
    options = parser.parse_args()
    flags, runs, shares = ["--pack", options.pack] if options.pack else [], range(options.runs), []
    with tempfile.TemporaryDirectory() as folder:
        blank = write_clip([np.zeros((480, 360, 3), np.uint8)], Path(folder, "blank.mp4"), "mp4v")
        start = min(command(blank, flags) for _ in runs)
    print(f"The start takes {start:.2f} s.\n{'seconds':34} length decoding allowed   taken  after the start")
    for clip in options.clips:
        floor, length = min(decoding(clip) for _ in runs)
        allowed, taken = max(TIMES_DECODING * floor, OF_ITS_LENGTH * length), min(command(clip, flags) for _ in runs)
        shares.append(taken / allowed)
        print(
            f"{Path(*clip.parts[-2:])!s:34}{length:7.1f}{floor:9.2f}{allowed:8.2f}{taken:8.2f}{taken - start:17.2f}",
            f"{shares[-1]:5.0%} of the allowance",
            flush=True,
        )
    print(f"{sum(share <= 1 for share in shares)} of {len(shares)} clips are within their allowance.")
    return 0 if max(shares) <= 1 else 1


if __name__ == "__main__":
    raise SystemExit(main())
