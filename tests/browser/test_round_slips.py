"""Clumsy thumbs and a bad connection, on the pages of a match."""

import pytest
from playwright.sync_api import expect

from sweepkeeper.scorer.games import GAMES
from sweepkeeper.tests.browser.players import (
    COINS,
    answer_truthfully,
    button,
    card,
    caught_up,
    choose_photo,
    choose_pile,
    choose_way,
    clear_photo,
    cut_off,
    delivered,
    expect_counts,
    expect_lit,
    expect_points,
    expect_screen,
    expect_sweeps,
    expect_totals,
    finish_pile,
    follow,
    hold_requests,
    join_new_match,
    link_of,
    main_action,
    mark_scopa,
    name_side,
    open_photo,
    open_round,
    play,
    question,
    reconnect,
    save,
    see_points,
    start_match,
    sweep,
    tap,
)
from sweepkeeper.tests.views import NORTH, SOUTH, all_but, table

SEVENS = "7S 7H 7C"


@pytest.fixture
def pair(new_phone, site_store):
    ana, bo = new_phone(), new_phone()
    join_new_match(site_store, ana, bo, look="french")
    return ana, bo


@pytest.fixture
def alone(phone, site_store):
    join_new_match(site_store, phone, look="french")
    return phone


def slow_down(phone, **conditions):
    network = phone.context.new_cdp_session(phone)
    quick = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", quick | conditions)
    return lambda: network.send("Network.emulateNetworkConditions", quick)


def test_there_is_no_save_while_a_photo_is_on_its_way_or_has_failed(alone, audit):
    open_round(alone)
    tap(alone, COINS)
    choose_way(alone, "camera")
    delivered(alone)
    speed_up = slow_down(alone, uploadThroughput=1000)
    choose_photo(alone, clear_photo(f"{COINS} {SEVENS}"))
    choose_way(alone, "tap")
    finish_pile(alone)
    expect(main_action(alone)).to_have_text("Waiting for the photo…")
    expect(alone.locator("#points .awards")).to_be_hidden()
    audit(alone, "waiting-for-the-photo")

    alone.route("**/photo", lambda route: route.abort())
    speed_up()
    alone.reload()
    expect(alone.get_by_text("The photo did not get through")).to_be_visible()
    expect(alone.locator("[data-save]:visible")).to_have_count(0)
    alone.unroute("**/photo")
    button(alone, "Send again").tap()
    button(alone, "Look at the photo").tap()
    name_side(alone, 0)
    answer_truthfully(alone, f"{COINS} {SEVENS}")
    save(alone)
    expect_totals(alone, 3, 1)


def test_a_slow_connection_loses_no_tap_and_shows_no_stale_points(alone):
    open_round(alone)
    tap(alone, "AS 2S")
    see_points(alone)
    expect_points(alone, 0, 4)
    alone.go_back()
    release = hold_requests(alone)
    tap(alone, f"{COINS} AS 2S")
    expect_lit(alone, COINS)
    main_action(alone).tap()
    expect(main_action(alone)).to_have_text("Adding up…")
    expect_points(alone)
    release()
    expect_points(alone, 2, 2)
    slow_down(alone, latency=400)
    save(alone)
    sweep(alone, 1)
    delivered(alone)
    expect_totals(alone, 2, 2)
    expect_sweeps(alone, 0, 1)


def test_a_pile_that_another_phone_has_not_finished_cannot_be_saved(pair):
    ana, bo = pair
    open_round(ana)
    tap(ana, "AS 2S")
    bo.get_by_role("link", name="Go on with round 1").tap()
    expect_counts(bo, 2, 0)
    expect(main_action(bo)).to_have_text("That is all of Ana’s cards")
    tap(ana, COINS)
    see_points(ana)
    expect(main_action(bo)).to_have_text("See the points")
    see_points(bo)
    save(bo)
    expect(ana.get_by_text("Round 1 was saved on another phone.")).to_be_visible()
    expect_screen(ana, "match")
    expect_totals(ana, 2, 2)


def test_a_photo_taken_offline_outlasts_another_phones_save_and_its_own_page(pair):
    ana, bo = pair
    address = bo.url
    open_round(bo, "camera")
    cut_off(bo)
    choose_photo(bo, clear_photo(f"{COINS} {SEVENS}"))
    expect(bo.get_by_text("It is kept here")).to_be_visible()
    bo.goto("about:blank")
    play(ana, "7D AS")
    reconnect(bo)
    bo.goto(address)
    expect(bo.get_by_text("Another phone saved this round first")).to_be_visible()
    button(bo, "Look at the photo").tap()
    name_side(bo, 0)
    answer_truthfully(bo, f"{COINS} {SEVENS}")
    see_points(bo)
    save(bo)
    expect_totals(ana, 3, 1)


def test_a_phone_that_loses_its_connection_among_the_questions_can_play_on(alone, site_store):
    open_photo(site_store, alone, None, table(NORTH, SOUTH))
    cut_off(alone)
    question(alone).get_by_role("button", name="Ana").tap()
    button(alone, "Play on, and score it later").tap()
    sweep(alone, 1)
    reconnect(alone)
    follow(alone.get_by_role("link", name="Finish round 1"))
    save(alone)
    expect_totals(alone, 4, 0)
    expect_sweeps(alone, 0, 1)


def test_a_slow_winning_save_ends_the_match_with_nothing_left_waiting(phone, site_store):
    join_new_match(site_store, phone, target=3)
    open_round(phone, "marks")
    mark_scopa(phone)
    release = hold_requests(phone)
    save(phone)
    expect(phone.locator("#waiting")).to_be_visible()
    release()
    expect(main_action(phone)).to_have_text("Rematch")
    delivered(phone)
    expect(phone.locator(".notice:visible")).to_have_count(0)


def test_a_photo_taken_offline_is_scored_after_play_has_gone_on(alone):
    open_round(alone, "camera")
    cut_off(alone)
    choose_photo(alone, clear_photo(COINS))
    button(alone, "Play on, and score it later").tap()
    sweep(alone, 1)
    reconnect(alone)
    expect(alone.locator(".upload[data-lost]")).to_be_hidden()
    follow(alone.get_by_role("link", name="Finish round 1"))
    expect(question(alone)).to_have_count(0)  # whose it is cannot be told without seeing it
    button(alone, "Look at the photo").tap()
    name_side(alone, 0)
    answer_truthfully(alone, COINS)
    see_points(alone)
    save(alone)
    expect_totals(alone, 2, 2)
    expect_sweeps(alone, 0, 1)


def test_a_whole_deck_for_one_side_is_questioned(alone, audit):
    open_round(alone)
    for code in all_but(GAMES["scopa"].deck, "").split():
        card(alone, code).dispatch_event("click")
    see_points(alone)
    expect(alone.get_by_role("heading", name="has no cards at all")).to_be_visible()
    expect(alone.locator("[data-save]:visible")).to_have_text("Save anyway")
    audit(alone, "odd-pile")


def test_a_save_tapped_offline_outlasts_the_page(alone):
    address = alone.url
    open_round(alone)
    tap(alone, COINS)
    see_points(alone)
    cut_off(alone)
    save(alone)
    expect(alone.get_by_text("Round 1 is waiting to be saved")).to_be_visible()
    alone.goto("about:blank")
    reconnect(alone)
    alone.goto(address)
    expect_totals(alone, 2, 2)


def test_a_phone_saves_offline_and_plays_on_and_each_sweep_is_in_its_round(alone, site_store, audit):
    cut_off(alone)
    sweep(alone, 0)
    open_round(alone)
    tap(alone, COINS)
    for drawing in (card(alone, "7D"), alone.get_by_role("link", name="Back")):
        alone.wait_for_function("it => it.getBBox().width", arg=drawing.locator("use").first.element_handle())
    alone.go_back()
    expect_sweeps(alone, 1, 0)
    open_round(alone)
    expect_lit(alone, COINS)
    finish_pile(alone)
    expect(main_action(alone)).to_have_text("Save it, and play on")
    audit(alone, "points-offline")
    save(alone)
    expect(alone.locator("#waiting")).to_have_text("Round 1 is waiting to be saved, and is not in the totals yet.")
    expect_sweeps(alone, 0, 0)

    sweep(alone, 1)
    expect(main_action(alone)).to_contain_text("Score round 2")
    open_round(alone, "marks")
    mark_scopa(alone)
    save(alone)
    for _ in range(2):
        sweep(alone, 0)
    expect(alone.locator("#waiting")).to_contain_text("Round 2 is waiting")
    expect(main_action(alone)).to_contain_text("Score round 3")
    audit(alone, "two-rounds-waiting")

    reconnect(alone)
    expect_totals(alone, 7, 3)
    delivered(alone)
    expect_sweeps(alone, 2, 0)
    expect(alone.locator("#waiting")).to_be_hidden()
    assert [it.entry.round.sweeps for it in site_store.matches.get(link_of(alone)).rounds] == [(1, 0), (0, 1)]


def test_a_new_round_opens_on_the_first_side(alone):
    open_round(alone)
    choose_pile(alone, 1)
    tap(alone, COINS)
    see_points(alone)
    save(alone)
    open_round(alone)
    expect(alone.locator("[name=side]").first).to_be_checked()


def test_a_sweep_marked_offline_is_put_in_the_round_that_the_player_names(pair, audit):
    ana, bo = pair
    cut_off(bo)
    play(ana, COINS)
    sweep(bo, 1)
    reconnect(bo)
    expect(button(bo, "Keep 2–2")).to_be_visible()
    expect(ana.get_by_text("Round 1 has two versions")).to_be_visible()
    audit(bo, "late-sweep")
    audit(ana, "two-versions")
    button(bo, "One was in round 2").tap()
    for phone in pair:
        expect_sweeps(phone, 0, 1)
        expect_totals(phone, 2, 2)


def test_an_undo_keeps_the_sweeps_and_back_shows_no_undone_round(alone, audit):
    alone.on("dialog", lambda dialog: dialog.accept())
    sweep(alone, 0)
    play(alone, COINS)
    follow(alone.get_by_role("link", name="Round 1", exact=True))
    follow(button(alone, "Undo"))
    expect_sweeps(alone, 1, 0)
    audit(alone, "undone")
    alone.go_back()
    expect_totals(alone, 0, 0)
    button(alone, "Put it back").tap()
    expect_totals(alone, 3, 2)
    expect_sweeps(alone, 0, 0)


def test_the_servers_answer_does_not_scroll_the_grid_under_the_finger(alone):
    alone.set_viewport_size({"width": 360, "height": 480})
    open_round(alone)
    tap(alone, "AC")
    delivered(alone)
    foot = alone.evaluate("(scrollTo(0, 10000), scrollY)")
    card(alone, "2C").dispatch_event("click")
    caught_up(alone)
    assert alone.evaluate("scrollY") == foot > 0


def test_the_screen_is_kept_awake_from_the_first_tap_where_that_needs_one(new_phone, site):
    phone = new_phone(base_url=site.replace("table.test", "localhost"))
    phone.add_init_script(
        "navigator.wakeLock.request = async () => window.event?.type === 'click' ? (window.awake = {released: false})"
        " : Promise.reject(new DOMException('', 'NotAllowedError'))"
    )
    start_match(phone, "Scopa")
    assert phone.evaluate("window.awake") is None
    sweep(phone, 0)
    phone.wait_for_function("() => window.awake")
