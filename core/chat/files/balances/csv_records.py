"""The cells of a CSV file, row by row."""

import csv
from collections.abc import Iterator
from io import StringIO
from itertools import count
from typing import NamedTuple

from core.chat.files.balances.rows import BadRow, TooManyRows
from core.chat.text.catalogue import Phrase, Several

_MOST_LINES = 2**20
"""Empty ones too. It is all that a spreadsheet has."""
_LONGEST_LINE = 20_000

_NOT_CSV = Phrase("That is not CSV: {error}. Check the row's quotation marks.")
_TOO_LONG = Several("A row can have at most {n} characters.", _LONGEST_LINE)


class Record(NamedTuple):
    number: int
    cells: list[str]

    def at(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def filled(self) -> list[int]:
        return [column for column, cell in enumerate(self.cells) if cell]


def records(file: StringIO, delimiter: str) -> Iterator[Record]:
    """Those that are not empty. Unless it is strict, a stray quote swallows the rows below it."""

    def lines() -> Iterator[str]:
        for line in file:
            if len(line) > _LONGEST_LINE:
                raise BadRow(number, _TOO_LONG)
            yield line

    file.seek(0)
    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    for number in count(1):
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            raise BadRow(number, _NOT_CSV, error=str(error)) from None
        if reader.line_num > _MOST_LINES:
            raise TooManyRows
        if any(cells):
            yield Record(number, cells)
