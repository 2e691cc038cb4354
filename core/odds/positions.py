"""The positions that puzzles and practice ask about, sorted by how hard each is.

A position is an unsplit hand of two to five cards and what the dealer shows, without order or
suits. Each has one best move, which leads the next by at least `LEAST_LEAD`.
"""

from collections import Counter
from collections.abc import Collection
from enum import IntEnum
from functools import lru_cache
from itertools import permutations
from random import Random
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from core.game.cards import Card, unpack_cards
from core.game.games import game_of
from core.game.hand import Hand, may_be_blackjack, total_of
from core.game.moves import Move, Situation, situation_of
from core.game.rules import Rules
from core.odds.best_play import Flags
from core.odds.hands import (
    CARDS,
    COUNTS,
    HANDS,
    HARD_TOTALS,
    LENGTHS,
    TOTALS,
    WHOLE_BET,
    Floats,
    Ints,
    chance_of_deal,
    row_of,
    shoe_of,
)
from core.odds.rule_of_thumb import obvious_moves
from core.odds.solver import Solution
from core.odds.suits import suited_draws
from core.odds.upcards import upcards_of

LEAST_LEAD = 0.01
"""By how many initial bets, at least, a position's best move is better than the next."""
NARROW_LEAD = 0.05
"""The lead below which an obvious move is only narrowly right."""
_MEDIUM_LEAD, _EASY_LEAD = 0.1, 0.2
MOST_CARDS = 5
_ROWS: Ints = np.flatnonzero(LENGTHS <= MOST_CARDS)


class Difficulty(IntEnum):
    """How hard a position is. Below `TRICKY` the obvious move is best, by less and less."""

    EASY = 0
    MEDIUM = 1
    HARD = 2
    TRICKY = 3
    """The obvious move is wrong, or only narrowly right."""


class Position(NamedTuple):
    """A hand and the dealer's upcards. Each is a string of ranks, ace first, with T for any ten."""

    hand: str
    upcards: str

    @classmethod
    def of(cls, situation: Situation) -> "Position":
        return cls(_ranks(situation.cards), _ranks(situation.upcards))

    def cards(self) -> tuple[list[Card], list[Card]]:
        """Return the hand and the upcards, as cards whose suits mean nothing."""
        return _cards(self.hand), _cards(self.upcards)


class Positions:
    """Every position under one set of rules. `positions_of` shares one among all callers."""

    def __init__(self, solution: Solution) -> None:
        self._rules = rules = solution.rules
        self._upcards = [_ranks(cards) for cards in upcards_of(rules).sets]
        self._columns = {ranks: column for column, ranks in enumerate(self._upcards)}
        legal = _legal_moves(rules)
        best, leads = _best_and_lead(solution, legal)
        is_obvious = best == obvious_moves(_ROWS, legal, rules)
        # Each threshold that a lead falls short of makes the position one step harder.
        steps = sum(leads < least for least in (_EASY_LEAD, _MEDIUM_LEAD, NARROW_LEAD))
        difficulties = np.where(is_obvious, steps, Difficulty.TRICKY)
        is_asked = _can_be_asked(rules) & np.isfinite(leads) & (leads >= LEAST_LEAD)
        self._difficulties = np.where(is_asked, difficulties, -1).astype(np.int8)
        """Indexed [hand in `_ROWS`, upcards], with -1 for a position that is never asked."""

    def difficulty_of(self, position: Position) -> Difficulty | None:
        """Return how hard a position is, or None if these rules never ask it."""
        cell = self._cell_of(position)
        found = -1 if cell is None else self._difficulties.item(cell)
        return None if found < 0 else Difficulty(found)

    def draw(
        self,
        difficulties: Collection[Difficulty],
        random: Random,
        *,
        avoid: Collection[Position] = (),
        unlike: Collection[Position] = (),
    ) -> Position | None:
        """Return a random position of any of those difficulties, or None if `avoid` leaves none.

        If possible, the hand's total differs from that of each position in `unlike`.
        """
        is_open = np.isin(self._difficulties, list(difficulties))
        for cell in filter(None, map(self._cell_of, avoid)):
            is_open[cell] = False
        is_alike = np.isin(_TOTAL_IDS, [_TOTAL_IDS[_index_of(each.hand)] for each in unlike])
        if is_open[~is_alike].any():
            is_open[is_alike] = False
        if not is_open.any():
            return None
        hands, columns = np.nonzero(is_open)
        # A kind of decision is drawn by the square root of its chance. So doubles and splits come
        # up more than at a table, and yet freak hands such as five aces stay rare.
        kinds, chances = _KIND_IDS[hands] * len(self._upcards) + columns, _CHANCES[hands]
        ends = np.cumsum(chances / np.sqrt(np.bincount(kinds, chances)[kinds]))
        drawn = int(np.searchsorted(ends, random.random() * ends[-1]))
        return Position(_ranks(HANDS[_ROWS[hands[drawn]]].cards), self._upcards[columns[drawn]])

    def deal(self, position: Position, random: Random) -> Situation:
        """Return the position as a situation, with real cards from a shoe under these rules."""
        rules, game = self._rules, game_of(self._rules)
        shoe = unpack_cards(game.pack) * rules.decks
        wanted = _cards(position.hand + position.upcards)
        by_value = {
            card: random.sample([each for each in shoe if each.value == card.value], copies)
            for card, copies in Counter(wanted).items()
        }
        dealt = [by_value[card].pop() for card in wanted]
        held = len(position.hand)
        hand = Hand(_in_likely_order(dealt[:held], random), WHOLE_BET)
        return situation_of(hand, dealt[held:], 1, game.legal_moves(hand, 1, rules))

    def _cell_of(self, position: Position) -> tuple[int, int] | None:
        if position.upcards not in self._columns:  # It was asked in another game.
            return None
        return _index_of(position.hand), self._columns[position.upcards]


_by_solution = WeakKeyDictionary[Solution, Positions]()


def positions_of(solution: Solution) -> Positions:
    if (positions := _by_solution.get(solution)) is None:
        positions = _by_solution[solution] = Positions(solution)
    return positions


def lead_of(solution: Solution, situation: Situation) -> float:
    """Return by how many initial bets the best move is better than the next."""
    best, next_best, *_ = solution.values(situation).values()
    return best - next_best


_TOTAL_IDS: Ints = (2 * TOTALS + (TOTALS != HARD_TOTALS))[_ROWS]
"""For each hand in `_ROWS`, a number that is equal for equal totals of equal softness."""
_KIND_IDS: Ints = 3 * _TOTAL_IDS + np.where(LENGTHS == 2, COUNTS.max(axis=1), 0)[_ROWS]
"""Like `_TOTAL_IDS`, but it also tells apart pairs, other two-card hands and longer hands."""
_USUAL_SHOE = shoe_of(Rules())
_CHANCES: Floats = np.array([chance_of_deal(HANDS[row], (), _USUAL_SHOE) for row in _ROWS])
"""For each hand in `_ROWS`, about how likely so many cards are to be that hand."""
_BY_RANK = {card.rank: card for card in CARDS}


def _cards(ranks: str) -> list[Card]:
    return [_BY_RANK[rank] for rank in ranks]


def _ranks(cards: Collection[Card]) -> str:
    return "".join(CARDS[value - 1].rank for value in sorted(card.value for card in cards))


@lru_cache(maxsize=len(_ROWS))
def _index_of(ranks: str) -> int:
    return int(np.searchsorted(_ROWS, row_of(_cards(ranks))))


def _legal_moves(rules: Rules) -> dict[Move, Flags]:
    """Return, for each move that any hand may make, a mask of the hands in `_ROWS` that may."""
    game = game_of(rules)
    moves = [game.legal_moves(HANDS[row], 1, rules) for row in _ROWS.tolist()]
    masks = {
        move: np.array([move in each for each in moves]) for move in game.possible_moves(rules)
    }
    return {move: mask for move, mask in masks.items() if mask.any()}


def _best_and_lead(solution: Solution, legal: dict[Move, Flags]) -> tuple[Ints, Floats]:
    """Return the best move's position in `legal` and its lead, each indexed [hand, upcards]."""
    values = np.array(
        [
            np.where(is_legal[:, None], solution.values_in_bulk(move, _ROWS), -np.inf)
            for move, is_legal in legal.items()
        ]
    )
    best, most = values.argmax(axis=0), values.max(axis=0)
    np.put_along_axis(values, best[None], -np.inf, axis=0)
    with np.errstate(invalid="ignore"):  # A hand with no move has no lead.
        return best, most - values.max(axis=0)


def _can_be_asked(rules: Rules) -> Flags:
    """Return a mask of the positions that can come up and have one answer, as [hand, upcards]."""
    upcards, game = upcards_of(rules), game_of(rules)
    is_possible: Flags = np.ones((len(_ROWS), len(upcards)), dtype=bool)
    for held, shown, most in zip(COUNTS[_ROWS].T, upcards.counts.T, shoe_of(rules), strict=True):
        is_possible &= held[:, None] + shown <= most
    is_possible[:, [Hand(cards).is_blackjack for cards in upcards.sets]] = False
    is_possible[np.isin(_ROWS, list(suited_draws(rules)))] = False  # Suits change the values.
    if rules.surrender == "early" and not game.peeks(rules):
        # Such a hand is first offered a surrender, which is worth more than the one on its turn.
        is_offered = [any(map(may_be_blackjack, cards)) for cards in upcards.sets]
        is_possible[np.ix_(LENGTHS[_ROWS] == 2, is_offered)] = False
    return is_possible


def _in_likely_order(cards: list[Card], random: Random) -> tuple[Card, ...]:
    """Return the cards in an order in which the player hit the lowest totals on the way."""

    def highest_hit(order: tuple[Card, ...]) -> int:
        return max((total_of(order[:n]).value for n in range(2, len(order))), default=0)

    return min(permutations(random.sample(cards, len(cards))), key=highest_hit)
