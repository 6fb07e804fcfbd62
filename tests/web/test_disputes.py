"""A dispute without a match starts from its game."""

import re
from dataclasses import replace
from html import unescape

import pytest

from sweepkeeper.scorer.cards import FULL_DECK, NUMERAL_DECK
from sweepkeeper.tests.playing import plain_pack, start_match
from sweepkeeper.tests.views import NORTH, SOUTH, all_but, table, view_of
from sweepkeeper.tests.web.phones import Phone, region, words


def offers(client):
    found = re.findall(r'formaction="(.*?)">(.*?)</button>', client.get("/most").text, re.DOTALL)
    return {words(label): unescape(address) for address, label in found}


def dispute(client, game):
    return Phone(client, client.post(f"/most?game={game}").location)


def verdict(phone):
    return words(region(phone.html, "verdict"))


def test_each_game_is_offered_with_its_own_suit(client):
    asked = [re.fullmatch(r"(.*)Who has the most (.*)\?", label).groups() for label in offers(client)]
    assert asked == [("Tabinet", "clubs"), ("Chkobba", "diamonds"), ("Scopa", "coins"), ("Chkobba Kids", "pink cards")]


def test_the_phones_last_game_comes_first_with_its_taught_pack(app, client):
    with app.test_request_context():
        pack = plain_pack()
        match = start_match("escoba", ["Ana", "Bo"], pack=pack.link)
    client.get(f"/m/{match.link}")
    label, address = next(iter(offers(client).items()))
    assert (label.startswith("Escoba"), pack.use_link in Phone(client, client.post(address).location).page) == (
        True,
        True,
    )


def test_six_diamonds_win_in_chkobba(client):
    phone = dispute(client, "chkobba")
    phone.tap(0, "AD 2D 3D 4D 5D 6D")
    assert verdict(phone) == "Pile 1 has the most diamonds: 6 of 10 settles it."


def test_a_photo_of_the_table_needs_no_names_and_lights_the_winner(client):
    phone = dispute(client, "scopa")
    phone.photograph(None, table(SOUTH, NORTH))
    assert (verdict(phone), 'class="question"' in phone.html) == ("Pile 2 has the most coins: 6 to 4.", False)
    assert re.search(r'<g class="tint lit">(.*?)</g>', phone.html)[1].count("<polygon") == len(NORTH.split())


def test_a_photo_of_three_piles_makes_it_a_dispute_of_three(client):
    phone, cards = dispute(client, "scopa"), NORTH.split()
    phone.photograph(None, table(" ".join(cards[:12]), " ".join(cards[12:]), SOUTH))
    assert verdict(phone) == "Pile 1 has the most coins: 6 to 4 and 0."


@pytest.mark.parametrize(
    ("game", "photo", "offered"),
    [
        ("tabinet", replace(table(NORTH, SOUTH), pattern="napoletane"), ["scopa"]),
        ("tabinet", table(NORTH, SOUTH), ["chkobba", "scopa"]),
        ("chkobba", replace(view_of("AD 2D 3S"), pattern="napoletane"), ["scopa"]),
        ("scopa", view_of("AD 8D 9S KH QH"), ["tabinet"]),
        ("tabinet", view_of(all_but(NUMERAL_DECK, "")), ["chkobba-kids"]),
        ("tabinet", view_of("AD 2D 3S KC"), []),
        ("tabinet", view_of(all_but(FULL_DECK, "")), []),
        ("scopa", view_of(f"{NORTH} 9H"), []),
    ],
)
def test_a_photo_that_contradicts_the_deck_is_asked_about_before_any_verdict(client, game, photo, offered):
    phone = dispute(client, game)
    phone.photograph(None, photo)
    assert re.findall(r'class="button" href="[^"]*game=([\w-]+)', region(phone.html, "verdict")) == offered
    assert not (offered and "has the most" in phone.words)


def test_the_answer_reads_the_same_photo_as_the_other_game(client):
    phone = dispute(client, "tabinet")
    phone.photograph(None, replace(table(NORTH, SOUTH), pattern="napoletane"))
    other, same = map(unescape, re.findall(r'href="(.*?)"', region(phone.html, "verdict")))
    assert verdict(Phone(client, other)) == "Pile 1 has the most coins: 6 to 4."
    assert "These are not the cards" not in Phone(client, same).words
