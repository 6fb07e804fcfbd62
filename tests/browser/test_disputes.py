"""Who has the most of a suit, or the barmila: from the home page, and inside a match."""

from playwright.sync_api import expect

from sweepkeeper.scorer.games import GAMES
from sweepkeeper.service import disputes
from sweepkeeper.service.drafts.steps import Photo, StepBatch
from sweepkeeper.tests.browser.players import (
    answer_truthfully,
    button,
    card,
    caught_up,
    choose_way,
    clear_photo,
    delivered,
    double_tap,
    expect_lit,
    expect_points,
    expect_screen,
    expect_totals,
    follow,
    from_the_menu,
    give,
    hurry,
    join_new_match,
    mark,
    needs_real_photos,
    photograph,
    question,
    real_photo,
    save,
    tap,
)
from sweepkeeper.tests.views import view_of


def start_dispute(phone, game):
    hurry(phone)
    phone.goto("/")
    follow(phone.get_by_role("link", name="Settle a dispute"))
    follow(button(phone, f"{game} Who"))


def ask_about(phone, name):
    phone.get_by_text("Ask about something else").tap()
    follow(phone.get_by_role("link", name=name))


def verdict(phone):
    return phone.locator("#verdict :is(.verdict, .notice):visible")


def test_a_clubs_dispute_is_settled_from_photos(phone, audit):
    ours, theirs = "AC 3C 4C 9C JC KC 7H 2S", "2C 5C 6C 7C 8C 10C QC 4D"
    phone.goto("/most")
    audit(phone, "dispute-games")
    start_dispute(phone, "Tabinet")
    audit(phone, "dispute-camera")
    photograph(phone, clear_photo(ours))
    answer_truthfully(phone, ours)
    expect(verdict(phone)).to_contain_text("Not settled yet")
    button(phone, "Add a photo").tap()
    photograph(phone, clear_photo(theirs), whose=1)
    answer_truthfully(phone, ours, theirs)
    expect(verdict(phone)).to_have_text("Pile 2 has the most clubs: 7 to 6.")
    expect(phone.locator(".pile.side-0 .cut-out")).to_have_count(6)
    expect(phone.locator(".pile.side-1 .cut-out")).to_have_count(7)
    audit(phone, "dispute-settled")
    ask_about(phone, "hearts")
    expect(verdict(phone)).to_contain_text("12 cards are still to be placed")


@needs_real_photos
def test_a_photo_of_another_games_cards_is_asked_about_and_then_lights_the_winning_pile(phone, audit):
    start_dispute(phone, "Tabinet")
    photograph(phone, real_photo("napoletane-table", "01.jpg")[0])
    expect(phone.locator("#verdict")).to_contain_text("These are not the cards of Tabinet.")
    expect(verdict(phone)).to_have_count(0)
    audit(phone, "dispute-other-game")
    follow(phone.get_by_role("link", name="Scopa"))
    ask_about(phone, "batons")
    expect(verdict(phone)).to_have_text("Pile 1 has the most batons: 6 to 4.")
    expect(question(phone)).to_have_count(0)
    expect(phone.locator(".photo image[href^='blob:']")).to_be_visible()
    expect(phone.locator(".photo .tint.lit polygon")).to_have_count(19)
    audit(phone, "dispute-table")


def test_six_diamonds_win_in_chkobba_also_after_a_reload(phone, audit):
    start_dispute(phone, "Chkobba")
    button(phone, "Tap the cards instead").tap()
    tap(phone, "AD 2D 3D 4D 5D 6D")
    expect(verdict(phone)).to_have_text("Pile 1 has the most diamonds: 6 of 10 settles it.")
    audit(phone, "dispute-grid")
    phone.reload()
    expect_lit(phone, "AD 2D 3D 4D 5D 6D")
    button(phone, "Start again").tap()
    expect_screen(phone, "camera")
    button(phone, "Bring it back").tap()
    expect(verdict(phone)).to_contain_text("Pile 1 has the most diamonds")


def test_a_double_tap_that_settles_a_dispute_does_not_start_it_again(phone):
    start_dispute(phone, "Tabinet")
    button(phone, "Tap the cards instead").tap()
    tap(phone, "AC 2C")
    caught_up(phone)
    double_tap(button(phone, "has the rest"), button(phone, "Start again"))
    delivered(phone)
    expect_lit(phone, "AC 2C")


def test_a_doubtful_card_in_a_dispute_may_be_of_any_suit(phone, site_store):
    start_dispute(phone, "Tabinet")
    reading = view_of("AC 2C 3C 4C 5C 6C 7C/7S")
    batch = StepBatch(steps=[Photo("one", whose=0, read=True, id="one")], readings={"one": reading})
    disputes.receive(site_store, phone.url.split("/")[-1].split("?")[0], GAMES["tabinet"], batch)
    phone.goto(phone.url.removesuffix("#camera"))
    question(phone).get_by_role("button", name="Another card").tap()
    tap(phone, "7H")
    expect(verdict(phone)).to_contain_text("7 cards are still to be placed")
    button(phone, "Show the whole deck").tap()
    expect(card(phone, "7C")).to_be_visible()
    expect(card(phone, "7H")).to_be_hidden()


def test_a_dispute_in_a_match_has_its_names_and_carries_into_the_round(phone, site_store, audit):
    join_new_match(site_store, phone, game="chkobba")
    from_the_menu(phone, "Settle a dispute")
    ask_about(phone, "Barmila")
    give(phone, 0, "7D")
    give(phone, 1, "7H 7S 7C")
    expect(verdict(phone)).to_contain_text("Barmila for Bo")
    audit(phone, "barmila")
    ask_about(phone, "diamonds")
    tap(phone, "AD 2D 3D 4D 5D")
    expect(verdict(phone)).to_contain_text("Ana has the most diamonds")
    follow(phone.get_by_role("link", name="Go on with round 1"))
    choose_way(phone, "tap")
    expect_lit(phone, "AD 2D 3D 4D 5D 7D")
    choose_way(phone, "marks")
    mark(phone, most_cards=1)
    expect_points(phone, 2, 2)
    save(phone)
    expect_totals(phone, 2, 2)


def test_an_arabic_dispute_is_sound(new_phone, audit):
    phone = new_phone(locale="ar-TN")
    phone.goto("/most")
    follow(phone.locator("[formaction*='game=chkobba&']"))
    phone.locator("main [data-go=grid]:visible").tap()
    tap(phone, "AD 2D 3D 4D 5D 6D")
    expect(phone.locator("#verdict .verdict")).to_be_visible()
    phone.locator("main > details > summary").tap()
    audit(phone, "ar-dispute")
