"""A CSV file, or one list in a JSON file, as a table of named columns.

A table keeps only a sample of its first rows, from which `columns.py` chooses what to read.
All rows are then read from the file one by one, so memory does not grow with the unread columns.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from core.chat.files.balances.rows import MAX_ROW_CHARACTERS, Row
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.facts import quoted

SAMPLE_ROWS = 100
SAMPLE_CHARACTERS = 2 * MAX_ROW_CHARACTERS
"""A sample ends with the row that takes it past this, since every cell in it is examined."""

_LABEL_LETTERS = 30
"""Two such labels fit one of a menu's."""


class Column(NamedTuple):
    name: str
    """Its header or its JSON key. Empty if it has neither."""
    label: Fact
    """What a message calls it."""
    sample: Sequence[str]
    """Its cells in the first rows, without the empty ones."""
    holds_keys: bool = False
    """Its cells are the keys of a JSON object that maps ids to balances."""


class Layout(NamedTuple):
    """The indexes of the columns to read."""

    person: int
    amounts: tuple[int, ...]


class Table(NamedTuple):
    columns: Sequence[Column]
    rows: Callable[[Layout], Iterator[Row]]
    """Reads the file again from its start, and raises `Declined` at a malformed row."""
    label: Fact = ""
    """What a message calls it, if the file holds several tables."""


def column_labels(names: Sequence[str]) -> list[Fact]:
    """Each name in quotation marks, or the column's number if the name does not identify it."""
    uses = Counter(name[:_LABEL_LETTERS] for name in names)
    return [
        quoted(name, _LABEL_LETTERS)
        if name and uses[name[:_LABEL_LETTERS]] == 1
        else Phrase("column {number}", number=str(number))
        for number, name in enumerate(names, start=1)
    ]
