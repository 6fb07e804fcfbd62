"""What is half entered: a round that several phones share, a dispute, a pack being taught."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, bindparam, delete, func, insert, select, update

from sweepkeeper.store import limits
from sweepkeeper.store.errors import NotFound
from sweepkeeper.store.records import Draft, StoredMatch
from sweepkeeper.store.repository import Repository, lock_match, lock_row, touch_match
from sweepkeeper.store.tables import attachments, drafts
from sweepkeeper.store.values import bounded_json, checked_link, new_link, now, within

_NAME = re.compile(r"[ -~]{1,80}")
_OF_MATCH = select(drafts).where(drafts.c.match == bindparam("key"))
_IN_SLOTS = _OF_MATCH.where(drafts.c.slot.in_(bindparam("slots", expanding=True)))
_PENDING = _OF_MATCH.where(drafts.c.pending)


class Drafts(Repository):
    def create(self, document: dict[str, Any]) -> Draft:
        """A draft of no match."""
        self.check_room()
        with self.database.writing() as connection:
            return _insert(connection, document, None, None)

    def open(self, match: StoredMatch, slot: str, document: dict[str, Any]) -> Draft:
        """The match's draft in this slot, which starts as `document` if there is none yet."""
        if not match.watching and (found := self.find(match, slot)):
            return found
        with self.database.writing() as connection:
            lock_match(connection, match)
            if found := self.find(match, slot):
                return found
            held = connection.execute(select(func.count()).where(drafts.c.match == match.watch_link)).scalar_one()
            within("drafts", limits.DRAFTS, held + 1)
            return _insert(connection, document, match.watch_link, slot)

    def find(self, match: StoredMatch, slot: str) -> Draft | None:
        return next(iter(self.in_slots(match, [slot])), None)

    def in_slots(self, match: StoredMatch, slots: Sequence[str] | None) -> list[Draft]:
        """With no slots named, all the match's drafts."""
        return self._of_match(match, _OF_MATCH) if slots is None else self._of_match(match, _IN_SLOTS, slots=slots)

    def pending(self, match: StoredMatch) -> list[Draft]:
        return self._of_match(match, _PENDING)

    def _of_match(self, match: StoredMatch, query: Select[Any], **values: object) -> list[Draft]:
        """A draft's id is the right to change it, so a watcher gets none."""
        with self.database.reading() as connection:
            rows = connection.execute(query, {"key": match.watch_link, **values}).all()
        return [
            Draft("" if match.watching else row.id, json.loads(row.document), row.version, row.slot) for row in rows
        ]

    def put(self, match: StoredMatch, old: Draft | None, slot: str, document: dict[str, Any], pending: bool) -> str:
        """Writes a draft of the match, in place of `old`, and gives its id. `pending` says that it needs attention."""
        with self.database.writing() as connection:
            draft_id = (old or self.open(match, slot, {})).id
            row = {"slot": slot, "document": _text(document), "pending": pending}
            connection.execute(update(drafts).where(_is(draft_id)).values(row))
            _touch(connection, draft_id, match.watch_link)
        return draft_id

    def get(self, draft_id: str) -> Draft:
        with self.database.reading() as connection:
            row = connection.execute(select(drafts).where(_is(draft_id))).first()
        if row is None:
            raise NotFound("draft")
        return Draft(row.id, json.loads(row.document), row.version, row.slot)

    @contextmanager
    def editing(self, draft_id: str) -> Iterator[Draft]:
        """Reads, lets the block change the document, and writes it, while every other phone waits."""
        with self.database.writing() as connection:
            match = _lock(connection, draft_id)
            draft = self.get(draft_id)
            before = _text(draft.document)
            yield draft
            if (after := _text(draft.document)) != before:
                connection.execute(update(drafts).where(_is(draft_id)).values(document=after))
                _touch(connection, draft_id, match)
                draft.version += 1

    def delete(self, draft_id: str) -> None:
        with self.database.writing() as connection:
            _touch(connection, draft_id, _lock(connection, draft_id))
            connection.execute(delete(drafts).where(_is(draft_id)))

    def attach(self, draft_id: str, name: str, data: bytes) -> None:
        """Keeps something large beside the document, in place of anything of that name."""
        self.check_room()
        sizes = select(func.length(attachments.c.data)).where(attachments.c.draft == draft_id)
        with self.database.writing() as connection:
            self.detach(draft_id, name)
            held = connection.scalars(sizes).all()
            within("photos", limits.ATTACHMENTS, len(held) + 1)
            within("attached-bytes", limits.ATTACHED_BYTES, sum(held) + len(data))
            connection.execute(insert(attachments), {"draft": draft_id, "name": name, "data": data})

    def detach(self, draft_id: str, name: str) -> None:
        with self.database.writing() as connection:
            _touch(connection, draft_id, _lock(connection, draft_id))
            connection.execute(delete(attachments).where(_of(draft_id), attachments.c.name == _checked_name(name)))

    def attachment(self, draft_id: str, name: str) -> bytes:
        query = select(attachments.c.data).where(_of(draft_id), attachments.c.name == _checked_name(name))
        with self.database.reading() as connection:
            data: bytes | None = connection.scalar(query)
        if data is None:
            raise NotFound("draft")
        return data

    def attachments(self, draft_id: str) -> dict[str, bytes]:
        query = select(attachments.c.name, attachments.c.data).where(_of(draft_id))
        with self.database.reading() as connection:
            return dict(sorted((name, data) for name, data in connection.execute(query)))


def _text(document: dict[str, Any]) -> str:
    return bounded_json(document, "draft-bytes", limits.DRAFT_BYTES)


def _checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise NotFound("draft")
    return name


def _is(draft_id: str) -> ColumnElement[bool]:
    return drafts.c.id == checked_link(draft_id, "draft")


def _of(draft_id: str) -> ColumnElement[bool]:
    return attachments.c.draft == checked_link(draft_id, "draft")


def _insert(connection: Connection, document: dict[str, Any], match: str | None, slot: str | None) -> Draft:
    draft = Draft(new_link(), document, 0, slot)
    row = {"id": draft.id, "match": match, "slot": slot, "version": 0, "touched": now(), "document": _text(document)}
    connection.execute(insert(drafts), row)
    return draft


def _lock(connection: Connection, draft_id: str) -> str | None:
    """Locks the draft and gives its match. The match is locked first, as by every writer, so none can deadlock."""
    query = select(drafts.c.match).where(_is(draft_id))
    match: str | None = connection.scalar(query)
    if match is not None:
        lock_row(connection, match)
    if connection.execute(query.with_for_update()).first() is None:
        raise NotFound("draft")
    return match


def _touch(connection: Connection, draft_id: str, match: str | None) -> None:
    connection.execute(update(drafts).where(_is(draft_id)).values(version=drafts.c.version + 1, touched=now()))
    if match is not None:
        touch_match(connection, match, new_version=False)
