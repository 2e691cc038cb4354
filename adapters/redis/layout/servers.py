"""The list of servers that have data, the applications in each, and a server's deletion."""

import math
from collections.abc import Sequence

from adapters.redis.client.batches import batched
from adapters.redis.client.buckets import BUCKETS
from adapters.redis.client.executor import Executor, Script
from adapters.redis.layout.erasures import note_erasure
from adapters.redis.layout.keys import keys_of, platforms_key, servers_key
from adapters.redis.layout.timers import RedisTimers
from core.house.model.place import Server

_NOTE_PRESENT = Script("note_present")
_NOTE_LEFT = Script("note_left")
_BEGIN_DELETION = Script("begin_deletion")
_DELETE_PART = Script("delete_part")


class RedisServers:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    async def platforms(self) -> list[str]:
        reads = [("SMEMBERS", platforms_key(bucket)) for bucket in range(BUCKETS)]
        return sorted(set().union(*await self._executor.batch(reads)))

    async def deletion_times(self, platform: str) -> dict[Server, float]:
        reads = [("ZRANGE", servers_key(n, platform), 0, -1, "WITHSCORES") for n in range(BUCKETS)]
        return {
            Server(platform, server): float(delete_at)
            for bucket in await self._executor.batch(reads)
            for server, delete_at in zip(bucket[::2], bucket[1::2], strict=True)
        }

    async def applications(self, servers: Sequence[Server]) -> dict[Server, set[str]]:
        found: dict[Server, set[str]] = {}
        for some in batched(servers):
            reads = [("SMEMBERS", keys_of(server).applications) for server in some]
            found.update(zip(some, map(set, await self._executor.batch(reads)), strict=True))
        return found

    async def note_present(self, server: Server, application: str) -> bool:
        keys = keys_of(server)
        names = [keys.servers, keys.applications]
        return bool(await self._executor.run_script(_NOTE_PRESENT, names, server.id, application))

    async def note_left(self, server: Server, application: str, delete_at: float) -> float:
        keys = keys_of(server)
        names = [keys.servers, keys.applications, keys.platforms]
        facts = server.id, application, server.platform, delete_at
        return float(await self._executor.run_script(_NOTE_LEFT, names, *facts))

    async def delete(self, server: Server, due_by: float = math.inf) -> bool:
        """Delete a server's data. Return False if that is not due, or a backup has it paused.

        The server is unlisted last, so that an interrupted deletion is resumed.
        """
        keys = keys_of(server)
        if not await self._executor.run_script(
            _BEGIN_DELETION, [keys.servers, keys.pause], server.id, due_by
        ):
            return False

        async def step(command: str, names: list[str], *member: str) -> None:
            await self._executor.run_script(
                _DELETE_PART, [keys.servers, *names], server.id, command, *member
            )

        for member in (await RedisTimers(self._executor).of_server(server))[::2]:
            await step("ZREM", [keys.timers], member)
        for doomed in batched([key async for key in self._executor.scan(keys.prefix)]):
            await step("UNLINK", doomed)
        # Flag the erasure before the last step in case of a crash, and again after that step,
        # which writes the server's id to the append-only file.
        await note_erasure(self._executor, keys.erasure)
        await step("ZREM", [keys.servers], server.id)
        await note_erasure(self._executor, keys.erasure)
        return True
