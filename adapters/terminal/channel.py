"""The terminal as a `Platform`: one channel, in which an edit prints the table again."""

import secrets

from adapters.terminal.keys import is_table
from core.chat.message import Message
from core.house.place import Place, Server

LOCAL = Place(Server("terminal", "local"), "lobby")


class Channel:
    """It holds its news until they are taken, so a burst of edits prints one table."""

    name = LOCAL.server.platform
    has_roles = False
    is_rationed = False
    how_to_admit = "start upcard play again"

    def __init__(self, place: Place) -> None:
        self.place = place
        self.table: Message | None = None
        self._is_table_new = False
        self.notice: Message | None = None
        """The newest other message that has buttons, which is a tournament's."""
        self._others: dict[str, Message] = {}

    def serves(self, server: Server) -> bool:
        return server == self.place.server

    async def post(self, place: Place, message: Message, key: str) -> str:
        message_id = secrets.token_hex(8)
        self._is_table_new |= is_table(message)
        await self.edit(place, message_id, message)
        return message_id

    async def pace(self, place: Place, message_id: str) -> None:
        """A terminal has no rate limit."""

    async def edit(self, place: Place, message_id: str, message: Message) -> None:
        if not is_table(message):
            self._others[message_id] = message
            self.notice = message if message.controls else self.notice
            return
        old, self.table = self.table, message
        if old is None or (old.title, old.blocks) != (message.title, message.blocks):
            self._is_table_new = True

    async def delete(self, place: Place, message_id: str) -> None:
        """What is printed stays."""

    def take_news(self) -> list[Message]:
        news = [self.table if self._is_table_new else None, *self._others.values()]
        self._is_table_new, self._others = False, {}
        return [message for message in news if message]
