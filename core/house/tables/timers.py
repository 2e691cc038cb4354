"""The tables whose time has come. Any process may claim one."""

from dataclasses import dataclass

from core.house.place import TableRef
from core.house.store.protocol import TableStore
from core.house.store.transactions import Clock

OUTAGE_SECONDS = 10
"""A deadline found this late was missed by the bot, so it is not held against the player."""
CLAIM_SECONDS = 5
"""If its claimant dies, a timer fires again after this."""


@dataclass
class Timers:
    tables: TableStore
    clock: Clock

    async def due(self, platform: str) -> list[TableRef]:
        return await self.tables.due(platform, self.clock())

    async def claim(self, ref: TableRef, now: float) -> float | None:
        """When it was due. None if another process has it, or it is due no longer."""
        return await self.tables.claim(ref, now, now + CLAIM_SECONDS)
