"""Reading tournaments from the store, and changing one in a single commit."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from core.house.log_fields import where
from core.house.place import Server, TableRef
from core.house.refusals import NoTournament
from core.house.store.changes import Change, DropTournament, SaveTournament
from core.house.store.protocol import Conflict, UnreadableTournament
from core.house.store.transactions import Request, Transactions
from core.house.tables.acting import Tables
from core.house.tables.reserving import free_table
from core.house.tournaments.clock import wake_at
from core.house.tournaments.phases import Step, aftermath, refunds
from core.house.tournaments.tournament import Tournament

log = logging.getLogger(__name__)

Decide = Callable[[Tournament, float], Step | Awaitable[Step]]
"""It is given the tournament as it is stored, and the time."""


@dataclass
class Records:
    transactions: Transactions
    tables: Tables

    async def at(self, ref: TableRef) -> Tournament | None:
        """One that is over stays until the channel has its result."""
        try:
            return await self.transactions.store.tournaments.read(ref)
        except UnreadableTournament as damage:
            await self._set_aside(ref, damage)
            return None

    async def running(self, server: Server) -> list[Tournament]:
        found = [await self.at(ref) for ref in await self.transactions.store.tournaments.on(server)]
        return [each for each in found if each and each.phase != "over"]

    async def is_recent_entrant(self, server: Server, person: str) -> bool:
        """Whether a tournament that the person was in has ended within `AFTERMATH_SECONDS`."""
        store, now = self.transactions.store, self.transactions.clock()
        return await store.tournaments.is_recent_entrant(server, person, now)

    async def edit(self, request: Request, seen: Tournament, decide: Decide) -> Tournament:
        """Of the tournament that was seen, as it is by now."""

        async def decide_on_it(now: float) -> tuple[Tournament, list[Change]]:
            old = await self.at(seen.ref)
            if old is None or old.id != seen.id:
                raise NoTournament
            step = decide(old, now)
            new, changes = step if isinstance(step, Step) else await step
            if new == old:
                return old, list(changes)
            new = replace(new, revision=old.revision + 1)
            return new, [*changes, SaveTournament(new, old, wake_at(new))]

        return await self.transactions.run(request, decide_on_it)

    async def advance(self, seen: Tournament, decide: Decide) -> Tournament:
        """The house's own step, unless somebody else has ended the phase."""

        def if_still_due(tournament: Tournament, now: float) -> Step | Awaitable[Step]:
            return decide(tournament, now) if tournament.phase == seen.phase else Step(tournament)

        return await self.edit(Request.by_house(seen.ref), seen, if_still_due)

    async def drop(self, over: Tournament) -> None:
        with suppress(Conflict):
            await self._commit(over.ref, [DropTournament(over.ref, over.mark)])

    async def _set_aside(self, ref: TableRef, damage: UnreadableTournament) -> None:
        """It cannot be played out, so every buy-in goes home."""
        await free_table(self.tables, TableRef(ref.place))
        stakes = await self.transactions.store.tables.stakes(ref)
        ending = (
            aftermath(list(stakes), self.transactions.clock()),
            DropTournament(ref, damage.mark),
        )
        with suppress(Conflict):
            await self._commit(ref, [*refunds(ref, stakes), *ending])
            log.error("A damaged tournament was cancelled", extra=where(ref.place))

    async def _commit(self, ref: TableRef, changes: list[Change]) -> None:
        store, now = self.transactions.store, self.transactions.clock()
        await store.commit(ref.server, Request.by_house(ref).id, now, changes)
