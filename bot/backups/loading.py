"""Loading a backup file exactly as it is: the first step of a restore, and all of a rollback."""

import asyncio
from pathlib import Path
from typing import IO

from adapters.redis.backup.archive import BadArchive, read_archive, read_format
from adapters.redis.backup.restore import finish_restore, replace_keys
from adapters.redis.client.executor import Executor
from bot.backups.saving import check_file
from bot.progress import progress_bars
from core.house.store.errors import StoreUnavailable

LOAD_ERRORS = (StoreUnavailable, BadArchive, OSError)
RETRY_SECONDS = (0.2, 1, 4)
"""Delays between rollback attempts. Redis frees memory lazily, and a dead server may return."""


async def load(executor: Executor, file: IO[bytes], keys: int, description: str) -> None:
    """Replace the store's data with the backup's, showing a progress bar of `keys` steps."""
    with progress_bars() as bars:
        await replace_keys(executor, bars.track(read_archive(file), keys, description=description))


async def roll_back(executor: Executor, path: Path) -> None:
    """Undo a restore by loading `path`, the backup of what the store held before.

    Nobody has played since that backup, so its rounds in progress are not called off.
    """
    with path.open("rb") as file:
        keys = await check_file(file)
        for seconds in (*RETRY_SECONDS, None):
            try:
                await load(executor, file, keys, "Bringing the old data back")
                await finish_restore(executor, read_format(file))
                return
            except StoreUnavailable:
                if seconds is None:
                    raise
                await asyncio.sleep(seconds)


def cause_of(error: BaseException) -> str:
    """Return why a restore or rollback failed, as a clause for the operator's error message."""
    if isinstance(error, asyncio.CancelledError):
        return "it was interrupted"
    if isinstance(error, BadArchive):
        return f"the file {error}"
    if isinstance(error, OSError):
        return f"the file cannot be read ({error.strerror})"
    if not isinstance(error, StoreUnavailable):
        return f"it met an unexpected {type(error).__name__}"
    # Drop redis-py's quotation of the failed command, which may hold a shoe's hidden cards.
    return str(error).rpartition("caused error: ")[2].rstrip(".")
