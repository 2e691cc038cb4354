"""Hands a person their news. It is kept until it has been told, so a crash repeats it at worst."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from core.house.people.news import News
from core.house.place import Server
from core.house.store.protocol import Books


@dataclass
class Mailbox:
    books: Books

    async def deliver(
        self, server: Server, person: str, tell: Callable[[list[News]], Awaitable[None]]
    ) -> None:
        """All of it at once, oldest first."""
        if news := await self.books.news(server, person):
            await tell(news[::-1])
            for each in news:
                await self.books.drop_news(server, person, each)
