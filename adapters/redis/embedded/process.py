"""Starts and stops the embedded server's process, checking its data files before each start."""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import IO
from urllib.parse import quote

from redis.exceptions import RedisError

from adapters.redis.client.connection import connect
from adapters.redis.embedded.data_files import DataFiles
from adapters.redis.embedded.disk import check_disk
from adapters.redis.embedded.program import checker_of, find_server, version_of
from adapters.redis.embedded.server_log import ServerLog
from adapters.redis.errors import DamagedStore, StoreUnusable

if sys.platform != "win32":
    import fcntl

SERVER_TIMEOUT_SECONDS = 120
"""How long to wait for the embedded server to load its data, answer or stop."""
POLL_SECONDS = 0.01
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


class ServerProcess:
    """The embedded server's process for one data folder.

    The process holds `server.lock` for as long as it runs, so a folder never has two servers.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._socket = folder / "server.sock"
        self._files = DataFiles(folder)
        self._log = ServerLog(folder)

    @property
    def url(self) -> str:
        return f"unix://{quote(str(self._socket.resolve()))}"

    async def program(self) -> Path:
        """Return a server executable that can read this folder's files, fetching one if needed."""
        return await (find_server((7, 0)) if self._files.needs_redis_7 else find_server())

    def is_running(self) -> bool:
        with (self._folder / "server.lock").open("ab") as lock:
            return not try_lock(lock)

    async def answers(self) -> bool:
        """True if the server accepts connections and has loaded its data."""
        with suppress(RedisError, StoreUnusable):
            async with connect(self.url, SERVER_TIMEOUT_SECONDS) as client:
                await client.dbsize()  # Unlike PING, refused until the data is loaded.
                return True
        return False

    async def ensure_running(self, program: Path | None) -> None:
        """Start the server unless it is running, and wait until it has loaded its data.

        Truncate a commit that a crash left incomplete. Raise `DamagedStore` for other damage.
        """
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
            if _SAYS_DAMAGED.search(last_lines := self._log.last_lines(log_size)):
                raise self._files.damage(f"the server says “{last_lines}”")
            raise StoreUnusable(
                f"Upcard's own store did not start.{self._log.quote(log_size)}\n"
                f"The server is {program}, and its log is {self._log.path}."
            )

    async def stop(self) -> None:
        if not await self._shut_down():
            return
        async for _ in _poll_until_timeout():
            if not self.is_running():
                break
        # A server that crashed has left its pidfile, and perhaps half a commit.
        if not (self._folder / OPTIONS["pidfile"]).exists():
            with suppress(OSError, DamagedStore):
                self._files.record_stop()
        if self._socket.is_symlink():
            with suppress(OSError):
                self._socket.resolve().parent.rmdir()
            self._socket.unlink()

    async def _wait_until_loaded(self) -> bool:
        """Wait for the server to load its data. Return False if it is not running, or exits."""
        async for _ in _poll_until_timeout():
            if not self.is_running():
                return False
            if await self.answers():
                return True
        raise StoreUnusable(
            f"Upcard's own store has not answered for {SERVER_TIMEOUT_SECONDS} seconds."
            f"{self._log.quote()}\nIts log is {self._log.path}."
        )

    def _launch(self, program: Path) -> None:
        options = OPTIONS | {"unixsocket": str(self._prepare_socket_path())}
        if version_of(program) >= (7, 0):
            options["enable-protected-configs"] = "local"  # `RescueConnection` sets `dir`.
        arguments = [word for name, value in options.items() for word in (f"--{name}", value)]
        with (
            (self._folder / "server.lock").open("ab") as lock,
            self._log.path.open("ab") as output,
        ):
            fcntl.flock(lock, fcntl.LOCK_EX)
            subprocess.run(
                [program, *arguments],
                cwd=self._folder,
                env={},  # Keeps the bot's tokens from the server.
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[lock.fileno()],
                start_new_session=True,  # Ctrl-C is for the bot, which then stops the server.
                umask=0o077,
            )

    def _prepare_socket_path(self) -> Path:
        """Return the path for the server's Unix socket.

        If the data folder's path is too long for a socket, the socket goes in /tmp and the data
        folder gets a symlink to it.
        """
        socket = self._socket.resolve()
        with suppress(OSError):
            is_ours = socket.parent == self._folder or socket.parent.stat().st_uid == os.getuid()
            if is_ours and len(os.fsencode(socket)) <= SOCKET_PATH_BYTES:
                return socket
        self._socket.unlink(missing_ok=True)
        self._socket.symlink_to(Path(tempfile.mkdtemp(prefix="upcard-", dir="/tmp"), "server.sock"))
        return self._socket.resolve()

    async def _shut_down(self) -> bool:
        with suppress(RedisError, StoreUnusable):
            async with connect(self.url, SERVER_TIMEOUT_SECONDS) as client:
                await client.shutdown()
                return True
        return False


async def _poll_until_timeout() -> AsyncIterator[None]:
    deadline = time.monotonic() + SERVER_TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        yield
        await asyncio.sleep(POLL_SECONDS)


def try_lock(file: IO[bytes]) -> bool:
    """Take an exclusive lock on `file` without waiting. Return False if it is already locked."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
