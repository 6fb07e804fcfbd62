"""A deal as it might be filmed at any table."""

import numpy as np

from sweepkeeper.scorer.cards import NUMERAL_DECK, Card
from sweepkeeper.tests.dealing.filming import Phone
from sweepkeeper.tests.dealing.gestures import Dealer, Spreader, Thumber
from sweepkeeper.tests.dealing.packs import indexed_pack
from sweepkeeper.tests.dealing.painting import Painter
from sweepkeeper.tests.dealing.variety import Variety
from sweepkeeper.vision.training.rendering.rng import Rng

PLAYERS = {"thumbed": Thumber, "spread": Spreader}
IN_EVERY_PACK = [card for card in NUMERAL_DECK if card.rank in "A234567"]


class RenderedDeal:
    """Iterating gives `(seconds, frame)`, the same each time. Nothing is drawn before that."""

    def __init__(self, cards, seed, pack, other, variety):
        self.cards, self.seed, self.pack, self.variety = cards, seed, pack, variety
        self.stray = other[-1] if variety.other == "face up" and other else None  # the top of the other pile
        self._script = PLAYERS.get(variety.gesture, Dealer)(Rng(f"{seed} hands"), variety, pack).show(cards, other)
        self.seconds = self._script.seconds
        self.landings = self._script.landings  # (seconds, card), once for each card, in order of time

    def __iter__(self):
        phone = Phone(Rng(f"{self.seed} phone"), self.variety, np.abs(self._script.aims).max(axis=0))
        painter = Painter(Rng(f"{self.seed} paint"), self.variety.light, self.pack, phone.lens, phone.table())
        for seconds in phone.times(self.seconds):
            moments = self._script.around(seconds, phone.shutter)
            yield seconds, phone.film(painter.paint(*moments), seconds, *moments)


def rendered_deal(cards, seed, pack=None, other=None, **fixed):
    """These cards, or codes such as "7D AS KH", shown to a phone in the way that the seed chooses.

    `pack` is one of `dealing.packs`, and by default has indices. `other` is the other side's pile. Any trait of
    `Variety` can be fixed, as in `gesture="thumbed"`.
    """
    cards = [Card.of(code) for code in cards.split()] if isinstance(cards, str) else list(cards)
    rng = Rng(f"{seed} variety")
    variety = Variety.drawn(rng, **fixed)
    if other is None:
        other = [card for card in rng.sample(IN_EVERY_PACK, len(IN_EVERY_PACK)) if card not in cards]
    return RenderedDeal(cards, seed, pack or indexed_pack(seed), list(other), variety)
