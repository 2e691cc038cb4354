"""The records of live messages. Each lies in the hash of the thing that its message shows."""

import secrets
from collections.abc import Iterable
from typing import Any

from adapters.redis.client.executor import Executor, Script
from adapters.redis.layout import codec
from adapters.redis.layout.keys import RENDER, encode_timer, keys_of
from core.house.model.place import Server, Timer
from core.house.model.posted import LANDING_SECONDS, REFRESH_SECONDS, Posted
from core.house.store.declarations import Key
from core.house.store.errors import UnreadableTable
from core.house.store.protocol import Confirmation

_BEGIN = Script("begin_render")
_CONFIRM = Script("confirm_render")
_SWAP_POSTED = Script("swap_posted")


class RedisMessages:
    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    async def begin_render(self, key: Key[Any], timer: Timer, render_id: str, now: float) -> None:
        times = now, now + REFRESH_SECONDS, now + LANDING_SECONDS
        arguments = encode_timer(timer), RENDER + render_id, *times
        await self._executor.run_script(_BEGIN, _keys(key, timer), *arguments)

    async def confirm(
        self,
        key: Key[Any],
        timer: Timer,
        render_ids: Iterable[str],
        version: int,
        due_at: float | None,
    ) -> Confirmation:
        arguments = version, encode_timer(timer), "" if due_at is None else due_at
        fields = [RENDER + each for each in render_ids]
        verdict = await self._executor.run_script(_CONFIRM, _keys(key, timer), *arguments, *fields)
        return Confirmation[verdict]

    async def posted(self, server: Server, key: Key[Any]) -> Posted:
        name = keys_of(server).declared(key)
        try:
            return codec.decode_posted(await self._executor.execute("HGET", name, "posted"))
        except (ValueError, TypeError):
            raise UnreadableTable from None

    async def swap_posted(self, server: Server, key: Key[Any], old: Posted, new: Posted) -> bool:
        values = codec.encode_posted(old), codec.encode_posted(new), secrets.token_hex(8)
        names = [keys_of(server).declared(key)]
        return bool(await self._executor.run_script(_SWAP_POSTED, names, *values))


def _keys(key: Key[Any], timer: Timer) -> list[str]:
    keys = keys_of(timer.server)
    return [keys.declared(key), keys.timers]
