"""Wallets as CSV that a spreadsheet can open and save without harm."""

import csv
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Mapping
from io import StringIO
from operator import attrgetter

from core.chat.files.balances.rows import MAX_ROWS
from core.house.chips.import_plan import ImportPlan, Skip
from core.house.chips.transfers import Holding

_MOST_BYTES = 10_000_000
"""Discord takes 10 MiB."""
_SHORTENED_FROM = 10**11
"""A spreadsheet saves such a number as 1.23457E+11, unless it came with separators."""
_PLAIN_NAME = re.compile(r"(?!(?:true|false)\s*$)[^\W\d_]\D*", re.IGNORECASE)
# Where semicolons part the cells, a spreadsheet cuts a name at them, quoted or not.
_INNER_FORMULA = re.compile(r"""(?<=[;\t])(?=[\s"]*[=+@-])""")


def dump_holdings(holdings: Iterable[Holding]) -> Iterator[bytes]:
    """Richest first, in as many files as it takes for each to be sent and imported."""
    header = BOM_UTF8 + _line("user_id", "chips", "name")
    file, rows = bytearray(header), 0
    for person, chips, name in sorted(holdings, key=attrgetter("chips"), reverse=True):
        line = _line(_id(person), chips if chips < _SHORTENED_FROM else f"{chips:,}", _text(name))
        if rows == MAX_ROWS or len(file) + len(line) > _MOST_BYTES:
            yield bytes(file)
            file, rows = bytearray(header), 0
        file += line
        rows += 1
    yield bytes(file)


def dump_plan(plan: ImportPlan) -> bytes:
    lines = [_line("user_id", "before", "after", "skipped")]
    lines += (_line(_id(person), None, None, cause) for person, cause in plan.skipped.items())
    lines += (_line(_id(who), plan.before[who], new, None) for who, new in plan.after.items())
    return BOM_UTF8 + b"".join(lines)


def dump_skipped(skipped: Mapping[str, Skip]) -> bytes:
    lines = (_line(_id(person), cause) for person, cause in skipped.items())
    return BOM_UTF8 + _line("user_id", "skipped") + b"".join(lines)


def _line(*cells: str | int | None) -> bytes:
    text = StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return text.getvalue().encode()


def _id(person: str) -> str:
    """Bare, a long id would be rounded as a number, and a player called mar-1 would be a date."""
    return f"<@{person}>"


def _text(name: str) -> str:
    """An apostrophe goes before whatever could be a formula, a number or a date."""
    name = _INNER_FORMULA.sub("'", name)
    return name if not name or _PLAIN_NAME.fullmatch(name) else f"'{name}"
