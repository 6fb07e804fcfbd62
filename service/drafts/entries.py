"""The entries that name no piles: who took each point, or one number a side."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sweepkeeper.scorer import rounds
from sweepkeeper.scorer.awards import Score
from sweepkeeper.scorer.cards import Card
from sweepkeeper.scorer.categories import Category, OneCard, leader
from sweepkeeper.scorer.game import Rules
from sweepkeeper.scorer.inquiry import Inquiry
from sweepkeeper.service.drafts.cards import Cards
from sweepkeeper.service.drafts.draft import Statements, disputed
from sweepkeeper.service.drafts.steps import Count, Mark, Write, all_of
from sweepkeeper.service.drafts.verdicts import find


@dataclass(frozen=True)
class Marked:
    """Cards that were shown to a dispute or for the primiera fill in the points that they settle."""

    rules: Rules
    cards: Cards
    base: rounds.Round | None

    @cached_property
    def _marks(self) -> list[Mark | Count]:
        return [it for it in self.cards.said if isinstance(it, Mark | Count)]

    @cached_property
    def holders(self) -> dict[Card, int]:
        """Who took the settebello is who holds that card."""
        named = {it.id: it.card for it in self.rules.categories if isinstance(it, OneCard)}
        marks = (mark for mark in all_of(Mark, self._marks) if mark.category in named)
        return self.cards.holders | {named[mark.category]: mark.side for mark in marks if mark.side is not None}

    def inquiry(self, category: Category) -> Inquiry:
        return Inquiry.of(category, self.cards.sides, self.holders)

    @cached_property
    def _by_cards(self) -> dict[str, Any]:
        found, cards = dict[str, Any](), self.cards
        for category in (it for it in self.rules.categories if it.asks_who and cards.holders):
            if category in self.rules.majorities:
                suit = self.rules.majorities[category]
                finding = find(self.rules.deck, cards.sides, suit, cards.said, cards.readings)
                verdict = finding.verdict
                # Of more sides, a tie may still score. And all of a suit may win outright, which only counts can say.
                if verdict.settled and not finding.questions and (verdict.side is not None or cards.sides == 2):
                    found[category.id] = list(verdict.counts) if verdict.total in verdict.counts else verdict.side
                continue
            holders = cards.holders if isinstance(category, OneCard) else self.holders
            if (inquiry := Inquiry.of(category, cards.sides, holders)).settled:
                found[category.id] = inquiry.winner
        return found

    @cached_property
    def clashing(self) -> set[str]:
        """The categories on which two phones disagree, or a mark and cards that it did not know of."""
        clashing = {it.category for it in disputed(self._marks) if isinstance(it, Mark | Count)}
        shown = [it for it in self.cards.said if not isinstance(it, Mark | Count)]
        for mark in all_of(Mark, self._marks):
            by_cards = self._by_cards.get(mark.category, mark.side)
            taker = leader(by_cards) if isinstance(by_cards, list) else by_cards
            if taker != mark.side and not all(map(mark.knew, shown)):
                clashing.add(mark.category)
        return clashing

    @cached_property
    def answers(self) -> dict[str, Any]:
        """As the scorer takes a round that was counted by hand, as far as they go."""
        answers = (self.base.to_data()["counted"] if isinstance(self.base, rounds.Counted) else {}) | self._by_cards
        for it in self._marks:
            before = answers.pop(it.category, None)
            counts: list[int | None] = list(before) if isinstance(before, list) else [None] * self.cards.sides
            if isinstance(it, Mark):
                answers[it.category] = it.side
            elif (counts := [*counts[: it.side], it.count, *counts[it.side + 1 :]]).count(None) < len(counts):
                answers[it.category] = counts
        return {it.id: answers[it.id] for it in self.rules.categories if it.id in answers.keys() - self.clashing}

    def contradicts(self, score: Score) -> set[str]:
        """The categories that are marked for another side than this score gives them to."""
        marks = ((award, self.answers.get(award.category, award.side)) for award in score.awards)
        return {award.category for award, mark in marks if not isinstance(mark, list) and mark != award.side}


@dataclass(frozen=True)
class Written:
    """The points include the sweeps that were marked when they were written. A later one adds to them."""

    rules: Rules
    statements: Statements
    sweeps: Sequence[int]
    totals: Sequence[int]  # before the round, on which a sweep's worth may depend
    base: rounds.Round | None

    @cached_property
    def clashing(self) -> set[int]:
        return {it.side for it in all_of(Write, disputed(self.statements))}

    @cached_property
    def numbers(self) -> list[int | None]:
        base = self.base if isinstance(self.base, rounds.Written) else None
        said = [Write(side, count, base.sweeps) for side, count in enumerate(base.written)] if base else []
        numbers: list[int | None] = [None] * len(self.sweeps)
        for it in (*said, *all_of(Write, self.statements)):
            now, then = (self.rules.sweeps.share(made, self.totals)[it.side] for made in (self.sweeps, it.sweeps))
            numbers[it.side] = None if it.count is None or it.side in self.clashing else max(0, it.count + now - then)
        return numbers
