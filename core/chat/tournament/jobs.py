"""Background work of which only the latest request matters."""

import asyncio
from collections.abc import Awaitable, Callable

from core.house.place import TableRef


class Jobs:
    """One task for each key. However often it is asked for meanwhile, it runs once more."""

    def __init__(self, work: Callable[[TableRef], Awaitable[None]]) -> None:
        self._work = work
        self._asked: set[TableRef] = set()
        self.tasks: dict[TableRef, asyncio.Task[None]] = {}

    def ask(self, ref: TableRef) -> None:
        self._asked.add(ref)
        if ref not in self.tasks:
            self.tasks[ref] = asyncio.create_task(self._run(ref))

    async def _run(self, ref: TableRef) -> None:
        try:
            while ref in self._asked:
                self._asked.remove(ref)
                await self._work(ref)
        finally:
            del self.tasks[ref]
