from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, replace

import pytest
from sqlalchemy import func, select

from sweepkeeper.scorer.cards import Card
from sweepkeeper.store import limits, tables
from sweepkeeper.store.errors import Conflict, NotFound, OverLimit, WatchOnly
from sweepkeeper.tests.playing import ENDLESS, entry, save_round, undo_round

SEVEN, ACE = Card.of("7D"), Card.of("AS")


@pytest.fixture
def match(app, store):
    with app.test_request_context():
        yield store.matches.create(ENDLESS)


def play(match, *piles):
    for pile in piles:
        match, _ = save_round(match, len(match.rounds) + 1, entry(pile))
    return match


def test_a_match_comes_back_as_it_was_set_up(store):
    setup = replace(ENDLESS, sides=("ليلى 🂡", "<b>'Ana'</b>"), options={"look": "kids", "odd": "\0\ud800"})
    assert store.matches.get(store.matches.create(setup).link).setup == setup


@pytest.mark.parametrize("link", ["", "a" * 26, "\0", "' OR 1=1 --", "é" * 26, "a" * 10_000])
def test_a_link_that_was_never_given_finds_nothing(store, match, link):
    with pytest.raises(NotFound):
        store.matches.get(link)
    assert store.matches.find_many([link, match.link]) == [match]


def test_a_watched_match_holds_no_players_link_of_its_chain(store, match):
    following = store.matches.rematch(match, ENDLESS)
    watched = store.matches.get(match.watch_link)
    seen = str([astuple(each) for each in (watched, *store.matches.chain(watched))])
    assert watched.rematch == following.watch_link
    assert match.link not in seen
    assert following.link not in seen


@pytest.mark.parametrize(
    "write",
    [
        lambda store, match: save_round(match, 2, entry("2S")),
        lambda store, match: save_round(match, 1, entry("2S"), version=match.version),
        lambda store, match: undo_round(match, 1),
        lambda store, match: store.matches.rematch(match, ENDLESS),
        lambda store, match: store.matches.change_setup(match, ENDLESS),
        lambda store, match: store.matches.delete(match),
        lambda store, match: store.drafts.open(match, "next", {}),
    ],
)
def test_a_watcher_cannot_write(store, match, write):
    played = play(match, "AS")
    with pytest.raises(WatchOnly):
        write(store, store.matches.get(match.watch_link))
    assert store.matches.get(match.link) == played


def test_the_same_round_sent_again_changes_nothing(match):
    played = play(match, "AS 7D")
    assert save_round(match, 1, entry("7d, as")) == (played, "unchanged")


def test_another_round_under_a_taken_number_is_a_conflict_that_shows_the_saved_one(match):
    played = play(match, "AS")
    with pytest.raises(Conflict) as conflict:
        save_round(match, 1, entry("2S"), version=match.version)
    assert conflict.value.match == played


def test_the_history_holds_what_was_corrected_and_undone(store, match):
    match = play(match, "AS", "2S")
    match, outcome = save_round(match, 2, entry("3S"), version=match.version)
    assert (outcome, match.rounds[0].corrected, bool(match.rounds[1].corrected)) == ("corrected", None, True)
    history = store.matches.history(undo_round(match, 1))
    assert [(change.kind, change.number, change.before, change.after) for change in history] == [
        ("corrected", 2, entry("2S"), entry("3S")),
        ("undone", 1, entry("AS"), None),
    ]


def test_later_rounds_move_up_after_an_undo_and_keep_their_crops(store, match):
    match, _ = save_round(play(match, "AS"), 2, entry("7D", [SEVEN]), {SEVEN: b"seven"})
    match = undo_round(match, 1)
    (left,) = match.rounds
    assert (left.number, store.matches.crop(match, left.serial, SEVEN)) == (1, b"seven")


def test_a_double_tap_on_undo_undoes_one_round(match):
    match = play(match, "AS", "2S")
    undo_round(match, 1, match.version)
    with pytest.raises(Conflict):
        undo_round(match, 1, match.version)


def test_a_correction_keeps_the_crops_of_cards_that_are_still_seen(store, match):
    match, _ = save_round(match, 1, entry("7D AS", [SEVEN, ACE]), {SEVEN: b"seven", ACE: b"ace"})
    match, _ = save_round(match, 1, entry("7D", [SEVEN]), version=match.version)
    assert store.matches.crops(match, match.rounds[0].serial) == {SEVEN: b"seven"}


def test_new_evidence_for_the_same_piles_is_kept_but_is_no_correction(store, match):
    match, _ = save_round(match, 1, replace(entry("7D"), unsure=True))
    backed = replace(entry("7D", [SEVEN]), checked=True)
    match, _ = save_round(match, 1, backed, {SEVEN: b"seven"}, match.version)
    assert (match.rounds[0].entry, match.rounds[0].corrected, store.matches.history(match)) == (backed, None, [])
    assert save_round(match, 1, entry("7D"), version=match.version) == (match, "unchanged")


def test_a_round_whose_crop_is_refused_is_not_half_saved(store, match):
    with pytest.raises(OverLimit):
        save_round(match, 1, entry("7D", [SEVEN]), {SEVEN: bytes(limits.CROP_BYTES + 1)})
    assert store.matches.get(match.link) == match


def test_rounds_and_corrections_have_limits(match, monkeypatch):
    monkeypatch.setattr(limits, "ROUNDS", 2)
    monkeypatch.setattr(limits, "CHANGES", 1)
    match = play(match, "AS", "2S")
    with pytest.raises(OverLimit, match="rounds"):
        play(match, "3S")
    with pytest.raises(OverLimit, check=lambda refusal: refusal.code == "changes"):
        undo_round(undo_round(match, 1), 1)


def test_phones_that_all_ask_for_a_rematch_get_the_same_one(store, match):
    with ThreadPoolExecutor(6) as phones:
        (link,) = set(phones.map(lambda _: store.matches.rematch(match, ENDLESS).link, range(6)))
    assert [each.link for each in store.matches.chain(match)] == [match.link, link]


def test_a_chain_closes_over_a_deleted_match(store, match):
    second = store.matches.rematch(match, ENDLESS)
    third = store.matches.rematch(second, ENDLESS)
    store.matches.delete(second)
    assert store.matches.get(match.link).rematch == third.link


def test_a_deleted_match_leaves_no_row_behind(store, match):
    match, _ = save_round(match, 1, entry("AS"))
    match, _ = save_round(match, 1, entry("7D", [SEVEN]), {SEVEN: b"seven"}, match.version)
    store.drafts.attach(store.drafts.open(match, "deal-1", {}).id, "photo", b"view")
    store.matches.delete(match)
    with store.database.reading() as connection:
        rows = {
            name: connection.scalar(select(func.count()).select_from(it)) for name, it in tables.metadata.tables.items()
        }
    assert {name for name, count in rows.items() if count} == {"server"}


def test_a_shared_pack_cannot_be_deleted_or_renamed(store):
    shared = store.packs.get(store.packs.create("Nonna's", b"file").use_link)
    with pytest.raises(WatchOnly):
        store.packs.delete(shared)
    with pytest.raises(WatchOnly):
        store.packs.rename(shared, "Mine")
    assert (store.packs.get(shared.link).name, store.packs.data(shared.link)) == ("Nonna's", b"file")


def test_a_match_holds_only_the_shared_link_of_its_pack_and_outlives_it(store):
    pack = store.packs.create("Nonna's", b"file")
    match = store.matches.create(replace(ENDLESS, pack=pack.link))
    assert match.setup.pack == pack.use_link
    store.packs.delete(pack)
    assert store.matches.get(match.link).setup.pack is None
    assert store.packs.find_many([pack.link, pack.use_link]) == []
