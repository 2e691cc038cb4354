"""Computes a chart's rows, and its exceptions: hands whose best move differs from their row's."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from core.game.cards import PACK
from core.game.games import game_of
from core.game.hand import Ending, Hand
from core.odds.chart_cells import NO_HAND, cell
from core.odds.chart_columns import columns_of
from core.odds.hands import HANDS, STARTING_HANDS, WHOLE_BET, row_of
from core.odds.solver import Solution
from core.odds.suits import suited_draws

_MOST_CARDS = 6
"""The most cards in a hand that the chart considers. Longer hands are too rare to chart."""


class Row(NamedTuple):
    label: str
    cells: tuple[str, ...]
    """One cell per column: the move's letter, then in lower case the move if that is not allowed.

    A last digit is the number of cards from which to hit instead.
    """


class Charter:
    """Computes the rows and the exceptions of the strategy chart for one solution."""

    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        self._columns = columns_of(solution.rules)
        self._suited = suited_draws(solution.rules)

    def totals(self, *, soft: bool, doubled: bool = False) -> list[Row]:
        """Return the rows for hard or soft totals. Adjacent totals played alike share a row."""
        hands = self._by_total(soft, "doubled" if doubled else None)
        rows: list[Row] = []
        for total in sorted(hands):
            cells = self._cells(hands[total])
            if rows and (shared := _shared(rows[-1].cells, cells)):
                low = rows.pop().label.partition("-")[0]
                rows.append(Row(f"{low}-{total}", shared))
            else:
                rows.append(Row(str(total), cells))
        if rows and set(rows[-1].cells) <= {"S", NO_HAND}:
            label, cells = rows.pop()
            rows.append(Row(label.partition("-")[0] + "+", cells))
        return rows

    def pairs(self) -> list[Row]:
        return [Row(_name(hand), self._cells([hand])) for hand in STARTING_HANDS if _is_pair(hand)]

    def exceptions(self, gettext: Callable[[str], str]) -> Iterator[tuple[str, str]]:
        """Yield the hands that differ from their row, as in "T+2 v 4", each with its letter."""
        by_total = self._by_total(False, None)
        for hand in sorted(STARTING_HANDS, key=lambda hand: hand.total.value):
            if hand.total.is_soft:
                continue
            alike = [each for each in by_total[hand.total.value] if len(each.cards) == 2]
            usual = self._cells([hand] if _is_pair(hand) else alike)
            suitings = {"SH": "{hand}"}
            if row_of(hand.cards) in self._suited:
                suitings |= {"HH": gettext("{hand} suited"), "SS": gettext("{hand} in spades")}
            for suits, name in suitings.items():
                own = self._cells([_in_suits(hand, suits)], suits=True)
                named = name.format(hand=_name(hand))
                for letter, against in self._differences(own, usual).items():
                    where = gettext("{hand} v {upcards}") if any(against) else "{hand}"
                    yield where.format(hand=named, upcards=",".join(against)), letter
                usual = own

    def _differences(self, own: Iterable[str], usual: Iterable[str]) -> dict[str, list[str]]:
        """Return the labels of the columns where `own` differs from `usual`, by `own`'s letter."""
        labels = defaultdict[str, list[str]](list)
        for column, one, other in zip(self._columns, own, usual, strict=True):
            if one[0] != other[0]:
                labels[one[0]].append(column.label if not column.length else "")
        return labels

    def _by_total(self, soft: bool, ending: Ending | None) -> dict[int, list[Hand]]:
        """Group by total the hands with a decision to make, except pairs and suited-bonus draws."""
        hands = defaultdict[int, list[Hand]](list)
        for cards in (hand.cards for hand in HANDS if hand.total.is_soft == soft):
            hand, fewest = Hand(cards, WHOLE_BET, ending=ending), 3 if ending else 2
            is_apart = _is_pair(hand) or row_of(cards) in self._suited
            if is_apart or not fewest <= len(cards) <= _MOST_CARDS:
                continue
            if game_of(self._solution.rules).legal_moves(hand, 1, self._solution.rules):
                hands[hand.total.value].append(hand)
        return hands

    def _cells(self, hands: list[Hand], *, suits: bool = False) -> tuple[str, ...]:
        return tuple(cell(hands, each, self._solution, suits=suits) for each in self._columns)


def _shared(one: Iterable[str], other: Iterable[str]) -> tuple[str, ...] | None:
    """Merge two rows' cells, or return None if they conflict. `NO_HAND` matches any cell."""
    options = [set(both) - {NO_HAND} or {NO_HAND} for both in zip(one, other, strict=True)]
    return tuple(map(min, options)) if all(len(each) == 1 for each in options) else None


def _in_suits(hand: Hand, suits: str) -> Hand:
    cards = [PACK[card.rank + suit] for card, suit in zip(hand.cards, suits, strict=True)]
    return Hand(tuple(cards), hand.bet)


def _is_pair(hand: Hand) -> bool:
    return len(hand.cards) == 2 and hand.cards[0].value == hand.cards[1].value


def _name(hand: Hand) -> str:
    return "+".join(card.rank for card in hand.cards)
