"""The command and the API take a clip where they take a photo."""

import io
import json
import sys
from pathlib import Path

import pytest

from sweepkeeper.app import main
from sweepkeeper.cli import read
from sweepkeeper.service import camera, clips
from sweepkeeper.store.limits import MB, UPLOAD_BYTES
from sweepkeeper.tests.dealing import clear_deal, samples, write_clip
from sweepkeeper.tests.dealing.samples import sample
from sweepkeeper.tests.playing import jpeg
from sweepkeeper.tests.vision.packs import drawn
from sweepkeeper.vision import clips as decoding
from sweepkeeper.web.http import uploads


def post(client, data, **fields):
    return client.post("/api/v1/read", data={"photo": (io.BytesIO(data), "photo.jpg"), **fields})


def cards_of(reading):
    return sorted(card["card"] for card in reading["cards"]), reading["unread"]


DEALT = sorted(samples.CARDS.split()), 0


def test_the_command_reads_clips_whatever_their_names_and_goes_on_past_a_damaged_one(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    files = {"a.jpg": sample("turned.mp4"), "b.mp4": sample("h264.mp4")[:9000], "c": sample("recorded.webm")}
    for name, data in files.items():
        Path(name).write_bytes(data)
    assert main(["read", "--json", *files]) == 2
    out, err = capfd.readouterr()
    first, second, third = map(json.loads, out.splitlines())
    assert cards_of(first) == cards_of(third) == DEALT
    assert err == f"b.mp4: {second['error']}\n"
    assert "damaged" in err


def test_the_command_refuses_piles_with_a_clip(capsys):
    assert main(["read", "--piles", "2", str(samples.FOLDER / "h264.mp4")]) == 2
    assert "one pile" in capsys.readouterr().err


def test_the_command_takes_a_larger_clip_than_photo(tmp_path, capsys):
    for head, size in (jpeg(), UPLOAD_BYTES), (sample("h264.mp4"), read.CLIP_BYTES):
        with (tmp_path / "large").open("wb") as file:
            file.write(head)
            file.truncate(size + 1)
        assert main(["read", file.name]) == 2
        assert f"larger than {size // MB} MB" in capsys.readouterr().err


def test_the_api_reads_a_clip_without_the_turn_or_the_lock_that_photos_need(client, capfd):
    with camera._reader, uploads._PHOTOS.turns, uploads._PHOTOS.turns:
        answer = post(client, sample("hevc.mov"), game="scopa")
    assert cards_of(answer.json) == DEALT
    assert "hevc" not in capfd.readouterr().err


def test_a_server_reads_a_clip_with_a_taught_pack(tmp_path):
    frames = clear_deal("7D KS", design=drawn.faces().get, size=samples.SIZE)
    reading = clips.look_apart(write_clip(frames, tmp_path / "a.mp4", "mp4v").read_bytes(), drawn.drawn_pack())
    assert [str(max(it.probabilities, key=it.probabilities.get)) for it in reading.detections] == ["7D", "KS"]


def test_the_api_refuses_a_damaged_clip_in_the_callers_language(client):
    client.environ_base["HTTP_ACCEPT_LANGUAGE"] = "it"
    answer = post(client, sample("vp9.webm")[:9000])
    assert (answer.status_code, answer.json["code"]) == (422, "damaged")
    assert "danneggiato" in answer.json["detail"]


def test_the_api_refuses_piles_with_a_clip(client):
    answer = post(client, sample("h264.mp4"), piles="1")
    assert (answer.status_code, answer.json["code"]) == (422, "piles-in-a-clip")


def test_a_clip_that_takes_too_long_is_given_up(client, monkeypatch):
    monkeypatch.setattr(clips, "TIMEOUT", 0.001)
    assert post(client, sample("h264.mp4")).json["code"] == "clip-too-slow"


def test_a_clip_is_told_to_come_again_while_another_is_read_and_a_photo_is_not(client, monkeypatch):
    monkeypatch.setattr(camera, "TIMEOUT", 0)
    with uploads._CLIPS.turns:
        assert (post(client, sample("h264.mp4")).status_code, post(client, jpeg()).status_code) == (429, 200)


def test_the_standalone_app_says_that_it_takes_no_clip_here(client, monkeypatch):
    monkeypatch.setattr(sys, "platform", "emscripten")
    assert post(client, sample("h264.mp4")).json["code"] == "no-clips"


@pytest.mark.parametrize(
    "stated",
    [
        f"{read.CLIP_BYTES // MB} MB in the command, and {UPLOAD_BYTES // MB} MB through",
        "{:,} × {:,} pixels".format(*decoding.MAX_SIDES),
        f"{decoding.MAX_SECONDS} seconds and {decoding.MAX_FRAMES:,} frames",
        f"{decoding.MAX_PIXELS // (3840 * 2160):,} at 4K",
        f"time | {clips.TIMEOUT} seconds",
        f"{clips.MEMORY_BYTES / 1024 / MB} GB",
    ],
)
def test_a_stated_limit_of_clips_is_the_real_one(stated):
    assert stated in (Path(__file__).parents[2] / "docs/api.md").read_text("utf-8")
