"""The rows of a file of balances, their limits, and the refusals that name a row."""

from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from core.chat.text.catalogue import Fact, Phrase, Several
from core.chat.text.declined import Declined

MAX_ROWS = 100_000
MAX_ROW_CHARACTERS = 20_000
"""Counted over all of a row's lines. No more of a file is parsed at a time."""

PersonMeant = Callable[[str], str | None]
"""Reads a mention or an id, in the chat's own notation."""

GiveWay = Callable[[], None]
"""Called often in the course of a long job, and may sleep so that other work can go on."""

Cell = str | Decimal
"""Text without surrounding spaces, or a number that JSON gave as a number."""


class Row(NamedTuple):
    """The cells of one row that an import reads."""

    number: int
    """As a spreadsheet counts rows or, in JSON, the row's place in its list."""
    person: str
    amounts: list[Cell]
    """One cell, or the two that are to be added."""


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
