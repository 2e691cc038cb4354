"""How a person is doing: alone, and against the others."""

from dataclasses import dataclass, replace

from core.house.coaching.grading import Coach
from core.house.people.boards import BoardKind, Standings, board_at
from core.house.people.champions import Honours
from core.house.people.tallies import Record
from core.house.place import Server
from core.house.store.protocol import Books
from core.house.store.transactions import Clock


@dataclass
class Stats:
    books: Books
    clock: Clock
    coach: Coach

    async def record(self, server: Server, person: str) -> Record:
        return Record.of(await self.books.tallies(server, person))

    async def standings(
        self, server: Server, kind: BoardKind, person: str, rows: range
    ) -> Standings:
        if kind == "accuracy":
            await self.coach.catch_up(server)
        board = board_at(kind, await self.books.config(server), now := self.clock())
        return await self.books.standings(server, board, now, rows, person)

    async def champions(self, server: Server) -> list[Honours]:
        """Newest first, without those who are banned."""
        banned, kept = await self.books.bans(server, self.clock()), []
        for honours in await self.books.honours(server):
            titles = [
                replace(title, holders=holders)
                for title in honours.titles
                if (holders := tuple(each for each in title.holders if each not in banned))
            ]
            if titles:
                kept.append(replace(honours, titles=tuple(titles)))
        return kept
