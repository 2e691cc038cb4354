"""The strategy chart of a solved set of rules: the first move for any two cards."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from core.game.cards import Card
from core.game.hand import Hand
from core.game.moves import Move, Situation, legal_moves, offers_for
from core.odds.hands import CARDS, STARTING_HANDS, chance_of_deal, deck_of
from core.odds.solver import Solution

UPCARDS = (*CARDS[1:], CARDS[0])

_LETTERS = {Move.HIT: "H", Move.STAND: "S", Move.SPLIT: "P", Move.DOUBLE: "D", Move.SURRENDER: "R"}
_EARLY = "E"
_NOT_ALWAYS_ALLOWED = (Move.DOUBLE, Move.SURRENDER)


class Row(NamedTuple):
    label: str
    cells: tuple[str, ...]
    """One for each upcard: the move, then in lower case what to do if it is not allowed."""


@dataclass(frozen=True)
class Chart:
    sections: dict[str, list[Row]]
    exceptions: list[str]
    """The hands that are played otherwise than their total, as in "T+2 v 4: H"."""
    gettext: Callable[[str], str] = field(default=str, repr=False, compare=False)
    """Translates its words."""

    @property
    def legend(self) -> dict[str, str]:
        """What each move's letter means, for those that appear."""
        cells = [cell for rows in self.sections.values() for row in rows for cell in row.cells]
        used = {cell[0] for cell in cells} | {exception[-1] for exception in self.exceptions}
        meanings = {
            "H": self.gettext("hit"),
            "S": self.gettext("stand"),
            "P": self.gettext("split"),
            "D": self.gettext("double"),
            "R": self.gettext("surrender"),
            _EARLY: self.gettext("surrender early"),
        }
        return {letter: meaning for letter, meaning in meanings.items() if letter in used}

    @property
    def notes(self) -> list[str]:
        notes = [
            self.gettext("A small letter is the move if the first is not allowed."),
            self.gettext("If a pair cannot be split, play its total."),
            self.gettext("This is for two cards. With more, the best move can differ."),
        ]
        if self.exceptions:
            notes.insert(
                0, self.gettext("Except {hands}.").format(hands="; ".join(self.exceptions))
            )
        return notes

    def as_text(self) -> str:
        lines = []
        for title, rows in self.sections.items():
            for label, cells in (Row(title, tuple(card.rank for card in UPCARDS)), *rows):
                lines.append(f"{label:<6}{''.join(f'{cell:<3}' for cell in cells)}".rstrip())
            lines.append("")
        legend = ", ".join(f"{letter} {meaning}" for letter, meaning in self.legend.items())
        return "\n".join([*lines, f"{legend}.", *self.notes])


def chart(solution: Solution, gettext: Callable[[str], str] = str) -> Chart:
    hard, soft = defaultdict[int, list[Hand]](list), defaultdict[int, list[Hand]](list)
    pairs = []
    for hand in STARTING_HANDS:
        if hand.cards[0].value == hand.cards[1].value:
            pairs.append(Row(_name(hand), _cells([hand], solution)))
        elif not hand.is_blackjack:
            (soft if hand.total.is_soft else hard)[hand.total.value].append(hand)
    sections = {
        gettext("Hard"): _by_total(hard, solution),
        gettext("Soft"): _by_total(soft, solution),
        gettext("Pair"): pairs,
    }
    exceptions = [
        exception for hands in hard.values() for exception in _exceptions(hands, solution)
    ]
    return Chart(sections, exceptions, gettext)


def _by_total(hands: dict[int, list[Hand]], solution: Solution) -> list[Row]:
    """Neighbouring totals that are played alike share a row."""
    rows = []
    for cells, alike in groupby(hands, key=lambda total: _cells(hands[total], solution)):
        low, *higher = alike
        rows.append(Row(f"{low}-{higher[-1]}" if higher else str(low), cells))
    return [*rows[:-1], Row(f"{low}+", cells)]


def _exceptions(hands: list[Hand], solution: Solution) -> Iterator[str]:
    usual = _cells(hands, solution)
    for hand in hands:
        upcards = defaultdict[str, list[str]](list)
        for upcard, own, cell in zip(UPCARDS, _cells([hand], solution), usual, strict=True):
            if own[0] != cell[0]:
                upcards[own[0]].append(upcard.rank)
        for letter, ranks in upcards.items():
            yield f"{_name(hand)} v {','.join(ranks)}: {letter}"


def _cells(hands: list[Hand], solution: Solution) -> tuple[str, ...]:
    return tuple(_cell(hands, upcard, solution) for upcard in UPCARDS)


def _cell(hands: list[Hand], upcard: Card, solution: Solution) -> str:
    """What is best over all these hands, each counted as often as it is dealt."""
    rules = solution.rules
    turn, offer = defaultdict[Move, float](float), defaultdict[Move, float](float)
    for hand in hands:
        chance = chance_of_deal(hand, upcard, rules.decks, deck_of(rules))
        decisions = (turn, legal_moves(hand, 1, rules)), (offer, offers_for(hand, upcard, rules))
        for sums, moves in decisions:
            values = solution.values(Situation(hand.cards, upcard, hand.bet, 1, moves))
            for move, value in values.items():
                sums[move] += chance * value
    ranked = sorted(turn, key=turn.__getitem__, reverse=True)
    otherwise = _LETTERS[next(move for move in ranked if move not in _NOT_ALWAYS_ALLOWED)]
    if Move.SURRENDER in offer and offer[Move.SURRENDER] > offer[Move.DECLINE]:
        return _EARLY + otherwise.lower()
    best = _LETTERS[ranked[0]]
    return best if best == otherwise else best + otherwise.lower()


def _name(hand: Hand) -> str:
    return "+".join(card.rank for card in hand.cards)
