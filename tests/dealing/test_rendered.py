"""The renderer is what the reader is measured with, so it must show what it says that it shows."""

import numpy as np
import pytest

from sweepkeeper.scorer.cards import ALL_CARDS, Card
from sweepkeeper.tests.dealing import rendered_deal
from sweepkeeper.tests.dealing.packs import Faces
from sweepkeeper.tests.dealing.player import cards_shown
from sweepkeeper.tests.dealing.variety import KINDS
from sweepkeeper.vision.detections import Detection, PhotoReading

CHANNELS = {"AD": 0, "AH": 1, "AS": 2}
PLAIN = Faces("plain", lambda card: np.full((160, 100, 3), 250 * np.eye(3)[CHANNELS.get(str(card), 0)], np.uint8), 1.15)
SMALL = {"shape": (360, 640), "rate": 15, "pace": 3}


def test_a_seed_gives_the_same_frames_each_time_and_another_seed_gives_others():
    first, again, other = (list(rendered_deal("AD", seed, PLAIN, **SMALL)) for seed in (1, 1, 2))
    assert all(np.array_equal(one[1], two[1]) for one, two in zip(first, again, strict=True))
    assert not np.array_equal(first[0][1], other[0][1])


@pytest.mark.parametrize("gesture", KINDS["gesture"])
def test_each_card_is_in_the_middle_of_the_picture_when_it_has_landed(gesture):
    fixed = {"heap": "neat", "table": "black", "light": "even", "drops": "none", "habit": "none", "distance": "near"}
    deal = rendered_deal("AD AH AS", 3, PLAIN, gesture=gesture, **SMALL, **fixed)
    frames = list(deal)
    assert [card for _, card in deal.landings] == [Card.of(code) for code in CHANNELS]
    for landed, card in deal.landings:
        frame = next(frame for seconds, frame in frames if seconds >= landed)
        assert frame[290:350, 150:210].mean(axis=(0, 1)).argmax() == CHANNELS[str(card)]


@pytest.mark.parametrize("habit", ["lays twice", "squares"])
def test_a_habit_takes_time_and_adds_no_card(habit):
    plain, habitual = (rendered_deal("AD AH", 4, PLAIN, gesture="dealt", habit=it, **SMALL) for it in ("none", habit))
    assert len(list(habitual)) > len(list(plain)) + 5
    assert len(habitual.landings) == 2


def reading_of(*codes):
    """A code that is None stands for a card that arrived and was not read."""
    unread = dict.fromkeys(ALL_CARDS, 1 / 60)
    return PhotoReading(tuple(Detection((), {Card.of(code): 0.99} if code else unread, b"") for code in codes))


@pytest.mark.parametrize(
    ("read", "said"),
    [
        (["AD", None, "AS"], ["AD", "AH", "AS"]),
        (["AD", "2H", "AS"], ["AD", "AH", "AS"]),
        (["AD", "AS", None], ["AD", "AS", None]),
        (["AD", "AD", "AH", "AS"], ["AD", None, "AH", "AS"]),
    ],
)
def test_the_simulated_player_names_a_doubtful_card_only_where_one_was_dealt(read, said):
    deal = rendered_deal("AD AH AS", 0, PLAIN, gesture="dealt", other=[])
    assert cards_shown(reading_of(*read), deal) == [code and Card.of(code) for code in said]
