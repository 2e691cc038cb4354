"""What the table and the solver ask of a game."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from core.game.cards import Card
from core.game.choices import Move
from core.game.hand import Hand
from core.game.outcomes import Outcome

if TYPE_CHECKING:
    from core.game.rules import Rules

Showing = Literal["face up", "face down", "after the turns"]
"""How the dealer takes one of his first two cards."""


class Game(ABC):
    """It keeps no state, so one serves every table: each question brings the house rules."""

    pack: str
    """The cards of one deck, as a shoe holds them."""
    defaults: Mapping[str, object] = {}
    """Of the house rules, where they are not classic's."""
    allows: Mapping[str, Sequence[object]] = {}
    """The only values that it takes for some rules, each with its default first."""
    words: Mapping[Move, str] = {}
    """Its own names for moves."""
    bonuses: Mapping[Outcome, Fraction] = {}
    """The wins that pay more than 1:1, blackjack aside."""
    suited_hands: Sequence[tuple[int, ...]] = ()
    """The sure wins whose suits can change their pay, each as its cards' values."""
    pays_for_length = False
    """Whether the number of cards held is part of its basic strategy."""
    is_counted = False
    """Whether the Hi-Lo count is made for it."""

    def has_rule(self, name: str) -> bool:
        """Whether it leaves the house a choice."""
        return len(self.allows.get(name, ())) != 1

    def word_for(self, move: Move) -> str:
        return self.words.get(move, move.value)

    def title_of(self, hand: Hand) -> Outcome | None:
        """What a hand is called, if not by its total."""
        return Outcome.BLACKJACK if hand.is_blackjack else None

    def rank(self, hand: Hand) -> int:
        """Two hands on which the dealer stands settle alike, if they have the same."""
        return hand.total.value

    @abstractmethod
    def dealer_shows(self, rules: Rules) -> tuple[Showing, Showing]:
        """Cards that lie face up come first."""

    @abstractmethod
    def offers(self, hand: Hand, upcard: Card, rules: Rules) -> tuple[Move, ...]:
        """What a seat is asked before the peek, if anything."""

    @abstractmethod
    def has_even_money(self, rules: Rules) -> bool:
        """Whether a blackjack is offered it against an ace."""

    @abstractmethod
    def peeks(self, rules: Rules) -> bool:
        """Whether the dealer looks for a blackjack before the turns. It would end the round."""

    @abstractmethod
    def legal_moves(self, hand: Hand, hands: int, rules: Rules) -> tuple[Move, ...]:
        """The moves for one of a seat's `hands`, on its turn. A hand ends when there are none."""

    @abstractmethod
    def possible_moves(self, rules: Rules) -> tuple[Move, ...]:
        """Every move that `legal_moves` can give under these rules."""

    @abstractmethod
    def dealer_draws(self, dealer: Hand, rules: Rules) -> bool:
        """Whether the dealer takes another card."""

    @abstractmethod
    def awaits_total(self, hand: Hand, rules: Rules) -> bool:
        """Whether the hand's result depends on the dealer playing out his."""

    @abstractmethod
    def fears_blackjack(self, hand: Hand) -> bool:
        """Whether a dealer blackjack would change the hand's result."""

    @abstractmethod
    def outcome(self, hand: Hand, dealer: Hand, rules: Rules) -> Outcome:
        """Who wins, and why."""

    @abstractmethod
    def payout(self, outcome: Outcome, wager: int, rules: Rules) -> int:
        """All that goes back to the player, stake included."""
