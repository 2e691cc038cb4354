"""Giving a channel's table back to the channel, after it was kept for a heat."""

from collections.abc import Sequence

from core.game.actions import Close, Reserve
from core.house.place import TableRef
from core.house.store.changes import Change
from core.house.store.transactions import Request
from core.house.tables.acting import Tables
from core.house.tables.snapshot import Played


async def free_table(tables: Tables, ref: TableRef, along: Sequence[Change] = ()) -> Played | None:
    """A heat that is still being played is closed. None if the table was free."""
    table = await tables.look(ref)
    if not (table and table.details.reserved_for):
        return None
    if table.live_heat:
        await tables.act(Request.by_house(ref), Close(), along)
    return await tables.act(Request.by_house(ref), Reserve(""), along)
