"""Reads each person's amount from an uploaded CSV or JSON file. One bad row refuses the file."""

import json
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from io import BytesIO, TextIOWrapper
from typing import NamedTuple, TextIO

from core.chat.files.balances import headers
from core.chat.files.balances.columns import Candidate, find_candidates
from core.chat.files.balances.csv_table import csv_table
from core.chat.files.balances.ids import bad_id, check_not_rounded, find_person
from core.chat.files.balances.json_tables import check_size, json_tables
from core.chat.files.balances.numbers import Notation, Written, parse_amounts
from core.chat.files.balances.rows import (
    MAX_ROW_CHARACTERS,
    MAX_ROWS,
    BadRow,
    BalanceRow,
    GiveWay,
    NoRows,
    PersonMeant,
    TooManyRows,
)
from core.chat.files.balances.table import BalanceTable
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted
from core.chat.text.import_words import ColumnsRead, FileNotes
from core.chat.text.locale import Locale

MAX_BYTES = 32 * 2**20
MAX_PARSING_SECONDS = 4.0
"""The limit on the reading thread's CPU time for one file.

It is not wall time, so a busy host refuses no more files than an idle one. An ordinary file of
`MAX_ROWS` rows takes 1 to 3 seconds.
"""

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OPENING_FENCE = re.compile(rb"```(?:csv|json)?")
_JSON = re.compile(r"\s*+(?://.*+\s*+)*+(?:\{|\[\s*+[\[\]{])")
"""Matches the start of a JSON file, even after // comments, so that those get a JSON refusal."""
_TWO_AMOUNTS = Phrase("{typed} has another amount in row {other}. Keep one of the two.")


class Balances(NamedTuple):
    """A file that was read: each person's amount, and notes on how it was read for the preview."""

    amounts: dict[str, Decimal]
    notes: FileNotes


class Undecided(NamedTuple):
    """The result for a file that can be read in several ways, among which the admin must choose."""

    choices: list[ColumnsRead]


_Balance = tuple[int, str, str, tuple[Written, ...]]
"""A row's number, its person, the cell with their id, and its amounts.

Plain tuples, because the garbage collector stops tracking them. With named ones, each collection
would pause every table while it searched a large file's rows.
"""


class _TimedBytes(BytesIO):
    """An in-memory file that raises `Declined` once parsing it has taken too much CPU time."""

    def __init__(self, content: bytes, give_way: GiveWay) -> None:
        super().__init__(content)
        self._give_way = give_way
        self._deadline = time.thread_time() + MAX_PARSING_SECONDS

    def read1(self, size: int | None = -1, /) -> bytes:
        if time.thread_time() > self._deadline:
            raise Declined("That file takes too long to read. Split it, and import each part.")
        self._give_way()
        return super().read1(size)


def read_balances(
    content: bytes,
    person_meant: PersonMeant,
    locale: Locale,
    choice: int | None = None,
    give_way: GiveWay = lambda: None,
) -> Balances | Undecided:
    """Parse an uploaded file into balances, or into choices if it can be read in several ways.

    `locale` is the admin's. `choice` is an index into the `Undecided` that the same file returned.
    Raise `Declined` for a file that cannot be imported.
    """
    file = _open(content, give_way)
    if _JSON.match(file.read(MAX_ROW_CHARACTERS)):
        check_size(content)
        tables, pages = json_tables(file, person_meant)
    else:
        tables, pages = [csv_table(file, person_meant)], 1
    candidates = find_candidates(tables, person_meant)
    if choice is None and len(candidates) > 1:
        return Undecided([_columns_read(each) for each in candidates])
    chosen = candidates[choice or 0]
    amounts, total_row = _read_rows(chosen.table.rows(chosen.layout), person_meant, locale)
    notes = FileNotes(_columns_read(chosen), _columns_left(chosen, tables), total_row, pages)
    return Balances(amounts, notes)


def _open(content: bytes, give_way: GiveWay) -> TextIO:
    if content.startswith(_WORKBOOKS):
        raise Declined(
            "That is a workbook, such as an .xlsx, or an archive. "
            "Save the sheet as CSV, and import that."
        )
    if len(content) > MAX_BYTES:
        raise Declined(
            "That file is over {size} MB. Split it, and import each part.", size=MAX_BYTES >> 20
        )
    if fence := _OPENING_FENCE.match(content):  # As copied out of a chat.
        content = content[fence.end() :].rstrip().removesuffix(b"```")
    encoding = json.detect_encoding(content)
    return TextIOWrapper(_TimedBytes(content, give_way), encoding, errors="replace", newline="")


def _read_rows(
    rows: Iterable[BalanceRow], person_meant: PersonMeant, locale: Locale
) -> tuple[dict[str, Decimal], int | None]:
    """Return each person's amount, and the last row's number if it was skipped as a total."""
    balances: list[_Balance] = []
    last = None
    for row in rows:
        if last:
            _add(balances, last, person_meant)
        last = row
    if last is None:
        raise NoRows
    is_total = _is_total(last, balances, person_meant, locale)
    if not is_total:
        _add(balances, last, person_meant)
    check_not_rounded((number, id_cell) for number, _, id_cell, _ in balances)
    amounts: dict[str, Decimal] = {}
    for (number, person, id_cell, _), amount in zip(
        balances, _amounts(balances, locale), strict=True
    ):
        if amounts.setdefault(person, amount) != amount:
            other = next(earlier for earlier, whose, _, _ in balances if whose == person)
            raise BadRow(number, _TWO_AMOUNTS, typed=quoted(id_cell), other=str(other))
    return amounts, last.number if is_total else None


def _add(balances: list[_Balance], row: BalanceRow, person_meant: PersonMeant) -> None:
    if len(balances) == MAX_ROWS:
        raise TooManyRows
    if not (person := find_person(row.person, person_meant)):
        raise bad_id(row)
    balances.append((row.number, person, row.person, parse_amounts(row)))


def _amounts(balances: Sequence[_Balance], locale: Locale) -> Iterator[Decimal]:
    notation = Notation((amount for _, _, _, amounts in balances for amount in amounts), locale)
    return (notation.total(number, amounts) for number, _, _, amounts in balances)


def _is_total(
    last: BalanceRow, above: list[_Balance], person_meant: PersonMeant, locale: Locale
) -> bool:
    """True if the last row is a total, as opposed to a balance with a good or a mistyped id."""
    label = headers.keyword(last.person)
    if not above or any(map(str.isdecimal, label)):
        return False
    if find_person(last.person, person_meant):  # In the terminal, Total could be a player.
        return label == "total" and _is_sum(last, above, locale)
    return not last.person or "total" in label or _is_sum(last, above, locale)


def _is_sum(last: BalanceRow, above: list[_Balance], locale: Locale) -> bool:
    try:
        total = last.number, "", last.person, parse_amounts(last)
        *parts, amount = _amounts([*above, total], locale)
        return len(parts) > 1 and sum(parts) == amount
    except (BadRow, ArithmeticError):
        return False


def _columns_read(candidate: Candidate) -> ColumnsRead:
    (columns, _, table_label), (person, amounts) = candidate
    return ColumnsRead(
        columns[person].label, [columns[each].label for each in amounts], table_label
    )


def _columns_left(chosen: Candidate, tables: Sequence[BalanceTable]) -> list[Fact]:
    """Return the labels of the non-blank columns and the other tables that are not imported."""
    read = {chosen.layout.person, *chosen.layout.amounts}
    columns = [
        column.label
        for index, column in enumerate(chosen.table.columns)
        if index not in read and (column.name or column.sample)
    ]
    return columns + [table.label for table in tables if table is not chosen.table]
