"""Makes Redis rewrite its append-only file, so that the file holds only the current data."""

import asyncio
from functools import partial
from typing import Any

from redis import exceptions
from redis.asyncio import RedisCluster

from adapters.redis.client.connection import Client
from adapters.redis.client.topology import up_to_date

POLL_SECONDS = 0.02


class RewriteRefused(Exception):
    """The server forbids BGREWRITEAOF or lacks the command. The message is the server's error."""


class RewriteFailed(Exception):
    """A rewrite of the append-only file failed, but a retry may succeed."""


async def rewrite_files(client: Client) -> None:
    """Have each server that keeps an append-only file rewrite it, and wait until all are done."""
    async with up_to_date(client) as current:
        if isinstance(current, RedisCluster):
            for node in current.get_nodes():
                await _rewrite(partial(current.execute_command, target_nodes=node))
        else:
            await _rewrite(current.execute_command)


async def _rewrite(send: Any) -> None:
    # A rewrite that is already under way began too early to leave out the latest changes.
    before = await _wait_until_idle(send)
    if not before.get("aof_enabled"):
        return
    try:
        await send("BGREWRITEAOF")
    except exceptions.ResponseError as error:
        is_refusal = isinstance(error, exceptions.NoPermissionError) or "command" in str(error)
        raise (RewriteRefused if is_refusal else RewriteFailed)(str(error)) from None
    after = await _wait_until_idle(send)
    if after.get("run_id") != before.get("run_id"):
        raise RewriteFailed("the server restarted meanwhile")
    if after.get("aof_last_bgrewrite_status") == "err":
        raise RewriteFailed("the server's own log has the cause")


async def _wait_until_idle(send: Any) -> dict[str, Any]:
    """Wait until no rewrite is running or scheduled. Return the server's INFO."""
    while True:
        info: dict[str, Any] = await send("INFO")
        if not (info.get("aof_rewrite_in_progress") or info.get("aof_rewrite_scheduled")):
            return info
        await asyncio.sleep(POLL_SECONDS)
