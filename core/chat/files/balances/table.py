"""A CSV file, or one list in a JSON file, as a table of named columns.

A table keeps only a sample of its first rows, from which `columns.py` chooses what to read.
All rows are then read from the file one by one, so memory does not grow with the unread columns.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from core.chat.files.balances.rows import MAX_ROW_CHARACTERS, BalanceRow
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.facts import quoted

SAMPLE_ROWS = 100
SAMPLE_CHARACTERS = 2 * MAX_ROW_CHARACTERS
"""The size limit of a table's sample, whose every cell is examined. Its last row may exceed it."""

_LABEL_LETTERS = 30
"""The most characters of a header in a column's label, so that two labels fit a menu entry."""


class BalanceColumn(NamedTuple):
    """One column of an imported file, with a sample of its cells."""

    name: str
    """The column's header or JSON key. Empty if it has neither."""
    label: Fact
    """The column's name in messages to the admin."""
    sample: Sequence[str]
    """The column's non-empty cells in the first rows."""
    holds_keys: bool = False
    """True if the column's cells are the keys of a JSON object that maps ids to balances."""


class Layout(NamedTuple):
    """Which columns to import: the index of the id column, and those of the amounts to add."""

    person: int
    amounts: tuple[int, ...]


class BalanceTable(NamedTuple):
    """A CSV file or one list of a JSON file: its columns, and a function that reads its rows."""

    columns: Sequence[BalanceColumn]
    rows: Callable[[Layout], Iterator[BalanceRow]]
    """Yields the rows for a layout, rereading the file. Raises `Declined` at a malformed row."""
    label: Fact = ""
    """The table's name in messages to the admin. Empty unless the file holds several tables."""


def column_labels(names: Sequence[str]) -> list[Fact]:
    """Return each column's label: its quoted name or, if that is empty or shared, its number."""
    uses = Counter(name[:_LABEL_LETTERS] for name in names)
    return [
        quoted(name, _LABEL_LETTERS)
        if name and uses[name[:_LABEL_LETTERS]] == 1
        else Phrase("column {number}", number=str(number))
        for number, name in enumerate(names, start=1)
    ]
