"""Prints messages: in frames and colour on a terminal, and as plain lines in a pipe."""

import sys
from typing import IO

from rich.console import Console, Group, RenderableType
from rich.panel import Panel
from rich.text import Text

from adapters.terminal.rendering import Renderer
from core.chat.message import Message
from core.chat.text.languages import LOCALES
from core.chat.text.locale import ENGLISH, Locale
from core.house.store.context import Clock

_WIDEST_FRAME = 80
_FRAME_COLUMNS = 4


class Screen:
    def __init__(self, file: IO[str], clock: Clock) -> None:
        self._console = Console(file=file)
        self._clock = clock
        self.is_gone = False
        """True once printing has failed, as when a pipe's other end has closed."""

    def show(self, message: Message, *, is_table: bool = False) -> None:
        console, renderer = self._console, self._renderer(LOCALES[message.locale])
        title, lines = renderer.literal(message.title, "bold"), renderer.message(message)
        if not title:
            self._print(Group(*lines))
        elif console.is_terminal:
            frame = Panel(
                Group(*lines),
                title=title,
                title_align="left",
                width=renderer.width + _FRAME_COLUMNS,
                border_style="green" if is_table else "none",
            )
            self._print(frame)
        else:
            self._print(Group(Text.assemble("== ", title, " =="), *lines, Text()))

    def write(self, line: str) -> None:
        """Print one line without breaking it, so that it can be copied whole."""
        self._print(self._renderer().literal(line), is_whole=True)

    def _renderer(self, locale: Locale = ENGLISH) -> Renderer:
        console = self._console
        width = min(console.width, _WIDEST_FRAME) - _FRAME_COLUMNS
        return Renderer(
            self._clock(),
            width if console.is_terminal else sys.maxsize,
            console.options.ascii_only,
            locale,
        )

    def _print(self, renderable: RenderableType, *, is_whole: bool = False) -> None:
        try:
            self._console.print(renderable, soft_wrap=is_whole or not self._console.is_terminal)
        except (OSError, SystemExit):  # On a broken pipe rich exits, with chips still in play.
            self.is_gone = True
