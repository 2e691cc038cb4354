"""The house's store, on Redis."""

from collections.abc import Mapping, Sequence

from adapters.redis.client.caller import Link, Script
from adapters.redis.client.connection import Client
from adapters.redis.layout.books import RedisBooks
from adapters.redis.layout.codec import decode_balances
from adapters.redis.layout.commit import Commit
from adapters.redis.layout.keys import BUCKETS, timers_key
from adapters.redis.layout.servers import RedisServers
from adapters.redis.layout.state_cache import Recall
from adapters.redis.layout.tables import RedisTables
from core.house.place import Server
from core.house.store.changes import Change
from core.house.store.protocol import AlreadyDone, Conflict, ServerPaused, StoreUnavailable

_COMMIT = Script("commit")
_REFUSALS = {
    "done": AlreadyDone,
    "paused": ServerPaused,
    "being deleted": StoreUnavailable,
}


class RedisStore:
    def __init__(self, client: Client) -> None:
        self._link = link = Link(client)
        self._recall = Recall()
        self.tables = RedisTables(link, self._recall)
        self.books = RedisBooks(link)
        self.servers = RedisServers(link)

    async def commit(
        self, server: Server, request: str, now: float, changes: Sequence[Change]
    ) -> Mapping[str, int]:
        commit = Commit(server, request, now, self._recall)
        for change in changes:
            commit.add(change)
        verdict, *balances = await self._link.run(_COMMIT, commit.keys, commit.plan)
        if verdict != "ok":
            raise _REFUSALS.get(verdict, Conflict)(verdict)
        return decode_balances(*balances) if balances else {}

    async def count_open_tables(self, platform: str) -> int:
        """Each has exactly one timer."""
        reads = [("ZCARD", timers_key(bucket, platform)) for bucket in range(BUCKETS)]
        return sum(await self._link.batch(reads))
