"""Giving a channel's table back to the channel, after it was kept for a heat."""

from collections.abc import Sequence
from contextlib import suppress

from core.game.actions import Close, Reserve
from core.game.refusals import StaleDecision
from core.house.place import TableRef
from core.house.refusals import NoTable, TableSetAside
from core.house.store.changes import Change
from core.house.store.transactions import Request
from core.house.tables.acting import Tables
from core.house.tables.snapshot import Played


async def free_table(tables: Tables, ref: TableRef, along: Sequence[Change] = ()) -> Played | None:
    """A heat that is still being played is closed. None if the table was free."""
    table = await tables.look_unless_damaged(ref)
    if not (table and table.details.reserved_for):
        return None
    if heat := table.live_heat:
        with suppress(NoTable, StaleDecision, TableSetAside):  # It has closed by now.
            await tables.act(Request.by_house(ref), Close(heat.name), along)
    return await tables.act(Request.by_house(ref), Reserve(""), along)
