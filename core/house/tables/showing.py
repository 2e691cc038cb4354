"""What a channel's table does when its message is shown, is delayed or cannot be posted.

Only trying tells whether the bot may post. So a round that was not dealt by a click on the table's
own message is dealt here, just after the table has been shown.
"""

import logging
from collections.abc import Sequence
from contextlib import suppress

from cachetools import LRUCache

from core.game.actions import Close, Deal, Decision, Tick
from core.house.model import refusals
from core.house.model.place import TableRef, Timer, log_fields
from core.house.scheduling.live import Subject
from core.house.scheduling.outages import Outages
from core.house.store import stored
from core.house.store.context import Context
from core.house.store.declarations import Key
from core.house.store.errors import StoreUnavailable
from core.house.store.protocol import Confirmation
from core.house.store.request import Request
from core.house.tables.acting import Tables
from core.house.tables.snapshot import Snapshot

log = logging.getLogger(__name__)

_REMEMBERED = 1000

_Result = tuple[str, int]
"""The id of a table, and the number of a round that has ended there."""


class TableSubject(Subject[Snapshot]):
    kind = ""

    def __init__(self, context: Context, outages: Outages, tables: Tables) -> None:
        super().__init__(context, outages)
        self._tables = tables
        self._clocks_seen: LRUCache[TableRef, tuple[Decision, float]] = LRUCache(_REMEMBERED)
        """For each table, the last countdown that has been shown: its decision and deadline."""
        self._results_seen: LRUCache[TableRef, _Result | None] = LRUCache(_REMEMBERED)
        """For each table, the last result that this process has shown."""

    def key_of(self, timer: Timer) -> Key[None]:
        return stored.TABLE.of(TableRef.of(timer))

    async def look(self, timer: Timer) -> Snapshot | None:
        return await self._tables.look(TableRef.of(timer))

    async def confirm(self, snapshot: Snapshot, render_ids: Sequence[str]) -> Confirmation:
        timer = snapshot.ref.timer
        return await self.end_renders(timer, render_ids, snapshot.version, snapshot.due_at)

    async def note_visible(self, snapshot: Snapshot) -> bool:
        """Deal the round if its bets are in, and then return True."""
        ref, view = snapshot.ref, snapshot.view
        self._results_seen[ref] = _last_result(snapshot)
        if view.deadline is not None:
            self._clocks_seen[ref] = view.decision, view.deadline
        if not snapshot.is_deal_due(self.clock()):
            return False
        with suppress(refusals.Busy, StoreUnavailable):  # The table's timer tries again.
            if not (await self._tables.act(Request.by_house(*ref), Deal(view.decision))).render_id:
                self.context.feed.publish(ref.timer)  # Someone else has changed the table.
        return True

    async def note_delay(self, snapshot: Snapshot) -> None:
        """Restart a countdown that nobody has seen yet, if its render is late."""
        ref, view = snapshot.ref, snapshot.view
        is_new = self._is_clock_unseen(snapshot)
        if is_new and not view.nudged and self.outages.is_render_late(ref.timer):
            await self._tables.act(Request.by_house(*ref), Tick(self.clock()))

    def _is_clock_unseen(self, snapshot: Snapshot) -> bool:
        """True if a countdown has not been shown, or a newcomer has shortened a turn since."""
        if (deadline := snapshot.view.deadline) is None:
            return False
        decision, seen_deadline = self._clocks_seen.get(snapshot.ref, (None, 0))
        is_shortened = snapshot.live_round is not None and deadline < seen_deadline
        return decision != snapshot.view.decision or is_shortened

    def is_under_way(self, snapshot: Snapshot) -> bool:
        """True during a round or a heat, and until the last round's result has been shown."""
        is_result_unseen = _last_result(snapshot) not in (
            None,
            self._results_seen.get(snapshot.ref),
        )
        return bool(snapshot.live_round or snapshot.live_heat or is_result_unseen)

    async def give_up(self, snapshot: Snapshot) -> bool:
        """Close the table, since nobody can see it. Its hands stand, and other bets go back."""
        if snapshot.view.is_closed:
            return False
        newest = await self._tables.look_unless_damaged(snapshot.ref)
        if newest and self.is_under_way(newest) and not self.is_under_way(snapshot):
            return True  # A click has dealt the cards while the refused render was on its way.
        if await self._tables.act_if_possible(snapshot.ref, Close()):
            log.info("A table is closed, since the bot is barred", extra=log_fields(snapshot.place))
        return True


def _last_result(table: Snapshot) -> _Result | None:
    """Return the last round that has ended in this sitting, if any has."""
    sitting = table.view.sitting
    last_round = sitting.first_round + sitting.rounds - 1
    return (table.view.decision.table, last_round) if sitting.rounds else None
