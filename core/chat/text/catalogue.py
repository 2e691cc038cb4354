"""Texts that can be translated, and the facts that fill them in. A `Locale` words them.

A text is written in English where it is used, as a whole sentence with named placeholders:

    Phrase("{player} wins <b>{amount}</b>", player=Mention(person), amount=1500)

Babel finds it there, so it must be one literal. Facts are never read as a text's markup.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from gettext import NullTranslations
from typing import Literal, Self

from core.chat.message import Span


class Phrase:
    def __init__(self, english: str, /, **facts: "Fact") -> None:
        self.english = english
        self.facts = facts

    def given(self, **facts: "Fact") -> Self:
        """For a phrase that waits in a table for its facts."""
        phrase = copy(self)
        phrase.facts = self.facts | facts
        return phrase

    def look_up(self, translations: NullTranslations) -> str:
        return translations.gettext(self.english)


class Plural(Phrase):
    """Its form depends on the number `{n}`."""

    def __init__(self, one: str, other: str, n: int, /, **facts: "Fact") -> None:
        super().__init__(one, n=n, **facts)
        self._other, self._n = other, n

    def look_up(self, translations: NullTranslations) -> str:
        return translations.ngettext(self.english, self._other, self._n)


class Several(Plural):
    """`{n}` is never 1, so English needs one form. Other languages still tell 2 from 5."""

    def __init__(self, english: str, n: int, /, **facts: "Fact") -> None:
        super().__init__(english, english, n, **facts)


class Term(Phrase):
    """A word or two, whose translation depends on the kind of thing that it names."""

    def __init__(self, kind: str, english: str, /, **facts: "Fact") -> None:
        super().__init__(english, **facts)
        self._kind = kind

    def look_up(self, translations: NullTranslations) -> str:
        return translations.pgettext(self._kind, self.english)


@dataclass(slots=True)
class Listed:
    items: Sequence["Fact"]
    last: Literal["and", "or", ","] = ","
    """What comes before the last item."""


@dataclass(slots=True)
class Rounded:
    value: float
    places: int


@dataclass(slots=True)
class Signed:
    value: float
    places: int = 0


@dataclass(slots=True)
class Percent:
    share: float
    places: int = 0


Figure = int | Rounded | Signed | Percent
Fact = Span | Figure | Phrase | Listed | Sequence["Fact"]
"""An `int` gets its digits grouped, so a round's number goes as a `str`."""
