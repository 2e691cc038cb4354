"""The Hi-Lo count, over the cards that were shown."""

import math
from collections.abc import Iterable

from core.game.cards import PACK, Card
from core.game.shoe import ShoeView

RANKS_BY_TAG = {1: "23456", 0: "789", -1: "TJQKA"}
"""Hi-Lo's tags, which are what a card adds to the running count, with the ranks that have each."""
TAGS = {rank: tag for tag, ranks in RANKS_BY_TAG.items() for rank in ranks}


def running_count(cards: Iterable[Card]) -> int:
    return sum(TAGS[card.rank] for card in cards)


def true_count(shoe: ShoeView) -> float:
    """Return the Hi-Lo true count: the running count divided by the decks left in the shoe."""
    running = sum(tag * shoe.seen.count(rank) for rank, tag in TAGS.items() if tag)
    return running * len(PACK) / shoe.cards_left


def roundings(count: float) -> set[int]:
    """Return each whole number that books make of a true count: truncated, floored or nearest."""
    return {math.trunc(count), math.floor(count), math.floor(count + 0.5), math.ceil(count - 0.5)}
