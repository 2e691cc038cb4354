"""Chooses the column of ids and the columns of amounts in a table.

The ids are found by their cells. The amount is the first of these that the table has:

1. a total;
2. cash and bank, added;
3. a balance;
4. its only column of amounts.

Where that leaves several ways to read the file, all of them are returned for the admin to choose.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from core.chat.files.balances import headers
from core.chat.files.balances.ids import looks_like_id
from core.chat.files.balances.numbers import is_amount
from core.chat.files.balances.rows import PersonMeant
from core.chat.files.balances.table import BalanceColumn, BalanceTable, Layout
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined

MOST_CHOICES = 25
"""The most ways to read a file that an admin can be offered: as many as a menu holds."""
_ROWS_THAT_SHOW_NUMBERING = 3


class Candidate(NamedTuple):
    """One way to read a file: a table, and which of its columns hold the ids and the amounts."""

    table: BalanceTable
    layout: Layout


class _Profile(NamedTuple):
    """What a column's header and sample say about it."""

    position: int
    column: BalanceColumn
    keyword: str
    id_share: float
    amount_share: float


def find_candidates(tables: Sequence[BalanceTable], person_meant: PersonMeant) -> list[Candidate]:
    """Return the plausible ways to read the file, in a stable order.

    Raise `Declined` if there are none, or too many for a menu.
    """
    by_header: list[Candidate] = []
    by_cells: list[Candidate] = []
    has_ids = False
    for table in tables:
        profiles = [_profile(*each, person_meant) for each in enumerate(table.columns)]
        for ids in _id_columns(profiles)[: MOST_CHOICES + 1]:
            has_ids, others = True, [each for each in profiles if each is not ids]
            named = _amounts_by_header(others)
            (by_header if named else by_cells).extend(
                Candidate(table, Layout(ids.position, tuple(each.position for each in added)))
                for added in named or _amounts_by_cells(others)
            )
    if not has_ids:
        raise NoIds
    if not 0 < len(candidates := by_header or by_cells) <= MOST_CHOICES:
        raise Declined("I cannot tell which column holds the chips. Name that column chips.")
    return candidates


class NoIds(Declined):
    def __init__(self) -> None:
        super().__init__(
            Phrase(
                "That file does not start with rows that each have a person's id and an amount. "
                "On Discord an id is what Copy User ID gives, on Slack what Copy member ID gives, "
                "and in the terminal a name of one word."
            )
        )


def _profile(position: int, column: BalanceColumn, person_meant: PersonMeant) -> _Profile:
    cells = len(column.sample) or 1
    ids = sum(looks_like_id(cell, person_meant) for cell in column.sample)
    amounts = sum(map(is_amount, column.sample))
    return _Profile(position, column, headers.keyword(column.name), ids / cells, amounts / cells)


def _id_columns(profiles: list[_Profile]) -> list[_Profile]:
    found = [each for each in profiles if each.id_share and each.keyword not in headers.TOTAL]
    if not found:  # Reading the column that should hold ids will name the first bad one.
        return _with_header(profiles, *headers.ID)[:1]
    found = _preferring(found, lambda each: each.column.holds_keys)
    found = _with_header(found, *headers.ID) or found
    found = _preferring(found, lambda each: each.id_share >= 0.5)
    # A server's id is the same in every row.
    return _preferring(found, lambda each: len(set(each.column.sample)) > 1)


def _amounts_by_header(profiles: list[_Profile]) -> list[list[_Profile]]:
    """Return the amount columns that the headers identify, each as one column or two to add."""
    balances, banks = _with_header(profiles, headers.BALANCE), _with_header(profiles, headers.BANK)
    cash = [each for each in profiles if each.keyword in headers.CASH]
    if totals := _with_header(profiles, *headers.TOTAL):
        # With a bank and no other cash, the chips may be the total or may be the cash.
        may_be_cash = totals[0].keyword == headers.CHIPS and not (cash or balances)
        return [*(_sums(totals, banks) if may_be_cash else []), *([total] for total in totals)]
    # Beside both cash and a bank, a balance is their total.
    if banks and bool(cash) != bool(balances):
        return _sums(cash or balances, banks)
    return [[balance] for balance in balances]


def _amounts_by_cells(profiles: list[_Profile]) -> list[list[_Profile]]:
    """Return the amount columns that the cells suggest: each alone, and each added to any bank."""
    found = [
        each
        for each in profiles
        if each.keyword in (headers.BANK, *headers.CASH)
        or (each.amount_share >= 0.5 and each.keyword not in (headers.RANK, *headers.ID))
    ]
    found = _preferring(found, lambda each: each.id_share < 0.5)
    found = _preferring(found, lambda each: bool(each.column.name))
    found = _preferring(found, lambda each: not _numbers_the_rows(each.column.sample))
    banks = [each for each in found if headers.BANK in each.keyword]
    cash = [each for each in found if headers.BANK not in each.keyword]
    return [*_sums(cash, banks), *([each] for each in found)]


def _sums(cash: list[_Profile], banks: list[_Profile]) -> list[list[_Profile]]:
    """Return the [cash, bank] pairs of columns, considering just enough to overflow a menu."""
    return [[one, bank] for one in cash[: MOST_CHOICES + 1] for bank in banks[: MOST_CHOICES + 1]]


def _numbers_the_rows(cells: Sequence[str]) -> bool:
    return (
        len(cells) >= _ROWS_THAT_SHOW_NUMBERING
        and cells[0] in ("0", "1")
        and all(cell == str(int(above) + 1) for above, cell in pairwise(cells))
    )


def _with_header(profiles: list[_Profile], *keywords: str) -> list[_Profile]:
    """Return the columns whose header is the earliest of `keywords` that any column has."""
    matches = ([each for each in profiles if each.keyword == keyword] for keyword in keywords)
    return next(filter(None, matches), [])


def _preferring(profiles: list[_Profile], test: Callable[[_Profile], bool]) -> list[_Profile]:
    """Return the columns that pass the test, or all of them if none does."""
    return list(filter(test, profiles)) or profiles
