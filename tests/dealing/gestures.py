"""The ways in which a player shows a pile to the phone. Each writes a script."""

import numpy as np

from sweepkeeper.tests.dealing.script import Script
from sweepkeeper.tests.dealing.space import FACE_DOWN, Placed, pose, towards

ENTRIES = {"right": 0, "bottom": np.pi / 2, "left": np.pi, "top": -np.pi / 2}
SCATTER = {"neat": (0.015, 0.03), "usual": (0.06, 0.16), "loose": (0.15, 0.5)}  # of a card's place and its angle
QUICKEST = 0.28  # seconds from one card to the next
OUT_OF_SIGHT = 5


class Player:
    def __init__(self, rng, variety, pack):
        self.rng, self.variety, self.pack, self.script = rng, variety, pack, Script()
        self.arm = ENTRIES[variety.entry] + rng.uniform(-0.6, 0.6)
        self.heading = self.arm + np.pi / 2 + rng.gauss(0, 0.3) + np.pi / 2 * rng.happens(0.3)
        self.handed = rng.choice((-1, 1))
        self.hold = rng.uniform(0.2, 0.42)  # how far from a card's middle the thumb lies
        self.lying = []

    def next_gap(self):
        return max(self.rng.scale(0.78, 1.28) / self.variety.pace, QUICKEST)

    def next_pause(self):
        return self.rng.uniform(0.7, 2.5) if self.variety.habit == "pauses" and self.rng.happens(0.15) else 0

    def near(self, at, scatter=None):
        """A pose about there."""
        place, angle = SCATTER[self.variety.heap] if scatter is None else scatter
        off = [np.clip(self.rng.gauss(0, spread), -2 * spread, 2 * spread) for spread in (place, place, angle)]
        return at + pose(off[:2], angle=off[2])

    def holding(self, at, turn=0):
        """A hand on a card at this pose."""
        return pose(at[:2] + self.hold * towards(self.arm + turn), at[2] + 0.03, self.arm + turn / 2)

    def gone(self, at):
        return at + pose(OUT_OF_SIGHT * towards(self.arm))

    def lay_other_pile(self, cards, place):
        if self.variety.other != "none":
            at = pose(place, angle=self.rng.uniform(0, np.pi), flip=FACE_DOWN * (self.variety.other == "face down"))
            self.lying += [Placed(card, self.near(at, SCATTER["usual"])) for card in cards[-5:]]

    def beside(self, low, high):
        return self.rng.uniform(low, high) * towards(self.arm - self.handed * self.rng.uniform(1.7, 3.1))


class Dealer(Player):
    """Lays the cards on a heap, from a packet in the other hand or from a pile on the table."""

    def show(self, cards, other):
        rng, gesture = self.rng, self.variety.gesture
        self.lay_other_pile(other, self.beside(1.3, 1.6))
        self.table, self.lying = self.lying, []
        reach, z = (rng.uniform(1.15, 1.45), 0) if gesture == "turned" else (rng.uniform(1.4, 2.2), 0.15)
        flip = 0 if gesture == "dealt face up" else FACE_DOWN * self.handed
        self.source = pose(reach * towards(self.arm + 0.35 * self.handed), z, self.heading, flip)
        self.under = self.near(self.source, SCATTER["neat"])
        self.left, self.hand = list(cards), self.gone(self.holding(self.source))
        self.throw = rng.choice((0, 0.05, 0.25))  # how far a card slides after it is let go
        habitual = rng.sample(range(len(cards)), min(len(cards), rng.randint(1, 2)))
        self._reach(rng.uniform(0.3, 1), self.hand)
        self._reach(0.4, self.holding(self.source))
        for number in range(len(cards)):
            gap = self.next_gap()
            self._lay(self.left.pop(0), self.source, min(0.55 * gap, 0.4))
            self.script.land(cards[number])
            self._reach(min(0.4 * gap, 0.35), self.holding(self.source))
            self._reach(gap - min(0.55 * gap, 0.4) - min(0.4 * gap, 0.35) + self.next_pause(), self.hand)
            if number in habitual and self.variety.habit == "lays twice":
                self._lay_again()
            if number in habitual and self.variety.habit == "squares":
                self._square()
        self._reach(0.4, self.gone(self.hand))
        self._reach(rng.uniform(0.3, 1), self.hand)
        return self.script

    def _play(self, seconds, cards, hand, other_hands=()):
        under = zip(self.left[:2], (self.source, self.under), strict=False)
        packet = [(card, at, at) for card, at in under][::-1]
        if self.left and self.variety.gesture != "turned" and not other_hands:
            other_hands = [(self.holding(self.source, turn=self.handed),) * 2]
        self.script.play(seconds, self.table + self.lying, packet + cards, [*other_hands, (self.hand, hand)])
        self.hand = hand

    def _reach(self, seconds, hand):
        self._play(seconds, [], hand)

    def _lay(self, card, start, seconds):
        end = self.near(pose(angle=self.heading))
        let_go = end + pose(self.throw * towards(self.arm), 0.2 * self.throw, self.rng.gauss(0, self.throw / 2))
        self._play(0.8 * seconds, [(card, start, let_go)], self.holding(let_go))
        self._play(0.2 * seconds, [(card, let_go, end)], self.hand)
        self.lying.append(Placed(card, end))

    def _lay_again(self):
        card, at = self.lying[-1]
        self._reach(0.3, self.holding(at))
        self.lying.pop()
        lifted = at + pose(self.rng.uniform(0.6, 2.2) * towards(self.arm), 0.2, self.rng.gauss(0, 0.3))
        self._play(0.35, [(card, at, lifted)], self.holding(lifted))
        self._play(self.rng.uniform(0.1, 0.5), [(card, lifted, lifted)], self.hand)
        self._lay(card, lifted, 0.35)
        self._reach(0.3, self.holding(self.source))

    def _square(self):
        middle = self.near(pose(angle=self.heading), SCATTER["usual"])
        wide, close = (
            [pose(middle[:2] + out * towards(self.arm + turn), 0.03, self.arm + turn / 2) for turn in (1.3, -1.3)]
            for out in (0.7, 0.3)
        )
        moves = [(card, at, self.near(middle, SCATTER["neat"])) for card, at in self.lying]
        self._play(0.3, [], wide[0], [(self.gone(wide[1]), wide[1])])
        self.lying = []
        self._play(self.rng.uniform(0.3, 0.6), moves, close[0], [(wide[1], close[1])])
        self.lying = [Placed(card, end) for card, _, end in moves]
        self._play(0.35, [], self.holding(self.source), [(close[1], self.gone(close[1]))])


class Thumber(Player):
    """Holds the pile face up, and pushes card after card into the other hand. A card lands when it is uncovered."""

    def show(self, cards, other):
        rng, script = self.rng, self.script
        self.lay_other_pile(other, self.beside(1.3, 1.6))
        middle = pose(z=0.2, angle=self.arm + np.pi / 2 + rng.gauss(0, 0.15))
        aside = middle + pose(rng.uniform(0.85, 1.9) * towards(self.arm + self.handed * rng.uniform(1.1, 1.6)))
        self.left = [Placed(card, self.near(pose(), np.array(SCATTER[self.variety.heap]) / 3)) for card in cards]
        self.passed, self.packets = [], (self.gone(middle), self.gone(aside))
        script.play(rng.uniform(0.2, 0.6), self.lying)
        self._play(0.5, middle, aside)
        for card in cards:
            gap = self.next_gap()
            script.land(card)
            self._play(gap - min(0.5 * gap, 0.3) + self.next_pause(), middle, aside)
            self._play(min(0.5 * gap, 0.3), middle, aside, pushed=[self.left.pop(0)] if self.left[1:] else [])
        self._play(0.5, self.gone(middle), self.gone(aside))
        script.play(0.3, self.lying)
        return script

    def _play(self, seconds, *places, pushed=()):
        """The two packets drift to about these places. Only their top cards are drawn."""
        before, after = self.packets, [self.near(at, (0.012, 0.015)) for at in places]
        cards = [(card, before[0] + off, after[0] + off) for card, off in self.left[:2][::-1]]
        cards += [(card, before[1] + off, after[1] + off) for card, off in self.passed]
        cards += [(card, before[0] + off, after[1] + off) for card, off in pushed]
        turns = -0.7 * self.handed, 0.7 * self.handed
        hands = [(self.holding(before[n], turns[n]), self.holding(after[n], turns[n])) for n in (0, 1)]
        self.script.play(seconds, self.lying, cards, hands)
        self.packets, self.passed = after, pushed or self.passed


class Spreader(Player):
    """Has laid the cards in rows, and carries the phone along each. A card lands when the phone is over it."""

    def show(self, cards, other):
        rng, rows = self.rng, -(-len(cards) // self.rng.randint(6, 9))
        across, step = -(-len(cards) // rows), self.pack.width * rng.choice((self.pack.shown, 1.15, 1.4))
        along, down = towards(ENTRIES[self.variety.entry]), towards(ENTRIES[self.variety.entry] + np.pi / 2)
        places = [
            (n % across - (across - 1) / 2) * step * along + (n // across - (rows - 1) / 2) * 1.25 * down
            for n in range(len(cards))
        ]
        self.lay_other_pile(other, places[0] - 1.3 * along)
        scatter = np.array(SCATTER[self.variety.heap]) / 4
        for card, place in zip(cards, places, strict=True):
            self.lying.append(Placed(card, self.near(pose(place, angle=ENTRIES[self.variety.entry]), scatter)))
        aim = places[0]
        self.script.play(rng.uniform(0.3, 0.8), self.lying, aim=(aim, aim))
        for row in range(rows):
            numbers = list(range(len(cards)))[row * across : (row + 1) * across][:: -1 if row % 2 else 1]
            if row:
                self.script.play(0.8, self.lying, aim=(aim, places[numbers[0]]))
            aim = self._pass([cards[n] for n in numbers], places[numbers[0]], places[numbers[-1]])
        return self.script

    def _pass(self, cards, start, end):
        seconds, began = sum(self.next_gap() for _ in cards), self.script.seconds
        self.script.play(seconds, self.lying, aim=(start, end))
        self.script.play(0.3 + self.next_pause(), self.lying, aim=(end, end))
        shares = 0.5 - np.sin(np.arcsin(1 - 2 * np.linspace(0, 1, len(cards))) / 3)  # the inverse of `eased`
        self.script.landings += zip(began + seconds * shares, cards, strict=True)
        return end
