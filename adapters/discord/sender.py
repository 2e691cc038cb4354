"""Renders and sends messages. If Discord refuses a file or a name, resends without it."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from adapters.discord.api import Json
from adapters.discord.failures import Blocked, TokenDead
from adapters.discord.markup import CommandIds, Faces
from adapters.discord.names import DisplayNameResolver
from adapters.discord.rendering import render
from core.chat.message import Attachment, Message, Note
from core.chat.platform import MessageGone, Undelivered
from core.chat.text.languages import LOCALES
from core.house.model.place import Server

Request = Callable[[Json, Attachment | None], Awaitable[Any]]

MAX_PAGES = 6


class Sender:
    """Renders a message with its people's names, and sends it through a given request function."""

    def __init__(self, faces: Faces, commands: CommandIds, names: DisplayNameResolver) -> None:
        self._faces = faces
        self._commands = commands
        self._names = names

    async def send(
        self, server: Server, message: Message, request: Request, follow_up: Request | None = None
    ) -> Any:
        """Render the message, send it through `request`, and return the last request's result.

        With `follow_up`, a long message has further pages, which are sent through that function.
        """
        max_pages = MAX_PAGES if follow_up else 1
        names = {} if message.notify else await self._names.for_message(server, message)
        sent = 0
        while True:
            pages = render(message, self._faces, max_pages, commands=self._commands, names=names)
            sent = min(sent, len(pages) - 1)
            file = message.attachment if "attachments" in pages[sent] else None
            send_page = follow_up if follow_up and sent else request
            try:
                answer = await send_page(pages[sent], file)
            except (TokenDead, MessageGone):
                raise
            except Undelivered as error:
                if names and isinstance(error, Blocked):
                    names = {}
                elif file:
                    message = _without(file, message)
                else:
                    raise
            else:
                sent += 1
                if sent == len(pages):
                    return answer


def _without(file: Attachment, message: Message) -> Message:
    locale = LOCALES[message.locale]
    note = Note([locale.line("Discord did not let me attach {file} here.", file=file.name)])
    return replace(message, blocks=[*message.blocks, note], attachment=None)
