"""What the players have entered for a round or a dispute, as a value, and what each step makes of it."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from sweepkeeper.scorer.rounds import Round
from sweepkeeper.service.drafts.steps import (
    KINDS,
    Begin,
    EntryKind,
    Extra,
    Finish,
    Note,
    Owner,
    Photo,
    Retract,
    Statement,
    Step,
    Sweep,
    Tap,
    Undo,
    Way,
    Write,
    all_of,
)
from sweepkeeper.store import limits
from sweepkeeper.store.values import within

Statements = tuple[Statement, ...]


@dataclass(frozen=True)
class Draft:
    sweeps: tuple[int, ...]
    way: Way | None = None
    statements: Statements = ()  # only those that stand, so a draft does not grow with use
    extra: tuple[int, ...] = ()
    note: str = ""
    base: Round | None = None  # the saved round that it corrects
    on_base: bool = False  # that round's own entry holds wherever no statement says otherwise
    late: bool = False  # it was made without knowing of that round
    again: bool = False  # it began with the sweeps of the undone round before it
    aside: "Draft | None" = None  # as it was before something was last taken off
    undoable: bool = False  # and nothing has been stated since

    def entered(self, kind: EntryKind) -> Statements:
        """The statements of this kind of entry. What a dispute found belongs to every kind."""
        return tuple(it for it in self.statements if KINDS.get(it.way, kind) == kind)

    @property
    def begun(self) -> bool:
        return bool(self.statements or any(self.extra) or self.note)

    def after(self, step: Step) -> "Draft":
        if (getattr(step, "side", None) or 0) >= len(self.sweeps):
            return self
        match step:
            case Statement():
                return replace(self, statements=self._with(step), way=self.way or step.way, undoable=False)
            case Sweep(side, by):
                return replace(self, sweeps=_with_number(self.sweeps, side, max(0, self.sweeps[side] + by)))
            case Extra(side, count):
                extra = _with_number(self.extra or (0,) * len(self.sweeps), side, count or 0)
                return replace(self, extra=extra if any(extra) else ())
            case Note(text):  # a phone may have cut an emoji in half
                return replace(self, note=text.encode(errors="ignore").decode())
            case Begin() if step.way:
                return self._in_way(step)
            case Retract():
                return self._without(step)
            case Undo() if self.aside:
                return self._brought_back(self.aside, step)
        return self

    def _with(self, new: Statement) -> Statements:
        photos = {photo.name: photo for photo in all_of(Photo, self.statements)}
        if isinstance(new, Photo) and (old := photos.get(new.name)):
            again = replace(old, several=new.several, whose=new.whose)
            return tuple(again if it is old else it for it in self.statements)
        if getattr(new, "name", None) not in (None, *photos) and not (isinstance(new, Photo) and new.read):
            return self.statements  # its photo is gone
        if isinstance(new, Finish) and new.count is None and any(new.subjects & it.subjects for it in self.statements):
            return self.statements  # with its count, if it has one
        new = replace(new, sweeps=self.sweeps) if isinstance(new, Write) else new
        subjects = new.subjects
        stand = (*(old for old in self.statements if subjects.isdisjoint(old.subjects) or not new.knew(old)), new)
        within("statements", limits.STATEMENTS, len(stand))
        # A pile that has lost its last card, as when it was tapped under the wrong name, is not finished any more.
        emptied = set() if photos else _tapped_sides(self.statements) - _tapped_sides(stand)
        return tuple(it for it in stand if not (isinstance(it, Finish) and it.side in emptied))

    def _in_way(self, step: Step) -> "Draft":
        """What was entered in another kind of way is set aside, and comes back if that way is chosen again."""
        kind = KINDS[step.way]
        kept = tuple(it for it in self.statements if KINDS.get(it.way, kind) == kind or not step.knew(it))
        same_kind = KINDS.get(self.way, kind) == kind
        if len(kept) == len(self.statements) and same_kind:
            return replace(self, way=step.way)
        earlier = self.aside if self.aside and not same_kind and KINDS.get(self.aside.way) == kind else None
        changed = self._set_aside(kept) if len(kept) < len(self.statements) or self.on_base else self
        changed = replace(changed, way=step.way, on_base=self.on_base and same_kind)
        if earlier is None:
            return changed
        back = _merged(earlier.entered(kind), kept)
        return replace(changed, statements=back, on_base=earlier.on_base, undoable=changed.aside is not earlier)

    def _without(self, step: Retract) -> "Draft":
        if not step.ids:
            return replace(self._set_aside([it for it in self.statements if not step.knew(it)]), on_base=False)
        photos = {photo.name for photo in all_of(Photo, self.statements) if photo.id in step.ids}
        gone = [it for it in self.statements if it.id in step.ids or getattr(it, "name", None) in photos]
        reopened = {owner.side for owner in all_of(Owner, gone)}
        gone += [finish for finish in all_of(Finish, self.statements) if finish.side in reopened]
        kept = tuple(it for it in self.statements if it not in gone)
        return self._set_aside(kept) if photos else replace(self, statements=kept)

    def _set_aside(self, kept: Iterable[Statement]) -> "Draft":
        return replace(self, statements=tuple(kept), aside=replace(self, aside=None), undoable=True)

    def _brought_back(self, aside: "Draft", step: Undo) -> "Draft":
        if aside.late and not self.late:  # a second version, with its own sweeps and remarks
            return aside
        if aside.way and KINDS[aside.way] != KINDS.get(self.way):
            return self._in_way(replace(step, way=aside.way))
        back = _merged(aside.statements, self.statements)
        return replace(self, way=aside.way, statements=back, on_base=aside.on_base, aside=None, undoable=False)


def _tapped_sides(statements: Statements) -> set[int]:
    return {tap.side for tap in all_of(Tap, statements) if tap.held}


def _merged(earlier: Statements, later: Statements) -> Statements:
    return (*(it for it in earlier if it not in later), *later)


def _with_number(numbers: Sequence[int], side: int, number: int) -> tuple[int, ...]:
    return tuple(number if each == side else old for each, old in enumerate(numbers))


def disputed(statements: Sequence[Statement]) -> list[Statement]:
    """Those on whose subject another phone, not knowing of them, said otherwise. The subject is open again."""
    said: dict[Hashable, list[Statement]] = {}
    for statement in statements:
        for subject in statement.subjects:
            said.setdefault(subject, []).append(statement)
    clashes = (its for its in said.values() if any(replace(it, way=its[0].way) != its[0] for it in its[1:]))
    return [statement for clash in clashes for statement in clash]
