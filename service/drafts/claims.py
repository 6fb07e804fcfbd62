"""Weighs what taps, answers, photos and the sheet say about each card, and finds where they disagree."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from sweepkeeper.scorer.cards import Card
from sweepkeeper.scorer.rounds import Piles
from sweepkeeper.service.drafts.draft import Statements
from sweepkeeper.service.drafts.photos import PilePhoto, cards_shown
from sweepkeeper.service.drafts.questions import Claim
from sweepkeeper.service.drafts.steps import Answer, Tap, all_of
from sweepkeeper.store.records import Entry
from sweepkeeper.vision.inference.evidence import Place

_HINTED = 0.05  # a photo in which a card is less likely than this, everywhere, speaks against its being there
_NEVER = -(2**62)


class Claims:
    """A tap settles all that its phone showed. Against anything later it is one claim among others."""

    def __init__(self, said: Statements, photos: Sequence[PilePhoto], base: Entry | None, rest: int | None) -> None:
        self.given: dict[Card, Claim] = {}  # what the reader is to take on trust
        self.removed: set[tuple[int, Card]] = set()
        self.answers: dict[Place, Card | None] = {}
        self.contested: dict[Card, list[Claim]] = {}

        self._photos, self._rest = photos, rest
        self._sheet = base.round.piles if base and isinstance(base.round, Piles) else ()
        self._guessed = set(base.cards_by("assumed") if base else ())
        self._taps = defaultdict[Card, list[Tap]](list)
        for tap in all_of(Tap, said):
            self._taps[tap.card].append(tap)
        pictured = defaultdict[Card, list[Claim]](list)
        for card, claim in (*self._answered(all_of(Answer, said)), *self._sighted()):
            pictured[card].append(claim)
        for card in sorted({*self._taps, *pictured}.union(*self._sheet), key=str):
            self._weigh(card, pictured[card])

    def _answered(self, answers: Sequence[Answer]) -> Iterator[tuple[Card, Claim]]:
        """An answer that a later tap contradicts is void, so its detection may be asked about again."""
        owners: Mapping[Place, int] = {
            (photo.photo.name, index): side for photo in self._photos for index, side in photo.owners.items()
        }
        for answer in answers:
            place, taps = (answer.name, answer.index), self._taps[answer.card] if answer.card else []
            if place in owners and not any(
                tap.knew(answer) and tap.held != (tap.side == owners[place]) for tap in taps
            ):
                self.answers[place] = answer.card
                if answer.card:
                    yield answer.card, Claim(owners[place], "answer", place)

    def _sighted(self) -> Iterator[tuple[Card, Claim]]:
        for photo in self._photos:
            for card, side, place in photo.sightings():
                if place not in self.answers and self._seen(card) < photo.at:
                    yield card, Claim(side, "photo", place)

    def _seen(self, card: Card) -> int:
        """The time of the latest screen on which the card was tapped."""
        return max((tap.seen for tap in self._taps[card]), default=_NEVER)

    def _weigh(self, card: Card, pictured: list[Claim]) -> None:
        taps = self._taps[card]
        on_sheet = [Claim(side, "sheet") for side, pile in enumerate(self._sheet) if card in pile]
        told = [claim for tap in taps for claim in self._tapped(tap, pictured)] if taps else on_sheet
        if self._rest is not None:
            pictured += [
                Claim(self._rest, "photo") for it in told if it.side != self._rest and self._lacks(it.side, card)
            ]
        claims = pictured if not taps and card in self._guessed else told + pictured
        agreed = len({claim.side for claim in claims}) < 2
        if not agreed and any(claim.source != "photo" for claim in claims):
            self.contested[card] = claims
            self.answers = {place: answer for place, answer in self.answers.items() if answer != card}
        # While a doubt is open the photo has its way, unless the tap had corrected another photo.
        corrects = any(self._seen(card) >= photo.at for photo in self._photos)
        if told and (not pictured or (taps and (agreed or corrects))):
            self.given[card] = told[-1]

    def _tapped(self, tap: Tap, pictured: Sequence[Claim]) -> Iterator[Claim]:
        """Tapping a card off is a statement only where a photo or the sheet may have it in that pile."""
        on_sheet = any(side == tap.side and tap.card in pile for side, pile in enumerate(self._sheet))
        if tap.held:
            yield Claim(tap.side, "tap")
        elif on_sheet and len(self._sheet) == 2:
            yield Claim(1 - tap.side, "tap")
        elif on_sheet or any(photo.part(tap.side) and tap.seen >= photo.at for photo in self._photos):
            self.removed.add((tap.side, tap.card))
            if self._rest is not None and any(claim.side == tap.side for claim in pictured):
                yield Claim(self._rest, "tap")

    def _lacks(self, side: int, card: Card) -> bool:
        """Whether the side's pile was first photographed after the card was claimed, and does not show it."""
        own = [photo for photo in self._photos if photo.part(side)]
        shown = (cards_shown(photo.reading, photo.part(side), _HINTED) for photo in own)
        return bool(own) and all(photo.at > self._seen(card) for photo in own) and not any(card in it for it in shown)
