"""What standing, hitting and doubling are worth, for many hands at once.

The work is done in returns: the bets that come back, stake included. A bust returns nothing and
so does a dealer blackjack, which lets every draw keep its plain chance, peek or no peek.
Arrays run [hand, shoe, upcard].
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from core.game.games import game_of
from core.game.moves import Move, legal_moves
from core.game.rules import Rules
from core.odds.dealer import finishes
from core.odds.hands import (
    ACE,
    BUST,
    CARDS,
    COUNTS,
    HANDS,
    HARD_TOTALS,
    NEXT,
    TEN,
    Floats,
    Ints,
    deck_of,
)
from core.odds.payoffs import Payoffs, payoffs_of

Nets = dict[Move, Floats]
"""Each move's expected net in bets. A round that the peek ends counts as nothing here."""

_UPCARDS = np.eye(len(CARDS))


@dataclass(frozen=True)
class BestPlay:
    """The best play of unsplit hands from a full shoe, as [hand, upcard]."""

    nets: Nets
    hits: NDArray[np.bool_]
    payoffs: Payoffs


def best_play(rules: Rules) -> BestPlay:
    may_hit = np.array([Move.HIT in legal_moves(hand, 1, rules) for hand in HANDS])
    payoffs = payoffs_of(rules)
    outlook = Outlook(np.arange(BUST), rules.decks * deck_of(rules)[None], payoffs, rules)
    hits = np.zeros((BUST, len(CARDS)), dtype=bool)
    returns = outlook.standing.copy()
    for rows in outlook.levels:
        hitting, standing = outlook.after_a_card(rows, returns), returns[rows]
        hits[rows] = (hitting > standing)[:, 0] & may_hit[rows, None]
        returns[rows] = np.where(hits[rows, None], hitting, standing)
    nets = outlook.nets(np.arange(BUST), returns)
    return BestPlay({move: net[:, 0] for move, net in nets.items()}, hits, payoffs)


def next_card(shoes: Ints) -> Floats:
    """The chance of each card once each upcard has left the shoe, as [..., upcard, card]."""
    left = np.maximum(shoes[..., None, :] - _UPCARDS, 0)
    size = shoes.sum(axis=-1, keepdims=True) - (shoes > 0)
    left /= size[..., None]
    return left


def dealer_blackjack(shoes: Ints) -> Floats:
    """Its chance, as [..., upcard]."""
    chance = np.zeros(shoes.shape)
    size = shoes.sum(axis=-1)
    for upcard, needed in ((ACE, TEN), (TEN, ACE)):
        chance[..., upcard] = shoes[..., needed] / (size - (shoes[..., upcard] > 0))
    return chance


def shoes_without(rows: Ints, shoes: Ints) -> Ints:
    """What each hand leaves of each shoe. A refilled shoe can deal a hand that it did not hold."""
    left: Ints = np.maximum(shoes - COUNTS[rows, None], 0)
    return left


class Outlook:
    """Some hands, each drawn from each of a few shoes."""

    def __init__(self, rows: Ints, shoes: Ints, payoffs: Payoffs, rules: Rules) -> None:
        self._shoes = shoes
        self._peeks = np.array([game_of(rules).peeks(upcard, rules) for upcard in CARDS])
        self.levels = [rows[HARD_TOTALS[rows] == hard] for hard in range(21, 1, -1)]
        """The hands by hard total, highest first: a card only leads to an earlier level."""
        self.standing = np.zeros((BUST + 1, len(shoes), len(CARDS)))
        self.standing[rows] = _standing(rows, shoes_without(rows, shoes), payoffs, rules)

    def after_a_card(self, rows: Ints, returns: Floats) -> Floats:
        chances = next_card(shoes_without(rows, self._shoes))
        average: Floats = np.einsum("hsuc,hcsu->hsu", chances, returns[NEXT[rows]])
        return average

    def nets(self, rows: Ints, returns: Floats) -> Nets:
        """`returns` are those of the hands that a hit leads to, played to their end."""
        stake = 1 - self._peeks * dealer_blackjack(shoes_without(rows, self._shoes))
        return {
            Move.STAND: self.standing[rows] - stake,
            Move.HIT: self.after_a_card(rows, returns) - stake,
            Move.DOUBLE: 2 * (self.after_a_card(rows, self.standing) - stake),
        }


def _standing(rows: Ints, left: Ints, payoffs: Payoffs, rules: Rules) -> Floats:
    # A hand with one more pair card leaves the same shoe as one more pair card taken out.
    shoes = left.reshape(-1, len(CARDS))
    keys = (rules.decks * deck_of(rules) - shoes) @ 32 ** np.arange(len(CARDS))
    _, distinct, places = np.unique(keys, return_index=True, return_inverse=True)
    dealer = finishes(shoes[distinct], rules)[places].reshape(*left.shape, -1)

    # The dealer's busts are not counted, so each total is weighed by what it takes from a bust.
    on_bust = payoffs.on_bust[rows, None]
    short: Floats = np.einsum("hsut,ht->hsu", dealer, on_bust - payoffs.on_total[rows])
    return on_bust[..., None] * (1 - dealer_blackjack(left)) - short
