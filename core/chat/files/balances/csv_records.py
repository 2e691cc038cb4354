"""Reads a CSV file row by row, with limits on a row's length and on the number of lines."""

import csv
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple, TextIO

from core.chat.files.balances.rows import MAX_ROW_CHARACTERS, BadRow, RowTooLong, TooManyRows
from core.chat.text.catalogue import Phrase

_MOST_LINES = 2**20
"""The most lines that a CSV file may have, counting empty ones. It is a spreadsheet's row limit."""

_NOT_CSV = Phrase("That is not CSV: {error}. Check the row's quotation marks.")


class CsvRecord(NamedTuple):
    """One row of a CSV file, with its row number counted from 1."""

    number: int
    raw_cells: list[str]
    """The cells, still with surrounding spaces: stripping every cell of a wide file is slow."""

    def at(self, column: int) -> str:
        return self.raw_cells[column].strip() if column < len(self.raw_cells) else ""

    def cells(self) -> list[str]:
        return [cell.strip() for cell in self.raw_cells]


def records(file: TextIO, delimiter: str, last_row: int | None = None) -> Iterator[CsvRecord]:
    """Yield the non-empty rows, from the file's start to row `last_row` or the end."""

    room = MAX_ROW_CHARACTERS  # The characters left for the row that is being read.

    def lines() -> Iterator[str]:
        nonlocal room
        while line := file.readline(room + 1):
            if (room := room - len(line)) < 0:
                raise RowTooLong(number)
            if reader.line_num >= _MOST_LINES:
                raise TooManyRows
            yield line

    file.seek(0)
    # Unless the reader is strict, a stray quotation mark swallows the rows below it.
    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    for number in range(1, last_row + 1) if last_row else count(1):
        room = MAX_ROW_CHARACTERS
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise BadRow(number, _NOT_CSV, error=str(error)) from None
        if "".join(cells).strip():
            yield CsvRecord(number, cells)
