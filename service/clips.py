"""The seam through which clips are read. Run as a module, it is the process that reads one for a server."""

import os
import pickle
import subprocess
import sys
import time
from dataclasses import replace

from sweepkeeper.scorer.refusals import N_, Refusal
from sweepkeeper.store.limits import MB
from sweepkeeper.vision.detections import PhotoReading
from sweepkeeper.vision.errors import ClipError, damaged_clip
from sweepkeeper.vision.packs.pack import Pack

TIMEOUT = 120  # seconds that a server gives to one clip
MEMORY_BYTES = 1536 * MB

_ONE_CORE = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "1"}


def refuse_piles(piles: int | None) -> None:
    if piles is not None:
        template = N_("A clip shows one pile, so it cannot be divided into piles. Send a clip of each pile.")
        raise ClipError("piles-in-a-clip", template)


def look(clip: bytes, pack: Pack | None) -> PhotoReading:
    """In this process, which must have no other thread at work: see `vision/clips.py`."""
    from sweepkeeper.vision.clips import open_clip
    from sweepkeeper.vision.moving.read import read_frames

    began = time.perf_counter()
    with open_clip(clip) as frames:
        return replace(read_frames(frames, pack), seconds=time.perf_counter() - began)


def look_apart(clip: bytes, pack: Pack | None) -> PhotoReading:
    """In a process of its own. So no photo or frame waits for a clip, and a decoder's crash or greed ends only that."""
    if sys.platform == "emscripten":
        raise ClipError("no-clips", N_("A clip cannot be sent here. Film it from the round's camera screen."))
    command = [sys.executable, "-P", "-m", __name__]
    asked, environment = pickle.dumps((clip, pack)), os.environ | _ONE_CORE | {"OPENCV_LOG_LEVEL": "ERROR"}
    try:
        done = subprocess.run(command, input=asked, stdout=subprocess.PIPE, env=environment, timeout=TIMEOUT)
    except subprocess.TimeoutExpired:
        template = N_("That clip took too long to read. Send a shorter one, or film at a lower resolution.")
        raise ClipError("clip-too-slow", template) from None
    if done.returncode < 0:
        raise damaged_clip()
    done.check_returncode()
    outcome = pickle.loads(done.stdout)
    if isinstance(outcome, PhotoReading):
        return outcome
    code, template, data = outcome
    raise ClipError(code, template, **data)


def _answer() -> None:
    _give_way()
    try:
        outcome: object = look(*pickle.load(sys.stdin.buffer))
    except Refusal as refusal:
        outcome = refusal.code, refusal.template, refusal.data
    pickle.dump(outcome, sys.stdout.buffer)


def _give_way() -> None:
    """To the server, in time and in memory. A crash leaves no dump, which would hold frames."""
    if sys.platform == "linux":
        import resource

        os.nice(5)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if not 0 <= resource.getrlimit(resource.RLIMIT_DATA)[0] <= MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))


if __name__ == "__main__":
    _answer()
