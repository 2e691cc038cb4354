"""A real Redis, and the unreliable way to it."""

import asyncio
import socket
import weakref
from contextlib import suppress
from functools import partial
from importlib.resources import files
from urllib.parse import urlsplit

import hiredis
from redis import Redis, RedisCluster, exceptions
from redis._parsers import BaseParser

from adapters.redis.client.connection import TIMEOUT_SECONDS
from adapters.redis.client.executor import Script

_SCRIPTS = {
    path.name.removesuffix(".lua"): Script(path.name.removesuffix(".lua"))
    for path in (files("adapters.redis") / "lua").iterdir()
}
_NAMES = {text: name for name, each in _SCRIPTS.items() for text in (each.sha, each.source)}
_AN_HOUR_IN_MILLISECONDS = 3_600_000
_OPTIONS = {"decode_responses": True, "encoding_errors": "replace", "protocol": 2}
_RESHAPED = {"HGETALL", "HSCAN", "SMEMBERS"}


class Socket:
    """One server's `execute_command`, at a fraction of the CPU."""

    def __init__(self, url, callbacks):
        address = urlsplit(url)
        self._socket = socket.socket(socket.AF_UNIX if address.path else socket.AF_INET)
        self._socket.connect(address.path or (address.hostname, address.port))
        self._reader = hiredis.Reader(
            encoding="utf-8", errors="replace", replyError=BaseParser.parse_error
        )
        self._callbacks = callbacks
        weakref.finalize(self, self._socket.close)

    def __call__(self, *command):
        self._socket.sendall(hiredis.pack_command(command))
        while (reply := self._reader.gets()) is False:
            data = self._socket.recv(65536)
            assert data, "Redis has gone"
            self._reader.feed(data)
        if isinstance(reply, Exception):
            raise reply
        return self._callbacks[command[0]](reply) if command[0] in _RESHAPED else reply


class RealRedis:
    """Called with the loop stopped. It lets locks expire by the loop's time, not by its own.

    `cut` is text to take out of the commit script.
    """

    def __init__(self, url, witness, cut=""):
        self.client = Redis.from_url(url, **_OPTIONS)
        if self.client.info("cluster").get("cluster_enabled"):
            self.client.close()
            self.client = RedisCluster.from_url(url, **_OPTIONS)
            self._send = self.client.execute_command
        else:
            self._send = Socket(url, self.client.response_callbacks)
        self.is_away = self.is_full = False
        self._witness = witness
        self._expiries = {}
        assert cut in _SCRIPTS["commit"].source, f"the commit script has no {cut!r}"
        self._mutant = cut and _SCRIPTS["commit"].source.replace(cut, "")
        self.set_full(False)
        self.client.flushall()
        self.client.script_flush()

    def close(self):
        self.set_full(False)
        self.client.close()

    def set_full(self, is_full):
        self.is_full = is_full
        is_cluster = isinstance(self.client, RedisCluster)
        everywhere = {"target_nodes": RedisCluster.PRIMARIES} if is_cluster else {}
        self.client.config_set("maxmemory", int(is_full), **everywhere)

    def execute(self, name, command):
        if name == "lock":
            return self._lock(*command)
        if name == "commit":
            return self._commit(*command)
        reply = self._send(*command)
        return sorted(reply) if isinstance(reply, set) else reply

    def execute_all(self, commands):
        return [self.execute(command[0], command) for command in commands]

    def _lock(self, verb, script, key_count, *rest):
        keys, (token, milliseconds, *others) = rest[:key_count], rest[key_count:]
        self._expire(keys)
        reply = self._send(verb, script, key_count, *keys, token, _AN_HOUR_IN_MILLISECONDS, *others)
        if reply not in ("done", "held"):
            self._expiries[keys[1]] = asyncio.get_running_loop().time() + milliseconds / 1000
        return reply

    def _commit(self, verb, script, key_count, *rest):
        keys = rest[:key_count]
        self._expire(keys)
        if self._mutant:
            verb, script = "EVAL", self._mutant
        # A repeat may be told "ok" too. Only one that is applied sets the request's expiry again.
        is_repeat = self._witness.is_repeat()
        if is_repeat:
            self._send("PERSIST", keys[0])
        reply = self._send(verb, script, key_count, *rest)
        if reply[0] == "ok" and not (is_repeat and self._send("TTL", keys[0]) == -1):
            self._witness.applied()
        return reply

    def _expire(self, keys):
        now = asyncio.get_running_loop().time()
        for key in keys:
            if self._expiries.get(key, now) < now:
                del self._expiries[key]
                self._send("DEL", key)


class Wire:
    """Stands in for one process's Redis client."""

    def __init__(self, redis, chaos, process):
        self._redis = redis
        self._chaos = chaos
        self._process = process

    def execute_command(self, *command):
        name = _NAMES[command[1]] if command[0].startswith("EVAL") else command[0]
        return self.send(name, partial(self._redis.execute, name, command))

    def execute_batch(self, commands):
        return self.send("pipeline", partial(self._redis.execute_all, list(commands)))

    def send(self, name, execute):
        return self._process.call(name, partial(self._carry, name, execute))

    async def _carry(self, name, execute):
        chaos = self._chaos
        if name == "commit" and chaos.strikes("lock expired under its holder"):
            await asyncio.sleep(chaos.uniform(2, 3))
        if name == "commit" and chaos.strikes("slow commit"):
            await asyncio.sleep(chaos.uniform(0, 1.5))
        if chaos.strikes("late Redis request"):
            asyncio.get_running_loop().call_later(chaos.uniform(0, 4), _unheard, execute)
            await asyncio.sleep(TIMEOUT_SECONDS)
            raise exceptions.TimeoutError
        await chaos.travel(0.003)
        if self._redis.is_away or chaos.strikes("lost Redis request"):
            raise exceptions.ConnectionError
        reply = execute()
        if chaos.strikes("lost Redis reply"):
            await chaos.travel(0.1)
            raise exceptions.ConnectionError
        if chaos.random() < 0.2:
            await chaos.travel(0.01)
        return reply


def _unheard(execute):
    with suppress(exceptions.ResponseError):
        execute()
