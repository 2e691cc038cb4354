"""Writing a backup's entries into a store.

From `begin_restore` to `finish_restore` the store is stamped so that nothing plays on it, and a
note says which file brings its former data back.
"""

import asyncio
from collections.abc import Iterable, Iterator
from pathlib import Path

from adapters.redis.backup.archive import Entry, Text
from adapters.redis.client.batches import BATCH, batched
from adapters.redis.client.caller import Caller
from adapters.redis.client.formats import FORMAT_KEY, RESTORE_NOTE, RESTORING
from adapters.redis.layout.erasures import note_erasure
from adapters.redis.layout.keys import is_bookkeeping

_WRITERS = {"hash": "HSET", "list": "RPUSH", "set": "SADD", "zset": "ZADD"}
_BATCH_LETTERS = 2**20

Command = tuple[str | int, ...]


async def begin_restore(caller: Caller, source: Path, rollback: Path | None) -> None:
    await caller.call("HSET", RESTORE_NOTE, "source", str(source), "rollback", str(rollback or ""))
    await note_erasure(caller)
    await caller.call("SET", FORMAT_KEY, RESTORING)
    await caller.stamp_buckets(RESTORING)


async def replace_keys(caller: Caller, entries: Iterable[Entry]) -> None:
    async with caller.steady():
        await _clear(caller)
        for commands in _portions(entries):
            await _send_whole(caller, commands)


async def finish_restore(caller: Caller, store_format: int) -> None:
    await caller.stamp(str(store_format))
    await caller.call("DEL", RESTORE_NOTE)


async def _clear(caller: Caller) -> None:
    doomed: list[Command] = []
    async for key in caller.scan("upcard:"):
        if not is_bookkeeping(key):
            doomed.append(("UNLINK", key))
        if len(doomed) == BATCH:
            await _send_whole(caller, doomed)
            doomed.clear()
    await _send_whole(caller, doomed)


async def _send_whole(caller: Caller, commands: list[Command]) -> None:
    """Redis would run the rest of a cancelled batch later, in the middle of the rollback."""
    batch = asyncio.ensure_future(caller.batch(commands))
    try:
        await asyncio.shield(batch)
    finally:
        await asyncio.gather(batch, return_exceptions=True)


def _portions(entries: Iterable[Entry]) -> Iterator[list[Command]]:
    commands, letters = list[Command](), 0
    for command in (command for entry in entries for command in _writes(entry)):
        commands.append(command)
        letters += sum(len(str(part)) for part in command)
        if len(commands) == BATCH or letters > _BATCH_LETTERS:
            yield commands
            commands, letters = [], 0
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
