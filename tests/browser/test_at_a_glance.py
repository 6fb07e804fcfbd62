"""Pages read at a glance: measured on small phones, upright and on their side, with long names and long words."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from sweepkeeper.scorer.games import GAMES
from sweepkeeper.tests.browser.players import (
    button,
    card,
    caught_up,
    choose_pile,
    choose_way,
    correct_round,
    delivered,
    finish_pile,
    in_each_language,
    join_new_match,
    open_photo,
    open_round,
    play,
    put_photo,
    question,
    save,
    see_points,
    speak,
    tap,
)
from sweepkeeper.tests.views import NORTH, SOUTH, all_but, table, view_of
from sweepkeeper.web.i18n.language import LANGUAGES

GEOMETRY = Path(__file__).with_name("geometry.js").read_text(encoding="utf-8")
NAMES = ("Alessandra", "Alessandro", "Massimiliano", "Mohammed", "Anna Maria Bianchi", "Anna Maria Bianco")
PILE = "AD 2D 3D 4D 5D 7D AS 2S 3S 4S AH 2H 3H 4H AC 2C 3C 4C 5C 6C"
SMALL, NARROW, SIDEWAYS, NOTCHED = (360, 640), (320, 640), (640, 360), (844, 390)


def measure(phone, expression):
    return phone.evaluate(f"() => {{ {GEOMETRY}\nreturn {expression} }}")


def resize(phone, size, picture=None):
    phone.set_viewport_size({"width": size[0], "height": size[1]})
    phone.evaluate("scrollTo(0, 0)")
    if picture and "SCREENSHOTS" in os.environ:
        phone.screenshot(path=Path(os.environ["SCREENSHOTS"], f"{picture}-{size[0]}.png"))


@pytest.mark.parametrize(("game", "sides"), [("tabinet", 2), ("tabinet", 4), ("scopa", 6), ("chkobba-kids", 2)])
def test_the_whole_deck_is_in_view_with_a_fingers_room_for_each_card(phone, site_store, game, sides):
    join_new_match(site_store, phone, game=game, names=("Ana", "Bo", "Cy", "Di", "Ed", "Flo")[:sides])
    open_round(phone)
    tap(phone, "AD 7D 7S")
    choose_pile(phone, 1)
    tap(phone, "4D 7C")
    delivered(phone)
    expect(phone.locator("[data-card]:visible")).to_have_count(len(GAMES[game].deck))
    for size in (SMALL, NARROW, SIDEWAYS, NOTCHED):
        resize(phone, size, f"grid-{game}-{sides}")
        assert measure(phone, "[...gridFaults(), ...outOfView('[data-card]')]") == [], size


def test_a_tap_changes_the_look_of_one_card_and_another_pile_s_card_bears_its_shape(phone, site_store):
    looks = "all => all.map(it => getComputedStyle(it).backgroundColor + getComputedStyle(it).filter)"
    join_new_match(site_store, phone, game="tabinet")
    open_round(phone)
    before = phone.locator(".deck .tile").evaluate_all(looks)
    tap(phone, "7D")
    delivered(phone)
    after = phone.locator(".deck .tile").evaluate_all(looks)
    assert sum(one != other for one, other in zip(before, after, strict=True)) == 1
    choose_pile(phone, 1)
    assert card(phone, "7D").evaluate("it => getComputedStyle(it, '::after').clipPath").startswith("circle")


@pytest.mark.parametrize(
    ("asked", "readings", "count"),
    [
        ("how-many", {0: view_of(PILE)}, None),
        ("miscount", {0: view_of(PILE)}, 21),
        ("which-card", {0: view_of(PILE.replace("7D", "7D/7H"))}, 20),
        ("which-of-four", {0: view_of(PILE.replace("7D", "7D/7H/7S/7C"))}, 20),
        ("which-pile", {0: view_of(PILE), 1: view_of(all_but(GAMES["chkobba"].deck, PILE) + " 7D")}, None),
        ("whose-pile", {None: table(NORTH, SOUTH)}, None),
    ],
)
def test_a_question_and_what_it_points_to_are_both_in_view(phone, site_store, asked, readings, count):
    join_new_match(site_store, phone, game="chkobba", names=NAMES[:2])
    for side, reading in readings.items():
        put_photo(site_store, phone, side, reading, count)
    phone.reload()
    open_round(phone, "camera")
    if asked == "miscount":
        button(phone, "Tap what is missing").tap()
    subject = ".deck-suit:nth-child(-n + 2)" if asked == "miscount" else ".photo:first-child .photo-frame"
    for code in ("fr", "ar"):  # the longest words, and the tallest
        speak(phone, code)
        caught_up(phone)
        expect(question(phone)).to_be_visible()
        expect(phone.locator(subject).first).to_be_visible()
        phone.wait_for_function("() => !document.getAnimations().length")
        for size in (SMALL, NARROW, SIDEWAYS):
            resize(phone, size, f"{asked}-{code}")
            assert measure(phone, f"outOfView('{subject}, .question, .dock .button')") == [], (code, size)
            assert measure(phone, "[...spoiltWords('.dock .button, .tab'), ...gridFaults()]") == [], (code, size)
            assert measure(phone, "dockShare()") <= 0.5


def test_the_grid_is_in_view_while_a_card_is_picked_in_it(phone, site_store):
    join_new_match(site_store, phone, game="tabinet")
    open_photo(site_store, phone, 0, view_of(f"{PILE} 10D/9D"), 21)
    resize(phone, SMALL)
    question(phone).get_by_role("button", name="Another card").tap()
    expect(phone.get_by_text("Tap the card that it is.")).to_be_in_viewport()
    phone.wait_for_function("() => !document.getAnimations().length")
    assert measure(phone, "outOfView('[data-card]')") == []


def test_the_dock_leaves_half_the_screen_whatever_it_has_to_say(phone, site_store):
    join_new_match(site_store, phone, game="chkobba")
    open_round(phone)
    tap(phone, "7D 7S")
    delivered(phone)
    phone.wait_for_function("() => !document.getAnimations().length")
    phone.evaluate("""() => {
        const notice = "<p class='notice dock-row'>Something to know</p>";
        document.querySelector(".dock").insertAdjacentHTML("afterbegin", notice.repeat(12));
    }""")
    for size in (SMALL, SIDEWAYS):
        resize(phone, size, "notices")
        assert measure(phone, "dockShare()") <= 0.5
        assert measure(phone, "outOfView('.dock .button')") == []


@pytest.mark.parametrize(("way", "controls"), [("marks", "#marks .chip"), ("numbers", "#numbers input, [data-key]")])
def test_marking_and_writing_need_no_scrolling(phone, site_store, way, controls):
    join_new_match(site_store, phone)
    open_round(phone, way)
    caught_up(phone)
    phone.wait_for_function("() => !document.getAnimations().length")
    for size in (SMALL, NARROW):
        resize(phone, size, way)
        assert measure(phone, f"outOfView('{controls}, #tally .add, .dock .primary')") == [], size


@pytest.mark.parametrize("sides", [2, 3, 4, 6])
def test_names_that_begin_alike_are_told_apart_on_every_screen(phone, site_store, sides):
    def check(screen):
        resize(phone, NARROW, f"names-{sides}-{screen}")
        broken[screen] = measure(phone, "spoiltWords('.side-name').filter((word) => word.length <= 10)")

    broken = {}
    join_new_match(site_store, phone, names=NAMES[:sides])
    open_round(phone, "numbers")
    check("numbers")
    choose_way(phone, "marks")
    check("marks")
    button(phone, "Work it out").tap()
    caught_up(phone)
    check("work")
    phone.go_back()
    choose_way(phone, "tap")
    check("grid")
    for pile in ("AD 7D", "2D 3D", "KS QS", "AC 2C", "AH 2H")[: sides - 1]:
        tap(phone, pile)
        finish_pile(phone)
    see_points(phone)
    check("points")
    save(phone)
    check("match")
    assert {screen: words for screen, words in broken.items() if words} == {}


def test_each_seating_is_one_short_line_in_one_of_two_rows(phone):
    resize(phone, NARROW)
    for code in LANGUAGES:
        phone.goto(f"/new/scopa?lang={code}")
        boxes = [chip.bounding_box() for chip in phone.locator(".seatings .chip").all()]
        assert len(boxes) == len(GAMES["scopa"].seatings)
        assert len({box["y"] for box in boxes}) == 2
        assert all(box["width"] >= 44 and box["height"] == 44 for box in boxes)
        assert measure(phone, "[...wrapped('.seatings .chip'), ...spoiltWords('.seatings')]") == [], code


def test_a_correction_s_title_and_buttons_fit_in_every_language(phone, site_store):
    join_new_match(site_store, phone, game="tabinet")
    play(phone, "AS AH AD AC KS KH KD KC QS QH QD")
    correct_round(phone)
    tap(phone, "QC")
    delivered(phone)
    for code in in_each_language(phone):
        resize(phone, NARROW, f"correct-{code}")
        assert measure(phone, "[...wrapped('h1'), ...spoiltWords('.way, .dock .button')]") == [], code
    see_points(phone)
    for code in in_each_language(phone):
        expect(phone.locator("[data-save]:visible")).to_be_visible()
        resize(phone, NARROW, f"keep-{code}")
        assert measure(phone, "spoiltWords('.dock .button')") == [], code


def test_an_empty_name_box_runs_the_way_of_its_page_and_a_filled_one_that_of_its_name(new_phone):
    phone = new_phone(locale="ar-TN")
    phone.goto("/new/chkobba")
    box = phone.locator("[name=name-0]")
    expect(box).to_have_css("direction", "rtl")
    box.fill("Sami")
    expect(box).to_have_css("direction", "ltr")


def test_nothing_lies_under_the_notch_or_the_home_bar_of_a_phone_on_its_side(phone, site_store):
    match = join_new_match(site_store, phone)
    board = phone.locator("a[href$='/board']").get_attribute("href")
    insets = {"left": 59, "right": 59, "bottom": 21}
    phone.context.new_cdp_session(phone).send("Emulation.setSafeAreaInsetsOverride", {"insets": insets})
    for number, address in enumerate((f"{match}#grid", "/", match, "/rules", board)):
        phone.goto(address)
        resize(phone, (780, 360), f"notch-{number}")
        boxes = measure(phone, "onScreen('.bar > *, .score, .panel, .deck, .button').map(it => boxOf(it).toJSON())")
        assert min(box["left"] for box in boxes) >= insets["left"], address
        assert max(box["right"] for box in boxes) <= 780 - insets["right"], address
        lowest = measure(phone, "onScreen('.board .baize, .dock .button').map(it => boxOf(it).bottom)")
        assert max(lowest, default=0) <= 360 - insets["bottom"], address


def test_the_referee_s_buttons_fit(phone):
    phone.goto("/referee?lang=fr")
    resize(phone, NARROW)
    assert measure(phone, "[...spoiltWords('.dock .button'), ...gridFaults()]") == []
