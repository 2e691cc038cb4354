"""How a person is doing: alone, and against the others."""

from dataclasses import dataclass

from core.house.coaching.grading import Coach
from core.house.people.boards import BoardKind, Standings, board_at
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

    async def standings(self, server: Server, kind: BoardKind, person: str, top: int) -> Standings:
        if kind == "accuracy":
            await self.coach.catch_up(server)
        return await self.books.standings(server, board_at(kind, self.clock()), person, top)
