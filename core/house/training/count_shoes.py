"""Deals the rounds of a count drill: classic blackjack, played by people who never split."""

from collections.abc import Iterator
from random import Random

from core.game.cards import PACK, Card
from core.game.games import game_of
from core.game.hand import Hand
from core.game.rules import Rules
from core.house.model.count_drill import (
    ANSWERS,
    DECKS,
    ROUNDS,
    ROUNDS_PER_CHECK,
    CountDrill,
    DrillRound,
)

_SEATS = (1, 2, 3, 4, 4)
"""How many people play before each check. The table fills up, and uses about half the shoe."""
_RULES = Rules()
_GAME = game_of(_RULES)


def deal_drill(random: Random) -> CountDrill:
    """Deal a drill whose questions are all fair. About every other shoe gives one."""
    while True:
        shoe = [*PACK.values()] * DECKS
        random.shuffle(shoe)
        cards = iter(shoe)
        rounds = [_play(cards, seats) for seats in _SEATS for _ in range(ROUNDS_PER_CHECK)]
        drill = CountDrill(random.randbytes(4).hex(), tuple(rounds))
        if _is_fair(drill):
            return drill


def _is_fair(drill: CountDrill) -> bool:
    """True if every check offers its answer, and the true count is neither 0 nor the last count."""
    counts = map(drill.count_after, range(0, ROUNDS + 1, ROUNDS_PER_CHECK))
    needs_division = drill.decks_left > 1 and abs(drill.true_count) >= 1
    return needs_division and all(count in ANSWERS for count in counts)


def _play(cards: Iterator[Card], seats: int) -> DrillRound:
    dealer, *hands = [Hand((next(cards), next(cards))) for _ in range(seats + 1)]
    if not dealer.is_blackjack:
        hands = [_play_hand(hand, dealer.cards[0], cards) for hand in hands]
    if any(_GAME.awaits_total(hand, _RULES) for hand in hands):
        while _GAME.dealer_draws(dealer, _RULES):
            dealer = dealer.with_card(next(cards))
    return tuple(hand.cards for hand in (dealer, *hands))


def _play_hand(hand: Hand, upcard: Card, cards: Iterator[Card]) -> Hand:
    """Hit up to a soft 18 or a hard 17, or only to a hard 12 against a dealer who may well bust."""
    hard_stand = 12 if 2 <= upcard.value <= 6 else 17
    while hand.total.value < (18 if hand.total.is_soft else hard_stand):
        hand = hand.with_card(next(cards))
    return hand
