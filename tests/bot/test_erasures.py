"""What is erased must also leave the files on the disk."""

import asyncio
import time
from pathlib import Path

import pytest

from adapters.redis.client.connection import connect
from adapters.redis.layout import erasures
from adapters.redis.layout.erasures import Purger
from adapters.redis.store import RedisStore
from bot.settings import Settings
from bot.wiring import open_redis
from core.house.house import House
from core.house.model.place import Place, Server
from core.house.store.request import Request
from tests.bot.stores import at, command
from tests.fakes.client import until
from tests.fakes.redis import HOST, RedisServer
from tests.fakes.terminal import fake_terminal
from tests.scenarios.steps import confirm

pytestmark = pytest.mark.usefixtures("own_folder", "own_logging")


def on_disk(folder=None):
    """All but the backups. The server deletes its old files as they are read."""
    files = Path(folder or Settings().upcard_data_dir).rglob("*")
    try:
        return b"".join(f.read_bytes() for f in files if f.is_file() and f.suffix != ".backup")
    except FileNotFoundError:
        return on_disk(folder)


async def play_and_be_forgotten(client, cards):
    """The id is long, since a short one turns up by chance in the Base64 of a stored round."""
    house = House(RedisStore(client), time.time, cards)
    async with fake_terminal(house) as chat:
        for line in ("daily", "give @p2 5", "join 10", "solo 10"):
            cards.stack("AS 9D KH 7C")
            await chat.type("p7654321", line)
        await chat.type("you", "admin chips grant @p7654321 5")
        await house.settled()
        assert b"wallet:p7654321" in on_disk()
        assert "erased" in (await confirm(chat, "p7654321", "me forget")).text


async def test_a_forgotten_person_is_gone_before_the_command_exits(cards):
    async with open_redis(Settings()) as client:
        await play_and_be_forgotten(client, cards)
    assert (b"p7654321" in on_disk(), b"wallet:p2" in on_disk()) == (False, True)


async def test_and_while_a_bot_runs(cards, monkeypatch):
    monkeypatch.setattr(erasures, "PURGE_SECONDS", 0.02)
    async with open_redis(Settings()) as client:
        await play_and_be_forgotten(client, cards)
        await until(lambda: b"p7654321" not in on_disk())


async def claim(client, *servers):
    house = House(RedisStore(client), time.time)
    for server in servers:
        await house.dailies.claim(Request("daily", Place(Server("slack", server), "c"), "p1"))
    return house


async def test_so_is_a_deleted_server():
    async with open_redis(Settings()) as client:
        await claim(client, "T0GONE", "T0KEPT")
    assert (await command("delete-server slack:T0GONE --yes")).exit_code == 0
    assert (b"T0GONE" in on_disk(), b"T0KEPT" in on_disk()) == (False, True)


async def test_every_node_of_a_cluster_rewrites_and_only_after_an_erasure(nodes):
    def rewrites():
        return [node.call("INFO")["aof_rewrites"] for node in nodes.nodes]

    async with connect(nodes.url) as client:
        house, before = await claim(client, "T1"), rewrites()
        await Purger(client).purge()
        assert rewrites() == before
        await house.erasures.forget(Request("x", Place(Server("slack", "T1"), "c"), "p1"))
        for _ in range(2):
            await Purger(client).purge()
    assert rewrites() == [number + 1 for number in before]


async def test_a_refusal_is_logged_once(caplog, monkeypatch):
    monkeypatch.setattr(erasures, "PURGE_SECONDS", 0.01)
    with RedisServer() as server:
        server.call("ACL", "SETUSER", "bot", "on", ">x", "~upcard:*", "+@all", "-bgrewriteaof")
        async with open_redis(at(f"redis://bot:x@{HOST}:{server.port}")) as client:
            for name in ("T1", "T2"):
                await (await claim(client, name)).store.servers.delete(Server("slack", name))
                while await client.keys("*:erased"):  # noqa: ASYNC110
                    await asyncio.sleep(0.01)
    assert caplog.messages == ["The store refuses to rewrite its files"]
