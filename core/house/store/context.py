"""What every use case works with: the store, the clock, and the two ways to commit."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from core.house.model.config import DEFAULT_CONFIG, Config
from core.house.model.meter import Meter
from core.house.model.person import Person
from core.house.model.place import Place, Server, log_fields
from core.house.store import stored
from core.house.store.activity import count_activity
from core.house.store.changes import Change, Delete, Expect, NoteVisit, SetTimer
from core.house.store.declarations import Key
from core.house.store.errors import Conflict, ServerPaused, Unreadable
from core.house.store.feed import Feed
from core.house.store.protocol import Committed, Store
from core.house.store.queues import Queues
from core.house.store.request import Request

log = logging.getLogger(__name__)

T = TypeVar("T")
Clock = Callable[[], float]


@dataclass
class Context:
    store: Store
    clock: Clock
    meter: Meter
    feed: Feed = field(default_factory=Feed)
    queues: Queues = field(default_factory=Queues)
    """Serializes each server's transactions within this process, which avoids conflicts."""

    async def read(self, server: Server, key: Key[T]) -> T:
        return (await self.store.read(server, [key]))[0]

    async def read_or_discard(self, server: Server, key: Key[T | None]) -> T | None:
        """Read a document that can start anew. Delete a damaged one, and return None for it.

        The deletion does not wait for the server's turn, so this may be called inside `transact`.
        """
        try:
            return await self.read(server, key)
        except Unreadable as damage:
            mark = damage.mark
        place = Place(server)
        with suppress(Conflict):  # Another request has deleted or replaced the document.
            await self.commit(Request.by_house(place), [Expect(key, "revision", mark), Delete(key)])
            fields = {**log_fields(place), "kind": key.declaration.kind}
            log.error("A damaged document was deleted", extra=fields)
        return await self.read(server, key)

    async def config(self, server: Server) -> Config:
        return await self.read(server, stored.CONFIG.of()) or DEFAULT_CONFIG

    async def person(self, server: Server, person: str) -> Person:
        return (await self.store.books.people(server, [person]))[0]

    async def bans(self, server: Server) -> dict[str, float]:
        """Return when each ban in force ends, by person, soonest first. Infinity means never."""
        ends, now = await self.read(server, stored.BANS.of()), self.clock()
        return {person: until for person, until in ends.items() if until > now}

    async def commit(
        self, request: Request, changes: Sequence[Change], *, takes_seat: bool = False
    ) -> Committed:
        """Make one attempt at a commit, then publish each timer that has `is_published`."""
        if request.person:
            changes = [NoteVisit(request.names, request.person if takes_seat else ""), *changes]
        now = self.clock()
        changes = [*changes, *count_activity(changes, now)]
        request.gate.check()
        committed = await self.store.commit(request.server, request.id, now, changes)
        request.gate.note_commit()
        for change in changes:
            if type(change) is SetTimer and change.is_published:
                self.feed.publish(change.timer)
        return committed

    async def transact(
        self, request: Request, decide: Callable[[float], Awaitable[tuple[T, list[Change]]]]
    ) -> T:
        """Run a transaction that needs no table's lock, and retry it after a conflict.

        `decide` takes the time, reads what it needs, and returns an answer and the changes.
        """
        async with self.queues.turn(request.server) as budget:
            while True:
                answer, changes = await decide(self.clock())
                try:
                    if changes:
                        await self.commit(request, changes)
                    return answer
                except Conflict:
                    await budget.pause()
                except ServerPaused as paused:
                    await budget.wait_out(paused)

    async def write(self, request: Request, *changes: Change) -> None:
        """Commit changes that depend on no read, with the retries of `transact`."""

        async def decide(now: float) -> tuple[None, list[Change]]:
            return None, list(changes)

        await self.transact(request, decide)
