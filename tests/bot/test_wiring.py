import re

import pytest

from adapters.redis.client import checkup
from adapters.redis.client.formats import FORMAT_KEY, RESTORING
from bot.errors import Failure
from bot.settings import Settings
from bot.wiring import open_redis, read_redis
from tests.bot.stores import at, command
from tests.fakes.redis import HOST, RedisServer, wait_until


async def test_a_new_store_is_stamped_with_its_format_and_nothing_else(redis, redis_url, caplog):
    async with open_redis(at(redis_url)):
        pass
    assert await redis.keys() == [FORMAT_KEY]
    assert await redis.get(FORMAT_KEY) == "3"
    assert not caplog.records


async def test_without_a_url_the_embedded_server_is_used(tmp_path):
    async with open_redis(Settings(_env_file=None, upcard_data_dir=tmp_path)) as client:
        assert await client.config_get("dir") == {"dir": str(tmp_path)}


@pytest.mark.parametrize(
    ("stored", "advice"), [("4", "Upgrade Upcard"), (RESTORING, "--overwrite")]
)
async def test_a_newer_or_half_restored_store_is_refused(redis, redis_url, stored, advice):
    await redis.set(FORMAT_KEY, stored)
    with pytest.raises(Failure, match=advice):
        await open_redis(at(redis_url)).__aenter__()
    assert await redis.get(FORMAT_KEY) == stored


async def test_an_old_server_is_refused(redis, redis_url, monkeypatch):
    monkeypatch.setattr(checkup, "OLDEST_REDIS", (100, 0))
    with pytest.raises(Failure, match="Upgrade to Redis"):
        await open_redis(at(redis_url)).__aenter__()


@pytest.mark.parametrize("policy", ["allkeys-lru", "volatile-ttl"])
async def test_a_store_that_may_evict_is_refused(policy):
    with RedisServer(maxmemory_policy=policy) as server:
        with pytest.raises(Failure, match=rf"\({policy}\).*noeviction"):
            await open_redis(at(server.url)).__aenter__()
        assert server.call("DBSIZE") == 0


async def test_a_store_that_does_not_persist_is_refused_until_its_remedy_is_followed():
    with RedisServer(appendonly="no") as server:
        server.call("ACL", "SETUSER", "bot", "on", ">secret", "~upcard:*", "+@all", "-config")
        server.call("SET", "upcard:vault:token", "sealed")
        settings = at(f"redis://bot:secret@{HOST}:{server.port}")
        with pytest.raises(Failure, match="no append-only file") as failure:
            await open_redis(settings).__aenter__()
        assert server.call("KEYS", "*") == ["upcard:vault:token"]
        for line in re.findall("`(CONFIG SET .*?)`", failure.value.message):
            server.call(*line.split())
        async with open_redis(settings) as client:
            assert await client.get(FORMAT_KEY) == "3"


async def test_such_a_store_can_be_backed_up_and_be_accepted_for_a_trial(
    own_folder, own_logging, monkeypatch
):
    with RedisServer(appendonly="no") as server:
        server.call("SET", "upcard:vault:token", "sealed")
        monkeypatch.setenv("REDIS_URL", server.url)
        for line in ("play", "serve"):
            refused = await command(line, DISCORD_TOKEN="x", DISCORD_API_URL=f"http://{HOST}:1")
            assert (refused.exit_code, "UPCARD_VOLATILE_STORE=yes" in refused.stderr) == (1, True)
        assert (await command("backup saved")).exit_code == 0
        monkeypatch.setenv("UPCARD_VOLATILE_STORE", "yes")
        async with open_redis(Settings()) as client:
            assert await client.get(FORMAT_KEY) == "3"


async def test_a_replica_stands_in_for_the_append_only_file(caplog):
    with (
        RedisServer(appendonly="no", repl_diskless_sync_delay=0) as primary,
        RedisServer(appendonly="no", replicaof=f"{HOST} {primary.port}"),
    ):
        wait_until(lambda: primary.call("INFO")["connected_slaves"])
        async with open_redis(at(primary.url)):
            pass
    assert ["only its replica" in record.finding for record in caplog.records] == [True]


async def test_a_full_store_can_still_be_opened_to_be_read():
    with RedisServer() as server:
        server.call("SET", FORMAT_KEY, 1)
        server.call("CONFIG", "SET", "maxmemory", 1)
        async with read_redis(at(server.url)) as client:
            assert await client.get(FORMAT_KEY) == "1"


async def test_a_store_that_goes_away_ends_a_command_with_one_message():
    async def ping(server):
        async with open_redis(at(server.url)) as client:
            server.kill()
            await client.ping()

    with RedisServer() as server, pytest.raises(Failure, match="Redis failed"):
        await ping(server)
