"""`upcard backup`: the whole store in one file, while play goes on."""

import asyncio
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import click

from adapters.redis.backup.archive import (
    ArchiveWriter,
    BadArchive,
    check_entries,
    read_archive,
    read_format,
)
from adapters.redis.backup.save import Backup
from adapters.redis.client.caller import Caller
from adapters.redis.client.checkup import check_scripts
from adapters.redis.client.formats import FORMAT_KEY, format_of
from adapters.redis.layout.presence import presence
from bot.errors import Failure
from bot.progress import progress_bars
from bot.settings import Settings, load_settings
from bot.wiring import LONG_TIMEOUT_SECONDS, heed, reach_redis
from core.house.store.protocol import StoreUnavailable


def run(file: Path) -> None:
    count = asyncio.run(back_up(load_settings(), file))
    click.echo(f"Saved {count:,} keys to {file}.")


async def back_up(settings: Settings, path: Path) -> int:
    with _replacing(path) as file:
        await _write(settings, file)
        with progress_bars() as bars:
            try:
                return check_entries(bars.track(read_archive(file), description="Checking"))
            except BadArchive as error:
                raise Failure(f"The new backup {error}, so nothing was saved.") from None


async def _write(settings: Settings, file: IO[bytes]) -> None:
    # A store that is unfit to play on can still be saved: that is how to leave it.
    async with reach_redis(settings, LONG_TIMEOUT_SECONDS) as client, presence(client):
        heed([await check_scripts(client)])
        caller = Caller(client)
        stamp = await caller.call("GET", FORMAT_KEY)
        store_format = format_of(stamp)
        with ArchiveWriter(file, store_format) as archive, progress_bars() as bars:
            bar = bars.add_task("Saving", total=None)

            def report(done: int, total: int) -> None:
                bars.update(bar, completed=done, total=total)

            try:
                await Backup(caller, store_format, archive, report).run()
                if await caller.call("GET", FORMAT_KEY) != stamp:
                    raise StoreUnavailable("it was emptied or upgraded meanwhile")
            except StoreUnavailable as error:
                raise Failure(
                    f"The store could not be copied whole: {error}.\n"
                    "Nothing was saved, and any earlier backup is as it was. Try again later."
                ) from None


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """A private file that takes the place of `path` only once it is whole and on the disk."""
    target = path.resolve()
    if path.exists() and not path.is_file():
        raise Failure(f"Cannot write {path}: it is not a plain file.")
    try:
        if path.exists() and path.stat().st_size and not _is_backup(path):
            raise Failure(f"{path} exists and is not a backup, so it was left alone.")
        with tempfile.TemporaryDirectory(prefix=".upcard-", dir=target.parent) as folder:
            draft = Path(folder, "backup")
            draft.touch(mode=0o600)
            with draft.open("w+b") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.") from None


def _is_backup(path: Path) -> bool:
    with path.open("rb") as file, suppress(BadArchive):
        return bool(read_format(file))
    return False
