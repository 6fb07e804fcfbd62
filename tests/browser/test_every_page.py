"""What every page owes: sound for screen readers, light and dark, 320 px wide, in any language, and quick to load."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from sweepkeeper.app import create_app
from sweepkeeper.tests.browser.players import (
    caught_up,
    choose_way,
    expect_counts,
    expect_narrow_fit,
    expect_screen,
    expect_totals,
    finish_pile,
    follow,
    give,
    hurry,
    keys,
    main_action,
    mark,
    name_side,
    open_photo,
    open_round,
    play,
    save,
    see_points,
    start_match,
    sweep,
    tap,
)
from sweepkeeper.tests.groups import Group
from sweepkeeper.tests.views import NORTH, SOUTH, table
from sweepkeeper.web.http.context import context
from sweepkeeper.web.settings import Settings

FIRST_VISIT_BYTES = 150_000
LONG_NAMES = ("Wolfeschlegelsteinhausenbergerdorff Sr.", "<i>=1+1</i>", "محمد", "🦊", "Ana", "Ana")


def play_a_round(phone, store, game, names, audit, label):
    """Through every screen of a match, by its structure alone, so that it serves any language."""

    def check(screen):
        expect_screen(phone, screen)
        caught_up(phone)
        audit(phone, f"{label}-{screen}")

    hurry(phone)
    phone.goto("/")
    follow(phone.locator(f"a[href$='/{game}']"))
    for side, name in enumerate(names):
        phone.locator(f"[name=name-{side}]").fill(name)
    for fold in phone.locator("main summary").all():
        fold.tap()
    audit(phone, f"{label}-setup")
    follow(main_action(phone))
    sweep(phone, 0)
    main_action(phone).tap()
    check("ways")
    choose_way(phone, "numbers")
    keys(phone, 3)
    check("numbers")
    choose_way(phone, "marks")
    mark(phone, most_cards=0)
    check("marks")
    phone.locator(".work-it-out").tap()
    give(phone, 0, "7D 7H")
    check("work")
    phone.go_back()
    choose_way(phone, "camera")
    check("camera")
    phone.go_back()
    open_photo(store, phone, None, table(NORTH, SOUTH))
    name_side(phone, 1)
    phone.go_back()
    check("photo")
    phone.locator(".photo > .icon-button").tap()
    expect_screen(phone, "camera")
    choose_way(phone, "tap")
    tap(phone, "AD 2D 3D 4D 5D 7D 7S 7H 6C 2C")
    check("grid")
    finish_pile(phone)
    phone.locator("#remarks summary").tap()
    check("points")
    save(phone)
    expect_totals(phone, 4, 1)
    phone.locator("details:has(#ending) > summary").tap()
    check("match")


@pytest.mark.parametrize(
    ("locale", "game", "dealer"),
    [
        ("en-GB", "scopa", "Bo deals round 2"),
        ("ro-RO", "chkobba", "runda 2"),
        ("fr-FR", "chkobba", "manche 2"),
        ("it-IT", "scopa", " 2"),
    ],
)
def test_every_screen_of_a_match_is_sound_in_each_language(new_phone, site_store, audit, locale, game, dealer):
    phone = new_phone(locale=locale)
    play_a_round(phone, site_store, game, ("Ana", "Bo"), audit, locale[:2])
    expect(phone.locator("html")).to_have_attribute("lang", locale[:2])
    expect(phone.locator(".dealer")).to_contain_text(dealer)
    follow(phone.locator(".pad th a"))
    audit(phone, f"{locale[:2]}-evidence")
    phone.goto("/")
    audit(phone, f"{locale[:2]}-home")


def test_an_arabic_match_runs_from_right_to_left(new_phone, site_store, audit):
    phone = new_phone(locale="ar-TN")
    play_a_round(phone, site_store, "chkobba", ("ليلى", "Sami"), audit, "ar")
    first, second = (total.bounding_box()["x"] for total in phone.locator("#totals .total").all())
    assert first > second
    for region in ("#totals", "#sheet", "#action"):
        words = phone.locator(region).inner_text().replace("Sami", "")
        assert re.search("[ا-ي]", words), region
        assert re.findall("[A-Za-z]+", words) == [], region

    phone.goto(f"{phone.url}?numerals=eastern")
    expect_totals(phone, "٤", "١")
    follow(phone.locator(".pad th a"))
    audit(phone, "ar-evidence")
    follow(main_action(phone))
    tap(phone, "7D")
    expect_counts(phone, "٩", "٣١")
    see_points(phone)
    audit(phone, "ar-correction")
    save(phone)
    expect_narrow_fit(phone)
    figures = phone.locator("#sheet .figures").first.locator("bdi")
    ours, theirs = (figure.bounding_box()["x"] for figure in figures.all())
    assert ours > theirs


def test_six_sides_with_awkward_names_fit_and_stay_text(phone, audit):
    start_match(phone, "Scopa", LONG_NAMES, seating="6 players")
    expect(phone.locator("#totals bdi")).to_have_text([*LONG_NAMES[:5], "Ana (2)"])
    sweep(phone, 0)
    for way in ("numbers", "marks"):
        open_round(phone, way)
        audit(phone, f"six-{way}")
        phone.go_back()
    open_round(phone)
    for pile in ("AD 7D 7S", "2D 3D", "KS QS", "AC 2C"):
        tap(phone, pile)
        finish_pile(phone)
    tap(phone, "AH 2H")
    audit(phone, "six-grid")
    see_points(phone)
    audit(phone, "six-points")
    save(phone)
    audit(phone, "six-match")
    phone.goto("/")
    expect_narrow_fit(phone)


def test_an_address_that_leads_nowhere_says_so(phone, audit):
    assert phone.goto("/m/nothing").status == 404
    expect(phone.get_by_role("link", name="Home")).to_be_visible()
    audit(phone, "not-found")


def test_a_first_visit_is_light_all_the_way_to_a_saved_round(phone):
    network, sizes = phone.context.new_cdp_session(phone), []
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    network.send("Network.enable")
    start_match(phone, "Tabinet")
    play(phone, "AS 2S")
    print(f"{sum(sizes):.0f} bytes in {len(sizes)} requests")
    assert 30_000 < sum(sizes) <= FIRST_VISIT_BYTES


@pytest.mark.parametrize("locale", ["en-GB", "ar-TN"])
def test_every_page_of_a_group_is_sound_with_awkward_names(new_phone, audit, site_database, locale):
    app = create_app(Settings(site_database))
    with closing(context(app).store):
        group = Group(app.test_client(), LONG_NAMES[0].replace(" ", ""))
        links = [group.play([LONG_NAMES[:2], LONG_NAMES[2:4]], [11, points]) for points in (3, 12)]
        group.play([[name] for name in (*LONG_NAMES[:5], "Bo")], game="scopa")
        group.play("Ana / Bo", game="tabinet")
        alone = f"/m/{group.start('Ana / Bo', group=None).json['id']}"
    phone = new_phone(locale=locale)
    inside = ("", "/matches", "/players", "/player?player=محمد", "/share", "/add", "/new", f"/matches/{links[0]}")
    paths = [*(group.page + path for path in inside), f"{alone}/group", f"/m/{links[0]}", "/groups", "/"]
    phone.goto(alone)
    for number, path in enumerate(paths):
        assert phone.goto(path).ok
        for fold in phone.locator(":is(main, main > div, form) > details > summary:visible").all():
            fold.tap()
        audit(phone, f"group-{locale[:2]}-{number}")
