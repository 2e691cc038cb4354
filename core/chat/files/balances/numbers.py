"""Parses amounts as spreadsheets write them, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal

from core.chat.files.balances.rows import BadRow, BalanceRow, Cell
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Phrase
from core.chat.text.facts import quoted
from core.chat.text.locale import Locale
from core.chat.text.typed_text import plain_letters
from core.house.chips.credit import WALLET_CAP

_LONGEST = 400
"""The most characters in an amount's cell: enough for any float written out in full."""
_INFINITY = re.compile(r"([+-]?)(?:inf|infinity|∞)")
_CURRENCY_BEFORE = re.compile(r"([+(-]?) ?(?:[a-z]{1,2}\$|[$£¥₠-₿])(.*)")
_CURRENCY_AFTER = re.compile(r"(.*)[$£¥₠-₿](\)?)")
_IN_BRACKETS = re.compile(r"\((.*)\)")
_NOTATIONS = {
    mark: re.compile(
        rf"""(?P<sign> [+-]? ) \ * (?= [{mark}]? \d )
            (?P<whole> \d*+
                | [1-9]\d{{0,2}} (?P<gap> [{other}_'\ ] ) (?: \d{{3}} (?P=gap) )* \d{{3}}
                | [1-9]\d? (?: [{other}] \d\d )+ [{other}] \d{{3}} )  # As in India.
            (?: [{mark}] (?P<decimals> \d*+ ) )?
            (?P<power> e [+-]? \d{{1,4}} )?""",
        re.VERBOSE | re.ASCII,
    )
    for mark, other in (".,", ",.")
}
_WITHOUT_TRAPS = Context(traps=[])
"""A decimal context in which a sum that overflows becomes infinity, instead of raising."""
_NO_AMOUNT = Phrase("The amount is missing.")
_BAD_AMOUNT = Phrase("{typed} is not an amount of chips. Write a number, such as 1250.")
_AMBIGUOUS = Phrase(
    "{typed} could be {small} or {large}. Write the amounts without separators or decimals."
)
_SHORTENED = Phrase(
    "The amount {typed} may have lost digits. Format the column as whole numbers, and save again."
)


Written = tuple[str, Decimal | None, Decimal | None]
"""An amount as (text, value if "." is the decimal mark, value if "," is). None where invalid."""


def is_amount(text: str) -> bool:
    _, with_point, with_comma = _parse(text)
    return with_point is not None or with_comma is not None


def parse_amounts(row: BalanceRow) -> tuple[Written, ...]:
    """Parse the row's amount cells, or raise `BadRow`. Of two cells to add, one may be empty."""
    if not (amounts := tuple(_parse(cell) for cell in row.amounts if cell != "")):
        raise BadRow(row.number, _NO_AMOUNT)
    for text, with_point, with_comma in amounts:
        if with_point is None and with_comma is None:
            raise BadRow(row.number, _BAD_AMOUNT, typed=quoted(text))
    return amounts


class Notation:
    """Resolves a file's amounts, inferring its decimal mark from those that are unambiguous."""

    def __init__(self, amounts: Iterable[Written], locale: Locale) -> None:
        self._has_point = self._has_comma = False
        for _, with_point, with_comma in amounts:
            self._has_point |= with_comma is None
            self._has_comma |= with_point is None
        self._reader_groups_by_point = locale.group_mark == "."

    def total(self, number: int, amounts: Sequence[Written]) -> Decimal:
        """Return the sum of one row's amounts. `number` is the row's number, for a refusal."""
        total = self._value(number, amounts[0])
        for written in amounts[1:]:
            added = self._value(number, written)
            # +inf and -inf have no sum. Either one gets the row skipped later.
            total = added if added.is_infinite() else _WITHOUT_TRAPS.add(total, added)
        return total

    def _value(self, number: int, written: Written) -> Decimal:
        text, with_point, with_comma = written
        if with_point is None or with_comma is None or with_point == with_comma:
            amount = with_point or with_comma or Decimal(0)
        else:
            amount = self._disambiguate(number, text, with_point, with_comma)
        if "e" in text.lower() and 0 < amount <= WALLET_CAP and int(amount.as_tuple().exponent) > 0:
            raise BadRow(number, _SHORTENED, typed=quoted(text))
        return amount

    def _disambiguate(
        self, number: int, text: str, with_point: Decimal, with_comma: Decimal
    ) -> Decimal:
        """Choose a reading of an ambiguous amount such as 1.500 or 1,250, or raise `BadRow`."""
        if self._has_point != self._has_comma:
            return with_point if self._has_point else with_comma
        small, large = sorted([with_point, with_comma], key=abs)
        is_thousands = large is with_point or self._reader_groups_by_point
        if is_thousands and not self._has_point:  # As everywhere in the chat.
            return large
        if abs(large) > WALLET_CAP:  # Such as 1.250e99, whose readings are too long to show.
            raise BadRow(number, _SHORTENED, typed=quoted(text))
        raise BadRow(number, _AMBIGUOUS, typed=quoted(text), small=int(small), large=int(large))


def _parse(cell: Cell) -> Written:
    if isinstance(cell, Decimal):
        return "", cell, cell
    if len(cell) > _LONGEST:
        return cell, None, None
    if cell.isdecimal():
        return cell, (value := Decimal(cell)), value
    bare = _bare(cell)
    if bare == "-":  # The accounting formats write zero as a dash.
        return cell, Decimal(0), Decimal(0)
    if infinity := _INFINITY.fullmatch(bare):
        return cell, (value := Decimal(infinity[1] + "inf")), value
    point, comma = _NOTATIONS["."].fullmatch(bare), _NOTATIONS[","].fullmatch(bare)
    if not (point or comma) and (typed := read_number(cell)) is not None:  # Such as 1.5k.
        return cell, (value := Decimal(typed)), value
    return cell, _value(point) if point else None, _value(comma) if comma else None


def _bare(text: str) -> str:
    """Return the amount without its currency sign, and with a debt such as (5) written as -5."""
    text = plain_letters(text).casefold().replace("\N{MINUS SIGN}", "-").removeprefix("'")
    if around := _CURRENCY_BEFORE.fullmatch(text) or _CURRENCY_AFTER.fullmatch(text):
        text = around[1] + around[2]
    debt = _IN_BRACKETS.fullmatch(text.strip())
    return f"-{debt[1].strip()}" if debt else text.strip()


def _value(found: re.Match[str]) -> Decimal:
    sign, whole, gap, decimals, power = found.groups(default="")
    digits = whole.replace(gap, "") if gap else whole.replace(",", "").replace(".", "")
    return Decimal(f"{sign}{digits}.{decimals}{power}")
