"""The rows of a file of balances, as they are written there."""

from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from core.chat.text.catalogue import Fact, Phrase, Several
from core.chat.text.declined import Declined

MAX_ROWS = 100_000

PersonMeant = Callable[[str], str | None]
"""Reads a mention or an id, in the chat's own notation."""


class Row(NamedTuple):
    number: int
    """As a spreadsheet counts them or, in JSON, its place in the list."""
    person: str
    amount: str | Decimal


class BadRow(Declined):
    def __init__(self, number: int, problem: Phrase, **facts: Fact) -> None:
        super().__init__(
            Phrase(
                "Row {number}: {problem} Nothing was imported.",
                number=str(number),
                problem=problem.given(**facts),
            )
        )


class TooManyRows(Declined):
    def __init__(self) -> None:
        super().__init__(
            Several("That file has more than {n} rows. Split it, and import each part.", MAX_ROWS)
        )
