"""Reads a command's option that is a whole number within limits."""

from core.chat.dispatch.call import Call
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.text.durations import read_seconds
from core.chat.text.facts import quoted
from core.house.model.calendar import DAY_SECONDS


def days_option(call: Call, name: str, most: int) -> int:
    """Return the days in an option such as 7, 7d or 2 weeks, or 0 if the option is absent."""
    seconds = read_seconds(call.values.get(name, ""), call.locale, ("day", "week", "month", "year"))
    if seconds and (days := seconds // DAY_SECONDS) <= most:
        return days
    return number_option(call, name, 1, most, default=0)


def number_option(call: Call, name: str, least: int, most: int, *, default: int) -> int:
    if (typed := call.values.get(name)) is None:
        return default
    number = read_number(typed, call.locale)
    if number is None or not least <= number <= most:
        raise Declined(
            "{name} cannot be {typed}. Allowed: {values}.",
            name=name,
            typed=quoted(typed),
            values=Phrase("{least} to {most}", least=least, most=most),
        )
    return number
