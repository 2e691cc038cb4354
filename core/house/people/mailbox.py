"""Handing a person their news."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from core.house.model.news import News
from core.house.model.place import Place, Server
from core.house.store import stored
from core.house.store.changes import Remove
from core.house.store.context import Context
from core.house.store.request import Request


@dataclass
class Mailbox:
    context: Context

    async def deliver(
        self, server: Server, person: str, tell: Callable[[list[News]], Awaitable[None]]
    ) -> None:
        """Pass all of a person's news to `tell`, oldest first, and only then delete the news.

        So a crash repeats news at worst, and loses none.
        """
        key = stored.NEWS.of(person)
        if news := await self.context.read(server, key):
            await tell(news[::-1])
            told = [Remove(key, each) for each in news]
            await self.context.commit(Request.by_house(Place(server)), told)
