"""Saves a store to a backup file, which gets its final name only once verified and synced."""

import asyncio
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from adapters.durable_files import move_into_place
from adapters.redis.backup.archive import ArchiveWriter, BadArchive, check_entries, read_archive
from adapters.redis.backup.save import Backup
from adapters.redis.client.checkup import log_bytes
from adapters.redis.client.connection import Client
from adapters.redis.client.executor import Executor
from adapters.redis.client.formats import FORMAT_KEY, format_of
from bot.backups.folder import DRAFT_PREFIX, BackupFolder, Kind, delete_abandoned_drafts
from bot.backups.newest import note_backup
from bot.backups.room import Room
from bot.errors import Failure
from bot.progress import progress_bars
from bot.settings import Settings
from core.house.store.errors import StoreUnavailable


async def save_in_folder(client: Client, settings: Settings, kind: Kind, now: float) -> Path:
    """Make an automatic backup in the backup folder, note it in the store, and return its path."""
    folder = BackupFolder(settings)
    try:
        path = folder.new_path(kind, now)
        with draft_in(folder.path) as draft:
            await save(client, settings, draft)
            move_into_place(draft, path)
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise Failure(
            f"Cannot write a backup in {folder.path}: {cause}.\n"
            "Mend that, or set UPCARD_BACKUP_DIR to a folder that you can write to."
        ) from None
    await note_backup(Executor(client), kind, path, now)
    return path


async def save_before(step: str, kind: Kind, client: Client, settings: Settings) -> Path:
    """Back the store up before an irreversible step, and return the backup's path.

    `step` names the step in the `Failure` that is raised if the backup cannot be made.
    """
    try:
        return await save_in_folder(client, settings, kind, time.time())
    except Failure as failure:
        cause = f"Nothing was changed, since the store could not be backed up before {step}."
        raise Failure(f"{cause} {failure.message}") from None


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """Yield a private, empty temporary file, which is deleted afterwards unless it was moved."""
    delete_abandoned_drafts(folder, time.time())
    with tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=folder) as private:
        draft = Path(private, "backup")
        draft.touch(mode=0o600)
        yield draft


async def save(client: Client, settings: Settings, draft: Path) -> int:
    """Write a backup to `draft`, and verify it by reading it back. Return the number of keys."""
    room = Room(settings, draft.parent, await log_bytes(client))
    with draft.open("w+b") as file:
        await _write(Executor(client), file, draft.parent, room)
        try:
            return await check_file(file)
        except BadArchive as error:
            raise Failure(f"The new backup {error}, so nothing was saved.") from None


async def check_file(file: IO[bytes]) -> int:
    """Verify a backup file, and return its number of keys. Raise `BadArchive` if it is bad.

    The work runs in a thread, so that the event loop can renew this process's mark and leases.
    """
    with progress_bars() as bars:
        entries = bars.track(read_archive(file), description="Checking")
        return await asyncio.to_thread(check_entries, entries)


async def _write(executor: Executor, file: IO[bytes], scratch: Path, room: Room) -> None:
    stamp = await executor.execute("GET", FORMAT_KEY)
    store_format = format_of(stamp)
    with ArchiveWriter(file, store_format) as archive, progress_bars() as bars:
        bar = bars.add_task("Saving", total=None)

        def report(done: int, total: int) -> None:
            bars.update(bar, completed=done, total=total)

        try:
            await Backup(executor, store_format, archive, report, scratch, room.check).run()
            if await executor.execute("GET", FORMAT_KEY) != stamp:
                raise StoreUnavailable("it was emptied or upgraded meanwhile")
        except StoreUnavailable as error:
            raise Failure(
                f"The store could not be copied whole: {error}.\n"
                "Nothing was saved, and any earlier backup is as it was. Try again later."
            ) from None
