"""Parses durations that people type, in English or their own language: 30m, 1d 12h, 7 Tage."""

import math
import re
from collections.abc import Collection, Sequence
from datetime import timedelta
from functools import cache
from itertools import takewhile
from typing import Literal

from babel.dates import format_timedelta
from babel.units import format_unit

from core.chat.text.catalogue import Listed, Term
from core.chat.text.locale import ENGLISH, Locale
from core.chat.text.typed_text import unaccented
from core.house.model.calendar import DAY_SECONDS, HOUR_SECONDS

Unit = Literal["second", "minute", "hour", "day", "week", "month", "year"]

_SECONDS: dict[Unit, int] = {
    "second": 1,
    "minute": 60,
    "hour": HOUR_SECONDS,
    "day": DAY_SECONDS,
    "week": 7 * DAY_SECONDS,
    "month": 30 * DAY_SECONDS,
    "year": 365 * DAY_SECONDS,
}
_LETTERS: dict[str, Unit] = {
    "s": "second",
    "m": "minute",
    "h": "hour",
    "d": "day",
    "w": "week",
    "y": "year",
}
_ONE = Term("the words for 1 before a unit of time", "a, an, one")
_FOR = Term("the words that may lead a length of time", "for")
_PLURAL_SAMPLES = (1, 2, 5)
"""Numbers that between them take each plural form of the supported languages."""
_WIDTHS: tuple[Literal["long", "short"], ...] = ("long", "short")
_TOKEN = re.compile(r"\d+|[^\W\d_]+|[^\s,.]")
_MOST_DIGITS = 6
_MOST_WORDS = 8


def read_seconds(
    text: str, locale: Locale, units: Collection[Unit] = tuple(_SECONDS)
) -> int | None:
    """Return a typed duration in seconds, or None unless it is numbers each with one of `units`."""
    if re.search(r"\d[.,]\d", text):  # Such as 1.5h, whose parts would be read one by one.
        return None
    known_units, ones, fillers = _vocabulary(locale)
    tokens = _tokens(text)
    total, count, has_unit = 0, None, False
    for token in tokens:
        if count is not None:
            if (unit := known_units.get(token)) is None or unit not in units:
                return None
            total, count, has_unit = total + count * _SECONDS[unit], None, True
        elif token.isdecimal() and len(token) <= _MOST_DIGITS:
            count = int(token)
        elif token in ones:
            count = 1
        elif token not in fillers:
            return None
    return total if has_unit and count is None and tokens[-1] in known_units else None


def words_in_duration(words: Sequence[str], locale: Locale) -> int:
    """Return how many leading words form a duration written in digits, or 0.

    Digits are required so that text such as "a second account" is not taken for a duration.
    """
    is_led = unaccented(words[0]) in _leading_words(locale)
    if not "".join(words[is_led:])[:1].isdecimal():
        return 0
    _, ones, _ = _vocabulary(locale)
    in_digits = takewhile(lambda word: unaccented(word) not in ones, words[:_MOST_WORDS])
    lengths = range(1, len(list(in_digits)) + 1)
    is_duration = {n: read_seconds(" ".join(words[:n]), locale) is not None for n in lengths}
    return max(filter(is_duration.get, lengths), default=0)


def duration_at_either_end(text: str, locale: Locale, units: Collection[Unit]) -> str:
    """Return the one or two words at either end of `text` that form a duration, or ""."""
    words = text.split()
    for end in map(" ".join, (words[:1], words[:2], words[-1:], words[-2:])):
        if read_seconds(re.sub(r"[^\w ]", "", end), locale, units):
            return end
    return ""


def _leading_words(locale: Locale) -> set[str]:
    return {word for language in (locale, ENGLISH) for word in _tokens(language.text(_FOR))}


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(unaccented(text))


@cache
def _vocabulary(locale: Locale) -> tuple[dict[str, Unit], set[str], set[str]]:
    """Return the units by name, the words for 1, and the filler words such as "in" and "and".

    The unit names come from Babel, which also formats the durations that Upcard shows. If a word
    means different things in English and in the locale, English wins.
    """
    units: dict[str, Unit] = {}
    ones, fillers = set[str](), _leading_words(locale)
    for language in locale, ENGLISH:
        ones.update(_tokens(language.text(_ONE)))
        fillers.update(_tokens(language.text(Listed(["", ""], "and"))))
        for unit in _SECONDS:
            for sample in _samples(unit, language.conventions):
                *before, _, name = _tokens(sample)
                units[name] = unit
                fillers.update(before)
    return units | _LETTERS, ones, fillers


def _samples(unit: Unit, conventions: str) -> list[str]:
    """Return sample durations, such as "2 Tage" and "in 2 Tagen", in each plural form and width."""
    samples = []
    for count in _PLURAL_SAMPLES:
        length = timedelta(seconds=count * _SECONDS[unit])
        for width in _WIDTHS:
            samples.append(format_unit(count, f"duration-{unit}", width, locale=conventions))
            samples.append(format_timedelta(length, unit, math.inf, True, width, conventions))
    return samples
