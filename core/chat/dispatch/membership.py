"""Tells `Tenancy` which servers the bot is in, and has overdue servers deleted every hour."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence

from core.chat.platform import Platform
from core.house.model.place import Server
from core.house.servers.tenancy import Tenancy
from core.house.store.errors import StoreUnavailable
from core.house.store.queues import keep_trying

log = logging.getLogger(__name__)

_DELETION_SECONDS = 3600
_RETRY_SECONDS = 60
_OUTAGE_SECONDS = 3600


class Membership:
    def __init__(self, tenancy: Tenancy, platform: Platform) -> None:
        self._tenancy = tenancy
        self._platform = platform
        self._has_server_list = asyncio.Event()

    async def added(self, server: Server) -> None:
        await _retry_through_outage(lambda: self._tenancy.added(server, self._platform.application))

    async def removed(self, server: Server) -> None:
        await _retry_through_outage(
            lambda: self._tenancy.removed(server, self._platform.application)
        )

    async def reconcile(self, present: Sequence[Server]) -> None:
        platform = self._platform
        facts = platform.name, platform.has_left, present, self._platform.application
        await _retry_through_outage(lambda: self._tenancy.reconcile(*facts))
        self._has_server_list.set()

    async def keep_deleting(self) -> None:
        await self._has_server_list.wait()
        while True:
            try:
                await self._tenancy.delete_overdue(self._platform.name)
                await asyncio.sleep(_DELETION_SECONDS)
            except StoreUnavailable:
                await asyncio.sleep(_RETRY_SECONDS)


async def _retry_through_outage(note: Callable[[], Awaitable[None]]) -> None:
    """Call `note`, and retry through a store outage, since a platform reports only once."""
    try:
        await keep_trying(note, StoreUnavailable, seconds=_OUTAGE_SECONDS)
    except StoreUnavailable:
        log.error("The store was away too long to note which servers the bot is in")
