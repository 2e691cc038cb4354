"""Computes a chart cell's letters: the move that is best on average over a group of hands."""

from collections import defaultdict
from collections.abc import Sequence

from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Move, situation_of
from core.odds.best_play import best_first
from core.odds.chart_columns import Column
from core.odds.hands import chance_of_deal, shoe_of
from core.odds.solver import Solution

LETTERS = {
    Move.HIT: "H",
    Move.STAND: "S",
    Move.SPLIT: "P",
    Move.DOUBLE: "D",
    Move.SURRENDER: "R",
    Move.RESCUE: "X",
}
EARLY = "E"
NO_HAND = "-"
_NOT_ALWAYS_ALLOWED = (Move.DOUBLE, Move.SURRENDER)


def cell(hands: Sequence[Hand], column: Column, solution: Solution, *, suits: bool = False) -> str:
    """Return the text of the cell for these hands in this column, such as "H", "Ds" or "S4".

    A column for one number of cards uses only the hands of that length. Any other column uses the
    shortest hands, and may add a digit: the number of cards from which to hit instead.
    """
    by_length = defaultdict[int, list[Hand]](list)
    for hand in hands:
        by_length[len(hand.cards)].append(hand)
    if column.length:
        return _letters(by_length[column.length], column, solution, suits)
    fewest, *longer = sorted(by_length)
    letters, hits_from = _letters(by_length[fewest], column, solution, suits), ""
    if game_of(solution.rules).pays_for_length and letters[0] in "SD":
        for length in reversed(longer):
            later = _letters(by_length[length], column, solution, suits)
            if later == "H":
                hits_from = str(length)
            elif later != NO_HAND:
                break
    return letters + hits_from


def _letters(hands: Sequence[Hand], column: Column, solution: Solution, suits: bool) -> str:
    """Return the best move's letter, plus a lower-case fallback if the move is not always allowed.

    Each hand is weighted by its chance of being dealt.
    """
    rules, shoe = solution.rules, shoe_of(solution.rules)
    turn, offer = defaultdict[Move, float](float), defaultdict[Move, float](float)
    weight = 0.0
    for hand in hands:
        for upcards in column.upcards:
            if not (chance := chance_of_deal(hand, upcards, shoe)):
                continue
            weight += chance
            decisions = [(turn, game_of(rules).legal_moves(hand, 1, rules))]
            if upcards and len(hand.cards) == 2:
                decisions.append((offer, game_of(rules).offers(hand, upcards[0], rules)))
            for sums, moves in decisions:
                values = solution.values(situation_of(hand, upcards, 1, moves), suits=suits)
                for move, value in values.items():
                    sums[move] += chance * value
    if not turn:
        return NO_HAND
    ranked = list(best_first({move: value / weight for move, value in turn.items()}))
    otherwise = LETTERS[next(move for move in ranked if move not in _NOT_ALWAYS_ALLOWED)]
    if Move.SURRENDER in offer and offer[Move.SURRENDER] > offer[Move.DECLINE]:
        return EARLY + otherwise.lower()
    best = LETTERS[ranked[0]]
    return best if best == otherwise else best + otherwise.lower()
