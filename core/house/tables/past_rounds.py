"""Past rounds and retired shoes, for as long as they are kept."""

from dataclasses import dataclass

from core.game.records import RetiredShoe, RoundRecord, ShoeRecord
from core.house.place import Server, TableRef
from core.house.servers.calendar import DAY_SECONDS
from core.house.store.protocol import Books
from core.house.store.transactions import Clock
from core.house.tables.results import HISTORY_DAYS, PastRound, round_id


@dataclass
class PastRounds:
    books: Books
    clock: Clock

    async def history(self, server: Server, person: str) -> list[PastRound]:
        oldest = self.clock() - HISTORY_DAYS * DAY_SECONDS
        return [past for past in await self.books.history(server, person) if past.time > oldest]

    async def round(self, server: Server, past: PastRound) -> RoundRecord | None:
        return next(iter(await self.books.rounds(server, [past.id])), None)

    async def shoe(self, server: Server, fingerprint: str) -> RetiredShoe | None:
        return await self.books.shoe(server, fingerprint)

    async def recent_shoes(self, ref: TableRef) -> list[RetiredShoe]:
        """Newest first."""
        return await self.books.recent_shoes(ref)

    async def shoe_record(self, server: Server, shoe: RetiredShoe) -> ShoeRecord | None:
        """None once any of its rounds is no longer kept."""
        numbers = range(shoe.first_round, shoe.first_round + shoe.rounds)
        rounds = await self.books.rounds(server, [round_id(shoe.table, n) for n in numbers])
        if len(rounds) != shoe.rounds:
            return None
        return ShoeRecord(max(record.format for record in rounds), shoe, rounds)
