"""A store that answers, but takes no write."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp

from adapters.redis.client.connection import connect
from adapters.redis.store import RedisStore
from bot.health import Health
from core.house.house import House
from tests.fakes.redis import HOST, Address, RedisServer, free_port, wait_until
from tests.fakes.terminal import fake_terminal


@asynccontextmanager
async def readiness(client):
    async def status():
        async with aiohttp.request("GET", f"http://{HOST}:{port}/readyz") as response:
            return response.status

    port = free_port()
    async with Health(client, RedisStore(client), [], None, None).serve(HOST, port):
        yield status


async def test_after_a_failover_the_very_next_move_goes_to_the_new_primary(cards, clock):
    cards.stack("TS 9D KH 8C")
    with RedisServer(repl_diskless_sync_delay=0) as old, RedisServer() as new:
        new.call("REPLICAOF", HOST, old.port)
        address = Address(old)
        async with address.serve() as url, connect(url) as client, readiness(client) as status:
            house = House(RedisStore(client), clock, cards)
            async with fake_terminal(house) as chat:
                await chat.type("p1", "join 100")
                wait_until(lambda: new.call("INFO")["master_link_status"] == "up")
                assert old.call("WAIT", 1, 5000) == 1
                wait_until(lambda: new.call("DBSIZE") == old.call("DBSIZE"))
                new.call("REPLICAOF", "NO", "ONE")
                old.call("REPLICAOF", HOST, free_port())
                assert await status() == 503
                await asyncio.gather(*(client.ping() for _ in range(20)))  # So many are stale.
                address.primary = new
                await chat.type("p1", "stand")
                assert "wins 100" in chat.table().text
                assert await status() == 200
                await house.settled()


async def test_it_is_unready_while_any_primary_is_full(nodes):
    async with connect(nodes.url) as client, readiness(client) as status:
        for node in nodes.nodes:
            node.call("CONFIG", "SET", "maxmemory", 1)
            when_full = await status()
            node.call("CONFIG", "SET", "maxmemory", 0)
            assert (when_full, await status()) == (503, 200)


async def test_and_while_a_lone_server_is_full():
    with RedisServer() as server:
        async with connect(server.url) as client, readiness(client) as status:
            for limit, expected in (1, 503), (0, 200):
                server.call("CONFIG", "SET", "maxmemory", limit)
                assert await status() == expected
            assert server.call("DBSIZE") == 0
