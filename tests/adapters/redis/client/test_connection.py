import asyncio
import os
import signal
from urllib.parse import quote

import pytest
from redis import exceptions
from redis.asyncio import RedisCluster

from adapters.redis.client import bounded
from adapters.redis.client.bounded import MAX_CONNECTIONS
from adapters.redis.client.checkup import check_servers
from adapters.redis.client.connection import CLIENT_ERRORS, connect
from adapters.redis.client.executor import Executor, Script
from adapters.redis.errors import StoreUnusable, WrongKeyType
from adapters.redis.layout.key_values import RedisKeyValues
from adapters.redis.store import RedisStore
from core.house.house import House
from core.house.model.place import Place, Server
from core.house.store.errors import StoreUnavailable
from core.house.store.request import Request
from tests.fakes.certificates import certificate
from tests.fakes.redis import DURABLE, HOST, RedisNodes, RedisServer, free_port, wait_until

PASSWORD = "hunter2/@#?"


async def refusal(url):
    with pytest.raises(StoreUnusable) as caught:
        await connect(url).__aenter__()
    assert "hunter" not in str(caught.value)
    return str(caught.value)


async def test_tls_and_a_password_work_and_each_mistake_is_named(tmp_path):
    pem, port = certificate(tmp_path / "server.pem", HOST), free_port()
    tls = {"tls_port": port, "tls_cert_file": pem, "tls_key_file": pem, "tls_auth_clients": "no"}
    place, trust = f"{HOST}:{port}", f"?ssl_ca_certs={pem}"
    login = f":{quote(PASSWORD, safe='')}@"
    with RedisServer(requirepass=PASSWORD, **tls):
        async with connect(f"rediss://{login}{place}{trust}") as client:
            assert await client.echo("é") == "é"
        assert "refused the user or password" in await refusal(f"rediss://:hunter3@{place}{trust}")
        assert "refused the user or password" in await refusal(f"rediss://{place}{trust}")
        async with connect(f"valkeys://{login}{place}{trust}") as client:
            assert await client.ping()
        untrusted = await refusal(f"rediss://{login}{place}")
        assert "certificate verify failed" in untrusted
        assert "add ?ssl_ca_certs=" in untrusted
        assert "rediss:// is for TLS" in await refusal(f"redis://{login}{place}")


async def test_an_unreachable_server_is_named_without_its_password():
    place = f"{HOST}:{free_port()}"
    assert f"Cannot reach Redis at {place}" in await refusal(f"redis://me:hunter2@{place}")


@pytest.mark.parametrize(
    "url",
    [
        "hunter2",
        "127.0.0.1:1",
        "http://:hunter2@127.0.0.1:1",
        "redis://",
        "redis://127.0.0.1:hunter2",
        "redis://:hunter/2@127.0.0.1:1",
        "redis://hunter:1/2@127.0.0.1:1",
        "redis://hunter:1?2@127.0.0.1:1",
        "redis://hunter:1#2@127.0.0.1:1",
        "redis://127.0.0.1:1?hunter=2",
        "redis://127.0.0.1:1/hunter2",
        "unix://",
    ],
)
async def test_a_malformed_address_is_refused_with_an_example(url):
    assert "redis://user:password@host:6379" in await refusal(url)


@pytest.mark.parametrize(
    "form", ["valkey://{}", "Redis://{}/0?protocol=3", "valkey://{}?db=0&protocol=3"]
)
async def test_an_address_works_as_other_programs_write_it(house, redis_url, form):
    request = Request("daily", Place(Server("test", "home"), "lobby"), "p1")
    await house.dailies.claim(request)
    async with connect(form.format(redis_url.removeprefix("redis://"))) as client:
        assert (
            await House(RedisStore(client), house.clock).audit.run()
            == await house.audit.run()
            != []
        )


async def test_a_sentinel_is_named_as_one(tmp_path):
    (tmp_path / "sentinel.conf").touch()
    with RedisServer(str(tmp_path / "sentinel.conf"), "--sentinel") as sentinel:
        for url in (sentinel.url, f"{sentinel.url}/1", f"redis+sentinel://{HOST}:1/main"):
            assert "leads to a Sentinel" in await refusal(url)


@pytest.mark.parametrize("ours", [bounded.Single, bounded.Cluster])
def test_only_what_the_library_documents_is_overridden(ours):
    (theirs,) = ours.__bases__
    own = [name for name, value in vars(ours).items() if callable(value) and name[:2] != "__"]
    overridden = [name for name in own if hasattr(theirs, name)]
    assert "execute_command" in overridden
    for name in overridden:
        assert name[0] != "_"
        assert getattr(theirs, name).__doc__, name


async def test_a_crowd_waits_for_a_bounded_pool(redis):
    before = (await redis.info())["total_connections_received"]
    await asyncio.gather(*(redis.incr("count") for _ in range(500)))
    await asyncio.gather(*(Executor(redis).batch([("INCR", "count")]) for _ in range(100)))
    assert await redis.get("count") == "600"
    assert (await redis.info())["total_connections_received"] - before < MAX_CONNECTIONS


async def test_a_crowd_waits_for_as_few_connections_as_the_address_asks(redis_url):
    async with connect(redis_url + "?max_connections=2") as client:
        assert len(set(await asyncio.gather(*(client.client_id() for _ in range(20))))) == 2


@pytest.fixture(params=["single", "cluster"])
def any_url(request):
    if request.param == "single":
        return request.getfixturevalue("redis_url")
    return request.getfixturevalue("cluster").url


def node_of(client):
    is_cluster = isinstance(client, RedisCluster)
    return {"target_nodes": client.get_node_from_key("never")} if is_cluster else {}


def alone(client, *command):
    return client.execute_command(*command)


def in_a_batch(client, *command):
    return client.execute_batch([command])


@pytest.mark.parametrize("send", [alone, in_a_batch])
async def test_the_wait_for_a_connection_is_bounded_and_cancelling_leaks_none(
    any_url, send, monkeypatch
):
    async with connect(any_url) as watcher, connect(any_url, timeout_seconds=30) as client:
        crowd = range(MAX_CONNECTIONS)
        hogs = [asyncio.create_task(send(client, "BLPOP", "never", 0)) for _ in crowd]
        while (await watcher.info(**node_of(watcher)))["blocked_clients"] < MAX_CONNECTIONS:
            assert not any(hog.done() for hog in hogs)
        monkeypatch.setattr(bounded, "WAIT_SECONDS", 0.02)
        with pytest.raises(exceptions.ConnectionError, match="No connection is free"):
            await send(client, "GET", "never")
        for hog in hogs:
            hog.cancel()
        await asyncio.wait(hogs)
        await asyncio.gather(*(send(client, "GET", "never") for _ in crowd))


async def test_a_key_of_the_wrong_type_has_its_own_error(any_url):
    async with connect(any_url) as client:
        executor = Executor(client)
        await executor.execute("HSET", "a-hash", "field", "text")
        with pytest.raises(WrongKeyType):
            await executor.execute("GET", "a-hash")
        with pytest.raises(WrongKeyType):
            await executor.batch([("GET", "a-hash")])
        with pytest.raises(WrongKeyType):
            await executor.run_script(Script("delete_if_same"), ["a-hash"], "text")
        with pytest.raises(StoreUnavailable, match="not an integer") as other:
            await executor.batch([("HINCRBY", "a-hash", "field", "WRONGTYPE as a value")])
        assert not isinstance(other.value, WrongKeyType)
        await executor.execute("DEL", "a-hash")


async def assert_a_cancellation_is_never_lost(client):
    wait = "BLPOP", "never", 0.01
    for call in (lambda: client.execute_command(*wait)), (lambda: Executor(client).batch([wait])):
        for steps in range(8):
            await client.get("never")  # Connected, so the next steps are those of a command.
            waiting = asyncio.create_task(call())
            for _ in range(steps):
                await asyncio.sleep(0)
            is_running = waiting.cancel()
            await asyncio.wait([waiting])
            assert waiting.cancelled() == is_running


@pytest.mark.parametrize("options", ["", "?socket_timeout=5"])
async def test_a_command_can_be_cancelled_at_any_step(redis_url, options):
    async with connect(redis_url + options) as client:
        await assert_a_cancellation_is_never_lost(client)


async def test_a_time_out_in_the_address_takes_the_place_of_ours(redis_url):
    async with connect(redis_url + "?socket_timeout=30", timeout_seconds=0.001) as client:
        assert await client.blpop("never", 0.05) is None


@pytest.mark.parametrize("options", ["", "?health_check_interval=1"])
async def test_a_write_to_a_stalled_server_times_out(options):
    with RedisServer() as server:
        async with connect(server.url + options, timeout_seconds=0.3) as client:
            os.kill((await client.info())["process_id"], signal.SIGSTOP)
            await asyncio.sleep(1.1 if options else 0)
            with pytest.raises(exceptions.TimeoutError, match="Timeout"):
                await client.set("large", "x" * 2**25)


async def test_so_do_a_batch_and_a_scan_and_their_late_replies_reach_nobody():
    with RedisServer() as server:
        async with connect(server.url, timeout_seconds=0.3) as client:
            executor, process = Executor(client), (await client.info())["process_id"]
            await asyncio.gather(*(client.ping() for _ in range(3)))  # One connection for each.
            os.kill(process, signal.SIGSTOP)
            with pytest.raises(StoreUnavailable, match="Timeout"):
                await executor.batch([("ECHO", "late")])
            with pytest.raises(StoreUnavailable, match="Timeout"):
                await anext(executor.scan(""))
            with pytest.raises(exceptions.TimeoutError):
                await client.echo("late")
            asyncio.get_running_loop().call_later(0.01, os.kill, process, signal.SIGCONT)
            assert await asyncio.gather(*map(client.echo, "abc")) == list("abc")


@pytest.mark.parametrize("send", [alone, in_a_batch])
@pytest.mark.parametrize("is_cut_off", [False, True])
async def test_a_command_whose_reply_is_lost_is_not_sent_again(any_url, send, is_cut_off):
    seconds = 5 if is_cut_off else 0.3
    async with connect(any_url) as watcher, connect(any_url, seconds) as client:
        there = node_of(watcher)
        await client.get("never")  # Connected, so only a second try would connect again.
        before = await watcher.info(**there)
        waiting = asyncio.create_task(send(client, "BLPOP", "never", 0))
        while is_cut_off and not waiting.done():
            for each in await watcher.client_list(**there):
                if "b" in each["flags"]:
                    await watcher.client_kill_filter(each["id"], **there)
        with pytest.raises(exceptions.ConnectionError if is_cut_off else exceptions.TimeoutError):
            await waiting
        after = await watcher.info(**there)
    assert after["total_connections_received"] == before["total_connections_received"]


async def test_the_client_resumes_after_the_server_restarts():
    with RedisServer(**DURABLE) as server:
        async with connect(server.url) as client:
            await client.set("chips", 1150)
            await asyncio.to_thread(server.restart)
            assert await client.get("chips") == "1150"


@pytest.fixture(scope="module")
def cluster():
    with RedisNodes() as nodes:
        yield nodes


async def test_a_cluster_is_recognised_and_a_crowd_waits_for_it(cluster):
    async with connect(cluster.url) as client:
        assert isinstance(client, RedisCluster)
        await asyncio.gather(*(client.incr("crowd") for _ in range(500)))
        assert await client.get("crowd") == "500"
        key_values = RedisKeyValues(client)
        for name in "abcdefgh":
            await key_values.put(name, "value")
        assert await key_values.names("") == list("abcdefgh")


async def test_a_clusters_command_can_be_cancelled_at_any_step(cluster):
    for node in cluster.nodes:
        async with connect(node.url) as client:
            await assert_a_cancellation_is_never_lost(client)


async def test_so_can_the_reading_of_its_map(cluster):
    async with connect(cluster.url) as client:
        for steps in range(40):
            twin = client.twin()
            reading = asyncio.create_task(twin.initialize())
            for _ in range(steps):
                await asyncio.sleep(0)
            is_running = reading.cancel()
            await asyncio.wait([reading])
            await twin.aclose()
            assert reading.cancelled() == is_running


async def test_a_stalled_node_of_a_cluster_times_out(cluster):
    async with connect(cluster.url, timeout_seconds=0.3) as client:
        node = client.get_node_from_key("stalled")
        process = (await client.info(target_nodes=node))["process_id"]
        os.kill(process, signal.SIGSTOP)
        try:
            with pytest.raises(exceptions.TimeoutError):
                await client.get("stalled")
            with pytest.raises(StoreUnavailable):
                await Executor(client).batch([("GET", "stalled")])
        finally:
            os.kill(process, signal.SIGCONT)


async def test_a_scan_reaches_a_primary_that_joined_after_the_client_connected():
    with RedisNodes() as nodes, RedisServer(cluster_enabled="yes") as new:
        async with connect(nodes.url) as client:
            old = nodes.nodes[:]
            for node in old:
                new.call("CLUSTER", "MEET", HOST, node.port)
            nodes.nodes.append(new)
            new_id = new.call("CLUSTER", "MYID")
            wait_until(nodes.is_whole)
            wait_until(lambda: all(new_id in str(node.call("CLUSTER", "NODES")) for node in old))
            new.call("CLUSTER", "BUMPEPOCH")
            for node in (new, *old):
                node.call("CLUSTER", "SETSLOT", client.keyslot("moved"), "NODE", new_id)
            new.call("SET", "moved", "here")
            assert [key async for key in Executor(client).scan("")] == ["moved"]


async def test_every_primary_of_a_cluster_is_checked(cluster):
    last = cluster.nodes[-1]
    last.call("CONFIG", "SET", "maxmemory-policy", "allkeys-lru")
    async with connect(cluster.url) as client:
        (fault,) = [note for note in await check_servers(client) if note.is_fatal]
    last.call("CONFIG", "SET", "maxmemory-policy", "noeviction")
    assert f"{HOST}:{last.port} may evict keys" in fault.text


async def test_a_cluster_client_follows_a_slot_that_moves(cluster):
    async with connect(cluster.url) as client:
        slot, old_port = client.keyslot("moving"), client.get_node_from_key("moving").port
        target = next(node for node in cluster.nodes if node.port != old_port)
        target_id = target.call("CLUSTER", "MYID")
        target.call(
            "CLUSTER",
            "SETSLOT",
            slot,
            "IMPORTING",
            next(node.call("CLUSTER", "MYID") for node in cluster.nodes if node.port == old_port),
        )
        for node in sorted(cluster.nodes, key=lambda node: node is not target):
            node.call("CLUSTER", "SETSLOT", slot, "NODE", target_id)
        await client.set("moving", "here")
    assert target.call("GET", "moving") == "here"


async def test_a_cluster_client_resumes_when_a_node_comes_back(cluster):
    async with connect(cluster.url) as client:
        await client.set("chips", 1150)
        port = client.get_node_from_key("chips").port
        node = next(node for node in cluster.nodes if node.port == port)
        node.kill()
        with pytest.raises(CLIENT_ERRORS):
            await client.get("chips")
        node.start()
        wait_until(cluster.is_whole)
        assert await client.get("chips") == "1150"
