"""Tabulates what each finished hand pays against each dealer hand, using the game's own rules."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from core.game.cards import parse_cards, unpack_cards
from core.game.games import game_of
from core.game.hand import Ending, Hand
from core.game.rules import Rules
from core.odds.dealer import endings
from core.odds.hands import CARDS, HANDS, KINDS, WHOLE_BET, Floats, row_of

DEALER_BLACKJACK = Hand(parse_cards("AS TS"))
DEALER_BUST = Hand(parse_cards("TS 6S TS"))


class Payoffs(NamedTuple):
    """What each finished hand pays back, stake included, in units of the initial bet."""

    on_bust: Floats
    """The return when the dealer busts, indexed [hand, doubled]."""
    on_ending: Floats
    """The return when the dealer stands, indexed [hand, doubled, dealer's ending]."""
    on_rescue: float


def payoffs_of(rules: Rules) -> Payoffs:
    suited = {
        row_of(CARDS[v - 1] for v in values): values for values in game_of(rules).suited_hands
    }
    kinds = KINDS.copy()
    kinds[list(suited)] = -np.arange(len(suited))
    _, examples, places = np.unique(kinds, return_index=True, return_inverse=True)
    ends = DEALER_BUST, *endings(rules)

    def returns(row: int, ending: Ending | None) -> list[float]:
        # An ace and a ten that get as far as standing came from a split.
        hand = Hand(() if row in suited else HANDS[row].cards, WHOLE_BET, True, ending)
        return [average_return(hand, suited.get(row, ()), dealer, rules) for dealer in ends]

    table = np.array([[returns(row, None), returns(row, "doubled")] for row in examples.tolist()])
    rescued = Hand(DEALER_BUST.cards[:2], WHOLE_BET, ending="rescued")
    return Payoffs(
        table[places, :, 0], table[places, :, 1:], return_of(rescued, DEALER_BUST, rules)
    )


def return_of(hand: Hand, dealer: Hand, rules: Rules) -> float:
    game = game_of(rules)
    return game.payout(game.outcome(hand, dealer, rules), hand.wager, rules) / hand.bet


def average_return(hand: Hand, values: tuple[int, ...], dealer: Hand, rules: Rules) -> float:
    """Return what the hand pays back after drawing cards of these values, averaged over suits."""
    if not values:
        return return_of(hand, dealer, rules)
    pack = unpack_cards(game_of(rules).pack)
    left = Counter({card: rules.decks for card in pack if card.value == values[0]})
    left -= Counter(hand.cards)
    return (
        sum(
            copies * average_return(hand.with_card(card), values[1:], dealer, rules)
            for card, copies in left.items()
        )
        / left.total()
    )
