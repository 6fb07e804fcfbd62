"""Uploads wait their turn here, so that they can take neither all the server's threads nor all its memory."""

import threading
from collections.abc import Iterator, Sized
from contextlib import ExitStack

from flask import Flask, Response, g, request

from sweepkeeper.scorer.refusals import N_, Refusal
from sweepkeeper.service import camera, clips
from sweepkeeper.service.packs import load_pack
from sweepkeeper.store.records import StoredMatch
from sweepkeeper.vision import containers
from sweepkeeper.vision.detections import PhotoReading
from sweepkeeper.web.http.context import context, store

PLACES = 12  # requests that may be at work on an upload or waiting to, each on a thread; `serve` has threads to spare

_places = threading.BoundedSemaphore(PLACES)


class _Lane:
    """A queue, of which only `at_once` uploads are in memory. The others are still in temporary files."""

    def __init__(self, places: int, at_once: int) -> None:
        self.places, self.turns = threading.BoundedSemaphore(places), threading.BoundedSemaphore(at_once)


_PHOTOS = _Lane(PLACES, at_once=2)
_FILES = _Lane(4, at_once=1)  # match files and pack files, which must not keep a photo waiting
_CLIPS = _Lane(3, at_once=1)  # each takes seconds, in a process of its own
_FRAMES = _Lane(8, at_once=1)  # a phone has one on its way, and sends it again if it finds no place
_A_LONG_MATCH = 50  # rounds, whose crops may come to 7 MB
_A_LARGE_GROUP = 500  # matches
_MANY_ROUNDS = 3000  # about a third of a second


def install(app: Flask) -> None:
    app.teardown_request(_end_the_turn)


def take_turn(lane: _Lane = _PHOTOS) -> None:
    """Waits until this request may do heavy work. The turn is its own until it ends."""
    if "turn" in g:
        return
    count_a_read()
    _wait_in(lane)


def _wait_in(lane: _Lane) -> None:
    with ExitStack() as held:
        for wanted, seconds in ((lane.places, 0), (_places, 0), (lane.turns, camera.TIMEOUT)):
            if not wanted.acquire(timeout=seconds):
                raise camera.busy()
            held.callback(wanted.release)
        g.turn = held.pop_all()


def take_turn_to_export(match: StoredMatch) -> None:
    if len(match.rounds) > _A_LONG_MATCH:
        take_turn(_FILES)


def take_turn_to_add_up(matches: Sized) -> None:
    """For a group's standings in full."""
    if len(matches) > _A_LARGE_GROUP:
        take_turn(_FILES)


def take_turn_to_read(rounds: int) -> None:
    """For a page that adds up several matches."""
    if rounds > _MANY_ROUNDS:
        take_turn(_FILES)


def streamed_in_turn(pieces: Iterator[bytes], mimetype: str) -> Response:
    """The work goes on after the request has ended, so the turn lasts until the last piece."""
    take_turn(_FILES)
    turn: ExitStack = g.pop("turn")

    def in_turn() -> Iterator[bytes]:
        with turn:
            yield from pieces

    response = Response(in_turn(), mimetype=mimetype)
    response.call_on_close(turn.close)  # if it never begins
    return response


def count_a_read() -> None:
    """Counts a photo, or other work as costly, against the caller's rate."""
    context().reads.take(request.remote_addr)


def _end_the_turn(_error: BaseException | None) -> None:
    if turn := g.pop("turn", None):
        turn.close()


def uploaded_bytes(field: str = "photo") -> bytes:
    if field not in request.files:
        raise Refusal("no-file", N_("No file was sent as “%(field)s”."), field=field)
    take_turn(_PHOTOS if field == "photo" else _FILES)
    return request.files[field].stream.read()


def uploaded_frames() -> list[bytes]:
    """Frames have a rate and a queue of their own, so a table that deals uses up nobody's photos."""
    _wait_in(_FRAMES)
    return [file.stream.read() for file in request.files.getlist("photo")]


def read_upload(pack: str | None) -> PhotoReading:
    """What the uploaded photo shows. `pack` is a taught pack's link."""
    return camera.look(uploaded_bytes(), load_pack(store(), pack) if pack else None)


def read_photo_or_clip(pack: str | None, piles: int | None) -> PhotoReading:
    if (upload := request.files.get("photo")) is None:
        return read_upload(pack)
    head = upload.stream.read(containers.HEAD_BYTES)
    upload.stream.seek(0)
    if not containers.is_clip(head):
        return read_upload(pack)
    clips.refuse_piles(piles)
    take_turn(_CLIPS)
    return clips.look_apart(upload.stream.read(), load_pack(store(), pack) if pack else None)
