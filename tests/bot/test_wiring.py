import pytest

from adapters.redis.client import checkup
from adapters.redis.client.formats import FORMAT_KEY, RESTORING
from bot.errors import Failure
from bot.settings import Settings
from bot.wiring import open_redis, read_redis
from tests.bot.stores import at
from tests.fakes.redis import HOST, RedisServer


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


async def test_a_store_that_does_not_persist_gets_a_warning_even_without_config(caplog):
    with RedisServer(appendonly="no") as server:
        server.call("ACL", "SETUSER", "bot", "on", ">secret", "~upcard:*", "+@all", "-config")
        async with open_redis(at(f"redis://bot:secret@{HOST}:{server.port}")) as client:
            assert await client.get(FORMAT_KEY) == "3"
    (warning,) = caplog.records
    assert "keeps no append-only file" in warning.finding
    assert "appendonly" in warning.remedy


async def test_a_full_store_can_still_be_opened_to_be_read():
    with RedisServer() as server:
        server.call("SET", FORMAT_KEY, 1)
        server.call("CONFIG", "SET", "maxmemory", 1)
        async with read_redis(at(server.url)) as client:
            assert await client.get(FORMAT_KEY) == "1"


async def test_a_store_that_goes_away_ends_a_command_with_one_message():
    async def command(server):
        async with open_redis(at(server.url)) as client:
            server.kill()
            await client.ping()

    with RedisServer() as server, pytest.raises(Failure, match="Redis failed"):
        await command(server)
