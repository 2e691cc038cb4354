"""Getting up from the table, so that no chips stay on it for want of a terminal."""

import secrets
from collections.abc import Sequence
from contextlib import suppress

from adapters.terminal.channel import Channel
from core.chat.message import Message
from core.chat.table.message import table_message
from core.chat.table.painter import Painter
from core.chat.text.phrases import chips
from core.game.actions import Action, Close, Leave, WithdrawBet
from core.game.events import RoundEnded
from core.game.refusals import Refusal
from core.game.seats import is_bot
from core.house.house import House
from core.house.place import Place
from core.house.store.transactions import Request


async def leave_table(house: House, place: Place, people: Sequence[str]) -> Message | None:
    """Close it too, if no other person sits there. Gives the result of a round that this ends."""
    result = None
    painter = Painter(house, Channel(place))  # Unseen, but it leaves no redraw for the next start.

    async def act(action: Action, person: str = "") -> None:
        nonlocal result
        with suppress(Refusal):
            played = await house.tables.act(Request(secrets.token_hex(8), place, person), action)
            await painter.show(played)
            await painter.finish()
            if any(isinstance(event, RoundEnded) for event in played.events):
                result = table_message(played.table, is_past=True)

    # Bets first: a table deals as soon as the last person without one has left.
    for step in (WithdrawBet, Leave):
        for person in people:
            await act(step(person), person)
    table = await house.tables.look(place)
    if table and all(is_bot(seat.player) for seat in table.view.seats):
        await act(Close())
    return result


async def balance_line(house: House, place: Place, name: str) -> str:
    person, settings = await house.wallets.look_up(place.server, name)
    staked = f", and {person.staked:,} on the table" if person.staked else ""
    return f"{name}: {chips(person.funds(settings))}{staked}"
