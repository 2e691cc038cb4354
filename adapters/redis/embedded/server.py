"""The server that Upcard runs for itself when no REDIS_URL is set.

Three file locks, which the system frees however a process ends, say who is there:

    server.lock   held by the server, so a folder never has two
    guests.lock   shared by the processes that use it; the last to leave stops it
    door.lock     held while one of them comes or goes
"""

import asyncio
import logging
import os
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

from adapters.redis.embedded.program import find_server
from adapters.redis.errors import StoreUnusable

if sys.platform != "win32":
    import fcntl

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 120
POLL_SECONDS = 0.01
WATCH_SECONDS = 1.0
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
    "maxmemory-policy": "noeviction",
}


@asynccontextmanager
async def embedded_server(folder: Path) -> AsyncIterator[str]:
    """Start or join the server that keeps its files in `folder`, and give its URL."""
    if sys.platform == "win32":
        raise StoreUnusable(
            "Upcard's own store does not run on Windows.\n"
            "Set REDIS_URL to a Redis or Valkey server, or use the container."
        )
    server = _Server(folder)
    try:
        guests = await server.join()
    except OSError as error:
        raise StoreUnusable(
            f"Cannot keep Upcard's data in {folder}: {error}\n"
            "Set UPCARD_DATA_DIR to a folder that you can write to."
        ) from error
    watch = asyncio.create_task(server.watch())
    try:
        yield server.url
    finally:
        watch.cancel()
        await server.leave(guests)


class _Server:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._socket = self._folder / "server.sock"

    @property
    def url(self) -> str:
        return _url_of(self._socket)

    async def join(self) -> IO[bytes]:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        program = None if self._is_running() else await find_server()
        async with self._door():
            await self._ensure_running(program)
            guests = (self._folder / "guests.lock").open("ab")
            fcntl.flock(guests, fcntl.LOCK_SH)
            return guests

    async def watch(self) -> None:
        """Start the server again if it dies while it is needed."""
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            try:
                if not self._is_running():
                    log.warning("The embedded server has stopped; starting it again")
                    async with self._door():
                        await self._ensure_running(None)
            except (OSError, StoreUnusable) as error:
                log.error("The embedded server did not start", extra={"error": str(error)})

    async def leave(self, guests: IO[bytes]) -> None:
        with guests:
            async with self._door():
                is_last = _try_lock(guests)
                guests.close()
                if is_last:
                    await self._stop()

    def _door(self) -> AsyncFileLock:
        return AsyncFileLock(self._folder / "door.lock", timeout=2 * PATIENCE_SECONDS)

    def _is_running(self) -> bool:
        with (self._folder / "server.lock").open("ab") as lock:
            return not _try_lock(lock)

    @property
    def _aside(self) -> Path:
        """A socket that no guest knows, with a path no longer than the usual one's."""
        return self._socket.resolve().with_name("aside.sock")

    async def _ensure_running(self, program: Path | None) -> None:
        """After a crash the data is loaded twice, the first time with nobody writing.

        Valkey 9.1 needs two loads to drop the whole of a commit that was cut short. Any write
        between them would make the second apply half of it.
        """
        has_crashed, has_launched = (self._folder / OPTIONS["pidfile"]).exists(), False
        async for _ in _patiently():
            if not self._is_running():
                if has_launched:
                    break
                socket = self._make_room_for_socket()
                self._launch(program or await find_server(), self._aside if has_crashed else socket)
                has_crashed, has_launched = False, not has_crashed
            elif await _answers(self._socket):
                return
            elif await _answers(self._aside):
                await _shut_down(self._aside)
        raise StoreUnusable(
            f"Upcard's own store did not start.\nThe reason is in {self._folder / 'server.log'}. "
            "If its data is damaged, move that folder aside and run `upcard restore FILE`."
        )

    def _launch(self, program: Path, socket: Path) -> None:
        options = OPTIONS | {"unixsocket": str(socket)}
        arguments = [word for name, value in options.items() for word in (f"--{name}", value)]
        with (
            (self._folder / "server.lock").open("ab") as lock,
            (self._folder / "server.log").open("ab") as output,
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
        if not await _shut_down(self._socket):
            return
        async for _ in _patiently():
            if not self._is_running():
                break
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
