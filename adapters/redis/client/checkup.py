"""Checks that a Redis server is safe to keep chips in.

The server's settings are read with INFO, since managed servers forbid CONFIG.
"""

from functools import partial
from hashlib import sha1
from typing import Any, NamedTuple

from redis import exceptions
from redis.asyncio import RedisCluster

from adapters.redis.client.connection import GRANT_RIGHTS, Client
from adapters.redis.client.executor import Executor
from adapters.redis.client.formats import FORMAT, FORMAT_KEY, UnknownFormat, format_of
from adapters.redis.client.unfinished_restore import unfinished_restore
from core.house.store.errors import StoreUnavailable

OLDEST_REDIS = (6, 2)
NEARLY_FULL = 0.9
"""The share of `maxmemory` in use at which the memory check starts to warn."""


class StoreFinding(NamedTuple):
    """The result of one check: fine, a warning (it has a remedy), or fatal."""

    text: str
    remedy: str = ""
    is_fatal: bool = False
    """True if the finding is a fault and not just a warning."""


async def check_servers(client: Client, *, must_persist: bool = False) -> list[StoreFinding]:
    """Check the version, eviction policy and persistence of the server, or of each primary."""
    checks = _version, _eviction, partial(_persistence, must_persist=must_persist)
    return [check(*report) for report in await _reports(client) for check in checks]


async def log_bytes(client: Client) -> int:
    """Return the total size of the append-only files, as the servers report it."""
    return sum(info.get("aof_current_size", 0) for _, info in await _reports(client))


async def check_memory(client: Client) -> list[StoreFinding]:
    """Check how close each primary is to its `maxmemory`.

    Not part of `check_servers`, since a full store must still open for an audit.
    """
    return [_memory(*report) for report in await _reports(client)]


async def check_format(client: Client) -> StoreFinding:
    """Check that this release can read the store's format, and that no restore is unfinished."""
    stamp = await (executor := Executor(client)).execute("GET", FORMAT_KEY)
    try:
        stored = format_of(stamp)
    except UnknownFormat as unknown:
        remedy = (await unfinished_restore(executor) or unknown).remedy
        return StoreFinding(unknown.cause, remedy, is_fatal=True)
    if stored < FORMAT:
        return StoreFinding(
            f"The store's format is {stored}. `serve` or `play` upgrades it to {FORMAT}."
        )
    return StoreFinding(f"The store's format is {FORMAT}." if stamp else "The store is new.")


async def check_scripts(client: Client) -> StoreFinding:
    """Check that Redis runs Lua scripts, which every move needs. An ACL or a host may bar them."""
    for command, script in ("EVAL", "return 1"), ("EVALSHA", sha1(b"return 1").hexdigest()):
        try:
            await client.execute_command(command, script, 1, FORMAT_KEY)
        except exceptions.NoScriptError:
            pass
        except exceptions.ResponseError as error:
            cause = str(error).rstrip(". ")
            return StoreFinding(
                f"Redis will not run Upcard's scripts, and every move is one: {cause}.",
                f"Use a server that has Lua scripting. {GRANT_RIGHTS}",
                is_fatal=True,
            )
    return StoreFinding("Redis runs scripts.")


async def check_writes(client: Client) -> StoreFinding:
    try:
        await Executor(client).probe()
    except StoreUnavailable as error:
        remedy = f"Mend that on the server. If it is a matter of permission: {GRANT_RIGHTS}"
        return StoreFinding(f"Redis refuses a script that writes ({error}).", remedy, is_fatal=True)
    return StoreFinding("Redis takes writes.")


async def _reports(client: Client) -> list[tuple[str, dict[str, Any]]]:
    """Return a display name and the INFO reply for the server, or for each Cluster primary."""
    if isinstance(client, RedisCluster):
        reports = {
            f" at {node.host}:{node.port}": await client.info(target_nodes=node)
            for node in client.get_primaries()
        }
    else:
        reports = {"": await client.info()}
    return [
        (("Valkey" if "valkey_version" in info else "Redis") + where, info)
        for where, info in reports.items()
    ]


def _version(name: str, info: dict[str, Any]) -> StoreFinding:
    version = str(info.get("valkey_version") or info["redis_version"])
    text = f"{name} is version {version}."
    if tuple(map(int, version.split(".")[:2])) < OLDEST_REDIS:
        return StoreFinding(text, "Upgrade to Redis 6.2 or later, or to Valkey.", is_fatal=True)
    if info.get("role") == "slave":
        return StoreFinding(
            f"{name} is a replica.", "Point REDIS_URL at its primary.", is_fatal=True
        )
    return StoreFinding(text)


def _eviction(name: str, info: dict[str, Any]) -> StoreFinding:
    policy = info.get("maxmemory_policy")
    if policy == "noeviction":
        return StoreFinding(f"{name} never evicts keys.")
    remedy = "Set its maxmemory-policy to noeviction."
    if policy is None:
        return StoreFinding(f"{name} does not say whether it evicts keys.", remedy)
    return StoreFinding(
        f"{name} may evict keys ({policy}), which loses chips.", remedy, is_fatal=True
    )


def _persistence(name: str, info: dict[str, Any], *, must_persist: bool) -> StoreFinding:
    if info.get("aof_enabled"):
        return StoreFinding(f"{name} keeps an append-only file.")
    # The remedy avoids a restart: a server restarted with appendonly newly on can come up empty.
    remedy = (
        "While it runs, send it `CONFIG SET appendonly yes`, `CONFIG SET appendfsync always` and "
        "`CONFIG REWRITE`."
    )
    if info.get("connected_slaves"):
        return StoreFinding(
            f"{name} keeps no append-only file, so only its replica saves play.", remedy
        )
    text = (
        f"{name} keeps no append-only file and has no replica, "
        "so a crash loses all play since its last snapshot."
    )
    if must_persist:
        remedy += " For a trial, set UPCARD_VOLATILE_STORE=yes instead."
    return StoreFinding(text, remedy, is_fatal=must_persist)


def _memory(name: str, info: dict[str, Any]) -> StoreFinding:
    if not info.get("maxmemory"):
        return StoreFinding(f"{name} reports no limit on its memory.")
    share = (info["used_memory"] - info.get("mem_not_counted_for_evict", 0)) / info["maxmemory"]
    text = f"{name} uses {share:.0%} of its maxmemory."
    if share < NEARLY_FULL:
        return StoreFinding(text)
    return StoreFinding(
        text, "Raise maxmemory: nobody can play on a full store.", is_fatal=share >= 1
    )
