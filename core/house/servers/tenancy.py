"""Tracks which servers the bot is in, and deletes the data of those that removed it.

Several applications (bots) may share a store, such as one for staging and the real one. Each
application judges only the servers that it has been in, and a server's data stays while any
application is there.
"""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from core.house.model.calendar import DAY_SECONDS
from core.house.model.place import Server
from core.house.store.context import Clock
from core.house.store.protocol import ServerStore

log = logging.getLogger(__name__)

GRACE_DAYS = 7


class _Membership(NamedTuple):
    """The servers that a platform has told this process that the application is in."""

    application: str
    has_left: Callable[[Server], bool]
    present: set[Server]

    def lacks(self, server: Server) -> bool:
        """True if the application is known not to be in the server."""
        return server not in self.present and self.has_left(server)


@dataclass
class Tenancy:
    """Marks a server for deletion `GRACE_DAYS` after the bot leaves, unless the bot returns."""

    servers: ServerStore
    clock: Clock
    _memberships: dict[str, _Membership] = field(default_factory=dict)

    async def added(self, server: Server, application: str = "") -> None:
        if membership := self._memberships.get(server.platform):
            membership.present.add(server)
        if await self.servers.note_present(server, application):
            log.info("The bot is in a server again, so its data stays", extra=_about(server))

    async def removed(self, server: Server, application: str = "") -> None:
        if membership := self._memberships.get(server.platform):
            membership.present.discard(server)
        asked = self.clock() + GRACE_DAYS * DAY_SECONDS
        if (delete_at := await self.servers.note_left(server, application, asked)) == math.inf:
            log.info("The bot has left a server to another application", extra=_about(server))
        elif delete_at > -math.inf:
            facts = _about(server) | {"delete_at": in_utc(delete_at)}
            log.warning("The bot has left a server, whose data is marked for deletion", extra=facts)

    async def reconcile(
        self,
        platform: str,
        has_left: Callable[[Server], bool],
        present: Sequence[Server],
        application: str = "",
    ) -> None:
        """Catch up with the removals and returns that happened while the bot was down.

        A server that is missing from `present` may belong to another process's shard. So the bot
        counts as removed from that server only if `has_left` is also true of it.
        """
        membership = _Membership(application, has_left, set(present))
        times = await self.servers.deletion_times(platform)
        absent = [server for server in times if membership.lacks(server)]
        owners = await self.servers.applications([*present, *absent])
        unowned = [server for server in absent if not owners[server]]
        found = sum(server in times and not owners[server] for server in present)
        # Format 1 noted no application, so its servers go to the one that is in most of them.
        if not application or found > len(unowned):
            for server in unowned:
                if application:  # The owner is a guess, so the true one gets a week to show up.
                    await self.servers.note_present(server, application)
                await self.removed(server, application)
        for server in present:
            if application not in owners[server] or times.get(server, math.inf) < math.inf:
                await self.added(server, application)
        await self._mark_left(platform, membership)
        self._memberships[platform] = membership

    async def delete_overdue(self, platform: str) -> None:
        """Delete the data of each server whose deletion time has come.

        Nothing is deleted before `reconcile` has run, since the bot may have been added again while
        it was down.
        """
        if (membership := self._memberships.get(platform)) is None:
            return
        for server, delete_at in (await self._mark_left(platform, membership)).items():
            is_due = delete_at == -math.inf or (
                delete_at <= self.clock() and membership.lacks(server)
            )
            if is_due:
                await self.delete(server, self.clock())

    async def delete(self, server: Server, due_by: float = math.inf) -> bool:
        if is_deleted := await self.servers.delete(server, due_by):
            log.warning("Deleted a server's data", extra=_about(server))
        return is_deleted

    async def _mark_left(self, platform: str, membership: _Membership) -> dict[Server, float]:
        """Mark the servers that this application has left for deletion.

        Return the deletion time of each server that this application may delete.
        """
        times = await self.servers.deletion_times(platform)
        owners = await self.servers.applications([each for each in times if membership.lacks(each)])
        own = {server for server, theirs in owners.items() if membership.application in theirs}
        for server in sorted(own):
            if times[server] == math.inf and membership.lacks(server):
                await self.removed(server, membership.application)
        # A deletion that was cut short is finished, whoever began it.
        return {server: at for server, at in times.items() if server in own or at == -math.inf}


def in_utc(time: float) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M} UTC"


def _about(server: Server) -> dict[str, str]:
    return {"server": str(server)}
