"""The server that Upcard runs for itself when no REDIS_URL is set.

Three file locks, which the system frees however a process ends, say who is there:

    server.lock   held by the server, so a folder never has two
    guests.lock   shared by the processes that use it; the last to leave stops it
    door.lock     held while one of them comes or goes
"""

import asyncio
import logging
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import IO
from urllib.parse import quote

from filelock import AsyncFileLock
from redis.asyncio import Redis
from redis.exceptions import RedisError

from adapters.backoff import Backoff
from adapters.redis.client.checkup import log_bytes
from adapters.redis.client.connection import connect
from adapters.redis.client.rewriting import RewriteFailed, rewrite_files
from adapters.redis.embedded.data_files import DataFiles, Sizes
from adapters.redis.embedded.disk import check_disk, disk_errors_explained
from adapters.redis.embedded.lifeline import Lifeline
from adapters.redis.embedded.program import checker_of, find_server, version_of
from adapters.redis.embedded.server_log import ServerLog
from adapters.redis.errors import DamagedStore, StoreInUse, StoreUnusable

if sys.platform != "win32":
    import fcntl

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 120
POLL_SECONDS = 0.01
WATCH_SECONDS = 1.0
UPKEEP_SECONDS = 60.0
LONGEST_RESTART_SECONDS = 30.0
SOCKET_PATH_BYTES = 100  # Linux allows 107, macOS 103.

OPTIONS = {
    "port": "0",
    "unixsocketperm": "600",
    "daemonize": "yes",
    "pidfile": "server.pid",
    "logfile": "server.log",
    "save": "",
    "appendonly": "yes",
    "appendfsync": "always",
    # Plain commands, which Valkey and Redis both read, whichever is on PATH next time.
    "aof-use-rdb-preamble": "no",
    # Valkey 9.1's own repair can apply half of a commit that a crash cut short.
    "aof-load-truncated": "no",
    "crash-log-enabled": "no",  # A crash report quotes the last command, which may hold a shoe.
    "maxmemory-policy": "noeviction",
}

_SAYS_DAMAGED = re.compile(
    "reading the append only file|end of file|unknown command|manifest|RDB", re.IGNORECASE
)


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
        yield server.url
    finally:
        watch.cancel()
        await server.leave()


async def set_files_aside(folder: Path) -> Path:
    """Move damaged files out of the server's way. Gives the folder that now holds them."""
    async with _Server(folder).stopped() as files:
        return files.move_aside()


async def salvage_files(folder: Path) -> Path:
    """Cut damaged files down to what can be read. Gives the folder that holds the originals."""
    server = _Server(folder)
    checker = checker_of(await server.program())
    async with server.stopped() as files:
        return files.salvage(checker)


class _Server:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._socket = self._folder / "server.sock"
        self._files = DataFiles(self._folder)
        self._log = ServerLog(self._folder)
        self._lifeline = Lifeline()
        self._guests: IO[bytes] | None = None

    @property
    def url(self) -> str:
        return _url_of(self._socket)

    async def program(self) -> Path:
        return await (find_server((7, 0)) if self._files.needs_redis_7 else find_server())

    async def join(self) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        program = None if self._is_running() else await self.program()
        async with self._door():
            await self._ensure_running(program)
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
                    if not self._is_running():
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
                    if self._is_running() or not _try_lock(guests):
                        raise StoreInUse
                yield self._files

    async def leave(self) -> None:
        await self._rescue_if_deleted()
        await self._lifeline.close()
        assert self._guests
        with self._guests as guests:
            async with self._door():
                is_last = _try_lock(guests)
                guests.close()
                if is_last:
                    await self._stop()

    async def _rescue_if_deleted(self) -> None:
        """If the whole folder has been deleted, have the server fill a new one from memory."""
        if not (guests := self._guests) or os.fstat(guests.fileno()).st_nlink:
            return
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        async with self._door():
            is_saved = not self._is_running() and await self._lifeline.save_and_stop(self._folder)
        outcome = "the store was written anew from memory" if is_saved else "not saved here"
        log.error("The data folder was deleted, with any backups in it", extra={"outcome": outcome})
        await self.join()
        guests.close()

    def _door(self) -> AsyncFileLock:
        return AsyncFileLock(self._folder / "door.lock", timeout=2 * PATIENCE_SECONDS)

    def _is_running(self) -> bool:
        with (self._folder / "server.lock").open("ab") as lock:
            return not _try_lock(lock)

    async def _restart(self, backoff: Backoff, *, is_first_try: bool) -> None:
        if is_first_try:
            facts = {"last_line": self._log.last_words()}
            log.warning("The embedded server has stopped; starting it again", extra=facts)
        await backoff.wait()
        async with self._door():
            await self._ensure_running(None)
            await self._keep_up()
        log.info("The embedded server is running again")

    async def _ensure_running(self, program: Path | None) -> None:
        if await self._wait_until_loaded():
            return
        program = program or await self.program()
        self._files.check()
        self._files.delete_unfinished_rewrites()
        self._log.trim()
        check_disk(self._folder)
        while True:
            log_size = self._log.size()
            self._launch(program)
            if await self._wait_until_loaded():
                return
            if self._files.repair_tail(checker_of(program)):
                continue
            if _SAYS_DAMAGED.search(last_words := self._log.last_words(log_size)):
                raise self._files.damage(f"the server says “{last_words}”")
            raise StoreUnusable(
                f"Upcard's own store did not start.{self._log.quote(log_size)}\n"
                f"The server is {program}, and its log is {self._log.path}."
            )

    async def _wait_until_loaded(self) -> bool:
        """False if the server is not running, or stops meanwhile."""
        async for _ in _patiently():
            if not self._is_running():
                return False
            if await _answers(self._socket):
                return True
        raise StoreUnusable(
            f"Upcard's own store has not answered for {PATIENCE_SECONDS} seconds."
            f"{self._log.quote()}\nIts log is {self._log.path}."
        )

    async def _keep_up(self) -> None:
        """Record the files' sizes, and bound the folder. A failure must not stop play."""
        with suppress(OSError, RedisError, RewriteFailed, StoreUnusable):
            await self._lifeline.connect(self.url)
            self._log.trim()
            sizes = await self._check_or_rewrite()
            if await _answers(self._socket):  # So the server has synced all that was measured.
                self._files.record(sizes)
            self._files.delete_old_damaged()

    async def _check_or_rewrite(self) -> Sizes:
        """A running server has all the data in memory, so can replace files that have lost some."""
        async with connect(self.url) as client:
            try:
                return self._files.check(written_bytes=await log_bytes(client))
            except DamagedStore as damage:
                facts = {"error": str(damage)}
                log.warning("Writing the store's files anew, from memory", extra=facts)
                await rewrite_files(client)
        return self._files.measure()

    def _launch(self, program: Path) -> None:
        options = OPTIONS | {"unixsocket": str(self._make_room_for_socket())}
        if version_of(program) >= (7, 0):
            options["enable-protected-configs"] = "local"  # For the lifeline's CONFIG SET dir.
        arguments = [word for name, value in options.items() for word in (f"--{name}", value)]
        with (
            (self._folder / "server.lock").open("ab") as lock,
            self._log.path.open("ab") as output,
        ):
            fcntl.flock(lock, fcntl.LOCK_EX)
            subprocess.run(
                [program, *arguments],
                cwd=self._folder,
                env={},  # It has no use for the bot's tokens.
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[lock.fileno()],
                start_new_session=True,  # Ctrl-C is for the bot, which then stops the server.
                umask=0o077,
            )

    def _make_room_for_socket(self) -> Path:
        """Where the folder's path is too long for a socket, it holds a link to one."""
        socket = self._socket.resolve()
        with suppress(OSError):
            is_ours = socket.parent == self._folder or socket.parent.stat().st_uid == os.getuid()
            if is_ours and len(os.fsencode(socket)) <= SOCKET_PATH_BYTES:
                return socket
        self._socket.unlink(missing_ok=True)
        self._socket.symlink_to(Path(tempfile.mkdtemp(prefix="upcard-", dir="/tmp"), "server.sock"))
        return self._socket.resolve()

    async def _stop(self) -> None:
        if self._is_running():
            await self._keep_up()
            await self._lifeline.close()
        if not await _shut_down(self._socket):
            return
        async for _ in _patiently():
            if not self._is_running():
                break
        # A server that crashed has left its pidfile, and perhaps half a commit.
        if not (self._folder / OPTIONS["pidfile"]).exists():
            with suppress(OSError, DamagedStore):
                self._files.record_stop()
        if self._socket.is_symlink():
            with suppress(OSError):
                self._socket.resolve().parent.rmdir()
            self._socket.unlink()


def _url_of(socket: Path) -> str:
    return f"unix://{quote(str(socket.resolve()))}"


async def _answers(socket: Path) -> bool:
    with suppress(RedisError):
        async with Redis.from_url(_url_of(socket), protocol=2) as client:
            await client.dbsize()  # Unlike PING, refused until the data is loaded.
            return True
    return False


async def _shut_down(socket: Path) -> bool:
    with suppress(RedisError):
        async with Redis.from_url(_url_of(socket), protocol=2) as client:
            await client.shutdown()
            return True
    return False


async def _patiently() -> AsyncIterator[None]:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        yield
        await asyncio.sleep(POLL_SECONDS)


def _try_lock(file: IO[bytes]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
