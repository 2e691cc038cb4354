"""The terminal as a `Platform`: one channel, in which an edit prints the table again."""

import secrets

from core.chat.message import Message
from core.chat.platform import Platform
from core.house.model.place import Place, Server

LOCAL = Place(Server("terminal", "local"), "lobby")


class Channel(Platform):
    """The terminal's only channel.

    It buffers posts and edits until `take_news` is called, so a burst of edits prints one table.
    """

    name = LOCAL.server.platform
    is_rationed = False
    how_to_admit = "start upcard play again"

    def __init__(self, place: Place) -> None:
        self.place = place
        self.table: Message | None = None
        self._is_table_new = False
        self.notices: dict[str, Message] = {}
        """The other messages that have buttons, by id: a tournament's, and any lobby."""
        self._others: dict[str, Message] = {}

    def serves(self, server: Server) -> bool:
        return server == self.place.server

    async def post(self, place: Place, message: Message, key: str) -> str:
        message_id = secrets.token_hex(8)
        self._is_table_new |= bool(message.table)
        await self.edit(place, message_id, message)
        return message_id

    async def pace(self, place: Place, message_id: str) -> None:
        """Return at once, since a terminal has no rate limit."""

    async def edit(self, place: Place, message_id: str, message: Message) -> None:
        if not message.table:
            self._others[message_id] = message
            self.notices.pop(message_id, None)
            if message.controls:
                self.notices[message_id] = message
            return
        old, self.table = self.table, message
        if old is None or (old.title, old.blocks) != (message.title, message.blocks):
            self._is_table_new = True

    async def delete(self, place: Place, message_id: str) -> None:
        """Do nothing, since printed text cannot be taken back."""

    def take_news(self) -> list[Message]:
        """Return the messages that were posted or changed since the last call, the table first."""
        news = [self.table if self._is_table_new else None, *self._others.values()]
        self._is_table_new, self._others = False, {}
        return [message for message in news if message]
