"""Builds the basic strategy chart for a solved set of rules."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from core.game.games import game_of
from core.game.moves import Move
from core.game.rules import Rules
from core.odds.chart_columns import columns_of
from core.odds.chart_key import Key, key_for, spelled, with_own_ten
from core.odds.chart_rows import Charter, Row
from core.odds.solver import Solution
from core.odds.upcards import upcards_of

_DOUBLED = "×2"


@dataclass(frozen=True)
class Chart:
    """A basic strategy chart: titled sections of rows, with the best move in each cell."""

    sections: dict[str, list[Row]]
    exceptions: list[str]
    """The two-card hands whose best move differs from their row's, as in "T+2 v 4: H"."""
    gettext: Callable[[str], str] = field(default=str, repr=False, compare=False)
    """The function that translates the chart's letters, headings, legend and notes."""
    rules: Rules = field(default=Rules(), repr=False, compare=False)

    @property
    def columns(self) -> list[str]:
        return [with_own_ten(column.label, self.gettext) for column in columns_of(self.rules)]

    @property
    def caption(self) -> str:
        """The heading that says what the columns stand for, such as "Dealer's upcard"."""
        return (
            self.gettext("Cards in your hand"),
            self.gettext("Dealer's upcard"),
            self.gettext("Dealer's total, or his soft hand"),
        )[upcards_of(self.rules).how_many]

    @property
    def key(self) -> Key:
        return key_for(self.rules, self.gettext)

    @property
    def legend(self) -> dict[str, str]:
        """The meaning of each move letter that appears in the chart."""
        used = {cell[0] for cell in self._cells} | {each[-1] for each in self.exceptions}
        return {letter: meaning for letter, meaning in self.key.values() if letter in used}

    @property
    def notes(self) -> list[str]:
        return list(self._notes())

    def as_text(self) -> str:
        label_width = max(5, *map(len, self.sections)) + 1
        cell_width = max(2, *map(len, self._cells)) + 1
        lines = [] if upcards_of(self.rules).how_many == 1 else [f"{self.caption} →"]
        columns = tuple(self.columns)
        for title, rows in self.sections.items():
            for label, cells in (Row(title, columns), *rows):
                grid = "".join(cell.ljust(cell_width) for cell in cells)
                lines.append(f"{label:<{label_width}}{grid}".rstrip())
            lines.append("")
        legend = ", ".join(f"{letter} {meaning}" for letter, meaning in self.legend.items())
        return "\n".join([*lines, f"{legend}.", *self.notes])

    @property
    def _cells(self) -> list[str]:
        return [cell for rows in self.sections.values() for row in rows for cell in row.cells]

    def _notes(self) -> Iterator[str]:
        if self.exceptions:
            yield self.gettext("Except {hands}.").format(hands="; ".join(self.exceptions))
        yield self.gettext("A small letter is the move if the first is not allowed.")
        if any(cell[-1].isdecimal() for cell in self._cells):
            yield self.gettext("A digit means: with that many cards or more, hit instead.")
        if any(_DOUBLED in title for title in self.sections):
            yield self.gettext("×2 is for a hand whose bet is doubled already.")
        if upcards_of(self.rules).how_many == 2:
            yield self.gettext("A soft hand on which the dealer stands goes by its total.")
        yield self.gettext("If a pair cannot be split, play its total.")
        if game_of(self.rules).pays_for_length:
            yield self.gettext("For particular cards, a close move can differ.")
        else:
            yield self.gettext("This is for two cards. With more, the best move can differ.")


def chart(solution: Solution, gettext: Callable[[str], str] = str) -> Chart:
    rules, charter, hard, soft = solution.rules, Charter(solution), gettext("Hard"), gettext("Soft")
    sections = {
        hard: charter.totals(soft=False),
        soft: charter.totals(soft=True),
        gettext("Pair"): charter.pairs(),
    }
    if Move.DOUBLE in game_of(rules).possible_moves(rules):
        sections[f"{hard} {_DOUBLED}"] = charter.totals(soft=False, doubled=True)
        sections[f"{soft} {_DOUBLED}"] = charter.totals(soft=True, doubled=True)
    key = key_for(rules, gettext)
    sections = {
        title: [
            Row(with_own_ten(label, gettext), tuple(spelled(cell, key) for cell in cells))
            for label, cells in rows
        ]
        for title, rows in sections.items()
        if rows
    }
    exceptions = [
        f"{with_own_ten(hand, gettext)}: {spelled(letter, key)}"
        for hand, letter in charter.exceptions(gettext)
    ]
    return Chart(sections, exceptions, gettext, rules)
