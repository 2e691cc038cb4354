"""The store's note of what is on show: which message holds a table, and which draws have landed."""

from collections.abc import Iterable
from dataclasses import dataclass

from core.house.place import TableRef
from core.house.store.protocol import Posted, TableStore
from core.house.tables.snapshot import Snapshot


@dataclass
class Draws:
    tables: TableStore

    async def confirm(self, table: Snapshot, draws: Iterable[str]) -> bool:
        """If they showed the newest version, end them and put the table's timer off."""
        return await self.tables.mark_drawn(table.ref, draws, table.version, table.due_at)

    async def confirm_gone(self, ref: TableRef, draws: Iterable[str]) -> bool:
        """There was no table to draw. False if there is one by now."""
        return await self.tables.mark_drawn(ref, draws, 0, None)

    async def posted(self, ref: TableRef) -> Posted:
        return (await self.tables.read(ref)).posted

    async def swap_posted(self, ref: TableRef, old: Posted, new: Posted) -> bool:
        """False if another process got there first."""
        return await self.tables.swap_posted(ref, old, new)
