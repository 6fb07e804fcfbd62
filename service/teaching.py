"""Teaching a pack. The lesson is a draft in the store, so that a reload or a trip to the camera loses nothing."""

from collections.abc import Sequence
from typing import Any

from sweepkeeper.scorer.cards import Card
from sweepkeeper.scorer.games import game_named
from sweepkeeper.scorer.refusals import N_, Refusal
from sweepkeeper.service import camera
from sweepkeeper.service.card_styles import CardStyle
from sweepkeeper.service.lessons import (
    KINDS,
    WHOLE_DECK,
    AskedFor,
    Lesson,
    LessonStep,
    Photographed,
    Saved,
    Turned,
    advance,
    no_picture,
)
from sweepkeeper.service.matches import change_style
from sweepkeeper.service.packs import NamedPack, find_packs, keep_pack
from sweepkeeper.store.errors import NotFound
from sweepkeeper.store.records import StoredMatch
from sweepkeeper.store.store import Store


def begin_lesson(
    store: Store, kind: str, colours: Sequence[str], match: StoredMatch | None, then: str | None = None
) -> str:
    lesson = Lesson("", kind, CardStyle(KINDS[kind].family).with_colours(colours), {})
    return store.drafts.create(advance(lesson, [asked_for(match, then)]).to_data()).id


def asked_for(match: StoredMatch | None, then: str | None) -> AskedFor:
    return AskedFor(match.link if match and not match.watching else None, then)


def open_lesson(store: Store, lesson_id: str) -> Lesson:
    # The pictures first: if the pack is saved in between, the document says so.
    pictures = store.drafts.attachments(lesson_id)
    document = _document(store, lesson_id)
    return Lesson.from_data(lesson_id, document, {Card.of(code): jpeg for code, jpeg in pictures.items()})


def picture(store: Store, lesson_id: str, code: str) -> bytes:
    _document(store, lesson_id)
    return store.drafts.attachment(lesson_id, code)


def take(store: Store, lesson_id: str, step: LessonStep) -> Lesson:
    with store.drafts.editing(lesson_id) as draft:
        before = open_lesson(store, lesson_id)
        after = advance(before, [step])
        draft.document.update(after.to_data())
        for card in before.pictures.keys() - after.pictures.keys():
            store.drafts.detach(lesson_id, str(card))
        for card, jpeg in after.pictures.items() - before.pictures.items():
            store.drafts.attach(lesson_id, str(card), jpeg)
        return after


def learn(store: Store, lesson_id: str, part: str, photo: bytes) -> None:
    """Takes the pictures of a part's cards from a photo of them."""
    lesson = open_lesson(store, lesson_id)
    if not (cards := lesson.cards_in(part)):
        raise no_picture()
    taken = camera.pictures_in(photo, cards, laid_out=len(cards) > 1)
    take(store, lesson_id, Photographed(taken, tuple(camera.doubles({**lesson.pictures, **taken}))))


def learn_dealt(store: Store, lesson_id: str, pictures: Sequence[bytes]) -> None:
    """Takes the pictures of the whole deck, in the order that it was dealt."""
    cards = open_lesson(store, lesson_id).cards_in(WHOLE_DECK)
    if len(pictures) != len(cards):
        template = N_("I saw %(found)s cards, not %(expected)s. Check that each is above its name.")
        raise Refusal("miscounted", template, found=len(pictures), expected=len(cards))
    taken = dict(zip(cards, pictures, strict=True))
    take(store, lesson_id, Photographed(taken, tuple(camera.doubles(taken))))


def turn(store: Store, lesson_id: str, card: Card) -> None:
    if (lesson := open_lesson(store, lesson_id)).state != "saved":
        take(store, lesson_id, Turned(card, camera.turned(lesson.picture_of(card))))


def finish(store: Store, lesson: Lesson, name: str) -> Lesson:
    """Keeps the pack of a lesson that is ready, and gives it to the match that was waiting for it, if it fits."""
    taught = camera.teach(lesson.pictures)
    with store.drafts.editing(lesson.id):
        if (current := open_lesson(store, lesson.id)) != lesson:  # another tab has saved or changed it meanwhile
            return current
        pack = keep_pack(store, name, taught, lesson.style)
        for match in store.matches.find_many([lesson.match_link or ""]):
            if game_named(match.setup.game) in pack.games:
                change_style(store, match, pack.style)
        return take(store, lesson.id, Saved(pack.stored.link))


def pack_of(store: Store, lesson: Lesson) -> NamedPack | None:
    """What a saved lesson has become, unless that has been deleted."""
    return next(iter(find_packs(store, lesson.pack_link)), None)


def _document(store: Store, lesson_id: str) -> dict[str, Any]:
    document = store.drafts.get(lesson_id).document
    if "teaches" not in document:
        raise NotFound("draft")
    return document
