"""Which servers hold the keys. A scan is complete only if that is the same before and after it."""

from redis.asyncio import RedisCluster

from adapters.redis.client.connection import Client
from core.house.store.protocol import StoreUnavailable

_SLOTS = 16384


async def topology(client: Client) -> object:
    """A value that differs after any restart, failover or move of a slot."""
    if not isinstance(client, RedisCluster):
        return (await client.info("server")).get("run_id")
    await client.nodes_manager.initialize()
    shares, slots = {}, 0
    for node in client.get_primaries():
        members = await client.execute_command("CLUSTER NODES", target_nodes=node)
        # Only its own line tells of the slots that it is handing over or taking in.
        own = next(each for each in members.values() if "myself" in each["flags"])
        info = await client.info("server", target_nodes=node)
        shares[node.name] = info.get("run_id"), own["epoch"], own["slots"]
        if not own["migrations"]:
            slots += sum(int(span[-1]) - int(span[0]) + 1 for span in own["slots"])
    if slots != _SLOTS:
        raise StoreUnavailable("the Cluster is being resharded, or is failing over")
    return shares
