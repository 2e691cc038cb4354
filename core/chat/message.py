"""The bot's messages, in a platform-neutral form that each adapter renders.

There is no markup here. Every `str` is literal text, whoever wrote it, and an adapter escapes it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

from core.game.cards import Card
from core.house.model.place import Place


@dataclass(slots=True)
class Bold:
    text: str


@dataclass(slots=True)
class Code:
    text: str


@dataclass(slots=True)
class Usage:
    """A command for the reader to type, without its slash and name: `Usage("bet 100")`."""

    text: str
    admin: bool = False
    is_brief: bool = False
    """True to render only `text`, without the slash and name, unless the command is clickable."""
    is_for_here: bool = True
    """False if the command is for another channel, so that no button here should offer it."""


@dataclass(slots=True)
class Mention:
    id: str
    kind: Literal["person", "role", "channel"] = "person"


@dataclass(slots=True)
class Cards:
    cards: Sequence[Card | None]
    """The cards to show. None stands for a face-down card."""


@dataclass(slots=True)
class Moment:
    """A Unix time that is rendered to end a phrase, as "in 24 seconds" or "on 3 May at 12:00"."""

    time: float
    style: Literal["countdown", "date"] = "date"


@dataclass(slots=True)
class Link:
    """A link to a message that the bot posted."""

    text: str
    place: Place
    message_id: str


@dataclass(slots=True)
class WebAddress:
    """A URL of the bot's own making, shown in full. A URL in a `str` never becomes a link."""

    url: str


Span = str | Bold | Code | Usage | Mention | Cards | Moment | Link | WebAddress
Line = Sequence[Span]
"""One line of a message: spans with nothing between them. A list or a tuple, never a string."""


@dataclass(slots=True)
class Text:
    lines: Sequence[Line]
    heading: str = ""


@dataclass(slots=True)
class Note:
    """A block of secondary text, rendered as small print."""

    lines: Sequence[Line]


@dataclass(slots=True)
class Rows:
    """A block of tabular data: aligned in columns where a platform can, or else one line per row.

    A row that starts with a `Bold` span is highlighted.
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
    """The key that presses the button on a keyboard-only platform, such as the terminal."""


@dataclass(slots=True)
class Choice:
    """One entry of a menu, a form's choice field or a list of completions."""

    value: str
    label: str


@dataclass(slots=True)
class Menu:
    """A drop-down of at most 25 choices. The selection is submitted as the value named "choice"."""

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


Tone = Literal["plain", "betting", "playing", "over", "won", "big win", "lost", "even", "closed"]
"""What a message is about, for a platform that can give it a colour.

A table's is its phase. A result is "over" at a table that several share, and else says how it went.
"""


@dataclass(slots=True)
class Message:
    """A message from the bot. It must make sense even if its attachment cannot be sent."""

    blocks: Sequence[Block]
    title: str = ""
    summarize: Callable[[], Line] | None = field(default=None, compare=False, repr=False)
    """Writes one line for notifications and screen readers, where the blocks would read badly.

    It is a function because only some platforms use the line, which is costly to write.
    """
    controls: Sequence[Sequence[Button] | Menu] = ()
    """The message's controls: at most five rows, each a menu or up to five buttons."""
    attachment: Attachment | None = None
    notify: Sequence[str] = ()
    """The ids of the only people whom the message's mentions may ping."""
    may_notify: Sequence[str] = ()
    """The ids of people to ping only on a platform that cannot name them without a ping."""
    table: Literal["", "channel", "private"] = ""
    """Set if the message is a table, for a chat that must know which buttons are current."""
    locale: str = "en"
    """The message's language code, for the few words that an adapter adds, as to a `Moment`."""
    identifies_people: bool = False
    """True if people with the same nickname must never be confused, as in a ledger or a log."""
    tone: Tone = "plain"
    shorten: Callable[[], Self] | None = field(default=None, compare=False, repr=False)
    """Writes the message with its least needed part left out, for a platform that lacks the room.

    The result may have a `shorten` of its own.
    """
    drop_titles: Callable[[], Self] | None = field(default=None, compare=False, repr=False)
    """Writes the message without the titles that people wear, which go before anything else."""


def joined(spans: Sequence[Span], separator: str = ", ") -> list[Span]:
    return [part for span in spans for part in (separator, span)][1:]


def row_as_line(cells: Sequence[Line]) -> Line:
    """Join a row's non-empty cells into one line, for a platform that cannot align columns."""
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
