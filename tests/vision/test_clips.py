"""Opening a clip gives all of its frames, upright, or a refusal."""

import os
import socket
import struct
import tempfile

import cv2
import numpy as np
import pytest

from sweepkeeper.tests.dealing import samples, write_clip
from sweepkeeper.tests.dealing.samples import sample
from sweepkeeper.vision import clips
from sweepkeeper.vision.containers import is_clip
from sweepkeeper.vision.errors import ClipError

WHOLE = ["h264.mp4", "hevc.mov", "vp9.webm", "recorded.webm", "turned.mp4"]


def frames_of(data):
    with clips.open_clip(data) as frames:
        return list(frames)


def refusal_of(data):
    with pytest.raises(ClipError) as raised:
        frames_of(data)
    return raised.value.code


def refusal_on_opening(data):
    with pytest.raises(ClipError) as raised, clips.open_clip(data):
        pass
    return raised.value.code


def blank_clip(path, count, frame_rate, codec="mp4v"):
    return write_clip([np.zeros((48, 64, 3), np.uint8)] * count, path, codec, frame_rate).read_bytes()


@pytest.mark.parametrize("name", WHOLE)
def test_what_phones_make_gives_every_frame_upright_with_its_time(name):
    drawn, (times, frames) = samples.frames(), zip(*frames_of(sample(name)), strict=True)
    assert times == pytest.approx(np.arange(len(drawn)) / 30, abs=0.002)
    assert cv2.absdiff(frames[12], drawn[12]).mean() < 5


@pytest.mark.parametrize(
    "head",
    [
        b"",
        b"\0\0\0\x1cftypavif\0\0\0\0avifmif1miaf",
        b"\0\0\0\x18ftypheic\0\0\0\0mif1heic",
        b"\xff\xd8\xff\xe0\0\x10JFIF",
        b"ID3\x04ftypisom",
        b"\x1a\x45\xdf\xa3",
        b"\x1a\x45\xdf\xa3\x81\nwebm\nc=IN IP4 127.0.0.1",
    ],
)
def test_photos_and_what_only_begins_like_a_clip_are_not_clips(head):
    assert not is_clip(head)


def test_a_trimmed_clip_starts_where_it_was_trimmed():
    assert len(frames_of(sample("trimmed.mov"))) == len(samples.frames()) - 6


def test_4k_is_taken_and_more_is_not():
    assert frames_of(sample("4k.mov"))[0][1].shape == (3840, 2160, 3)
    assert refusal_on_opening(sample("5k.mov")) == "too-many-pixels"


def test_slow_motion_gives_about_thirty_frames_a_second(tmp_path):
    assert 30 <= len(frames_of(blank_clip(tmp_path / "slow.mp4", 240, 240))) <= 42


@pytest.mark.parametrize(
    ("count", "frame_rate"), [(clips.MAX_SECONDS + 2, 1), (clips.MAX_FRAMES + 1, 240)], ids=["seconds", "frames"]
)
def test_a_clip_that_is_too_long_is_refused_before_any_frame(count, frame_rate, tmp_path):
    assert refusal_on_opening(blank_clip(tmp_path / "long.mp4", count, frame_rate)) == "clip-too-long"


def test_the_larger_its_frames_the_fewer_a_clip_may_have(monkeypatch):
    monkeypatch.setattr(clips, "MAX_PIXELS", 3840 * 2160)
    assert refusal_on_opening(sample("4k.mov")) == "clip-too-long"


def test_another_codec_is_refused_by_naming_those_that_are_taken(tmp_path):
    assert refusal_on_opening(blank_clip(tmp_path / "other.mov", 3, 30, "MJPG")) == "clip-codec"


@pytest.mark.parametrize("name", WHOLE)
def test_a_clip_that_is_cut_short_is_refused_before_any_frame(name):
    whole = sample(name)
    assert {refusal_on_opening(whole[: len(whole) * share // 20]) for share in range(1, 19)} == {"damaged"}


@pytest.mark.parametrize("name", WHOLE)
@pytest.mark.parametrize("filling", [b"\0", b"\xa7"])
def test_a_clip_with_a_stretch_lost_never_gives_only_some_of_its_frames(name, filling):
    whole, refused = sample(name), 0
    for start in range(len(whole) // 4, 3 * len(whole) // 4, len(whole) // 8):
        try:
            assert len(frames_of(whole[:start] + filling * 1500 + whole[start + 1500 :])) == len(samples.frames())
        except ClipError:
            refused += 1
    assert refused


def test_opening_says_nothing_keeps_nothing_and_leaves_the_process_as_it_was(capfd, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("OPENCV_FFMPEG_CAPTURE_OPTIONS", "format_whitelist;avi")
    before = dict(os.environ)
    frames_of(sample("h264.mp4"))
    refusal_of(sample("h264.mp4")[:5000])
    os.write(2, b"heard")
    assert capfd.readouterr() == ("", "heard")
    assert (list(tmp_path.iterdir()), dict(os.environ)) == ([], before)


def referring_to(name):
    """The MOV, with its data said to be in the file of this name beside it."""
    path = b"folder/" + name.encode().ljust(len(name) + 1 - len(name) % 2, b"\0")
    alias = (
        bytes(130) + struct.pack(">hh", 1, 1) + bytes(16) + struct.pack(">hh", 2, len(path)) + path + b"\xff\xff\0\0"
    )
    entry, clip = struct.pack(">I4sI", 12 + len(alias), b"alis", 0) + alias, bytearray(sample("hevc.mov"))
    at = clip.rindex(b"dref") + 12
    for box in b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref":
        start = clip.rindex(box, 0, at) - 4
        clip[start : start + 4] = (int.from_bytes(clip[start : start + 4]) + len(entry) - 12).to_bytes(4)
    return bytes(clip[:at] + entry + clip[at + 12 :])


def playlist(address):
    return f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{address}\n#EXT-X-ENDLIST\n".encode()


def script(address):
    return f"ffconcat version 1.0\nfile {address}\n".encode()


def script_behind_an_mp4_header(address):
    return sample("h264.mp4")[:32] + b"\n" + script(address)


def playlist_behind_a_webm_header(address):
    return sample("vp9.webm")[:36] + b"\n" + playlist(address)


POINTERS = [playlist, script, referring_to, script_behind_an_mp4_header, playlist_behind_a_webm_header]


@pytest.mark.parametrize("pointing_at", POINTERS)
def test_a_clip_cannot_have_another_file_read(pointing_at, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENCV_FFMPEG_CAPTURE_OPTIONS", "enable_drefs;1|use_absolute_path;1")
    (tmp_path / "other.mov").write_bytes(sample("hevc.mov"))
    assert refusal_of(pointing_at("other.mov")) == "damaged"


@pytest.mark.parametrize("pointing_at", POINTERS)
def test_a_clip_cannot_have_an_address_opened(pointing_at):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        assert refusal_of(pointing_at(f"http://127.0.0.1:{listener.getsockname()[1]}/other.mov")) == "damaged"
        with pytest.raises(BlockingIOError):
            listener.accept()
