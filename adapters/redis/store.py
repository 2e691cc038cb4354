"""The house's store, on Redis."""

from collections.abc import Sequence

from adapters.redis.client.connection import Client
from adapters.redis.client.executor import Executor, Script
from adapters.redis.layout.books import RedisBooks
from adapters.redis.layout.codec import decode_balances
from adapters.redis.layout.commit import Commit
from adapters.redis.layout.declared import DeclaredReader
from adapters.redis.layout.messages import RedisMessages
from adapters.redis.layout.servers import RedisServers
from adapters.redis.layout.state_cache import StateCache
from adapters.redis.layout.tables import RedisTables
from adapters.redis.layout.timers import RedisTimers
from core.house.model.place import Server
from core.house.model.timers import PUBLISHED_KINDS
from core.house.store.changes import Change
from core.house.store.errors import AlreadyDone, Conflict, ServerPaused, StoreUnavailable
from core.house.store.protocol import Committed

_COMMIT = Script("commit")
_REFUSALS = {"done": AlreadyDone, "paused": ServerPaused, "being deleted": StoreUnavailable}


class RedisStore(DeclaredReader):
    def __init__(self, client: Client) -> None:
        super().__init__(executor := Executor(client))
        self._states = StateCache()
        self.tables = RedisTables(executor, self._states)
        self.messages = RedisMessages(executor)
        self.timers = RedisTimers(executor)
        self.books = RedisBooks(executor)
        self.servers = RedisServers(executor)

    async def commit(
        self, server: Server, request: str, now: float, changes: Sequence[Change]
    ) -> Committed:
        commit = Commit(server, request, now, self._states)
        commit.add_all(changes)
        arguments = commit.plan, commit.state
        verdict, *results = await self._executor.run_script(_COMMIT, commit.keys, *arguments)
        if isinstance(verdict, int):  # The number of the expectation that has failed.
            raise commit.errors[verdict - 1]
        if verdict != "ok":
            raise _REFUSALS.get(verdict, Conflict)(verdict)
        balances, *awarded = results
        return Committed(decode_balances(balances) if balances else {}, awarded)

    async def count_open_tables(self, platform: str) -> int:
        """Count the open tables by their timers. A tournament counts as one table."""
        return await self.timers.count(platform, except_kinds=PUBLISHED_KINDS)
