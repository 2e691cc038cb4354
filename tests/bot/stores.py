"""Pointing a command at a store, and seeing what it holds."""

from adapters.redis.layout.keys import is_stamp_or_mark
from bot.settings import Settings


def at(url):
    return Settings(_env_file=None, redis_url=url)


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
        if not is_stamp_or_mark(key)
    }
