"""Films of cards being dealt, drawn by a program.

`clear_deal("7D AS KH")` gives the frames of a plain, quick deal, and `write_clip(frames, path)` makes a file of them.
"""

from sweepkeeper.tests.dealing.clear import clear_deal
from sweepkeeper.tests.dealing.files import FRAME_RATE, write_clip

__all__ = ["FRAME_RATE", "clear_deal", "write_clip"]
