"""Films of cards being dealt, drawn by a program.

`clear_deal("7D AS KH")` gives the frames of a plain, quick deal, and `write_clip(frames, path)` makes a file of them.
`rendered_deal(cards, seed)` gives timed frames of a deal in any manner, with any pack of `dealing.packs`.
"""

from sweepkeeper.tests.dealing.clear import clear_deal
from sweepkeeper.tests.dealing.files import FRAME_RATE, write_clip
from sweepkeeper.tests.dealing.rendered import rendered_deal

__all__ = ["FRAME_RATE", "clear_deal", "rendered_deal", "write_clip"]
