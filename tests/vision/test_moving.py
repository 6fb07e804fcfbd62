"""The shipped weights on drawn deals. Real and composed clips are measured by `.ci/photos`."""

import json
import shutil
import subprocess
from pathlib import Path
from urllib.parse import quote

import cv2
import numpy as np
import pytest

from sweepkeeper.scorer.cards import ALL_CARDS, ITALIAN_DECK, Card
from sweepkeeper.tests.dealing import FRAME_RATE, clear_deal, packs
from sweepkeeper.tests.dealing.clear import CARRIED
from sweepkeeper.tests.dealing.rendered import RenderedDeal, rendered_deal
from sweepkeeper.tests.dealing.variety import Variety
from sweepkeeper.tests.vision.packs import drawn, printed
from sweepkeeper.tests.web.dealers import with_a_strange_seven
from sweepkeeper.vision.geometry import dimensions
from sweepkeeper.vision.inference.summary import summarise
from sweepkeeper.vision.moving.finding import find_faces
from sweepkeeper.vision.moving.levelling import levelled
from sweepkeeper.vision.moving.read import read_frames, watch
from sweepkeeper.vision.moving.stills import Stills, thumb_of
from sweepkeeper.vision.moving.tally import Tally
from sweepkeeper.vision.packs.pack import teaching_order
from sweepkeeper.vision.pyramid import ImagePyramid
from sweepkeeper.vision.training.rendering.rng import Rng

PILE = "7D AS 4H 2C 5S 3D"
USUAL = {"pace": 2.0, "phone": "held", "distance": "middle", "rate": 20, "habit": "none", "other": "none"}
STILLS = Path(__file__).resolve().parents[2] / "static/live/stills.js"


def timed(frames):
    return [(number / FRAME_RATE, frame) for number, frame in enumerate(frames)]


def picked(frames):
    stills = Stills()
    return [(seconds, frame) for seconds, frame in timed(frames) if stills.offer(thumb_of(frame), seconds)]


def tallies(frames, tally=None):
    tally = tally or Tally()
    for seconds, frame in picked(frames):
        tally, _ = watch(frame, seconds, tally)
        yield tally


def counted(frames, tally=None):
    *_, last = tallies(frames, tally)
    return [str(one.card) if one.read else "unread" for one in last.counted]


def read(frames, pack=None):
    summary = summarise(read_frames(frames, pack), ALL_CARDS)
    return {str(card) for card in summary.cards}, summary.unread


@pytest.mark.parametrize(
    "manner",
    [
        {"gesture": "dealt", "pace": 3.0, "heap": "neat", "phone": "above"},
        {"gesture": "turned", "habit": "lays twice", "phone": "propped"},
        {"gesture": "dealt face up", "habit": "squares", "heap": "loose"},
        {"gesture": "turned", "other": "face up", "light": "dim"},
        {"gesture": "thumbed", "light": "changing"},
        {"gesture": "spread"},
    ],
    ids=lambda manner: " ".join(map(str, manner.values())),
)
def test_each_card_counts_once_however_it_is_shown(manner):
    variety = Variety.drawn(Rng(1), **USUAL | manner)
    deal = RenderedDeal([*map(Card.of, PILE.split())], 1, packs.indexed_pack(1), ALL_CARDS[-3:], variety)
    assert read(deal) == (set(PILE.split()), 0)


@pytest.mark.parametrize("design", [printed.numeral, printed.french], ids=["numerals", "no indices"])
def test_packs_without_indices_are_read(design):
    assert counted(clear_deal(PILE, design=design)) == PILE.split()


@pytest.mark.parametrize("gesture", ["dealt", "thumbed"])
@pytest.mark.parametrize("pack", [packs.kids_pack(1), packs.plain_french_pack()], ids=["numerals", "no indices"])
def test_packs_without_indices_are_read_from_a_propped_phone(pack, gesture):
    deal = rendered_deal(PILE, 1, pack, **USUAL | {"gesture": gesture, "phone": "propped"})
    assert read(deal) == (set(PILE.split()), 0)


@pytest.mark.parametrize(("phone", "is_levelled"), [("propped", True), ("above", False)])
def test_the_frames_of_a_propped_phone_are_levelled_so_that_its_cards_have_their_shape(phone, is_levelled):
    frames = [frame for _, frame in rendered_deal(PILE, 1, **USUAL | {"gesture": "dealt", "phone": phone, "rate": 30})]
    *_, tally = tallies(frames)
    frame = ImagePyramid(frames[-1])
    photo, _ = levelled(frame, tally)
    assert (photo is not frame) is is_levelled
    (top,) = (found for found in find_faces(photo, max(frames[-1].shape), tally) if found.is_clear)
    width, length = dimensions(top.face.quad)
    assert width / length == pytest.approx(packs.indexed_pack(1).width, rel=0.12)


def test_a_card_that_the_edge_of_the_frame_cuts_off_is_not_read_as_a_lower_one():
    frames = clear_deal("7D AS 3H", design=printed.french, after=0)
    part = cv2.resize(printed.french(Card.of("6S")), (174, 278))[:190]
    frames += [np.vstack([frames[-1][:-190], np.hstack([part, frames[-1][-190:, 174:]])])] * 3 * FRAME_RATE
    assert counted(frames) == ["7D", "AS", "3H"]


def test_a_court_that_gives_only_its_suit_counts_from_one_look():
    tally = Tally()
    for number, code in enumerate(["QD", "4D", "JC", "4H", "KS"]):
        tally, _ = watch(clear_deal(code, design=printed.french)[-1], number / 3, tally)
    assert [one.read for one in tally.counted] == [True] * 5


def test_a_taught_pack_is_read():
    assert read(timed(clear_deal(PILE, design=drawn.faces().get)), drawn.drawn_pack()) == (set(PILE.split()), 0)


def test_the_last_card_counts_in_a_clip_that_ends_as_it_lands():
    frames = clear_deal("7D AS 4H", design=printed.french, after=0)[:-5]
    assert read(timed(frames)) == ({"7D", "AS", "4H"}, 0)


def test_a_card_that_is_dealt_again_later_counts_once():
    assert counted(clear_deal("7D AS 4H 7D 2C")) == ["7D", "AS", "4H", "2C"]


@pytest.mark.parametrize("at", range(4))
def test_a_card_under_glare_is_counted_as_unread_wherever_it_comes(at):
    codes = ["7H", "7S", "6C"]
    frames = clear_deal(" ".join([*codes[:at], "7D", *codes[at:]]), glare="7D")
    assert counted(frames) == [*codes[:at], "unread", *codes[at:]]


@pytest.mark.parametrize("pause", range(0, 40, 5))
def test_a_card_that_is_not_read_is_not_taken_for_the_one_whose_index_peeps_out_from_under_it(pause):
    frames = clear_deal("7H 7S 6C 7D", design=with_a_strange_seven, after=4)
    before = len(clear_deal("7H 7S 6C", after=0))
    frames[before:before] = [frames[before - 1]] * pause
    assert counted(frames) == ["7H", "7S", "6C", "unread"]


@pytest.mark.parametrize(("glare", "is_doubted"), [("", False), ("4H", False), ("AS 3D", True)])
def test_a_pile_may_be_miscounted_only_if_several_cards_were_not_read(glare, is_doubted):
    *_, tally = tallies(clear_deal(PILE, glare=glare))
    assert tally.may_be_miscounted is is_doubted


def test_a_spread_of_whole_cards_needs_no_counting():
    deal = rendered_deal(PILE, 1, packs.kids_pack(1), **USUAL | {"gesture": "spread", "rate": 30, "other": "face down"})
    *_, tally = tallies(frame for _, frame in deal)
    assert (len(tally.counted), tally.may_be_miscounted) == (6, False)


def test_a_six_of_spades_that_lands_squarely_on_the_six_of_clubs_is_another_card():
    deal = rendered_deal("7D 6C 6S 2H 2D", 1, **USUAL | {"gesture": "dealt", "heap": "neat", "phone": "above"})
    assert read(deal) == ({"7D", "6C", "6S", "2H", "2D"}, 0)


def test_courts_that_share_a_figure_are_told_apart_by_their_indices():
    assert counted(clear_deal("7D JD QD KD JH QH KH", 3)) == ["7D", "JD", "QD", "KD", "JH", "QH", "KH"]


def test_courts_of_one_suit_that_give_no_rank_are_told_apart_by_their_portraits():
    assert len(counted(clear_deal("4D JC QC 2H KC 5S", design=printed.french))) == 6


def test_teaching_counts_every_card_of_a_pack_that_it_cannot_read():
    codes = " ".join(map(str, teaching_order(ITALIAN_DECK)[:20]))
    assert len(counted(clear_deal(codes, design=drawn.faces().get, size=(360, 480)), Tally(teaching=True))) == 20


def test_a_card_that_is_taken_out_stays_out_while_it_is_in_sight():
    frames = clear_deal("7D AS 4H")
    *_, tally = tallies(frames)
    after, _ = watch(frames[-1], tally.seconds + 0.5, tally.without(tally.counted[-1].number))
    assert [str(one.card) for one in after.counted] == ["7D", "AS"]


def test_a_tally_is_the_same_after_travelling_as_json():
    tally = Tally()
    for seconds, frame in picked(frames := clear_deal(PILE, glare="4H")):
        tally, _ = watch(frame, seconds, Tally.from_data(json.loads(json.dumps(tally.to_data()))))
    *_, direct = tallies(frames)
    assert tally.counted == direct.counted
    assert len(tally.counted) == 6


@pytest.mark.parametrize(
    ("flaws", "pace", "change"),
    [
        (set(), 2, lambda frame: frame),
        ({"dark"}, 2, lambda frame: frame // 7),
        ({"far"}, 2, lambda frame: cv2.resize(frame, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)),
        ({"blurred"}, 4.5, lambda frame: frame),
    ],
)
def test_it_says_when_it_is_too_dark_too_far_or_too_quick(flaws, pace, change):
    frames = map(change, clear_deal(PILE, pace))
    assert {flaw for tally in tallies(frames) for flaw in tally.flaws} == flaws


def test_a_bare_table_gives_no_card_and_few_frames():
    frames = clear_deal("", before=4, after=0)
    assert len(picked(frames)) <= 6
    assert counted(frames) == []


def test_at_three_cards_a_second_each_has_a_frame_between_its_landing_and_the_next():
    times = [divmod(3 * (seconds - 0.5), 1) for seconds, _ in picked(clear_deal(PILE, 3, before=0.5))]
    assert {number for number, share in times if share > CARRIED} >= set(range(6))


def test_a_card_that_was_caught_just_before_it_landed_is_looked_at_again():
    def thumb(left):
        picture = np.full((64, 64), 40, np.uint8)
        picture[16:48, left : left + 20] = 230
        return picture

    stills = Stills()
    assert stills.offer(thumb(0), 0)
    assert stills.offer(thumb(20), 0.3)
    assert stills.offer(thumb(20), 0.4)
    assert not stills.offer(thumb(20), 0.5)


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_page_picks_the_same_frames_as_the_command(tmp_path):
    deal = RenderedDeal([*map(Card.of, PILE.split())], 2, packs.indexed_pack(2), [], Variety.drawn(Rng(2), rate=15))
    thumbs, stills = [(seconds, thumb_of(frame)) for seconds, frame in deal], Stills()
    (path := tmp_path / "thumbs.json").write_text(json.dumps([(at, thumb.ravel().tolist()) for at, thumb in thumbs]))
    script = f"""
        import {{ readFileSync }} from "node:fs";
        const {{ Stills }} = await import("data:text/javascript,{quote(STILLS.read_text())}");
        const [stills, thumbs] = [new Stills(), JSON.parse(readFileSync(process.argv[1]))];
        const picked = thumbs.map(([at, greys]) => stills.offer(greys.flatMap((v) => [v, v, v, 255]), at));
        console.log(JSON.stringify(picked));
    """
    said = subprocess.run(["node", "--input-type=module", "-e", script, path], capture_output=True, check=True)
    expected = [stills.offer(thumb, seconds) for seconds, thumb in thumbs]
    assert json.loads(said.stdout) == expected
    assert len(PILE.split()) < sum(expected) < len(expected) / 2
