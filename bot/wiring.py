"""Opens the store that the settings name, with the checks and locks that each command needs."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from redis.exceptions import NoPermissionError

from adapters.redis.client.checkup import StoreFinding, check_format, check_scripts, check_servers
from adapters.redis.client.connection import (
    CLIENT_ERRORS,
    GRANT_RIGHTS,
    TIMEOUT_SECONDS,
    Client,
    connect,
)
from adapters.redis.client.executor import Executor
from adapters.redis.client.formats import FORMAT, FORMAT_KEY, UnknownFormat
from adapters.redis.embedded.server import embedded_server
from adapters.redis.errors import DamagedIndex, DamagedStore, StoreUnusable
from adapters.redis.layout.erasures import Purger
from adapters.redis.layout.maintenance import check_alone, is_under_maintenance, maintenance
from adapters.redis.layout.presence import presence
from bot.backups.newest import restore_advice
from bot.backups.preparing import make_playable
from bot.backups.recovery_marker import RecoveryMarker
from bot.errors import Failure
from bot.settings import Settings
from core.house.store.errors import StoreUnavailable

log = logging.getLogger(__name__)

LONG_TIMEOUT_SECONDS = 60
"""The Redis timeout for work that covers the whole store, and keeps no player waiting."""
LAST_PURGE_SECONDS = 15
"""How long a shutdown waits for erased data to be purged from the append-only file.

Supervisors allow 30 s for a stop. The next start retries a purge that has not finished.
"""


class DamagedFiles(Failure):
    """The embedded server's files are damaged, so the server was not started."""


@asynccontextmanager
async def open_redis(settings: Settings) -> AsyncIterator[Client]:
    """Yield a client for play, after checking the store and upgrading its format if needed.

    Also rolls back a killed restore, and purges erased data in the background.
    """
    async with reach_redis(settings) as client, presence(client):
        servers = await check_servers(client, must_persist=not settings.upcard_volatile_store)
        enforce_findings([*servers, await check_scripts(client)])
        executor = Executor(client)
        # The presence mark is already set, so a restore that begins after this check sees it.
        is_busy = await is_under_maintenance(executor)
        if is_busy or await executor.execute("GET", FORMAT_KEY) != str(FORMAT):
            async with reach_redis(settings, LONG_TIMEOUT_SECONDS) as long_timeout_client:
                await make_playable(long_timeout_client, settings)
        purger = Purger(client)
        purging = asyncio.create_task(purger.run())
        try:
            yield client
        finally:
            purging.cancel()
            await purger.purge(LAST_PURGE_SECONDS)


@asynccontextmanager
async def read_redis(settings: Settings) -> AsyncIterator[Client]:
    """Yield a client once the store has passed its checks, without upgrading its format."""
    async with redis_to_copy(settings) as client:
        enforce_findings(await check_servers(client))
        yield client


@asynccontextmanager
async def redis_to_copy(settings: Settings) -> AsyncIterator[Client]:
    """Yield a client for a backup, checking only that scripts run and the format is known.

    A store that is unfit for play must still be backed up, so that its data can move elsewhere.
    """
    async with reach_redis(settings, LONG_TIMEOUT_SECONDS) as client, presence(client):
        enforce_findings([await check_scripts(client)])
        enforce_findings([await check_format(client)])
        yield client


@asynccontextmanager
async def redis_to_replace(settings: Settings) -> AsyncIterator[tuple[Client, Executor]]:
    """Yield a client and an executor with exclusive use of the store, for a restore or salvage.

    The store's format is not checked. Write through the executor, whose batches and format stamps
    fail if another process has taken the store over.
    """
    async with (
        reach_redis(settings, LONG_TIMEOUT_SECONDS, is_recovery=True) as client,
        maintenance(client) as executor,
        presence(client) as own_mark,
    ):
        await check_alone(executor, own_mark)
        yield client, executor


@asynccontextmanager
async def reach_redis(
    settings: Settings, timeout_seconds: float = TIMEOUT_SECONDS, *, is_recovery: bool = False
) -> AsyncIterator[Client]:
    """Yield a client of the server at REDIS_URL, or else of the embedded server, unchecked.

    Store errors in the block become `Failure`. An unfinished recovery is refused unless
    `is_recovery` is True.
    """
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


def enforce_findings(notes: list[StoreFinding]) -> None:
    """Raise a `Failure` for the first fatal finding. If none is fatal, log the warnings."""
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
        restore = restore_advice(settings)
        salvage = "To go on without a backup, with what the files still hold, run `upcard salvage`."
        ways = [restore, f"{salvage} It shows what is left, and you can still restore afterwards."]
        if isinstance(damage, DamagedIndex):
            ways = [f"The data itself may be whole, so try this first. {ways[1]}", restore]
        lines = [f"{damage} Nothing was changed.", *ways, "Either way, the damaged files are kept."]
        raise DamagedFiles("\n".join(lines)) from None
