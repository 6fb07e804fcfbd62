"""The one seam through which the reader is loaded. OpenCV is large and slow to import, and taps never need it."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from sweepkeeper.scorer.cards import Card
from sweepkeeper.scorer.refusals import N_, Refusal
from sweepkeeper.vision.detections import PhotoReading
from sweepkeeper.vision.moving.tally import Tally
from sweepkeeper.vision.packs.pack import Pack

TIMEOUT = 20  # seconds of waiting for the reader: past them, a player does better to tap

_reader = threading.Lock()


def busy() -> Refusal:
    return Refusal("reader-busy", N_("Many photos are being read just now. Send it again in a moment."))


@contextmanager
def _alone() -> Iterator[None]:
    """One photo is open at a time, whether to be read or taught from, so memory stays that of one."""
    if not _reader.acquire(timeout=TIMEOUT):
        raise busy()
    try:
        yield
    finally:
        _reader.release()


@_alone()
def look(photo: bytes, pack: Pack | None) -> PhotoReading:
    from sweepkeeper.vision import reader

    return reader.look(photo, pack)


def watch(jpeg: bytes, seconds: float, tally: Tally, pack: Pack | None) -> tuple[Tally, dict[int, bytes]]:
    """The tally after one more frame, and the crops that it improved. A frame is small, so it waits for no photo."""
    from sweepkeeper.vision.moving import read

    return read.watch(read.open_frame(jpeg), seconds, tally, pack)


@_alone()
def pictures_in(photo: bytes, cards: Sequence[Card], laid_out: bool) -> dict[Card, bytes]:
    """The pictures of these cards, from a photo of them laid out in order, or of the one card alone."""
    from sweepkeeper.vision.packs.bare_table import refuse_bare_table
    from sweepkeeper.vision.packs.teaching import picture_of_card, pictures_of_layout
    from sweepkeeper.vision.photo import open_photo

    image = open_photo(photo).image
    if laid_out:
        return pictures_of_layout(image, cards)
    refuse_bare_table(image)
    return {cards[0]: picture_of_card(image)}


@_alone()
def doubles(pictures: Mapping[Card, bytes]) -> list[tuple[Card, Card]]:
    from sweepkeeper.vision.packs import teaching

    return teaching.doubles(pictures)


def turned(picture: bytes) -> bytes:
    from sweepkeeper.vision.packs import teaching

    return teaching.turned(picture)


@_alone()
def teach(pictures: Mapping[Card, bytes]) -> Pack:
    from sweepkeeper.vision.packs import teaching

    return teaching.teach(pictures)
