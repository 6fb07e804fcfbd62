"""One deal's drafts, which every phone at the table shares, and what a batch of steps makes of them.

Nothing here knows of HTTP or SQL. docs/architecture.md explains it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from sweepkeeper.scorer.rounds import Counted, Piles
from sweepkeeper.service.drafts.draft import Draft
from sweepkeeper.service.drafts.proposal import Proposal, Setting
from sweepkeeper.service.drafts.steps import (
    Begin,
    Carry,
    Keep,
    Retract,
    Save,
    Statement,
    Step,
    StepBatch,
    Sweep,
    Way,
    all_of,
)
from sweepkeeper.store import limits

Reply = Literal[
    "stay",  # go on with this draft
    "done",  # the round is on the sheet, or off it, as the player asked
    "changed",  # not saved or kept: another phone has changed it since the player looked
    "unready",  # not saved: it is unfinished, or a question is open
    "blocked",  # not saved: an earlier round is not, or the match is over
    "overtaken",  # another phone has saved or undone it, and this one had nothing to add
    "choose",  # there are two versions of it
]


@dataclass(frozen=True)
class Deal:
    draft: Draft | None = None  # the open one
    closed: Draft | None = None  # the one that was saved, with which a correction starts
    heard: tuple[str, ...] = ()  # the ids of the latest steps
    changed: Mapping[str, int] = field(default_factory=dict)  # when each phone last changed the draft
    was: str | None = None  # by which a step of format 1 may still name it

    def opening(self, setting: Setting) -> Draft:
        """The draft before anything is entered: blank, or the saved round."""
        if (saved := setting.round) is None:
            return Draft((0,) * setting.sheet.sides)
        if self.closed and self.closed.base == saved:
            return self.closed
        way: Way = "tap" if isinstance(saved, Piles) else "marks" if isinstance(saved, Counted) else "numbers"
        return Draft(saved.sweeps, way, (), saved.extra, saved.note, saved, on_base=True)

    def current(self, setting: Setting, late: bool = False) -> Draft:
        """What came late and agrees with the sheet is kept only for more that may come late."""
        saved, opening = setting.round, self.opening(setting)
        draft = _overtaken(self.draft, opening) if self.draft and self.draft.base != saved else self.draft or opening
        return opening if draft.late and not late and Proposal(draft, setting).agrees else draft

    def unheard(self, steps: Sequence[Step]) -> Sequence[Step]:
        """A phone sends in order, so all steps before one that has arrived did too."""
        heard = set(self.heard)
        first = max((at for at, step in enumerate(steps, start=1) if step.id in heard), default=0)
        return list({step.id: step for step in steps[first:]}.values())

    def having_heard(self, steps: Sequence[Step], draft: Draft) -> "Deal":
        """A save is judged afresh each time, so that a phone which lost the answer gets it again."""
        heard = (*self.heard, *(step.id for step in steps if not isinstance(step, Save)))
        return replace(self, draft=draft, heard=heard[-limits.STEPS_A_BATCH :])


@dataclass(frozen=True)
class Outcome:
    deal: Deal
    reply: Reply = "stay"
    saved: Proposal | None = None  # what is to be put on the sheet
    carried: Sequence[Step] = ()  # what is to be given to the following round


def take(deal: Deal, batch: StepBatch, setting: Setting, now: int) -> Outcome:
    """The deal after this batch, and what the phone should be told. `Proposal.action` says what to do next."""
    late, steps = batch.base != setting.base, deal.unheard(batch.steps)
    draft = before = deal.current(setting, late)
    opening = deal.opening(setting)
    choice = next((step for step in steps if isinstance(step, Save | Keep | Carry)), None)
    for step in steps:
        draft = _after_late(draft, step, opening, knew_base=bool(batch.base)) if late else draft.after(step)
    changed = dict(sorted(deal.changed.items(), key=lambda it: it[1])[-limits.PHONES_A_ROUND :])
    if draft != before or all_of(Statement, steps):
        changed["" if batch.readings else batch.phone] = now  # a photo's own phone has not yet seen what it shows
    deal = replace(deal.having_heard(steps, draft), changed=changed) if steps else deal
    if late:
        agreed = not draft.late or Proposal(draft, setting).agrees
        return Outcome(deal, "choose" if batch.steps and not agreed else "done" if choice else "overtaken")
    if choice is None:
        return Outcome(deal)
    if any(at > choice.seen for phone, at in changed.items() if phone != batch.phone or not phone):
        return Outcome(deal, "changed")
    if isinstance(choice, Save):
        return _save(deal, Proposal(draft, setting, choice.way), choice)
    return _give_up(deal, draft, opening, choice, setting) if setting.saved else Outcome(deal)


def _after_late(draft: Draft, step: Step, opening: Draft, knew_base: bool) -> Draft:
    """A second version goes on from the statements that its phone knew, and has everyone's sweeps."""
    if isinstance(step, Begin) and not draft.late:
        return draft
    after, untouched = draft, (draft.statements, draft.on_base) == (opening.statements, opening.on_base)
    if isinstance(step, Statement | Retract) and untouched:
        known = tuple(it for it in draft.statements if step.knew(it))
        after = replace(draft, statements=known, way=step.way or draft.way, on_base=draft.on_base and knew_base)
    after = after.after(step)
    return after if after == draft and not isinstance(step, Statement) else replace(after, late=True)


def _overtaken(draft: Draft, opening: Draft) -> Draft:
    """A program has saved the round meanwhile. A sweep that both have is the same sweep."""
    old = draft.base
    return replace(
        draft if draft.statements else opening,
        sweeps=opening.sweeps if old and draft.sweeps == old.sweeps else tuple(map(max, draft.sweeps, opening.sweeps)),
        extra=opening.extra if draft.extra == (old.extra if old else ()) else draft.extra,
        note=opening.note if draft.note == (old.note if old else "") else draft.note,
        base=opening.base,
        late=True,
        aside=None,
    )


def _save(deal: Deal, proposal: Proposal, save: Save) -> Outcome:
    if not (proposal.round and proposal.may_save(save.anyway)):
        return Outcome(deal, "unready")
    draft, round = proposal.draft, proposal.round
    way, statements = proposal.way or draft.way, draft.entered(proposal.kind)
    closed = Draft(round.sweeps, way, statements, round.extra, round.note, round, draft.on_base)
    return Outcome(replace(deal, draft=None, closed=closed), "done", proposal)


def _give_up(deal: Deal, draft: Draft, opening: Draft, choice: Keep | Carry, setting: Setting) -> Outcome:
    """Keeps the saved round, and drops the other version or sends it on."""
    if isinstance(choice, Keep):
        if not Proposal(opening, setting).agrees:  # its own photos read otherwise now, as after a new answer on pink
            deal = replace(deal, closed=None)
        kept = replace(deal.opening(setting), aside=replace(draft, aside=None, late=True), undoable=True)
        return Outcome(replace(deal, draft=kept), "done")
    extra = enumerate(now - then for now, then in zip(draft.sweeps, opening.sweeps, strict=True))
    sweeps = [Sweep(side, by, id=f"{choice.id}-{side}") for side, by in extra if by > 0 and choice.side in (None, side)]
    if choice.side is None:
        entered = [it for it in draft.statements if it.id not in {old.id for old in opening.statements}]
        return Outcome(replace(deal, draft=None), "done", carried=[*sweeps, *entered])
    draft = draft.after(Sweep(choice.side, -len(sweeps)))
    reply: Reply = "done" if Proposal(draft, setting).agrees else "stay"
    return Outcome(replace(deal, draft=draft), reply, carried=[replace(sweep, by=1) for sweep in sweeps])
