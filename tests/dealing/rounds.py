"""Whole rounds of the four first games, in which one side's pile is dealt under the camera."""

from dataclasses import dataclass, replace
from functools import cache

from sweepkeeper.scorer.games import rules_for
from sweepkeeper.tests.dealing import packs
from sweepkeeper.tests.dealing.rendered import RenderedDeal, rendered_deal
from sweepkeeper.vision.packs.pack import Pack
from sweepkeeper.vision.packs.teaching import picture_of_card, teach
from sweepkeeper.vision.training.rendering.rng import Rng

# Each game's packs, and how common each is. A name with a slash is a folder of scans.
PACKS = {
    "tabinet": {"indexed": 1},
    "chkobba-kids": {"kids": 1},
    "chkobba": {
        "indexed": 2,
        "plain french": 1,
        "photos/tunisian-scans": 4,
        "photos/tunisian-scans, taught": 1,
        "photos/genoese-scans": 2,
    },
    "scopa": {
        "unknown, taught": 1,
        "photos/triestine-scans, taught": 1,
        "photos/napoletane-phone-pack": 3,
        "photos/spanish-fournier-scans": 2,
        "patterns/siciliane-dalnegro": 2,
        "photos/napoletane-scans": 1,
        "photos/piacentine-scans": 2,
        "patterns/bergamasche": 1,
        "patterns/bresciane": 1,
    },
}


@dataclass(frozen=True)
class DealtRound:
    game: str
    side: int  # whose pile is dealt
    piles: tuple
    deal: RenderedDeal
    taught: Pack | None


def dealt_round(seed, shared=None, **fixed):
    """The games take turns by seed. Without the `shared` folder of scans, only drawn packs are used."""
    game, rng = list(PACKS)[seed % len(PACKS)], Rng(f"{seed} round")
    deck = list(rules_for(game).deck)
    rng.shuffle(deck)
    cut = min(max(round(rng.gauss(len(deck) / 2, len(deck) / 10)), 6), len(deck) - 6)
    piles, side = (deck[:cut], deck[cut:]), rng.randrange(2)
    choices = {name: weight for name, weight in PACKS[game].items() if shared or "/" not in name}
    name, _, manner = rng.choices(list(choices), list(choices.values()))[0].partition(", ")
    faces = _faces(name, seed, shared)
    taught = _taught(name, game, shared) if manner else None
    faces = replace(faces, name=f"{faces.name} {manner}".strip())
    return DealtRound(game, side, piles, rendered_deal(piles[side], seed, faces, piles[1 - side], **fixed), taught)


def _faces(name, seed, shared):
    if "/" in name:
        return packs.scanned_pack(shared / name, cut_out=name.endswith("phone-pack"))
    seeded = {"indexed": packs.indexed_pack, "kids": packs.kids_pack}
    unseeded = {"plain french": packs.plain_french_pack, "unknown": packs.unknown_pack}
    return seeded[name](seed) if name in seeded else unseeded[name]()


@cache
def _taught(name, game, shared):
    faces = _faces(name, 0, shared)
    return teach({card: picture_of_card(faces.picture(card)) for card in rules_for(game).deck})
