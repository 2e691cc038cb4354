"""Timers in Redis: one sorted set for each bucket and platform, by when each timer is due."""

import itertools
import json
import logging
import re
from collections.abc import Iterable

from adapters.redis.client.buckets import BUCKETS
from adapters.redis.client.executor import Executor, Script
from adapters.redis.layout.at_once import at_once
from adapters.redis.layout.keys import decode_timer, encode_timer, keys_of, timers_key
from core.house.model.place import Server, Timer

log = logging.getLogger(__name__)

_DUE_PER_BUCKET = 2000
"""The most due timers read from one bucket: enough to see past those of a shard that is down."""
_WHOLE_SET = 10**7
"""A COUNT for ZSCAN that is large enough to scan a whole set in one call."""
_CLAIM = Script("claim")


class RedisTimers:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    async def due(self, platform: str, now: float) -> list[Timer]:
        query = "-inf", now, "LIMIT", 0, _DUE_PER_BUCKET
        buckets = await self._executor.batch(
            [("ZRANGEBYSCORE", timers_key(bucket, platform), *query) for bucket in range(BUCKETS)]
        )
        timers = []
        for bucket, members in enumerate(buckets):
            for member in members:
                try:
                    timers.append(decode_timer(platform, member))
                except (ValueError, TypeError):  # One damaged entry must not stop every timer.
                    await self._executor.execute("ZREM", timers_key(bucket, platform), member)
                    log.error("A damaged timer was dropped", extra={"platform": platform})
        return timers

    async def due_in(self, server: Server, by: float) -> list[Timer]:
        key, start = keys_of(server).timers, _start_of_members(server)
        own: dict[str, None] = {}
        for offset in itertools.count(0, _DUE_PER_BUCKET):  # In pages, which keep Redis free.
            query = "-inf", by, "LIMIT", offset, _DUE_PER_BUCKET
            page = await self._executor.execute("ZRANGEBYSCORE", key, *query)
            own |= dict.fromkeys(each for each in page if each.startswith(start))
            if len(page) < _DUE_PER_BUCKET or len(own) >= _DUE_PER_BUCKET:
                break
        return [decode_timer(server.platform, each) for each in own]

    async def claim(self, timer: Timer, now: float, until: float) -> float | None:
        timers = keys_of(timer.server).timers
        due_at = await self._executor.run_script(_CLAIM, [timers], encode_timer(timer), now, until)
        return None if due_at is None else float(due_at)

    async def of_server(self, server: Server) -> list[str]:
        """Return a server's timers as a flat list, with each member followed by its score."""
        start = re.sub(r"[\\*?\[\]]", r"\\\g<0>", _start_of_members(server))
        (pairs,) = await self._matching(keys_of(server).timers, f"{start}*")
        return pairs

    async def count(self, platform: str, except_kinds: Iterable[str] = ()) -> int:
        keys = [timers_key(bucket, platform) for bucket in range(BUCKETS)]
        sizes: list[int] = await self._executor.batch([("ZCARD", key) for key in keys])
        patterns, total = [f'*, "{kind}[:"]*' for kind in except_kinds], sum(sizes)
        for key, size in zip(keys, sizes, strict=True):
            if size and patterns:
                total -= sum(len(pairs) // 2 for pairs in await self._matching(key, *patterns))
        return total

    async def _matching(self, key: str, *patterns: str) -> list[list[str]]:
        scans = [("ZSCAN", key, 0, "MATCH", each, "COUNT", _WHOLE_SET) for each in patterns]
        return [pairs for _, pairs in await at_once(self._executor, *scans)]


def _start_of_members(server: Server) -> str:
    """Return how each of a server's encoded timers begins."""
    return json.dumps([server.id]).removesuffix("]") + ","
