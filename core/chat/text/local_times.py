"""Parses a time that people type, in English or their own language: fri 20:00, morgen 8:30."""

import re
from datetime import datetime, time, timedelta
from functools import cache
from typing import Literal, NamedTuple

from babel.dates import get_day_names

from core.chat.text.catalogue import Term
from core.chat.text.locale import ENGLISH, Locale
from core.chat.text.typed_text import unaccented
from core.house.model.calendar import local_time, moment_of

Day = int | Literal["today", "tomorrow", "any"]
"""A weekday, from 0 for Monday, or a day that is told by the present one."""

_TODAY = Term("the words for today before a time", "today, tonight")
_TOMORROW = Term("the words for tomorrow before a time", "tomorrow")
_FILLERS = Term("the small words around a weekday and a time", "on, at")
_NEXT = Term("the words for next around a weekday", "next")
_EVERY = Term("the words for every before a weekday", "every")
_CLOCK = re.compile(
    r"(?<!\d)(?P<hour>\d{1,2})(?:[:.h]?(?P<minute>\d\d)|(?P<sharp>h\b))?(?!\d)"
    r" ?(?:(?P<half>[ap])\.?m\b)?"
)
_WORD = re.compile(r"\w+")
_LETTERS_COMPARED = 4
"""The letters that tell a weekday, so that "thurs" and Russian's case endings are read too."""


class TypedTime(NamedTuple):
    day: Day
    clock: time
    is_next: bool = False
    """True if it was typed as in "next Friday", which on a Friday does not mean today."""
    is_every: bool = False
    """True if it was typed as in "every Friday"."""

    def first_after(self, earliest: float, now: float, zone: str) -> datetime | None:
        """Return the first such local time from `earliest` on, or None if it has passed."""
        today = local_time(now, zone).date()
        skips_today = self.is_next and isinstance(self.day, int)
        for days_ahead in range(skips_today, 8):
            local = datetime.combine(today + timedelta(days_ahead), self.clock)
            names = "any", local.weekday(), {0: "today", 1: "tomorrow"}.get(days_ahead)
            if self.day in names and moment_of(local, zone) >= earliest:
                return local
        return None


def read_time(text: str, locale: Locale) -> TypedTime | None:
    """Return a typed time of day with any day before or after it, or None if it is not one."""
    typed = unaccented(text)
    if not (match := _CLOCK.search(typed)) or (clock := _clock(match)) is None:
        return None
    days, fillers = _vocabulary(locale)
    words = set(_WORD.findall(f"{typed[: match.start()]} {typed[match.end() :]}"))
    nexts, everys = (words & _said_for(term, locale) for term in (_NEXT, _EVERY))
    words -= fillers | nexts | everys
    named = {days.get(word, days.get(word[:_LETTERS_COMPARED])) for word in words}
    day = named.pop() if named else "any"
    return None if named or day is None else TypedTime(day, clock, bool(nexts), bool(everys))


def _clock(match: re.Match[str]) -> time | None:
    hour, minute, half = int(match["hour"]), int(match["minute"] or 0), match["half"]
    if 1 <= hour <= 12 and half:
        hour = hour % 12 + 12 * (half == "p")
    elif 1 <= hour <= 12 and not (match["minute"] or match["sharp"]):
        return None  # A bare 8 may be in the morning or in the evening.
    return time(hour, minute) if hour < 24 and minute < 60 else None


@cache
def _vocabulary(locale: Locale) -> tuple[dict[str, Day], set[str]]:
    """Return the days by name, and the filler words. In a clash, the person's language wins."""
    days: dict[str, Day] = {}
    fillers = _said_for(_FILLERS, locale)
    for language in ENGLISH, locale:
        days |= dict.fromkeys(_words(language.text(_TODAY)), "today")
        days |= dict.fromkeys(_words(language.text(_TOMORROW)), "tomorrow")
        for width in "abbreviated", "wide":
            for weekday, name in get_day_names(width, locale=language.conventions).items():
                first, *others = _words(name)  # Portuguese has "sexta-feira".
                days[first[:_LETTERS_COMPARED]] = weekday
                fillers.update(others)
    return days, fillers


def _said_for(term: Term, locale: Locale) -> set[str]:
    """Return the words that a term lists, in English and in the person's language."""
    return {word for language in (ENGLISH, locale) for word in _words(language.text(term))}


def _words(text: str) -> list[str]:
    return _WORD.findall(unaccented(text))
