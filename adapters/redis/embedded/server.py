"""Shares the embedded server, used when no REDIS_URL is set, among Upcard's processes.

Three file locks coordinate them. The system releases each lock however its holder ends.

    server.lock   held by the server, so a folder never has two
    guests.lock   shared by the processes that use the server; the last to leave stops the server
    door.lock     held while a process joins, leaves, restarts the server or works on its files
"""

import asyncio
import logging
import os
import sys
import time
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path
from typing import IO

from filelock import AsyncFileLock
from redis.exceptions import RedisError

from adapters.backoff import Backoff
from adapters.redis.client.checkup import log_bytes
from adapters.redis.client.connection import connect
from adapters.redis.client.rewriting import RewriteFailed, rewrite_files
from adapters.redis.embedded.data_files import DataFiles, Sizes
from adapters.redis.embedded.disk import disk_errors_explained
from adapters.redis.embedded.process import SERVER_TIMEOUT_SECONDS, ServerProcess, try_lock
from adapters.redis.embedded.program import checker_of
from adapters.redis.embedded.rescue_connection import RescueConnection
from adapters.redis.embedded.server_log import ServerLog
from adapters.redis.errors import DamagedStore, StoreInUse, StoreUnusable

if sys.platform != "win32":
    import fcntl

log = logging.getLogger(__name__)

WATCH_SECONDS = 1.0
UPKEEP_SECONDS = 60.0
LONGEST_RESTART_SECONDS = 30.0


@asynccontextmanager
async def embedded_server(folder: Path) -> AsyncIterator[str]:
    """Start or join the server that keeps its files in `folder`, and yield its URL."""
    if sys.platform == "win32":
        raise StoreUnusable(
            "Upcard's own store does not run on Windows.\n"
            "Set REDIS_URL to a Redis or Valkey server, or use the container."
        )
    server = _Server(folder)
    with disk_errors_explained(folder):
        await server.join()
    watch = asyncio.create_task(server.watch())
    try:
        yield server.process.url
    finally:
        watch.cancel()
        await asyncio.wait([watch])  # Or the watcher could restart the server after the stop.
        await server.leave()


async def set_files_aside(folder: Path) -> Path:
    """Move damaged data files away, so that the server starts empty. Return their new folder."""
    async with _Server(folder).stopped() as files:
        return files.move_aside()


async def salvage_files(folder: Path) -> Path:
    """Truncate damaged data files to what is readable. Return the folder with the originals."""
    server = _Server(folder)
    checker = checker_of(await server.process.program())
    async with server.stopped() as files:
        return files.salvage(checker)


class _Server:
    """This process's handle on the embedded server, which other processes may be using too."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self.process = ServerProcess(self._folder)
        self._files = DataFiles(self._folder)
        self._log = ServerLog(self._folder)
        self._rescue_connection = RescueConnection()
        self._usage_lock: IO[bytes] | None = None

    async def join(self) -> None:
        """Start the server if needed, and register this process as one of its users."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        program = None if self.process.is_running() else await self.process.program()
        async with self._transition_lock():
            await self.process.ensure_running(program)
            await self._maintain_files()
            self._usage_lock = (self._folder / "guests.lock").open("ab")
            fcntl.flock(self._usage_lock, fcntl.LOCK_SH)

    async def watch(self) -> None:
        """Until cancelled, maintain the server's files and restart the server if it dies."""
        backoff = Backoff(WATCH_SECONDS / 4, LONGEST_RESTART_SECONDS)
        upkeep_at, last_failure = time.monotonic() + UPKEEP_SECONDS, ""
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            try:
                with disk_errors_explained(self._folder):
                    await self._rescue_if_deleted()
                    if not self.process.is_running():
                        await self._restart(backoff, is_first_try=not last_failure)
                        upkeep_at, last_failure = time.monotonic() + UPKEEP_SECONDS, ""
                    elif time.monotonic() >= upkeep_at:
                        upkeep_at, backoff.failures = time.monotonic() + UPKEEP_SECONDS, 0
                        async with self._transition_lock():
                            await self._maintain_files()
            except StoreUnusable as error:
                cause, _, remedy = str(error).partition("\n")
                if cause != last_failure:
                    remedy = remedy or "Stop Upcard. `upcard doctor` then names the ways back."
                    facts = {"error": cause, "remedy": remedy}
                    log.error("The embedded server did not start", extra=facts)
                last_failure = cause

    @asynccontextmanager
    async def stopped(self) -> AsyncIterator[DataFiles]:
        """Yield the data files while no process can start the server.

        Raise `StoreInUse` if the server is running, or if a process is registered as its user.
        """
        with disk_errors_explained(self._folder):
            async with self._transition_lock():
                with (self._folder / "guests.lock").open("ab") as usage_lock:
                    if self.process.is_running() or not try_lock(usage_lock):
                        raise StoreInUse
                yield self._files

    async def leave(self) -> None:
        """Stop using the server, and shut it down if no other process uses it."""
        await self._rescue_if_deleted()
        assert self._usage_lock
        with self._usage_lock as usage_lock:
            async with aclosing(self._rescue_connection), self._transition_lock():
                is_last = try_lock(usage_lock)
                usage_lock.close()
                if is_last:
                    if self.process.is_running():
                        await self._maintain_files()
                    await self.process.stop()

    async def _rescue_if_deleted(self) -> None:
        """If the whole folder has been deleted, have the server fill a new one from memory."""
        if not (usage_lock := self._usage_lock) or os.fstat(usage_lock.fileno()).st_nlink:
            return
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        async with self._transition_lock():
            is_saved = (
                not self.process.is_running()
                and await self._rescue_connection.save_and_stop(self._folder)
            )
        outcome = "the store was written anew from memory" if is_saved else "not saved here"
        log.error("The data folder was deleted, with any backups in it", extra={"outcome": outcome})
        await self.join()
        usage_lock.close()

    def _transition_lock(self) -> AsyncFileLock:
        """Return the lock that serializes joining, leaving, restarts and work on the files."""
        return AsyncFileLock(self._folder / "door.lock", timeout=2 * SERVER_TIMEOUT_SECONDS)

    async def _restart(self, backoff: Backoff, *, is_first_try: bool) -> None:
        if is_first_try:
            facts = {"last_line": self._log.last_lines()}
            log.warning("The embedded server has stopped; starting it again", extra=facts)
        await backoff.wait()
        async with self._transition_lock():
            await self.process.ensure_running(None)
            await self._maintain_files()
        log.info("The embedded server is running again")

    async def _maintain_files(self) -> None:
        """Record the data files' sizes, trim the log and delete old damaged files.

        Also reopens the rescue connection. Errors are ignored, since they must not stop play.
        """
        with suppress(OSError, RedisError, RewriteFailed, StoreUnusable):
            await self._rescue_connection.connect(self.process.url)
            self._log.trim()
            sizes = await self._check_or_rewrite()
            if await self.process.answers():  # So the server has synced all that was measured.
                self._files.record(sizes)
            self._files.delete_old_damaged()

    async def _check_or_rewrite(self) -> Sizes:
        """Return the files' sizes. If they have lost data, first rewrites them from memory."""
        async with connect(self.process.url) as client:
            try:
                return self._files.check(written_bytes=await log_bytes(client))
            except DamagedStore as damage:
                facts = {"error": str(damage)}
                log.warning("Writing the store's files anew, from memory", extra=facts)
                await rewrite_files(client)
        return self._files.measure()
