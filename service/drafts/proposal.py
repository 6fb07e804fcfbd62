"""A draft as the round that it would be saved as, and what the players should do next.

Whether a round is checked, and whether two versions of it agree, is decided here alone.
"""

import hashlib
import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from sweepkeeper.scorer.awards import Score
from sweepkeeper.scorer.calculators import has_calculator
from sweepkeeper.scorer.inquiry import Inquiry
from sweepkeeper.scorer.match import Match
from sweepkeeper.scorer.refusals import Refusal
from sweepkeeper.scorer.rounds import Counted, Piles, Round, enter_round, with_remarks
from sweepkeeper.scorer.rounds import Written as WrittenRound
from sweepkeeper.service.drafts.cards import Cards
from sweepkeeper.service.drafts.draft import Draft, Statements
from sweepkeeper.service.drafts.entries import Marked, Written
from sweepkeeper.service.drafts.photos import Readings
from sweepkeeper.service.drafts.questions import Doubt, Plain, Question, Retaken
from sweepkeeper.service.drafts.steps import KINDS, EntryKind, Rest, Way, all_of
from sweepkeeper.store.records import Entry

SMALLEST_CAPTURE = 2
_UNFINISHED = ("cards-in-no-pile", "not-counted", "bad-written")  # the scorer's refusals of what is only not there yet

Action = Literal[
    "enter",  # go on with the entry
    "answer",  # the first question
    "finish",  # say that the photographed piles are whole, so that the last side can take the rest
    "mend",  # what the scorer refuses
    "save",
    "keep",  # the saved round: this version came late, and is no better founded
]


@dataclass(frozen=True)
class Setting:
    """All that it takes, besides the draft, to say what a round comes to."""

    sheet: Match
    number: int
    saved: Entry | None = None
    undone: bool = False
    grounds: Statements = ()  # what the saved round was made from
    readings: Readings = field(default_factory=dict)
    pink_unasked: frozenset[str] = frozenset()  # the photos whose colours the players have yet to confirm

    @property
    def round(self) -> Round | None:
        return self.saved.round if self.saved else None

    @property
    def base(self) -> str:
        """A name for what is saved, by which a phone says what it knew."""
        told = self.saved and json.dumps([self.saved.round.to_data(), self.undone])
        return hashlib.sha256(told.encode()).hexdigest()[:12] if told else ""


@dataclass(frozen=True)
class Proposal:
    draft: Draft
    setting: Setting
    way: Way | None = None  # that of the phone which asks

    @property
    def kind(self) -> EntryKind:
        return KINDS.get(self.way or self.draft.way, "cards")

    @property
    def _base(self) -> Entry | None:
        return self.setting.saved if self.draft.on_base else None

    @cached_property
    def cards(self) -> Cards:
        rules, by_cards = self.setting.sheet.rules, self.kind == "cards"
        said = tuple(it for it in self.draft.entered(self.kind) if it.way or not isinstance(it, Rest))
        base = self._base if by_cards else None
        return Cards(rules.deck, self.setting.sheet.sides, said, self.setting.readings, rules.stakes, base, by_cards)

    @cached_property
    def marked(self) -> Marked:
        cards = replace(self.cards, said=self.draft.entered("marked"), base=None, leaves_a_rest=False)
        return Marked(self.setting.sheet.rules, cards, self.setting.round if self._base else None)

    @cached_property
    def written(self) -> Written:
        sheet, base = self.setting.sheet, self.setting.round if self._base else None
        return Written(sheet.rules, self.draft.entered("written"), self.draft.sweeps, self.totals_before, base)

    @property
    def totals_before(self) -> tuple[int, ...]:
        sheet = self.setting.sheet
        return (sheet.opening, *sheet.running)[min(self.setting.number - 1, len(sheet.running))]

    @cached_property
    def _judged(self) -> Round | Refusal:
        """A new remark leaves a saved round as it was, also where the house rules have changed since."""
        draft, sheet, old = self.draft, self.setting.sheet, self.setting.round
        remarks = {"extra": draft.extra or None, "note": draft.note}
        untouched = old and (draft.statements, draft.sweeps) == (self.setting.grounds, old.sweeps)
        try:
            if isinstance(old, Counted) and untouched and self.kind == "marked" and (draft.statements or self._base):
                return with_remarks(old, remarks)
            sweeps = draft.sweeps if sheet.rules.sweeps.each else None
            round = enter_round(sheet.rules, {**self._entered(), **remarks, "sweeps": sweeps}, sheet.sides)
        except Refusal as refusal:
            return refusal
        return replace(round, sweeps=old.sweeps) if old and sweeps is None else round

    def _entered(self) -> dict[str, object]:
        if self.kind == "cards":
            return {"piles": list(self.cards.piles)}
        return {"counted": self.marked.answers} if self.kind == "marked" else {"written": self.written.numbers}

    @property
    def round(self) -> Round | None:
        return None if isinstance(self._judged, Refusal) else self._judged

    @property
    def refusal(self) -> Refusal | None:
        return self._judged if isinstance(self._judged, Refusal) and self._judged.code not in _UNFINISHED else None

    @cached_property
    def score(self) -> Score | None:
        return self._score_of(self.round) if self.round else None

    def _score_of(self, round: Round) -> Score:
        return self.setting.sheet.preview(round, self.setting.number)

    @property
    def totals(self) -> tuple[int, ...]:
        """Those that saving it will give."""
        sheet, at = self.setting.sheet, self.setting.number - 1
        if self.round is None:
            return sheet.totals
        later = sheet.rounds[at + (self.setting.saved is not None and not self.setting.undone) :]
        return replace(sheet, rounds=(*sheet.rounds[:at], self.round, *later)).totals

    @cached_property
    def inquiry(self) -> Inquiry | None:
        """Into the game's primiera or barmila, if it has one."""
        return next(map(self.marked.inquiry, filter(has_calculator, self.setting.sheet.rules.categories)), None)

    @cached_property
    def questions(self) -> list[Question]:
        asked: list[Question] = [Plain("other-way", way=way) for way in self._other_ways()]
        round, sheet = self.round, self.setting.sheet
        if isinstance(round, WrittenRound) and round.written != getattr(self.setting.round, "written", None):
            return asked + [Plain("unlikely")] * (sum(round.written) not in sheet.rules.usual_points(sheet.sides))
        if self.kind != "cards":
            return asked
        cards = self.cards
        asked += [Plain("pink")] * bool(self.setting.pink_unasked & cards.photos.keys()) + list(cards.questions)
        if cards.unplaced:
            return asked + [Plain("leftover")] * (not cards.waiting or bool(cards.from_sheet))
        odd = (side for side, pile in enumerate(cards.piles) if len(pile) < SMALLEST_CAPTURE)
        return asked + [Plain("odd-pile", side) for side in odd if cards.finished.get(side) is None]

    def _other_ways(self) -> list[Way]:
        """Those in which another phone entered something that does not agree with this round."""
        ways = {KINDS[it.way]: it.way for it in self.draft.statements if it.way and KINDS[it.way] != self.kind}
        return [way for way in ways.values() if self.round and not replace(self, way=way).fits(self.round)]

    @cached_property
    def entry(self) -> Entry | None:
        if not isinstance(self.round, Piles):
            return Entry(self.round) if self.round else None
        still = self._base and self._base.unsure and self.round.piles == getattr(self._base.round, "piles", None)
        unsure = bool(self.questions or (still and self.cards.from_sheet))
        return Entry(self.round, self.cards.basis, self.cards.checked and not unsure, unsure)

    @cached_property
    def action(self) -> Action:
        saved = self.setting.saved
        if saved and self.draft.late and not (self.entry and _footing(self.entry) > _footing(saved)):
            return "keep"
        if self.questions:
            return "answer"
        if self.round is None:
            return "mend" if self.refusal else "enter"
        return "finish" if self.kind == "cards" and self.finishes else "save"

    @property
    def finishes(self) -> list[dict[str, object]]:
        """The steps that finish the photographed piles, where another side is to take the rest."""
        cards = self.cards
        leans = cards.rest is not None and "assumed" in cards.basis.values() and not all_of(Rest, cards.statements)
        return [{"do": "finish", "side": side} for side in sorted(cards.photographed - cards.finished.keys()) if leans]

    def may_save(self, anyway: bool) -> bool:
        """A player may pass over any question that they have seen, except which of two entries counts."""
        is_open = self.questions or self.action == "finish"
        return bool(self.round) and (anyway or not is_open) and not self._other_ways()

    @cached_property
    def agrees(self) -> bool:
        """With the saved round, as far as the draft goes."""
        old, draft = self.setting.round, self.draft
        same = old and (draft.sweeps, draft.extra, " ".join(draft.note.split())) == (old.sweeps, old.extra, old.note)
        return bool(old and same and self.fits(old) and not self._other_ways())

    @property
    def differing(self) -> list[str]:
        """The categories that the saved round gives otherwise, where no moved cards show it."""
        old = self.setting.round
        if not old or isinstance(old, WrittenRound) or (self.kind != "marked" and not isinstance(old, Counted)):
            return []
        then = self._score_of(old)
        names = {it[0] for it in _won(self.score) ^ _won(then)} if self.score else self.marked.contradicts(then)
        return [it.id for it in self.setting.sheet.rules.categories if it.id in names and self.kind != "written"]

    def fits(self, round: Round) -> bool:
        """Whether the entry, finished or not, could be of this round."""
        score = self._score_of(replace(round, extra=()))
        if self.kind == "cards" and any(isinstance(it, Doubt | Retaken) for it in self.cards.questions):
            return False
        if self.kind == "written":
            return all(it in (None, right) for it, right in zip(self.written.numbers, score.points, strict=True))
        if self.kind == "cards" and isinstance(round, Piles):
            return self.cards.could_be(round.piles) if self.cards.unplaced else self.cards.piles == round.piles
        if self.round:
            own = self._score_of(replace(self.round, extra=()))
            return own.points == score.points if isinstance(round, WrittenRound) else _won(own) == _won(score)
        if self.kind == "marked":
            return not (self.refusal or self.marked.contradicts(score))
        if self.cards.about_photos:  # nothing can be compared until its piles have names
            return False
        takers = {award.category: award.side for award in score.awards if award.side is not None}
        decided = (it for it in self.setting.sheet.rules.categories if it.asks_who and it.id in takers)
        return all(Inquiry.of(it, len(round.sweeps), self.cards.holders).may_win(takers[it.id]) for it in decided)


def _won(score: Score) -> set[tuple[str, int | None, int]]:
    return {(award.category, award.side, award.points) for award in score.awards if award.points}


def _footing(entry: Entry) -> tuple[bool, bool, int]:
    """How well founded a round is: without open questions, checked, and on how many cards that somebody saw."""
    cards = sum(map(len, entry.round.piles)) if isinstance(entry.round, Piles) else 0
    return not entry.unsure, entry.checked, cards - len(entry.cards_by("assumed"))
