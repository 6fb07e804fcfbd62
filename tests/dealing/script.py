"""A deal as a row of beats, each of which says where everything is as its time goes by."""

from bisect import bisect_right

import numpy as np

from sweepkeeper.tests.dealing.space import Moment, Placed


def eased(start, end, share):
    return start + (end - start) * share * share * (3 - 2 * share)


class Script:
    def __init__(self):
        self.seconds, self.landings, self._starts, self._beats = 0.0, [], [], []

    def play(self, seconds, lying, cards=(), hands=(), aim=((0, 0), (0, 0))):
        """Each of `cards` is a card and the poses that it goes from and to. Each of `hands` is such a pair of poses."""
        self._starts.append(self.seconds)
        self._beats.append((seconds, tuple(lying), list(cards), list(hands), np.array(aim, float)))
        self.seconds += seconds

    @property
    def aims(self):
        """Each place that the phone is carried to."""
        return np.concatenate([aim for *_, aim in self._beats])

    def land(self, card):
        self.landings.append((self.seconds, card))

    def around(self, seconds, shutter):
        """The moments at which a frame's shutter opens and closes. Both hold the same things."""
        number = bisect_right(self._starts, seconds) - 1
        length, lying, cards, hands, aim = self._beats[number]
        return [
            Moment(
                lying,
                [Placed(card, _carried(start, end, share)) for card, start, end in cards],
                [_carried(start, end, share) for start, end in hands],
                eased(*aim, share),
            )
            for share in np.clip((seconds - self._starts[number] - np.array([shutter, 0])) / length, 0, 1)
        ]


def _carried(start, end, share):
    """What goes far is lifted on its way."""
    at = eased(start, end, share)
    at[2] += min(0.08 * np.hypot(*(end - start)[:2]), 0.15) * np.sin(np.pi * share)
    return at
