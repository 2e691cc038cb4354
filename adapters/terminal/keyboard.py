"""The `Keyboard` protocol for reading lines, and its implementation for piped input.

The interactive implementation is in `prompt`, so that piped input need not load prompt_toolkit.
"""

import asyncio
import threading
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from typing import IO, Protocol

from adapters.terminal.screen import Screen
from core.chat.files.rules_file import MAX_BYTES

PROMPT = "> "
LONGEST_LINE = MAX_BYTES + 1
"""The length at which an input line is cut off.

It exceeds every limit on input, so a line that was cut off is still refused as too long.
"""
_ECHOED_LETTERS = 200


class Keyboard(Protocol):
    async def read(self, prompt: str = PROMPT) -> str:
        """Return the next line. Raise `EOFError` at the end of the input."""

    def aside(self) -> AbstractAsyncContextManager[None]:
        """Return a context in which printing does not disturb a line that is being typed."""


class Pipe:
    """A `Keyboard` that reads from a pipe or a file.

    It echoes each line, so that the transcript reads like a game at the prompt.
    """

    def __init__(self, file: IO[str], screen: Screen) -> None:
        self._file = file
        self._screen = screen

    async def read(self, prompt: str = PROMPT) -> str:
        arrival: Future[str] = Future()
        arrival.set_running_or_notify_cancel()
        # Not a pool's thread, which would hold up the exit for as long as the pipe is silent.
        threading.Thread(target=lambda: arrival.set_result(self._next()), daemon=True).start()
        if not (line := await asyncio.wrap_future(arrival)):
            raise EOFError
        line = line.replace("\N{BYTE ORDER MARK}", "").strip()
        if line or prompt != PROMPT:
            self._screen.write((prompt + line[:_ECHOED_LETTERS]).rstrip())
        return line

    def aside(self) -> AbstractAsyncContextManager[None]:
        return nullcontext()

    def _next(self) -> str:
        with suppress(OSError):
            line = rest = self._file.readline(LONGEST_LINE)
            while rest and not rest.endswith("\n"):
                rest = self._file.readline(LONGEST_LINE)
            return line
        return ""
