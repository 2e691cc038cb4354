"""An admin's acts at a table, and the log of all that admins have done."""

from dataclasses import dataclass

from core.game.actions import Action, Close, Leave
from core.house.place import Server
from core.house.store.changes import AdminAct
from core.house.store.transactions import Request
from core.house.tables.acting import Tables
from core.house.tables.open_tables import Display
from core.house.tables.snapshot import Snapshot


@dataclass
class Moderation:
    tables: Tables

    async def kick(self, request: Request, whom: str, display: Display) -> None:
        await self._act_on_record(request, Leave(whom), display, "kick", about=whom)

    async def close(self, request: Request, display: Display) -> Snapshot:
        return await self._act_on_record(request, Close(), display, "close")

    async def log(self, server: Server) -> list[AdminAct]:
        """Newest first."""
        return await self.tables.store.books.admin_log(server)

    async def _act_on_record(
        self, request: Request, action: Action, display: Display, act: str, about: str | None = None
    ) -> Snapshot:
        now, channel = self.tables.clock(), request.place.channel
        logged = AdminAct(now, request.person, act, about=about, channel=channel)
        await display.show(played := await self.tables.act(request, action, along=[logged]))
        return played.table
