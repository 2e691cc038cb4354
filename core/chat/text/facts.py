"""Small turns of phrase that many messages share."""

from collections.abc import Sequence
from difflib import get_close_matches

from core.chat.message import Mention
from core.chat.text import terms
from core.chat.text.catalogue import Fact, Phrase, Plural
from core.chat.text.locale import ENGLISH
from core.game.refusals import Refusal
from core.game.seats import is_bot, parse_bot_id

_QUOTED_LETTERS = 40


class Declined(Refusal):
    """A refusal that the chat itself decides on, and so comes with its words."""

    def __init__(self, what: str | Phrase, /, *, field: str | None = None, **facts: Fact) -> None:
        self.phrase = Phrase(what, **facts) if isinstance(what, str) else what
        self.field = field

    def __str__(self) -> str:
        """For the command line, which speaks English."""
        return "".join(span for span in ENGLISH.line(self.phrase) if isinstance(span, str))


def name_of(player: str) -> Fact:
    if not is_bot(player):
        return Mention(player)
    strategy, number = parse_bot_id(player)
    return ["🤖 ", Phrase("{kind} bot {number}", kind=terms.STRATEGIES[strategy], number=number)]


def chips(number: int) -> Phrase:
    return Plural("{n} chip", "{n} chips", number)


def rounds(number: int) -> Phrase:
    return Plural("{n} round", "{n} rounds", number)


def days(number: int) -> Phrase:
    return Plural("{n} day", "{n} days", number)


def spelled(value: object) -> str:
    """A value as an admin would type it, in any language."""
    match value:
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float():
            return str(value).removesuffix(".0")
        case tuple() | list():
            return ", ".join(value) or "none"
    return str(value)


def quoted(typed: str, letters: int = _QUOTED_LETTERS) -> Phrase:
    """What someone typed, short enough to repeat to them."""
    shown = "".join(letter if letter.isprintable() else " " for letter in typed[:letters])
    return Phrase("“{words}”", words=shown + "…" * (len(typed) > letters))


def slug(typed: str) -> str:
    """The same for "Vegas Strip", "vegas_strip" and " VEGAS-STRIP"."""
    return "-".join(typed.casefold().replace("_", " ").split())


def nearest(typed: str, names: Sequence[str]) -> str | None:
    return next(iter(get_close_matches(typed[:_QUOTED_LETTERS].casefold(), names, n=1)), None)
