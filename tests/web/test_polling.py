"""What the pages poll, and the parts of them that are drawn once for every table."""

import http.client
import json
import re
from contextlib import closing

from sweepkeeper.tests.playing import NEW_MATCH, dealt
from sweepkeeper.tests.serving import serving


def test_a_phone_polls_over_one_connection_and_learns_of_a_round(tmp_path):
    with (
        serving(f"sqlite:///{tmp_path}/matches.db") as server,
        closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as phone,
    ):
        link = server.api("POST", "/matches", NEW_MATCH).json["id"]

        def poll():
            phone.request("GET", f"/pulse/{link}")
            answer = phone.getresponse()
            assert (answer.status, answer.will_close) == (200, False)
            return json.loads(answer.read())

        assert poll() == poll() == {"version": 0, "revision": 0}
        server.api("PUT", f"/matches/{link}/rounds/1", dealt(1))
        assert poll()["revision"] > 0


def test_the_quick_answer_to_a_poll_is_the_views(client, match):
    quick = client.get(f"/pulse/{match.link}")
    usual = client.get(f"/pulse/{match.link}", headers={"If-None-Match": '"other"'})
    assert (quick.json, quick.headers["ETag"]) == (usual.json, usual.headers["ETag"])
    assert client.get(f"/pulse/{'a' * 26}").status_code == 404


def test_each_table_gets_the_deck_and_the_calculator_in_its_own_game_and_language(client):
    def names(game, language):
        link = client.post("/api/v1/matches", json={"game": game, "sides": ["Ana", "Bo"]}).json["id"]
        page = client.get(f"/m/{link}?lang={language}").text
        deck = re.findall(r'data-card="\w+" aria-pressed="false" aria-label="(.*?)"', page)
        return deck, re.findall(r'class="holder wanted" role="group" aria-label="(.*?)"', page)

    deck, sevens = names("scopa", "en")
    assert (len(deck), len(sevens)) == (40, 4)
    in_italian = names("scopa", "it")
    assert not {*deck, *sevens} & {*in_italian[0], *in_italian[1]}
    assert not set(deck) & set(names("chkobba", "en")[0])
    assert len(names("tabinet", "en")[0]) == 52
    assert names("scopa", "en") == (deck, sevens)
