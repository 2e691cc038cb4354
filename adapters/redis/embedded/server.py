"""The server that Upcard runs for itself when no REDIS_URL is set.

Three file locks, which the system frees however a process ends, say who is there:

    server.lock   held by the server, so a folder never has two
    guests.lock   shared by the processes that use it; the last to leave stops it
    door.lock     held while one of them comes or goes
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
from adapters.redis.embedded.lifeline import Lifeline
from adapters.redis.embedded.process import PATIENCE_SECONDS, ServerProcess, try_lock
from adapters.redis.embedded.program import checker_of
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
    """Start or join the server that keeps its files in `folder`, and give its URL."""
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
        await asyncio.wait([watch])  # Or it could start the server again after the stop.
        await server.leave()


async def set_files_aside(folder: Path) -> Path:
    """Move damaged files out of the server's way. Gives the folder that now holds them."""
    async with _Server(folder).stopped() as files:
        return files.move_aside()


async def salvage_files(folder: Path) -> Path:
    """Cut damaged files down to what can be read. Gives the folder that holds the originals."""
    server = _Server(folder)
    checker = checker_of(await server.process.program())
    async with server.stopped() as files:
        return files.salvage(checker)


class _Server:
    """One guest's share in the server."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self.process = ServerProcess(self._folder)
        self._files = DataFiles(self._folder)
        self._log = ServerLog(self._folder)
        self._lifeline = Lifeline()
        self._guests: IO[bytes] | None = None

    async def join(self) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        program = None if self.process.is_running() else await self.process.program()
        async with self._door():
            await self.process.ensure_running(program)
            await self._keep_up()
            self._guests = (self._folder / "guests.lock").open("ab")
            fcntl.flock(self._guests, fcntl.LOCK_SH)

    async def watch(self) -> None:
        """Look after the server's files, and start the server again if it dies."""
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
                        async with self._door():
                            await self._keep_up()
            except StoreUnusable as error:
                cause, _, remedy = str(error).partition("\n")
                if cause != last_failure:
                    remedy = remedy or "Stop Upcard. `upcard doctor` then names the ways back."
                    facts = {"error": cause, "remedy": remedy}
                    log.error("The embedded server did not start", extra=facts)
                last_failure = cause

    @asynccontextmanager
    async def stopped(self) -> AsyncIterator[DataFiles]:
        """The files, while no process uses the server or can start it."""
        with disk_errors_explained(self._folder):
            async with self._door():
                with (self._folder / "guests.lock").open("ab") as guests:
                    if self.process.is_running() or not try_lock(guests):
                        raise StoreInUse
                yield self._files

    async def leave(self) -> None:
        await self._rescue_if_deleted()
        assert self._guests
        with self._guests as guests:
            async with aclosing(self._lifeline), self._door():
                is_last = try_lock(guests)
                guests.close()
                if is_last:
                    if self.process.is_running():
                        await self._keep_up()
                    await self.process.stop()

    async def _rescue_if_deleted(self) -> None:
        """If the whole folder has been deleted, have the server fill a new one from memory."""
        if not (guests := self._guests) or os.fstat(guests.fileno()).st_nlink:
            return
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        async with self._door():
            is_saved = not self.process.is_running() and await self._lifeline.save_and_stop(
                self._folder
            )
        outcome = "the store was written anew from memory" if is_saved else "not saved here"
        log.error("The data folder was deleted, with any backups in it", extra={"outcome": outcome})
        await self.join()
        guests.close()

    def _door(self) -> AsyncFileLock:
        return AsyncFileLock(self._folder / "door.lock", timeout=2 * PATIENCE_SECONDS)

    async def _restart(self, backoff: Backoff, *, is_first_try: bool) -> None:
        if is_first_try:
            facts = {"last_line": self._log.last_words()}
            log.warning("The embedded server has stopped; starting it again", extra=facts)
        await backoff.wait()
        async with self._door():
            await self.process.ensure_running(None)
            await self._keep_up()
        log.info("The embedded server is running again")

    async def _keep_up(self) -> None:
        """Record the files' sizes, and bound the folder. A failure must not stop play."""
        with suppress(OSError, RedisError, RewriteFailed, StoreUnusable):
            await self._lifeline.connect(self.process.url)
            self._log.trim()
            sizes = await self._check_or_rewrite()
            if await self.process.answers():  # So the server has synced all that was measured.
                self._files.record(sizes)
            self._files.delete_old_damaged()

    async def _check_or_rewrite(self) -> Sizes:
        """A running server has all the data in memory, so can replace files that have lost some."""
        async with connect(self.process.url) as client:
            try:
                return self._files.check(written_bytes=await log_bytes(client))
            except DamagedStore as damage:
                facts = {"error": str(damage)}
                log.warning("Writing the store's files anew, from memory", extra=facts)
                await rewrite_files(client)
        return self._files.measure()
