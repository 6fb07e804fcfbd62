"""Choosing a way to enter a round, changing it, and marking who won each point."""

import pytest
from playwright.sync_api import expect

from sweepkeeper.tests.browser.players import (
    COINS,
    button,
    caught_up,
    choose_way,
    correct_round,
    cut_off,
    delivered,
    expect_counts,
    expect_lit,
    expect_points,
    expect_screen,
    expect_totals,
    give,
    join_new_match,
    main_action,
    mark,
    mark_row,
    mark_scopa,
    open_round,
    question,
    reconnect,
    save,
    see_points,
    sweep,
    tap,
    write_round,
)


@pytest.fixture
def alone(phone, site_store):
    join_new_match(site_store, phone)
    return phone


def expect_marked(phone, *names):
    expect(phone.locator("#marks [aria-pressed=true]")).to_have_text(list(names))


def test_the_first_round_offers_the_ways_and_scopa_is_then_marked_in_six_taps(alone, new_phone):
    main_action(alone).tap()
    ways = ["With the camera", "By tapping cards", "By marking who won", "By writing the points"]
    expect(alone.locator(".ways button:visible > b")).to_have_text(ways)
    expect(alone.locator(".ways .way-picture:visible")).to_have_count(len(ways))
    button(alone, "By marking who won").tap()
    mark_scopa(alone)
    save(alone)
    expect_totals(alone, 4, 0)

    expect(main_action(alone)).to_have_text("Score round 2 By marking who won", use_inner_text=True)
    main_action(alone).tap()
    expect_marked(alone)
    mark(alone, most_cards=None, most_coins=1, settebello=1, primiera=0)
    expect_points(alone, 1, 2)
    expect(alone.locator("#tally .new-total b")).to_have_text(["5", "2"])
    main_action(alone).tap()
    expect_totals(alone, 5, 2)
    alone.reload()
    expect(main_action(alone)).to_have_text("Score round 3 By marking who won", use_inner_text=True)


def test_a_saved_rounds_screen_is_not_left_in_the_history(alone):
    open_round(alone, "marks")
    mark_scopa(alone)
    alone.evaluate("history.go = () => {}")  # a slow phone is reloaded before it has gone back
    save(alone)
    alone.reload()
    expect_screen(alone, "match")


def test_a_tap_on_score_round_counts_while_the_scripts_are_still_on_their_way(alone):
    held = []
    alone.route("**/live/round.js*", lambda route: held.append(route))
    alone.reload(wait_until="commit")
    main_action(alone).tap()
    held[0].continue_()
    expect_screen(alone, "ways")


def test_a_save_with_a_point_unmarked_leads_to_that_point(alone):
    open_round(alone, "marks")
    mark(alone, most_cards=0, most_coins=0, primiera=0)
    main_action(alone).tap(force=True)
    expect(mark_row(alone, "settebello").get_by_role("button").first).to_be_focused()
    mark(alone, settebello=1)
    sweep(alone, 1)
    save(alone)
    expect_totals(alone, 3, 2)


def test_card_points_are_typed_in_any_numerals_and_impossible_ones_are_refused(phone, site_store, audit):
    join_new_match(site_store, phone, game="tabinet")
    open_round(phone, "marks")
    mark(phone, most_cards=0, most_clubs=1)
    ours, theirs = mark_row(phone, "card_points").get_by_role("textbox").all()
    ours.fill("41")
    expect(phone.locator("#next .notice")).to_contain_text("from 0 to 22")
    audit(phone, "card-points")
    ours.fill("١٢")
    expect(theirs).to_have_attribute("placeholder", "10")
    expect_points(phone, 13, 11)


def test_the_primiera_asks_for_the_sevens_and_then_only_for_what_can_change_it(alone):
    wanted = alone.locator(".holder.wanted")
    sweep(alone, 1)
    open_round(alone, "marks")
    mark(alone, most_cards=1, most_coins=None)
    button(alone, "Work it out").tap()
    expect(alone.locator(".holder")).to_have_count(4)
    give(alone, 0, "7D 7H")
    give(alone, 1, "7S 7C")
    caught_up(alone)
    alone.reload()
    expect(alone.locator(".holder [aria-pressed=true]")).to_have_count(4)
    expect(wanted).to_have_count(4)
    give(alone, 0, "6S 6H 6C")
    expect(alone.locator(".verdict")).to_contain_text("Primiera for Ana")
    expect(wanted).to_have_count(0)
    button(alone, "Done").tap()
    expect_marked(alone, "Bo", "Nobody", "Ana", "Ana")
    save(alone)
    expect_totals(alone, 2, 2)


def test_another_way_sets_the_entry_aside_and_it_can_be_brought_back(alone, audit):
    open_round(alone)
    tap(alone, COINS)
    choose_way(alone, "marks")
    expect(alone.get_by_text("What was entered is set aside.")).to_be_visible()
    expect_marked(alone)
    audit(alone, "set-aside")
    button(alone, "Bring it back").tap()
    expect_screen(alone, "grid")
    expect_lit(alone, COINS)
    see_points(alone)
    save(alone)
    expect_totals(alone, 2, 2)
    expect(main_action(alone)).to_have_accessible_name("Score round 2 By tapping cards")


@pytest.mark.parametrize(("way", "totals"), [("marks", (4, 0)), ("tap", (0, 4))])
def test_the_way_stays_as_it_was_last_chosen_through_a_reload(alone, way, totals):
    open_round(alone)
    tap(alone, "AS 2S")
    choose_way(alone, "marks")
    mark_scopa(alone)
    choose_way(alone, "tap")
    expect_lit(alone, "AS 2S")
    if way == "marks":
        tap(alone, "3S")
        choose_way(alone, "marks")
    delivered(alone)
    alone.reload()
    if way == "tap":
        see_points(alone)
    save(alone)
    expect_totals(alone, *totals)


def test_looking_at_another_way_does_not_take_the_camera_away(alone):
    open_round(alone, "numbers")
    alone.go_back()
    open_round(alone, "camera")
    expect(alone.get_by_text("Take a photo", exact=True)).to_be_visible()
    expect(alone.get_by_text("What was entered is set aside.")).to_be_hidden()


def test_starting_again_is_drawn_offline_and_can_be_undone(alone):
    def start_again():
        button(alone, "Another way").tap()
        button(alone, "Start again").tap()

    open_round(alone)
    tap(alone, COINS)
    delivered(alone)
    cut_off(alone)
    start_again()
    expect_lit(alone, "")
    button(alone, "Bring it back").tap()
    expect_lit(alone, COINS)
    start_again()
    tap(alone, "7D AS")
    reconnect(alone)
    delivered(alone)
    expect_counts(alone, 2, 0)
    expect_lit(alone, "7D AS")


def test_two_phones_that_enter_a_round_in_two_ways_are_asked_which_counts(new_phone, site_store, audit):
    ana, bo = new_phone(), new_phone()
    join_new_match(site_store, ana, bo)
    cut_off(bo)
    open_round(bo, "marks")
    mark_scopa(bo)
    open_round(ana)
    tap(ana, COINS)
    see_points(ana)
    reconnect(bo)
    expect(question(ana)).to_contain_text("Which counts?")
    expect(ana.locator("[data-save]:visible")).to_have_count(0)
    audit(ana, "two-ways")
    question(ana).get_by_role("button", name="By marking who won").tap()
    expect_points(ana, 4, 0)
    save(ana)
    expect_totals(bo, 4, 0)
    expect_screen(bo, "match")


def test_a_marked_round_and_a_written_one_are_corrected_as_they_were_entered(alone):
    open_round(alone, "marks")
    mark_scopa(alone)
    save(alone)
    write_round(alone, 3, 1)
    expect_totals(alone, 7, 1)
    correct_round(alone, 1)
    expect_marked(alone, "Ana", "Ana", "Ana", "Ana")
    mark(alone, primiera=1)
    see_points(alone)
    save(alone)
    correct_round(alone, 2)
    expect(alone.locator("#numbers input").first).to_have_value("3")
    see_points(alone)
    sweep(alone, 1)
    expect_points(alone, 3, 2)
    save(alone)
    expect_totals(alone, 6, 3)
