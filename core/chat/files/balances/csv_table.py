"""Reads a CSV file as a table, detecting its delimiter and any header from its first rows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, pairwise, zip_longest
from typing import TextIO

from core.chat.files.balances import headers
from core.chat.files.balances.columns import NoIds
from core.chat.files.balances.csv_records import CsvRecord, records
from core.chat.files.balances.ids import looks_like_id
from core.chat.files.balances.numbers import is_amount
from core.chat.files.balances.rows import BadRow, BalanceRow, NoRows, PersonMeant
from core.chat.files.balances.table import (
    SAMPLE_CHARACTERS,
    SAMPLE_ROWS,
    BalanceColumn,
    BalanceTable,
    Layout,
    column_labels,
)
from core.chat.text.catalogue import Phrase
from core.chat.text.facts import quoted

_DELIMITERS = "\t;, "
_LAST_SAMPLED_ROW = 500
"""The last row to sample. Empty rows count, so a blank file is not read in full per delimiter."""
_AMOUNT_HEADERS = (*headers.TOTAL, headers.BALANCE, headers.BANK)
_THOUSANDS = re.compile(r"-?\d{1,3},\d{3}(?:\.\d+)?")

_SPLIT_AMOUNT = Phrase("{typed} could be one amount or two cells. Write it without the comma.")
_ABOVE_HEADER = Phrase("This balance stands above the header. Move the header to the top.")
_STRAY_CELL = Phrase(
    "{typed} is in a column that has no header. Name it, or quote an amount that has a comma."
)


@dataclass
class _Sheet:
    """A CSV file whose delimiter and header are known."""

    file: TextIO
    delimiter: str
    header: CsvRecord
    """The header row or, if there is none, a row of empty cells just above the first balance."""

    def table(self, top: list[CsvRecord]) -> BalanceTable:
        names = self.header.cells()
        below = [record.cells() for record in top if record.number > self.header.number]
        by_column = zip_longest(names, *(row for row in below if row != names), fillvalue="")
        columns = [
            BalanceColumn(name, label, list(filter(None, cells)))
            for label, (name, *cells) in zip(column_labels(names), by_column, strict=False)
        ]
        return BalanceTable(columns, self.rows)

    def rows(self, layout: Layout) -> Iterator[BalanceRow]:
        header, width = self.header, len(self.header.raw_cells)
        # The rest of an unquoted 1,250 may fall into a column that should hold no numbers.
        splittable = [
            column
            for column in layout.amounts
            if column + 1 != layout.person
            and headers.keyword(header.at(column + 1)) in ("", "name")
        ]
        id_header, names = header.at(layout.person), header.cells()
        for record in records(self.file, self.delimiter):
            person = record.at(layout.person)
            if record.number <= header.number or (person == id_header and record.cells() == names):
                continue
            if stray := "".join(record.raw_cells[width:]).strip():
                raise BadRow(record.number, _STRAY_CELL, typed=quoted(stray))
            for column in splittable:
                self.check_not_split(record.number, record.at(column), record.at(column + 1))
            yield BalanceRow(
                record.number, person, [record.at(column) for column in layout.amounts]
            )

    def check_not_split(self, number: int, cell: str, next_cell: str) -> None:
        if self.delimiter == "," and _THOUSANDS.fullmatch(amount := f"{cell},{next_cell}"):
            raise BadRow(number, _SPLIT_AMOUNT, typed=quoted(amount))


def csv_table(file: TextIO, person_meant: PersonMeant) -> BalanceTable:
    """Return a CSV file as a table, or raise `Declined` if it has no balances.

    The delimiter chosen is the one that reveals a familiar header, or else the most balances.
    """
    tops = {delimiter: _first_records(file, delimiter) for delimiter in _DELIMITERS}
    for delimiter, top in tops.items():
        if header := next(filter(_is_familiar_header, top), None):
            for above in top[: top.index(header)]:
                _check_no_balance(above, header, person_meant)
            return _Sheet(file, delimiter, header).table(top)
    balances = {
        delimiter: [record for record in top if _is_balance(record, person_meant)]
        for delimiter, top in tops.items()
    }
    # Spaces also occur inside names and amounts, so they separate only an id from an amount.
    balances[" "] = [each for each in balances[" "] if len(list(filter(None, each.cells()))) == 2]
    delimiter = max(balances, key=lambda each: len(balances[each]))
    if not balances[delimiter]:
        first_rows = list(islice(records(file, ","), SAMPLE_ROWS))  # Raises for malformed CSV.
        raise NoIds if first_rows else NoRows
    top, first_balance = tops[delimiter], balances[delimiter][0]
    if header := _unfamiliar_header(top[: top.index(first_balance)], person_meant):
        return _Sheet(file, delimiter, header).table(top)
    first = next(each for each in top if not _is_title(each, person_meant))
    sheet = _Sheet(
        file, delimiter, CsvRecord(first.number - 1, [""] * len(first_balance.raw_cells))
    )
    for cell, next_cell in pairwise(first_balance.cells()):
        sheet.check_not_split(first_balance.number, cell, next_cell)
    return sheet.table(top)


def _first_records(file: TextIO, delimiter: str) -> list[CsvRecord]:
    """Return the first rows, stopping at a malformed one, which may only mean a wrong delimiter."""
    top, characters = list[CsvRecord](), 0
    with suppress(BadRow):
        for record in islice(records(file, delimiter, _LAST_SAMPLED_ROW), SAMPLE_ROWS):
            top.append(record)
            characters += len(delimiter.join(record.raw_cells))
            if characters > SAMPLE_CHARACTERS:
                break
    return top


def _is_familiar_header(record: CsvRecord) -> bool:
    keywords = set(map(headers.keyword, filter(None, record.raw_cells)))
    return not (keywords.isdisjoint(headers.ID) or keywords.isdisjoint(_AMOUNT_HEADERS))


def _check_no_balance(above: CsvRecord, header: CsvRecord, person_meant: PersonMeant) -> None:
    """Refuse a row above the header that has an id and an amount in their headed columns."""
    pairs = zip(header.raw_cells, above.cells(), strict=False)
    filled = [(headers.keyword(name), cell) for name, cell in pairs if cell]
    has_id = any(name in headers.ID and looks_like_id(cell, person_meant) for name, cell in filled)
    if has_id and any(name in _AMOUNT_HEADERS and is_amount(cell) for name, cell in filled):
        raise BadRow(above.number, _ABOVE_HEADER)


def _is_balance(record: CsvRecord, person_meant: PersonMeant) -> bool:
    """True if one of the row's cells is an id and another is an amount."""
    cells = list(enumerate(filter(None, record.cells())))
    ids = {column for column, cell in cells if looks_like_id(cell, person_meant)}
    return bool(ids) and any(ids != {column} and is_amount(cell) for column, cell in cells)


def _unfamiliar_header(above: list[CsvRecord], person_meant: PersonMeant) -> CsvRecord | None:
    """Guess the header among the rows above the first balance: the nearest row of only words."""

    def ids_in(record: CsvRecord) -> list[str]:
        return [cell for cell in record.cells() if cell and looks_like_id(cell, person_meant)]

    worded = [
        record
        for record in above
        if any(record.cells()[1:])
        and not any(map(is_amount, record.cells()))
        and not _has_digit("".join(ids_in(record)))
    ]
    # Where any word is an id, as in the terminal, a later row of words may be a bad balance.
    without_ids = [record for record in worded if not ids_in(record)]
    return next(iter(without_ids[-1:] or worded), None)


def _is_title(record: CsvRecord, person_meant: PersonMeant) -> bool:
    """True if the row is a title: a single cell that cannot be a mistyped balance."""
    text, *others = filter(None, record.cells())
    return not (others or _has_digit(text) or looks_like_id(text, person_meant))


def _has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))
