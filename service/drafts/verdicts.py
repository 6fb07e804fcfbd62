"""What the cards of a draft say about one suit, or about the number of cards, however few have been entered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from sweepkeeper.scorer.cards import Card, Deck
from sweepkeeper.scorer.dispute import Verdict, dispute, most
from sweepkeeper.service.drafts.cards import Cards
from sweepkeeper.service.drafts.draft import Statements
from sweepkeeper.service.drafts.photos import Readings, cards_shown
from sweepkeeper.service.drafts.questions import Question
from sweepkeeper.service.drafts.steps import Photo, Rest, Tap, all_of
from sweepkeeper.vision.detections import PhotoReading
from sweepkeeper.vision.inference.evidence import WhichCard

_most = cache(most)  # the same function each time, so that an unchanged dispute is not worked out again
_DEALING = "being dealt"  # no phone can give a photo this name
_NEGLIGIBLE = 0.02  # a card that is less likely than this to be of the suit, or not to be, is not asked about


@dataclass(frozen=True)
class Finding:
    cards: Cards
    verdict: Verdict
    questions: Sequence[Question]  # those that could change it


def find(deck: Deck, sides: int, suit: str | None, statements: Statements, readings: Readings) -> Finding:
    """The grid shows one suit, so a tapped pile is whole in that suit alone. A photographed one is whole in all."""
    tapped = {tap.side for tap in all_of(Tap, statements)}
    of_other_suits = [it for it in all_of(Rest, statements) if it.suit not in (None, suit) and tapped - {it.side}]
    said = tuple(it for it in statements if it not in of_other_suits)
    cards = Cards(deck, sides, said, readings, _most(deck, suit), leaves_a_rest=False)

    def verdict(doubted: set[Card]) -> Verdict:
        known = [
            [card for card in pile - doubted if cards.basis[card] != "assumed" or side == cards.rest]
            for side, pile in enumerate(cards.piles)
        ]
        return dispute(deck, suit, known)

    if cards.rest is not None:  # then the questions are already those that could change it
        return Finding(cards, verdict(set()), cards.questions)
    questions = [question for question in cards.questions if _bears_on(question, cards, suit)]
    sure = verdict({card for question in questions for card in cards.cards_in(question)})
    if sure.settled:
        return Finding(cards, sure, cards.about_photos)
    return Finding(cards, verdict(set()), questions)


def settled_by(deck: Deck, so_far: Finding, dealing: PhotoReading) -> tuple[int, Verdict] | None:
    """The verdict, if the first cards of a pile that is being dealt settle it, and the side that stands for that pile.

    Nobody has said yet whose it is, so it is taken for a side that has shown nothing.
    """
    cards, before = so_far.cards, so_far.verdict
    side = next((side for side in cards.waiting if side not in cards.holders.values()), None)
    shown = {card for card in cards_shown(dealing) if before.suit in (None, card.suit)}
    if side is None or len(shown) + sum(before.counts) < before.needed or not shown:
        return None
    # Unfinished, it is like a photo of a part of a pile, and leaves no rest.
    photo = Photo(_DEALING, several=False, whose=side, at=max((it.at for it in cards.said), default=0) + 1)
    readings = {**cards.readings, _DEALING: replace(dealing, dealt=False, aspect=None)}
    said = (*(it for it in cards.said if not isinstance(it, Rest)), photo)
    finding = find(deck, cards.sides, before.suit, said, readings)
    return (side, finding.verdict) if finding.verdict.settled and not finding.questions else None


def _bears_on(question: Question, cards: Cards, suit: str | None) -> bool:
    """Which club a card is does not change how many clubs there are, unless it may be one that is counted already."""
    if not isinstance(question, WhichCard):
        return True
    name, index = question.place
    probabilities = cards.readings[name].detections[index].probabilities
    of_suit = sum(probability for card, probability in probabilities.items() if suit in (None, card.suit))
    placings = cards.resolution.placings
    counted = any(card in placings and placings[card].place != question.place for card in question.options)
    return of_suit > _NEGLIGIBLE and (of_suit < 1 - _NEGLIGIBLE or counted)
