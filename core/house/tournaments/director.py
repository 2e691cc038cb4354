"""Moves a tournament on. Each step is found from what is stored, so any process can take it."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial

from core.game.actions import Action, CheckIn, Close, Reserve, StartHeat
from core.game.heat import Heat
from core.game.refusals import StaleDecision
from core.game.sitting import Sitting
from core.house.model.place import Place, Timer
from core.house.model.refusals import NoTable, NoTournament, TableSetAside
from core.house.model.timers import TOURNAMENT_KIND
from core.house.model.tournament import FINAL_SEATS, Ending, Standing, Tournament
from core.house.scheduling.background import Background, log_failure
from core.house.scheduling.outages import Outages
from core.house.store.context import Context
from core.house.store.request import Request
from core.house.tables.acting import Tables
from core.house.tables.leaving import free_table
from core.house.tables.snapshot import Snapshot
from core.house.tournaments import phases
from core.house.tournaments.clock import deadline_of, extend_for_outage, is_start_missed
from core.house.tournaments.phases import Transition, with_new_version
from core.house.tournaments.qualifiers import Qualifiers
from core.house.tournaments.records import PhaseOver, Records, same_phase, same_version

_RESULT_SECONDS = 5
"""How long the last round before the final stays on show, from when it was last seen in play."""
_SUMMARY_SECONDS = 2
"""How long the final waits for the previous sitting's summary to be rendered.

Until the summary is rendered, a new sitting would delete that sitting's message.
"""
_FEW_LEFT = 10
"""With at most this many entrants unfinished, the director checks their tables itself."""
_FEWEST_FAILED_RENDERS = 5
"""How often this process must have failed to post an ending before the ending is given up."""


class Director:
    """Takes each tournament through its phases, as deadlines pass and people finish."""

    def __init__(
        self,
        context: Context,
        outages: Outages,
        tables: Tables,
        records: Records,
        qualifiers: Qualifiers,
    ) -> None:
        self._context = context
        self._outages = outages
        self._tables = tables
        self._records = records
        self._qualifiers = qualifiers
        self._fired: set[Timer] = set()
        """The timers that have fired, and whose tournaments have not been looked at since."""
        self.background = Background(
            self._run, partial(log_failure, "A tournament could not move on, and is tried again")
        )
        context.feed.subscribe(TOURNAMENT_KIND, self.background.start)

    async def on_timer(self, timer: Timer) -> None:
        self._fired.add(timer)
        self.background.start(timer)

    async def advance(self, place: Place, *, checks_deadline: bool = False) -> None:
        """Take every step that is due in the channel's tournament.

        Deadlines are checked only with `checks_deadline`, which is for a run from the timer.
        """
        with suppress(NoTournament):
            while tournament := await self._records.at(place):
                timer, deadline = tournament.timer, deadline_of(tournament)
                since = self._outages.playable_since(timer, deadline, in_tournament=True)
                with suppress(PhaseOver):
                    after = await self._step(tournament, since if checks_deadline else None)
                    if after.phase == tournament.phase:
                        return

    async def _run(self, timer: Timer) -> None:
        has_fired = timer in self._fired
        self._fired.discard(timer)
        try:
            await self.advance(timer.place, checks_deadline=has_fired)
        except Exception:
            self._outages.note_interruption(timer)  # Most likely nobody could play either.
            raise

    async def cancel(self, tournament: Tournament, why: Ending) -> Tournament:
        return await self._records.advance(tournament, lambda it, now: phases.cancel(it, why, now))

    async def check_in(self, tournament: Tournament) -> Snapshot | None:
        """Check in the awaited finalists who have pressed Play. Return the channel's table."""
        table = await self._table(tournament)
        sitting = _final_at(table, tournament)
        for person in sitting.heat.awaited if sitting and sitting.heat else ():
            if person in tournament.ready:
                await self._tables.act_if_possible(tournament.table, CheckIn(person))
                table = await self._table(tournament)
        return table

    async def is_committed(self, tournament: Tournament, entrant: str) -> bool:
        """True if the entrant has pressed Play, bet or moved, and so will not be refunded."""
        if tournament.has_qualifier:
            has_run = entrant in tournament.runs
            return has_run or await self._qualifiers.look(tournament, entrant) is not None
        sitting = _final_at(await self._table(tournament), tournament)
        if sitting and (heat := sitting.heat) and entrant in heat.players:
            return entrant not in heat.awaited
        return entrant in tournament.ready

    async def _step(self, tournament: Tournament, playable_since: float | None) -> Tournament:
        if tournament.phase == "qualifier" and playable_since is not None:
            await self._note_missed_runs(tournament)
        decide = partial(_by_time_or_readiness, playable_since)
        if (timed := await self._records.advance(tournament, decide)).phase != tournament.phase:
            return timed
        match timed.phase:
            case "counting":
                late = await self._qualifiers.cut_short(timed)
                return await self._records.advance(
                    timed, lambda it, now: phases.end_qualifier(it, late, now)
                )
            case "interval" if len(timed.finalists) > FINAL_SEATS:  # It may follow `seating`.
                await free_table(self._tables, timed.table, [same_phase(timed)])
            case "seating":
                return await self._seat(timed)
            case "final":
                return await self._follow_final(timed)
            case "over" if self._is_ending_undeliverable(timed):
                await self._records.drop_unposted(timed)
            case "over":
                await free_table(self._tables, timed.table, [same_phase(timed)])
        return timed

    def _is_ending_undeliverable(self, over: Tournament) -> bool:
        failures = self._outages.failed_renders(over.message_timer)
        return over.deadline <= self._context.clock() and failures >= _FEWEST_FAILED_RENDERS

    async def _note_missed_runs(self, tournament: Tournament) -> None:
        """Record any run that has ended but, as after a crash, was not recorded.

        This is done only when few are unfinished, since only then would such a run keep others
        waiting.
        """
        if len(unfinished := tournament.unfinished) <= _FEW_LEFT:
            for entrant in unfinished:
                if table := await self._qualifiers.look(tournament, entrant):
                    await self._qualifiers.note_run(tournament, entrant, table)

    async def _seat(self, tournament: Tournament) -> Tournament:
        """Reserve the channel's table, let its round end, close it, and start the final."""
        table, players = await self._table(tournament), tournament.contenders

        async def act(action: Action) -> None:
            with suppress(NoTable, TableSetAside, StaleDecision):  # The next read shows the cause.
                request = Request.by_house(tournament.place)._replace(language=tournament.language)
                await self._tables.act(request, action, same_version(tournament))

        if _final_at(table, tournament):
            return await self._records.advance(
                tournament, lambda it, _: Transition(with_new_version(it, phase="final"))
            )
        if tournament.replacements:
            return await self._call_replacements(tournament)
        if len(players) < 2:
            return await self._walk_over(tournament)
        is_open = table and not table.view.is_closed
        if table and is_open and table.view.reserved_for != tournament.id:
            await act(Reserve(tournament.id))
            table = await self._table(tournament)
        if table and table.live_round:
            return await self._wait(tournament, _RESULT_SECONDS)
        if tournament.awaits_pings or tournament.deadline > self._context.clock():
            return tournament
        if table and is_open:
            await act(Close(heat=""))  # Not the final, which another process may just have started.
            if table.view.sitting.rounds:
                return await self._wait(tournament, _SUMMARY_SECONDS)
        await act(StartHeat(tournament.heat(players), tournament.rules))
        is_started = _final_at(await self._table(tournament), tournament)
        return await self._seat(tournament) if is_started else tournament

    async def _call_replacements(self, seen: Tournament) -> Tournament:
        """Go back to the interval, to fill the seats of finalists who have dropped out.

        The final had not begun when this version was seen, and cannot begin while it is stored.
        """

        def call(it: Tournament, now: float) -> Transition:
            is_same = it.version == seen.version
            return Transition(phases.call_finalists(it, it.replacements, now) if is_same else it)

        return await self._records.advance(seen, call)

    async def _wait(self, tournament: Tournament, seconds: float) -> Tournament:
        return await self._records.advance(
            tournament, lambda it, now: Transition(replace(it, deadline=now + seconds))
        )

    async def _follow_final(self, tournament: Tournament) -> Tournament:
        table = await self.check_in(tournament)
        sitting = _final_at(table, tournament)
        if not (table and sitting and (heat := sitting.heat)):
            return await self.cancel(tournament, "closed")
        if table.view.is_closed and not heat.is_decided:
            return await self.cancel(tournament, "closed")
        if heat.is_deserted:
            return await self.cancel(tournament, "no-shows")
        standings = [_standing(tournament, heat, *each) for each in sitting.stacks.items()]
        tournament = await self._records.advance(
            tournament,
            lambda it, _: _refund_no_shows(
                _with_standings_unless_stale(it, standings, sitting.rounds), heat
            ),
        )
        if heat.is_decided and tournament.phase == "final":
            return await self._pay(tournament, standings, heat.played)
        return tournament

    async def _walk_over(self, tournament: Tournament) -> Tournament:
        """End a tournament with fewer than two finalists left, without playing a final."""
        if not tournament.has_qualifier:
            return await self.cancel(tournament, "no-shows")
        runs = tournament.runs
        left = [Standing(who, runs[who].stack) for who in tournament.contenders if who in runs]
        return await self._pay(tournament, left, ())

    async def _pay(
        self, tournament: Tournament, standings: list[Standing], played: Collection[str]
    ) -> Tournament:
        """Pay the prizes and end the tournament."""
        banned = await self._context.bans(tournament.place.server)
        earlier = await self._records.results(tournament.place.server)

        def pay(it: Tournament, now: float) -> Transition:
            ranked = phases.with_standings(it, standings, it.hands_played)
            return phases.pay(ranked, played, banned, earlier, now)

        return await self._records.advance(tournament, pay)

    async def _table(self, tournament: Tournament) -> Snapshot | None:
        return await self._tables.look_unless_damaged(tournament.table)


def _by_time_or_readiness(
    playable_since: float | None, tournament: Tournament, now: float
) -> Transition:
    if playable_since is not None:
        if is_start_missed(tournament, playable_since, now):
            return phases.cancel_missed(tournament, now)
        tournament = extend_for_outage(tournament, playable_since, now)
    is_time = playable_since is not None and tournament.deadline <= now
    match tournament.phase:
        case "entries" if is_time:
            return phases.start(tournament, now)
        case "entries" if playable_since is not None and tournament.reminder_at <= now:
            return phases.remind(tournament)
        case "qualifier" if is_time or not tournament.unfinished:
            return Transition(replace(tournament, phase="counting"))
        case "interval":
            players = set(tournament.contenders)
            if is_time or len(players) < 2 or players <= set(tournament.ready):
                return phases.begin_seating(tournament, now)
    return Transition(tournament)


def _refund_no_shows(tournament: Tournament, final: Heat) -> Transition:
    """Refund those who missed a final that had no qualifier, once the final awaits nobody."""
    if tournament.has_qualifier or final.awaited:
        return Transition(tournament)
    # Whoever pressed Play, and then withdrew before the final began, has committed their buy-in.
    gave_up = set(tournament.ready).intersection(tournament.withdrawn)
    return phases.strike_off_all_but(tournament, gave_up.union(final.players))


def _standing(tournament: Tournament, final: Heat, person: str, stack: int) -> Standing:
    was_absent = tournament.has_qualifier and person in final.lasted and person not in final.played
    qualifier_place = tournament.finalists.index(person) + 1 if was_absent else None
    return Standing(person, stack, final.lasted.get(person), qualifier_place)


def _final_at(table: Snapshot | None, tournament: Tournament) -> Sitting | None:
    """Return the table's sitting if that sitting is this tournament's final."""
    sitting = table.view.sitting if table else None
    return sitting if sitting and sitting.heat and sitting.heat.name == tournament.id else None


def _with_standings_unless_stale(
    tournament: Tournament, standings: list[Standing], hands: int
) -> Tournament:
    """Return the tournament with these standings, unless another process stored newer ones."""
    is_newer = hands >= tournament.hands_played
    return phases.with_standings(tournament, standings, hands) if is_newer else tournament
