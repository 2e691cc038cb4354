"""Finds where an amount ends in a typed line, given that an amount may contain spaces."""

import re
from collections.abc import Sequence

from core.chat.text.amounts import read_amount, read_number
from core.chat.text.typed_text import plain

_MOST_WORDS = 8
_MORE_DIGITS = re.compile(r"(?:(?:0\d*+|\d{3})(?:[,.'_]\d++)*+|[.,] ?\d++)[km]?[^\w\s]*+(?: |$)")
_MULTIPLIER = re.compile(
    r"""\(? (?: (?: and | a | of | half | quarter ) \ ){0,3}
        (?: % | [十百千万萬亿億만억] | (?: тыс | тыщ | лям | млн | млрд | миллион | миллиард ) \w*+
          | (?: [kmbgt] | kk | mm | [mbt]l?n | mio | mrd | cr | pct | per \ ? cent | dozen
                  | millones | mi | millón | millier | milh (?: ão | ões )
                  | tausend | tsd | [км]к?
                  | hundred | thou (?: sand )? | grand | lakh | lac | crore
                  | (?: m | b | tr | quadr ) ill? (?: i?on | iard )? (?: en? )? )
                (?: '?s )? (?! [-'.&/]? \w ) )""",
    re.VERBOSE,
)


def longest_amount(words: Sequence[str]) -> int:
    """Return the largest number of leading words that can be read as one amount, or 0."""
    return max(_amount_lengths(words), default=0)


def surest_amount(words: Sequence[str], *, before_text: bool = False) -> int:
    """Return how many leading words must belong to one amount: 2 for "1 000", 1 for "10 500".

    With `before_text`, free text follows, so a word such as "chips" is left to that text.
    """
    taken = 0
    for length in _amount_lengths(words):
        last = words[length - 1]
        is_stranded = read_amount(last) is None
        is_unit = length == taken + 1 and not before_text
        if not taken or (is_stranded and (last[0].isdecimal() or is_unit)):
            taken = length
    return taken


def could_be_one(first: str, second: str) -> bool:
    """True if two adjacent amounts might be one number with a space in it, such as "10 500".

    Someone who writes "1,000" does not also group digits with spaces.
    """
    return not re.search("[,_']", plain(first)) and read_number(f"{first} {second}") is not None


def could_go_on(amount: str, text: str) -> bool:
    """True if the free text after an amount starts as if it continued the amount, as in "5 mil"."""
    rest, is_number = plain(text), read_number(amount) is not None
    return bool(_MULTIPLIER.match(rest) or (is_number and _MORE_DIGITS.match(rest)))


def _amount_lengths(words: Sequence[str]) -> list[int]:
    lengths = range(1, min(len(words), _MOST_WORDS) + 1)
    return [n for n in lengths if read_amount(" ".join(words[:n])) is not None]
