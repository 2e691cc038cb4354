"""Past rounds and retired shoes, for as long as they are kept."""

from dataclasses import dataclass

from core.game.records import RetiredShoe, RoundRecord, ShoeRecord
from core.house.model.calendar import DAY_SECONDS
from core.house.model.history import HISTORY_DAYS, PastRound, round_id
from core.house.model.place import Server, TableRef
from core.house.store import stored
from core.house.store.context import Context


@dataclass
class PastRounds:
    context: Context

    async def history(self, server: Server, person: str) -> list[PastRound]:
        """Return a person's rounds, newest first."""
        oldest = self.context.clock() - HISTORY_DAYS * DAY_SECONDS
        history = await self.context.read(server, stored.HISTORY.of(person))
        return [past for past in history if past.time > oldest]

    async def round(self, server: Server, past: PastRound) -> RoundRecord | None:
        return await self.context.read(server, stored.ROUND.of(past.id))

    async def shoe(self, server: Server, fingerprint: str) -> RetiredShoe | None:
        return await self.context.read(server, stored.SHOE.of(fingerprint))

    async def recent_shoes(self, ref: TableRef) -> list[RetiredShoe]:
        """Return a table's last retired shoes, newest first."""
        names = await self.context.read(ref.server, stored.RECENT_SHOES.of(ref))
        shoes = await self.context.store.read(ref.server, [*map(stored.SHOE.of, names)])
        return [shoe for shoe in shoes if shoe]

    async def shoe_record(self, server: Server, shoe: RetiredShoe) -> ShoeRecord | None:
        """Return a shoe with all its rounds, or None if any of those rounds has expired."""
        numbers = range(shoe.first_round, shoe.first_round + shoe.rounds)
        keys = [stored.ROUND.of(round_id(shoe.table, number)) for number in numbers]
        rounds = [each for each in await self.context.store.read(server, keys) if each]
        if len(rounds) != shoe.rounds:
            return None
        return ShoeRecord(max(record.format for record in rounds), shoe, rounds)
