"""Real servers to throw away: one, or a Cluster of three, on loopback."""

import asyncio
import secrets
import socket
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path

from redis import Redis
from redis.crc import key_slot
from redis.exceptions import AuthenticationError, RedisError

from adapters.redis.embedded.program import find_server

HOST = "127.0.0.1"
DURABLE = {"appendonly": "yes", "appendfsync": "always"}
QUICK = {"appendonly": "yes", "appendfsync": "no"}
BUS_OFFSET = 10_000

_serials = count(secrets.randbelow(BUS_OFFSET))


@cache
def server_program():
    """Not Redis 6.2, whose files the tests of damage would not find."""
    with ThreadPoolExecutor() as thread:  # The caller may be inside an event loop.
        return thread.submit(asyncio.run, find_server((7, 0))).result()


def free_port():
    """One that stays free, as does its Cluster bus: both lie below the ports that clients get."""
    while True:
        port = 11_000 + next(_serials) % BUS_OFFSET
        with suppress(OSError), socket.create_server((HOST, port)):
            socket.create_server((HOST, port + BUS_OFFSET)).close()
            return port


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.01)


class RedisServer:
    """Use it in `with`. Options are the server's own, as in `maxmemory_policy="allkeys-lru"`.

    It keeps its port and its data across `kill` and `start`; with `**DURABLE`, every write.
    """

    def __init__(self, *first_arguments, **options):
        self._first_arguments = first_arguments
        self.port = free_port()
        self.url = f"redis://{HOST}:{self.port}"
        self._options = {"bind": HOST, "port": self.port, "save": "", **QUICK, **options}
        self._folder = tempfile.TemporaryDirectory(prefix="upcard-test-")
        self._process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
        self._folder.cleanup()

    def start(self):
        arguments = [server_program(), *self._first_arguments]
        for name, value in self._options.items():
            arguments += [f"--{name.replace('_', '-')}", *(str(value).split(" "))]
        with Path(self._folder.name, "log").open("wb") as log:
            self._process = subprocess.Popen(
                arguments, cwd=self._folder.name, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        wait_until(self._answers)

    def kill(self):
        """As `kill -9` does."""
        self._process.kill()
        self._process.wait()

    def repair(self):
        """Drop a commit that was cut short, as its operator should. True if there was one."""
        program = server_program()
        check = program.with_name(program.name.replace("server", "check-aof"))
        log = max(Path(self._folder.name).rglob("*.aof"), key=lambda path: path.stat().st_mtime)
        said = subprocess.run([check, "--fix", log], input=b"y\n", capture_output=True, check=True)
        return b"Successfully truncated" in said.stdout

    def restart(self):
        self.kill()
        self.start()

    def call(self, *command):
        with Redis.from_url(self.url, decode_responses=True, protocol=2) as client:
            return client.execute_command(*command)

    def _answers(self):
        assert self._process.poll() is None, Path(self._folder.name, "log").read_text()
        with suppress(RedisError):
            with suppress(AuthenticationError):
                self.call("PING" if "--sentinel" in self._first_arguments else "DBSIZE")
            return True
        return False


class Address:
    """One that follows the primary, as a managed server's does. Open connections stay put."""

    def __init__(self, primary):
        self.primary = primary

    @asynccontextmanager
    async def serve(self):
        async with await asyncio.start_server(self._connect, HOST, 0) as listener:
            yield f"redis://{HOST}:{listener.sockets[0].getsockname()[1]}"

    async def _connect(self, reader, writer):
        far_reader, far_writer = await asyncio.open_connection(HOST, self.primary.port)
        await asyncio.gather(_pour(reader, far_writer), _pour(far_reader, writer))


async def _pour(reader, writer):
    with suppress(ConnectionError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()


class RedisNodes:
    """A Cluster of three primaries. Use it in `with`; each of `nodes` is a `RedisServer`."""

    def __init__(self, **options):
        self.nodes = [RedisServer(cluster_enabled="yes", **options) for _ in range(3)]
        self.url = self.nodes[0].url

    def __enter__(self):
        with ExitStack() as stack:
            for index, node in enumerate(self.nodes):
                stack.enter_context(node)
                slots = range(16384 * index // 3, 16384 * (index + 1) // 3)
                node.call("CLUSTER", "ADDSLOTS", *slots)
                node.call("CLUSTER", "SET-CONFIG-EPOCH", index + 1)
                for other in self.nodes[:index]:
                    node.call("CLUSTER", "MEET", HOST, other.port)
            wait_until(self.is_whole)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def is_whole(self):
        return all("cluster_state:ok" in node.call("CLUSTER", "INFO") for node in self.nodes)

    def move_slot_of(self, key):
        """Reshard as an operator's tool does. It stops once, with half of the slot's keys moved."""
        slot = key_slot(key.encode())
        source = next(n for n in self.nodes if n.call("CLUSTER", "COUNTKEYSINSLOT", slot))
        target = next(node for node in self.nodes if node is not source)
        source_id, target_id = (node.call("CLUSTER", "MYID") for node in (source, target))
        target.call("CLUSTER", "SETSLOT", slot, "IMPORTING", source_id)
        source.call("CLUSTER", "SETSLOT", slot, "MIGRATING", target_id)
        keys = source.call("CLUSTER", "GETKEYSINSLOT", slot, 100_000)
        source.call("MIGRATE", HOST, target.port, "", 0, 5000, "KEYS", *keys[::2])
        yield
        source.call("MIGRATE", HOST, target.port, "", 0, 5000, "KEYS", *keys[1::2])
        for node in sorted(self.nodes, key=lambda node: node is not target):
            node.call("CLUSTER", "SETSLOT", slot, "NODE", target_id)
