"""Wallets as CSV that a spreadsheet can open and save without harm."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from operator import attrgetter

from core.chat.files.balances.rows import MAX_ROWS, GiveWay
from core.chat.files.csv_writing import Cells, csv_file, csv_line
from core.house.chips.import_plan import ImportPlan, Skip
from core.house.chips.transfers import Holding

_MOST_BYTES = 10_000_000
"""Discord takes 10 MiB, and a Slack form 10 MB."""
_SHORTENED_FROM = 10**11
"""A spreadsheet saves such a number as 1.23457E+11, unless it came with separators."""
_PLAIN_NAME = re.compile(r"(?!(?:true|false)\s*$)[^\W\d_]\D*", re.IGNORECASE)


def dump_holdings(holdings: Iterable[Holding], give_way: GiveWay = lambda: None) -> Iterator[bytes]:
    """Richest first, in as many files as it takes for each to be sent and imported."""
    header = csv_file([("user_id", "chips", "name")])
    file, rows = bytearray(header), 0
    for person, chips, name in sorted(holdings, key=attrgetter("chips"), reverse=True):
        give_way()
        amount = chips if chips < _SHORTENED_FROM else f"{chips:,}"
        line = csv_line([_id(person), amount, _as_text(name)])
        if rows == MAX_ROWS or len(file) + len(line) > _MOST_BYTES:
            yield bytes(file)
            file, rows = bytearray(header), 0
        file += line
        rows += 1
    yield bytes(file)


def dump_plan(plan: ImportPlan, give_way: GiveWay) -> bytes:
    skipped = ((_id(person), None, None, cause) for person, cause in plan.skipped.items())
    changed = ((_id(person), plan.before[person], new, None) for person, new in plan.after.items())
    return _listing(("user_id", "before", "after", "skipped"), chain(skipped, changed), give_way)


def dump_skipped(skipped: Mapping[str, Skip], give_way: GiveWay) -> bytes:
    rows = ((_id(person), cause) for person, cause in skipped.items())
    return _listing(("user_id", "skipped"), rows, give_way)


def _listing(header: Cells, rows: Iterable[Cells], give_way: GiveWay) -> bytes:
    file = bytearray(csv_file([header]))
    for row in rows:
        give_way()
        file += csv_line(row)
    return bytes(file)


def _id(person: str) -> str:
    """Bare, a long id would be rounded as a number, and a player called mar-1 would be a date."""
    return f"<@{person}>"


def _as_text(name: str) -> str:
    """The name, after an apostrophe if a spreadsheet could take it for a number or a date."""
    return name if not name or _PLAIN_NAME.fullmatch(name) else f"'{name}"
