import asyncio
import datetime
import ipaddress
import os
import signal
from urllib.parse import quote

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from redis import exceptions
from redis.asyncio import RedisCluster

from adapters.redis.client import bounded
from adapters.redis.client.bounded import MAX_CONNECTIONS
from adapters.redis.client.checkup import check_servers
from adapters.redis.client.connection import CLIENT_ERRORS, connect
from adapters.redis.errors import StoreUnusable
from adapters.redis.layout.key_values import RedisKeyValues
from adapters.redis.store import RedisStore
from core.house.chips.audit import Audit
from core.house.place import Place, Server
from core.house.store.transactions import Request
from tests.fakes.redis import DURABLE, HOST, RedisNodes, RedisServer, free_port, wait_until

PASSWORD = "hunter2/@#?"


async def refusal(url):
    with pytest.raises(StoreUnusable) as caught:
        await connect(url).__aenter__()
    assert "hunter" not in str(caught.value)
    return str(caught.value)


def certificate(folder):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name = x509.Name.from_rfc4514_string("CN=test")
    day = datetime.timedelta(days=1)
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(
            x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(HOST))]), False
        )
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (folder / "server.pem").write_bytes(signed.public_bytes(pem) + secret)
    return folder / "server.pem"


async def test_tls_and_a_password_work_and_each_mistake_is_named(tmp_path):
    pem, port = certificate(tmp_path), free_port()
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
    await house.wallets.claim_daily(request)
    async with connect(form.format(redis_url.removeprefix("redis://"))) as client:
        assert (
            await Audit(RedisStore(client), house.policies).run() == await house.audit.run() != []
        )


async def test_a_sentinel_is_named_as_one(tmp_path):
    (tmp_path / "sentinel.conf").touch()
    with RedisServer(str(tmp_path / "sentinel.conf"), "--sentinel") as sentinel:
        for url in (sentinel.url, f"{sentinel.url}/1", f"redis+sentinel://{HOST}:1/main"):
            assert "leads to a Sentinel" in await refusal(url)


async def test_a_crowd_waits_for_a_bounded_pool(redis):
    before = (await redis.info())["total_connections_received"]
    await asyncio.gather(*(redis.incr("count") for _ in range(500)))
    assert await redis.get("count") == "500"
    assert (await redis.info())["total_connections_received"] - before < MAX_CONNECTIONS


async def test_the_wait_for_a_connection_is_bounded_and_cancelling_leaks_none(redis, monkeypatch):
    hogs = [asyncio.create_task(redis.blpop("never")) for _ in range(MAX_CONNECTIONS)]
    await asyncio.sleep(0)
    monkeypatch.setattr(bounded, "WAIT_SECONDS", 0.02)
    with pytest.raises(exceptions.ConnectionError, match="No connection is free"):
        await redis.ping()
    for hog in hogs:
        hog.cancel()
    await asyncio.wait(hogs)
    assert all(await asyncio.gather(*(redis.ping() for _ in range(MAX_CONNECTIONS))))


async def assert_a_cancellation_is_never_lost(client):
    for steps in range(8):
        await client.get("never")  # Connected, so the next steps are those of a command.
        waiting = asyncio.create_task(client.blpop("never"))
        for _ in range(steps):
            await asyncio.sleep(0)
        waiting.cancel()
        await asyncio.wait([waiting])
        assert waiting.cancelled()


async def test_a_command_can_be_cancelled_at_any_step(redis):
    await assert_a_cancellation_is_never_lost(redis)


@pytest.mark.parametrize("options", ["", "?health_check_interval=1"])
async def test_a_write_to_a_stalled_server_times_out(options):
    with RedisServer() as server:
        async with connect(server.url + options, timeout_seconds=0.3) as client:
            os.kill((await client.info())["process_id"], signal.SIGSTOP)
            await asyncio.sleep(1.1 if options else 0)
            with pytest.raises(exceptions.TimeoutError, match="Timeout reading"):
                await client.set("large", "x" * 2**25)


async def test_a_command_whose_reply_is_lost_is_not_sent_again(redis, redis_url):
    async with connect(redis_url, timeout_seconds=0.2) as impatient:
        before = (await redis.info())["total_connections_received"]
        with pytest.raises(exceptions.TimeoutError):
            await impatient.blpop("never")
    assert (await redis.info())["total_connections_received"] == before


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
