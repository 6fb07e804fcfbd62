"""Whole matches from one phone."""

import json
import re

import pytest
from playwright.sync_api import expect

from sweepkeeper.scorer.games import GAMES
from sweepkeeper.tests.browser.players import (
    PHOTOS,
    answer_truthfully,
    button,
    caught_up,
    clear_photo,
    correct_round,
    delivered,
    expect_counts,
    expect_pile,
    expect_totals,
    follow,
    hurry,
    join_new_match,
    lit,
    main_action,
    mark,
    mark_row,
    needs_real_photos,
    open_round,
    photograph,
    play,
    save,
    saved_piles,
    screen_of,
    see_points,
    start_match,
    sweep,
    tap,
)

PHOTOGRAPHED = "AD 2D 3D 4D 5D 7D 7S 7H 6C 2C"
TAPPED = "AS 3H 7C"

# By game: what the photographed and the tapped pile score, the tapped one once it has the 7♦ and A♥ too, and who is
# marked for each point of a round, with its points.
PLAYS = {
    "tabinet": ((2, 22), (1, 23), (2, 22), {"most_cards": 0, "most_clubs": 0}, (22, 2)),
    "chkobba-kids": ((2, 1), (0, 3), (1, 2), {"most_cards": 0, "most_pink": 0, "pink_seven": 0}, (3, 0)),
    "chkobba": (
        (3, 1),
        (0, 4),
        (1, 3),
        {"most_cards": 0, "most_diamonds": 0, "seven_of_diamonds": 0, "barmila": 0},
        (4, 0),
    ),
    "scopa": ((3, 1), (0, 4), (1, 3), {"most_cards": None, "most_coins": 0, "settebello": 0, "primiera": 0}, (3, 0)),
}


def plus(*rounds):
    return [sum(points) for points in zip(*rounds, strict=True)]


def finish_round(phone):
    caught_up(phone)
    if screen_of(phone) in ("grid", "photo"):
        main_action(phone).tap()
    if screen_of(phone) == "count":
        button(phone, "Skip").tap()
    save(phone)


@pytest.mark.parametrize("game", PLAYS)
def test_a_game_is_played_to_its_target_by_photo_tap_and_mark_with_a_correction_and_an_undo(phone, game):
    by_photo, by_tap, corrected, marks, by_marks = PLAYS[game]
    target = 51 if game == "tabinet" else 7
    phone.on("dialog", lambda dialog: dialog.accept())
    hurry(phone)
    start_match(phone, GAMES[game].name, target=target, look="french")

    sweep(phone, 0)
    open_round(phone, "camera")
    photograph(phone, clear_photo(PHOTOGRAPHED), whose=0)
    answer_truthfully(phone, PHOTOGRAPHED)
    expect_pile(phone, 0, PHOTOGRAPHED)
    finish_round(phone)
    first = plus(by_photo, (1, 0))
    expect_totals(phone, *first)

    open_round(phone)
    tap(phone, TAPPED)
    expect_counts(phone, 3, 0)
    finish_round(phone)
    expect_totals(phone, *plus(first, by_tap))
    expect(phone.get_by_text("Ana deals round 3")).to_be_visible()

    correct_round(phone, 2)
    tap(phone, "7D AH")
    finish_round(phone)
    expect_totals(phone, *plus(first, corrected))
    expect(phone.get_by_text("Round 2 corrected from")).to_be_visible()

    follow(phone.get_by_role("link", name="Round 2", exact=True))
    phone.get_by_role("button", name="Undo").tap()
    expect_totals(phone, *first)

    totals = first
    while totals[0] < target:
        open_round(phone, "marks")
        mark(phone, **marks)
        if game == "tabinet":
            mark_row(phone, "card_points").get_by_role("textbox").first.fill("20")
        save(phone)
        totals = plus(totals, by_marks)
        expect_totals(phone, *totals)
    expect(phone.get_by_role("heading", name="Ana wins!")).to_be_visible()

    main_action(phone).tap()
    expect_totals(phone, 0, 0)


def test_a_match_starts_in_two_taps_and_is_found_again_from_the_home_page(phone):
    phone.goto("/")
    follow(phone.get_by_role("link", name="Chkobba", exact=True))
    phone.get_by_role("button", name="Start the match").tap()
    expect_totals(phone, 0, 0)
    address = phone.url
    phone.goto("/")
    follow(phone.get_by_role("link", name=re.compile("Player 1.*Player 2")))
    expect(phone).to_have_url(address)


def test_a_finished_match_reopens_when_its_last_round_is_undone(phone, site_store):
    phone.on("dialog", lambda dialog: dialog.accept())
    join_new_match(site_store, phone, target=3)
    play(phone, TAPPED)
    expect(phone.get_by_role("heading", name="Bo wins!")).to_be_visible()
    follow(phone.get_by_role("link", name="Round 1", exact=True))
    phone.get_by_role("button", name="Undo").tap()
    expect(main_action(phone)).to_contain_text("Score round 1")


@needs_real_photos
def test_a_real_photo_goes_through_the_upload_page_to_a_saved_round(phone, site_store):
    piles = (
        (labels.with_name(photo["file"]), set(photo["cards"]))
        for labels in sorted(PHOTOS.glob("*/labels.json"))
        if (described := json.loads(labels.read_text(encoding="utf-8")))["pack"] == "french"
        for photo in described["photos"]
    )
    path, cards = next((path, cards) for path, cards in piles if 12 <= len(cards) <= 30)
    join_new_match(site_store, phone, game="tabinet", target=101)
    open_round(phone, "camera")
    photograph(phone, path.read_bytes(), whose=0)
    button(phone, "Show the whole deck").tap()
    assert len(lit(phone) & cards) >= 0.8 * len(cards)
    tap(phone, " ".join(lit(phone) ^ cards))
    see_points(phone)
    save(phone)
    delivered(phone)
    assert saved_piles(site_store, phone)[0] == cards
