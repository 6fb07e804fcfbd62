"""The standalone app's size, memory and speed in one browser, beside the native app's.

    python -m sweepkeeper.tests.benchmarks.standalone [PHOTO…] [--engine webkit] [--reads 50] [--piles 10] [--scans SET]

It reads an even sample of the photos, each scaled to the size that a page sends. With none it renders piles of 20
cards. Then it deals piles of 20 under the viewfinder, three cards a second by the clock, so the machine should be idle.
Their cards have indices, or in every other pile are those of a set of scans, a folder with a labels.json.
Memory is the anonymous memory of the tab's process. $STANDALONE_SITE names a built site; without it, one is
built. Linux only.
"""

import argparse
import io
import json
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import mean, median

import cv2

from sweepkeeper.app import create_app
from sweepkeeper.scorer.cards import ALL_CARDS, ITALIAN_DECK, Card
from sweepkeeper.tests.browser.engines.players import expect_screen, open_round, play_round, start_match
from sweepkeeper.tests.dealing import FRAME_RATE, clear_deal
from sweepkeeper.tests.dealing.clear import CARRIED, indexed
from sweepkeeper.tests.standalone.dealing import PLAIN_CAMERA, fit_camera
from sweepkeeper.tests.standalone.device import ENGINES, SLOW_SECONDS, Device
from sweepkeeper.tests.standalone.host import Host, built_site
from sweepkeeper.tests.standalone.reading import labels_of
from sweepkeeper.tests.standalone.usage import megabytes, processor_seconds, watching_memory
from sweepkeeper.tests.vision.photos import pile_photo
from sweepkeeper.vision.photo import UPLOAD_SIDE, encode_jpeg, open_photo
from sweepkeeper.vision.training.rendering.rng import Rng
from sweepkeeper.web.settings import Settings

CAMERA_SIZE = 4000, 3000
SETTLING_SECONDS = 5
PILE, CARDS_A_SECOND, BARE_SECONDS = 20, 3, 1

# From a tap on a card until the app has stored it, and the page has drawn its answer.
TAPS = """(async (enough) => {
  const times = [];
  while (times.length < enough) {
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
# The page fetches each photo, or the driver's own copies would count as the app's memory.
READ = """(async () => {
  const body = new FormData();
  body.append("photo", await (await top.fetch("/photo", { cache: "no-store" })).blob(), "photo");
  return (await top.fetch("api/v1/read", { method: "POST", body })).status;
})()"""
CHOOSE = """(async () => {
  const chosen = new DataTransfer();
  chosen.items.add(new File([await (await top.fetch("/photo", { cache: "no-store" })).blob()], "photo.jpg"));
  const field = document.querySelector(".dock [type=file][accept^=image]");
  field.files = chosen.files;
  field.dispatchEvent(new Event("change", { bubbles: true }));
})()"""
# Gives the times of the ticks and of the points. The pile is finished at its last tick, or else 3 s after its end.
DEAL = """(async (cards, sizes) => {
  const changed = () => new Promise((seen) => setTimeout(seen, 10));
  const [ticks, now] = [{}, () => performance.now() - staged.began];
  const { open } = XMLHttpRequest.prototype;
  let frames = 0;
  XMLHttpRequest.prototype.open = function (...given) {
    frames++;
    open.apply(this, given);
    this.addEventListener("load", () => {
      for (const { code } of JSON.parse(this.responseText).cards ?? []) if (code) ticks[code] ??= now();
    });
  };
  const [reel, film] = [await (await top.fetch("/film", { cache: "no-store" })).blob(), []];
  let at = 0;
  for (const size of sizes) film.push(size ? new Blob([reel.slice(at, (at += size))]) : film.at(-1));
  staged.show(film, true);
  while (!ticks[cards.at(-1)] && now() < film.length * 1000 / 30 + 3000) await changed();
  document.querySelector("[data-dealt='0']").click();
  while (/^camera|sending-pile/.test(document.body.dataset.flags)) await changed();
  return { ticks, frames, points: now() };
})(...arguments)"""


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    most: float | None = None

    @property
    def is_missed(self):
        return self.most is not None and self.value > self.most

    def __str__(self):
        return f"{self.value:8.1f} {self.name}" + (f" (OVER {self.most:g})" if self.is_missed else "")


def scaled(photo, longest):
    image = open_photo(photo).image
    factor = longest / max(image.shape)
    return encode_jpeg(cv2.resize(image, None, fx=factor, fy=factor, interpolation=cv2.INTER_CUBIC), 88)


def first_visit(phone):
    with watching_memory(phone.home) as seen:
        phone.install()
    files = json.loads((phone.host.folder / "release.json").read_bytes())["files"].values()
    later = {f"pieces/{piece['hash']}.bin" for file in files if file["stage"] == "reader" for piece in file["pieces"]}
    yield Figure("MB before a round can be entered", sum(n for it, n in phone.host.sent if it not in later) / 1e6, 12)
    yield Figure("MB with the reader", sum(size for _, size in phone.host.sent) / 1e6, 22)
    yield Figure("MB of memory at most, on the first visit", max(seen))


def tapping(phone):
    phone.restart()
    time.sleep(SETTLING_SECONDS)
    with watching_memory(phone.home) as seen:
        began = time.perf_counter()
        phone.launch()
        yield Figure("s for a later start", time.perf_counter() - began)
        start_match(phone, "tabinet", target=5000)
        play_round(phone, "7D")
        open_round(phone, "tap")
        yield Figure("ms for a tap, until it is stored and answered", median(phone.run(TAPS, 20)))
        time.sleep(SETTLING_SECONDS)
    yield Figure("MB of memory at rest, with no camera used", megabytes(phone.home), 250)
    yield Figure("MB of memory at most, with no camera used", max(seen), 250)


def native_seconds(photos, home):
    cv2.setNumThreads(1)
    client, times = create_app(Settings(f"sqlite:///{home}/native.db", reads_a_minute=0)).test_client(), []
    for photo in [photos[0], *photos]:
        began = time.process_time()
        assert client.post("/api/v1/read", data={"photo": (io.BytesIO(photo), "photo")}).status_code == 200
        times.append(time.process_time() - began)
    return times[1:]


def reading(phone, photos):
    times = []
    for photo in [photos[0], *photos]:
        phone.host.beside["/photo"] = photo
        began = processor_seconds(phone.home)
        assert phone.run(READ) == 200
        times.append(processor_seconds(phone.home) - began)
    yield Figure("MB of memory after the photos", megabytes(phone.home))
    native = mean(native_seconds(photos, phone.home))
    yield Figure("ms of processor time for the first photo, with loading the reader", 1000 * times[0])
    yield Figure("ms of processor time for a photo, on average", 1000 * mean(times[1:]))
    yield Figure(f"times the native {1000 * native:.0f} ms", mean(times[1:]) / native, 3)


def shrinking(phone):
    """A camera's own photo, through the page."""
    picture = open_photo(pile_photo("7D AS 3H", width=UPLOAD_SIDE)).image
    phone.host.beside["/photo"] = encode_jpeg(cv2.resize(picture, CAMERA_SIZE), 92)
    phone.open("/")
    start_match(phone, "tabinet")
    open_round(phone, "camera")
    phone.run(CHOOSE)
    expect_screen(phone, "photo", SLOW_SECONDS)


def dealt_pile(phone, cards, design):
    """The seconds from each card's landing to its tick, and from the last to the points; and what the frames cost."""
    frames = clear_deal(" ".join(cards), CARDS_A_SECOND, design=design, before=BARE_SECONDS, after=0.2)
    film = [b"" if frame is before else encode_jpeg(frame, 90) for before, frame in pairwise([None, *frames])]
    phone.host.beside["/film"] = b"".join(film)
    each = round(FRAME_RATE / CARDS_A_SECOND)
    landed = {card: BARE_SECONDS + (at * each + round(CARRIED * each)) / FRAME_RATE for at, card in enumerate(cards)}
    start_match(phone, "scopa")
    open_round(phone, "camera")
    began = processor_seconds(phone.home)
    seen = phone.run(DEAL, cards, [*map(len, film)])
    load = (processor_seconds(phone.home) - began) / (len(frames) / FRAME_RATE)
    ticks = [seen["ticks"][card] / 1000 - landed[card] for card in cards if card in seen["ticks"]]
    return ticks, seen["points"] / 1000 - landed[cards[-1]], seen["frames"], load


def dealing(phone, piles, designs):
    for name, design in designs.items():
        drawn = [Rng(seed).sample(ITALIAN_DECK.cards, PILE) for seed in range(piles // len(designs))]
        dealt = [dealt_pile(phone, [*map(str, cards)], design) for cards in drawn]
        by_pile, points, frames, loads = zip(*dealt, strict=True)
        ticks = sorted(1000 * tick for pile in by_pile for tick in pile)
        yield Figure(f"of {PILE * len(drawn)} {name} cards were not read", PILE * len(drawn) - len(ticks))
        yield Figure("ms from a card's landing to its tick, at the median", median(ticks), 400)
        yield Figure("ms for 19 cards in 20", ticks[len(ticks) * 19 // 20 - 1], 400)
        yield Figure("ms for the slowest", ticks[-1])
        yield Figure("ms for a pile's last card, at the median", 1000 * median(pile[-1] for pile in by_pile), 400)
        yield Figure("ms from the last card's landing to the points, at the median", 1000 * median(points), 1000)
        yield Figure("ms for the slowest pile", 1000 * max(points))
        yield Figure("requests for each card", mean(frames) / PILE)
        yield Figure("% of one core for the whole browser, camera included", 100 * mean(loads))


def designs_of(scans):
    if not scans:
        return {"indexed": indexed}
    files = {Card.of(photo["cards"][0]): scans / photo["file"] for photo in labels_of(scans)["photos"]}
    return {"indexed": indexed, scans.name: lambda card: open_photo(files[card].read_bytes()).image}


def measure(phone, photos, piles, designs):
    yield from first_visit(phone)
    fit_camera(phone, PLAIN_CAMERA)
    yield from tapping(phone)
    with watching_memory(phone.home) as seen:
        yield from reading(phone, photos)
        yield Figure("MB of memory at most, while photos are read", max(seen), 500)
        shrinking(phone)
        yield Figure("MB of memory at most, with a photo of 12 megapixels too", max(seen), 500)
        if piles:
            yield from dealing(phone, piles, designs)
            time.sleep(SETTLING_SECONDS)
            yield Figure("MB of memory at rest, after the dealt piles", megabytes(phone.home))
            yield Figure("MB of memory at most, with the dealt piles too", max(seen), 500)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("photos", nargs="*", type=Path, metavar="PHOTO")
    parser.add_argument("--engine", choices=ENGINES, default=ENGINES[0])
    parser.add_argument("--reads", type=int, default=50)
    parser.add_argument("--piles", type=int, default=10)
    parser.add_argument("--scans", type=Path, metavar="SET")
    options, missed = parser.parse_args(), False
    files = [path.read_bytes() for path in options.photos]
    files = files or [pile_photo(Rng(seed).sample(ALL_CARDS, 20), seed, width=UPLOAD_SIDE) for seed in range(5)]
    photos = [scaled(files[number * len(files) // options.reads], UPLOAD_SIDE) for number in range(options.reads)]
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        closing(Host(built_site(Path(scratch, "site"))).start()) as host,
        closing(Device(options.engine, host, scratch)) as phone,
    ):
        for figure in measure(phone.switch_on(), photos, options.piles, designs_of(options.scans)):
            print(figure, flush=True)
            missed |= figure.is_missed
    return missed


if __name__ == "__main__":
    sys.exit(main())
