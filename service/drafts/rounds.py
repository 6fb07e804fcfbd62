"""Finds the round that a batch of steps was made for, and keeps what `deal.take` makes of it.

Phones name a round by its deal: its place among all that the match has had, undone ones too. So the next one's name is
known without asking, and no save or undo changes it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sweepkeeper.scorer.cards import Card
from sweepkeeper.scorer.refusals import N_, Refusal
from sweepkeeper.service import matches, pink
from sweepkeeper.service.drafts import legacy, stored
from sweepkeeper.service.drafts.deal import Deal, Outcome, Reply, take
from sweepkeeper.service.drafts.draft import Draft
from sweepkeeper.service.drafts.photos import Readings
from sweepkeeper.service.drafts.proposal import Proposal, Setting
from sweepkeeper.service.drafts.steps import Save, StepBatch
from sweepkeeper.store import limits, records
from sweepkeeper.store.errors import NotFound
from sweepkeeper.store.records import Change, Entry, StoredMatch
from sweepkeeper.store.store import Store


@dataclass(frozen=True)
class OpenRound:
    match: StoredMatch
    deal_number: int
    serial: int | None  # None until it is saved
    row: records.Draft | None
    deal: Deal
    setting: Setting
    readings: Readings  # as the camera saw them, whichever colour is pink

    @cached_property
    def draft(self) -> Draft:
        return self.deal.current(self.setting)

    @property
    def as_saved(self) -> Proposal:
        return Proposal(self.deal.opening(self.setting), self.setting)

    @cached_property
    def unsaved(self) -> bool:
        """Whether the sheet lacks something of it."""
        return self.setting.saved is None or not (self.deal.draft is None or Proposal(self.draft, self.setting).agrees)


class Rounds:
    """Every round that a match has had, and those not yet saved, at one moment. Opening one writes nothing."""

    def __init__(self, store: Store, match: StoredMatch) -> None:
        self.store, self.match, self.sheet = store, match, matches.sheet_of(match)
        self.history = store.matches.history(match)
        self._on_sheet = {saved.serial: saved.entry for saved in match.rounds}
        self._entries = {it.serial: it.before for it in self.history if it.after is None} | self._on_sheet
        self.serials = sorted(self._entries)
        self.first_unsaved = len(self.serials) + 1

    @cached_property
    def _pending(self) -> dict[int, records.Draft]:
        return {deal: row for row in self.store.drafts.pending(self.match) if (deal := self._deal_of(row))}

    @property
    def in_play(self) -> int:
        """A phone may have played on from a round that could not be saved yet."""
        return max([self.first_unsaved, *self._pending])

    @property
    def last_undo(self) -> Change | None:
        """An undo after which nothing else has happened, and which can therefore be taken back."""
        return next((it for it in self.history[-1:] if it.after is None and it.version == self.match.version), None)

    def deal_of(self, serial: int) -> int:
        if serial not in self._entries:
            raise NotFound("round")
        return self.serials.index(serial) + 1

    def following(self, deal: int) -> int | None:
        later = (at for at, serial in enumerate(self.serials, start=1) if at > deal and serial in self._on_sheet)
        return next(later, None if self.sheet.finished else self.first_unsaved)

    def number(self, deal: int) -> int:
        """An undone round has that which it would have if it were put back."""
        return deal - sum(serial not in self._on_sheet for serial in self.serials[: deal - 1])

    def open(self, deal: int = 0, new: Readings | None = None) -> OpenRound:
        """Without a deal, the round in play."""
        match, deal = self.match, deal or self.in_play
        if deal > self.first_unsaved + limits.ROUNDS_AHEAD:
            raise NotFound("round")
        serial = self.serials[deal - 1] if deal < self.first_unsaved else None
        row = self._pending.get(deal)
        if row is None and serial:
            rows = self.store.drafts.in_slots(match, [f"deal-{deal}", *legacy.slots(self.serials, deal)])
            row = min((row for row in rows if self._deal_of(row) == deal), key=_is_legacy, default=None)
        readings = {**stored.readings_of(self.store, row), **(new or {})}
        setting = Setting(
            self.sheet,
            self.number(deal),
            self._entries[serial] if serial else None,
            undone=bool(serial) and serial not in self._on_sheet,
            readings=pink.as_the_players_say(match, readings),
            pink_unasked=frozenset(name for name, it in readings.items() if pink.colours_to_confirm(match, [it])),
        )
        kept = deal_in(row, setting)
        grounds = kept.opening(setting).statements
        return OpenRound(match, deal, serial, row, kept, replace(setting, grounds=grounds), readings)

    def unsaved(self) -> list[OpenRound]:
        """The rounds before the one in play of which the sheet lacks something."""
        deals = sorted({*self._pending, *range(self.first_unsaved, self.in_play)} - {self.in_play})
        return [opened for opened in map(self.open, deals) if opened.unsaved]

    def todays(self, sent: Mapping[str, Any], in_dispute: bool = False) -> dict[str, Any]:
        """A batch that a page of an earlier release made."""
        opened = self.open(self._deal_of(legacy.row_meant(sent, self.store.drafts.in_slots(self.match, None))) or 0)
        document = opened.row.document if opened.row else {}
        return legacy.batch_of(sent, document, opened.draft, opened.setting, in_dispute) | {"deal": opened.deal_number}

    def _deal_of(self, row: records.Draft) -> int | None:
        return legacy.deal_of(row, self.serials) if _is_legacy(row) else int(str(row.slot).removeprefix("deal-"))


def _is_legacy(row: records.Draft) -> bool:
    return bool(row.document["format"] < stored.FORMAT)


def deal_in(row: records.Draft | None, setting: Setting) -> Deal:
    if row is None:
        return Deal()
    return legacy.converted(row.document, setting) if _is_legacy(row) else stored.deal_of(row.document)


@dataclass(frozen=True)
class Received:
    rounds: Rounds
    deal: int
    reply: Reply


def receive(store: Store, link: str, batch: StepBatch) -> Received:
    """Most batches are a phone's wish to be brought up to date, and those take no lock."""
    if not batch.steps:
        return Received(Rounds(store, store.matches.get(link)), batch.deal, "stay")
    with store.transaction():
        rounds = _locked(store, store.matches.get(link))
        now, opened = rounds.match.revision + 1, rounds.open(batch.deal, batch.readings)
        # A round cannot go on the sheet before the one before it, or after the win.
        blocked = not opened.serial and (opened.deal_number > rounds.first_unsaved or rounds.sheet.finished)
        steps = [replace(it, at=now, phone=batch.phone) for it in batch.steps if not (blocked and isinstance(it, Save))]
        outcome = take(opened.deal, replace(batch, steps=steps), opened.setting, now)
        if outcome.carried:
            _carry(rounds, opened, outcome)
        if outcome.saved:
            _put_on_sheet(rounds, opened, outcome.saved)
        _keep(store, opened, outcome.deal, batch.readings)
    reply = "blocked" if len(steps) < len(batch.steps) else outcome.reply
    return Received(Rounds(store, store.matches.get(link)), opened.deal_number, reply)


def save_sent_round(
    store: Store, match: StoredMatch, number: int, entry: Entry, version: int | None
) -> tuple[StoredMatch, matches.SaveResult]:
    """For a program. Whatever the phones had entered for the round is weighed against it now, and not at each look."""
    with store.transaction():
        match, result = matches.save_round(store, match, number, entry, version=version)
        if result != "unchanged" and store.drafts.pending(match):
            rounds = Rounds(store, match)
            if (opened := rounds.open(rounds.deal_of(match.rounds[number - 1].serial))).deal.draft:
                _keep(store, opened, replace(opened.deal, draft=opened.deal.current(opened.setting, late=True)))
        return match, result


def undo(store: Store, match: StoredMatch, serial: int) -> None:
    """Takes a round off the sheet, if it is still on it. Entering the last one again starts with its sweeps."""
    with store.transaction():
        rounds = _locked(store, match)
        undone, in_play = rounds.open(rounds.deal_of(serial)), rounds.open(rounds.first_unsaved)
        if undone.setting.undone or not undone.setting.saved:
            return
        matches.undo_round(store, match, undone.setting.number)
        sweeps, under_way = undone.setting.saved.round.sweeps, in_play.draft.begun or any(in_play.draft.sweeps)
        if undone.setting.number == len(rounds.match.rounds) and any(sweeps) and not (under_way or undone.unsaved):
            _keep(store, in_play, replace(in_play.deal, draft=replace(in_play.draft, sweeps=sweeps, again=True)))


def put_back(store: Store, match: StoredMatch, serial: int) -> None:
    """Takes back an undo."""
    with store.transaction():
        rounds = _locked(store, match)
        if not (undone := rounds.open(rounds.deal_of(serial))).setting.undone:
            return
        if not (rounds.last_undo and rounds.last_undo.serial == serial):
            raise Refusal("conflict", N_("The match has moved on since that round was undone. Enter it again."))
        _reinstate(rounds, undone)


def choose_pink(store: Store, match: StoredMatch, suit: str) -> None:
    """A saved round that was photographed under another answer gets a second version, for the players to confirm."""
    with store.transaction():
        rounds = Rounds(store, store.matches.change_setup(match, replace(store.matches.lock(match).setup, pink=suit)))
        for opened in (rounds.open(rounds.deal_of(saved.serial)) for saved in rounds.match.rounds):
            if opened.readings and not opened.unsaved:
                _keep(store, opened, replace(opened.deal, draft=opened.draft))


def _locked(store: Store, match: StoredMatch) -> Rounds:
    return Rounds(store, store.matches.lock(match))


def _keep(store: Store, opened: OpenRound, deal: Deal, new: Readings | None = None) -> None:
    pending = deal.draft is not None and replace(opened, deal=deal).unsaved
    draft_id = store.drafts.put(opened.match, opened.row, f"deal-{opened.deal_number}", stored.deal_data(deal), pending)
    stored.keep_readings(store, draft_id, deal, opened.readings, new or {})


def _reinstate(rounds: Rounds, undone: OpenRound) -> None:
    assert undone.serial and undone.setting.saved
    round, in_play = undone.setting.saved.round, rounds.open(rounds.first_unsaved)
    rounds.store.matches.reinstate(rounds.match, undone.serial, _crops(undone.as_saved))
    if in_play.draft.again and rounds.following(undone.deal_number) in (None, in_play.deal_number):
        sweeps = tuple(max(0, now - its) for now, its in zip(in_play.draft.sweeps, round.sweeps, strict=True))
        _keep(rounds.store, in_play, replace(in_play.deal, draft=replace(in_play.draft, sweeps=sweeps, again=False)))


def _crops(proposal: Proposal) -> dict[Card, bytes]:
    places = proposal.cards.places if proposal.kind == "cards" else {}
    return {card: proposal.cards.crop(place) for card, place in places.items()}


def _put_on_sheet(rounds: Rounds, opened: OpenRound, proposal: Proposal) -> None:
    assert proposal.entry
    store, match = rounds.store, opened.match
    if opened.setting.undone:
        _reinstate(rounds, opened)
        match = store.matches.get(match.link)
    version = match.version if opened.serial else None
    matches.save_round(store, match, opened.setting.number, proposal.entry, _crops(proposal), version)
    if not opened.serial:
        matches.follow_pattern(store, match, (photo.reading.pattern for photo in proposal.cards.photos.values()))


def _carry(rounds: Rounds, source: OpenRound, outcome: Outcome) -> None:
    if (deal := rounds.following(source.deal_number)) is None:
        raise Refusal("match-over", N_("This match is over. Correct or undo a round, or start a rematch."))
    readings = {it.id: source.readings[it.id] for it in outcome.carried if it.id in source.readings}
    opened = rounds.open(deal, readings)
    carried = take(opened.deal, StepBatch(steps=outcome.carried), opened.setting, rounds.match.revision + 1)
    _keep(rounds.store, opened, carried.deal, readings)
