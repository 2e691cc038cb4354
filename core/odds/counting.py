"""The Hi-Lo count, over the cards that were shown."""

from core.game.cards import PACK
from core.game.shoe import ShoeView


def true_count(shoe: ShoeView) -> float:
    """Return the Hi-Lo true count: the running count divided by the decks left in the shoe."""
    running = sum(map(shoe.seen.count, "23456")) - sum(map(shoe.seen.count, "TJQKA"))
    return running * len(PACK) / shoe.cards_left
