"""An entry by cards: the piles that its photos and taps come to, and what is still to be asked."""

import hashlib
import pickle
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from sweepkeeper.scorer.cards import Card
from sweepkeeper.service.drafts.claims import Claims
from sweepkeeper.service.drafts.draft import Statements, disputed
from sweepkeeper.service.drafts.photos import FEW, PilePhoto, Readings, cards_shown, photos_of, remembered
from sweepkeeper.service.drafts.questions import Doubt, Question, WhoseCards, WhosePile
from sweepkeeper.service.drafts.steps import Finish, Photo, Rest, Tap, all_of
from sweepkeeper.store.records import Basis, Entry
from sweepkeeper.vision.inference.equivalence import PointsOfPiles
from sweepkeeper.vision.inference.evidence import Evidence, HowMany, Miscount, Place, Resolution, WhichCard, WhichPile
from sweepkeeper.vision.inference.resolve import resolve

_FEW_MISSING = 5  # with more cards in no pile, a pile or a photo is still to come: asking card by card would be slow
_DOUBTFUL = 0.05  # of the pile that a card lies in, as `read --piles` has it


@dataclass(frozen=True)
class Cards:
    deck: Collection[Card]
    sides: int
    said: Statements
    readings: Readings
    points: PointsOfPiles  # tells which doubts matter
    base: Entry | None = None
    leaves_a_rest: bool = True  # in a dispute a pile may be only partly shown, so nobody has the rest unless it is said

    @cached_property
    def statements(self) -> Statements:
        """Without those that two phones disagree on, which are asked again. Taps are weighed as claims."""
        open_again = disputed([it for it in self.said if not isinstance(it, Tap | Finish | Photo)])
        return tuple(it for it in self.said if it not in open_again and getattr(it, "card", None) in (None, *self.deck))

    @cached_property
    def photos(self) -> dict[str, PilePhoto]:
        return {it.photo.name: it for it in photos_of(self.statements, self.readings, len(self.deck), self.sides)}

    @cached_property
    def about_photos(self) -> list[Question]:
        questions: dict[str, Question] = {}
        for at, (name, photo) in enumerate(self.photos.items()):
            earlier = [it for it in list(self.photos.values())[:at] if it.photo.name not in questions]
            questions |= {name: question} if (question := photo.question(earlier)) else {}
        return list(questions.values())

    @cached_property
    def _counted(self) -> list[PilePhoto]:
        """A photo is evidence once nothing is asked about whose it is."""
        asked = {getattr(question, "name", None) for question in self.about_photos}
        return [photo for name, photo in self.photos.items() if name not in asked]

    @cached_property
    def photographed(self) -> set[int]:
        return {side for photo in self._counted for side in photo.owners.values()}

    @cached_property
    def dealt(self) -> set[int]:
        """The sides whose piles were dealt under the camera."""
        return {side for photo in self._counted if photo.reading.dealt for side in photo.owners.values()}

    @cached_property
    def finished(self) -> dict[int, int | None]:
        """Each with its count, if it was counted. A pile is dealt to its last card."""
        finishes = sorted(all_of(Finish, self.statements), key=lambda finish: finish.count is not None)
        return dict.fromkeys(self.dealt) | {finish.side: finish.count for finish in finishes}

    @cached_property
    def waiting(self) -> list[int]:
        """The sides whose piles are neither finished nor photographed."""
        return [side for side in range(self.sides) if side not in self.finished and side not in self.photographed]

    @cached_property
    def rest(self) -> int | None:
        """The side that takes every card that no other holds."""
        for said in all_of(Rest, self.statements)[-1:]:
            if not any(photo.part(said.side) and photo.at > said.at for photo in self._counted):
                return said.side
        others_are_whole = self.leaves_a_rest or len(self.dealt) == self.sides - 1
        return self.waiting[0] if others_are_whole and len(self.waiting) == 1 else None

    @cached_property
    def claims(self) -> Claims:
        return Claims(self.statements, self._counted, self.base, self.rest)

    @cached_property
    def resolution(self) -> Resolution:
        evidence = tuple(map(self._evidence, range(self.sides)))
        if not self.photographed:
            return resolve(self.deck, evidence, self.points)
        digest = hashlib.sha256(pickle.dumps((tuple(self.deck), evidence))).digest()
        return remembered((digest, self.points), lambda: resolve(self.deck, evidence, self.points))

    def _evidence(self, side: int) -> Evidence:
        own = {it.photo.name: it for it in self._counted if it.part(side)}
        return Evidence(
            readings={name: photo.reading for name, photo in own.items()},
            tapped=frozenset(card for card, claim in self.claims.given.items() if claim.side == side),
            removed=frozenset(card for holder, card in self.claims.removed if holder == side and side != self.rest),
            answers={place: card for place, card in self.claims.answers.items() if place[0] in own},
            count=self.finished.get(side),
            rest=side == self.rest,
            parts={name: frozenset(photo.part(side)) for name, photo in own.items()},
        )

    @cached_property
    def piles(self) -> tuple[frozenset[Card], ...]:
        return tuple(self.resolution.pile(side) for side in range(self.sides))

    @cached_property
    def unplaced(self) -> list[Card]:
        return [card for card in self.deck if card not in self.resolution.placings]

    @cached_property
    def from_sheet(self) -> list[Card]:
        return [card for card, claim in self.claims.given.items() if claim.source == "sheet"]

    @cached_property
    def basis(self) -> dict[Card, Basis]:
        """A card that is where the sheet has it is known no better than it was."""
        saved = {card: self.base.basis[card] for card in self.from_sheet if self.base and card in self.base.basis}
        return {card: placing.basis for card, placing in self.resolution.placings.items()} | saved

    @cached_property
    def places(self) -> dict[Card, Place]:
        return {card: at.place for card, at in self.resolution.placings.items() if at.place is not None}

    def crop(self, place: Place) -> bytes:
        return self.readings[place[0]].detections[place[1]].crop

    @cached_property
    def questions(self) -> tuple[Question, ...]:
        """The weightiest first."""
        asked = [it for it in self.resolution.questions if getattr(it, "card", None) not in self.claims.contested]
        if len(self.unplaced) > _FEW_MISSING:
            asked = [question for question in asked if isinstance(question, WhichCard | Miscount)]
        between_piles = self._that_matter(list(self._between_piles()))
        return (*self.about_photos, *self._doubts(), *between_piles, *dict.fromkeys([*asked, *self._after_gaps()]))

    @property
    def checked(self) -> bool:
        """A pile that took the rest is only as sure as the others are complete, even where those were tapped."""
        leans_on_rest = self.rest is not None and "assumed" in self.basis.values()
        leans_on_sheet = bool(self.from_sheet) and not (self.base and self.base.checked)
        return self.resolution.checked and not (self.questions or leans_on_rest or leans_on_sheet)

    @cached_property
    def holders(self) -> dict[Card, int]:
        """Who is known to hold which card."""
        doubted = {card for question in self.questions for card in self.cards_in(question)}
        placed = self.resolution.placings.items()
        return {card: it.side for card, it in placed if self.basis[card] != "assumed" and card not in doubted}

    def could_be(self, piles: Sequence[frozenset[Card]]) -> bool:
        """Whether all that is entered fits these piles. A photographed pile with no name yet must be one of them."""
        lots = (cards_shown(it.reading, pile) & set(self.deck) for it in self.photos.values() for pile in it.piles)
        fit = (any(lot <= pile and len(pile - lot) <= FEW for pile in piles) for lot in lots)
        unnamed_fit = not self.about_photos or all(fit)
        return unnamed_fit and all(card in piles[side] for card, side in self.holders.items())

    def cards_at(self, name: str, indexes: Sequence[int]) -> list[Card]:
        return list(dict.fromkeys(card for index in indexes if (card := self.resolution.read_as.get((name, index)))))

    def cards_in(self, question: Question) -> list[Card]:
        """The cards whose place the question doubts."""
        match question:
            case WhichCard(place=(name, index)):
                return self.cards_at(name, [index])
            case WhosePile(name, indexes):
                return self.cards_at(name, indexes)
            case Doubt(claims):
                return list(claims)
        return [question.card] if isinstance(question, WhichPile) else []

    def _doubts(self) -> list[Question]:
        """An answer was asked for because a point depended on it, so one that contradicts anything always matters."""
        contested = {card: self.claims.contested[card] for card in self.deck if card in self.claims.contested}
        answered = [card for card, claims in contested.items() if any(it.source == "answer" for it in claims)]
        if answered:
            return [Doubt({card: contested[card]}) for card in answered]
        doubts = [
            (Doubt({card: claims}), {card: claim.side})
            for card, claims in contested.items()
            for claim in claims
            if card not in self.piles[claim.side]
        ]
        asked = self._that_matter(doubts)
        by_photo = {card: its for card, its in contested.items() if any(it.source == "photo" for it in its)}
        return [Doubt(by_photo)] if asked and len(by_photo) >= FEW else asked

    def _after_gaps(self) -> list[HowMany]:
        """A card that was dealt while the camera was not watching would go to the side that takes the rest."""
        sides = {side for photo in self._counted if photo.photo.gaps for side in photo.owners.values()}
        uncounted = sorted(side for side in sides if self.finished.get(side) is None and self.rest not in (None, side))
        return [HowMany(side, len(self.piles[side])) for side in uncounted]

    def _between_piles(self) -> Iterator[tuple[Question, dict[Card, int]]]:
        for photo in (it for it in self._counted if it.layout):
            assert photo.layout
            layout, name, rows = photo.layout, photo.photo.name, dict[int, dict[int, int]]()
            told = {index for it in photo.said if it not in photo.named.values() for index in it.indexes}
            for index in (it for it in photo.owners if it not in told and layout.doubt(it) > _DOUBTFUL):
                others = (pile for pile in range(layout.count) if pile != layout.piles[index] and layout.members(pile))
                pile = max(others, key=layout.probabilities[index].__getitem__, default=layout.piles[index])
                if (other := photo.owners[layout.members(pile)[0]]) != photo.owners[index]:
                    rows.setdefault(layout.groups[index], {})[index] = other
            for row in rows.values():
                moves = {card: side for index, side in row.items() for card in self.cards_at(name, [index])}
                if moves := {card: side for card, side in moves.items() if self.basis.get(card) == "seen"}:
                    yield WhoseCards(name, sorted(row)), moves

    def _that_matter(self, doubts: Sequence[tuple[Question, dict[Card, int]]]) -> list[Question]:
        """Those whose cards, if they were moved, would change a point: alone, or else all together."""

        def matters(moves: Mapping[Card, int]) -> bool:
            sides = enumerate(self.piles)
            piles = [pile.difference(moves) | {card for card in moves if moves[card] == side} for side, pile in sides]
            return bool(self.unplaced) or list(self.points(piles)) != list(self.points(self.piles))

        if alone := [question for question, moves in doubts if matters(moves)]:
            return alone
        every = {card: side for _, moves in doubts for card, side in moves.items()}
        one_way = ({card: to for card, to in every.items() if to == side} for side in set(every.values()))
        return [question for question, _ in doubts] if every and any(map(matters, (every, *one_way))) else []
