"""Writing a backup's entries into a store."""

from collections.abc import Iterable, Iterator

from adapters.redis.archive import Entry, Text
from adapters.redis.batches import BATCH, batched
from adapters.redis.connection import Client
from adapters.redis.errors import StoreUnusable
from adapters.redis.formats import RESTORING
from adapters.redis.keys import PRESENCE, is_stamp_or_mark, shows_use
from adapters.redis.link import Link
from adapters.redis.presence import LIFE_SECONDS, presence

_WRITERS = {"hash": "HSET", "list": "RPUSH", "set": "SADD", "zset": "ZADD"}
_BATCH_LETTERS = 2**20

Command = tuple[str | int, ...]


async def replace_store(
    client: Client, entries: Iterable[Entry], store_format: int, *, overwrite: bool
) -> None:
    """Until it has finished, the store is stamped so that nothing plays on it."""
    link = Link(client)
    async with presence(client) as own_mark:
        has_data = is_shared = False
        async for key in link.scan("upcard:"):
            has_data = has_data or shows_use(key)
            is_shared = is_shared or (key.startswith(PRESENCE) and key != own_mark)
        if is_shared:
            raise StoreUnusable(
                "Another Upcard process is using this store, so nothing was restored.\n"
                f"Stop it first. If it crashed, wait {LIFE_SECONDS} seconds."
            )
        if has_data and not overwrite:
            raise StoreUnusable(
                "This store already holds Upcard's data, so nothing was restored.\n"
                "To replace all of it, back it up and then add --overwrite."
            )
        await link.stamp(RESTORING)
        async with link.steady():
            await _clear(link)
            for commands in _portions(entries):
                await link.batch(commands)
        await link.stamp(str(store_format))


async def _clear(link: Link) -> None:
    doomed: list[Command] = []
    async for key in link.scan("upcard:"):
        if not is_stamp_or_mark(key):
            doomed.append(("UNLINK", key))
        if len(doomed) == BATCH:
            await link.batch(doomed)
            doomed.clear()
    await link.batch(doomed)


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
