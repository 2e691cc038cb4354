"""Finds the ids and the amounts in a CSV file, however a spreadsheet has laid them out."""

import re
from collections.abc import Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice
from typing import NamedTuple

from core.chat.files.balances.csv_records import Record, records
from core.chat.files.balances.ids import find_person
from core.chat.files.balances.numbers import is_amount
from core.chat.files.balances.rows import MAX_ROWS, BadRow, PersonMeant, Row, TooManyRows
from core.chat.text.catalogue import Listed, Phrase
from core.chat.text.facts import quoted
from core.chat.text.typed_text import plain_letters, slug

_DELIMITERS = "\t;, "
_ID_HEADERS = ("user_id", "id", "user")
_CHIPS_HEADERS = ("chips", "balance", "total")
_TOP_ROWS = 30
"""A header is looked for among so many."""

_UNKNOWN_HEADER = Phrase(
    "{typed} is neither a header that I know, nor just an id and an amount. "
    "Head one column {ids}, and another {chips}. A person's display name is no id.",
    ids=Listed(_ID_HEADERS, "or"),
    chips=Listed(_CHIPS_HEADERS, "or"),
)
_THOUSANDS = re.compile(r"-?\d{1,3},\d{3}(?:\.\d+)?")
_SPLIT_AMOUNT = Phrase("{typed} could be one amount or two cells. Write it without the comma.")
_TWO_COLUMNS = Phrase("Two columns could be meant: {first} and {second}. Rename one of them.")
_ABOVE_HEADER = Phrase("This balance stands above the header. Move the header to the top.")
_STRAY_CELL = Phrase(
    "{typed} is in a column that has no header. Name it, or quote an amount that has a comma."
)


class _Layout(NamedTuple):
    delimiter: str
    person: int
    amount: int
    columns: Sequence[int]
    """All that may be filled. A cell elsewhere may be the rest of an amount such as 1,250."""
    header: Record = Record(0, [])


def csv_rows(text: str, person_meant: PersonMeant) -> list[Row]:
    file, rows = StringIO(text, newline=""), list[Row]()
    if not (layout := _find_layout(file, person_meant)):
        return rows
    for record in records(file, layout.delimiter):
        if record.number <= layout.header.number or record.cells == layout.header.cells:
            continue
        if stray := [column for column in record.filled() if column not in layout.columns]:
            raise BadRow(record.number, _STRAY_CELL, typed=quoted(record.at(stray[0])))
        _check_whole(record, layout)
        if len(rows) == MAX_ROWS:
            raise TooManyRows
        rows.append(Row(record.number, record.at(layout.person), record.at(layout.amount)))
    return rows


def _check_whole(record: Record, layout: _Layout) -> None:
    """The rest of a bare 1,250 may fall into a column that holds no numbers."""
    after = layout.amount + 1
    if layout.delimiter == "," and after != layout.person:
        amount = f"{record.at(layout.amount)},{record.at(after)}"
        if _THOUSANDS.fullmatch(amount) and _name(layout.header.at(after)) in ("", "name"):
            raise BadRow(record.number, _SPLIT_AMOUNT, typed=quoted(amount))


def _find_layout(file: StringIO, person_meant: PersonMeant) -> _Layout | None:
    """None if there are no rows. The delimiter is the one by which the top makes sense."""
    tops = {delimiter: _top(file, delimiter) for delimiter in _DELIMITERS}
    for delimiter, top in tops.items():
        if layout := _by_header(delimiter, top, person_meant):
            return layout
    if layout := _without_header(tops, person_meant):
        return layout
    delimiter = max(_DELIMITERS[:-1], key=lambda each: sum(len(r.cells) for r in tops[each]))
    top = tops[delimiter] or list(islice(records(file, delimiter), 1))
    if not top:
        return None
    # What was meant as the header may lie below a title.
    headers = (each for each in top if each.filled()[1:] and not any(map(is_amount, each.cells)))
    blamed = next(headers, top[0])
    raise BadRow(blamed.number, _UNKNOWN_HEADER, typed=quoted(delimiter.join(blamed.cells)))


def _top(file: StringIO, delimiter: str) -> list[Record]:
    top = []
    with suppress(BadRow):  # The delimiter may be the wrong one.
        for record in islice(records(file, delimiter), _TOP_ROWS):
            top.append(record)
    return top


def _by_header(delimiter: str, top: list[Record], person_meant: PersonMeant) -> _Layout | None:
    for index, header in enumerate(top):
        ids, amounts = _headed(header, _ID_HEADERS), _headed(header, _CHIPS_HEADERS)
        if not (ids and amounts):
            continue
        # Beside the ids, "id" may number the rows, and "user" may hold names.
        below = top[index + 1 :]
        ids = [i for i in ids if any(find_person(r.at(i), person_meant) for r in below)] or ids[:1]
        amounts = _headed(header, ["chips"]) or amounts
        if len(ids) > 1 and _name(header.at(ids[0])) == _name(header.at(ids[1])):
            raise _two_columns(header, ids)
        if len(amounts) > 1:
            raise _two_columns(header, amounts)
        for above in top[:index]:
            if find_person(above.at(ids[0]), person_meant) and is_amount(above.at(amounts[0])):
                raise BadRow(above.number, _ABOVE_HEADER)
        return _Layout(delimiter, ids[0], amounts[0], range(len(header.cells)), header)
    return None


def _without_header(tops: dict[str, list[Record]], person_meant: PersonMeant) -> _Layout | None:
    """The first row is then a pair. If only half of it makes sense, reading it will say why."""
    likely = None
    for delimiter, top in tops.items():
        if not top or len(columns := top[0].filled()) != 2:
            continue
        first, (left, right) = top[0], columns
        for person, amount in (left, right), (right, left):
            if find_person(first.at(person), person_meant) and is_amount(first.at(amount)):
                return _Layout(delimiter, person, amount, columns)
        if delimiter != " " and any(map(str.isdecimal, "".join(first.cells))):
            likely = likely or _Layout(delimiter, left, right, columns)
    return likely


def _headed(header: Record, names: Sequence[str]) -> list[int]:
    """The columns with those names, in the order of the names."""
    found = [_name(cell) for cell in header.cells]
    return [column for name in map(_name, names) for column, it in enumerate(found) if it == name]


def _name(header: str) -> str:
    return slug(plain_letters(header)).replace("-", "")


def _two_columns(header: Record, columns: list[int]) -> BadRow:
    first, second, *_ = (quoted(header.at(column)) for column in columns)
    return BadRow(header.number, _TWO_COLUMNS, first=first, second=second)
