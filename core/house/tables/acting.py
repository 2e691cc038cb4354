"""The way of every action at a table: lock and load, apply, commit and unlock."""

import logging
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from core.game.actions import Action, Close, RestartClock, Tick
from core.game.events import Seated
from core.game.refusals import StaleDecision
from core.game.seats import is_bot
from core.game.shuffle import CardSource
from core.game.view import RoundView
from core.house.chips.ledger import Movement
from core.house.coaching.solutions import Solutions
from core.house.log_fields import where
from core.house.meter import Meter
from core.house.place import TableRef
from core.house.refusals import Busy, NoTable, TableSetAside
from core.house.store.changes import Change, Lock, SetTableAside
from core.house.store.protocol import (
    BookedTable,
    Conflict,
    Loaded,
    ServerPaused,
    Store,
    StoredTable,
    UnreadableTable,
)
from core.house.store.queues import Patience, Queues, keep_trying
from core.house.store.transactions import Clock, Request
from core.house.tables.known_languages import KnownLanguages
from core.house.tables.planning import Plan, Planner
from core.house.tables.policy import Occasion, Policies, policy_of
from core.house.tables.snapshot import Played, Snapshot, snapshot_of

log = logging.getLogger(__name__)


@dataclass
class Tables:
    store: Store
    clock: Clock
    cards: CardSource
    solutions: Solutions
    policies: Policies
    meter: Meter
    languages: KnownLanguages
    _queues: Queues = field(default_factory=Queues)

    async def look(self, ref: TableRef) -> Snapshot | None:
        return await self._snapshot(ref, await self.store.tables.read(ref))

    async def look_unless_damaged(self, ref: TableRef) -> Snapshot | None:
        """A damaged table is as good as none: its timer, or the next action, sets it aside."""
        with suppress(UnreadableTable):
            return await self.look(ref)
        return None

    async def look_to_draw(self, ref: TableRef, draw: str) -> Snapshot | None:
        """The draw is under way from now until `Draws.confirm` ends it."""
        stored = await self.store.tables.begin_draw(ref, draw, self.clock())
        return await self._snapshot(ref, stored)

    async def act(self, request: Request, action: Action, along: Sequence[Change] = ()) -> Played:
        """Do it once, with whatever goes `along` in the same commit, or raise a `Refusal`."""
        async with self._queues.turn(request.ref) as patience:
            while True:
                lock, plan = await self._prepare(request, action, along, patience)
                if not plan.changes:
                    await self.store.tables.unlock(lock)
                    return plan.played
                try:
                    return await self._commit(request, plan, along)
                except Conflict:
                    await patience.pause()
                except ServerPaused:
                    pass  # The next lock finds it paused too, and waits or gives up.

    async def wake_bots(self, ref: TableRef, round_: RoundView) -> Played:
        """Solve the rules that a round's bots are waiting for, and let them move."""
        person = next((spot.player for spot in round_.spots if not is_bot(spot.player)), "")
        await keep_trying(partial(self.solutions.solve, round_.rules, person), Busy)
        return await self.act(Request.by_house(ref), Tick(self.clock()))

    async def _snapshot(self, ref: TableRef, stored: StoredTable) -> Snapshot | None:
        if stored.state is None:
            return None
        config = await self.store.books.config(ref.server)
        policy = policy_of(self.policies, ref, stored.state)
        return snapshot_of(ref, stored.state, stored, policy, config)

    async def _prepare(
        self, request: Request, action: Action, along: Sequence[Change], patience: Patience
    ) -> tuple[Lock, Plan]:
        """Lock, load and apply. The lock is still held only if this returns."""
        while True:
            lock = Lock(request.ref, secrets.token_hex(8))
            try:
                if loaded := await self.store.tables.lock(lock, request.person, request.id):
                    self.meter.waited_for_lock(patience.waited_seconds)
                    self.languages.note(request.place.server, loaded.config)
                    return lock, await self._plan(lock, loaded, request, action)
            except UnreadableTable as damage:
                is_close = isinstance(action, Close)
                if await self._set_aside(lock, damage, along if is_close else ()) and is_close:
                    raise TableSetAside from None
            except ServerPaused as paused:
                if isinstance(action, Tick | RestartClock):
                    raise  # A timer fires again, and other servers' are behind it.
                await patience.wait_out(paused)
            await patience.pause()

    async def _plan(self, lock: Lock, loaded: Loaded, request: Request, action: Action) -> Plan:
        """No move of a player's may void a round, or a bug would be a way out of a losing hand."""
        try:
            policy = policy_of(self.policies, lock.ref, loaded.table.state, action)
            asked_in = request.asked_in or request.place
            occasion = Occasion(lock.ref, asked_in, loaded.config, loaded.person, self.clock())
            rules = policy.rules(occasion)  # Here, since damaged rules are no damage to the table.
            at_hand = self.solutions.at_hand
            planner = Planner(lock, loaded, policy, occasion, rules, self.cards, at_hand, request)
            if isinstance(action, Tick | Close) and loaded.table.state:
                booked = await self.store.books.table(lock.ref, ())
                plan = _plan_or_give_up(planner, action, booked)
            else:
                plan = planner.plan(action)
            if request.gate:
                request.gate.check()
            return plan
        except UnreadableTable:
            raise  # Setting it aside needs the lock.
        except Exception:
            await self.store.tables.unlock(lock)
            raise

    async def _commit(self, request: Request, plan: Plan, along: Sequence[Change]) -> Played:
        played = plan.played
        traces = request.traces(takes_seat=Seated(request.person) in played.events)
        changes = [*traces, *plan.changes, *along]
        balances = await self.store.commit(request.place.server, request.id, self.clock(), changes)
        if request.gate:
            request.gate.note_commit()
        for step in plan.then:
            step()
        if played.ended_a_round:
            return played._replace(table=played.table._replace(balances=balances))
        return played

    async def _set_aside(self, lock: Lock, why: UnreadableTable, along: Sequence[Change]) -> bool:
        """Its hands cannot be played out, so every stake goes home."""
        place, slot = lock.ref
        changes: list[Change] = [
            Movement(person, "table", "wallet", stake, "table set aside", place.channel, slot=slot)
            for person, stake in (await self.store.tables.stakes(lock.ref)).items()
        ]
        with suppress(Conflict):
            changes += [SetTableAside(lock), *along]
            await self.store.commit(place.server, lock.token, self.clock(), changes)
            log.error(
                "A damaged table was set aside, and its stakes returned",
                exc_info=why.__cause__,
                extra=where(place),
            )
            return True
        return False


def _plan_or_give_up(planner: Planner, action: Action, booked: BookedTable) -> Plan:
    """A table that cannot be timed out or closed is as good as unreadable."""
    try:
        if booked.state and planner.policy.booked_stakes(booked.state) != booked.stakes:
            raise ValueError("its stakes are not those in the books")
        return planner.plan(action)
    except (NoTable, StaleDecision):
        raise
    except Exception as error:
        raise UnreadableTable from error
