"""Parses typed amounts of chips. An ambiguous amount is refused, never guessed."""

import re
from fractions import Fraction
from functools import cache

from core.chat.text.catalogue import Term
from core.chat.text.declined import Declined
from core.chat.text.facts import chips, quoted
from core.chat.text.locale import ENGLISH, Locale
from core.chat.text.typed_text import plain, unaccented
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
_OWN_WORDS: dict[Term, Amount] = {
    Term("amount", "min"): "min",
    Term("amount", "max"): "max",
    Term("amount", "half"): "half",
    Term("amount", "all"): "all",
}
_SUFFIXES = {"": 1, "k": 1000, "\N{CYRILLIC SMALL LETTER KA}": 1000, "m": 1_000_000}
_CURRENCY = "[$£¥€₩₹₽₺₱₪]"
_NUMBER = re.compile(
    rf"""(?: {_CURRENCY} \ ? )?
        (?P<whole> 0 | [1-9]\d{{0,12}} | [1-9]\d{{0,2}} (?: [,_'\ ] \d{{3}} ){{1,4}} )
        (?: (?: (?P<point> [.,] ) (?P<decimals> \d\d? ) )?
            \ ? (?P<suffix> [{"".join(_SUFFIXES)}] ) )?
        (?: \ chips? | \ ? {_CURRENCY} )?""",
    re.VERBOSE | re.ASCII,
)
_PERCENTAGE = re.compile(r"(100|[1-9]?\d)(?:[.,](\d\d?))? ?(?:%|percent)", re.ASCII)
NO_BREAK_SPACES = "\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}"


def in_english(text: str, locale: Locale) -> str:
    """Rewrite the locale's amounts in `text` in English form: "1.000 fichas" as "1000 chips"."""
    if locale is ENGLISH:
        return text
    grouped, unit = _amount_patterns(locale)
    text = grouped.sub(lambda number: re.sub(r"\D", "", number[0]), text)
    return unit.sub(" chips", text)


def split_words(text: str, locale: Locale) -> list[str]:
    """Split `text` at white space, except at no-break spaces that group a number's digits."""
    grouped, _ = _amount_patterns(locale)
    return re.findall(rf"(?:{grouped.pattern}|\S)++", text)


def read_number(text: str, locale: Locale = ENGLISH) -> int | None:
    """Return the whole number that `text` spells, such as "1,000" or "1.5k", or None."""
    match = _NUMBER.fullmatch(plain(in_english(text, locale)))
    if match is None:
        return None
    whole, point, decimals, suffix = match.groups(default="")
    if point and point in whole:
        return None
    return int(_exactly(whole, decimals) * _SUFFIXES[suffix])


def read_amount(text: str) -> Amount | None:
    """Return the number, percentage or keyword (such as "all") in English `text`, or None."""
    typed = plain(text)
    if match := _PERCENTAGE.fullmatch(typed):
        share = _exactly(*match.groups(default="")) / 100
        return (share or 0) if share <= 1 else None
    return _WORDS.get(typed) or read_number(typed)


def parse_amount(
    text: str, locale: Locale, *, zero: bool = False, field: str | None = None
) -> Amount:
    """Parse an amount in the locale's language or English, or raise `Declined`. `zero` allows 0."""
    amount = read_amount(in_english(text, locale))
    if amount is None:
        words = {unaccented(locale.text(word)): meant for word, meant in _OWN_WORDS.items()}
        amount = words.get(unaccented(text))
    if amount is None or (amount == 0 and not zero):
        raise Declined(
            "{typed} is not an amount of chips. Use a whole number above zero, "
            "for example 250, 1,000 or 1.5k, a share up to 100%, or min, max, half or all.",
            typed=quoted(text.strip()),
            field=field,
        )
    return amount


@cache
def _amount_patterns(locale: Locale) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Return the locale's regexes for a number with grouped digits, and for "chips" after one."""
    # Chats and keyboards turn one no-break space into the other.
    mark = NO_BREAK_SPACES if locale.group_mark.isspace() else re.escape(locale.group_mark)
    grouped = rf"(?<![\w.,])(?<!\d[{mark}])[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})++(?![.,{mark}]?\d)"
    units = {re.escape(locale.text(chips(n)).replace(str(n), "").strip()) for n in range(1, 12)}
    unit = rf"(?:(?<=\d)|(?<=\d[km]))\s++(?:{'|'.join(sorted(units))})\b"
    return re.compile(grouped), re.compile(unit, re.IGNORECASE)


def _exactly(whole: str, decimals: str) -> Fraction:
    return Fraction(int(re.sub(r"\D", "", whole) + decimals), 10 ** len(decimals))
