"""A round from one real photo of the whole table."""

import pytest
from playwright.sync_api import expect

from sweepkeeper.tests.browser.players import (
    COINS,
    button,
    card,
    choose_way,
    correct_round,
    delivered,
    expect_screen,
    expect_totals,
    join_new_match,
    main_action,
    name_side,
    needs_real_photos,
    open_round,
    photograph,
    play,
    question,
    real_photo,
    save,
    saved_piles,
    tap,
)

pytestmark = needs_real_photos

NEAPOLITAN = ("napoletane-table", "01.jpg")  # the pile that is lit first scores 0, and the other 3
FOUR = ("Ana", "Bo", "Cy", "Di")


def expect_checked(phone):
    expect(phone.locator("#points .footing")).to_have_text("Checked")


@pytest.mark.parametrize("file", ["01.jpg", "02.jpg"])
def test_two_players_score_scopa_from_one_photo_of_neapolitan_cards(phone, site_store, audit, file):
    photo, piles = real_photo("napoletane-table", file)
    address = join_new_match(site_store, phone, look="french")
    open_round(phone, "camera")
    photograph(phone, photo)
    expect(phone.get_by_role("heading", name="Whose is the pile that is lit?")).to_be_visible()
    name_side(phone, 0)
    expect_screen(phone, "points")
    expect_checked(phone)
    expect(phone.locator("#points .cut-out").first).not_to_have_css("background-image", "none")
    if file == "01.jpg":
        audit(phone, "neapolitan-points")
    save(phone)
    expect(card(phone, "7D")).to_have_attribute("aria-label", "7 of coins")  # the next round has the table's cards
    assert sorted(map(sorted, saved_piles(site_store, phone))) == sorted(map(sorted, piles))
    phone.goto(f"{address}/cards")
    expect(phone.get_by_label("Italian suits")).to_be_checked()


def test_four_players_score_tabinet_from_one_photo_although_one_name_is_given_twice(phone, site_store, audit):
    photo, piles = real_photo("bridge-bidly", "04.jpg")
    join_new_match(site_store, phone, game="tabinet", names=FOUR)
    open_round(phone, "camera")
    photograph(phone, photo)
    audit(phone, "whose-pile")
    name_side(phone, 0)
    name_side(phone, 0)
    expect(question(phone)).to_contain_text("Two piles were given to Ana.")
    button(phone, "Name them again").tap()
    for side in range(3):
        expect(phone.get_by_role("heading", name="Whose is the pile that is lit?")).to_be_visible()
        name_side(phone, side)
    expect_screen(phone, "points")
    save(phone)
    delivered(phone)
    assert all(any(pile <= saved for saved in saved_piles(site_store, phone)) for pile in piles)


def test_an_earlier_tap_does_not_overrule_a_later_photo(phone, site_store):
    join_new_match(site_store, phone)
    open_round(phone)
    tap(phone, "7D")
    choose_way(phone, "camera")
    photograph(phone, real_photo(*NEAPOLITAN)[0], whose=0)
    expect(question(phone)).to_contain_text("Who has the 7 of coins? It was tapped for Ana. By the photo Bo has it.")
    name_side(phone, 1)
    expect_checked(phone)
    save(phone)
    expect_totals(phone, 0, 3)


def test_a_tapped_round_is_corrected_by_photo(phone, site_store, audit):
    join_new_match(site_store, phone)
    play(phone, COINS)
    correct_round(phone)
    choose_way(phone, "camera")
    photograph(phone, real_photo(*NEAPOLITAN)[0], whose=0)
    audit(phone, "sheet-against-photo")
    button(phone, "Go by the photo").tap()
    expect_checked(phone)
    expect(main_action(phone)).to_have_text("Save 0–3")
    save(phone)
    expect_totals(phone, 0, 3)


def test_a_photo_retaken_with_the_names_the_other_way_is_one_choice(phone, site_store, audit):
    photo, _ = real_photo(*NEAPOLITAN)
    join_new_match(site_store, phone)
    open_round(phone, "camera")
    photograph(phone, photo, whose=0)
    phone.go_back()
    button(phone, "Add a photo").tap()
    photograph(phone, photo, whose=1)
    expect(question(phone)).to_contain_text("An earlier photo has them as")
    audit(phone, "retaken")
    question(phone).get_by_role("button", name="Ana").tap()
    expect_screen(phone, "points")
    expect_checked(phone)
    expect(phone.locator(".photo")).to_have_count(1)


def test_a_wrong_answer_takes_no_well_read_card_from_another_pile_and_can_be_taken_back(phone, site_store, audit):
    join_new_match(site_store, phone, game="tabinet", names=FOUR)
    open_round(phone, "camera")
    photograph(phone, real_photo("bridge-bidly", "03.jpg")[0])
    for side in range(3):
        name_side(phone, side)
    if question(phone).get_by_text("Who has the").count():  # a card that the photo does not show
        name_side(phone, 0)
    asked = question(phone).get_by_role("heading").inner_text()
    expect(phone.locator(".photo .doubted polygon").first).to_be_in_viewport()
    question(phone).get_by_role("button", name="Another card").tap()
    tap(phone, "10D")
    expect(question(phone)).to_contain_text("Who has the 10 of diamonds?")
    expect(question(phone).locator("img.crop")).to_have_count(2)
    expect(phone.locator("#points .footing.good")).to_have_count(0)
    audit(phone, "answer-against-photo")
    phone.get_by_text("Your answers").tap()
    phone.locator(".answered li", has_text="This is the 10 of diamonds.").get_by_role("button").tap()
    expect(question(phone).get_by_role("heading")).to_have_text(asked)
