"""Which tracks are cards of the pile, judged from their times, their places and their portraits."""

from dataclasses import replace

import numpy as np
import pytest

from sweepkeeper.scorer.cards import ALL_CARDS, Card
from sweepkeeper.vision.moving.heaps import is_heap, on_a_heap
from sweepkeeper.vision.moving.rhythm import skips_a_beat
from sweepkeeper.vision.moving.spreads import in_a_spread, lie_side_by_side
from sweepkeeper.vision.moving.tally import Tally
from sweepkeeper.vision.moving.tracks import Track

WIDTH = 100


def track(code, first, *, lasts=0.25, at=0j, certainty=0.99, **traits):
    cards = np.array([certainty * (code is not None and card == Card.of(code)) for card in ALL_CARDS], np.float32)
    looks, last = 1 + (lasts > 0), first + lasts
    seen = replace(Track.at(at * WIDTH + 0j, WIDTH + 0j, first), number=round(100 * first) + 1, cards=cards)
    seen = replace(seen, last=last, on_top=last, clarity=1.5, looks=looks, clear_looks=looks)
    seen = replace(seen, has_rested=lasts > 0, was_covered=True)
    return replace(seen, **traits)


def portrait(number):
    """Any two are as unlike as two cards usually are."""
    return 6 * np.eye(48, dtype=np.int8)[number] + 1


def heap(*times):
    return [
        track(f"{rank}S", first, portrait=portrait(at))
        for at, (rank, first) in enumerate(zip("A234567", times, strict=False))
    ]


def counts(extra, others, now=10):
    return extra.number in on_a_heap([*others, extra], now)


@pytest.mark.parametrize("beat", [0.35, 0.5, 1])
def test_a_glimpse_is_a_card_only_if_there_was_time_for_one(beat):
    steady, skipping = heap(*beat * np.arange(5)), heap(*beat * np.array([0, 1, 2, 4, 5]))
    assert not counts(track(None, 2.85 * beat, lasts=0), steady)
    assert counts(track(None, 3 * beat, lasts=0), skipping)


def test_a_pile_with_a_card_that_only_the_rhythm_vouches_for_may_be_miscounted():
    steady, skipping = heap(0, 0.5, 1, 1.5, 2), heap(0, 0.5, 1, 2, 2.5)
    assert not Tally(tracks=tuple(steady), seconds=3).may_be_miscounted
    assert Tally(tracks=(*skipping, track(None, 1.5, lasts=0)), seconds=3).may_be_miscounted


def test_two_glimpses_in_the_time_of_one_card_are_one_card():
    glimpses = [track(None, 1.5, lasts=0), track(None, 1.65, lasts=0)]
    assert len(on_a_heap([*heap(0, 0.5, 1, 2, 2.5), *glimpses], 10)) == 6


def test_a_card_that_is_misread_in_flight_does_not_count_but_one_seen_once_at_rest_does():
    assert not counts(track("6H", 1.4, lasts=0, portrait=portrait(3)), heap(0, 0.5, 1, 1.5, 2))
    assert counts(track("6H", 1.5, lasts=0, certainty=0.85), heap(0, 0.5, 1, 2, 2.5))


def test_a_face_that_is_unlike_its_neighbours_counts_although_there_was_no_time_for_it():
    steady = heap(0, 0.5, 1, 1.5, 2)
    assert on_a_heap([*steady, track("6H", 1.2, lasts=0, portrait=portrait(9))], 10)[121] == 1
    assert on_a_heap([*steady, track(None, 1.26, lasts=0.1, portrait=portrait(9))], 10)[127] == 1
    assert on_a_heap([*steady, track("6H", 1.3, lasts=0, certainty=0.7, portrait=portrait(9))], 10)[131] == 0.5


@pytest.mark.parametrize("pause", [0, 2])
def test_a_card_that_was_seen_only_as_the_next_one_came_is_in_doubt(pause):
    misread = track("6H", pause + 1.4, lasts=0, portrait=portrait(9))
    assert on_a_heap([*heap(0, 0.5, 1, pause + 1.5, pause + 2), misread], 10)[misread.number] == 0.5


def test_a_court_without_a_rank_that_shows_again_while_the_top_card_is_lifted_is_not_sure_to_be_another():
    hearts = np.array([(card.suit == "H" and card.rank in "JQK") / 3 for card in ALL_CARDS], np.float32)
    court, again = (track(None, first, cards=hearts, portrait=portrait(9)) for first in (1.5, 2.7))
    lifted = track("7D", 2, lasts=1.5, portrait=portrait(8))
    presences = on_a_heap([*heap(0, 0.5, 1), court, lifted, again], 10)
    assert (presences[court.number], presences[again.number]) == (1, 0.5)


def test_a_back_counts_only_on_the_heap_where_it_may_be_a_card_that_fell_face_down():
    cards = heap(0, 0.5, 1, 2, 2.5)
    assert counts(track(None, 1.5, back=0.9), cards)
    assert not counts(track("6H", 1.5, at=2j, certainty=0.7, back=0.9), cards)
    assert len(in_a_spread([track("AS", 0), track(None, 0.1, at=2, back=0.9)])) == 1


def test_a_hand_that_passes_over_the_top_card_in_a_pause_adds_none():
    cards = [*heap(0, 0.5, 1), track("7D", 1.5, lasts=3), track("KH", 4.8)]
    assert not counts(track(None, 3, lasts=0), cards)


def test_a_beat_is_skipped_only_while_the_heap_is_out_of_sight():
    assert skips_a_beat(heap(0, 0.5, 1, 3, 3.5))
    assert skips_a_beat(heap(0, 0.33, 0.66, 1.5, 1.83))
    assert not skips_a_beat([*heap(0, 0.5), track("7D", 1, lasts=1.8), track("KH", 3), track("QH", 3.5)])


def test_what_is_too_small_or_lies_elsewhere_is_no_unread_card():
    cards = heap(0, 0.5, 1, 2, 2.5)
    assert not counts(track(None, 1.5, size=WIDTH / 2), cards)
    assert not counts(track(None, 1.5, at=2j), cards)


@pytest.mark.parametrize(("first", "presence"), [(0, None), (0.7, 0.5)])
def test_the_top_of_another_pile_is_left_out_or_doubted_if_it_came_later(first, presence):
    other = track("7D", first, lasts=3, at=2j, was_covered=False)
    assert on_a_heap([other, *heap(0.5, 1, 1.5, 2, 2.5)], 10).get(other.number) == presence


def test_in_a_spread_an_unread_card_counts_if_it_has_a_place_of_its_own():
    row = [replace(one, centre=1.3 * WIDTH * at, was_covered=False) for at, one in enumerate(heap(0, 0.5, 1, 1.5))]
    assert lie_side_by_side(row)
    assert not is_heap(row)
    assert len(in_a_spread([*row, track(None, 2, at=5.2, was_covered=False)])) == 5
    assert len(in_a_spread([*row, track(None, 1.6, at=3.8, was_covered=False, portrait=portrait(3))])) == 4


def test_in_a_spread_a_card_is_not_taken_for_one_that_had_left_its_place():
    assert len(in_a_spread([track("AS", 0, lasts=2, looks=9), track("2S", 3, certainty=0.9)])) == 2


@pytest.mark.parametrize(("at", "looks", "presence"), [(0.1, 2, None), (0.1, 9, 0.5), (1.3, 2, 1)])
def test_in_a_spread_an_index_that_was_misread_on_a_whole_face_is_no_other_card(at, looks, presence):
    face = track("3C", 0, looks=6, clear_looks=6, by_index=True)
    index = track("3S", 1, at=at, looks=looks, clear_looks=0, clarity=0, by_index=True)
    assert in_a_spread([face, index]).get(index.number) == presence


@pytest.mark.parametrize(("clear_looks", "is_doubted"), [(4, False), (0, True)])
def test_a_spread_may_be_miscounted_if_its_cards_were_not_seen_whole(clear_looks, is_doubted):
    row = [
        replace(one, centre=1.3 * WIDTH * at, clear_looks=clear_looks) for at, one in enumerate(heap(0, 0.5, 1, 1.5))
    ]
    tally = Tally(tracks=tuple(row), faces=4)
    assert (len(tally.counted), tally.may_be_miscounted) == (4, is_doubted)
