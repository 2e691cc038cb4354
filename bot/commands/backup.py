"""`upcard backup`: saves the whole store to one file, while play goes on."""

import asyncio
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import click

from adapters.durable_files import move_into_place
from adapters.redis.backup.archive import BadArchive, read_format
from adapters.redis.client.executor import Executor
from bot.backups.newest import note_backup
from bot.backups.saving import draft_in, save
from bot.errors import Failure
from bot.logs import start_logging
from bot.settings import Settings, load_settings
from bot.wiring import redis_to_copy

_SUSPICIOUS_SHARE = 0.75
"""A new backup below this share of the old file's size suggests data loss or the wrong store."""


def run(file: Path) -> None:
    settings = load_settings()
    start_logging(settings)
    keys, earlier = asyncio.run(back_up(settings, file))
    click.echo(f"Saved {keys:,} keys to {file}.")
    click.echo(f"The store is {settings.which_store}.")
    if earlier:
        click.echo(f"The backup that was there is now {earlier}.")


async def back_up(settings: Settings, path: Path) -> tuple[int, Path | None]:
    """Save the store to `path`. Return the key count, and where any earlier backup was moved."""
    try:
        target = _checked_target(path)
        with draft_in(target.parent) as draft:
            async with redis_to_copy(settings) as client:
                began_at, keys = time.time(), await save(client, settings, draft)
                earlier = _keep_earlier(target, draft)
                move_into_place(draft, target)
                await note_backup(Executor(client), "manual", target, began_at)
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror}.") from None
    return keys, earlier


def _checked_target(path: Path) -> Path:
    if path.exists() and not path.is_file():
        raise Failure(f"Cannot write {path}: it is not a plain file.")
    if path.exists() and path.stat().st_size and not _is_backup(path):
        raise Failure(f"{path} exists and is not a backup, so it was left alone.")
    return path.resolve()


def _keep_earlier(target: Path, draft: Path) -> Path | None:
    """Rename the backup at `target`, if there is one, and return its new path.

    It becomes FILE.previous, which the next backup replaces. It gets a permanent, dated name
    instead if it is much larger than `draft`, or if FILE.previous is not a backup.
    """
    if not (target.exists() and (found := target.stat()).st_size):
        return None
    kept = target.with_name(f"{target.name}.previous")
    has_shrunk = draft.stat().st_size < _SUSPICIOUS_SHARE * found.st_size
    if has_shrunk or (kept.exists() and not _is_backup(kept)):
        made_at = datetime.fromtimestamp(found.st_mtime, UTC)
        kept = target.with_name(f"{target.name}.{made_at:%Y-%m-%dT%H%M%S.%fZ}")
    return target.replace(kept)


def _is_backup(path: Path) -> bool:
    with suppress(BadArchive, IsADirectoryError), path.open("rb") as file:
        return bool(read_format(file))
    return False
