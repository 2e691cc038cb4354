"""Getting up from the table, so that no chips stay on it for want of a terminal."""

from collections.abc import Sequence
from dataclasses import dataclass

from adapters.terminal.channel import Channel
from core.chat.message import Message
from core.chat.table.message import table_message
from core.chat.table.painter import Painter
from core.chat.text.phrases import chips
from core.house.house import House
from core.house.place import Place, TableRef
from core.house.tables.leaving import leave_together
from core.house.tables.snapshot import Played


@dataclass
class _InStep:
    """Draws each change before the next is made."""

    painter: Painter

    async def show(self, played: Played) -> None:
        await self.painter.show(played)
        await self.painter.finish()


async def leave_table(house: House, place: Place, people: Sequence[str]) -> Message | None:
    """Gives the result of a round that this ends."""
    painter = Painter(house, Channel(place))  # Unseen, but it leaves no redraw for the next start.
    result = await leave_together(house.tables, TableRef(place), people, _InStep(painter))
    return table_message(result, is_past=True) if result else None


async def balance_line(house: House, place: Place, name: str) -> str:
    person, settings = await house.wallets.look_up(place.server, name)
    staked = f", and {person.staked:,} on the table" if person.staked else ""
    return f"{name}: {chips(person.funds(settings))}{staked}"
