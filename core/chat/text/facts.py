"""Builders of common placeholder values: a player's name, a count, a rule's value, a quotation."""

import math
from collections.abc import Sequence
from fractions import Fraction

from core.chat.message import Mention, Moment
from core.chat.text import terms
from core.chat.text.catalogue import Fact, Listed, Phrase, Plural, Several, Term
from core.chat.text.locale import ENGLISH, Locale
from core.chat.text.typed_text import isolated
from core.game.seats import is_bot, parse_bot_id

_QUOTED_LETTERS = 40


def name_of(player: str) -> Fact:
    if not is_bot(player):
        return Mention(player)
    strategy, number = parse_bot_id(player)
    return ["🤖 ", Phrase("{kind} bot {number}", kind=terms.STRATEGIES[strategy], number=number)]


def chips(number: int) -> Phrase:
    return Plural("{n} chip", "{n} chips", number)


def rounds(number: int) -> Phrase:
    return Plural("{n} round", "{n} rounds", number)


def hands(number: int) -> Phrase:
    return Plural("{n} hand", "{n} hands", number)


def some_of(names: Sequence[Fact], most: int) -> Listed:
    """List the first `most` names and then "N others". A single extra name is listed instead."""
    if (others := len(names) - most) > 1:
        return Listed([*names[:most], Several("{n} others", others)], "and")
    return Listed(names, "and")


def days(number: int) -> Phrase:
    return Plural("{n} day", "{n} days", number)


def labelled(name: Fact, value: Fact) -> Phrase:
    """Return "name: value" as a translatable phrase, since French puts a space before the colon."""
    return Phrase("{name}: {value}", name=name, value=value)


def odds(pays: Fraction | int) -> str:
    return f"{pays.numerator}:{pays.denominator}"


def spelled(value: object, locale: Locale = ENGLISH) -> str:
    """Format a rule's or setting's value as an admin would type it. Keywords are not translated."""
    match value:
        case bool():
            return locale.text(Term("value", "yes") if value else Term("value", "no"))
        case int():
            return locale.text(value)
        case float():
            return str(value).removesuffix(".0").replace(".", locale.decimal_mark)
        case tuple() | list():
            return ", ".join(value) or "none"
    return str(value) or "none"


def quoted(typed: str, letters: int = _QUOTED_LETTERS) -> Phrase:
    """Return typed text in quotation marks, made safe to show and cut to `letters` characters."""
    return Phrase("“{words}”", words=isolated(typed[:letters]) + "…" * (len(typed) > letters))


def ban_end_words(until: float) -> Phrase:
    if until == math.inf:
        return Phrase("The ban has no end.")
    return Phrase("The ban ends {when}.", when=Moment(until))
