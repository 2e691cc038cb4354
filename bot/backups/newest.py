"""Finds a store's newest backup, on whichever machine it was made.

The folder shows only this machine's automatic backups. So each backup also leaves a note in the
store, for processes on other machines and for `upcard doctor`.
"""

import socket
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from adapters.redis.client.executor import Executor
from adapters.redis.client.formats import FORMAT, FORMAT_KEY, restore_command
from adapters.redis.layout.keys import BACKUP_NOTES
from bot.backups.folder import BackupFolder, Kind
from bot.counting import duration
from bot.settings import Settings
from core.house.servers.tenancy import in_utc
from core.house.store.errors import StoreUnavailable

_CLOCK_SKEW_SECONDS = 3600


class KnownBackup(BaseModel):
    """A backup that was found in the backup folder, or that the store has a note of."""

    made_at: float
    kind: Kind | Literal["manual"]
    path: Path
    host: str

    @property
    def is_elsewhere(self) -> bool:
        """True if another machine made the backup, and its file is not visible from this one."""
        return self.host != socket.gethostname() and not self.path.exists()

    def when(self, now: float) -> str:
        return f"{in_utc(self.made_at)}, {duration(now - self.made_at)} ago"


async def note_backup(
    executor: Executor, kind: Kind | Literal["manual"], path: Path, made_at: float
) -> None:
    """Record in the store that this is the newest backup of its kind.

    Do nothing if the store has an older format or refuses the write.
    """
    note = KnownBackup(made_at=made_at, kind=kind, path=path, host=socket.gethostname())
    with suppress(StoreUnavailable):
        if await executor.execute("GET", FORMAT_KEY) == str(FORMAT):
            await executor.execute("HSET", BACKUP_NOTES, kind, note.model_dump_json())


async def known_backups(
    folder: BackupFolder, executor: Executor | None, now: float
) -> list[KnownBackup]:
    """Return the backups in the folder and those noted in the store, newest first."""
    known = _in_folder(folder)
    with suppress(StoreUnavailable, ValidationError, OSError):
        for text in await executor.execute("HVALS", BACKUP_NOTES) if executor else ():
            note = KnownBackup.model_validate_json(text)
            if note.is_elsewhere or note.path.exists():
                known.append(note)
    return _newest_first(known, now)


def restore_advice(settings: Settings) -> str:
    """Return advice on restoring a damaged store, naming the folder's newest backup if any.

    The store's own notes of backups are not read, since the store may not start.
    """
    folder, now = BackupFolder(settings), time.time()
    with suppress(OSError):
        if backups := _newest_first(_in_folder(folder), now):
            newest = backups[0]
            return (
                f"The newest automatic backup ({newest.kind}) is from {newest.when(now)}. "
                f"To go back to it, run `{restore_command(newest.path)}`."
            )
    return f"{folder.path} holds no backup. If you have one, run `upcard restore FILE --overwrite`."


def _in_folder(folder: BackupFolder) -> list[KnownBackup]:
    host = socket.gethostname()
    return [
        KnownBackup(made_at=file.made_at.timestamp(), kind=file.kind, path=file.path, host=host)
        for file in folder.own_files()
    ]


def _newest_first(backups: list[KnownBackup], now: float) -> list[KnownBackup]:
    """Sort the backups newest first, dropping any dated in the future by a wrong clock.

    Such a backup would keep counting as recent, so that no new backup would be due.
    """
    past = (backup for backup in backups if backup.made_at < now + _CLOCK_SKEW_SECONDS)
    return sorted(past, key=lambda backup: backup.made_at, reverse=True)
