"""Finding a server program: the one on PATH, else conda-forge's Valkey, fetched once."""

import shutil
from pathlib import Path

from filelock import AsyncFileLock
from platformdirs import user_cache_path

from adapters.redis.errors import StoreUnusable

CHANNEL = "conda-forge"
FETCH_SECONDS = 600


async def find_server() -> Path:
    if found := shutil.which("valkey-server") or shutil.which("redis-server"):
        return Path.cwd() / found
    prefix = user_cache_path("upcard") / "valkey"
    if not _is_whole(prefix):
        await _fetch_once(prefix)
    return prefix / "bin" / "valkey-server"


def _is_whole(prefix: Path) -> bool:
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
            "Try again when online, install valkey-server or redis-server, or set REDIS_URL."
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
