"""The manual says what the product does."""

import doctest
import json
import re
import shlex
from pathlib import Path

import pytest

from sweepkeeper.app import main
from sweepkeeper.scorer.game import MAX_TARGET
from sweepkeeper.scorer.notation import LONGEST_TEXT
from sweepkeeper.scorer.referee import MAX_TABLE
from sweepkeeper.service import camera
from sweepkeeper.store import limits
from sweepkeeper.vision.codecs import MAX_MEGAPIXELS, MAX_SIDE
from sweepkeeper.vision.packs.pack import MAX_PACK_BYTES
from sweepkeeper.vision.photo import MAX_PIXELS
from sweepkeeper.web.http import uploads
from sweepkeeper.web.http.context import FRAMES_A_READ
from sweepkeeper.web.settings import Settings

TOP = Path(__file__).parents[2]
PAGES = [TOP / "README.md", *sorted((TOP / "docs").glob("*.md"))]


def test_the_example_of_the_command_prints_what_it_shows(capsys):
    typed, shown = re.search(
        r"```console\n\$ sweepkeeper (.*?)\n(.*?)```", (TOP / "docs/api.md").read_text("utf-8"), re.S
    ).groups()
    main(shlex.split(typed))
    assert capsys.readouterr().out == shown


def test_the_python_example_prints_what_it_shows():
    failed, tried = doctest.testfile(str(TOP / "docs/api.md"), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)


def test_the_examples_of_requests_are_taken_and_answered_in_the_shapes_shown(client):
    page = (TOP / "docs/api.md").read_text("utf-8")
    group = client.post("/api/v1/groups", json={"name": "Fridays"}).json
    known, answers = {"GROUP": group["id"]}, []
    for line in re.findall(r"^curl (.*)", page, re.M):
        *method, address, _flag, body = shlex.split(re.sub(r"\$([A-Z]+)", lambda it: known[it[1]], line))
        answers.append(client.open(address.removeprefix("localhost:8000"), method=["POST", *method][-1], data=body))
        known.setdefault("ID", answers[0].json["id"])
    counted = re.search(r'^\{"counted".*', page, re.M)[0]
    answers.append(client.put(f"/api/v1/matches/{known['ID']}/rounds/2", data=counted))
    assert [answer.status_code for answer in answers] == [201] * 4

    shown = {name: json.loads(text) for name, text in re.findall(r"^// (\w+).*\n((?:[{ ].*\n)+)", page, re.M)}
    address = f"/api/v1/groups/{group['id']}"
    real = {
        "match": answers[1].json,
        "group": client.get(address).json,
        "standings": client.get(f"{address}/standings").json,
    }
    real["score"] = client.post("/api/v1/score", json={"game": "scopa", "piles": ["7D AS", "rest"]}).json
    assert {name: set(shown[name]) - set(answer) for name, answer in real.items()} == {name: set() for name in real}
    assert shown["match"]["totals"] == answers[1].json["totals"]


@pytest.mark.parametrize(
    ("row", "stated"),
    [
        ("A match file", f"{limits.MATCH_FILE_BYTES // limits.MB} MB"),
        ("Changes to a match", limits.AMENDMENTS),
        ("Waiting for the reader", camera.TIMEOUT),
        ("Any other upload", f"{limits.UPLOAD_BYTES // limits.MB} MB"),
        ("A photo's pixels", f"{MAX_PIXELS // 10**6} million"),
        *(
            (name, f"{MAX_MEGAPIXELS[kind]} million")
            for name, kind in (("A PNG", "PNG"), ("A HEIC", "HEIF"), ("A WebP", "WEBP"))
        ),
        ("A photo's longer side", f"{MAX_SIDE:,}"),
        ("Photos in a round", limits.PHOTOS_A_ROUND),
        ("One request of the viewfinder", f"{limits.FRAME_BYTES // limits.KB} KB.* {limits.FRAMES_AT_ONCE} frames"),
        ("Cards in a dealt pile", limits.DEALT_CARDS),
        ("Frames from one address", f"{FRAMES_A_READ * Settings.reads_a_minute:,}"),
        ("Uploads being read", uploads.PLACES),
        ("Any other request", f"{limits.BODY_BYTES // limits.KB} KB"),
        ("JSON", f"{limits.JSON_DEPTH} levels, {limits.JSON_VALUES:,}"),
        ("A name", limits.NAME_LENGTH),
        ("The target", f"{MAX_TARGET:,}"),
        ("Rounds in a match", f"{limits.ROUNDS:,}"),
        ("Typed cards", f"{LONGEST_TEXT:,}"),
        ("Cards on the referee", MAX_TABLE),
        ("A pack file", f"{MAX_PACK_BYTES // 10**6} MB"),
        ("The whole database", f"{limits.STORED_BYTES // 2**30} GB"),
        ("Photos and files", Settings.reads_a_minute),
        ("New matches", Settings.matches_a_minute),
    ],
)
def test_a_stated_limit_is_the_real_one(row, stated):
    assert re.search(rf"^\| {row}[^|]*\| {stated}\b", (TOP / "docs/hosting.md").read_text("utf-8"), re.M)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_within_the_manual_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        reached = page.parent / target if target else page
        assert reached.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", reached.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings], target
