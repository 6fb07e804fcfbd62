"""A clip's frames, upright and with their times, from a decoder that can open nothing but the clip.

OpenCV takes FFmpeg's options only from the environment, and FFmpeg tells of damage only on standard error. Both belong
to the whole process, so this is for a process that does nothing else meanwhile.
"""

import io
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple, cast

import cv2

from sweepkeeper.scorer.refusals import N_
from sweepkeeper.vision.containers import is_clip
from sweepkeeper.vision.errors import ClipError, damaged_clip
from sweepkeeper.vision.geometry import Array

MAX_SECONDS = 120  # all 52 cards, dealt slowly
MAX_FRAMES = 7200
MAX_SIDES = 4096, 2304  # of a frame, either way up
MAX_PIXELS = 1800 * 3840 * 2160  # in all its frames

# By FFmpeg's names for their decoders. Browsers record VP8, and old phones MPEG-4.
_CODECS = {b"h264": "h264", b"hevc": "hevc", b"VP90": "vp9", b"VP80": "vp8", b"FMP4": "mpeg4"}
_OPTIONS = "format_whitelist;mov,matroska|protocol_whitelist;none|enable_drefs;0|codec_whitelist;"
# Not every complaint is damage: a clip that was trimmed, or has a track of an unknown kind, draws some too.
_DAMAGE = re.compile(
    rb"partial file|ended prematurely|exceeds containing|invalid as first byte|EBML number|error reading header"
    rb"|NAL unit size|Error splitting|error while decoding|decode_slice_header error|outside the valid range"
    rb"|Error at MB|marker does not match|get_buffer\(\) failed"
)
_CLOSEST_FRAMES = 0.024  # seconds: converting a frame costs as much as decoding it, and 30 a second are enough
_LARGEST_ON_ONE_THREAD = 1920 * 1088  # more threads cost processor time, and memory

Frames = Iterator[tuple[float, Array]]
Check = Callable[[], None]


class _Survey(NamedTuple):
    decoder: str
    pixels: int  # of a frame
    packets: int
    ends: float  # the time of the last


@contextmanager
def open_clip(data: bytes) -> Iterator[Frames]:
    """Whatever can be refused without decoding is refused at once. Other damage is raised when the frames reach it."""
    if not is_clip(data):
        raise damaged_clip()
    with _watching_for_damage() as check, _on_one_thread():
        with _capture(data, "none", cv2.CAP_PROP_FORMAT, -1) as packets:
            survey = _survey(packets, check)
        threads = 1 if survey.pixels <= _LARGEST_ON_ONE_THREAD else 2
        with _capture(data, survey.decoder, cv2.CAP_PROP_N_THREADS, threads) as capture:
            yield _frames(capture, survey, check)


def _survey(packets: cv2.VideoCapture, check: Check) -> _Survey:
    """The packets are counted, as a header may lie and a browser's recording has none."""
    decoder, pixels = _checked_format(packets)
    count, ends = 0, 0.0
    while packets.grab():
        count, ends = count + 1, max(ends, _seconds(packets))
        _check_length(ends, count, pixels)
    check()
    return _Survey(decoder, pixels, count, ends)


def _frames(capture: cv2.VideoCapture, survey: _Survey, check: Check) -> Frames:
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # off by default in OpenCV 4.11
    _, pixels = _checked_format(capture)  # of several tracks, this may be another than was surveyed
    count, seconds, given = 0, 0.0, -1.0
    while capture.grab():
        check()
        count, seconds = count + 1, _seconds(capture)
        _check_length(seconds, count, pixels)
        if abs(seconds - given) >= _CLOSEST_FRAMES:
            converted, frame = capture.retrieve()
            if not converted:
                raise damaged_clip()
            _check_size(*frame.shape[:2])  # a stream may change its size
            given, pixels = seconds, frame.shape[0] * frame.shape[1]
            yield seconds, frame
    # A frame that cannot be decoded looks like the end. So does the part of a trimmed clip that is not shown.
    goes_on = any(capture.grab() for _ in range(survey.packets - count))
    stopped_short = survey.decoder.startswith("vp") and seconds < survey.ends  # these decoders fail without a word
    check()
    if goes_on or stopped_short or not count:
        raise damaged_clip()


def _seconds(capture: cv2.VideoCapture) -> float:
    return capture.get(cv2.CAP_PROP_POS_MSEC) / 1000


def _checked_format(capture: cv2.VideoCapture) -> tuple[str, int]:
    """The decoder that it needs, and the pixels of a frame."""
    decoder = _CODECS.get((int(capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little"))
    if decoder is None:
        template = N_("That clip is in a format that cannot be read here. Send H.264, HEVC or VP9.")
        raise ClipError("clip-codec", template)
    width, height = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
    _check_size(width, height)
    return decoder, width * height


def _check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDES[0] or min(width, height) > MAX_SIDES[1]:
        raise ClipError("too-many-pixels", N_("That clip is larger than 4K. Film it at a lower resolution."))


def _check_length(seconds: float, frames: int, pixels: int) -> None:
    most = min(MAX_FRAMES, MAX_PIXELS // max(pixels, 1))
    if seconds > MAX_SECONDS or frames > most:
        template = N_("That clip is too long. The limit is %(seconds)s seconds, and %(frames)s frames of its size.")
        raise ClipError("clip-too-long", template, seconds=MAX_SECONDS, frames=most)


@contextmanager
def _capture(data: bytes, decoder: str, setting: int, value: int) -> Iterator[cv2.VideoCapture]:
    """From memory and with no protocol allowed, so that a playlist or a reference to other data leads nowhere."""
    stream = io.BytesIO(data)  # OpenCV 4.11 crashes if it holds the last reference
    with _environment(OPENCV_FFMPEG_CAPTURE_OPTIONS=_OPTIONS + decoder):
        capture = cv2.VideoCapture(cast("cv2.IStreamReader", stream), cv2.CAP_FFMPEG, [setting, value])
    try:
        if not capture.isOpened():
            raise damaged_clip()
        yield capture
    finally:
        capture.release()


@contextmanager
def _on_one_thread() -> Iterator[None]:
    """Frames are read small, and sharing so little work among threads costs more than it saves."""
    usual = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield
    finally:
        cv2.setNumThreads(usual)


@contextmanager
def _environment(**ours: str) -> Iterator[None]:
    """With no other setting for FFmpeg: some would send its complaints elsewhere."""
    theirs = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("OPENCV_FFMPEG_")}
    os.environ.update(ours)
    try:
        yield
    finally:
        for name in ours:
            del os.environ[name]
        os.environ.update(theirs)


@contextmanager
def _watching_for_damage() -> Iterator[Check]:
    """Takes over standard error, and gives a function that raises if FFmpeg has told of damage since its last call."""
    with tempfile.TemporaryFile(buffering=0) as log, ExitStack() as undo:

        def check() -> None:
            if log.tell():
                log.seek(0)
                if _DAMAGE.search(log.read()):
                    raise damaged_clip()
                log.seek(0)
                log.truncate()

        undo.callback(os.close, usual := os.dup(2))
        undo.callback(os.dup2, usual, 2)
        os.dup2(log.fileno(), 2)
        yield check
