"""What an earlier release stored must open in this one. Never rewrite a fixture: add a folder for a new format.

The fixtures hold one match of Scopa with a taught pack and a house rule. Its first round was undone, the next was
photographed, the last was corrected to a count by hand, and another is half entered.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from sweepkeeper.app import main
from sweepkeeper.scorer.cards import Card
from sweepkeeper.service.drafts.proposal import Proposal
from sweepkeeper.service.drafts.rounds import Rounds
from sweepkeeper.tests.playing import SCOPA, dealt, upload
from sweepkeeper.tests.views import view_of
from sweepkeeper.tests.web.phones import Phone
from sweepkeeper.vision.packs.pack import Pack

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-1"
LINK = "my43xzq7dza4cr67f3hzay44g3"


def check_the_match(client, store, link):
    told = client.get(f"/api/v1/matches/{link}").json
    assert (told["sides"], told["target"], told["rules"]["re_bello"]) == (["Zoé 🂡", "ليلى"], 21, True)
    assert ([saved["points"] for saved in told["rounds"]], told["totals"]) == ([[3, 3], [2, 4]], [5, 7])
    match = store.matches.get(link)
    assert [change.kind for change in store.matches.history(match)] == ["corrected", "undone"]
    assert match.rounds[0].entry.cards_by("tapped") == [Card.of("3S")]
    assert client.get(f"/m/{link}/rounds/2/7D.jpg").data.startswith(b"\xff\xd8")
    assert store.packs.get(match.setup.pack).name == "Nonna's"
    assert re.search(f"/packs/{match.setup.pack}/", client.get(f"/m/{link}/rounds/2").text)
    assert Phone(client, f"/m/{link}/rounds/2/correct").pile(0) == {"AS", "2S", "3S", "7D", "KD"}


@pytest.fixture
def stored_database(tmp_path):
    return f"sqlite:///{shutil.copyfile(FIXTURES / 'matches.db', tmp_path / 'stored.db')}"


class TestServedAsItIs:
    @pytest.fixture
    def database(self, stored_database):
        return stored_database

    def test_a_stored_database_opens_and_plays_on(self, client, store):
        check_the_match(client, store, LINK)
        assert Phone(client, f"/m/{LINK}/round").pile(1) == {"AH", "2H", "KC"}
        assert client.put(f"/api/v1/matches/{LINK}/rounds/3", json=dealt(1)).status_code == 201


def test_a_stored_backup_restores(client, store, database):
    assert main(["restore", str(FIXTURES / "matches.db"), "--database", database]) == 0
    check_the_match(client, store, LINK)


def test_a_stored_export_imports(client, store):
    link = client.post("/api/v1/imports", **upload((FIXTURES / "match.json").read_bytes(), "file")).json["id"]
    check_the_match(client, store, link)


def test_a_stored_pack_file_opens():
    assert set(Pack.from_bytes((FIXTURES / "italian.pack").read_bytes()).cards) == set(SCOPA.deck)


class TestFormatTwo:
    """Format 1's match, played on. Round 3 was saved, with a late sweep; round 4 was undone; and a rematch follows."""

    FIXTURES = FIXTURES.with_name("format-2")

    @pytest.fixture
    def database(self, tmp_path):
        return f"sqlite:///{shutil.copyfile(self.FIXTURES / 'matches.db', tmp_path / 'stored.db')}"

    def test_its_drafts_carry_on(self, client):
        sheet = Phone(client, f"/m/{LINK}")
        assert ("Round 3 has two versions" in sheet.words, sheet.state["sweeps"]) == (True, [0, 2])
        client.post(re.search(r'action="([^"]*/put-back)"', sheet.html)[1])
        assert Phone(client, f"/m/{LINK}").state["sweeps"] == [0, 0]
        assert client.get(f"/api/v1/matches/{LINK}").json["rounds"][3]["sweeps"] == [0, 2]

    def test_its_export_imports_with_the_sweeps_in_play(self, client):
        told = client.post("/api/v1/imports", **upload((self.FIXTURES / "match.json").read_bytes(), "file")).json
        assert (len(told["rounds"]), Phone(client, f"/m/{told['id']}").state["sweeps"]) == (3, [0, 2])


class TestStoredDrafts:
    """Short matches, in every way and stage. drafts.json has what that release made of each round's draft."""

    @pytest.fixture(params=["format-2", "format-3"])
    def folder(self, request):
        return FIXTURES.with_name(request.param)

    @pytest.fixture
    def database(self, folder, tmp_path):
        return f"sqlite:///{shutil.copyfile(folder / 'drafts.db', tmp_path / 'stored.db')}"

    def test_each_comes_to_what_it_did_and_stays_so_once_it_is_written_again(self, client, store, folder):
        def today(link, deal):
            opened = Rounds(store, store.matches.get(link)).open(deal)
            proposal = Proposal(opened.draft, opened.setting)
            told = {"round": proposal.round and proposal.round.to_data(), "photos": len(proposal.cards.photos)}
            return told | ({"unsaved": opened.unsaved} if opened.serial else {}), opened.setting.base

        for link, deals in json.loads((folder / "drafts.json").read_text(encoding="utf-8")).items():
            for deal, then in enumerate(deals, start=1):
                found, base = today(link, deal)
                assert found.items() <= then.items()
                client.post(f"/m/{link}/live", json={"deal": deal, "base": base, "steps": [{"id": "a", "do": "begin"}]})
                assert today(link, deal)[0] == found
            assert {row.document["format"] for row in store.drafts.in_slots(store.matches.get(link), None)} == {3}


class TestStepsThatFormatTwoLeftOnAPhone:
    @pytest.fixture
    def send(self, client, match):
        def send(*steps, address="round/live", **more):
            named = [{"id": f"{at}{step['do']}", **step} for at, step in enumerate(steps)]
            batch = {"key": "after-0", "known": 0, "settled": 0, "number": 1, "steps": named, "phone": "one", **more}
            return client.post(f"/m/{match.link}/{address}", json=batch).json

        return send

    @pytest.mark.parametrize(
        ("way", "steps", "totals"),
        [
            (
                "cards",
                [{"do": it, "side": 0, "card": card} for it in ("tap", "untap") for card in ("AS", "7D", "7H")][:4],
                [1, 3],
            ),
            ("counted", [{"do": "who", "category": it.id, "side": 0} for it in SCOPA.categories], [4, 0]),
            ("written", [{"do": "write", "side": side, "count": 2} for side in (0, 1)], [2, 2]),
        ],
    )
    def test_an_entry_and_its_save_arrive_once(self, client, match, send, way, steps, totals):
        assert [send(*steps, way=way, save="fingerprint") for _ in range(2)] == [{"go": f"/m/{match.link}"}] * 2
        assert client.get(f"/api/v1/matches/{match.link}").json["totals"] == totals

    def test_a_sweep_for_a_round_that_was_saved_since_is_a_second_version(self, client, match, send):
        client.put(f"/api/v1/matches/{match.link}/rounds/1", json=dealt(1))
        assert send({"do": "sweep", "side": 0, "by": 1}) == {"go": f"/m/{match.link}/deals/1#points"}

    def test_a_photo_arrives_under_its_side(self, client, match, monkeypatch):
        monkeypatch.setattr("sweepkeeper.service.camera.look", lambda *_: view_of("AD 2D"))
        form = upload(b"photo", key="after-0", known=0, settled=0, number=1, name="one", side=1, height=750)
        assert client.post(f"/m/{match.link}/round/photo", **form).json == {}
        assert Phone(client, f"/m/{match.link}/round").pile(1) == {"AD", "2D"}

    def test_a_disputes_log_and_its_steps_carry_on(self, client, store):
        log = [{"id": card, "do": "tap", "side": 0, "card": card} for card in ("AC", "2C")]
        address = f"/most/{store.drafts.create({'dispute': True, 'format': 2, 'log': log}).id}"
        client.post(f"{address}/live", json={"key": "x", "steps": [log[1], {**log[0], "id": "new", "card": "3C"}]})
        assert Phone(client, address).pile(0) == {"AC", "2C", "3C"}
