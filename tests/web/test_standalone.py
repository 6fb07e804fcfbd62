"""What of the standalone app can be checked without npm or a browser. The rest is in tests/standalone."""

import ast
import io
import json
import re
import sys
import tomllib
from contextlib import closing
from html import unescape
from importlib.metadata import requires
from types import SimpleNamespace

import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from sweepkeeper.app import create_app, main
from sweepkeeper.standalone import parts, site
from sweepkeeper.standalone.bundles import HERE, SERVER_ONLY, STAND_INS, TOP
from sweepkeeper.standalone.errors import BuildError
from sweepkeeper.standalone.phone import storage
from sweepkeeper.standalone.phone.server import Server
from sweepkeeper.standalone.stand_ins import pictures
from sweepkeeper.store import backups
from sweepkeeper.tests.vision.packs.drawn import drawn_pack
from sweepkeeper.tests.vision.photos import pile_photo
from sweepkeeper.vision.packs.pack import PICTURE_DIMENSIONS
from sweepkeeper.vision.packs.pictures import is_whole_jpeg
from sweepkeeper.web.http.context import context

SITE = "https://host.test/jeux%20de/cartes/"


@pytest.fixture
def ask(tmp_path):
    server = Server(create_app, str(tmp_path / "phone"), SITE)
    server.app.jinja_env.loader = site.TEMPLATES

    def ask(method, path, body=b"", headers=(), **more):
        asked = {"languages": "en", "storage": {}, "headers": headers, "body": body, **more}
        return server.respond({"method": method, "url": SITE + path, **asked})

    with closing(context(server.app).store):
        yield ask


def send(ask, method, path, data):
    return json.loads(ask(method, f"api/v1/{path}", json.dumps(data).encode())["body"])


def test_every_page_keeps_to_the_sites_path_and_offers_no_link_to_other_phones(ask):
    group = send(ask, "POST", "groups", {"name": "Fridays"})["id"]
    match = send(ask, "POST", "matches", {"game": "scopa", "group": group, "players": [["Ana"], ["Bo"]]})["id"]
    send(ask, "PUT", f"matches/{match}/rounds/1", {"piles": ["7D", "rest"]})
    root, seen, waiting = "/jeux%20de/cartes/", set(), ["app/", f"app/g/{group}"]
    while waiting:
        answer = ask("GET", path := waiting.pop())
        assert answer["status"] < 400, path
        if "text/html" not in dict(answer["headers"])["Content-Type"]:
            continue
        page = answer["body"].decode()
        assert "host.test" not in page, path
        assert re.findall(rf'="(/(?!{root[1:]}app/)[^"]*)"', page) == [], path
        links = set(re.findall(rf'<a [^>]*href="{root}([^"#]*)', unescape(page))) - seen
        links = {link for link in links if link.count("=") < 2 and "referee" not in link.partition("?")[2]}
        seen |= links
        waiting += links
    assert {f"app/m/{match}/share", f"app/m/{match}/most", "app/storage/backup"} <= seen


def test_the_jar_keeps_what_a_browser_would(ask, tmp_path):
    assert b'lang="fr"' in ask("GET", "app/", languages="fr-FR,en")["body"][:200]
    answer = ask("GET", "app/?lang=ro")
    assert "Set-Cookie" not in dict(answer["headers"])
    assert b'lang="ro"' in ask("GET", "app/")["body"][:200]
    assert json.loads((tmp_path / "phone/cookies.json").read_text())["lang"] == "ro"


def test_the_home_page_warns_of_storage_that_may_be_cleared_or_is_nearly_full(ask):
    def warnings(**report):
        return re.findall(r"may clear|nearly full", ask("GET", "app/", storage=report)["body"].decode())

    assert warnings(lasting=False, free=10**9) == ["may clear"]
    assert warnings(lasting=True, free=10**9) == []
    assert warnings(lasting=True, free=10**6) == ["nearly full"]


def test_a_photo_is_read_in_its_request_unless_the_page_knows_of_trouble(ask):
    def read(photo, trouble=None):
        edge, body = encode_multipart({"photo": FileStorage(io.BytesIO(photo), "photo.jpg")})
        headers = [("content-type", f'multipart/form-data; boundary="{edge}"')]
        return json.loads(ask("POST", "api/v1/read", body, headers, trouble=trouble)["body"])

    sample = (HERE / "sample.jpg").read_bytes()
    expected = re.search(r"SAMPLE_CARDS = (.*?);", (HERE / "browser/checkup.js").read_text("utf-8"))[1]
    assert {card["card"] for card in read(sample)["cards"]} == set(json.loads(expected))
    assert read(b"words")["code"] == "not-a-photo"
    assert [read(sample, trouble)["status"] for trouble in ("reader-absent", "reader-stopped")] == [429, 429]


def test_no_page_polls_as_nobody_can_join(ask, client):
    match = {"game": "scopa", "sides": ["Ana", "Bo"]}
    assert "data-poll" in client.get(f"/m/{client.post('/api/v1/matches', json=match).json['id']}").text
    page = ask("GET", f"app/m/{send(ask, 'POST', 'matches', match)['id']}")["body"].decode()
    assert ('id="live"' in page, "data-poll" in page) == (True, False)


def signatures_in(path):
    """The names that a module defines or gathers, each with its parameters if it is a function."""
    found = {}
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.Assign):
            found |= {it.id: None for it in ast.walk(node) if isinstance(it, ast.Name)}
        elif isinstance(node, ast.ImportFrom):
            found |= {it.name: None for it in node.names}
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            found[node.name] = [it.arg for it in node.args.args] if isinstance(node, ast.FunctionDef) else None
    return found


def test_the_stand_ins_have_every_name_that_the_reader_uses():
    """tests/standalone/test_stand_ins.py compares what they compute."""
    paths = [path for path in (TOP / "vision").rglob("*.py") if "training" not in path.relative_to(TOP).parts]
    left_out = {*STAND_INS, *SERVER_ONLY}
    kept = "".join(
        it.read_text("utf-8") for it in paths if f"sweepkeeper/{it.relative_to(TOP).as_posix()}" not in left_out
    )
    offered = signatures_in(HERE / "stand_ins/cv2.py") | signatures_in(HERE / "reader/constants.py")
    assert set(re.findall(r"cv2\.(\w+)", kept)) - set(offered) == set()
    assert "from PIL" not in kept
    for name, stand_in in STAND_INS.items():
        imported = re.findall(rf"from {name.removesuffix('.py')} import (.*)".replace("/", "."), kept)
        for used in re.findall(r"\w+", " ".join(imported)):
            own = signatures_in(TOP / name.removeprefix("sweepkeeper/"))
            assert signatures_in(HERE / "stand_ins" / stand_in)[used] == own[used], used


def test_a_phone_judges_a_packs_pictures_as_a_server_does():
    jpeg = next(iter(drawn_pack().pictures.values()))
    samples = [jpeg, jpeg[: len(jpeg) // 2], b"", b"\xff\xd8" + bytes(50), pile_photo("7D")]
    verdicts = [[check(it, PICTURE_DIMENSIONS) for it in samples] for check in (is_whole_jpeg, pictures.is_whole_jpeg)]
    assert verdicts == [[True, False, False, False, False]] * 2


def test_every_dependency_is_pinned_for_the_phone_or_known_to_be_left_out():
    def names(requirements):
        return {re.match(r"[\w-]+", it)[0].lower().replace("_", "-") for it in requirements if ";" not in it}

    pinned = names(line for line in parts.WHEELS.read_text().splitlines() if not line.startswith("#"))
    needed = names(tomllib.loads((TOP / "pyproject.toml").read_text())["project"]["dependencies"])
    needed |= {name for package in pinned for name in names(requires(package) or ())}
    assert needed - pinned == {"babel", "ifaddr", "opencv-python-headless", "pillow", "waitress"}


def test_the_build_says_what_it_lacks_and_spares_other_peoples_files(tmp_path, monkeypatch, capsys):
    (tmp_path / "notes.txt").write_text("mine")
    assert main(["standalone", str(tmp_path)]) == 2
    assert "holds other files" in capsys.readouterr().err
    monkeypatch.setenv("PATH", "")
    assert main(["standalone", str(tmp_path / "site")]) == 2
    assert "needs node" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_a_part_that_is_not_the_pinned_one_is_refused(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(site, "program", str)
    monkeypatch.setattr(parts, "program", str)
    monkeypatch.setattr(parts, "run", lambda _command, _failure, folder: (folder / "part.tgz").write_text("other"))
    assert main(["standalone", str(tmp_path / "site"), "--cache", str(tmp_path / "cache")]) == 2
    assert "than the one that is pinned" in capsys.readouterr().err
    assert list(tmp_path.rglob("*")) == [tmp_path / "cache"]


@pytest.mark.parametrize("unguarded", ["pyodide.mjs", "pyodide.asm.mjs"])
def test_a_pyodide_that_would_use_wasm_gc_on_an_iphone_is_refused(unguarded, tmp_path, monkeypatch):
    def files(_parts, _package, names):
        return {name: b"" if name == unguarded else b"/iPad|iPhone|iPod/.test(navigator.userAgent)" for name in names}

    monkeypatch.setattr(site, "program", str)
    monkeypatch.setattr(parts.Parts, "files", files)
    with pytest.raises(BuildError, match="wasm-GC on iPhones"):
        site.build(tmp_path / "site", tmp_path / "cache", create_app, print)


@pytest.mark.skipif(sys.platform == "win32", reason="it imitates Windows")
def test_on_windows_npm_is_not_the_shell_script_of_that_name(tmp_path, monkeypatch):
    for name in ("npm", "npm.cmd", "node.exe"):
        (tmp_path / name).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(parts, "sys", SimpleNamespace(platform="win32"))
    assert [parts.program(name) for name in ("npm", "node")] == [str(tmp_path / "npm.cmd"), str(tmp_path / "node.exe")]


def test_a_server_offers_the_site_only_if_it_has_one(make_app, client, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("the site")
    (tmp_path / "site/service-worker.js").write_text("")
    offering = make_app(standalone=tmp_path / "site").test_client()
    assert 'href="/standalone/"' in offering.get("/").text
    assert offering.get("/standalone/").text == "the site"
    assert offering.get("/standalone/service-worker.js").mimetype == "text/javascript"
    assert offering.get("/standalone/../matches.db").status_code == 404
    assert "standalone" not in client.get("/").text
    assert client.get("/standalone/").status_code == 404


def test_the_backup_of_a_full_phone_fits_but_one_far_larger_is_refused(ask, make_app, tmp_path, monkeypatch):
    other = make_app()
    link = other.test_client().post("/api/v1/matches", json={"game": "scopa", "sides": ["Ana", "Bo"]}).json["id"]
    backups.back_up(context(other).store.database, file := tmp_path / "backup.db")
    token = re.search(r'csrf-token" content="(.*?)"', ask("GET", "app/storage")["body"].decode())[1]
    edge, body = encode_multipart({"csrf_token": token, "file": FileStorage(io.BytesIO(file.read_bytes()), "backup")})
    for room, statuses in ((0.5, [413, 404]), (0.95, [303, 200])):
        monkeypatch.setattr(storage, "MOST_BYTES", int(room * file.stat().st_size))
        added = ask("POST", "app/storage/backup", body, [("content-type", f'multipart/form-data; boundary="{edge}"')])
        assert [added["status"], ask("GET", f"api/v1/matches/{link}")["status"]] == statuses
