"""From the settings to a store that is fit to use."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from redis.exceptions import NoPermissionError

from adapters.redis.client.checkup import Note, check_format, check_scripts, check_servers
from adapters.redis.client.connection import (
    CLIENT_ERRORS,
    GRANT_RIGHTS,
    TIMEOUT_SECONDS,
    Client,
    connect,
)
from adapters.redis.client.formats import UnknownFormat
from adapters.redis.embedded.server import embedded_server
from adapters.redis.errors import StoreUnusable
from adapters.redis.layout.presence import presence
from adapters.redis.layout.upgrade import upgrade
from bot.errors import Failure
from bot.settings import Settings
from core.house.store.protocol import StoreUnavailable

log = logging.getLogger(__name__)

LONG_TIMEOUT_SECONDS = 60
"""For a command that goes through the whole store, and keeps no player waiting."""


@asynccontextmanager
async def open_redis(settings: Settings) -> AsyncIterator[Client]:
    """The store, in this release's format, to play on."""
    async with read_redis(settings) as client:
        await upgrade(client)
        yield client


@asynccontextmanager
async def read_redis(settings: Settings) -> AsyncIterator[Client]:
    """The server at REDIS_URL, or else the embedded one, once it has passed its checks."""
    async with reach_redis(settings) as client, presence(client):
        heed([*await check_servers(client), await check_scripts(client)])
        heed([await check_format(client)])
        yield client


@asynccontextmanager
async def reach_redis(
    settings: Settings, timeout_seconds: float = TIMEOUT_SECONDS
) -> AsyncIterator[Client]:
    """The same server unchecked, for the commands that examine or replace what it holds."""
    try:
        async with AsyncExitStack() as stack:
            if settings.redis_url:
                url = settings.redis_url.get_secret_value()
            else:
                url = await stack.enter_async_context(embedded_server(settings.upcard_data_dir))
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
