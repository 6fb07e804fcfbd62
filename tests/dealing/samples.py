"""Small clips of one drawn deal, in the forms that phones make and OpenCV cannot write.

    python -m sweepkeeper.tests.dealing.samples

writes them again, with the `ffmpeg` command. The tests only read them.
"""

import subprocess
import tempfile
from pathlib import Path

from sweepkeeper.tests.dealing import clear_deal, write_clip

FOLDER = Path(__file__).parents[1] / "fixtures/clips"
CARDS = "7D 4S"
SIZE = 360, 480

_H264 = "-c:v libx264 -crf 30 -g 20 -movflags +faststart"
_HEVC = "-c:v libx265 -crf 30 -x265-params log-level=none:keyint=20:info=0 -tag:v hvc1"
_SILENCE = "-f lavfi -i anullsrc -shortest"
# Each is made from the deal, or from the one that it names first.
_RECIPES = {
    "h264.mp4": f"deal.y4m {_SILENCE} {_H264}",
    "hevc.mov": f"deal.y4m {_HEVC}",
    "vp9.webm": "deal.y4m -c:v libvpx-vp9 -crf 42 -b:v 0 -g 20",
    "recorded.webm": "vp9.webm -c copy -live 1",
    "sideways.mp4": f"deal.y4m -vf transpose=clock {_H264}",
    "turned.mp4": "sideways.mp4 -c copy -metadata:s:v rotate=90",
    "trimmed.mov": "hevc.mov -c copy -output_ts_offset -0.2",
    "4k.mov": f"deal.y4m -frames:v 2 -vf scale=2160:3840 {_HEVC}",
    "5k.mov": f"deal.y4m -frames:v 1 -vf scale=5120:64 {_HEVC}",
}


def sample(name):
    return (FOLDER / name).read_bytes()


def frames():
    return clear_deal(CARDS, size=SIZE, before=0.3, after=0.5)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        write_clip(frames(), Path(scratch, "deal.y4m"))
        for name, recipe in _RECIPES.items():
            subprocess.run(["ffmpeg", "-v", "error", "-i", *recipe.split(), name], cwd=scratch, check=True)
        for name in _RECIPES.keys() - {"sideways.mp4"}:
            (FOLDER / name).write_bytes(Path(scratch, name).read_bytes())


if __name__ == "__main__":
    main()
