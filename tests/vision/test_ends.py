"""The shipped network on the top card of a heap, whose outline is rough and whose indices cannot be trusted alone."""

import cv2
import numpy as np
import pytest

from sweepkeeper.scorer.cards import ALL_CARDS, Card
from sweepkeeper.tests.dealing import packs
from sweepkeeper.tests.vision.packs import printed
from sweepkeeper.vision.geometry import frame
from sweepkeeper.vision.moving.ends import read_ends
from sweepkeeper.vision.pyramid import ImagePyramid

SIZE, PLACE = (140, 200), np.array([120, 100])
OUTLINE = frame(*SIZE) + PLACE


def heap(top, beneath=None):
    """The index of the card beneath peeps out beside the top card's."""
    table = np.full((400, 380, 3), (60, 110, 40), np.uint8)
    for face, (left, up) in ((beneath, PLACE - (24, 4)), (top, PLACE)):
        if face is not None:
            card = cv2.resize(face, SIZE, interpolation=cv2.INTER_AREA)
            table[up : up + SIZE[1], left : left + SIZE[0]] = cv2.rectangle(card, (0, 0), SIZE, (170, 170, 170))
    return table


def indexed(code):
    return packs.indexed_pack(1).picture(Card.of(code))


@pytest.mark.parametrize("code", ["AS", "6H", "9H", "10C", "JD", "KS"])
def test_the_top_card_is_read_although_a_thumb_is_on_one_index_and_another_cards_peeps_out(code):
    table = cv2.circle(heap(indexed(code), indexed("3D")), (PLACE + SIZE - 14).tolist(), 30, (110, 140, 200), -1)
    cards, _ = read_ends(ImagePyramid(table), OUTLINE, [])
    assert str(ALL_CARDS[cards.argmax()]) == code


@pytest.mark.parametrize("design", [printed.french, printed.numeral], ids=["no indices", "numerals"])
def test_a_face_without_indices_is_given_no_name(design):
    cards, _ = read_ends(ImagePyramid(heap(design(Card.of("7D")))), OUTLINE, [])
    assert cards.sum() < 0.1


def test_a_rough_outline_is_corrected():
    _, quad = read_ends(ImagePyramid(heap(indexed("8S"))), OUTLINE + np.array([9, -8]), [])
    assert np.abs(quad - OUTLINE).max() < 4
