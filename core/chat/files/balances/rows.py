"""The rows of a file of balances, their limits, and the refusals that name a row."""

from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from core.chat.text.catalogue import Fact, Phrase, Several
from core.chat.text.declined import Declined

MAX_ROWS = 100_000
MAX_ROW_CHARACTERS = 20_000
"""The most characters in a row, over all its lines. No more of a file is parsed at a time."""

PersonMeant = Callable[[str], str | None]
"""A function that returns the person's id in a mention or an id of this platform, or None."""

GiveWay = Callable[[], None]
"""A callback that long work calls often, and that may sleep so that other work can run."""

Cell = str | Decimal
"""A cell's value: stripped text, or a `Decimal` where the JSON had a number."""


class BalanceRow(NamedTuple):
    """The id cell and the amount cells of one row of an imported file, not yet validated."""

    number: int
    """The row's number as a spreadsheet shows it or, in JSON, its position in its list, from 1."""
    person: str
    amounts: list[Cell]
    """The amount's cell, or two cells to add, such as cash and bank."""


class BadRow(Declined):
    def __init__(self, number: int, problem: Phrase, **facts: Fact) -> None:
        super().__init__(
            Phrase(
                "Row {number}: {problem} Nothing was imported.",
                number=str(number),
                problem=problem.given(**facts),
            )
        )


class RowTooLong(BadRow):
    def __init__(self, number: int) -> None:
        super().__init__(
            number, Several("A row can have at most {n} characters.", MAX_ROW_CHARACTERS)
        )


class TooManyRows(Declined):
    def __init__(self) -> None:
        super().__init__(
            Several("That file has more than {n} rows. Split it, and import each part.", MAX_ROWS)
        )


class NoRows(Declined):
    def __init__(self) -> None:
        super().__init__(Phrase("That file names nobody, so nothing changed."))
