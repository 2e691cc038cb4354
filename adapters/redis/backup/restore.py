"""Writing a backup's entries into a store."""

from collections.abc import Iterable, Iterator

from adapters.redis.backup.archive import BadArchive, Entry, Text
from adapters.redis.client.batches import BATCH, batched
from adapters.redis.client.caller import Caller
from adapters.redis.client.connection import Client
from adapters.redis.client.formats import FORMAT_KEY, RESTORING
from adapters.redis.errors import StoreUnusable
from adapters.redis.layout.keys import PRESENCE, is_stamp_or_mark, shows_use
from adapters.redis.layout.presence import LIFE_SECONDS, presence
from core.house.store.protocol import StoreUnavailable

_WRITERS = {"hash": "HSET", "list": "RPUSH", "set": "SADD", "zset": "ZADD"}
_BATCH_LETTERS = 2**20

Command = tuple[str | int, ...]


async def replace_store(
    client: Client, entries: Iterable[Entry], store_format: int, *, overwrite: bool
) -> None:
    """Until it has finished, the store is stamped so that nothing plays on it."""
    caller = Caller(client)
    async with presence(client) as own_mark:
        has_data = is_shared = False
        async for key in caller.scan("upcard:"):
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
        # A restore that ran out of memory leaves no room even for this, until it is cleared.
        if await caller.call("GET", FORMAT_KEY) != RESTORING:
            await caller.stamp(RESTORING)
        try:
            async with caller.steady():
                await _clear(caller)
                for commands in _portions(entries):
                    await caller.batch(commands)
            await caller.stamp(str(store_format))
        except (StoreUnavailable, BadArchive, OSError) as error:
            # The library quotes a command that failed, which may hold a shoe.
            cause = str(error).rpartition("caused error: ")[2].rstrip(".")
            raise StoreUnusable(
                f"The restore stopped half way, and what the store held is gone: {cause}.\n"
                "Nothing plays on it until a restore with --overwrite has finished."
            ) from None


async def _clear(caller: Caller) -> None:
    doomed: list[Command] = []
    async for key in caller.scan("upcard:"):
        if not is_stamp_or_mark(key):
            doomed.append(("UNLINK", key))
        if len(doomed) == BATCH:
            await caller.batch(doomed)
            doomed.clear()
    await caller.batch(doomed)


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
