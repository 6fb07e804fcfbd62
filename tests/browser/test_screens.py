"""The screens of a round are one page, and the browser's Back, Forward and reload work on each."""

import pytest
from playwright.sync_api import expect

from sweepkeeper.tests.browser.players import (
    COINS,
    button,
    caught_up,
    choose_way,
    correct_round,
    delivered,
    double_tap,
    expect_lit,
    expect_points,
    expect_screen,
    expect_totals,
    follow,
    join_new_match,
    keys,
    main_action,
    mark,
    mark_scopa,
    name_side,
    open_photo,
    open_round,
    play,
    question,
    save,
    see_points,
    tap,
    write_round,
)
from sweepkeeper.tests.views import NORTH, SOUTH, table

SHOWN = {
    "match": "#totals",
    "ways": ".ways",
    "camera": ".viewfinder",
    "photo": ".photo",
    "grid": ".deck",
    "marks": "#marks",
    "work": ".holders",
    "numbers": "#numbers",
    "count": "#count",
    "points": "#points",
}


@pytest.fixture
def alone(phone, site_store):
    phone.goto("/")
    join_new_match(site_store, phone)
    return phone


def expect_only(phone, screen):
    expect_screen(phone, screen)
    expect(phone.locator(SHOWN[screen])).to_be_visible()
    expect(phone.locator(", ".join(SHOWN.values())).locator("visible=true")).to_have_count(1)


def retrace(phone, *trail):
    """From the last of these screens back to the first, with a reload on each, and forward again."""
    for screen in reversed(trail):
        expect_only(phone, screen)
        phone.reload()
        expect_only(phone, screen)
        if screen != trail[0]:
            phone.go_back()
    for screen in trail[1:]:
        phone.go_forward()
        expect_only(phone, screen)


def test_a_tapped_round_is_retraced_and_once_it_is_saved_back_leaves_the_match(alone):
    main_action(alone).tap()
    retrace(alone, "match", "ways")
    choose_way(alone, "tap")
    tap(alone, COINS)
    see_points(alone)
    retrace(alone, "match", "grid", "points")
    save(alone)
    expect_totals(alone, 2, 2)
    alone.go_forward()
    expect(alone.get_by_role("heading", name="Round 2")).to_be_visible()
    expect_lit(alone, "")
    alone.get_by_role("link", name="Back").tap()
    expect_only(alone, "match")
    alone.go_back()
    expect(alone.get_by_text("What are you playing?")).to_be_visible()


def test_a_marked_round_is_retraced(alone):
    open_round(alone, "marks")
    mark(alone, most_cards=1)
    button(alone, "Work it out").tap()
    retrace(alone, "match", "marks", "work")
    alone.get_by_role("link", name="Back").tap()
    expect(alone.locator("#marks [aria-pressed=true]")).to_have_text("Bo")


def test_a_written_round_is_retraced(alone):
    open_round(alone, "numbers")
    keys(alone, 3, "next", 1)
    button(alone, "Add or take points").tap()
    retrace(alone, "match", "numbers", "points")
    expect_points(alone, 3, 1)


def test_a_photographed_round_is_retraced(alone, site_store):
    open_round(alone, "camera")
    retrace(alone, "match", "camera")
    alone.go_back()
    open_photo(site_store, alone, None, table(NORTH, SOUTH))
    name_side(alone, 0)
    retrace(alone, "match", "photo", "points")
    expect_points(alone, 4, 0)


def test_a_correction_is_retraced_and_its_back_leads_to_the_match(alone):
    play(alone, COINS)
    correct_round(alone)
    tap(alone, "7D")
    see_points(alone)
    retrace(alone, "grid", "points")
    alone.get_by_role("link", name="Back").tap()
    expect_only(alone, "grid")
    follow(alone.get_by_role("link", name="Back"))
    follow(alone.get_by_role("link", name="A correction of round 1 is not saved."))
    button(alone, "Keep 2–2").tap()
    expect_only(alone, "match")
    expect(alone.locator("#unsaved > *")).to_have_count(0)


@pytest.mark.parametrize(("anchor", "screen"), [("round", "ways"), ("nonsense", "match"), ("count", "match")])
def test_an_address_opens_a_screen_that_the_match_has(alone, anchor, screen):
    address = f"{alone.url}#{anchor}"
    alone.goto(address)
    expect_only(alone, screen)
    alone.goto("/")
    alone.goto(address)
    expect_only(alone, screen)


def test_the_totals_are_in_view_after_a_save(alone):
    alone.set_viewport_size({"width": 360, "height": 480})
    open_round(alone, "numbers")
    alone.go_back()
    expect_screen(alone, "match")
    alone.evaluate("scrollTo(0, 10000)")
    write_round(alone, 3, 1)
    expect_totals(alone, 3, 1)
    expect(alone.locator("#totals")).to_be_in_viewport(ratio=1)


def test_a_double_tap_on_the_match_page_s_button_chooses_and_marks_nothing(alone):
    double_tap(main_action(alone), alone.locator(".ways"))
    expect_screen(alone, "ways")
    double_tap(button(alone, "By marking who won"), alone.locator("#marks"))
    caught_up(alone)
    expect(alone.locator("#marks [aria-pressed=true]")).to_have_count(0)


def test_a_double_tap_on_a_finished_pile_does_not_save_the_points_unseen(alone):
    open_round(alone)
    tap(alone, "AS 2S")
    double_tap(main_action(alone), button(alone, "Save the round"))
    delivered(alone)
    expect_screen(alone, "points")


def test_a_double_tap_finishes_one_pile_of_three(phone, site_store):
    join_new_match(site_store, phone, names=("Ana", "Bo", "Cy"))
    open_round(phone)
    tap(phone, "AS 2S")
    double_tap(main_action(phone), button(phone, "That is all of Bo’s cards"))
    delivered(phone)
    expect_screen(phone, "grid")


def test_a_double_tap_on_save_neither_saves_twice_nor_opens_the_next_round(alone):
    open_round(alone, "marks")
    mark_scopa(alone)
    double_tap(main_action(alone), alone.get_by_role("link", name="Score round 2"))
    expect_totals(alone, 4, 0)
    expect_screen(alone, "match")


def test_a_double_tap_on_a_name_names_one_pile(phone, site_store):
    cards = NORTH.split()
    join_new_match(site_store, phone, names=("Ana", "Bo", "Cy"))
    open_photo(site_store, phone, None, table(" ".join(cards[:12]), " ".join(cards[12:]), SOUTH))
    double_tap(question(phone).get_by_role("button", name="Ana"), phone.get_by_text("Your answers"))
    caught_up(phone)
    expect(question(phone)).to_contain_text("Whose is the pile that is lit?")
