"""Reads a command's option that is a whole number within limits."""

from core.chat.dispatch.call import Call
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted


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
