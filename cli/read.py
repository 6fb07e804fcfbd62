"""`sweepkeeper read`. It imports no more than it needs, as starting is much of the time that a short clip takes."""

import argparse
import json
from collections.abc import Collection
from typing import Any

from sweepkeeper.cli.arguments import AddCommand, BadInput, complain, opened, read_file, read_rest
from sweepkeeper.scorer.cards import Card
from sweepkeeper.scorer.games import deck_of
from sweepkeeper.scorer.refusals import Refusal, whole_number
from sweepkeeper.service import camera, clips
from sweepkeeper.store import limits
from sweepkeeper.vision import containers
from sweepkeeper.vision.detections import PhotoReading
from sweepkeeper.vision.inference.summary import summarise
from sweepkeeper.vision.packs.pack import MAX_PACK_BYTES, Pack

CLIP_BYTES = 400 * limits.MB  # about a minute of 4K


def add_to(add_command: AddCommand) -> None:
    command = add_command("read", help="name the cards in photos, or in clips of a pile being dealt")
    command.set_defaults(run=read)
    command.add_argument("photos", nargs="+", metavar="PHOTO", help="a photo or a clip")
    command.add_argument("--game", help="expect only this game's deck")
    command.add_argument("--pack", metavar="FILE", help="a pack that `teach` made")
    command.add_argument("--piles", metavar="N", help="each photo shows this many piles: say which each card is in")
    command.add_argument("--json", action="store_true", help="one line a photo")


def read(options: argparse.Namespace) -> int:
    """A bad photo does not stop the others, but the exit status is then 2."""
    deck, piles = deck_of(options.game), _piles(options.piles)
    pack = Pack.from_bytes(read_file(options.pack, MAX_PACK_BYTES)) if options.pack else None
    status = 0
    for name in options.photos:
        reading = {"photo": name, **_reading(name, deck, pack, piles)}
        if "error" in reading:
            complain(reading["error"] if name in reading["error"] else f"{name}: {reading['error']}")
            status = 2
        if options.json:
            print(json.dumps(reading), flush=True)
        elif "error" not in reading:
            print(f"{name}: {_in_words(reading, piles)}", flush=True)
    return status


def _piles(text: str | None) -> int | None:
    if text is None:
        return None
    if (piles := whole_number(text, 1, limits.SIDES)) is None:
        raise BadInput(f"--piles takes a whole number from 1 to {limits.SIDES}, not {text!r}.")
    return piles


def _reading(name: str, deck: Collection[Card], pack: Pack | None, piles: int | None) -> dict[str, Any]:
    try:
        return summarise(_look(name, pack, piles), deck, piles).to_data()
    except (BadInput, Refusal) as error:
        return {"error": str(error)}


def _look(name: str, pack: Pack | None, piles: int | None) -> PhotoReading:
    with opened(name) as file:
        head = file.read(containers.HEAD_BYTES)
        if is_clip := containers.is_clip(head):
            clips.refuse_piles(piles)
        data = read_rest(file, head, CLIP_BYTES if is_clip else limits.UPLOAD_BYTES)
    return clips.look(data, pack) if is_clip else camera.look(data, pack)


def _in_words(reading: dict[str, Any], piles: int | None) -> str:
    def listed(pile: int) -> str:
        cards = (card for card in reading["cards"] if card.get("pile", 0) == pile)
        return " ".join(card["card"] + ("" if card["sure"] else "?") for card in cards) or "-"

    cards = " | ".join(map(listed, range(piles or 1))) if reading["cards"] else ""
    notes = ([f"{reading['unread']} seen but not read"] if reading["unread"] else []) + reading["flaws"]
    return (cards or "no cards found") + (f" ({', '.join(notes)})" if notes else "")
