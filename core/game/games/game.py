"""The interface that each blackjack game implements for the table and the solver."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from core.game.cards import Card
from core.game.hand import Hand
from core.game.moves import Move
from core.game.outcomes import Outcome

if TYPE_CHECKING:
    from core.game.rules import Rules

Showing = Literal["face up", "face down", "after the turns"]
"""How one of the dealer's first two cards is dealt."""


class Game(ABC):
    """The rules of one blackjack game, such as classic or Pontoon.

    A game is stateless, so one instance serves every table: methods take the house rules as an
    argument.
    """

    pack: str
    """The cards of one deck of this game, as a string of two-letter codes."""
    defaults: Mapping[str, object] = {}
    """The game's default house rules, by name, where they differ from classic blackjack's."""
    allows: Mapping[str, Sequence[object]] = {}
    """For each house rule that the game restricts, the values that it allows, default first."""
    words: Mapping[Move, str] = {}
    """The game's own names for moves, such as Pontoon's "twist" for hit."""
    bonuses: Mapping[Outcome, Fraction] = {}
    """The odds paid for each outcome that wins more than 1:1, other than a blackjack."""
    suited_hands: Sequence[tuple[int, ...]] = ()
    """The card values of each hand that always wins and whose payout depends on its suits."""
    pays_for_length = False
    """True if the number of cards in a hand affects the game's basic strategy."""
    is_counted = False
    """True if the Hi-Lo card count applies to this game."""

    def has_rule(self, name: str) -> bool:
        """True if the house rule `name` can be configured, and False if the game fixes it."""
        return len(self.allows.get(name, ())) != 1

    def word_for(self, move: Move) -> str:
        return self.words.get(move, move.value)

    def title_of(self, hand: Hand) -> Outcome | None:
        """Return the hand's special name, such as blackjack, or None if it goes by its total."""
        return Outcome.BLACKJACK if hand.is_blackjack else None

    def rank(self, hand: Hand) -> int:
        """Return the hand's strength. Final dealer hands of equal rank settle every bet alike."""
        return hand.total.value

    @abstractmethod
    def dealer_shows(self, rules: Rules) -> tuple[Showing, Showing]:
        """Return how each of the dealer's first two cards is dealt. Face-up cards come first."""

    @abstractmethod
    def offers(self, hand: Hand, upcard: Card, rules: Rules) -> tuple[Move, ...]:
        """Return the moves offered to a hand before the peek, such as insurance. May be empty."""

    @abstractmethod
    def has_even_money(self, rules: Rules) -> bool:
        """True if a player's blackjack is offered even money against the dealer's ace."""

    @abstractmethod
    def peeks(self, rules: Rules) -> bool:
        """True if the dealer checks for a blackjack, which ends the round, before the turns."""

    @abstractmethod
    def legal_moves(self, hand: Hand, hands: int, rules: Rules) -> tuple[Move, ...]:
        """Return the moves that a hand may make on its turn, or none if the hand is over.

        `hands` is the number of hands that the seat holds.
        """

    @abstractmethod
    def possible_moves(self, rules: Rules) -> tuple[Move, ...]:
        """Return every move that `legal_moves` can return under these rules."""

    @abstractmethod
    def dealer_draws(self, dealer: Hand, rules: Rules) -> bool:
        """True if the dealer must take another card."""

    @abstractmethod
    def awaits_total(self, hand: Hand, rules: Rules) -> bool:
        """True if the hand's result depends on the dealer's final total."""

    @abstractmethod
    def fears_blackjack(self, hand: Hand) -> bool:
        """True if a dealer blackjack would change the hand's result."""

    @abstractmethod
    def outcome(self, hand: Hand, dealer: Hand, rules: Rules) -> Outcome:
        """Return the result of the player's finished hand against the dealer's."""

    @abstractmethod
    def payout(self, outcome: Outcome, wager: int, rules: Rules) -> int:
        """Return the chips that go back to the player for this outcome, stake included."""
