"""Amounts as spreadsheets write them, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from core.chat.files.balances.rows import BadRow, Row
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Phrase
from core.chat.text.facts import quoted
from core.chat.text.typed_text import plain_letters
from core.house.chips.credit import WALLET_CAP

_LONGEST = 400
"""Room for any floating-point number, written out."""
_INFINITY = re.compile(r"([+-]?)(?:inf|infinity|∞)")
_CURRENCY = re.compile(r"^([+(-]?) ?[$£¥₠-₿]|[$£¥₠-₿](?=\)?$)")
_IN_BRACKETS = re.compile(r"\((.*)\)")
_NOTATIONS = {
    mark: re.compile(
        rf"""(?P<sign> [+-]? ) \ * (?= [{mark}]? \d )
            (?P<whole> \d* | [1-9]\d{{0,2}} (?P<gap> [{other}_'\ ] ) (?: \d{{3}} (?P=gap) )* \d{{3}}
                | [1-9]\d? (?: [{other}] \d\d )+ [{other}] \d{{3}} )  # As in India.
            (?: [{mark}] (?P<decimals> \d* ) )?
            (?P<power> e [+-]? \d{{1,4}} )?""",
        re.VERBOSE | re.ASCII,
    )
    for mark, other in (".,", ",.")
}
_NO_AMOUNT = Phrase("The amount is missing.")
_BAD_AMOUNT = Phrase("{typed} is not an amount of chips. Write a number, such as 1250.")
_AMBIGUOUS = Phrase(
    "{typed} could be {small} or {large}. Write the amounts without separators or decimals."
)
_SHORTENED = Phrase(
    "The amount {typed} may have lost digits. Format the column as whole numbers, and save again."
)


def is_amount(text: str) -> bool:
    return bool(_readings(text))


def read_amounts(rows: Sequence[Row]) -> Iterator[Decimal]:
    """One that reads two ways is settled by those that read one way only."""
    marks: set[str] = set()
    for row in rows:
        if isinstance(row.amount, str) and len(readings := _readings(row.amount)) == 1:
            marks.update(readings)
    for number, _, amount in rows:
        yield _read(number, amount, marks) if isinstance(amount, str) else amount


def _read(number: int, text: str, marks: set[str]) -> Decimal:
    readings = _readings(text)
    match sorted(set(readings.values()), key=abs):
        case []:
            raise BadRow(number, _BAD_AMOUNT if text else _NO_AMOUNT, typed=quoted(text))
        case [amount]:
            pass
        case _ if len(marks) == 1:
            amount = readings[next(iter(marks))]
        case _ if "," in text and not marks:  # As everywhere in the chat, 1,250 is thousands.
            amount = readings["."]
        case small, large:
            raise BadRow(number, _AMBIGUOUS, typed=quoted(text), small=int(small), large=int(large))
    if 0 < amount <= WALLET_CAP and int(amount.as_tuple().exponent) > 0:
        raise BadRow(number, _SHORTENED, typed=quoted(text))
    return amount


def _readings(text: str) -> dict[str, Decimal]:
    """What it comes to, by the decimal mark that is assumed."""
    if len(text) > _LONGEST:
        return {}
    if text.isdecimal():
        return dict.fromkeys(_NOTATIONS, Decimal(text))
    bare = _bare(text)
    if infinity := _INFINITY.fullmatch(bare):
        return dict.fromkeys(_NOTATIONS, Decimal(infinity[1] + "inf"))
    readings = {
        mark: _value(found)
        for mark, notation in _NOTATIONS.items()
        if (found := notation.fullmatch(bare))
    }
    if not readings and (typed := read_number(text)) is not None:  # Such as 1.5k.
        return dict.fromkeys(_NOTATIONS, Decimal(typed))
    return readings


def _bare(text: str) -> str:
    """Without a currency, and with a plain minus for a debt."""
    text = plain_letters(text).casefold().replace("\N{MINUS SIGN}", "-").removeprefix("'")
    text = _CURRENCY.sub(r"\1", text, count=1)
    debt = _IN_BRACKETS.fullmatch(text.strip())
    return f"-{debt[1].strip()}" if debt else text.strip()


def _value(found: re.Match[str]) -> Decimal:
    parts = found.groupdict(default="")
    whole = "".join(filter(str.isdecimal, parts["whole"]))
    return Decimal(f"{parts['sign']}{whole}.{parts['decimals']}{parts['power']}")
