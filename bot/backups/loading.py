"""Loading a backup file exactly as it is: the first step of a restore, and all of a rollback."""

import asyncio
from pathlib import Path
from typing import IO

from adapters.redis.backup.archive import BadArchive, read_archive, read_format
from adapters.redis.backup.restore import finish_restore, replace_keys
from adapters.redis.client.caller import Caller
from bot.backups.saving import check_file
from bot.progress import progress_bars
from core.house.store.protocol import StoreUnavailable

LOAD_ERRORS = (StoreUnavailable, BadArchive, OSError)
RETRY_SECONDS = (0.2, 1, 4)
"""Redis frees deleted keys in the background, and a server that has died may come back."""


async def load(caller: Caller, file: IO[bytes], keys: int, description: str) -> None:
    with progress_bars() as bars:
        await replace_keys(caller, bars.track(read_archive(file), keys, description=description))


async def roll_back(caller: Caller, path: Path) -> None:
    """Bring back what the store held before a restore. Nobody has played since, so rounds go on."""
    with path.open("rb") as file:
        keys = await check_file(file)
        for seconds in (*RETRY_SECONDS, None):
            try:
                await load(caller, file, keys, "Bringing the old data back")
                await finish_restore(caller, read_format(file))
                return
            except StoreUnavailable:
                if seconds is None:
                    raise
                await asyncio.sleep(seconds)


def cause_of(error: BaseException) -> str:
    if isinstance(error, asyncio.CancelledError):
        return "it was interrupted"
    if isinstance(error, BadArchive):
        return f"the file {error}"
    if isinstance(error, OSError):
        return f"the file cannot be read ({error.strerror})"
    if not isinstance(error, StoreUnavailable):
        return f"it met an unexpected {type(error).__name__}"
    # The library quotes a command that failed, which may hold a shoe.
    return str(error).rpartition("caused error: ")[2].rstrip(".")
