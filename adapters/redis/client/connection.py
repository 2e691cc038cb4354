"""Connects to a Redis server or Cluster, with redis-py's retries off: `Executor` retries."""

import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any, cast
from urllib.parse import parse_qsl, urlsplit

from redis import exceptions
from redis.asyncio import ConnectionPool
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from adapters.redis.client.bounded import MAX_CONNECTIONS, Cluster, Single
from adapters.redis.errors import StoreUnusable
from core.house.store.errors import StoreUnavailable

Client = Single | Cluster
"""A Redis client made by `connect`."""

CLIENT_ERRORS = (exceptions.RedisError, exceptions.RedisClusterException)
"""The base classes of redis-py's errors. Cluster errors do not derive from `RedisError`."""

TIMEOUT_SECONDS = 2.0
GRANT_RIGHTS = "Give the user `~upcard:* +@all -@dangerous +info +bgrewriteaof`, with ACL SETUSER."

_SCHEMES = {"valkey": "redis", "valkeys": "rediss"}
_UNNAMED_HOST = re.compile(r"mismatch, certificate is not valid for '([^']+)'")
_NO_SENTINEL = (
    "REDIS_URL leads to a Sentinel, which holds no data, and Upcard does not ask one for the way.\n"
    "Set it to an address that follows the primary, such as a proxy's or a managed server's."
)


@asynccontextmanager
async def connect(url: str, timeout_seconds: float = TIMEOUT_SECONDS) -> AsyncIterator[Client]:
    """Yield a client for a redis://, valkey://, TLS or unix:// URL, and close it afterwards.

    Raise `StoreUnusable` if the URL is malformed or the server cannot be used. A Cluster's nodes
    are dialled as they are needed, so a certificate that lacks a node's name may raise it later.
    """
    async with AsyncExitStack() as stack:
        try:
            client = await _open(_normalize_url(url), timeout_seconds, stack)
        except CLIENT_ERRORS as error:
            raise StoreUnusable(_explain(error, url)) from None
        except (ValueError, TypeError):
            raise StoreUnusable(
                "REDIS_URL is not a Redis address.\nWrite it as redis://user:password@host:6379/0, "
                "and percent-encode any of / ? # @ in the password."
            ) from None
        try:
            yield client
        except (*CLIENT_ERRORS, StoreUnavailable) as error:
            if _UNNAMED_HOST.search(str(error)):
                raise StoreUnusable(_explain(error, url)) from None
            raise


async def disconnect(pool: ConnectionPool, *, busy_too: bool = True) -> None:
    """Close the pool's connections: all of them, or only the idle ones if `busy_too` is False."""
    with suppress(exceptions.RedisError):  # A connection that fails to close is still dropped.
        await pool.disconnect(inuse_connections=busy_too)


def _explain(error: Exception, url: str) -> str:
    """Return the cause of a failed connection and its remedy, worded for the operator."""
    server, cause = f"Redis at {_address(url)}", str(error).rstrip(". ")
    if isinstance(error, exceptions.AuthenticationError):
        return (
            f"{server} refused the user or password.\n"
            "Set them in REDIS_URL, as in redis://user:password@host:6379."
        )
    if isinstance(error, exceptions.NoPermissionError):
        return f"{server} denies its user a command that Upcard needs: {cause}.\n{GRANT_RIGHTS}"
    if unnamed := _UNNAMED_HOST.search(cause):
        return _explain_unnamed_host(server, unnamed[1], urlsplit(url).hostname)
    if "certificate verify failed" in cause:
        return (
            f"{server} has a certificate that this machine does not trust: {cause}.\n"
            "If it is self-signed or from a private authority, add ?ssl_ca_certs=/path/ca.pem to "
            "REDIS_URL."
        )
    if "unknown command" in cause and "select" in cause.lower():
        return _NO_SENTINEL
    return (
        f"Cannot reach {server}: {cause}.\n"
        "Check that it runs and that REDIS_URL is right (rediss:// is for TLS), "
        "or unset REDIS_URL to use Upcard's own store."
    )


def _explain_unnamed_host(server: str, dialled: str, host_in_url: str | None) -> str:
    """Return the cause and remedies for a certificate that does not name the `dialled` host."""
    if dialled == host_in_url:
        return (
            f"{server} has a certificate that does not name {dialled}.\n"
            "Put a host that the certificate names in REDIS_URL."
        )
    return (
        f"{server} is a Cluster that announces a node as {dialled}, "
        "which the node's certificate does not name.\n"
        "On each node, set cluster-announce-hostname to a name in its certificate and "
        f"cluster-preferred-endpoint-type to hostname, or add {dialled} to the certificate. "
        "If you cannot, add the option ssl_check_hostname=false to REDIS_URL: traffic stays "
        "encrypted, but anyone with a certificate from a trusted authority could pose as Redis."
    )


def _normalize_url(url: str) -> str:
    """Return the URL with a scheme that redis-py knows, and with protocol 3 changed to 2.

    Upcard parses protocol 2 replies, which every server supports. Raise `StoreUnusable` for a
    Sentinel URL.
    """
    scheme, separator, rest = url.partition("://")
    if "sentinel" in (scheme := scheme.lower()):
        raise StoreUnusable(_NO_SENTINEL)
    return _SCHEMES.get(scheme, scheme) + separator + re.sub(r"(?<=[?&]protocol=)3", "2", rest)


def _address(url: str) -> str:
    """Return the URL's host and port, or its socket path, without the user and password."""
    parts = urlsplit(url)
    return parts.netloc.rpartition("@")[2] or parts.path


async def _open(url: str, timeout_seconds: float, stack: AsyncExitStack) -> Client:
    parts = urlsplit(url)
    is_split_at_password = "@" in parts.path + parts.fragment + parts.query.partition("=")[0]
    if not (parts.path if parts.scheme == "unix" else parts.hostname and not is_split_at_password):
        raise ValueError
    if parts.scheme != "unix":
        int(parts.path.strip("/") or 0)  # The library would take any other path for database 0.
    options: dict[str, Any] = {
        "decode_responses": True,
        "encoding_errors": "replace",  # The code that parses a damaged value rejects it.
        "protocol": 2,
        "socket_connect_timeout": TIMEOUT_SECONDS,
        "retry": Retry(NoBackoff(), 0),
    }
    # Options in the URL override Upcard's defaults, as they override arguments in redis-py.
    asked = dict(parse_qsl(parts.query))
    connections = int(asked.get("max_connections", MAX_CONNECTIONS))
    pool = ConnectionPool.from_url(url, max_connections=connections, socket_timeout=None, **options)
    single = Single(pool, connections, float(asked.get("socket_timeout", timeout_seconds)))
    stack.push_async_callback(disconnect, pool)
    info = await single.info()
    if "sentinel_masters" in info:
        raise StoreUnusable(_NO_SENTINEL)
    if not info.get("cluster_enabled"):
        return single
    await disconnect(pool)
    cluster = cast(Cluster, Cluster.from_url(url, socket_timeout=timeout_seconds, **options))
    stack.push_async_callback(cluster.aclose)
    return await cluster.initialize()
