"""Sorts mistakes into habits. A habit's fields are ids, which are stored in a person's tallies."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from core.game.cards import Card
from core.game.games import game_of
from core.game.games.game import Game
from core.game.hand import total_of
from core.game.log import Decided
from core.game.moves import Move
from core.game.rules import Rules
from core.odds.hands import HANDS
from core.odds.positions import MOST_CARDS
from core.odds.upcards import upcards_of

Cards = tuple[Card, ...]

_ANY_HAND = "any hand"
_DOUBLED = "doubled "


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

    @classmethod
    def named(cls, key: str) -> "Habit":
        """Return the habit with that key. A malformed key gives a habit that fits no decision."""
        move, hand, upcard, best, game, *_ = *key.split("|"), "", "", "", ""
        return cls(move, hand, upcard, best, game or "classic")

    @property
    def is_doubled(self) -> bool:
        return self.hand.startswith(_DOUBLED)

    def move_among(self, moves: Iterable[Move], game: Game) -> Move | None:
        """Return the habit's wrong move, if it is one of those moves."""
        return next((move for move in moves if game.word_for(move) == self.move), None)

    def deals(self, rules: Rules) -> Iterator[tuple[Cards, Cards]]:
        """Yield each hand and upcards that the habit describes, shortest hand first."""
        hands = _hands_by_name(game_of(rules)).get(self.hand.removeprefix(_DOUBLED), [])
        if self.is_doubled:  # The double has drawn a card.
            hands = [cards for cards in hands if len(cards) > 2]
        upcards = [cards for cards in upcards_of(rules).sets if _shown(cards) == self.upcard]
        return product(hands, upcards)


def habit_of(decided: Decided, best: Move, rules: Rules) -> Habit:
    seen, move, game = decided.situation, decided.move, game_of(rules)
    if move is Move.INSURE:
        hand = _ANY_HAND
    elif Move.SPLIT in (move, best):
        hand = _pair(seen.cards[0])
    else:
        hand = _DOUBLED * seen.doubled + _by_total(seen.cards, game)
    return Habit(game.word_for(move), hand, _shown(seen.upcards), game.word_for(best), rules.game)


@cache
def _hands_by_name(game: Game) -> Mapping[str, Sequence[Cards]]:
    """Return the hands of at most `MOST_CARDS` that each name in a habit stands for."""
    named = defaultdict(list)
    for cards in sorted((hand.cards for hand in HANDS if len(hand.cards) <= MOST_CARDS), key=len):
        named[_by_total(cards, game)].append(cards)
        if len(cards) == 2:
            named[_ANY_HAND].append(cards)
            if cards[0] == cards[1]:
                named[_pair(cards[0])].append(cards)
    return dict(named)


def _pair(card: Card) -> str:
    return "a pair of " + ("aces" if card.is_ace else f"{card.value}s")


def _by_total(cards: Sequence[Card], game: Game) -> str:
    is_length_told = game.pays_for_length and len(cards) > 2
    return f"{_total(cards)} in {len(cards)}" if is_length_told else _total(cards)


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
