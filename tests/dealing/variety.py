"""What differs from one rendered deal to the next, in words that failures can be counted by."""

from dataclasses import dataclass, replace

# Each trait's kinds, and how common each is.
KINDS = {
    "gesture": {"dealt": 30, "dealt face up": 15, "turned": 25, "thumbed": 18, "spread": 12},
    "entry": {"left": 2, "right": 3, "top": 2, "bottom": 3},
    "pace": {1.0: 2, 1.5: 3, 2.0: 3, 2.5: 2, 3.0: 2},
    "heap": {"neat": 3, "usual": 4, "loose": 3},
    "habit": {"none": 4, "pauses": 2, "lays twice": 2, "squares": 2},
    "other": {"none": 5, "face down": 3, "face up": 2},
    "phone": {"held": 5, "propped": 3, "above": 2},
    "distance": {"near": 3, "middle": 4, "far": 3},
    "shape": {(480, 640): 4, (360, 640): 3, (640, 480): 2, (640, 360): 1},
    "table": {"café": 6, "cloth": 2, "white": 1, "black": 1},
    "light": {"even": 3, "changing": 3, "dim": 2, "shadows": 3, "sheen": 1},
    "rate": {15: 3, 20: 2, 24: 2, 30: 3},
    "drops": {"none": 5, "some": 3, "stalls": 2},
}


@dataclass(frozen=True)
class Variety:
    gesture: str  # "dealt" from a packet held face down; "turned" over from a pile on the table
    entry: str  # the side of the picture from which the hand comes
    pace: float  # cards a second
    heap: str
    habit: str
    other: str  # the other side's pile, which lies in view from the start
    phone: str  # "propped" at 45°, or fixed "above" the table
    distance: str
    shape: tuple[int, int]
    table: str
    light: str
    rate: int  # frames a second
    drops: str  # of frames

    @classmethod
    def drawn(cls, rng, **fixed):
        """Fixing one trait leaves the others as the seed has them, unless they cannot go with it."""
        traits = {trait: rng.choices(list(kinds), list(kinds.values()))[0] for trait, kinds in KINDS.items()}
        variety = cls(**traits | fixed)
        if variety.gesture in ("thumbed", "spread") and variety.habit != "pauses":
            variety = replace(variety, habit="none")
        if variety.gesture == "spread":  # where a pile that lay face up would be a part of the spread
            variety = replace(variety, phone="held", other=variety.other.replace("up", "down"))
        return variety

    def __str__(self):
        return ", ".join(f"{trait} {kind}" for trait, kind in vars(self).items())
