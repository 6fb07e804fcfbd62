"""Formats 1 and 2, in which a draft was a log of steps. Only this module knows their drafts and unsent steps."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sweepkeeper.scorer.calculators import Shown, worked_answers, workings
from sweepkeeper.scorer.cards import Card
from sweepkeeper.scorer.rounds import stored_round
from sweepkeeper.service.drafts.deal import Deal
from sweepkeeper.service.drafts.draft import Draft
from sweepkeeper.service.drafts.photos import photos_of
from sweepkeeper.service.drafts.proposal import Proposal, Setting
from sweepkeeper.service.drafts.steps import Begin, Mark, step_of
from sweepkeeper.store import limits
from sweepkeeper.store.records import Draft as Row

Data = Mapping[str, Any]

_WAYS = {"cards": "tap", "counted": "marks", "written": "numbers"}
_ABOUT_CARDS = ("tap", "untap", "remove", "photo", "split", "owner", "move", "answer", "count", "rest")
_WAY_OF = dict.fromkeys(_ABOUT_CARDS, "tap") | {"who": "marks", "number": "marks", "show": "marks", "write": "numbers"}
_RENAMED = {"who": "mark", "number": "count", "count": "finish", "move": "owner", "clear": "retract", "way": "begin"}
_SAME_FIELDS = ("side", "card", "name", "index", "indexes", "category", "count", "by", "text")


def slots(serials: Sequence[int], deal: int) -> list[str]:
    """Where a deal's draft may be: after the round before it, under its own serial, or in the one slot for play."""
    before = [f"after-{serial}" for serial in (0, *serials)[deal - 1 : deal]]
    return [*before, *(f"round-{serial}" for serial in serials[deal - 1 : deal]), "next"]


def deal_of(row: Row, serials: Sequence[int]) -> int | None:
    if row.slot == "next":
        return 1 + sum(serial <= row.document["after"] for serial in serials)
    return next((deal for deal in range(len(serials) + 1, 0, -1) if row.slot in slots(serials, deal)), None)


def row_meant(sent: Data, rows: Sequence[Row]) -> Row:
    """A batch named its round by that round's slot, or in format 1 by the id that its draft had or had had."""
    named = (row for row in rows if sent["key"] in (row.id, row.document.get("was") or row.id))
    return next(named, Row("", {"format": 2, "after": 2**62}, 0, str(sent["key"])))


def converted(document: Data, setting: Setting) -> Deal:
    """The first steps of a log came to the saved round. An undone one had lent its sweeps to the round in play."""
    log, settled = [{"id": None, **step} for step in document["log"]], document.get("saved", 0)
    closed, draft = _replayed(document, log[:settled], setting), _replayed(document, log, setting)
    base = None
    if document.get("round"):
        base = setting.round if document.get("lent") else stored_round(document["round"])
    if base:
        sweeps = zip(base.sweeps, draft.sweeps, closed.sweeps, strict=True)
        draft = replace(draft, sweeps=tuple(max(0, saved + now - then) for saved, now, then in sweeps))
        draft = replace(draft, base=base, late=bool(document.get("rival")))
        closed = replace(closed, sweeps=base.sweeps, extra=base.extra, note=base.note, base=base, aside=None)
    holds = base and Proposal(closed, replace(setting, grounds=closed.statements)).round == setting.round
    heard = tuple(step["id"] for step in log if step["id"])[-limits.STEPS_A_BATCH :]
    return Deal(draft if len(log) > settled else None, closed if holds else None, heard, {"": 0}, document.get("was"))


def _standing(log: Sequence[Data]) -> list[Data]:
    """The steps that no later one strikes out. Their times end at 0, before any of today's."""
    stand, undone, reset, cleared = list[Data](), set(), len(log), len(log)
    for at, step in reversed(list(enumerate(log))):
        if at >= reset or step["id"] in undone or (at >= cleared and step["do"] in (*_WAY_OF, "way", "clear")):
            continue
        if step["do"] == "undo":
            undone.add(step["name"])
        elif step["do"] == "reset":
            reset = step["since"]
        elif step["do"] == "clear":
            cleared = step.get("since", 0)
        else:
            stand.append({**step, "at": at + 1 - len(log)})
    return stand[::-1]


def _replayed(document: Data, log: Sequence[Data], setting: Setting) -> Draft:
    """Steps without an id were invented to stand for a saved round, which is now held as it is."""
    stand, in_dispute, is_first = _standing(log), "dispute" in document, document["format"] == 1
    entered = [step for step in stand if step["do"] in _WAY_OF]
    invented = [step for step in entered if not step["id"] and step["do"] != "split"]
    own = [step for step in stand if step["do"] != "way" and step not in invented]
    draft = Draft((0,) * setting.sheet.sides)
    finishes = [] if in_dispute else _finishes(own)[: setting.sheet.sides - is_first]  # the last one stayed the rest
    for data in (*_steps(own, {}, in_dispute), *finishes):
        suit = {"suit": document.get("rest_of_suit")} if data["do"] == "rest" else {}
        draft = draft.after(step_of({"seen": data["at"] - 1, **data, **suit}))
    for category, side in _calculated(own, setting).items():
        draft = draft.after(Mark(category, side, id=category, way="marks"))
    ways: list[Any] = [_WAYS[step["way"]] for step in reversed(stand) if step["do"] == "way"]
    ways += [_WAY_OF[step["do"]] for step in (reversed(entered) if is_first else entered)]
    if ways and not in_dispute:
        by_camera = ways[0] == "tap" and any(step["do"] == "photo" for step in own)
        draft = draft.after(Begin(way="camera" if by_camera else ways[0]))
    again = any(str(step["id"]).startswith("undo-") for step in stand)
    return replace(draft, again=again, undoable=False, on_base=bool(invented))


def _calculated(steps: Sequence[Data], setting: Setting) -> dict[str, Any]:
    """The primiera was worked out from each side's best card in each suit, which today's questions would not accept."""
    shown: dict[str, list[Shown]] = {}
    for step in steps:
        if step["do"] == "show":
            card = step["card"] and Card.of(step["card"])
            shown.setdefault(step["category"], []).append(Shown(step["side"], step["suit"], card))
        elif "category" in step:
            shown.pop(step["category"], None)
    return worked_answers(setting.sheet.rules, workings(setting.sheet.rules, setting.sheet.sides, shown).values())


def _steps(old: Sequence[Data], piles: dict[str, list[list[int]]], in_dispute: bool) -> Iterator[Data]:
    """`piles` has the detections of each pile, by photo."""
    owners: dict[str, object] = {}
    for step in old:
        do, name, side = str(step.get("do")), str(step.get("name")), step.get("side")
        way = None if in_dispute or step.get("in_dispute") else _WAYS.get(str(step.get("way"))) or _WAY_OF.get(do)
        stamp = {"id": step.get("id") or "old", "way": way, "at": step.get("at", 0)}
        if do == "photo" and side is None:
            yield {**stamp, "do": "retract", "ids": [name]}
        elif do in ("photo", "split"):
            if layout := "at" in step and step.get("layout"):
                piles[name] = [[at for at, it in enumerate(layout) if it[0] == pile] for pile in range(6)]
            told = {"height": step.get("height"), "several": do == "split", "whose": side, "read": True}
            yield {**stamp, "do": "photo", "name": name, **told}
        elif do == "owner":
            if before := owners.get(f"{name} {side}"):  # giving a side another pile took its first one away
                yield {**stamp, "do": "retract", "id": f"r{before}"[:32], "ids": [before]}
            owners[f"{name} {side}"] = stamp["id"]
            for indexes in (its for pile, its in enumerate(piles.get(name, ())) if pile == step.get("pile")):
                yield {**stamp, "do": "owner", "name": name, "indexes": indexes, "side": side}
        elif do in ("untap", "remove", "show"):
            if step.get("card"):
                yield {**stamp, "do": "tap", "side": side, "card": step["card"], "held": do == "show"}
        else:
            yield {**stamp, **{it: step[it] for it in _SAME_FIELDS if it in step}, "do": _RENAMED.get(do, do)}


def _finishes(old: Sequence[Data]) -> list[Data]:
    """A pile left a rest as soon as it was begun, so it counts as finished."""
    begun: dict[str, Data] = {}
    for step in old:
        do, subject = step.get("do"), str(step.get("card") or step.get("name"))
        begins = step.get("side") is not None and not (step.get("moved") or step.get("in_dispute"))
        if do == "clear":
            begun.clear()
        elif do in ("tap", "untap", "remove", "photo", "split"):
            begun.pop(subject, None)
        if do in ("tap", "photo") and begins:
            stamp = {"id": f"f{step.get('id')}"[:32], "way": "tap", "at": step.get("at", 0)}
            begun[subject] = {**stamp, "do": "finish", "side": step["side"]}
    return list({str(finish["side"]): finish for finish in begun.values()}.values())


def batch_of(sent: Data, document: Data, draft: Draft, setting: Setting, in_dispute: bool) -> dict[str, Any]:
    """The batch as a phone would send it today. It is checked afterwards, like any other."""
    known, old = sent.get("known") or 0, sent.get("steps") or []
    if not (isinstance(known, int) and isinstance(old, list) and all(isinstance(step, dict) for step in old)):
        return {"steps": None}
    photos = photos_of(draft.statements, setting.readings, len(setting.sheet.rules.deck), setting.sheet.sides)
    old = [{name: it for name, it in step.items() if name != "at"} for step in old]
    steps = list(_steps(old, {it.photo.name: it.piles for it in photos}, in_dispute))
    steps += [] if in_dispute else _finishes(old)
    if sent.get("save"):
        way = _WAYS.get(str(sent.get("way")))
        steps.append({"do": "save", "id": "save", "way": way, "anyway": way == "tap"})
    seen = min(0, known - len(document.get("log", ())))
    late = not sent.get("settled") or known < document.get("saved", 0)
    steps = [{**step, "seen": seen} for step in steps]
    return {"base": "" if late else setting.base, "steps": steps, "phone": sent.get("phone", "old")}
