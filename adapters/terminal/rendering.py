"""Renders the chat's messages as styled lines for the terminal.

No text is parsed as markup, and control characters such as escapes are replaced with spaces.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest

from rich.text import Text

from adapters.terminal.keys import Key, keys_of
from core.chat import message as neutral
from core.chat.message import Block, Line, Menu, Message, Moment, Span
from core.chat.text.amounts import NO_BREAK_SPACES
from core.chat.text.catalogue import Phrase
from core.chat.text.locale import ENGLISH, Locale
from core.game.cards import Card

_SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
_KEY_STYLES = {"plain": "bold", "primary": "bold green", "danger": "bold red"}
_GAP = "  "
_IN_ASCII = str.maketrans(
    dict(zip("♠♥♦♣▒▶↳·−–✓≈✗“”’", 'SHDC#>+|--+~x""\'', strict=True))
    | {"→": "->", "…": "...", "±": "", "🤖": "*", "🟢": "+", "🔴": "-", "⚪": "=", "🎉": "*"}
    | {"•": "-", "✅": "+", "❌": "x", "🏅": "*"}
)


@dataclass
class Renderer:
    """Renders messages for a given width, character set and locale. Countdowns run from `now`."""

    now: float
    width: int
    is_ascii: bool = False
    locale: Locale = ENGLISH

    def message(self, message: Message) -> list[Text]:
        """Render all of a message but its title: blocks, controls, then notes, spaced apart."""
        notes = [block for block in message.blocks if isinstance(block, neutral.Note)]
        parts = [list(self._block(block)) for block in message.blocks if block not in notes]
        parts.append(list(self._controls(message)))
        parts.append([line for note in notes for line in self._block(note)])
        return [line for part in parts if part for line in (Text(), *part)][1:]

    def line(self, line: Line) -> Text:
        return Text().join(self._span(span) for span in line)

    def literal(self, text: str, style: str = "") -> Text:
        text = "".join(letter if _is_safe(letter) else " " for letter in text)
        return Text(text.translate(_IN_ASCII) if self.is_ascii else text, style)

    def _block(self, block: Block) -> Iterator[Text]:
        if isinstance(block, neutral.Text | neutral.Rows) and block.heading:
            yield self.literal(block.heading, "bold underline")
        match block:
            case neutral.Text():
                yield from map(self.line, block.lines)
            case neutral.Note():
                yield from (Text.assemble(self.line(line), style="dim") for line in block.lines)
            case neutral.Rows():
                yield from self._rows([[self.line(cell) for cell in row] for row in block.rows])
            case neutral.Preformatted():
                yield from map(self.literal, block.text.splitlines())

    def _rows(self, rows: Sequence[Sequence[Text]]) -> Iterator[Text]:
        """Render rows in aligned columns. Cells that do not fit wrap onto an indented line."""
        columns = zip_longest(*rows, fillvalue=Text())
        widths = [max(cell.cell_len for cell in column) for column in columns]
        for row in rows:
            cells = [
                cell + " " * (width - cell.cell_len)
                for cell, width in zip(row, widths, strict=False)
                if width
            ]
            lines = self._flow(cells, indent=2 * _GAP)
            if len(lines) > 1 and not all(row[1:-1]):  # Empty cells are not worth a second line.
                lines = self._flow([cell for cell in row if cell], indent=2 * _GAP)
            yield from lines

    def _controls(self, message: Message) -> Iterator[Text]:
        for row, keys in zip(message.controls, keys_of(message), strict=True):
            if isinstance(row, Menu):
                yield self.literal(f"{row.placeholder}:")
                yield from map(self._key, keys)
            else:
                yield from self._flow([self._key(key) for key in keys])

    def _key(self, key: Key) -> Text:
        return Text.assemble(
            (f"[{key.name}]", _KEY_STYLES[key.style]), " ", self.literal(key.label)
        )

    def _flow(self, pieces: Sequence[Text], indent: str = "") -> list[Text]:
        """Lay pieces side by side, wrapping at the width but never inside a piece."""
        lines = list(pieces[:1])
        for piece in pieces[1:]:
            used = lines[-1].cell_len + len(_GAP) + Text(piece.plain.rstrip()).cell_len
            if used <= self.width:
                lines[-1] = Text.assemble(lines[-1], _GAP, piece)
            elif piece.plain.strip():
                lines.append(Text.assemble(indent, piece))
        for line in lines:
            line.rstrip()
        return lines

    def _span(self, span: Span) -> Text:
        match span:
            case str():
                return self.literal(span)
            case neutral.Bold():
                return self.literal(span.text, "bold")
            case neutral.Code():
                return self.literal(span.text, "cyan")
            case neutral.Usage():
                return self.literal(f"`{'admin ' * span.admin}{span.text}`", "cyan")
            case neutral.Mention():
                return self.literal(f"{'#' if span.kind == 'channel' else '@'}{span.id}", "yellow")
            case neutral.Cards():
                return Text(" ").join(map(self._card, span.cards))
            case neutral.Moment():
                return self.literal(self._moment(span))
            case neutral.Link():
                return self.literal(span.text)
            case neutral.WebAddress():
                return self.literal(span.url)

    def _card(self, card: Card | None) -> Text:
        if card is None:
            return self.literal("▒▒", "blue")
        face = card.rank.replace("T", "10") + _SUITS[card.suit]
        return self.literal(face, "bold red" if card.is_red else "bold")

    def _moment(self, moment: Moment) -> str:
        locale = self.locale
        if moment.style == "date":
            local = datetime.fromtimestamp(moment.time)
            date = Phrase("{day} at {time}", day=locale.day(local), time=local.strftime("%H:%M"))
            return locale.text("on {date}", date=date)
        seconds = math.ceil(moment.time - self.now)
        return locale.wait(seconds) if seconds > 0 else locale.text("now")


def _is_safe(letter: str) -> bool:
    """True if a character is printable, or is a no-break space, as in the amount 10 500."""
    return letter.isprintable() or letter in NO_BREAK_SPACES
