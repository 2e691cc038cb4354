"""What the bot says, in a form that every chat can draw.

There is no markup here. Every `str` is literal text, whoever wrote it, and an adapter escapes it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from core.game.cards import Card
from core.house.place import Place


@dataclass(slots=True)
class Bold:
    text: str


@dataclass(slots=True)
class Code:
    text: str


@dataclass(slots=True)
class Usage:
    """A command to type, without its slash and name: `Usage("bet 100")`."""

    text: str
    admin: bool = False
    is_brief: bool = False
    """In a list of commands, it is written as `text` alone unless it can be clicked."""


@dataclass(slots=True)
class Mention:
    id: str
    kind: Literal["person", "role", "channel"] = "person"


@dataclass(slots=True)
class Cards:
    cards: Sequence[Card | None]
    """None is a card that lies face down."""


@dataclass(slots=True)
class Moment:
    """A Unix time that ends a phrase: "in 24 seconds", "at 12:00:24", "on 3 May at 12:00"."""

    time: float
    style: Literal["countdown", "date"] = "date"


@dataclass(slots=True)
class Link:
    """Leads to a message that the bot posted."""

    text: str
    place: Place
    message_id: str


Span = str | Bold | Code | Usage | Mention | Cards | Moment | Link
Line = Sequence[Span]
"""Spans, joined with nothing between them. Always a list or a tuple, never a bare string."""


@dataclass(slots=True)
class Text:
    lines: Sequence[Line]
    heading: str = ""


@dataclass(slots=True)
class Note:
    """Small print."""

    lines: Sequence[Line]


@dataclass(slots=True)
class Rows:
    """Rows of cells: aligned where a chat can do that, else one line a row.

    A row that opens in `Bold` is made to stand out.
    """

    rows: Sequence[Sequence[Line]]
    heading: str = ""


@dataclass(slots=True)
class Preformatted:
    text: str


Block = Text | Note | Rows | Preformatted


@dataclass(slots=True)
class Button:
    id: str
    label: str
    style: Literal["plain", "primary", "danger"] = "plain"
    key: str = ""
    """What presses it in a chat that has only a keyboard."""


@dataclass(slots=True)
class Choice:
    value: str
    label: str


@dataclass(slots=True)
class Menu:
    """One choice out of at most 25. It comes back as the value named "choice"."""

    id: str
    placeholder: str
    choices: Sequence[Choice]


@dataclass(slots=True)
class Attachment:
    name: str
    content: bytes
    description: str

    @property
    def is_picture(self) -> bool:
        return self.name.endswith(".png")


@dataclass(slots=True)
class Message:
    """It makes sense without its attachment, which a chat may be unable to send."""

    blocks: Sequence[Block]
    title: str = ""
    summary: Line = ()
    """One line for notifications and screen readers, where the blocks would read badly."""
    controls: Sequence[Sequence[Button] | Menu] = ()
    """At most five rows, each a menu or up to five buttons."""
    attachment: Attachment | None = None
    notify: Sequence[str] = ()
    """The only people whom a mention may ping."""
    locale: str = "en"
    """The language that it is in, for the few words that an adapter adds, as to a `Moment`."""
    identifies_people: bool = False
    """It is a record, in which nobody may be taken for someone else with the same nickname."""


def say(*spans: Span) -> Message:
    """A message of one line."""
    return Message([Text([spans])])


def joined(spans: Sequence[Span], separator: str = ", ") -> list[Span]:
    return [part for span in spans for part in (separator, span)][1:]


def row_as_line(cells: Sequence[Line]) -> Line:
    """For a chat that cannot align columns."""
    return [span for cell in filter(any, cells) for span in ("\N{EN SPACE}", *cell)][1:]


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def people_in(message: Message) -> set[str]:
    return {
        span.id
        for line in _lines(message)
        for span in line
        if type(span) is Mention and span.kind == "person"
    }


def _lines(message: Message) -> Iterator[Line]:
    for block in message.blocks:
        if isinstance(block, Text | Note):
            yield from block.lines
        elif isinstance(block, Rows):
            for row in block.rows:
                yield from row
