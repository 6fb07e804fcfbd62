"""Asking who has a card, until the primiera or the barmila is settled."""

import random

import pytest

from sweepkeeper.scorer.cards import Card, card_set
from sweepkeeper.scorer.categories import leader
from sweepkeeper.scorer.games import rules_for
from sweepkeeper.scorer.inquiry import Inquiry

PRIMIERA, BARMILA = (rules_for(game).categories[3] for game in ("scopa", "chkobba"))
JUST_ADDED_UP = rules_for("scopa", {"primiera_needs_all_suits": False}).categories[3]


def inquiry(category, *piles):
    holders = {Card.of(code): side for side, pile in enumerate(piles) for code in pile.split()}
    return Inquiry.of(category, len(piles), holders)


def wanted(category, *piles):
    return {str(card) for card in inquiry(category, *piles).wanted()}


@pytest.mark.parametrize("category", [PRIMIERA, BARMILA])
def test_the_sevens_are_asked_first_and_all_four_settle_it(category):
    assert wanted(category, "", "") == {"7D", "7H", "7S", "7C"}
    assert (inquiry(category, "", "7D 7H 7S 7C").winner, wanted(category, "", "7D 7H 7S 7C")) == (1, set())


def test_the_sixes_of_a_barmila_are_asked_only_if_the_sevens_are_level():
    assert inquiry(BARMILA, "7D 7H 7S", "").winner == 0
    assert wanted(BARMILA, "7D 7H", "7S 7C") == {"6D", "6H", "6S", "6C"}
    level = inquiry(BARMILA, "7D 7H 6D 6H", "7S 7C 6S 6C")
    assert (level.settled, level.winner) == (True, None)


def test_a_suit_in_which_both_sides_have_shown_their_best_is_not_asked_again():
    assert wanted(PRIMIERA, "7D 7H 6S 6D 6C", "7S 7C 6H") == set()
    assert wanted(PRIMIERA, "7D 7H 6S 6D", "7S 7C 6H 6C") == {"AD", "AC"}


def test_three_sevens_do_not_win_for_a_side_that_may_lack_the_fourth_suit():
    assert wanted(PRIMIERA, "7D 7H 7S 6D 6H 6S", "7C 6C AD AH AS") == {"AC"}
    assert inquiry(PRIMIERA, "7D 7H 7S 6D 6H 6S AC", "7C 6C").winner == 0


@pytest.mark.parametrize("category", [PRIMIERA, JUST_ADDED_UP, BARMILA])
@pytest.mark.parametrize("sides", [2, 3, 6])
def test_the_answers_always_lead_to_the_true_winner_long_before_the_deck_is_through(category, sides):
    rng, asked = random.Random(sides), []
    for _ in range(25):
        luck = [rng.random() + 0.2 for _ in range(sides)]
        truth = {card: rng.choices(range(sides), luck)[0] for card in rules_for("scopa").deck}
        known = {}
        while cards := Inquiry.of(category, sides, known).wanted():
            known[cards[0]] = truth[cards[0]]
        tallies = [category.tally(card_set(card for card in truth if truth[card] == side)) for side in range(sides)]
        found = Inquiry.of(category, sides, known)
        assert (found.settled, found.winner) == (True, leader(tallies))
        asked.append(len(known))
    assert sum(asked) / len(asked) < {2: 11, 3: 17, 6: 26}[sides]
