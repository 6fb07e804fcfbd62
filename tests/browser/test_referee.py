import pytest
from playwright.sync_api import expect

from sweepkeeper.scorer.games import GAMES
from sweepkeeper.tests.browser.players import choose_photo, expect_lit, expect_narrow_fit, tap
from sweepkeeper.tests.vision.photos import pile_photo


def lay_and_play(page, table, played):
    tap(page, table)
    page.locator("#next").tap()
    tap(page, played)


def test_the_referee_lists_captures_and_rules_on_a_proposal(phone, audit):
    phone.goto("/referee/scopa")
    audit(phone, "referee-empty")
    lay_and_play(phone, "7D 4S 3C", "7H")
    expect(phone.get_by_role("heading", name="1 possible capture")).to_be_in_viewport()
    phone.locator("[data-take-card='4S']").tap()
    phone.locator("[data-take-card='3C']").tap()
    expect(phone.locator("#judged")).to_contain_text("taken first: 7 of coins")
    audit(phone, "referee-objection")
    phone.reload()
    expect(phone.locator("#judged")).to_contain_text("Not allowed")
    phone.get_by_role("button", name="Start again").tap()
    expect(phone.locator("#ruling > *")).to_have_count(0)


def test_children_see_the_sum_as_dots_and_hear_of_the_sweep(phone, audit):
    phone.goto("/referee/chkobba-kids")
    lay_and_play(phone, "3H 4S", "7D")
    expect(phone.locator(".captures")).to_contain_text("Chkobba!")
    assert [dots.locator("circle").count() for dots in phone.locator(".dots").all()] == [4, 3, 7]
    audit(phone, "referee-dots")


def test_the_table_can_be_photographed(phone):
    phone.goto("/referee/tabinet")
    choose_photo(phone, pile_photo("9H 5C KS 3D"))
    expect_lit(phone, "9H 5C KS 3D")
    phone.locator("#next").tap()
    tap(phone, "KD")
    expect(phone.get_by_role("heading", name="3 possible captures")).to_be_visible()


def test_the_last_card_makes_no_scopa(phone):
    phone.goto("/referee/scopa?table=3H+4S&played=7D")
    phone.get_by_label("last card").check()
    expect(phone.locator(".captures")).to_contain_text("scores nothing")


def test_a_big_table_shows_the_best_few_and_then_more(phone, audit):
    phone.goto("/referee/tabinet?table=AS+2S+3S+4S+5S+6H+7H+8H+9H+10D+JC+QC&played=KD")
    expect(phone.locator(".captures > li")).to_have_count(8)
    audit(phone, "referee-big")
    phone.get_by_role("button", name="Show more").tap()
    expect(phone.locator(".captures > li")).to_have_count(32)


def test_with_no_connection_the_old_ruling_goes_and_the_new_one_follows(phone):
    phone.goto("/referee/scopa?table=3H+4S&played=7D")
    phone.get_by_label("On the table").check()
    phone.context.set_offline(True)
    tap(phone, "7S")
    expect(phone.locator("#trouble")).to_contain_text("No connection")
    expect(phone.locator(".captures")).to_have_count(0)
    phone.context.set_offline(False)
    expect(phone.locator(".captures").get_by_role("img", name="7 of swords")).to_be_visible()


@pytest.mark.parametrize("game", GAMES)
def test_each_game_has_a_rules_page_that_leads_to_its_referee(phone, audit, game):
    phone.goto(f"/rules/{game}")
    if game in ("scopa", "chkobba-kids"):
        audit(phone, f"rules-{game}")
    expect_narrow_fit(phone)
    phone.get_by_role("link", name="Ask the referee").tap()
    expect(phone.locator(".deck [data-card]")).to_have_count(len(GAMES[game].deck))
