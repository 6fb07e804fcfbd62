"""What players do on their phones. Most of it goes by the pages' structure, so that it serves any language."""

import json
import os
import re
import secrets
from dataclasses import replace
from functools import cache
from pathlib import Path
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from sweepkeeper.scorer.cards import ALL_CARDS
from sweepkeeper.scorer.games import GAMES
from sweepkeeper.service.drafts.rounds import receive
from sweepkeeper.service.drafts.steps import Finish, Photo, StepBatch
from sweepkeeper.service.matches import checked_setup
from sweepkeeper.tests.vision.photos import pile_photo
from sweepkeeper.vision import reader
from sweepkeeper.vision.inference.summary import summarise
from sweepkeeper.web.i18n.language import LANGUAGES

PHOTOS = Path(os.environ.get("SHARED", Path(__file__).parents[3] / "shared"), "photos")
needs_real_photos = pytest.mark.skipif(not PHOTOS.exists(), reason="the real photos are not part of the project")

COINS = "AD 2D 3D 4D 5D 6D 7D"  # against the rest of the deck, 2–2 in Scopa
SCREENS = {"camera": ("camera", "photo"), "tap": ("grid",), "marks": ("marks",), "numbers": ("numbers",)}


# Matches


def start_match(phone, game, names=("Ana", "Bo"), target=None, seating=None, look=None):
    """From the home page, in English. Gives the match's address."""
    phone.goto("/")
    follow(phone.get_by_role("link", name=game, exact=True))
    if seating:
        phone.get_by_label(seating).check()
    for side, name in enumerate(names):
        phone.locator(f"[name=name-{side}]").fill(name)
    if target:
        phone.get_by_label("Other", exact=True).check()
        phone.get_by_label("Another target").fill(str(target))
    if look:
        phone.locator("summary", has_text="Your cards").tap()
        phone.locator(f"[name=look][value={look}]").check()
    follow(phone.get_by_role("button", name="Start the match"))
    return phone.url


def join_new_match(store, *phones, game="scopa", names=("Ana", "Bo"), target=None, look=""):
    """Without the set-up page. Gives the match's address."""
    options = {"look": look, "children": GAMES[game].for_children}
    match = store.matches.create(replace(checked_setup(game, names, target, None), options=options))
    for phone in phones:
        hurry(phone)
        phone.goto(f"/m/{match.link}")
    return phones[0].url


def link_of(phone):
    return re.search(r"/m/([\w-]+)", phone.url)[1]


def saved_piles(store, phone):
    """Those of the first round."""
    return [set(map(str, pile)) for pile in store.matches.get(link_of(phone)).rounds[0].entry.round.piles]


def from_the_menu(phone, name):
    phone.locator("summary", has_text="More").tap()
    follow(phone.get_by_role("link", name=name))


def correct_round(phone, number=1):
    follow(phone.locator(".pad th a").nth(number - 1))
    follow(main_action(phone))


def speak(phone, code):
    phone.context.add_cookies([{"name": "lang", "value": code, "url": urljoin(phone.url, "/")}])
    phone.reload()
    expect(phone.locator("html")).to_have_attribute("lang", code)


def in_each_language(phone):
    """Loads the page in each, and in English last. That is much quicker than to play up to it in each."""
    for code in sorted(LANGUAGES, key="en".__eq__):
        speak(phone, code)
        yield code


def expect_narrow_fit(phone):
    """For a page that `audit` checks elsewhere with other words."""
    phone.set_viewport_size({"width": 320, "height": 640})
    assert phone.evaluate("document.documentElement.scrollWidth") <= 320, phone.url


# Fingers, clocks and connections


def follow(link):
    with link.page.expect_event("load"):
        link.tap()


def button(phone, name, **options):
    return phone.get_by_role("button", name=name, **options)


def main_action(phone):
    return phone.locator(".dock .primary:not(.question *):visible")


def middle(control):
    control.tap(trial=True)
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def _play_animations(phone, rate):
    if not hasattr(phone, "animations"):
        phone.animations = phone.context.new_cdp_session(phone)
        phone.animations.send("Animation.enable")
    phone.animations.send("Animation.setPlaybackRate", {"playbackRate": rate})


def hurry(phone):
    """A control that appears under the finger takes no taps while an animation runs. Most tests need not wait."""
    _play_animations(phone, 50)


def double_tap(control, meanwhile):
    """The second tap comes at once by the page's clock, although what the first brings up has had time to appear."""
    phone, spot = control.page, middle(control)
    _play_animations(phone, 0)
    phone.touchscreen.tap(*spot)
    expect(meanwhile).to_be_visible()
    phone.touchscreen.tap(*spot)
    hurry(phone)


def stop_timers(phone):
    """The page's patience with a slow server must not run out because the test's machine is busy."""
    phone.clock.pause_at(phone.evaluate("Date.now() / 1000") + 60)


def cut_off(phone):
    """Once the page has fetched what it keeps in hand."""
    phone.wait_for_load_state("networkidle")
    phone.context.set_offline(True)


def reconnect(phone):
    phone.context.set_offline(False)


def hold_requests(phone, pattern="**/live"):
    """A connection that is as slow as the test likes. Gives the function that lets everything through."""
    held, released = [], []
    phone.route(pattern, lambda route: route.continue_() if released else held.append(route))

    def release():
        released.append(True)
        for route in held:
            route.continue_()

    return release


def delivered(phone):
    """Waits until the server has every tap, and the page has its answer."""
    phone.wait_for_function("() => !Object.keys(localStorage).some(name => /^(outbox|steps) /.test(name))")


def caught_up(phone):
    """Waits until the screen shows the server's word on all that this phone has entered, photos too."""
    phone.wait_for_function("() => document.body?.dataset.flags?.split(' ').includes('sent')")


# The screens of a round


def screen_of(phone):
    return phone.locator("body[data-screen]").get_attribute("data-screen")


def expect_screen(phone, screen):
    """And that the browser's history has caught up with it."""
    expect(phone.locator("body")).to_have_attribute("data-screen", screen)
    phone.wait_for_function("screen => history.state?.trail.at(-1) === screen", arg=screen)


def open_round(phone, way="tap"):
    expect_screen(phone, "match")
    phone.locator("#action .opener").tap()
    if screen_of(phone) not in SCREENS.get(way, (way,)):
        choose_way(phone, way)


def choose_way(phone, way):
    if screen_of(phone) != "ways":
        phone.locator(".bar .way").tap()
    phone.locator(f".ways [data-way={way}]").tap()
    phone.wait_for_function("() => history.state.trail.at(-1) !== 'ways'")


def choose_pile(phone, side):
    phone.locator("[name=side]").nth(side).check()


def card(phone, code):
    return phone.locator(f"[data-card='{code}']")


def tap(phone, codes):
    for code in codes.split():
        card(phone, code).tap()


def finish_pile(phone):
    phone.locator("[data-finish]:visible").tap()


def lit(phone):
    return set(phone.locator("[data-card][aria-pressed=true]").evaluate_all("all => all.map(it => it.dataset.card)"))


def expect_lit(phone, codes):
    expect(phone.locator("[data-card][aria-pressed=true]")).to_have_count(len(codes.split()))
    wanted = ", ".join(f"[data-card='{code}'][aria-pressed=true]" for code in codes.split())
    if wanted:
        expect(phone.locator(wanted)).to_have_count(len(codes.split()))


def mark_row(phone, category):
    return phone.locator(f".mark-row[data-category={category.replace('_', '-')}]")


def mark(phone, **answers):
    """A keyword is a category, such as most_cards. Its value is the side that took it, or None for nobody."""
    for category, side in answers.items():
        mark_row(phone, category).locator(".nobody" if side is None else f".chip.side-{side}").tap()


def mark_scopa(phone, side=0):
    mark(phone, most_cards=side, most_coins=side, settebello=side, primiera=side)


def give(phone, side, codes):
    """Says who has these of the cards that decide a primiera or a barmila."""
    for code in codes.split():
        phone.locator(f"#holder-{code} .chip.side-{side}").tap()


def keys(phone, *presses):
    """A number is typed digit by digit. The other keys are "next" and "rub"."""
    for press in presses:
        for key in [press] if isinstance(press, str) else str(press):
            phone.locator(f"[data-key='{key}']").tap()


def write_round(phone, first, second):
    open_round(phone, "numbers")
    keys(phone, first, "next", second)
    save(phone)


def see_points(phone):
    """By the main button, unless an answer has led there already."""
    caught_up(phone)
    if screen_of(phone) != "points":
        main_action(phone).tap()
    expect_screen(phone, "points")
    caught_up(phone)


def save(phone):
    phone.locator("[data-save]:visible").tap()
    expect(phone.locator("#totals")).to_be_visible()
    expect_screen(phone, "match")


def play(phone, pile):
    open_round(phone)
    tap(phone, pile)
    see_points(phone)
    save(phone)
    delivered(phone)


def sweep(phone, side):
    phone.locator(f"[data-sweeps='{side}']:visible .add").tap()


def expect_totals(phone, *totals, **options):
    expect(phone.locator("#totals .total")).to_have_text([str(total) for total in totals], **options)


def expect_sweeps(phone, *counts):
    expect(phone.locator("#totals output")).to_have_text([str(count) for count in counts])


def expect_points(phone, *points):
    """Those that Save will give."""
    expect(phone.locator("#tally .outcome .num:visible")).to_have_text([f"{it:+}".replace("-", "−") for it in points])


def expect_counts(phone, *counts):
    expect(phone.locator(".tab .count")).to_have_text([str(count) for count in counts])


# Photos and questions


@cache
def clear_photo(codes):
    """A rendered photo that the reader is sure of, so that these tests judge the pages and not its weights."""
    wanted = {(code, True) for code in codes.split()}
    for seed in range(10):
        photo = pile_photo(codes, seed)
        reading = summarise(reader.look(photo), ALL_CARDS).to_data()
        if {(card["card"], card["sure"]) for card in reading["cards"]} == wanted and not reading["unread"]:
            return photo
    raise AssertionError(f"The reader is sure of none of ten photos of {codes}.")


def real_photo(folder, file):
    """The photo, and the cards of each pile in it."""
    photos = json.loads((PHOTOS / folder / "labels.json").read_text(encoding="utf-8"))["photos"]
    piles = next(photo["piles"] for photo in photos if photo["file"] == file)
    return (PHOTOS / folder / file).read_bytes(), [set(pile.split()) for pile in piles]


def choose_photo(phone, photo):
    phone.locator("[data-source=camera]").set_input_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo})


def photograph(phone, photo, whose=None):
    """With `whose`, that side is named when the page asks whose pile it is."""
    shown = phone.locator(".photo image[href]")
    before = shown.count()
    choose_photo(phone, photo)
    expect(shown).to_have_count(before + 1)
    caught_up(phone)
    if whose is not None:
        name_side(phone, whose)


def put_photo(store, phone, side, reading, count=None):
    """Puts a reading in the round in play, as if another phone had taken the photo."""
    name = secrets.token_hex(4)
    steps = [Photo(name, whose=side, read=True, id=name, way="camera")]
    if count is not None:
        steps.append(Finish(side, count, id=f"count-{name}", way="camera"))
    receive(store, link_of(phone), StepBatch(steps=steps, readings={name: reading}))


def open_photo(store, phone, side, reading, count=None):
    put_photo(store, phone, side, reading, count)
    phone.reload()
    open_round(phone, "camera")
    caught_up(phone)


def question(phone):
    return phone.locator("#questions .question:visible")


def name_side(phone, side):
    question(phone).locator(f".button.side-{side}").tap()
    caught_up(phone)


def _cut_out_of(code):
    return f".pile [data-fix*='\"{code}\"']"


def cut_out(phone, code):
    return phone.locator(_cut_out_of(code))


def expect_pile(phone, side, codes):
    """The cards that are shown under the photo."""
    shown = phone.locator(f".pile.side-{side} [data-fix]")
    wanted = phone.locator(", ".join(map(_cut_out_of, codes.split())))
    expect(shown.and_(wanted)).to_have_count(len(codes.split()))
    expect(shown).to_have_count(len(codes.split()))


def answer_truthfully(phone, *piles):
    """Answers each question as players who hold these piles would."""
    piles = [pile.split() for pile in piles]

    def is_true(step):
        if step["do"] == "finish":
            return step["count"] == len(piles[step["side"]])
        if step["do"] == "tap":
            return step["card"] in piles[step["side"]]
        return step["card"] is None or any(step["card"] in pile for pile in piles)

    caught_up(phone)
    while (answers := question(phone).locator("[data-step]")).count():
        next(answer for answer in answers.all() if is_true(json.loads(answer.get_attribute("data-step"))[0])).tap()
        caught_up(phone)
