"""Lengths of time as people type them: 30m, 2 hours, 1d 12h."""

import re
from collections.abc import Collection

from core.chat.text.typed_text import plain
from core.house.servers.calendar import DAY_SECONDS

_UNITS = {  # Each with its short forms. Any but a single letter may end in s.
    "second": (1, ("s", "sec")),
    "minute": (60, ("m", "min")),
    "hour": (3600, ("h", "hr")),
    "day": (DAY_SECONDS, ("d",)),
    "week": (7 * DAY_SECONDS, ("w",)),
    "month": (30 * DAY_SECONDS, ()),
    "year": (365 * DAY_SECONDS, ("y",)),
}
_PART = re.compile(r"(\d{1,6}) ?([a-z]+),? ?(?:and )?", re.ASCII)


def read_seconds(text: str, units: Collection[str] = tuple(_UNITS)) -> int | None:
    """None unless each number has one of those units."""
    typed, total = plain(text), 0
    if not typed or _PART.sub("", typed):
        return None
    for number, word in _PART.findall(typed):
        name = word.removesuffix("s") if len(word) > 2 else word
        unit = next((unit for unit in units if name in (unit, *_UNITS[unit][1])), None)
        if unit is None:
            return None
        total += int(number) * _UNITS[unit][0]
    return total
