"""Downloads that are cut short, and updates."""

import gzip
import io
import json
import shutil
import subprocess
import sys
import tarfile
from collections import Counter
from contextlib import closing

import pytest

from sweepkeeper.standalone import bundles, release
from sweepkeeper.store.migrations import revisions
from sweepkeeper.tests.browser.engines.phone import eventually
from sweepkeeper.tests.browser.engines.players import (
    delivered,
    expect_totals,
    lit,
    open_round,
    save,
    see_points,
    start_match,
    sweep,
    tap_cards,
)
from sweepkeeper.tests.standalone.device import SLOW_SECONDS, Device
from sweepkeeper.tests.standalone.faults import hold_the_clock, wait_out_a_silent_start
from sweepkeeper.tests.standalone.host import Host
from sweepkeeper.tests.standalone.reading import add_pack
from sweepkeeper.tests.vision.packs import drawn
from sweepkeeper.tests.vision.photos import pile_photo

PUBLISHED = "d7943af"
UNSENT_THEN = "Object.keys(localStorage).filter((name) => name.startsWith('steps '))"  # as that release kept its taps
MIGRATION = """
from alembic import op
revision = "9999"
down_revision = "{head}"
def upgrade():
    op.execute("UPDATE matches SET target = target + 1")
    {then}
"""


def files_of(site):
    return json.loads((site / "release.json").read_bytes())["files"]


def pieces_of(site, stage):
    files = [file for file in files_of(site).values() if file["stage"] == stage]
    return [f"pieces/{piece['hash']}.bin" for file in files for piece in file["pieces"]]


def next_release(site, folder, version, then="pass", replaced=()):
    """The same site, with a migration that adds one to every target, and perhaps some files replaced."""
    shutil.copytree(site, folder)
    files = files_of(site)
    app = b"".join(
        gzip.decompress((site / f"pieces/{it['hash']}.bin").read_bytes()) for it in files["python/app.tar"]["pieces"]
    )
    with tarfile.open(fileobj=io.BytesIO(app)) as archive:
        modules = {member.name: archive.extractfile(member).read() for member in archive}
    modules["sweepkeeper/store/migrations/versions/more.py"] = MIGRATION.format(
        head=revisions()[-1], then=then
    ).encode()
    old = json.loads((site / "release.json").read_bytes())["version"]
    changed = {
        "python/app.tar": bundles.tar(modules),
        "index.html": (site / "index.html").read_bytes().replace(old.encode(), version.encode()),
        **dict(replaced),
    }
    published = release.published(version, {"app": changed})
    listed = {"version": version, "files": files | json.loads(published["release.json"])["files"]}
    bundles.write(
        folder, published | {"index.html": changed["index.html"], "release.json": json.dumps(listed).encode()}
    )
    return folder


def take_the_update(phone):
    def offered():
        return phone.run("void top.dispatchEvent(new Event('online'))") or phone.shell("update")

    eventually(offered, "", SLOW_SECONDS)
    phone.run("top.document.querySelector('.when-update button').click()")


def published_site(scratch):
    """Built by its own code, from this repository's history."""
    archive = subprocess.run(["git", "archive", PUBLISHED], cwd=bundles.TOP, capture_output=True, check=False)
    if archive.returncode:
        pytest.skip(f"needs git, and the commit {PUBLISHED}")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(scratch / "source/sweepkeeper", filter="data")
    (scratch / "source/sweepkeeper/__init__.py").touch()  # so that it comes before the installed package
    build = [sys.executable, "-c", "from sweepkeeper.app import main; raise SystemExit(main())", "standalone", "site"]
    subprocess.run(build, cwd=scratch / "source", check=True)
    assert "browser/reader-worker.js" in files_of(scratch / "source/site")
    return scratch / "source/site"


def test_a_download_goes_on_where_it_stopped_and_taps_need_no_reader(site, host, tmp_path):
    app, reader = pieces_of(site, "app"), pieces_of(site, "reader")
    cut = {app[len(app) // 2], reader[len(reader) // 2]}
    host.tamper = lambda name, data: data[: len(data) // 2] if name in cut else data
    with closing(Device("chromium", host, tmp_path)) as phone:
        phone.switch_on().driver.get(phone.site)
        phone.until("interrupted")
        phone.screenshot("interrupted")
        assert 0.2 < phone.run("document.querySelector('.when-interrupted progress').value") < 1
        cut -= set(app)
        phone.reload()
        phone.until("interrupted", "reader")
        phone.enter()
        phone.wait_for("main a", "Scopa")
        phone.screenshot("no-reader")
        status, refusal = phone.api("POST", "/read", photo=pile_photo("7D"))
        assert (status, "has not arrived" in refusal["detail"]) == (429, True)
        assert phone.api("POST", "/score", {"game": "scopa", "piles": ["7D", "rest"]})[1]["points"] == [1, 3]
        cut.clear()
        phone.until("arrived", "reader")
    times = Counter(name for name, _ in host.sent if name.startswith("pieces/"))
    assert {name for name in times if times[name] > 1} == {app[len(app) // 2], reader[len(reader) // 2]}
    assert sum((site / name).stat().st_size for name in app) < 12e6


def test_an_update_waits_until_it_is_whole_and_asked_for_and_then_migrates(site, phone, tmp_path):
    link = start_match(phone, "scopa", target=7).rpartition("/")[2]
    open_round(phone, "tap")
    tap_cards(phone, "7D")
    delivered(phone)
    first = phone.shell("version")

    def target():
        return phone.api("GET", f"/matches/{link}")[1]["target"]

    def look_for_update():
        phone.host.sent.clear()
        phone.run("top.dispatchEvent(new Event('online'))")

    phone.host.folder = next_release(site, tmp_path / "second", "second")
    last = sorted(set(pieces_of(phone.host.folder, "app")) - set(pieces_of(site, "app")))[-1]
    phone.host.tamper = lambda name, data: data[::-1] if name == last else data
    phone.host.start()
    look_for_update()
    eventually(lambda: last in dict(phone.host.sent), True)
    phone.reload()
    eventually(lambda: [name for name, _ in phone.host.sent].count(last) > 1, True)
    assert (phone.shell("version"), phone.shell("update")) == (first, None)

    phone.host.tamper = lambda _name, data: data
    eventually(lambda: look_for_update() or phone.shell("update"), "", SLOW_SECONDS)
    phone.host.stop()
    phone.reload()  # in mid-round, as when a phone comes back from its camera
    assert (phone.shell("version"), target(), lit(phone)) == (first, 7, {"7D"})

    phone.open("/")
    eventually(lambda: phone.run("top.document.querySelector('.when-update button').checkVisibility()"), True)
    phone.screenshot("update")
    phone.run("top.document.querySelector('.when-update button').click()")
    phone.until("second", "version")
    phone.enter()
    phone.open(f"/m/{link}/round")
    assert (target(), lit(phone)) == (8, {"7D"})


@pytest.mark.parametrize("is_silent", [False, True])
def test_an_update_that_cannot_start_gives_way_to_the_release_before(site, phone, tmp_path, is_silent):
    link = phone.api("POST", "/matches", {"game": "scopa", "sides": ["Ana", "Bo"], "target": 7})[1]["id"]
    first = phone.shell("version")
    replaced = {"python/pyodide.asm.wasm": b"not WebAssembly"} if is_silent else {}
    phone.host.folder = next_release(site, tmp_path / "broken", "broken", "1 / 0", replaced)
    phone.host.start()
    hold_the_clock(phone)
    take_the_update(phone)
    phone.until("broken", "version")
    if is_silent:
        wait_out_a_silent_start(phone)
    phone.until(first, "version")
    phone.enter()
    assert phone.api("GET", f"/matches/{link}")[1]["target"] == 7


def test_a_phone_with_the_last_published_site_updates_and_finds_everything(site, tmp_path):
    with closing(Host(published_site(tmp_path)).start()) as host, closing(Device("chromium", host, tmp_path)) as phone:
        phone.switch_on().install()
        pack = add_pack(phone, drawn.drawn_pack())
        group = phone.api("POST", "/groups", {"name": "Fridays"})[1]["id"]
        in_group = {"game": "scopa", "group": group, "players": [["Ana"], ["Bo"]]}
        link = phone.api("POST", "/matches", in_group)[1]["id"]
        phone.api("PUT", f"/matches/{link}/rounds/1", {"piles": ["7D", "rest"]})
        phone.open(f"/g/{group}")
        phone.open(f"/m/{link}")
        sweep(phone, 0)
        eventually(lambda: phone.run(UNSENT_THEN), [])
        phone.follow("#action .primary")
        tap_cards(phone, "7D 7H")
        eventually(lambda: (lit(phone), phone.run(UNSENT_THEN)), ({"7D", "7H"}, []))
        phone.open("/")

        host.folder = site
        take_the_update(phone)
        phone.until(json.loads((site / "release.json").read_bytes())["version"], "version")
        phone.enter()
        host.stop()
        phone.wait_for("main a", "Fridays")
        phone.open(f"/m/{link}")
        expect_totals(phone, 1, 3)
        open_round(phone)
        eventually(lambda: lit(phone), {"7D", "7H"})
        see_points(phone)
        save(phone)
        expect_totals(phone, 3, 6)  # with the sweep
        reading = phone.api("POST", "/read", {"pack": pack}, photo=drawn.pile_photo(["7D", "3H"]))[1]
        assert {card["card"] for card in reading["cards"]} == {"7D", "3H"}
