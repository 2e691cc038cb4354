"""Moves a tournament on. Each step is found from what is stored, so any process can take it."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from core.game.actions import Action, CheckIn, Close, Reserve, StartHeat
from core.game.heat import Heat
from core.game.refusals import StaleDecision
from core.game.sitting import Sitting
from core.house.place import TableRef
from core.house.refusals import NoTable, NoTournament, TableSetAside
from core.house.store.changes import ExpectPhase
from core.house.store.protocol import PhaseOver
from core.house.store.transactions import Request
from core.house.tables.open_tables import Display
from core.house.tables.reserving import free_table
from core.house.tables.snapshot import Snapshot
from core.house.tournaments import phases
from core.house.tournaments.clock import draw_at, keep_time
from core.house.tournaments.phases import Step, visibly
from core.house.tournaments.qualifiers import Qualifiers
from core.house.tournaments.records import Records
from core.house.tournaments.tournament import Outcome, Standing, Tournament

_RESULT_SECONDS = 5
"""How long the last round before the final stays on show, counted from a look at it in play."""
_SUMMARY_SECONDS = 2
"""For the sitting before the final to be summed up. Until then, a new one deletes its message."""
_FEW_LEFT = 10


@dataclass
class Director:
    records: Records
    qualifiers: Qualifiers

    async def advance(
        self, ref: TableRef, display: Display, awake_since: float | None = None
    ) -> Tournament | None:
        """Do all that is due. Only a timer knows `awake_since`, so only it watches the clock."""
        with suppress(NoTournament):
            while tournament := await self.records.at(ref):
                with suppress(PhaseOver):
                    after = await self._step(tournament, display, awake_since)
                    if after.phase == tournament.phase:
                        return after
        return None

    async def cancel(self, tournament: Tournament, why: Outcome) -> Tournament:
        return await self.records.advance(tournament, lambda it, now: phases.cancel(it, why, now))

    async def check_in(self, tournament: Tournament, display: Display) -> Snapshot | None:
        """Tell the final's table who has pressed Play since it was set up. Gives the table."""
        table = await self._table(tournament)
        sitting = _final_at(table, tournament)
        for person in sitting.heat.awaited if sitting and sitting.heat else ():
            if person in tournament.ready:
                with suppress(StaleDecision):  # The deal, or another process, came first.
                    request = Request.by_house(tournament.table)
                    await display.show(await self.records.tables.act(request, CheckIn(person)))
                table = await self._table(tournament)
        return table

    async def _step(
        self, tournament: Tournament, display: Display, awake_since: float | None
    ) -> Tournament:
        if tournament.phase == "qualifier" and awake_since is not None:
            await self._note_missed_runs(tournament)
        decide = partial(_by_time_or_readiness, awake_since)
        if (timed := await self.records.advance(tournament, decide)).phase != tournament.phase:
            return timed
        match timed.phase:
            case "counting":
                late = await self.qualifiers.cut_short(timed)
                return await self.records.advance(
                    timed, lambda it, now: phases.end_qualifier(it, late, now)
                )
            case "seating":
                return await self._seat(timed, display)
            case "final":
                return await self._follow_final(timed, display)
            case "over":
                await self._clear_up(timed, display)
        return timed

    async def _note_missed_runs(self, tournament: Tournament) -> None:
        """Only among the last few would one keep the others waiting."""
        if len(unfinished := tournament.unfinished) <= _FEW_LEFT:
            for entrant in unfinished:
                if table := await self.qualifiers.look(tournament, entrant):
                    await self.qualifiers.note_run(tournament, entrant, table)

    async def _seat(self, tournament: Tournament, display: Display) -> Tournament:
        """Keep the table, let its round end, close it, and start the final there."""
        table, players = await self._table(tournament), tournament.contenders

        async def act(action: Action) -> None:
            with suppress(NoTable, TableSetAside, StaleDecision):  # The next look finds out.
                request = Request.by_house(tournament.table)._replace(language=tournament.language)
                along = [ExpectPhase(tournament)]
                await display.show(await self.records.tables.act(request, action, along))

        if _final_at(table, tournament):
            return await self.records.advance(
                tournament, lambda it, _: Step(visibly(it, phase="final"))
            )
        if len(players) < 2:
            return await self._walk_over(tournament)
        is_open = table and not table.view.is_closed
        if table and is_open and table.details.reserved_for != tournament.id:
            await act(Reserve(tournament.id))
            table = await self._table(tournament)
        if table and table.live_round:
            return await self._wait(tournament, _RESULT_SECONDS)
        if tournament.to_ping or tournament.deadline > self.records.transactions.clock():
            return tournament
        if table and is_open:
            await act(Close(heat=""))  # Not the final, which another process may just have started.
            if table.details.sitting.rounds:
                return await self._wait(tournament, _SUMMARY_SECONDS)
        await act(StartHeat(tournament.heat(players), tournament.rules))
        is_started = _final_at(await self._table(tournament), tournament)
        return await self._seat(tournament, display) if is_started else tournament

    async def _wait(self, tournament: Tournament, seconds: float) -> Tournament:
        return await self.records.advance(
            tournament, lambda it, now: Step(replace(it, deadline=now + seconds))
        )

    async def _follow_final(self, tournament: Tournament, display: Display) -> Tournament:
        table = await self.check_in(tournament, display)
        sitting = _final_at(table, tournament)
        if not (table and sitting and (heat := sitting.heat)):
            return await self.cancel(tournament, "closed")
        if table.view.is_closed and not heat.is_decided:
            return await self.cancel(tournament, "closed")
        if heat.is_deserted:
            return await self.cancel(tournament, "no-shows")
        standings = [Standing(who, n, heat.lasted.get(who)) for who, n in sitting.stacks.items()]
        tournament = await self.records.advance(
            tournament,
            lambda it, _: _refund_no_shows(_no_earlier(it, standings, sitting.rounds), heat),
        )
        if heat.is_decided and tournament.phase == "final":
            return await self._pay(tournament, standings, heat.played)
        return tournament

    async def _walk_over(self, tournament: Tournament) -> Tournament:
        runs = tournament.runs
        left = [Standing(who, runs[who].stack) for who in tournament.contenders if who in runs]
        return await self._pay(tournament, left, ())

    async def _pay(
        self, tournament: Tournament, standings: list[Standing], played: Collection[str]
    ) -> Tournament:
        """No prize goes to someone who never played, or is banned."""
        transactions = self.records.transactions
        banned = await transactions.store.books.bans(tournament.place.server, transactions.clock())
        may_win = {*played, *tournament.qualified}.difference(banned)

        def pay(it: Tournament, now: float) -> Step:
            return phases.pay(phases.with_standings(it, standings, it.hands_played), may_win, now)

        return await self.records.advance(tournament, pay)

    async def _clear_up(self, over: Tournament, display: Display) -> None:
        if freed := await free_table(self.records.tables, over.table, [ExpectPhase(over)]):
            await display.show(freed)
        if draw_at(over) is None:
            await self.records.drop(over)

    async def _table(self, tournament: Tournament) -> Snapshot | None:
        return await self.records.tables.look_unless_damaged(tournament.table)


def _by_time_or_readiness(awake_since: float | None, tournament: Tournament, now: float) -> Step:
    if awake_since is not None:
        tournament = keep_time(tournament, awake_since, now)
    is_time = awake_since is not None and tournament.deadline <= now
    match tournament.phase:
        case "entries" if is_time:
            return phases.start(tournament, now)
        case "qualifier" if is_time or not tournament.unfinished:
            return Step(replace(tournament, phase="counting"))
        case "interval":
            players = set(tournament.contenders)
            if is_time or len(players) < 2 or players <= set(tournament.ready):
                return phases.to_the_table(tournament, now)
    return Step(tournament)


def _refund_no_shows(tournament: Tournament, final: Heat) -> Step:
    """Where there was no qualifier, once the final awaits nobody."""
    if tournament.has_qualifier or final.awaited:
        return Step(tournament)
    # Whoever pressed Play, and then withdrew before the final began, has committed their buy-in.
    gave_up = set(tournament.ready).intersection(tournament.withdrawn)
    return phases.strike_off_all_but(tournament, gave_up.union(final.players))


def _final_at(table: Snapshot | None, tournament: Tournament) -> Sitting | None:
    sitting = table.details.sitting if table else None
    return sitting if sitting and sitting.heat and sitting.heat.name == tournament.id else None


def _no_earlier(tournament: Tournament, standings: list[Standing], hands: int) -> Tournament:
    """Another process may have looked at the table since."""
    is_newer = hands >= tournament.hands_played
    return phases.with_standings(tournament, standings, hands) if is_newer else tournament
