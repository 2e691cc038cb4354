"""The public path of `connect`, which gives a `RedisStore` its client."""

from adapters.redis.client.connection import connect

__all__ = ["connect"]
