"""The qualifier: a heat for each entrant, at a private table.

An entrant's stack is stored at their table, and the tournament only reads it. So hundreds of
qualifiers commit side by side, and only a finish changes the tournament's one record.
"""

from dataclasses import dataclass

from core.game.actions import Action, Close, StartHeat
from core.game.bets import Amounts, size_bet
from core.game.refusals import NoLastBet, StaleDecision
from core.house.model import refusals
from core.house.model.tournament import MIN_BET, STACK, QualifierResult, Tournament
from core.house.store.errors import AlreadyDone
from core.house.store.request import Request
from core.house.tables.acting import Tables
from core.house.tables.audiences import private_rules
from core.house.tables.snapshot import Played, Snapshot
from core.house.tournaments.phases import Transition, with_new_version
from core.house.tournaments.records import PhaseOver, Records, same_phase


@dataclass
class Qualifiers:
    """Starts and records each entrant's run: their hands of the qualifier, at a private table.

    Each table commits separately, so that 500 people do not contend for the tournament's record.
    """

    tables: Tables
    records: Records

    async def look(self, tournament: Tournament, entrant: str) -> Snapshot | None:
        """Return an entrant's table. A damaged one is None, so its entrant counts as a no-show."""
        return await self.tables.look_unless_damaged(tournament.qualifier_table(entrant))

    async def sit_down(self, request: Request, tournament: Tournament) -> Snapshot:
        """Return the entrant's table, and open that table on the first call."""
        _check_playing(tournament, request.person)
        if table := await self.look(tournament, request.person):
            return table
        if request.person in tournament.runs:
            raise refusals.RunOver
        start = StartHeat(tournament.heat([request.person]), private_rules(tournament.rules))
        try:
            return (await self.act(request.part("seat"), tournament, start)).table
        except StaleDecision:  # A double click.
            return await self.sit_down(request, tournament)
        except AlreadyDone:  # The request came twice, and its bet may be yet to place.
            if table := await self.look(tournament, request.person):
                return table
            raise

    async def sit_down_to_bet(
        self, request: Request, tournament: Tournament, amounts: Amounts | None
    ) -> None:
        """Open the entrant's table for a first bet, unless that bet would be refused.

        The bet is checked first, since opening the table commits the buy-in.
        """
        if not await self.look(tournament, request.person):
            if amounts is None:
                raise NoLastBet
            size_bet(amounts, STACK, tournament.rules)
            await self.sit_down(request, tournament)

    async def act(self, request: Request, tournament: Tournament, action: Action) -> Played:
        """Take an action at the entrant's own table."""
        _check_playing(tournament, request.person)
        at_table = request.at(tournament.qualifier_table(request.person))
        try:
            return await self.tables.act(at_table, action, [same_phase(tournament)])
        except PhaseOver:
            raise refusals.QualifierOver from None

    async def note_run(self, tournament: Tournament, entrant: str, table: Snapshot) -> None:
        """Record the entrant's result in the tournament, if their table has closed.

        After a crash before this call, the director records the result.
        """

        def note(current: Tournament, now: float) -> Transition:
            if entrant in current.runs:
                return Transition(current)
            return Transition(
                with_new_version(current, runs={**current.runs, entrant: _run(table, entrant)})
            )

        if table.view.is_closed:
            await self.records.advance(tournament, note, wakes_director=True)

    async def cut_short(self, tournament: Tournament) -> dict[str, QualifierResult]:
        """Close the table of each entrant with no recorded result, and return their results.

        A hand in play stands, so walking away from a bad hand saves nothing.
        """
        runs = {}
        for entrant in (each for each in tournament.entrants if each not in tournament.runs):
            table = await self.look(tournament, entrant)
            if table and not table.view.is_closed:
                await self.tables.act_if_possible(table.ref, Close(), [same_phase(tournament)])
                table = await self.look(tournament, entrant)
            if table:
                runs[entrant] = _run(table, entrant)
        return runs


def _check_playing(tournament: Tournament, person: str) -> None:
    if tournament.phase != "qualifier":
        raise refusals.QualifierOver
    if person not in tournament.entrants or person in tournament.withdrawn:
        raise refusals.NotEntered


def _run(closed: Snapshot, entrant: str) -> QualifierResult:
    sitting = closed.view.sitting
    unplayed = sitting.heat.hands - sitting.rounds if sitting.heat else 0
    stack = max(0, sitting.stacks[entrant] - unplayed * MIN_BET)
    is_played_out = sitting.heat and sitting.heat.is_decided
    return QualifierResult(stack, sitting.rounds, closed.view.active_at if is_played_out else None)
