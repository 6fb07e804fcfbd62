"""Chooses what to ask: as few questions as leave little risk that a point is wrong."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sweepkeeper.vision.inference.equivalence import Equivalence, PointsOfPiles
from sweepkeeper.vision.inference.evidence import Evidence, HowMany, Place, Question, WhichCard, WhichPile
from sweepkeeper.vision.inference.likelihoods import Likelihoods
from sweepkeeper.vision.inference.sampling import SPARE, Samples


@dataclass(frozen=True)
class RiskThresholds:
    """How readily the players are asked. Set on rendered rounds, where the true risks are well below the estimates."""

    bearable_risk: float  # of a wrong point in the round
    least_gain: float  # of that risk, which looking at one card must remove to be worth a tap


_ALL_PILES = RiskThresholds(0.003, 0.003)
_WITH_A_REST = RiskThresholds(0.012, 0.04)  # no other pile vouches for a card, so small doubts are many
_NEVER_BEARABLE = 0.12

_MOST_SCORED = 600  # different share-outs of the deck, to bound the time taken
_FEWEST_SAMPLES = 40  # fewer say nothing, and later questions wait for the answers to these
_MOST_OPTIONS = 4
_MOST_COMPARED = 10  # answers to one question: all the cards of a suit
_MOST_TRIED = 16  # of the samples that score otherwise, to find which cards score alike
_CLEAR = 0.5
_PLAIN_DOUBT = 0.25
_WELL_READ = 0.9

Doubt = tuple[Question, NDArray[np.bool_]]
"""A question, and the samples in which its answer is the expected one."""


def questions_for(
    likelihoods: Likelihoods, samples: Samples, best: int, evidence: Sequence[Evidence], points_of: PointsOfPiles
) -> list[Question]:
    if likelihoods.unfinished:
        return plain_doubts(likelihoods, samples, best, points_of)  # the points are not known yet
    wrong, scored = _scores_otherwise(likelihoods, samples, best, points_of)
    thresholds = _WITH_A_REST if any(pile.rest for pile in evidence) else _ALL_PILES
    if not wrong.any():
        return []
    equivalence = _equivalence(likelihoods, samples.sides[[best, *np.flatnonzero(wrong)[:_MOST_TRIED]]], points_of)
    doubts_left = [
        *_which_piles(likelihoods, samples, best, evidence),
        *_which_cards(likelihoods, samples, best, equivalence, thresholds.bearable_risk),
        *_how_manys(samples, best, evidence),
    ]
    doubtful = _doubtful_in_a_deal(likelihoods, evidence)

    def least_gain(question: Question) -> float:
        is_owed = isinstance(question, HowMany) or (isinstance(question, WhichCard) and question.place in doubtful)
        return thresholds.bearable_risk / 2 if is_owed else thresholds.least_gain

    return list(_weightiest_first(doubts_left, wrong, samples.weights * scored, thresholds.bearable_risk, least_gain))


def _doubtful_in_a_deal(likelihoods: Likelihoods, evidence: Sequence[Evidence]) -> set[Place]:
    """So few cards of a deal are in doubt that each is worth a tap, if it matters at all."""
    rows = zip(likelihoods.places, likelihoods.sides, likelihoods.probabilities, strict=True)
    return {place for place, side, cards in rows if evidence[side].was_dealt and cards.max() < _WELL_READ}


def plain_doubts(likelihoods: Likelihoods, samples: Samples, best: int, points_of: PointsOfPiles) -> list[Question]:
    """About every detection that may well be something that scores otherwise in some round; the most doubtful first."""
    equivalence = _equivalence(likelihoods, samples.sides[[best]], points_of)
    doubts = _which_cards(likelihoods, samples, best, equivalence, _PLAIN_DOUBT)
    odds = [(float(np.average(~agrees, weights=samples.weights)), question) for question, agrees in doubts]
    return [question for doubt, question in sorted(odds, key=lambda pair: -pair[0]) if doubt > _PLAIN_DOUBT]


def _equivalence(likelihoods: Likelihoods, likely: NDArray[np.int8], points_of: PointsOfPiles) -> Equivalence:
    return Equivalence(likelihoods.cards, likelihoods.homes.shape[1], points_of, likely)


def _scores_otherwise(
    likelihoods: Likelihoods, samples: Samples, best: int, points_of: PointsOfPiles
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which samples give other points than the best one, and which were scored at all."""
    cards, sides = np.array(likelihoods.cards, object), range(likelihoods.homes.shape[1])

    def points(sample: int) -> tuple[int, ...]:
        return tuple(points_of([frozenset(cards[samples.sides[sample] == side]) for side in sides]))

    rows = np.ascontiguousarray(samples.sides).view(f"V{len(cards)}").ravel()
    _, firsts, kinds = np.unique(rows, return_index=True, return_inverse=True)
    limit = np.sort(firsts)[_MOST_SCORED] if len(firsts) > _MOST_SCORED else len(rows)
    expected = points(best)
    differs = np.array([first < limit and points(first) != expected for first in firsts])
    return differs[kinds], np.arange(len(rows)) < limit


def _weightiest_first(
    doubts: list[Doubt],
    wrong: NDArray[np.bool_],
    weights: NDArray[np.float64],
    bearable_risk: float,
    least_gain: Callable[[Question], float],
) -> Iterator[Question]:
    """Take the question whose expected answer would remove most risk, suppose that answer, and go again."""
    first = True
    while doubts and weights.any() and (first or np.count_nonzero(weights) >= _FEWEST_SAMPLES):
        risk, agreeing = np.average(wrong, weights=weights), np.array([agrees for _, agrees in doubts]) * weights
        if risk <= bearable_risk:
            return
        shares = np.maximum(agreeing.sum(axis=1), 1e-300)
        # Less the sampling error, or a doubt that changes nothing could win by luck.
        error = np.sqrt(risk * (1 - risk) * np.maximum(weights.sum() / shares - 1, 0) / np.count_nonzero(weights))
        gains = risk - agreeing @ wrong / shares - 2 * error
        least = [least_gain(question) for question, _ in doubts]
        gains[gains < least] = 0
        if not gains.any():
            # No one answer clearly helps, as with a card that is quite unread. Ask what most wrong samples turn on.
            gains = (weights - agreeing) @ wrong / weights.sum()
            if not first or (gains.max() < max(least[gains.argmax()], risk / 2) and risk < _NEVER_BEARABLE):
                return
        choice = int(np.argmax(gains >= gains.max() * 0.9))  # of near equals, the kind that is listed first
        weights, first = agreeing[choice], False
        yield doubts.pop(choice)[0]


def _which_cards(
    likelihoods: Likelihoods, samples: Samples, best: int, equivalence: Equivalence, slight: float
) -> Iterator[Doubt]:
    """An answer that scores like the expected one counts as expected. A `slight` doubt is left as it is."""
    for row, place in enumerate(likelihoods.places):
        identities, side = samples.identities[:, row], int(likelihoods.sides[row])
        agrees = identities == identities[best]
        if place not in likelihoods.answered and not agrees.all():
            votes = np.bincount(identities - SPARE, samples.weights, len(likelihoods.cards) + 1)[1:]
            odds = votes / samples.weights.sum() + 0.1 * likelihoods.probabilities[row]
            ranked = [column for column in np.argsort(-odds)[:_MOST_OPTIONS] if odds[column] > 1e-3 * odds.max()]
            if (expected := int(identities[best])) != SPARE:
                for column in np.argsort(-votes)[: min(np.count_nonzero(votes), _MOST_COMPARED)].tolist():
                    if np.average(~agrees, weights=samples.weights) <= slight:
                        break
                    if column != expected and equivalence.alike(expected, column):
                        agrees = agrees | (identities == column)
            if not agrees.all():
                yield WhichCard(side, place, tuple(likelihoods.cards[column] for column in ranked)), agrees


def _which_piles(
    likelihoods: Likelihoods, samples: Samples, best: int, evidence: Sequence[Evidence]
) -> Iterator[Doubt]:
    """For cards seen in two piles, and for cards seen in none unless a pile takes the rest."""
    for column, card in enumerate(likelihoods.cards):
        sides, rows = samples.sides[:, column], np.flatnonzero(likelihoods.probabilities[:, column] > _CLEAR)
        contested = len(set(likelihoods.sides[rows])) > 1
        lost = column not in samples.identities[best] and not any(pile.rest for pile in evidence)
        if (contested or lost) and card not in likelihoods.given:
            order = np.argsort(-np.bincount(sides, samples.weights, len(evidence)), kind="stable")
            places = tuple(likelihoods.places[row] for row in rows)
            yield WhichPile(card, tuple(order.tolist()), places), sides == sides[best]


def _how_manys(samples: Samples, best: int, evidence: Sequence[Evidence]) -> Iterator[Doubt]:
    """Counting takes longer than a tap, so it is only asked for where nothing else shows a missed card."""
    if any(pile.rest for pile in evidence):
        for side, pile in enumerate(evidence):
            if pile.readings and not pile.was_dealt and not pile.rest and pile.count is None:
                counts = (samples.sides == side).sum(axis=1)
                yield HowMany(side, int(counts[best])), counts == counts[best]
