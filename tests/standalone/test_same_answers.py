"""A phone with no host answers as the server does. `benchmarks/standalone_photos.py` reads every set of photos."""

import base64
import json

import pytest

from sweepkeeper.scorer.games import GAMES
from sweepkeeper.tests.browser.engines.phone import eventually
from sweepkeeper.tests.standalone.device import SLOW_SECONDS
from sweepkeeper.tests.standalone.faults import heard, start_with
from sweepkeeper.tests.standalone.host import SHARED
from sweepkeeper.tests.standalone.reading import compare
from sweepkeeper.vision.photo import decode_jpeg
from sweepkeeper.web.i18n.language import LANGUAGES

needs_shared = pytest.mark.skipif(not SHARED.exists(), reason=f"needs the rounds and photos in {SHARED}")

SCORE = """Promise.all(arguments[0].map((round) =>
  top.fetch("api/v1/score", { method: "POST", body: JSON.stringify(round) }).then((answer) => answer.json())))"""
STATUSES = "Promise.all(arguments[0].map((path) => top.fetch(`app${path}`).then(({ status }) => [path, status])))"
ENCODE_CROPS = """import("./codecs.js").then(async ({ startCodecs }) => {
  const [codecs, pen] = [await startCodecs(), new OffscreenCanvas(1024, 768).getContext("2d")];
  pen.drawImage(await createImageBitmap(await (await fetch("../reader/sample.jpg")).blob()), 0, 0);
  new BroadcastChannel("faults").postMessage(Array.from({ length: 400 }, (_, at) => {
    const { data } = pen.getImageData(25 * (at % 33), 15 * (at % 37), 120, 190);
    const lent = { getBuffer: () => ({ data, release() {} }) };
    return btoa(String.fromCharCode(...codecs.encodeJpeg(lent, 120, 190, 70 + (at % 20))));
  }));
});"""


@needs_shared
def test_every_reference_round_scores_as_on_the_server(phone, client):
    files = [json.loads(path.read_text()) for path in sorted(SHARED.glob("scores/*.json"))]
    rounds = [{"game": file["game"], **case} for file in files for case in file["cases"]]
    points = [each.pop("points") for each in rounds]
    scored = phone.run(SCORE, rounds)
    assert [each["points"] for each in scored] == points != []
    assert scored == [client.post("/api/v1/score", json=each).json for each in rounds]


@needs_shared
def test_indices_faces_and_a_taught_pack_are_read_as_on_the_server(phone, app):
    samples = {"french-vdr-jro": 3, "worn-bicycle-grey": 8, "napoletane-ribbon": 6, "jass-indexless": 4}
    for name, every in samples.items():
        on_phone, natively = compare(phone, app, SHARED / "photos" / name, teach=False, every=every)
        assert (name, on_phone) == (name, pytest.approx(natively, abs=0.5))
    on_phone, natively = compare(phone, app, SHARED / "photos/triestine-photos", every=8)
    assert on_phone == pytest.approx(natively, abs=0.5)
    assert min(natively) > 0


def test_every_kind_of_page_opens_and_bad_photos_are_refused(phone, client):
    group = phone.api("POST", "/groups", {"name": "Fridays"})[1]["id"]
    match = phone.api("POST", "/matches", {"game": "scopa", "group": group, "players": [["Ana"], ["Bo"]]})[1]["id"]
    phone.api("PUT", f"/matches/{match}/rounds/1", {"written": [3, 1]})
    rules = [rule.rule for rule in client.application.url_map.iter_rules() if "GET" in rule.methods]
    paths = [rule.replace("/m/<link>", f"/m/{match}").replace("/g/<link>", f"/g/{group}") for rule in rules]
    paths = [path for path in paths if "<" not in path and not path.startswith("/standalone")]
    paths += [f"/new/{game}" for game in GAMES] + [f"/m/{match}?lang={code}" for code in LANGUAGES]
    assert len(paths) > 40
    assert [(path, status) for path, status in phone.run(STATUSES, paths) if status >= 500] == []
    for data, code in ((b"", "empty"), (b"words", "not-a-photo"), (b"\xff\xd8\xff\xe0 cut", "damaged")):
        assert phone.api("POST", "/read", photo=data)[1]["code"] == code


def test_the_small_jpegs_that_a_phone_writes_are_sound(phone, capfd):
    """Several hundred, as the encoder's fault with other settings was rare."""
    start_with(phone, ENCODE_CROPS)
    eventually(lambda: len(heard(phone)), 1, SLOW_SECONDS)
    capfd.readouterr()
    assert [decode_jpeg(base64.b64decode(jpeg)).shape for jpeg in heard(phone)[0]] == [(190, 120, 3)] * 400
    assert "Corrupt JPEG" not in capfd.readouterr().err
