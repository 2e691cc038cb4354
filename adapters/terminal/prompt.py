"""The interactive `Keyboard`, with line editing, history and completion."""

from collections.abc import Iterator
from contextlib import AbstractAsyncContextManager

from prompt_toolkit import PromptSession
from prompt_toolkit.application import in_terminal
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, DummyCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.shortcuts import CompleteStyle

from adapters.terminal.keyboard import PROMPT
from core.chat.command import ADMINS
from core.chat.commands import COMMANDS
from core.chat.views.buttons import MOVE_NAMES


class Prompt:
    def __init__(self) -> None:
        self._session = PromptSession[str](complete_style=CompleteStyle.READLINE_LIKE)

    async def read(self, prompt: str = PROMPT) -> str:
        completer = Commands() if prompt == PROMPT else DummyCompleter()
        try:
            line = await self._session.prompt_async(
                [("bold", prompt)], completer=completer, handle_sigint=False
            )
        except (KeyboardInterrupt, OSError):  # OSError means that the terminal has hung up.
            raise EOFError from None
        return line.strip()

    def aside(self) -> AbstractAsyncContextManager[None]:
        return in_terminal()


class Commands(Completer):
    """Completes the word being typed with a command, a move or an option's value."""

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterator[Completion]:
        *words, start = f"{document.text_before_cursor.casefold()}.".split()
        start = start.removesuffix(".")
        if words and words[0].endswith(":"):
            del words[0]
        for word in sorted(set(_next_words(words))):
            if word.startswith(start):
                yield Completion(word, -len(start))


def _next_words(words: list[str]) -> Iterator[str]:
    if not words:
        yield from (*MOVE_NAMES, "quit")
    for command in COMMANDS:
        root, *path = command.path
        if root == ADMINS:
            path.insert(0, "admin")
        if len(words) < len(path) and path[: len(words)] == words:
            yield path[len(words)]
        elif words[: len(path)] == path and len(given := words[len(path) :]) < len(command.options):
            option = command.options[len(given)]
            yield from option.choices
            if option.suggest:
                typed = {
                    each.name: word for each, word in zip(command.options, given, strict=False)
                }
                yield from (choice.value for choice in option.suggest(typed, ""))
