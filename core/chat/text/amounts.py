"""The one reader of amounts. What could mean two things is refused, never guessed."""

import re
from fractions import Fraction

from core.chat.text.declined import Declined
from core.chat.text.facts import quoted
from core.chat.text.typed_text import plain
from core.game.bets import Amount

_WORDS: dict[str, Amount] = {
    "min": "min",
    "max": "max",
    "half": "half",
    "all": "all",
    "all in": "all",
    "all-in": "all",
    "allin": "all",
}
_SUFFIXES = {"": 1, "k": 1000, "m": 1_000_000}
_CURRENCY = "[$£¥€₩₹₽₺₱₪]"
_NUMBER = re.compile(
    rf"""(?: {_CURRENCY} \ ? )?
        (?P<whole> 0 | [1-9]\d{{0,12}} | [1-9]\d{{0,2}} (?: [,_'\ ] \d{{3}} ){{1,4}} )
        (?: (?: (?P<point> [.,] ) (?P<decimals> \d\d? ) )? \ ? (?P<suffix> [km] ) )?
        (?: \ chips? | \ ? {_CURRENCY} )?""",
    re.VERBOSE | re.ASCII,
)
_PERCENTAGE = re.compile(r"(100|[1-9]?\d)(?:[.,](\d\d?))? ?(?:%|percent)", re.ASCII)


def read_number(text: str) -> int | None:
    match = _NUMBER.fullmatch(plain(text))
    if match is None:
        return None
    whole, point, decimals, suffix = match.groups(default="")
    if point and point in whole:
        return None
    return int(_exactly(whole, decimals) * _SUFFIXES[suffix])


def read_amount(text: str) -> Amount | None:
    typed = plain(text)
    if match := _PERCENTAGE.fullmatch(typed):
        share = _exactly(*match.groups(default="")) / 100
        return (share or 0) if share <= 1 else None
    return _WORDS.get(typed) or read_number(typed)


def parse_amount(text: str, *, zero: bool = False, field: str | None = None) -> Amount:
    amount = read_amount(text)
    if amount is None or (amount == 0 and not zero):
        raise Declined(
            "{typed} is not an amount of chips. Use a whole number above zero, "
            "for example 250, 1,000 or 1.5k, a share up to 100%, or min, max, half or all.",
            typed=quoted(text.strip()),
            field=field,
        )
    return amount


def _exactly(whole: str, decimals: str) -> Fraction:
    return Fraction(int(re.sub(r"\D", "", whole) + decimals), 10 ** len(decimals))
