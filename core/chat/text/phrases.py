"""Small turns of phrase that many messages share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from core.chat.message import Line, Mention, Span
from core.game.refusals import Refusal
from core.game.seats import is_bot, parse_bot_id

_QUOTED_LETTERS = 40


class Declined(Refusal):
    """A refusal that the chat itself decides on, and so comes with its words."""

    def __init__(self, *spans: Span, field: str | None = None) -> None:
        super().__init__("".join(span for span in spans if isinstance(span, str)))
        self.line: Line = spans
        self.field = field


def name_of(player: str) -> Span:
    if not is_bot(player):
        return Mention(player)
    strategy, number = parse_bot_id(player)
    return f"🤖 {strategy.capitalize()} bot {number}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def chips(number: int) -> str:
    return count(number, "chip")


def signed(number: float, places: int = 0) -> str:
    if round(number, places) == 0:
        return f"±{0:.{places}f}"
    return f"{number:+,.{places}f}".replace("-", "−")


def listed(words: Iterable[str], conjunction: str = "or") -> str:
    *others, last = words
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def spelled(value: object) -> str:
    """A value as an admin would type it."""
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


def quoted(typed: str, letters: int = _QUOTED_LETTERS) -> str:
    """What someone typed, short enough to repeat to them."""
    line = "".join(letter if letter.isprintable() else " " for letter in typed[:letters])
    return f"“{line}{'…' if len(typed) > letters else ''}”"


def slug(typed: str) -> str:
    """The same for "Vegas Strip", "vegas_strip" and " VEGAS-STRIP"."""
    return "-".join(typed.casefold().replace("_", " ").split())


def nearest(typed: str, names: Sequence[str]) -> str | None:
    return next(iter(get_close_matches(typed[:_QUOTED_LETTERS].casefold(), names, n=1)), None)
