"""Writes a backup's entries into a store.

From `begin_restore` to `finish_restore`, the format stamp blocks play, and the hash at
`RESTORE_NOTE` names the backup of the store's former data. A restore writes in place, and is undone
from that backup, since a second copy in Redis would need twice the memory.
"""

import asyncio
from collections.abc import Iterable, Iterator
from pathlib import Path

from adapters.redis.backup.archive import Entry, Text
from adapters.redis.client.batches import BATCH, batched
from adapters.redis.client.executor import Executor
from adapters.redis.client.formats import FORMAT_KEY, RESTORE_NOTE, RESTORING
from adapters.redis.layout.erasures import note_erasure
from adapters.redis.layout.keys import is_bookkeeping

_WRITERS = {"hash": "HSET", "list": "RPUSH", "set": "SADD", "zset": "ZADD"}
_BATCH_CHARACTERS = 2**20

Command = tuple[str | int, ...]


async def begin_restore(executor: Executor, source: Path, rollback: Path | None) -> None:
    """Block play, and record the backup to restore (`source`) and the one to roll back to."""
    await executor.execute(
        "HSET", RESTORE_NOTE, "source", str(source), "rollback", str(rollback or "")
    )
    await note_erasure(executor)
    await executor.execute("SET", FORMAT_KEY, RESTORING)
    await executor.stamp_buckets(RESTORING)


async def replace_keys(executor: Executor, entries: Iterable[Entry]) -> None:
    """Delete all of Upcard's data from the store, and write `entries` in its place."""
    async with executor.steady():
        await _clear(executor)
        for commands in _command_batches(entries):
            await _send_whole(executor, commands)


async def finish_restore(executor: Executor, store_format: int) -> None:
    """Stamp the store with the restored data's format, which ends the block on play."""
    await executor.stamp(str(store_format))
    await executor.execute("DEL", RESTORE_NOTE)


async def _clear(executor: Executor) -> None:
    unlinks: list[Command] = []
    async for key in executor.scan("upcard:"):
        if not is_bookkeeping(key):
            unlinks.append(("UNLINK", key))
        if len(unlinks) == BATCH:
            await _send_whole(executor, unlinks)
            unlinks.clear()
    await _send_whole(executor, unlinks)


async def _send_whole(executor: Executor, commands: list[Command]) -> None:
    """Send a batch, and wait for it to finish even if the task is cancelled.

    Otherwise Redis could run the rest of the batch later, in the middle of the rollback.
    """
    batch = asyncio.ensure_future(executor.batch(commands))
    try:
        await asyncio.shield(batch)
    finally:
        await asyncio.gather(batch, return_exceptions=True)


def _command_batches(entries: Iterable[Entry]) -> Iterator[list[Command]]:
    commands, characters = list[Command](), 0
    for command in (command for entry in entries for command in _writes(entry)):
        commands.append(command)
        characters += sum(len(str(part)) for part in command)
        if len(commands) == BATCH or characters > _BATCH_CHARACTERS:
            yield commands
            commands, characters = [], 0
    yield commands


def _writes(entry: Entry) -> Iterator[Command]:
    if isinstance(entry, Text):
        yield "SET", entry.key, entry.value
    else:
        for items in batched(entry.value):
            if entry.type == "zset":
                items[::2], items[1::2] = items[1::2], items[::2]  # ZADD wants the score first.
            yield _WRITERS[entry.type], entry.key, *items
    if entry.expires_at_ms:
        yield "PEXPIREAT", entry.key, entry.expires_at_ms
