"""Weighs the evidence of a round: how likely each detection is to be each card, and where an unseen card would be."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sweepkeeper.scorer.cards import Card
from sweepkeeper.vision.detections import Detection
from sweepkeeper.vision.inference.evidence import Evidence, Place
from sweepkeeper.vision.inference.poses import outlined, poses_of

Weights = NDArray[np.float64]

# Odds against a plain detection of a card. The miss rates are a little above those of the rendered rounds.
MISSED_IN_PHOTO = 0.02  # a card of a photographed pile that leaves no detection at all
MISSED_IN_FLAWED_PHOTO = 0.05
MISSED_IN_DEAL = 0.002  # a card that arrives and is not read is still a detection
MISSED_IN_TAPS = 0.003
TAPPED_UNSEEN = 0.3  # players mostly tap what the camera missed
AGAIN_IN_PHOTO = 0.1  # another index of a card, which could not be paired with the first
AGAIN_AS_FACE = 0.003  # a card has several indices, but only one face
AGAIN_IN_PILE = 1.0  # photos of one pile may overlap
AGAIN_ELSEWHERE = 0.01  # a neighbour's card at the edge of the frame
OVERRULED = 0.05  # a detection of a card that the players put in another pile
CLUTTERED = 3.0  # for each "not a card" in a photo: a tablecloth that fooled the reader once will do so again
STRAY = 0.1  # a card that is not in this game's deck
OVERSURE = 1e-5  # no reading rules a card out
IN_PILE = 2.0  # a pile holds about half the deck, so a card known to be in it is twice as likely at any place

_SAME_FACE = 0.25  # card widths: two faces this close may be one that was detected twice

MOST_UNSEEN = 6
"""With more cards than this nowhere and no pile taking the rest, the round is still being entered."""


@dataclass(frozen=True)
class Likelihoods:
    """Each detection is one card that no other detection is, or is spare: no card, or one that is counted already."""

    cards: tuple[Card, ...]
    places: tuple[Place, ...]  # the clearest first
    sides: NDArray[np.intp]  # of each detection
    probabilities: Weights  # detection × card, from the picture alone
    weights: Weights  # detection × card
    spare: Weights  # detection
    homes: Weights  # card × side: where it is if no detection is it
    given: dict[Card, int]  # the cards that the players placed themselves
    answered: dict[Place, Card | None]
    unfinished: bool


def likelihoods_of(deck: Collection[Card], evidence: Sequence[Evidence]) -> Likelihoods:
    cards = tuple(deck)
    given, answered = _players_word(cards, evidence)
    seen = [(side, place, detection) for side, pile in enumerate(evidence) for place, detection in pile.detections()]
    seen.sort(key=lambda entry: (entry[1] not in answered, -max(entry[2].probabilities.values(), default=0)))
    places, sides = tuple(place for _, place, _ in seen), np.array([side for side, _, _ in seen], np.intp)
    columns = {card: column for column, card in enumerate(cards)}
    false_alarms = Counter(name for (name, _), card in answered.items() if card is None)
    probabilities, spare = np.zeros((len(seen), len(cards))), np.zeros(len(seen))
    for row, (_, place, detection) in enumerate(seen):
        if place in answered:
            probabilities[row] = [card == answered[place] for card in cards]
        else:
            probabilities[row], spare[row] = _probabilities(detection, columns)
            spare[row] *= CLUTTERED ** min(false_alarms[place[0]], 3)

    removed = np.array([[card in pile.removed for card in cards] for pile in evidence])
    owner = np.array([given.get(card, -1) for card in cards])
    overruled = (owner >= 0) & (owner != sides[:, None])
    spare += (probabilities * np.where(removed[sides], 1, overruled * OVERRULED)).sum(axis=1)
    allowed = probabilities * ~(removed[sides] | overruled)
    spare += _repeats(allowed, places, sides, _separate_faces(evidence, places)) + OVERSURE

    accounted = np.where(owner >= 0, 1, np.minimum(allowed.sum(axis=0), 1)).sum()
    unfinished = _is_unfinished(evidence, len(cards) - accounted)
    homes = np.where(removed.T, OVERSURE**2, [1.0 if unfinished else _missed(pile, evidence) for pile in evidence])
    homes[owner >= 0] = np.eye(len(evidence))[owner[owner >= 0]] * TAPPED_UNSEEN
    unseen = homes.sum(axis=1)
    weights = allowed * IN_PILE / np.maximum(unseen, MISSED_IN_TAPS)
    homes = homes / unseen[:, None]
    return Likelihoods(cards, places, sides, probabilities, weights, spare, homes, given, answered, unfinished)


def _players_word(
    cards: Sequence[Card], evidence: Sequence[Evidence]
) -> tuple[dict[Card, int], dict[Place, Card | None]]:
    """A tap in the grid outranks an answer, as it is the way to correct one."""
    given = {card: side for side, pile in enumerate(evidence) for card in pile.tapped if card in cards}
    answered: dict[Place, Card | None] = {}
    for side, pile in enumerate(evidence):
        own = dict(pile.detections()) if pile.answers else {}
        for (name, number), card in pile.answers.items():
            if (name, number) in own:
                holds = card in cards and card not in pile.removed and card and given.setdefault(card, side) == side
                answered[name, number] = card if holds else None
    return given, answered


def _probabilities(detection: Detection, columns: dict[Card, int]) -> tuple[Weights, float]:
    """The probability of each card of the deck, and the weight of its being none of them."""
    probabilities = np.zeros(len(columns))
    for card, probability in detection.probabilities.items():
        if (column := columns.get(card)) is not None:
            probabilities[column] = probability
    any_card = sum(detection.probabilities.values())
    return probabilities + OVERSURE, max(1 - any_card, 0) + max(any_card - probabilities.sum(), 0) * STRAY


def _separate_faces(evidence: Sequence[Evidence], places: Sequence[Place]) -> NDArray[np.bool_]:
    """For each pair of detections, whether they are faces in different places of one photo."""
    rows = {place: row for row, place in enumerate(places)}
    separate = np.zeros((len(places), len(places)), bool)
    for name, reading in {name: reading for pile in evidence for name, reading in pile.readings.items()}.items():
        if reading.dealt:
            its = [row for (its_name, _), row in rows.items() if its_name == name]
            separate[np.ix_(its, its)] = True
        elif reading.aspect and len(numbers := outlined(reading.detections)) > 1:
            poses = poses_of([reading.detections[number] for number in numbers], reading.aspect)
            its = [rows[name, number] for number in numbers.tolist()]
            separate[np.ix_(its, its)] = (poses.steps() > _SAME_FACE) & ~(poses.is_index[:, None] | poses.is_index)
    return separate


def _repeats(
    probabilities: Weights, places: Sequence[Place], sides: NDArray[np.intp], separate: NDArray[np.bool_]
) -> Weights:
    """The weight of each detection's showing a card that another detection shows too."""
    photos = np.array([name for name, _ in places], str)
    # Within a pile only the less clear of two detections is the repeat, or both could be explained away.
    again = np.tril(
        np.select([separate, photos[:, None] == photos], [AGAIN_AS_FACE, AGAIN_IN_PHOTO], AGAIN_IN_PILE), -1
    )
    again[sides[:, None] != sides] = AGAIN_ELSEWHERE
    return np.asarray((probabilities * np.minimum(again @ probabilities, 1)).sum(axis=1))


def _is_unfinished(evidence: Sequence[Evidence], unseen: float) -> bool:
    if any(not (pile.readings or pile.tapped or pile.rest) for pile in evidence):
        return not any(pile.rest for pile in evidence) and unseen > 0.5
    if any(pile.rest for pile in evidence):
        return False
    return unseen > MOST_UNSEEN or not any(pile.readings for pile in evidence)


def _missed(pile: Evidence, evidence: Sequence[Evidence]) -> float:
    if pile.rest:
        return 1
    if pile.was_dealt:
        return MISSED_IN_DEAL
    if pile.readings:
        return MISSED_IN_FLAWED_PHOTO if all(reading.flaws for reading in pile.readings.values()) else MISSED_IN_PHOTO
    return OVERSURE**2 if any(other.rest for other in evidence) else MISSED_IN_TAPS
