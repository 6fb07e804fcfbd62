"""The rounds of a match, the crops that back them up, and the history of their corrections."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from sqlalchemy import ColumnElement, Connection, Table, bindparam, delete, func, insert, select, update

from sweepkeeper.scorer.cards import Card
from sweepkeeper.store import limits
from sweepkeeper.store.errors import NotFound
from sweepkeeper.store.records import Change, Entry, SavedRound, StoredMatch
from sweepkeeper.store.repository import Repository, lock_match, touch_match
from sweepkeeper.store.tables import changes, crops, matches, rounds
from sweepkeeper.store.values import as_json, moment, now, seconds_of, within

Crops = Mapping[Card, bytes]

_CHANGES = select(changes).where(changes.c.match == bindparam("key")).order_by(changes.c.version)


@lru_cache(maxsize=limits.ROUNDS)
def read_entry(text: str) -> Entry:
    """Every page of a match reads all its rounds, and they seldom change."""
    return Entry.from_data(json.loads(text))


class SavedRounds(Repository):
    """`append`, `correct` and `undo` take a match from `Matches.lock`, in the transaction that holds it."""

    def append(self, match: StoredMatch, entry: Entry, pictures: Crops) -> StoredMatch:
        within("rounds", limits.ROUNDS, len(match.rounds) + 1)
        saved = SavedRound(len(match.rounds) + 1, match.version + 1, entry, moment(now()))
        with self.database.writing() as connection:
            _add_round(connection, match, saved, pictures)
            touch_match(connection, match.watch_link, new_version=True)
        return replace(match, rounds=(*match.rounds, saved), version=match.version + 1, revision=match.revision + 1)

    def correct(self, match: StoredMatch, old: SavedRound, entry: Entry, pictures: Crops) -> None:
        """A card that is still seen keeps its crop. New evidence for the same piles goes into no history."""
        kept = [str(card) for card in entry.cards_by("seen") if card not in pictures]
        corrected = update(rounds).where(_of_round(rounds, match, old.serial)).values(entry=_text(entry))
        with self.database.writing() as connection:
            if entry.round != old.entry.round:
                _record(connection, match, Change(old.number, old.serial, moment(now()), old.entry, entry))
                corrected = corrected.values(corrected=now())
            connection.execute(corrected)
            touch_match(connection, match.watch_link, new_version=True)
            connection.execute(delete(crops).where(_of_round(crops, match, old.serial), crops.c.card.not_in(kept)))
            _add_crops(connection, match, old.serial, pictures)

    def undo(self, match: StoredMatch, old: SavedRound) -> None:
        with self.database.writing() as connection:
            _record(connection, match, Change(old.number, old.serial, moment(now()), old.entry, None))
            connection.execute(update(rounds).where(_of_round(rounds, match, old.serial)).values(undone=True))
            touch_match(connection, match.watch_link, new_version=True)

    def reinstate(self, match: StoredMatch, serial: int, pictures: Crops) -> None:
        """Puts an undone round back in its place, as if it had never been undone.

        An import, and a database of format 2, have only the history's copy of it. That gets these pictures.
        """
        within("rounds", limits.ROUNDS, len(match.rounds) + 1)
        undos = (changes.c.match == match.watch_link) & (changes.c.serial == serial) & changes.c.after.is_(None)
        with self.database.writing() as connection:
            undo = connection.execute(select(changes).where(undos).order_by(changes.c.version)).all()[-1]
            connection.execute(delete(changes).where(undos))
            aside = update(rounds).where(rounds.c.match == match.watch_link, rounds.c.serial == serial)
            if not connection.execute(aside.values(undone=False)).rowcount:
                _add_round(connection, match, SavedRound(0, serial, read_entry(undo.before), moment(undo.at)), pictures)
            touch_match(connection, match.watch_link, new_version=True)

    def fill(
        self,
        match: StoredMatch,
        created: datetime,
        saved: Sequence[tuple[SavedRound, Crops]],
        history: Sequence[Change],
    ) -> None:
        """Gives a new match the past of an imported one."""
        with self.database.writing() as connection:
            lock_match(connection, match)
            for old, pictures in saved:
                _add_round(connection, match, old, pictures)
            for version, change in enumerate(history, start=1):
                _add_change(connection, match, version, change)
            last = max([len(history), *(old.serial for old, _ in saved), *(change.serial for change in history)])
            filled = update(matches).where(matches.c.watch_link == match.watch_link)
            connection.execute(filled.values(version=last, revision=last, created=seconds_of(created)))

    def set_crops(self, match: StoredMatch, serial: int, pictures: Crops) -> None:
        """For an import whose file holds a round's pictures apart from the round."""
        self.check_room()
        with self.database.writing() as connection:
            connection.execute(delete(crops).where(_of_round(crops, match, serial)))
            _add_crops(connection, match, serial, pictures)

    def history(self, match: StoredMatch) -> list[Change]:
        """Corrections and undos, oldest first."""
        with self.database.reading() as connection:
            return [
                Change(
                    row.number,
                    row.serial,
                    moment(row.at),
                    read_entry(row.before),
                    row.after and read_entry(row.after),
                    row.version,
                )
                for row in connection.execute(_CHANGES, {"key": match.watch_link})
            ]

    def crop(self, match: StoredMatch, serial: int, card: Card) -> bytes:
        query = select(crops.c.jpeg).where(_of_round(crops, match, serial), crops.c.card == str(card))
        with self.database.reading() as connection:
            jpeg: bytes | None = connection.scalar(query)
        if jpeg is None:
            raise NotFound("crop")
        return jpeg

    def crops(self, match: StoredMatch, serial: int) -> dict[Card, bytes]:
        query = select(crops.c.card, crops.c.jpeg).where(_of_round(crops, match, serial)).order_by(crops.c.card)
        with self.database.reading() as connection:
            return {Card.of(card): jpeg for card, jpeg in connection.execute(query)}


def _text(entry: Entry) -> str:
    return as_json(entry.to_data())


def _of_round(table: Table, match: StoredMatch, serial: int) -> ColumnElement[bool]:
    if not any(saved.serial == serial for saved in match.rounds):
        raise NotFound("round")
    return (table.c.match == match.watch_link) & (table.c.serial == serial)


def _add_round(connection: Connection, match: StoredMatch, saved: SavedRound, pictures: Crops) -> None:
    times = {"saved": seconds_of(saved.saved), "corrected": saved.corrected and seconds_of(saved.corrected)}
    row = {"match": match.watch_link, "serial": saved.serial, "entry": _text(saved.entry), **times}
    connection.execute(insert(rounds), row)
    _add_crops(connection, match, saved.serial, pictures)


def _add_crops(connection: Connection, match: StoredMatch, serial: int, pictures: Crops) -> None:
    if pictures:
        within("crop-bytes", limits.CROP_BYTES, max(map(len, pictures.values())))
        key = {"match": match.watch_link, "serial": serial}
        connection.execute(insert(crops), [{**key, "card": str(card), "jpeg": jpeg} for card, jpeg in pictures.items()])


def _record(connection: Connection, match: StoredMatch, change: Change) -> None:
    made = connection.execute(select(func.count()).where(changes.c.match == match.watch_link)).scalar_one()
    within("changes", limits.CHANGES, made + 1)
    _add_change(connection, match, match.version + 1, change)


def _add_change(connection: Connection, match: StoredMatch, version: int, change: Change) -> None:
    row = {
        "match": match.watch_link,
        "version": version,
        "serial": change.serial,
        "number": change.number,
        "at": seconds_of(change.at),
        "before": _text(change.before),
        "after": change.after and _text(change.after),
    }
    connection.execute(insert(changes), row)
