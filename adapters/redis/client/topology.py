"""Finds which Redis servers hold the keys. A scan is complete only if that did not change."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from adapters.redis.client.bounded import Cluster
from adapters.redis.client.connection import Client
from core.house.store.errors import StoreUnavailable

_SLOTS = 16384


@asynccontextmanager
async def up_to_date(client: Client) -> AsyncIterator[Client]:
    """Yield a client that knows every current primary.

    For a Cluster that is a temporary new client, since redis-py reloads its slot map only after an
    error.
    """
    if isinstance(client, Cluster):
        async with aclosing(client.twin()) as twin:
            yield await twin.initialize()
    else:
        yield client


async def topology(client: Client) -> object:
    """Return an opaque value that changes with any restart, failover or move of a slot."""
    async with up_to_date(client) as current:
        if isinstance(current, Cluster):
            return await _slot_assignments(current)
        return (await current.info("server")).get("run_id")


async def _slot_assignments(client: Cluster) -> object:
    """Return each primary's run id, epoch and slots. Raise if a slot is moving or unowned."""
    assignments, slots = {}, 0
    for node in client.get_primaries():
        members = await client.execute_command("CLUSTER NODES", target_nodes=node)
        # Only a node's own line of CLUSTER NODES lists the slots that it is migrating.
        own = next(each for each in members.values() if "myself" in each["flags"])
        info = await client.info("server", target_nodes=node)
        assignments[node.host, node.port] = info.get("run_id"), own["epoch"], own["slots"]
        if not own["migrations"]:
            slots += sum(int(span[-1]) - int(span[0]) + 1 for span in own["slots"])
    if slots != _SLOTS:
        raise StoreUnavailable("the Cluster is being resharded, or is failing over")
    return assignments
