"""The standalone app's size, speed and memory in Chromium, beside the native app's in the same browser.

    python -m sweepkeeper.tests.benchmarks.standalone [PHOTO…] [--reads 50]

With no photos it renders piles of 20 cards at the size that a page sends. Times are medians. $STANDALONE_SITE names a
built site; without it, one is built. Linux only.
"""

import argparse
import base64
import json
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from statistics import median

from sweepkeeper.scorer.cards import ALL_CARDS
from sweepkeeper.tests.browser.engines.players import open_round, play_round, start_match
from sweepkeeper.tests.serving import multipart, serving
from sweepkeeper.tests.standalone.device import Device
from sweepkeeper.tests.standalone.host import Host, built_site
from sweepkeeper.tests.vision.photos import pile_photo
from sweepkeeper.vision.photo import UPLOAD_SIDE
from sweepkeeper.vision.training.rendering.rng import Rng

STARTS = 3

# When the last totals were shown, and when the app ran, in milliseconds since the page was asked for.
WATCH_START = """if (window === top) new MutationObserver(() => {
  if (document.querySelector("#last-totals .total")) window.totalsAt ??= performance.now();
  if (document.documentElement.dataset.state === "running") window.runningAt ??= performance.now();
}).observe(document, { subtree: true, childList: true, attributes: true })"""
LOADED = "performance.getEntriesByType('navigation')[0].loadEventEnd"
# From a tap on a card until the app has stored it, and the page has drawn its answer.
TAPS = """(async (enough) => {
  const times = [];
  while (top.reading ?? times.length < enough) {
    const began = performance.now();
    document.querySelectorAll(".deck [data-card]")[times.length % 10].click();
    await new Promise((sent) => new MutationObserver((_, watch) => {
      if (document.body.dataset.flags.includes("sent")) sent(watch.disconnect());
    }).observe(document.body, { attributes: true }));
    times.push(performance.now() - began);
    await new Promise((rested) => setTimeout(rested, 150));
  }
  return times;
})(arguments[0])"""
# Each photo is handed over once, as a camera would, or the driver's own copies would count as the app's memory.
HOLD = "(top.photos ??= []).push(new Blob([Uint8Array.fromBase64(arguments[0])]))"
READ = """(async (number) => {
  const body = new FormData();
  body.append("photo", top.photos[number % top.photos.length], "photo");
  const began = performance.now();
  top.reading = true;
  const { status } = await top.fetch("api/v1/read", { method: "POST", body });
  top.reading = false;
  return status === 200 ? performance.now() - began : Promise.reject(status);
})(arguments[0])"""


def megabytes(home):
    """The proportional set size of each of the browser's processes."""
    sizes = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, IndexError):
            if f"{home}/profile".encode() in (process / "cmdline").read_bytes():
                sizes.append(int((process / "smaps_rollup").read_text().split("\nPss:")[1].split()[0]) * 1024 / 1e6)
    return sizes


def page_times(phone, match):
    """Of the match page, which holds the round's screens too, and of the home page."""
    times = []
    for path in (match, match.rpartition("/m/")[0] + "/") * 6:
        with phone.leaving():
            phone.run("location.assign(arguments[0])", path)
        time.sleep(0.2)
        times.append(phone.run(LOADED))
    return [median(times[2 + kind :: 2]) for kind in range(2)]


def native_figures(phone, database, photos):
    with serving(database) as server:
        phone.driver.get(server.url)
        phone.origin = server.url
        link = server.api("POST", "/matches", {"game": "scopa", "sides": ["Ana", "Bo"]}).json["id"]
        pages = page_times(phone, f"/m/{link}")
        phone.driver.get(f"{server.url}/m/{link}")
        open_round(phone, "tap")
        tap = median(phone.run(TAPS, 20))
        reads = []
        for photo in [photos[0], *photos]:
            began = time.perf_counter()
            assert server.api("POST", "/read", *multipart(photo)).status == 200
            reads.append(1000 * (time.perf_counter() - began))
    starts = []
    for _ in range(STARTS):
        phone.driver.get("about:blank")
        began = time.perf_counter()
        with serving(database) as server:
            listening = 1000 * (time.perf_counter() - began)
            phone.driver.get(f"{server.url}/m/{link}")
            starts.append(listening + phone.run(LOADED))
    return median(starts), pages, tap, median(reads[1:])


def measure(phone, photos, reads):
    """Gives each figure as its name, its value, the native app's, and its limit."""
    phone.install()
    files = json.loads((phone.host.folder / "release.json").read_bytes())["files"].values()
    later = {f"pieces/{piece['hash']}.bin" for file in files if file["stage"] == "reader" for piece in file["pieces"]}
    yield "MB before a round can be tapped in", sum(n for it, n in phone.host.sent if it not in later) / 1e6, None, 15
    yield "MB with the reader", sum(size for _, size in phone.host.sent) / 1e6, None, 35
    phone.host.stop()
    match = start_match(phone, "scopa")
    play_round(phone, "7D")
    phone.driver.quit()
    phone.restart()
    time.sleep(1)
    blank = sum(megabytes(phone.home))  # what the browser takes with an empty tab

    start, pages, tap, read = native_figures(phone, f"sqlite:///{phone.home}/native.db", photos)
    phone.origin, starts = phone.host.origin, []
    for _ in range(STARTS):
        phone.close_tab()
        time.sleep(1)
        phone.devtools("Page.addScriptToEvaluateOnNewDocument", source=WATCH_START)
        phone.driver.get(phone.site)
        phone.run("new Promise((ran) => setInterval(() => window.runningAt && ran(), 200))")
        starts.append(phone.run("[totalsAt, runningAt]"))
    phone.enter()
    yield "ms until the last totals show", median(totals for totals, _ in starts), None, None
    yield "ms until the match page works", median(running for _, running in starts), start, 2 * start

    open_round(phone, "tap")
    for photo in photos:
        phone.run(HOLD, base64.b64encode(photo).decode())
    phone.run(READ, 0)
    times, memory, tab = [], [], []
    for number in range(reads):
        times.append(phone.run(READ, number))
        memory.append(sum(sizes := megabytes(phone.home)) - blank)
        tab.append(max(sizes))
    yield "ms for a photo", median(times), read, 4 * read
    yield "MB in the tab's process, at most", max(tab), None, 500
    yield "MB more in the whole browser than with an empty tab, at most", max(memory), None, 500
    fifth = max(1, reads // 5)
    yield (
        "MB more in the last fifth of the photos than in the second",
        median(memory[-fifth:]) - median(memory[fifth : 2 * fifth]),
        None,
        None,
    )
    phone.run(f"void {READ}", 0)
    yield "ms for a tap while a photo is read", median(phone.run(TAPS, 0)), None, None
    phone.run("top.reading = null")
    yield "ms for a tap", median(phone.run(TAPS, 20)), tap, 100
    for name, ours, native in zip(("match", "home"), page_times(phone, match), pages, strict=True):
        yield f"ms for the {name} page", ours, native, 100


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", nargs="*", type=Path, metavar="PHOTO")
    parser.add_argument("--reads", type=int, default=50)
    options, missed = parser.parse_args(), False
    photos = [path.read_bytes() for path in options.photos]
    photos = photos or [pile_photo(Rng(seed).sample(ALL_CARDS, 20), seed, width=UPLOAD_SIDE) for seed in range(5)]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        closing(Host(built_site(Path(scratch, "site"))).start()) as host,
        closing(Device("chromium", host, scratch)) as phone,
    ):
        for name, value, native, most in measure(phone.switch_on(), photos, options.reads):
            notes = [f"{value / native:.1f} times the native {native:.0f}"] if native else []
            notes += [f"OVER {most:.0f}"] if most and value > most else []
            missed |= bool(most and value > most)
            print(f"{value:8.1f} {name}", *(f"({note})" for note in notes), flush=True)
    return missed


if __name__ == "__main__":
    sys.exit(main())
