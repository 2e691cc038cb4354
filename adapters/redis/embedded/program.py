"""Finds a server executable: Valkey or Redis on PATH, or else Valkey fetched from conda-forge."""

import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from filelock import AsyncFileLock
from platformdirs import user_cache_path

from adapters.redis.client.checkup import OLDEST_REDIS
from adapters.redis.errors import StoreUnusable

CHANNEL = "conda-forge"
FETCH_SECONDS = 600


async def find_server(oldest: tuple[int, int] = OLDEST_REDIS) -> Path:
    """Return a server on PATH of version `oldest` or later, or else a Valkey downloaded once."""
    for found in filter(None, map(shutil.which, ("valkey-server", "redis-server"))):
        program = Path.cwd() / found
        if version_of(program) >= oldest and checker_of(program).exists():
            return program
    prefix = user_cache_path("upcard") / "valkey"
    if not _is_whole(prefix):
        await _fetch_once(prefix)
    return prefix / "bin" / "valkey-server"


def checker_of(program: Path) -> Path:
    """Return the path of the server's check-aof tool, which finds damage in append-only files."""
    name = program.name.replace("server", "check-aof")
    beside_link = program.with_name(name)
    return beside_link if beside_link.exists() else program.resolve().with_name(name)


def version_of(program: Path) -> tuple[int, int]:
    """Return the server program's major and minor version, or (0, 0) if it does not run."""
    with suppress(OSError, subprocess.TimeoutExpired):
        said = subprocess.run([program, "--version"], env={}, capture_output=True, timeout=30)
        if match := re.search(rb"v=(\d+)\.(\d+)", said.stdout):
            return int(match[1]), int(match[2])
    return 0, 0


def _is_whole(prefix: Path) -> bool:
    """True if the download of Valkey into `prefix` has finished."""
    return (prefix / "fetched").exists() and (prefix / "bin" / "valkey-server").exists()


async def _fetch_once(prefix: Path) -> None:
    try:
        async with AsyncFileLock(prefix.with_suffix(".lock"), timeout=FETCH_SECONDS):
            if not _is_whole(prefix):
                shutil.rmtree(prefix, ignore_errors=True)
                await _fetch(prefix)
                (prefix / "fetched").touch()
    except Exception as error:  # Rattler's errors share no narrower base.
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise StoreUnusable(
            f"Upcard keeps its tables in Valkey, and could not fetch it from {CHANNEL}: {cause}\n"
            "Try again when online, install valkey-server or redis-server 7 or later, "
            "or set REDIS_URL."
        ) from error


async def _fetch(prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve
    from rich.console import Console

    console = Console(stderr=True)
    console.print(f"Fetching Valkey from {CHANNEL}. This happens only once.")
    with console.status("Looking it up"):
        packages = await solve(
            [CHANNEL], ["valkey-server >=8"], virtual_packages=VirtualPackage.detect()
        )
    await install(packages, prefix, show_progress=True)
