"""Unseats people from tables, and frees a table that was reserved for a heat."""

from collections.abc import Sequence
from contextlib import suppress

from core.game.actions import Action, Close, Leave, Reserve, WithdrawBet
from core.game.seats import is_bot
from core.house.model import refusals
from core.house.model.place import Server, TableRef
from core.house.store.changes import Change
from core.house.store.request import Request
from core.house.tables.acting import Tables
from core.house.tables.kinds import personal_tables
from core.house.tables.snapshot import Snapshot


async def tables_of(tables: Tables, server: Server, person: str) -> list[TableRef]:
    """Return every table where the person may be seated: their own, and those in channels."""
    return [*personal_tables(server, person), *await tables.naming(server, person)]


async def leave_together(tables: Tables, ref: TableRef, people: Sequence[str]) -> Snapshot | None:
    """Unseat several people, and close the table if nobody else sits there.

    Return the result of a round that this ends.
    """
    result, table = None, await tables.look(ref)
    if table and table.live_heat:
        return None  # A heat holds no wallet's chips, and leaving would decide the heat.

    async def act(action: Action, person: str = "") -> None:
        nonlocal result
        with suppress(refusals.Busy):
            played = await tables.act_if_possible(ref, action, person=person)
            if played and played.ended_a_round:
                result = played.table

    # Bets first: a deal falls due as soon as the last person without a bet has left.
    for step in (WithdrawBet, Leave):
        for person in people:
            await act(step(person), person)
    table = await tables.look(ref)
    if table and all(is_bot(seat.player) for seat in table.view.seats):
        await act(Close())
    return result


async def free_table(tables: Tables, ref: TableRef, along: Sequence[Change] = ()) -> None:
    """Lift a table's reservation, if it has one. A heat that is still being played is closed."""
    table = await tables.look_unless_damaged(ref)
    if table and table.view.reserved_for:
        if heat := table.live_heat:
            await tables.act_if_possible(ref, Close(heat.name), along)
        await tables.act(Request.by_house(*ref), Reserve(""), along)
