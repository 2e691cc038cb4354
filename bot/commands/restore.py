"""`upcard restore`: a backup into the store, once the whole file is known to be sound."""

import asyncio
from pathlib import Path
from typing import IO

import click

from adapters.redis.backup.archive import BadArchive, check_entries, read_archive, read_format
from adapters.redis.backup.reseed import reseeded
from adapters.redis.backup.restore import replace_store
from adapters.redis.client.checkup import check_servers
from bot.errors import Failure
from bot.progress import progress_bars
from bot.settings import Settings, load_settings
from bot.wiring import LONG_TIMEOUT_SECONDS, heed, reach_redis
from core.house.house import FAIR_CARDS


def run(file: Path, overwrite: bool) -> None:
    count = asyncio.run(restore(load_settings(), file, overwrite=overwrite))
    click.echo(f"Restored {count:,} keys from {file}.")


async def restore(settings: Settings, path: Path, *, overwrite: bool = False) -> int:
    try:
        with path.open("rb") as file:
            return await _restore(settings, file, overwrite=overwrite)
    except BadArchive as error:
        raise Failure(f"{path} {error}. Nothing was restored.") from None
    except OSError as error:
        raise Failure(f"Cannot read {path}: {error.strerror}. Nothing was restored.") from None


async def _restore(settings: Settings, file: IO[bytes], *, overwrite: bool) -> int:
    with progress_bars() as bars:
        count = check_entries(bars.track(read_archive(file), description="Checking"))
    store_format = read_format(file)
    async with reach_redis(settings, LONG_TIMEOUT_SECONDS) as client:
        heed(await check_servers(client))
        with progress_bars() as bars:
            entries = bars.track(read_archive(file), count, description="Restoring")
            fresh = (reseeded(entry, FAIR_CARDS) for entry in entries)
            await replace_store(client, fresh, store_format, overwrite=overwrite)
    return count
