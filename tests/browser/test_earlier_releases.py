"""What an earlier release left unsent on a phone."""

import json

import pytest
from playwright.sync_api import expect

from sweepkeeper.tests.browser.players import (
    COINS,
    clear_photo,
    delivered,
    expect_lit,
    expect_pile,
    expect_sweeps,
    expect_totals,
    join_new_match,
    link_of,
    open_round,
)

KEEP_PHOTO = """({bytes, ...photo}) => new Promise((done) => {
    const opening = indexedDB.open("sweepkeeper", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("photos", { keyPath: "fields.name" });
    opening.onsuccess = () => {
        const writing = opening.result.transaction("photos", "readwrite");
        writing.objectStore("photos").put({ ...photo, bytes: new Uint8Array(bytes).buffer, kept: Date.now() });
        writing.oncomplete = done;
    };
})"""
FIRST_ROUND = {"key": "after-0", "known": 0, "number": 1, "settled": 0}


@pytest.fixture
def alone(phone, site_store):
    join_new_match(site_store, phone)
    return phone


def leave_steps(phone, kept):
    phone.evaluate("([name, kept]) => localStorage.setItem(name, kept)", [f"steps {link_of(phone)}", json.dumps(kept)])
    phone.reload()


def test_steps_of_format_one_are_sent(alone, site_store):
    match = site_store.matches.get(link_of(alone))
    draft = site_store.drafts.put(match, None, "next", {"format": 1, "after": -1, "log": []}, True)
    steps = [{"id": "old", "do": "sweep", "side": 1, "by": 1}]
    leave_steps(alone, {"key": draft, "known": 0, "number": 1, "steps": steps})
    expect_sweeps(alone, 0, 1)
    delivered(alone)
    alone.reload()
    expect_sweeps(alone, 0, 1)


def test_a_round_that_format_two_was_waiting_to_save_is_saved(alone):
    steps = [{"id": f"tap{code}", "do": "tap", "side": 0, "card": code} for code in COINS.split()]
    steps.append({"id": "sweep", "do": "sweep", "side": 1, "by": 1})
    leave_steps(alone, [{**FIRST_ROUND, "steps": steps, "way": "cards", "save": "a-fingerprint", "despite": []}])
    expect_totals(alone, 2, 3)
    expect_sweeps(alone, 0, 0)
    delivered(alone)


def test_taps_of_format_two_carry_on_in_the_round(alone):
    steps = [{"id": f"tap{code}", "do": "tap", "side": 0, "card": code} for code in ("AS", "2S")]
    leave_steps(alone, [{**FIRST_ROUND, "steps": steps, "way": "cards", "save": None}])
    alone.get_by_role("link", name="Go on with round 1").tap()
    expect_lit(alone, "AS 2S")


def test_an_unsent_photo_of_format_two_is_sent(alone):
    fields = {**FIRST_ROUND, "name": "0123456789abcdef", "side": 1, "height": 750}
    kept = {"fields": fields, "type": "image/jpeg", "owner": link_of(alone), "unsent": True}
    alone.evaluate(KEEP_PHOTO, {**kept, "bytes": list(clear_photo(COINS))})
    alone.reload()
    expect(alone.get_by_role("link", name="Go on with round 1")).to_be_visible()
    open_round(alone, "camera")
    expect_pile(alone, 1, COINS)
    expect(alone.locator(".photo image[href^='blob:']")).to_be_visible()
