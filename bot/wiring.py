"""From the settings to a store that is fit for what a command wants of it."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from redis.exceptions import NoPermissionError

from adapters.redis.client.caller import Caller
from adapters.redis.client.checkup import Note, check_format, check_scripts, check_servers
from adapters.redis.client.connection import (
    CLIENT_ERRORS,
    GRANT_RIGHTS,
    TIMEOUT_SECONDS,
    Client,
    connect,
)
from adapters.redis.client.formats import FORMAT, FORMAT_KEY, UnknownFormat
from adapters.redis.embedded.server import embedded_server
from adapters.redis.errors import DamagedIndex, DamagedStore, StoreUnusable
from adapters.redis.layout.erasures import Purger
from adapters.redis.layout.maintenance import check_alone, is_under_maintenance, maintenance
from adapters.redis.layout.presence import presence
from bot.backups.newest import way_to_a_backup
from bot.backups.preparing import make_playable
from bot.backups.recovery_marker import RecoveryMarker
from bot.errors import Failure
from bot.settings import Settings
from core.house.store.protocol import StoreUnavailable

log = logging.getLogger(__name__)

LONG_TIMEOUT_SECONDS = 60
"""For a command that goes through the whole store, and keeps no player waiting."""
LAST_PURGE_SECONDS = 15
"""Supervisors allow a stop 30 s. The next start takes up a rewrite that has not finished."""


class DamagedFiles(Failure):
    """The embedded server's files are damaged, so the server was not started."""


@asynccontextmanager
async def open_redis(settings: Settings) -> AsyncIterator[Client]:
    """The store, in this release's format, to play on."""
    async with reach_redis(settings) as client, presence(client):
        servers = await check_servers(client, must_persist=not settings.upcard_volatile_store)
        heed([*servers, await check_scripts(client)])
        caller = Caller(client)
        # In this order: a restore that begins later sees this process's mark.
        is_busy = await is_under_maintenance(caller)
        if is_busy or await caller.call("GET", FORMAT_KEY) != str(FORMAT):
            async with reach_redis(settings, LONG_TIMEOUT_SECONDS) as patient_client:
                await make_playable(patient_client, settings)
        purger = Purger(client)
        purging = asyncio.create_task(purger.run())
        try:
            yield client
        finally:
            purging.cancel()
            await purger.purge(LAST_PURGE_SECONDS)


@asynccontextmanager
async def read_redis(settings: Settings) -> AsyncIterator[Client]:
    """The store in the format that it has, once it has passed its checks."""
    async with redis_to_copy(settings) as client:
        heed(await check_servers(client))
        yield client


@asynccontextmanager
async def redis_to_copy(settings: Settings) -> AsyncIterator[Client]:
    """A store that is unfit to play on can still be saved: that is how to leave it."""
    async with reach_redis(settings, LONG_TIMEOUT_SECONDS) as client, presence(client):
        heed([await check_scripts(client)])
        heed([await check_format(client)])
        yield client


@asynccontextmanager
async def redis_to_replace(settings: Settings) -> AsyncIterator[tuple[Client, Caller]]:
    """The store, whatever it holds, while no other process uses it or can begin to play.

    Write through the caller, which fails if another process has taken the store over.
    """
    async with (
        reach_redis(settings, LONG_TIMEOUT_SECONDS, is_recovery=True) as client,
        maintenance(client) as caller,
        presence(client) as own_mark,
    ):
        await check_alone(caller, own_mark)
        yield client, caller


@asynccontextmanager
async def reach_redis(
    settings: Settings, timeout_seconds: float = TIMEOUT_SECONDS, *, is_recovery: bool = False
) -> AsyncIterator[Client]:
    """The server at REDIS_URL, or else the embedded one, unchecked."""
    if not is_recovery:
        RecoveryMarker(settings).check()
    try:
        async with AsyncExitStack() as stack:
            url = settings.redis_url.get_secret_value() or await _start_embedded(settings, stack)
            yield await stack.enter_async_context(connect(url, timeout_seconds))
    except (StoreUnusable, UnknownFormat) as error:
        raise Failure(str(error)) from None
    except (*CLIENT_ERRORS, StoreUnavailable) as error:
        is_denied = NoPermissionError.__name__ in repr(error)
        remedy = GRANT_RIGHTS if is_denied else "Run `upcard doctor` to check it."
        raise Failure(f"Redis failed: {error}\n{remedy}") from None


def heed(notes: list[Note]) -> None:
    """Fail on the first fatal note; otherwise log the warnings."""
    for note in notes:
        if note.is_fatal:
            raise Failure(f"{note.text} {note.remedy}")
    for note in notes:
        if note.remedy:
            log.warning(
                "The store needs attention", extra={"finding": note.text, "remedy": note.remedy}
            )


async def _start_embedded(settings: Settings, stack: AsyncExitStack) -> str:
    try:
        return await stack.enter_async_context(embedded_server(settings.upcard_data_dir))
    except DamagedStore as damage:
        restore = way_to_a_backup(settings)
        salvage = "To go on without a backup, with what the files still hold, run `upcard salvage`."
        ways = [restore, f"{salvage} It shows what is left, and you can still restore afterwards."]
        if isinstance(damage, DamagedIndex):
            ways = [f"The data itself may be whole, so try this first. {ways[1]}", restore]
        lines = [f"{damage} Nothing was changed.", *ways, "Either way, the damaged files are kept."]
        raise DamagedFiles("\n".join(lines)) from None
