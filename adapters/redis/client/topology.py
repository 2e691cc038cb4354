"""Which servers hold the keys. A scan is complete only if that is the same before and after it."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from redis.asyncio import RedisCluster

from adapters.redis.client.bounded import Cluster
from adapters.redis.client.connection import Client
from core.house.store.protocol import StoreUnavailable

_SLOTS = 16384


@asynccontextmanager
async def up_to_date(client: Client) -> AsyncIterator[Client]:
    """One that knows every primary. The library reads a Cluster's map again only after an error.

    Another program's client is taken as it is: if it lacks a primary, `topology` raises.
    """
    if isinstance(client, Cluster):
        async with aclosing(client.twin()) as twin:
            yield await twin.initialize()
    else:
        yield client


async def topology(client: Client) -> object:
    """A value that differs after any restart, failover or move of a slot."""
    async with up_to_date(client) as current:
        if isinstance(current, RedisCluster):
            return await _shares(current)
        return (await current.info("server")).get("run_id")


async def _shares(client: RedisCluster) -> object:
    shares, slots = {}, 0
    for node in client.get_primaries():
        members = await client.execute_command("CLUSTER NODES", target_nodes=node)
        # Only its own line tells of the slots that it is handing over or taking in.
        own = next(each for each in members.values() if "myself" in each["flags"])
        info = await client.info("server", target_nodes=node)
        shares[node.host, node.port] = info.get("run_id"), own["epoch"], own["slots"]
        if not own["migrations"]:
            slots += sum(int(span[-1]) - int(span[0]) + 1 for span in own["slots"])
    if slots != _SLOTS:
        raise StoreUnavailable("the Cluster is being resharded, or is failing over")
    return shares
