"""Renders phrases, numbers, lists and times in one language."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import MAX_PREC, Decimal, localcontext
from functools import cached_property, lru_cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from typing import Literal, cast

from babel import Locale as Conventions
from babel.dates import format_date, format_timedelta
from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import format_decimal, format_percent, get_decimal_symbol, get_group_symbol

from core.chat.message import Bold, Line, Message, Span, Text
from core.chat.text.catalogue import Fact, Figure, Listed, Percent, Phrase, Rounded, Signed

_UNITS: Mapping[Literal["day", "hour", "minute"], int] = {"day": 86400, "hour": 3600, "minute": 60}
_MARKUP = re.compile(r"<b>(?P<bold>.*?)</b>|\{(?P<fact>\w+)\}|(?P<words>.[^<{]*)", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Locale:
    """One language's translations and formats, with the methods that render text in it.

    A `str` passed as the text to render is looked up in the catalogue and read as markup. So pass
    what a person typed only as a placeholder's value.
    """

    code: str
    conventions: str
    """Babel's locale identifier, such as "en_GB", for formatting numbers, lists and dates."""
    catalogue: Path | None = None

    @cached_property
    def translations(self) -> NullTranslations:
        """The gettext catalogue, compiled in memory so that only the .po file is shipped."""
        if self.catalogue is None:
            return NullTranslations()
        compiled = BytesIO()
        with self.catalogue.open("rb") as file:
            write_mo(compiled, read_po(file))
        return GNUTranslations(BytesIO(compiled.getvalue()))

    @cached_property
    def group_mark(self) -> str:
        """The language's thousands separator, such as the comma in 1,000."""
        return get_group_symbol(self.conventions)

    @cached_property
    def decimal_mark(self) -> str:
        return get_decimal_symbol(self.conventions)

    def line(self, what: Fact, /, **facts: Fact) -> list[Span]:
        """Translate a text, fill its placeholders, and return the spans of one line."""
        spans: list[Span] = []
        self._write(Phrase(what, **facts) if isinstance(what, str) else what, spans)
        return spans

    def lines(self, facts: Iterable[Fact]) -> list[Line]:
        return [self.line([fact]) for fact in facts]

    def text(self, what: Fact, /, **facts: Fact) -> str:
        """Render a text with no mention or style as a plain string, for a label or a title."""
        if isinstance(what, str) and not facts:
            return _label(self, what)
        return _plain(self.line(what, **facts))

    def say(self, what: Fact, /, **facts: Fact) -> Message:
        """Render a text as a message of one line."""
        return Message([Text([self.line(what, **facts)])], locale=self.code)

    def translate(self, english: str) -> str:
        """Translate a markup-free text that is declared elsewhere, like a rule's description."""
        return self.translations.gettext(english)

    def day(self, day: date) -> str:
        return format_date(day, "medium", self.conventions)

    def wait(self, seconds: int) -> str:
        """Format a wait, such as "in 35 hours". Babel's own choice of unit would say one day."""
        close_enough = (
            unit
            for unit, length in _UNITS.items()
            if seconds >= 2 * length and abs(math.remainder(seconds, length)) <= seconds / 10
        )
        unit = next(close_enough, None) or "second"
        return format_timedelta(
            seconds, unit, math.inf, add_direction=True, locale=self.conventions
        )

    def _write(self, fact: Fact, spans: list[Span]) -> None:
        # Rendering a table comes through here about a hundred times, and `match` is slower.
        if isinstance(fact, str) and spans and isinstance(spans[-1], str):
            spans[-1] += fact
        elif isinstance(fact, Span):
            spans.append(fact)
        elif isinstance(fact, Phrase):
            self._fill(fact.look_up(self.translations), fact.facts, spans)
        elif isinstance(fact, Figure):
            self._write(self._figure(fact), spans)
        elif isinstance(fact, Listed):
            slots = {str(index): item for index, item in enumerate(fact.items)}
            self._fill(_list_pattern(len(slots), fact.last, self.conventions), slots, spans)
        else:
            for each in fact:
                self._write(each, spans)

    def _fill(self, pattern: str, facts: Mapping[str, Fact], spans: list[Span]) -> None:
        for bold, fact, words in _pieces(pattern):
            if bold:
                inner: list[Span] = []
                self._fill(bold, facts, inner)
                spans.append(Bold(_plain(inner)))
            else:
                self._write(facts[fact] if fact else words, spans)

    def _figure(self, number: Figure) -> str:
        match number:
            case int():
                return _decimal(number, 0, self.conventions)
            case Rounded(value, places):
                return _decimal(value, places, self.conventions)
            case Signed(value, places):
                sign = "±" if round(value, places) == 0 else "+" if value > 0 else "−"
                return sign + _decimal(abs(value), places, self.conventions)
            case Percent(share, places):
                return _percent(share, places, self.conventions)


ENGLISH = Locale("en", "en_GB")


def _plain(spans: list[Span]) -> str:
    return "".join(cast("list[str]", spans))


@lru_cache(maxsize=2048)  # Every rendering of a table writes the same few labels.
def _label(locale: Locale, english: str) -> str:
    return _plain(locale.line(english))


@lru_cache(maxsize=2048)
def _pieces(pattern: str) -> Sequence[tuple[str, str, str]]:
    return _MARKUP.findall(pattern)


@lru_cache(maxsize=64)
def _list_pattern(length: int, last: str, conventions: str) -> str:
    slots = [f"{{{index}}}" for index in range(length)]
    if last == ",":
        return ", ".join(slots)
    return format_list(slots, "or" if last == "or" else "standard", conventions)


@lru_cache(maxsize=2048)  # Every rendering of a table writes the same few amounts.
def _decimal(value: float, places: int, conventions: str) -> str:
    rounded = Decimal(value if isinstance(value, int) else f"{value:.{places}f}")
    with localcontext(prec=MAX_PREC):  # A forged record may hold a number of any length.
        return format_decimal(rounded, "#,##" + _zero(places), conventions).replace("-", "−")


def _percent(share: float, places: int, conventions: str) -> str:
    rounded = Decimal(f"{share * 100:.{places}f}") / 100
    pattern = Conventions.parse(conventions).percent_formats[None].pattern
    return format_percent(rounded, pattern.replace("0", _zero(places)), conventions).replace(
        "-", "−"
    )


def _zero(places: int) -> str:
    return f"{0:.{places}f}"
