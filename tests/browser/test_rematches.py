"""Looking back over a match and its rematches."""

import json

import pytest
from playwright.sync_api import expect

from sweepkeeper.tests.browser.players import expect_narrow_fit, follow

PUT = (
    "([url, body]) => fetch(url, {method: 'PUT', body, headers: {'Content-Type': 'application/json'}}).then(r => r.ok)"
)


def win(phone, side, sides):
    link = phone.url.split("/")[-1]
    for number in (1, 2, 3):
        piles = ["rest" if each == side else f"{each + 2}S {each + 2}H" for each in range(sides)]
        body = json.dumps({"piles": piles, "sweeps": [int(each != side and number > each) for each in range(sides)]})
        assert phone.evaluate(PUT, [f"/api/v1/matches/{link}/rounds/{number}", body])


@pytest.mark.parametrize("sides", [2, 6])
def test_wins_are_counted_over_rematches(phone, audit, sides):
    phone.goto("/new/scopa")
    phone.locator(f"[name=seating][value='{sides}-{sides}']").check()
    follow(phone.get_by_role("button", name="Start the match"))
    for winner in (0, 1):
        win(phone, winner, sides)
        with phone.expect_event("load"):
            phone.get_by_role("button", name="Rematch").click()
    win(phone, 0, sides)
    phone.goto(f"{phone.url}/afterwards")
    expect(phone.get_by_role("row", name="Wins").get_by_role("cell")).to_have_text(["2", "1", *["0"] * (sides - 2)])
    expect(phone.get_by_role("img", name="Player 1: 4, 8, 12.")).to_be_visible()
    if sides == 6:
        audit(phone, "afterwards")
    expect_narrow_fit(phone)
