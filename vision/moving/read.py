"""Reads a pile that moves, a frame at a time."""

import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from sweepkeeper.vision.codecs import decode_photo
from sweepkeeper.vision.cutouts import with_covers_dimmed
from sweepkeeper.vision.detections import Flaw, PhotoReading
from sweepkeeper.vision.faces.detect import detection_of
from sweepkeeper.vision.faces.edges import snapped
from sweepkeeper.vision.faces.ramp import ramp
from sweepkeeper.vision.geometry import Array, transform_points
from sweepkeeper.vision.moving.following import Follower, without_doubles
from sweepkeeper.vision.moving.levelling import misfits_after
from sweepkeeper.vision.moving.looks import View
from sweepkeeper.vision.moving.naming import by_pattern
from sweepkeeper.vision.moving.stills import FRAME_SIDE, Stills, thumb_of
from sweepkeeper.vision.moving.tally import Tally
from sweepkeeper.vision.moving.tracks import Track
from sweepkeeper.vision.packs.pack import Pack
from sweepkeeper.vision.packs.teaching import LEAST_CARD_WIDTH, picture_at
from sweepkeeper.vision.photo import shrunk
from sweepkeeper.vision.quality import is_dark

_CROWDED = 5.5, 9  # whole faces
_HALF_SHOWN = 0.4  # support
_FORGETTING = 0.15  # of the faces in earlier frames, at each new one
_BETWEEN_CROWDED_FRAMES = 0.72  # seconds: they are slow to read, and a card stays in several
_MEMORY = 3.0  # seconds
_MOST_FAINT = 20
_LATEST, _QUICKEST = 4, 0.25  # cards, and the seconds between them
_ENOUGH_TO_TELL = 3


def read_frames(frames: Iterable[tuple[float, Array]], pack: Pack | None = None) -> PhotoReading:
    """Takes every frame of a clip, with its time in seconds."""
    began, tally, crops = time.perf_counter(), Tally(), dict[int, bytes]()
    for seconds, frame in picked(frames):
        tally, better = watch(shrunk(frame, FRAME_SIDE), seconds, tally, pack)
        crops |= better
    return replace(tally.reading(crops), seconds=time.perf_counter() - began)


def picked(frames: Iterable[tuple[float, Array]]) -> Iterator[tuple[float, Array]]:
    """The still ones and the last, as the last card may have only just landed."""
    stills, left = Stills(), None
    for seconds, frame in frames:
        left = None if stills.offer(thumb_of(frame), seconds) else (seconds, frame)
        if not left:
            yield seconds, frame
    if left:
        yield left


def open_frame(data: bytes) -> Array:
    return shrunk(decode_photo(data, longest=2 * FRAME_SIDE), FRAME_SIDE)


def watch(frame: Array, seconds: float, tally: Tally, pack: Pack | None = None) -> tuple[Tally, dict[int, bytes]]:
    """The tally after this frame, and by number the crops of the cards that are new or better seen."""
    if 0 <= seconds - tally.seconds < _BETWEEN_CROWDED_FRAMES * ramp(tally.faces, *_CROWDED):
        return tally, {}
    view = View(frame, seconds, tally, pack)
    looks = view.looks()
    follower = Follower(tally.tracks, tally.numbered, tally.is_heap, tally.is_spread)
    follower.follow([look.track for look in looks])
    pattern, named = by_pattern(list(follower.tracks.values())) if looks else (tally.pattern, list(tally.tracks))
    width, ranks = view.card_width, [corner.size for corner in view.corners if corner.is_sure]
    whole = [transform_points(look.quad, view.to_frame) for look in looks if look.is_outlined]
    after = replace(
        tally,
        tracks=without_doubles(named, tally.is_heap),
        numbered=follower.numbered,
        seconds=seconds,
        rank_height=float(np.median(ranks)) / width if ranks and width else tally.rank_height,
        faces=_faces_lately(view, [look.track for look in looks], tally),
        travel=tally.travel if tally.has_travelled else tally.travel + follower.pan,
        misfits=misfits_after(view.frame, whole, tally.misfits),
        pattern=pattern,
    )
    crops = {number: _crop(view, looks[position].quad) for number, position in follower.best_looks.items()}
    return replace(after, tracks=_worth_keeping(after), flaws=_flaws(view, after)), crops


def _faces_lately(view: View, looks: list[Track], tally: Tally) -> float:
    faces = sum(found.face.support > _HALF_SHOWN for found in view.faces) - sum(look.is_back for look in looks)
    if faces <= 0:
        return tally.faces
    return round(tally.faces + (faces - tally.faces) * (_FORGETTING if tally.faces else 1), 2)


def _worth_keeping(tally: Tally) -> tuple[Track, ...]:
    """A faint track is forgotten once it is plain that it is no card."""
    counted = [track for track in tally.tracks if track.number in tally.presences or track.is_plain or track.is_out]
    horizon = min(tally.seconds - _MEMORY, min((track.first for track in counted[-_ENOUGH_TO_TELL:]), default=math.inf))
    faint = [track for track in tally.tracks if track.last > horizon and all(track is not one for one in counted)]
    return tuple(sorted(counted + faint[-_MOST_FAINT:], key=lambda track: track.number))


def _crop(view: View, quad: Array) -> bytes:
    if view.tally.teaching:
        return picture_at(view.photo, snapped(view.photo, quad))
    return with_covers_dimmed(detection_of(view.photo, quad, [], {})).crop


def _flaws(view: View, tally: Tally) -> tuple[Flaw, ...]:
    counted = tally.counted
    if view.faces and is_dark(view.frame.level(0)):
        return ("dark",)
    if any(found.is_clear for found in view.faces) and (view.card_width or 0) < LEAST_CARD_WIDTH:
        return ("far",)
    if not tally.teaching and len(counted) >= _ENOUGH_TO_TELL and 2 * sum(one.read for one in counted) < len(counted):
        return ("unknown-pack",)
    return ("blurred",) if _is_hurried(tally) else ()


def _is_hurried(tally: Tally) -> bool:
    """Whether the latest cards came quicker than they can be read."""
    latest = tally.present[-_LATEST:]
    if not tally.is_heap or len(latest) < _LATEST or tally.seconds - latest[-1].first > _MEMORY / 2:
        return False
    glimpsed = sum(not track.is_read and not track.has_rested for track in latest)
    return glimpsed > 1 or latest[-1].first - latest[0].first < _QUICKEST * (_LATEST - 1)
