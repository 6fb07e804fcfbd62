"""What a player, who has the pile in hand, says of each card that the reader counted."""

CLEAR = 0.25  # a detection is taken to show a card of the pile if it gives it this much


def cards_shown(reading, deal):
    """For each detection, the card of the pile that it shows, or None.

    A reading has no times. So the clearest detection of a card is taken to show it. Any other can only show a card that
    is still missing and that came between its neighbours, so that a false arrival does not make up for a missed one.
    """
    detections, shown = reading.detections, [None] * len(reading.detections)
    pairs = [(one.probabilities.get(card, 0), at, card) for at, one in enumerate(detections) for card in deal.cards]
    for probability, at, card in sorted(pairs, key=lambda pair: -pair[0]):
        if probability >= CLEAR and shown[at] is None and card not in shown:
            shown[at] = card
    clear = list(shown)
    for at, one in enumerate(detections):
        is_stray = one.probabilities.get(deal.stray, 0) > 0.5
        missing = [card for card in _between(clear, at, deal) if card not in shown]
        if shown[at] is None and missing and not is_stray:
            shown[at] = max(missing, key=lambda card: one.probabilities.get(card, 0))
    return shown


def _between(shown, at, deal):
    if deal.variety.gesture == "spread":  # several cards come into view at once
        return deal.cards
    before = [deal.cards.index(card) for card in shown[:at] if card]
    after = [deal.cards.index(card) for card in shown[at + 1 :] if card]
    return deal.cards[before[-1] + 1 if before else 0 : after[0] if after else None]
