"""`sweepkeeper score` and `teach`: the scorer and the teaching of packs, with no server."""

import argparse
import json
import re
from pathlib import Path
from typing import Any

from sweepkeeper.cli.arguments import AddCommand, BadInput, read_file
from sweepkeeper.scorer.cards import Card
from sweepkeeper.scorer.games import deck_of
from sweepkeeper.scorer.notation import parse_card, parse_cards
from sweepkeeper.scorer.refusals import Refusal, whole_number
from sweepkeeper.service import camera
from sweepkeeper.vision.packs.pack import teaching_order
from sweepkeeper.web.api.answers import score_data


def add_to(add_command: AddCommand) -> None:
    command = add_command("score", help="score one round")
    command.set_defaults(run=score)
    command.add_argument("--game", required=True)
    command.add_argument("--pile", action="append", required=True, help='one for each side: "AS 7D 10H", or rest')
    command.add_argument("--sweeps", metavar="N,N", help="one number for each side")
    command.add_argument("--rule", action="append", default=[], metavar="NAME=VALUE", help="a house rule")
    command.add_argument("--worth", action="append", default=[], metavar="CATEGORY=POINTS", help="if not the usual")
    command.add_argument("--json", action="store_true")

    command = add_command("teach", help="make a pack file from pictures of its cards")
    command.set_defaults(run=teach_pack)
    command.add_argument("--out", required=True, metavar="FILE")
    many: dict[str, Any] = {"action": "extend", "nargs": "+", "default": []}
    command.add_argument("--card", **many, metavar="CARD=IMAGE", help="a scan or photo of one card")
    layout = "cards laid out in rows, in the order of CARDS; without it, the whole deck: D, H, S, C, each A to K"
    command.add_argument("--layout", **many, metavar="[CARDS=]PHOTO", help=layout)
    command.add_argument("--game", help="whose deck a --layout without CARDS shows (default: all 52 cards)")


def score(options: argparse.Namespace) -> None:
    rules: dict[str, object] = {"worth": dict(_pair(it, "--worth", "CATEGORY=POINTS") for it in options.worth)}
    rules.update(_pair(rule, "--rule", "NAME=VALUE") for rule in options.rule)
    scored = score_data(
        {"game": options.game, "piles": options.pile, "sweeps": _sweeps(options.sweeps), "rules": rules}
    )
    if options.json:
        print(json.dumps(scored))
        return
    for award in scored["awards"]:
        taker = "nobody" if award["side"] is None else f"side {award['side'] + 1} +{award['points']}"
        print(f"{award['category']:<14} {taker:<11} {award['reason']}")
    print("Points:", ", ".join(map(str, scored["points"])))


def _sweeps(text: str | None) -> list[int | None] | None:
    if text is None:
        return None
    sweeps = [whole_number(word, 0, 10**9) for word in re.findall(r"[^\s,;،]+", text)]
    if None in sweeps:
        raise BadInput(f"--sweeps takes a whole number for each side, like 1,0, not {text!r}.")
    return sweeps


def _pair(text: str, flag: str, shape: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise BadInput(f"{flag} takes {shape}, not {text!r}.")
    return name.strip(), value


def teach_pack(options: argparse.Namespace) -> None:
    if not options.card and not options.layout:
        raise BadInput("Give the pack's cards with --card CARD=IMAGE or --layout PHOTO.")
    pictures: dict[Card, bytes] = {}
    for layout in options.layout:
        listed, name = ("", layout) if "=" not in layout or Path(layout).exists() else layout.split("=", 1)
        cards = list(parse_cards(listed)) or teaching_order(deck_of(options.game))
        _each_once([*pictures, *cards])
        pictures |= _pictures(name, cards, laid_out=True)
    singles = [
        (parse_card(card), name) for card, name in (_pair(text, "--card", "CARD=IMAGE") for text in options.card)
    ]
    _each_once([card for card, _name in singles])
    for card, name in singles:  # after the layouts, so that one bad card of a layout can be taken again
        pictures |= _pictures(name, [card], laid_out=False)
    data = camera.teach(pictures).to_bytes()
    try:
        Path(options.out).write_bytes(data)
    except OSError as error:
        raise BadInput(f"The file {options.out} cannot be written: {error.strerror}.") from error
    print(f"Taught {len(pictures)} {'card' if len(pictures) == 1 else 'cards'} into {options.out}.")


def _each_once(cards: list[Card]) -> None:
    for place, card in enumerate(cards):
        if card in cards[:place]:
            raise BadInput(f"{card} is given twice.")


def _pictures(name: str, cards: list[Card], laid_out: bool) -> dict[Card, bytes]:
    try:
        return camera.pictures_in(read_file(name), cards, laid_out)
    except Refusal as error:
        raise BadInput(f"{name}: {error}") from error
