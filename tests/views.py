"""What a photo might have shown, for testing the pages on doubts that no rendered photo is sure to raise."""

from sweepkeeper.scorer.cards import Card
from sweepkeeper.tests.playing import SCOPA, jpeg
from sweepkeeper.vision.detections import Detection, PhotoReading


def view_of(codes, flaws=()):
    """A detection for each word: `7D` is a clear one, and `7D/7H` could be either card."""
    detections = []
    for at, word in enumerate(codes.split()):
        x, y = 0.05 + at % 10 * 0.09, 0.1 + at // 10 * 0.15
        outline = ((x, y), (x + 0.04, y), (x + 0.04, y + 0.1), (x, y + 0.1))
        options = word.split("/")
        detections.append(Detection((outline,), {Card.of(code): 0.9999 / len(options) for code in options}, jpeg()))
    return PhotoReading(tuple(detections), tuple(flaws))


def all_but(deck, codes):
    return " ".join(str(card) for card in deck if str(card) not in codes.split())


NORTH = "AD 2D 3D 4D 5D 7D AS 2S 3S 4S 7S AH 2H 3H 4H 7H AC 2C 3C 4C 5C 6C 7C KC"
SOUTH = all_but(SCOPA.deck, NORTH)
WIDTH, HEIGHT = 0.04, 0.062


def row(codes, left, top):
    """Faces, each half covered by the next."""
    lefts = (left + at * WIDTH / 2 for at in range(99))
    return [
        Detection(
            (((x, top), (x + WIDTH, top), (x + WIDTH, top + HEIGHT), (x, top + HEIGHT)),),
            {Card.of(code): 0.9999 / len(word.split("/")) for code in word.split("/")},
            jpeg(),
        )
        for word, x in zip(codes.split(), lefts, strict=False)
    ]


def table(*piles, stray=()):
    """Each pile in rows of twelve, well below the one before."""
    detections = list(stray)
    for at, pile in enumerate(piles):
        words = pile.split()
        for line, start in enumerate(range(0, len(words), 12)):
            detections += row(" ".join(words[start : start + 12]), 0.1, 0.05 + 0.3 * at + 0.07 * line)
    return PhotoReading(tuple(detections), aspect=1.0)
