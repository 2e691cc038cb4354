"""Getting several people up from a table at once, so that no chips of theirs stay on it."""

import secrets
from collections.abc import Sequence
from contextlib import suppress

from core.game.actions import Action, Close, Leave, WithdrawBet
from core.game.refusals import Refusal
from core.game.seats import is_bot
from core.house.place import TableRef
from core.house.store.transactions import Request
from core.house.tables.acting import Tables
from core.house.tables.open_tables import Display
from core.house.tables.snapshot import Snapshot


async def leave_together(
    tables: Tables, ref: TableRef, people: Sequence[str], display: Display
) -> Snapshot | None:
    """Close it too, if no other person sits there. Gives the result of a round that this ends."""
    result, table = None, await tables.look(ref)
    if table and table.live_heat:
        return None  # It holds no wallet's chips, and getting up would decide it.

    async def act(action: Action, person: str = "") -> None:
        nonlocal result
        with suppress(Refusal):
            request = Request(secrets.token_hex(8), ref.place, person, slot=ref.slot)
            played = await tables.act(request, action)
            await display.show(played)
            if played.ended_a_round:
                result = played.table

    # Bets first: a table deals as soon as the last person without one has left.
    for step in (WithdrawBet, Leave):
        for person in people:
            await act(step(person), person)
    table = await tables.look(ref)
    if table and all(is_bot(seat.player) for seat in table.view.seats):
        await act(Close())
    return result
