"""Which looks are at one card, and what it is called, on tracks that are made up."""

from dataclasses import replace

import numpy as np
import pytest

from sweepkeeper.scorer.cards import Card
from sweepkeeper.tests.vision.test_counting import portrait, track
from sweepkeeper.vision.faces.designs import DESIGNS, Design
from sweepkeeper.vision.faces.recognise import Recognition
from sweepkeeper.vision.geometry import SQUARE
from sweepkeeper.vision.moving.following import Follower
from sweepkeeper.vision.moving.naming import by_pattern, with_recognition


def seen(code, first, face, **traits):
    one = track(code, first, portrait=portrait(face), was_covered=False, **traits)
    return replace(one, printed=one.cards)


def pictured(one, code):
    cosines = np.array([0.8 * (design == Design("french", Card.of(code))) for design in DESIGNS], np.float32)
    return with_recognition(one, Recognition(SQUARE, cosines, np.ones(8)))


def followed(tracks, looks, is_spread=False):
    follower = Follower(tracks, 900, not is_spread, is_spread)
    follower.follow(looks)
    return list(follower.tracks.values())


@pytest.mark.parametrize(("face", "cards"), [(1, 1), (2, 2)])
def test_an_unread_face_in_the_place_of_the_last_is_another_card_only_if_it_looks_otherwise(face, cards):
    assert len(followed([seen(None, 0, 1)], [seen(None, 0.6, face, lasts=0)])) == cards


def test_a_card_that_was_misread_in_flight_is_the_one_that_landed():
    assert len(followed([seen("9D", 0, 1, lasts=0)], [seen("7D", 0.1, 1, lasts=0)])) == 1


def test_a_heap_that_is_taken_for_a_spread_loses_no_card():
    tracks = [seen("JC", 0, 1, at=3), seen("4S", 0.01, 2)]
    looks = [seen("JC", 0.5, 1, at=3, lasts=0), seen("2D", 0.5, 3, lasts=0)]
    assert [str(one.card) for one in followed(tracks, looks, is_spread=True)] == ["JC", "4S", "2D"]


def test_an_index_on_two_unlike_faces_stays_with_the_one_that_bears_it_out():
    above = pictured(seen("9H", 0, 1, by_index=True, clarity=1.8), "4C")
    own = pictured(seen("9H", 1, 2, by_index=True), "9H")
    _, named = by_pattern([above, own])
    assert [str(one.card) for one in named] == ["4C", "9H"]


def test_of_two_unlike_faces_that_bear_one_index_equally_well_neither_is_believed():
    _, named = by_pattern([seen("JH", 0, 1, by_index=True), seen("JH", 5, 2, by_index=True)])
    assert [one.card for one in named] == [None, None]


@pytest.mark.parametrize(("at", "is_surer"), [(0, False), (0.2, True)])
def test_a_doubtful_index_grows_surer_only_with_a_look_from_another_place(at, is_surer):
    first = seen("KS", 0, 1, lasts=0, certainty=0.84, by_index=True)
    (both,) = followed([first], [seen("KS", 0.2, 1, at=at, lasts=0, certainty=0.84, by_index=True)])
    assert (both.certainty > 0.85) is is_surer
