"""Sorts mistakes into habits. A habit's fields are ids, which are stored in a person's tallies."""

from collections.abc import Sequence
from typing import NamedTuple

from core.game.cards import Card
from core.game.games import game_of
from core.game.hand import total_of
from core.game.log import Decided
from core.game.moves import Move
from core.game.rules import Rules


class Habit(NamedTuple):
    """One kind of mistake, such as standing on a hard 12 against a 2."""

    move: str
    hand: str
    upcard: str
    """The dealer's upcard, or the total if two cards are shown, or "" if none is shown."""
    best: str
    game: str = "classic"

    @property
    def key(self) -> str:
        """The habit's name in the tallies. "classic" is left out, as format 1 stored no game."""
        return "|".join(self).removesuffix("|classic")


def habit_of(decided: Decided, best: Move, rules: Rules) -> Habit:
    seen, move, game = decided.situation, decided.move, game_of(rules)
    first, hand = seen.cards[0], _total(seen.cards)
    if move is Move.INSURE:
        hand = "any hand"
    elif Move.SPLIT in (move, best):
        hand = "a pair of " + ("aces" if first.is_ace else f"{first.value}s")
    elif game.pays_for_length and len(seen.cards) > 2:
        hand = f"{'doubled ' * seen.doubled}{hand} in {len(seen.cards)}"
    return Habit(game.word_for(move), hand, _shown(seen.upcards), game.word_for(best), rules.game)


def _total(cards: Sequence[Card]) -> str:
    value, is_soft = total_of(cards)
    return f"{'soft' if is_soft else 'hard'} {value}"


def _shown(upcards: Sequence[Card]) -> str:
    match upcards:
        case []:
            return ""
        case [upcard]:
            return "A" if upcard.is_ace else str(upcard.value)
    return _total(upcards)
