"""Pointing a command at a store, and seeing what it holds."""

import asyncio

from click.testing import CliRunner

from adapters.redis.client.connection import connect
from adapters.redis.client.executor import Executor
from adapters.redis.layout.keys import is_bookkeeping
from bot.backups.loading import roll_back
from bot.cli import upcard
from bot.settings import Settings


def at(url):
    return Settings(_env_file=None, redis_url=url)


async def command(line, **environment):
    """Run `upcard` in this process. The test needs `own_folder` and `own_logging`."""
    runner = CliRunner(env=environment, catch_exceptions=False)
    return await asyncio.to_thread(runner.invoke, upcard, line)


async def load_exactly(url, path):
    """The store as it was saved, with its rounds in progress and its seeds."""
    async with connect(url) as client:
        await roll_back(Executor(client), path)


async def contents(client):
    readers = {
        "string": client.get,
        "hash": client.hgetall,
        "list": lambda key: client.lrange(key, 0, -1),
        "set": client.smembers,
        "zset": lambda key: client.zrange(key, 0, -1, withscores=True),
    }
    return {
        key: (await readers[await client.type(key)](key), await client.ttl(key) > 0)
        async for key in client.scan_iter()
        if not is_bookkeeping(key)
    }
