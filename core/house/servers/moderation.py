"""An admin's acts at a table, and the log of all that admins have done."""

from dataclasses import dataclass

from core.game.actions import Action, Close, Leave
from core.house.model.admin_log import AdminAct
from core.house.model.place import Server, Timer
from core.house.model.timers import TOURNAMENT_KIND
from core.house.store import stored
from core.house.store.changes import log_act
from core.house.store.context import Context
from core.house.store.request import Request
from core.house.tables.acting import Tables
from core.house.tables.snapshot import Snapshot


@dataclass
class Moderation:
    context: Context
    tables: Tables

    async def kick(self, request: Request, whom: str) -> None:
        await self._act_and_log(request, Leave(whom), "kick", about=whom)

    async def close(self, request: Request) -> Snapshot:
        """Close the channel's table. If a final is in play there, its tournament is cancelled."""
        table = await self._act_and_log(request, Close(), "close")
        if table.heat:
            self.context.feed.publish(Timer(request.place, TOURNAMENT_KIND))
        return table

    async def log(self, server: Server) -> list[AdminAct]:
        """Return the admin log, newest entry first."""
        return await self.context.read(server, stored.ADMIN_LOG.of())

    async def _act_and_log(
        self, request: Request, action: Action, act: str, about: str | None = None
    ) -> Snapshot:
        now, channel = self.context.clock(), request.place.channel
        logged = AdminAct(now, request.person, act, about=about, channel=channel)
        return (await self.tables.act(request, action, [log_act(logged)])).table
