"""Who has the most clubs? Without a match, a dispute is a draft of its own, whose piles have no names."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from sweepkeeper.scorer.cards import FULL_DECK, ITALIAN_DECK, NUMERAL_DECK, card_set
from sweepkeeper.scorer.game import Game
from sweepkeeper.scorer.games import GAMES
from sweepkeeper.scorer.match import Match
from sweepkeeper.service.drafts import legacy, stored
from sweepkeeper.service.drafts.deal import Deal
from sweepkeeper.service.drafts.draft import Draft, Statements
from sweepkeeper.service.drafts.photos import cards_shown, is_whole_deck, photos_of
from sweepkeeper.service.drafts.proposal import Setting
from sweepkeeper.service.drafts.rounds import deal_in
from sweepkeeper.service.drafts.steps import Owner, Photo, StepBatch, all_of
from sweepkeeper.service.schemas import MOST_SIDES
from sweepkeeper.store import records
from sweepkeeper.store.errors import NotFound
from sweepkeeper.store.store import Store
from sweepkeeper.vision.detections import PhotoReading
from sweepkeeper.vision.inference.piles import count_piles
from sweepkeeper.vision.inference.summary import SURE
from sweepkeeper.vision.patterns import family_of

USUAL_GAMES = ("tabinet", "chkobba", "scopa", "chkobba-kids")  # one for each deck and pack
_SHORT = (ITALIAN_DECK, NUMERAL_DECK)
_TELLING = 16  # so many cards of a full deck all belong to a short one about once in a hundred times


@dataclass(frozen=True)
class Dispute:
    row: records.Draft
    setting: Setting

    @cached_property
    def deal(self) -> Deal:
        return deal_in(self.row, self.setting)

    @property
    def draft(self) -> Draft:
        return replace(self.deal.draft or Draft(()), sweeps=(0,) * MOST_SIDES)

    def sides(self, asked: int | None) -> int:
        """Unless the players have said, as many as a photo of the whole table shows."""
        deck, photos = len(self.setting.sheet.rules.deck), all_of(Photo, self.draft.statements)
        readings = (self.setting.readings[photo.name] for photo in photos)
        return asked or max([2, *(count_piles(it, deck) for it in readings if is_whole_deck(it, deck))])

    def statements(self, sides: int) -> Statements:
        """The piles of the first photo are numbered as they lie, as nobody cares which is Pile 1."""
        said = tuple(it for it in self.draft.statements if (getattr(it, "side", None) or 0) < sides)
        first = photos_of(said, self.setting.readings, len(self.setting.sheet.rules.deck), sides)[:1]
        piles = ((it.photo, side, pile) for it in first if not it.reading.dealt for side, pile in enumerate(it.piles))
        return (*(Owner(photo.name, pile, side, at=photo.at) for photo, side, pile in piles), *said)

    def likelier_games(self, *others: PhotoReading) -> list[Game]:
        """If the photos, with these other readings, contradict this game's deck or its pack: the games that fit."""
        readings = [*(self.setting.readings[photo.name] for photo in all_of(Photo, self.draft.statements)), *others]
        sure = {card for reading in readings for card in cards_shown(reading, least=SURE)}
        families = {family_of(reading.pattern) for reading in readings}
        by_colour = 2 * sum(it.hue is not None for one in readings for it in one.detections) > len(sure) > 0
        held = card_set(sure)

        def objections(game: Game) -> Iterator[bool]:
            yield sum(card not in game.deck for card in sure) > 1
            yield (game.deck is FULL_DECK and len(sure) >= _TELLING and any(it.all & held == held for it in _SHORT))
            yield "italian" in families and game.pack != "italian"
            yield by_colour and game.deck is not NUMERAL_DECK

        fitting = [GAMES[name] for name in USUAL_GAMES if not any(objections(GAMES[name]))]
        return fitting if any(objections(self.setting.sheet.rules.game)) else []

    def todays(self, sent: Mapping[str, Any]) -> dict[str, Any]:
        return legacy.batch_of(sent, self.row.document, self.draft, self.setting, in_dispute=True)


def start(store: Store) -> str:
    return store.drafts.create({"dispute": True, **stored.deal_data(Deal())}).id


def open_dispute(store: Store, draft_id: str, game: Game) -> Dispute:
    row = store.drafts.get(draft_id)
    if not row.document.get("dispute"):
        raise NotFound("draft")
    sheet = Match(game.rules(), MOST_SIDES, game.target)
    return Dispute(row, Setting(sheet, 1, readings=stored.readings_of(store, row)))


def receive(store: Store, draft_id: str, game: Game, batch: StepBatch) -> None:
    with store.drafts.editing(draft_id) as row:
        dispute = open_dispute(store, draft_id, game)
        draft, steps = dispute.draft, dispute.deal.unheard(batch.steps)
        for step in steps:
            draft = draft.after(replace(step, at=row.version + 1, phone=batch.phone, way=None))
        row.document = {"dispute": True, **stored.deal_data(deal := dispute.deal.having_heard(steps, draft))}
        stored.keep_readings(store, draft_id, deal, dispute.setting.readings, batch.readings)
