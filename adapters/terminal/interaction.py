"""The terminal's `Interaction`: one typed line, and the chat's answers to it."""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from adapters.terminal.files import read_start
from adapters.terminal.names import ANY_BOT, read_mentions
from core.chat.form import Form
from core.chat.message import Mention, Message
from core.chat.platform import Interaction, Rights
from core.house.model.place import Place


@dataclass
class Typed(Interaction):
    """One typed command or key press. It collects the answers for the session to print."""

    place: Place
    person: str
    is_admin: bool
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    message_id: str | None = None
    can_post: bool | None = True

    answers: list[Message] = field(default_factory=list)
    form: Form | None = None
    replaces_panel: bool = False
    named: list[str] = field(default_factory=list)
    """The people whom the command named, and whose chips it may therefore have changed."""

    async def defer(self) -> None:
        """Do nothing, since a terminal has no deadline for answering."""

    async def reply(self, message: Message) -> None:
        self.answers.append(message)

    async def refuse(self, message: Message, field: str | None = None) -> None:
        self.answers.append(message)

    async def replace(self, message: Message) -> None:
        self.answers.append(message)
        self.replaces_panel = True

    async def open(self, form: Form) -> None:
        self.form = form

    async def finish(self, receipt: Callable[[], Message]) -> None:
        """Show no receipt, since the next prompt shows that the command has finished."""

    async def rights(self) -> Rights:
        return Rights(self.is_admin)

    def mentions(self, text: str) -> list[Mention]:
        return read_mentions(text)

    async def is_person(self, person: str) -> bool:
        if person != ANY_BOT:
            self.named.append(person)
        return person != ANY_BOT

    async def read_file(self, reference: str, limit_bytes: int) -> bytes:
        return await asyncio.to_thread(read_start, Path(reference.strip("\"'")), limit_bytes)
