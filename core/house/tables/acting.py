"""Runs every action at a table: lock and load, apply, then commit and unlock."""

import logging
import secrets
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from core.game.actions import Action, Close, Deal, Tick
from core.game.events import Seated
from core.game.refusals import Refusal, StaleDecision
from core.game.seats import is_bot
from core.game.shuffle import CardSource
from core.house.coaching.solutions import Solutions
from core.house.model import refusals
from core.house.model.ledger import return_stake
from core.house.model.place import Server, TableRef, Timer, log_fields
from core.house.scheduling.background import Background, log_failure
from core.house.scheduling.outages import Outages
from core.house.store import stored
from core.house.store.changes import Change, SetTableAside
from core.house.store.context import Context
from core.house.store.errors import Conflict, ServerPaused, UnreadableTable
from core.house.store.protocol import LockedTable
from core.house.store.queues import Queues, RetryBudget, keep_trying
from core.house.store.request import Request
from core.house.tables.kinds import kind_of
from core.house.tables.planning import Planner
from core.house.tables.snapshot import Played, Snapshot, snapshot_of

log = logging.getLogger(__name__)


class Tables:
    def __init__(
        self, context: Context, outages: Outages, cards: CardSource, solutions: Solutions
    ) -> None:
        self._context = context
        self._store = context.store
        self._outages = outages
        self._planner = Planner(cards, solutions.cached, outages)
        self._solutions = solutions
        self._queues = Queues()
        self.bots = Background(self._wake_bots, partial(log_failure, "The bots could not move"))
        self.solving = Background(self._solve_ahead, partial(log_failure, "A solve failed"))

    async def look(self, ref: TableRef) -> Snapshot | None:
        """Return a table's snapshot, or None if there is no table. Raise `UnreadableTable`."""
        table, config = await self._store.tables.read(ref)
        if table.state is None:
            return None
        kind, now = kind_of(ref, table.state), self._context.clock()
        return snapshot_of(ref, table.state, table, kind, config, now)

    async def look_unless_damaged(self, ref: TableRef) -> Snapshot | None:
        """Return a table's snapshot, or None if the table is missing or damaged.

        A damaged table is set aside by its timer, or by the next action.
        """
        with suppress(UnreadableTable):
            return await self.look(ref)
        return None

    async def in_channels(self, server: Server) -> list[TableRef]:
        """Return the server's open tables, without the private tables."""
        return await self._store.tables.open_tables(server, with_private=False)

    async def naming(self, server: Server, person: str) -> list[TableRef]:
        """Return the channels' tables where a person sits or waits, or that still name them."""
        return await self._store.tables.whereabouts(server, person)

    async def act(
        self,
        request: Request,
        action: Action | None,
        along: Sequence[Change] = (),
        *,
        publish: bool = True,
    ) -> Played:
        """Take the action once, with whatever goes `along` in its commit, or raise a `Refusal`.

        With no action, the table is only brought up to date with its rules, its bots and the
        person's title. A caller that turns `publish` off must itself have the change shown.
        """
        async with self._queues.turn(request.ref) as budget:
            while not (played := await self._attempt(request, action, along, budget)):
                await budget.pause()
        if publish and played.render_id:
            self._context.feed.publish(request.ref.timer, played.render_id)
        if any(map(is_bot, played.table.waiting_for)):
            self.bots.start(request.ref.timer)
        elif played.has_dealt and self._needs_solve_ahead(played.table):
            self.solving.start(request.ref.timer)
        return played

    async def act_if_possible(
        self, ref: TableRef, action: Action | None, along: Sequence[Change] = (), person: str = ""
    ) -> Played | None:
        """Take an action for the house. Return None after any refusal but `Busy`."""
        try:
            return await self.act(Request.by_house(*ref)._replace(person=person), action, along)
        except refusals.Busy:
            raise
        except Refusal:
            return None

    async def on_timer(self, timer: Timer) -> None:
        """Do what the table's clock has made due, and have the table's message refreshed."""
        if self._outages.is_render_late(timer):
            return  # The players have not seen the table yet. The timer fires again.
        ref = TableRef.of(timer)
        played = await self.act(Request.by_house(*ref), Tick())
        if ref.is_private:  # A private table has no render to postpone its timer.
            version, due_at = played.table.version, played.table.due_at
            await self._store.messages.confirm(stored.TABLE.of(ref), timer, (), version, due_at)
        elif not played.render_id:
            self._context.feed.publish(timer)

    async def _wake_bots(self, timer: Timer) -> None:
        """Solve the rules that a round's bots are waiting for, and let the bots move."""
        table = await self.look(ref := TableRef.of(timer))
        if table and (round_ := table.live_round) and any(map(is_bot, table.waiting_for)):
            person = next((spot.player for spot in round_.spots if not is_bot(spot.player)), "")
            await keep_trying(partial(self._solutions.solve, round_.rules, person), refusals.Busy)
            await self.act(Request.by_house(*ref), None)

    def _needs_solve_ahead(self, table: Snapshot) -> bool:
        is_marked = table.ref.is_private and not table.heat
        return is_marked and self._solutions.cached(table.rules_in_play) is None

    async def _solve_ahead(self, timer: Timer) -> None:
        """Solve a solo hand's rules while its player thinks, so that its result has a mark."""
        if (table := await self.look(TableRef.of(timer))) and (round_ := table.live_round):
            with suppress(refusals.Busy):
                await self._solutions.solve(round_.rules, round_.spots[0].player)

    async def _attempt(
        self, request: Request, action: Action | None, along: Sequence[Change], budget: RetryBudget
    ) -> Played | None:
        """Lock, apply and commit once. Return None if the caller should retry."""
        token = secrets.token_hex(8)
        try:
            if locked := await self._store.tables.lock(request, token):
                self._context.meter.waited_for_lock(budget.waited_seconds)
                return await self._apply(locked, action, along)
        except UnreadableTable as damage:
            is_close = isinstance(action, Close)
            is_aside = await self._set_aside(request.ref, token, damage, along if is_close else ())
            if is_aside and is_close:
                raise refusals.TableSetAside from None
        except ServerPaused as paused:
            if isinstance(action, Tick | Deal):
                raise  # The timer fires again, and other servers' timers are waiting behind it.
            await budget.wait_out(paused)
        except Conflict:
            pass
        return None

    async def _apply(
        self, locked: LockedTable, action: Action | None, along: Sequence[Change]
    ) -> Played:
        request = locked.request
        try:
            played, changes = await self._plan(locked, action)
            request.gate.check()
        except UnreadableTable:
            raise  # Setting the table aside needs the lock.
        except Exception:
            await self._store.tables.unlock(request.ref, locked.lock)
            raise
        if not changes:
            await self._store.tables.unlock(request.ref, locked.lock)
            return played
        takes_seat = Seated(request.person) in played.events
        done = await self._context.commit(request, [*changes, *along], takes_seat=takes_seat)
        if request.person in done.awarded:
            played = played._replace(has_news=True)
        if played.ended_a_round:
            return played._replace(table=played.table._replace(balances=done.wallets))
        return played

    async def _plan(
        self, locked: LockedTable, action: Action | None
    ) -> tuple[Played, list[Change]]:
        """Plan the action. A table that cannot be timed out, dealt or closed counts as damaged.

        No move of a player's may void a round, or a bug would be a way out of a losing hand.
        """
        ref, state = locked.request.ref, locked.table.state
        kind, clock = kind_of(ref, state, action), self._context.clock
        if not state and (await self._store.tables.with_stakes(ref, ())).is_open:
            raise UnreadableTable from ValueError("it is open, but its state is lost")
        if not (state and isinstance(action, Tick | Deal | Close)):
            return self._planner.plan(locked, kind, action, clock())
        kind.rules_for(locked)  # Outside the try, since damaged rules are no damage to the table.
        booked = await self._store.tables.with_stakes(ref, ())
        try:
            if booked.state and kind.purse.booked_stakes(booked.state) != booked.stakes:
                raise ValueError("its stakes are not those in the books")
            return self._planner.plan(locked, kind, action, clock())
        except (refusals.NoTable, StaleDecision):
            raise
        except Exception as error:
            raise UnreadableTable from error

    async def _set_aside(
        self, ref: TableRef, token: str, why: UnreadableTable, along: Sequence[Change]
    ) -> bool:
        """Return every stake of a damaged table, and clear it. Return False after a conflict.

        Side bets that were settled stay settled. The round gets no record, and the old message
        keeps its buttons.
        """
        place, stakes = ref.place, await self._store.books.stakes(ref)
        changes: list[Change] = [return_stake(ref, *each) for each in stakes.items()]
        with suppress(Conflict):
            changes += [SetTableAside(ref, token, await self._store.tables.listed(ref)), *along]
            await self._context.commit(Request(token, place), changes)
            log.error(
                "A damaged table was set aside, and its stakes returned",
                exc_info=why.__cause__,
                extra=log_fields(place),
            )
            return True
        return False
