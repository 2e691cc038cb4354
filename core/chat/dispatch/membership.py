"""Passes on what a platform says of the servers that the bot is in, and has the rest deleted."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence

from core.chat.platform import Platform, Tenant
from core.house.place import Server
from core.house.servers.tenancy import Tenancy
from core.house.store.protocol import StoreUnavailable
from core.house.store.queues import keep_trying

log = logging.getLogger(__name__)

_DELETION_SECONDS = 3600
_RETRY_SECONDS = 60
_OUTAGE_SECONDS = 3600


class Membership:
    def __init__(self, tenancy: Tenancy, platform: Platform) -> None:
        self._tenancy = tenancy
        self._platform = platform
        self._was_called = asyncio.Event()

    async def added(self, server: Server) -> None:
        await _persist(lambda: self._tenancy.added(server, self._application))

    async def removed(self, server: Server) -> None:
        await _persist(lambda: self._tenancy.removed(server, self._application))

    async def call(self, present: Sequence[Server]) -> None:
        platform = self._platform
        can_tell = platform.has_left if isinstance(platform, Tenant) else platform.serves
        facts = platform.name, can_tell, present, self._application
        await _persist(lambda: self._tenancy.roll_call(*facts))
        self._was_called.set()

    async def keep_deleting(self) -> None:
        await self._was_called.wait()
        while True:
            try:
                await self._tenancy.delete_overdue(self._platform.name)
                await asyncio.sleep(_DELETION_SECONDS)
            except StoreUnavailable:
                await asyncio.sleep(_RETRY_SECONDS)

    @property
    def _application(self) -> str:
        return self._platform.application if isinstance(self._platform, Tenant) else ""


async def _persist(note: Callable[[], Awaitable[None]]) -> None:
    """A platform tells only once that the bot was added or removed, so outlast an outage."""
    try:
        await keep_trying(note, StoreUnavailable, seconds=_OUTAGE_SECONDS)
    except StoreUnavailable:
        log.error("The store was away too long to note which servers the bot is in")
