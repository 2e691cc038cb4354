"""`upcard restore`: loads a backup into the store, and rolls back if that fails."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import click

from adapters.redis.backup.archive import BadArchive, read_format
from adapters.redis.backup.restore import begin_restore, finish_restore, replace_keys
from adapters.redis.backup.rewound_tables import call_off_rounds
from adapters.redis.backup.save import holds_data
from adapters.redis.client.checkup import check_memory, check_scripts, check_servers
from adapters.redis.client.connection import Client
from adapters.redis.client.executor import Executor
from adapters.redis.client.formats import (
    FINISHING_RESTORE,
    FORMAT,
    UnknownFormat,
    restore_command,
)
from adapters.redis.client.unfinished_restore import rollback_advice, unfinished_restore
from adapters.redis.embedded.data_files import DataFiles
from adapters.redis.embedded.server import set_files_aside
from adapters.redis.errors import DamagedStore, StoreUnusable
from adapters.redis.layout.erasures import Purger
from adapters.redis.store import RedisStore
from bot.backups.folder import BackupFolder
from bot.backups.loading import LOAD_ERRORS, cause_of, load, roll_back
from bot.backups.recovery_marker import RecoveryMarker
from bot.backups.saving import check_file, save_before
from bot.counting import count, size
from bot.errors import Failure
from bot.logs import start_logging
from bot.settings import Settings, load_settings
from bot.signals import on_stop_signal
from bot.wiring import DamagedFiles, enforce_findings, redis_to_replace
from core.house.house import FAIR_CARDS
from core.house.servers.tenancy import in_utc

_UNDOES = "all play since the backup, and also later bans, breaks and erasures"


def run(file: Path | None, overwrite: bool) -> None:
    settings = load_settings()
    start_logging(settings)
    if file is None:
        return _list_backups(BackupFolder(settings))
    try:
        return asyncio.run(restore(settings, file, overwrite=overwrite))
    except asyncio.CancelledError:
        raise click.Abort from None


async def restore(settings: Settings, path: Path, *, overwrite: bool = False) -> None:
    async with AsyncExitStack() as stack:
        stack.enter_context(on_stop_signal())
        try:
            keys = await check_file(file := stack.enter_context(path.open("rb")))
        except BadArchive as error:
            others = "`upcard restore` with no file lists the automatic backups."
            raise Failure(f"{path} {error}. Nothing was restored. {others}") from None
        except OSError as error:
            raise Failure(f"Cannot read {path}: {error.strerror}. Nothing was restored.") from None
        client, executor = await stack.enter_async_context(_store(settings, path))
        job = _Restore(settings, client, executor, path, file, keys)
        await job.run(overwrite=overwrite)
        with suppress(asyncio.CancelledError):  # The next start retries the purge.
            await Purger(client).purge()
        click.echo(f"Restored {keys:,} keys from {path}.")
        click.echo(f"The store is {settings.which_store}.")
        job.report()


@asynccontextmanager
async def _store(settings: Settings, source: Path) -> AsyncIterator[tuple[Client, Executor]]:
    """Open the store for a restore, first moving the embedded server's files aside if damaged."""
    async with AsyncExitStack() as stack:
        try:
            client, executor = await stack.enter_async_context(redis_to_replace(settings))
        except DamagedFiles:
            aside = await RecoveryMarker(settings).begin(restore_command(source), set_files_aside)
            click.echo(f"The store's damaged files are now in {aside}.")
            client, executor = await stack.enter_async_context(redis_to_replace(settings))
        enforce_findings([*await check_servers(client), await check_scripts(client)])
        yield client, executor


@dataclass
class _Restore:
    """One run of `upcard restore`: backs up the store's data, replaces it, undoes a failure."""

    settings: Settings
    client: Client
    executor: Executor
    source: Path
    file: IO[bytes]
    keys: int
    rollback: Path | None = None
    """The backup of what the store held before the restore, if such a backup was made."""
    was_empty: bool = False
    is_loaded: bool = False
    rounds_called_off: int = 0

    def __post_init__(self) -> None:
        self.source = self.source.absolute()

    @property
    def _is_rollback(self) -> bool:
        """True if the file is the one that an interrupted restore told the operator to load."""
        return self.rollback is not None and self.rollback.name == self.source.name

    async def run(self, *, overwrite: bool) -> None:
        unfinished = await unfinished_restore(self.executor)
        has_data = await holds_data(self.executor)
        if has_data and not overwrite:
            raise Failure(
                "This store already holds Upcard's data, so nothing was restored.\n"
                f"To back that up and replace it, add --overwrite. It undoes {_UNDOES}."
            )
        marker = RecoveryMarker(self.settings)
        if unfinished:
            self.rollback = unfinished.rollback
        else:
            enforce_findings(await check_memory(self.client))
            self.rollback = await self._keep_former_data() if has_data else None
            self.was_empty = not (has_data or marker.is_set)
        try:
            # A restore that ran out of memory has left no room even for the note.
            if not unfinished:
                await begin_restore(self.executor, self.source, self.rollback)
            await self._replace()
        except StoreUnusable:
            raise  # Another process has taken over, and has undone the restore.
        except (asyncio.CancelledError, Exception) as error:
            cause = f"The restore stopped: {cause_of(error)}."
            if "maxmemory" in cause:
                cause += " Raise maxmemory, or use a larger Redis."
            raise Failure(f"{cause}\n{await self._undo()}") from None
        marker.clear()

    def report(self) -> None:
        if self._is_rollback:
            click.echo("The store is as it was before the interrupted restore.")
            return
        if self.rounds_called_off:
            click.echo(
                f"Called off {count(self.rounds_called_off, 'round')} in progress, whose cards may "
                "be known. Stakes went back, and a tournament's hand is dealt again."
            )
        click.echo(f"This undoes {_UNDOES}. Repeat those that should still hold.")
        if self.rollback:
            click.echo(f"What the store held before is in {self.rollback}.")

    async def _keep_former_data(self) -> Path | None:
        """Back up the store's current data. Return the path, or None if the data is unreadable.

        Unreadable data must not block the restore that would fix it. The embedded server's files
        are then copied aside instead.
        """
        try:
            return await save_before("the restore", "before-restore", self.client, self.settings)
        except (DamagedStore, UnknownFormat) as error:
            click.echo(f"What the store holds cannot be backed up. {error}")
        if not self.settings.redis_url:
            try:
                aside = DataFiles(self.settings.upcard_data_dir).copy_aside()
            except OSError as error:
                cause = f"The store's files could not be copied aside: {error.strerror}."
                raise Failure(f"{cause} Nothing was restored.") from None
            click.echo(f"A copy of the store's files is in {aside}.")
        return None

    async def _replace(self) -> None:
        await load(self.executor, self.file, self.keys, "Restoring")
        self.is_loaded = True
        store_format = read_format(self.file)
        if not self._is_rollback:
            await self.executor.stamp(FINISHING_RESTORE)
            self.rounds_called_off = await call_off_rounds(
                self.executor, RedisStore(self.client), store_format, FAIR_CARDS, time.time()
            )
        await finish_restore(self.executor, store_format)

    async def _undo(self) -> str:
        """Try to undo a failed restore. Return a message for the operator on the store's state."""
        try:
            if not await unfinished_restore(self.executor):
                return "It had just finished." if self.is_loaded else "Nothing was changed."
            if self.rollback and not self._is_rollback:
                await roll_back(self.executor, self.rollback)
                return "The store is as it was before."
            if self.was_empty:
                await replace_keys(self.executor, [])
                await finish_restore(self.executor, FORMAT)
                return "The store is empty, as it was before."
        except (asyncio.CancelledError, *LOAD_ERRORS):
            pass
        advice = f"To finish the restore, run `{restore_command(self.source)}`."
        if self.rollback:
            advice = rollback_advice(self.rollback)
        return f"Nothing plays on the store for now. {advice}"


def _list_backups(folder: BackupFolder) -> None:
    if not (files := folder.files()):
        click.echo(f"There are no backups in {folder.path}. Name a file: `upcard restore FILE`.")
        return
    click.echo("The automatic backups, newest first:")
    for file in files:
        whose = "" if file.store == folder.store else "  (of another store)"
        when, bytes_ = in_utc(file.made_at.timestamp()), size(file.path.stat().st_size)
        click.echo(f"  {when}  {bytes_:>8}  {file.path}{whose}")
    example = next(iter(folder.own_files()), files[0]).path
    click.echo(f"To restore one, stop Upcard and run, for example:\n  {restore_command(example)}")
    click.echo(f"That undoes {_UNDOES}.")
