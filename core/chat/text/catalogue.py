"""Translatable texts, and the values ("facts") for their placeholders. A `Locale` renders them.

A text is written in English where it is used, as a whole sentence with named placeholders:

    Phrase("{player} wins <b>{amount}</b>", player=Mention(person), amount=1500)

`bot.translations` finds it there, so it must be one literal. Facts are never read as markup.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from gettext import NullTranslations
from typing import Literal, Self

from core.chat.message import Span


class Phrase:
    """A translatable English text with values for its placeholders. A `Locale` renders it."""

    def __init__(self, english: str, /, **facts: "Fact") -> None:
        self.english = english
        self.facts = facts

    def given(self, **facts: "Fact") -> Self:
        """Return a copy with more placeholder values, to fill in a phrase that is a constant."""
        phrase = copy(self)
        phrase.facts = self.facts | facts
        return phrase

    def look_up(self, translations: NullTranslations) -> str:
        return translations.gettext(self.english)


class Plural(Phrase):
    """A phrase with a singular and a plural form, chosen by the number `{n}`."""

    def __init__(self, one: str, other: str, n: int, /, **facts: "Fact") -> None:
        super().__init__(one, n=n, **facts)
        self._other, self._n = other, n

    def look_up(self, translations: NullTranslations) -> str:
        return translations.ngettext(self.english, self._other, self._n)


class Several(Plural):
    """A `Plural` with one English form, since `{n}` is never 1. Translations may have several."""

    def __init__(self, english: str, n: int, /, **facts: "Fact") -> None:
        super().__init__(english, english, n, **facts)


class Term(Phrase):
    """A short phrase with a gettext context, `kind`, for words that translate in several ways."""

    def __init__(self, kind: str, english: str, /, **facts: "Fact") -> None:
        super().__init__(english, **facts)
        self._kind = kind

    def look_up(self, translations: NullTranslations) -> str:
        return translations.pgettext(self._kind, self.english)


@dataclass(slots=True)
class Listed:
    """Items to render as a list in the reader's language, such as "a, b and c"."""

    items: Sequence["Fact"]
    last: Literal["and", "or", ","] = ","
    """The conjunction before the last item, or "," for a plain comma-separated list."""


@dataclass(slots=True)
class Rounded:
    value: float
    places: int


@dataclass(slots=True)
class Signed:
    """A number to render with its sign: +5, −5 or ±0."""

    value: float
    places: int = 0


@dataclass(slots=True)
class Percent:
    share: float
    places: int = 0


Figure = int | Rounded | Signed | Percent
Fact = Span | Figure | Phrase | Listed | Sequence["Fact"]
"""Anything that can fill a placeholder, or stand as a line of a message."""
"""Any value that can fill a placeholder. An `int` gets digit grouping, so pass an id as a `str`."""
