"""Taking a person, or everyone, out of play: for a break, a ban, an erasure or a reset."""

from contextlib import suppress
from dataclasses import dataclass

from core.game.actions import Leave
from core.house import refusals
from core.house.people.person import solo_table
from core.house.place import Server
from core.house.store.protocol import AlreadyDone
from core.house.store.transactions import Request
from core.house.tables.open_tables import Display, OpenTables
from core.house.tournaments.entries import Entries
from core.house.tournaments.tournament import Tournament


@dataclass
class Exits:
    entries: Entries

    async def tournaments_of(self, server: Server, person: str) -> list[Tournament]:
        running = await self.entries.records.running(server)
        return [each for each in running if person in each.entrants]

    async def withdraw_entries(
        self, request: Request, person: str, *, even_if_begun: bool = False
    ) -> None:
        for entered in await self.tournaments_of(request.place.server, person):
            with suppress(refusals.NotEntered, refusals.NoTournament, AlreadyDone):
                part = request.part(f"withdraw/{entered.id}")
                await self.entries.leave(part, entered, person, even_if_begun=even_if_begun)

    async def leave_everything(self, request: Request, person: str, display: Display) -> None:
        """Dealt hands stand, and are paid."""
        await self.withdraw_entries(request, person, even_if_begun=True)
        open_tables = OpenTables(self.entries.records.tables, request, display)
        solo = solo_table(request.place.server, person)
        await open_tables.act_everywhere(Leave(person), "leave", also=[solo])

    async def cancel_tournaments(self, request: Request, display: Display) -> None:
        for running in await self.entries.records.running(request.place.server):
            with suppress(refusals.NoTournament, AlreadyDone):
                part = request.at(running.ref).part(f"cancel/{running.id}")
                await self.entries.cancel(part, running, display)
