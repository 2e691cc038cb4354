"""Computes the exact expected value of splitting a pair.

A split hand is played as the same cards would be unsplit, and a pair is split again whenever the
rules allow. The cards that other hands draw then average out, except that their second cards are
known to be pair cards or known not to be. Inclusion and exclusion turns "not a pair card" into
"any card, less a pair card", which leaves single hands from shoes that lack a few pair cards.
"""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np

from core.game.cards import Card
from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Move
from core.game.rules import Rules
from core.odds.best_play import BestPlay
from core.odds.hands import BUST, CARDS, NEXT, Floats, Ints, row_of, shoe_of
from core.odds.outlook import Outlook, SolverMove
from core.odds.upcards import upcards_of


class _Pattern(NamedTuple):
    """One way in which the second cards of the split hands can fall, as counts of each kind."""

    pair_cards: int
    """The number of second cards that matched the pair, and were split again."""
    other_cards: int
    any_cards: int
    """The number of second cards dealt after the limit on hands was reached, so of any value."""


def split_nets(card: Card, play: BestPlay, rules: Rules) -> dict[int, Floats]:
    """Return the expected net of splitting a pair of `card`, for each limit on the hands.

    Each array is indexed [upcards].
    """
    may_resplit = Move.SPLIT in game_of(rules).legal_moves(
        Hand((card, card), from_split=True), 2, rules
    )
    most_hands = rules.max_hands if may_resplit else 2
    pair = card.value - 1
    most_seen = 2 * (most_hands - 2)
    # Shoe n lacks the other half of the pair and n more.
    one_card = np.eye(len(CARDS), dtype=int)[pair]
    shoes = shoe_of(rules) - np.arange(1, most_seen + 2)[:, None] * one_card
    second_card = upcards_of(rules).next_card(np.maximum(shoes - one_card, 0))

    by_second_card = second_card * _one_hand(card, shoes, play, rules)
    all_pair_cards = np.ones(second_card.shape[:2])
    all_pair_cards[1:] = second_card[:-1, :, pair].cumprod(axis=0)
    with_any = all_pair_cards * by_second_card.sum(axis=2)
    with_other = with_any - all_pair_cards * by_second_card[..., pair]
    return {
        limit: np.sum(
            [_net(pattern, with_any, with_other) for pattern in _patterns(min(limit, most_hands))],
            axis=0,
        )
        for limit in range(2, rules.max_hands + 1)
    }


def _one_hand(card: Card, shoes: Ints, play: BestPlay, rules: Rules) -> Floats:
    """Return the net of one split hand that is not resplit, as [shoe, upcards, second card]."""
    hands = [Hand((card, second), from_split=True) for second in CARDS]
    starts = np.array([row_of(hand.cards) for hand in hands])
    choices = [
        game_of(rules).legal_moves(hand, rules.max_hands, rules) or (Move.STAND,) for hand in hands
    ]
    drawing = starts[[Move.HIT in moves for moves in choices]]

    outlook = Outlook(np.union1d(starts, _reached(drawing, play)), shoes, play.payoffs, rules)
    returns = outlook.standing  # The plan leaves hands of two cards as they are.
    for level in outlook.levels:
        for choice, where in play.plan.items():
            if len(rows := level[where[level].any(axis=1)]):
                kept, worth = returns[choice.doubled], outlook.worth(choice, rows, returns)
                kept[rows] = np.where(where[rows, None], worth, kept[rows])
    nets = {
        move: outlook.worth(SolverMove(move), starts, returns) - outlook.stake(starts)
        for move in set().union(*choices)
    }

    played = []
    for second, (row, moves) in enumerate(zip(starts, choices, strict=True)):
        best = np.argmax([play.nets[SolverMove(move)][row] for move in moves], axis=0)
        played.append(np.choose(best, [nets[move][second] for move in moves]))
    return np.stack(played, axis=-1)


def _reached(drawing: Ints, play: BestPlay) -> Ints:
    """Return the rows of the hands that `drawing` can reach by a hit and then following `play`."""
    reached = np.zeros(BUST + 1, dtype=bool)
    draws = np.zeros(BUST + 1, dtype=bool)
    for choice, where in play.plan.items():
        if choice.move is not Move.RESCUE:
            draws[:BUST] |= where.any(axis=1)
    while len(drawing):
        drawn = np.unique(NEXT[drawing])
        reached[drawn] = True
        drawing = drawn[draws[drawn]]
    return np.flatnonzero(reached[:BUST])


def _patterns(limit: int, pair_cards: int = 0, other_cards: int = 0) -> Iterator[_Pattern]:
    hands = 2 + pair_cards
    if hands in (limit, other_cards):
        yield _Pattern(pair_cards, other_cards, hands - other_cards)
    else:
        yield from _patterns(limit, pair_cards + 1, other_cards)
        yield from _patterns(limit, pair_cards, other_cards + 1)


def _net(pattern: _Pattern, with_any: Floats, with_other: Floats) -> Floats:
    """Return the summed net of the pattern's hands, multiplied by the pattern's chance."""
    pairs, others, anys = pattern
    net = np.zeros(with_any.shape[1])
    for hands, nets, elsewhere in ((others, with_other, others - 1), (anys, with_any, others)):
        if hands:
            for n in range(elsewhere + 1):
                net += hands * (-1) ** n * comb(elsewhere, n) * nets[pairs + n]
    return net
