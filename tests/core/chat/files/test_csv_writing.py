import csv
from io import StringIO

import pytest

from core.chat.files.balances.writing import dump_holdings
from core.chat.files.csv_writing import csv_file
from core.chat.files.ledger_file import dump_ledger
from core.house.chips.transfers import Holding
from core.house.model.ledger import LedgerLine, Movement

FORMULA_SIGNS = ("=", "+", "-", "@", "\N{FULLWIDTH EQUALS SIGN}")


def cells_of(file, delimiter):
    rows = csv.reader(StringIO(file.decode("utf-8-sig"), newline=""), delimiter=delimiter)
    return [cell for row in rows for cell in row]


def ledger_with(note):
    granted = Movement("p1", "house", "wallet", 5, "admin grant", note=note)
    return dump_ledger([LedgerLine(time=0, movement=granted, wallet=5, staked=0)])


def export_with(name):
    return next(dump_holdings([Holding("p1", 5, name)]))


@pytest.mark.parametrize("write", [ledger_with, export_with, lambda text: csv_file([[text]])])
@pytest.mark.parametrize(
    "typed",
    ["=1+1", "a;=1+1;b", "a; +1", 'a;"@A1', "a\t-1", "a\n=1", "a;\N{FULLWIDTH EQUALS SIGN}1"],
)
def test_no_cell_is_a_formula_whatever_separates_the_cells(write, typed):
    cells = [cell for delimiter in ",;\t" for cell in cells_of(write(typed), delimiter)]
    assert [cell for cell in cells if cell.lstrip().startswith(FORMULA_SIGNS)] == []


def test_other_text_and_numbers_are_left_alone():
    assert cells_of(csv_file([["a-b; c=d", -5, None]]), ",") == ["a-b; c=d", "-5", ""]
    assert "admin grant: a;'=1+1;b" in cells_of(ledger_with("a;=1+1;b"), ",")


def test_a_reason_stored_by_an_earlier_release_loses_its_control_characters():
    stored = "a\x07\N{RIGHT-TO-LEFT OVERRIDE}b;\N{ZERO WIDTH SPACE}=1"
    assert "admin grant: ab;'=1" in cells_of(ledger_with(stored), ",")
