"""Writes wallets and import reports as CSV that a spreadsheet can open and save without harm."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from operator import attrgetter

from core.chat.files.balances.rows import MAX_ROWS, GiveWay
from core.chat.files.csv_writing import Cells, csv_file, csv_line
from core.house.chips.import_plan import ImportPlan
from core.house.chips.transfers import Holding
from core.house.model.imports import Skip

_MOST_BYTES = 10_000_000
"""The largest export file. Discord accepts 10 MiB, and a Slack form 10 MB."""
_SHORTENED_FROM = 10**11
"""Amounts from here up get separators, or a spreadsheet would save them as 1.23457E+11."""
_PLAIN_NAME = re.compile(r"(?!(?:true|false)\s*$)[^\W\d_]\D*", re.IGNORECASE)


def dump_holdings(holdings: Iterable[Holding], give_way: GiveWay = lambda: None) -> Iterator[bytes]:
    """Yield the wallets as CSV files, richest first, each small enough to send and to import."""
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
    """Return the id as a mention, so a spreadsheet cannot round it or read "mar-1" as a date."""
    return f"<@{person}>"


def _as_text(name: str) -> str:
    """Prefix the name with an apostrophe if a spreadsheet could take it for a number or a date."""
    return name if not name or _PLAIN_NAME.fullmatch(name) else f"'{name}"
