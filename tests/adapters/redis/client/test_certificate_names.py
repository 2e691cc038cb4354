"""A TLS Cluster whose certificate is trusted, but names only the host in its address."""

import re
import socket
from itertools import permutations

import pytest

from adapters.redis.client.checkup import check_servers
from adapters.redis.client.connection import connect
from adapters.redis.client.executor import Executor
from adapters.redis.errors import StoreUnusable
from bot.errors import Failure
from bot.settings import Settings
from bot.wiring import reach_redis
from tests.fakes.certificates import certificate
from tests.fakes.redis import HOST, RedisNodes, RedisServer, free_port, wait_until

NAME = "redis.test"


class TlsCluster(RedisNodes):
    """Clients use TLS. The nodes talk to each other, and take orders, in the clear."""

    def __init__(self, pem):
        tls = {"tls_cert_file": pem, "tls_key_file": pem, "tls_auth_clients": "no"}
        ports = [free_port() for _ in range(3)]
        self.nodes = [RedisServer(cluster_enabled="yes", tls_port=port, **tls) for port in ports]
        self.url = f"rediss://{NAME}:{ports[0]}?ssl_ca_certs={pem}"

    def announce(self, endpoint_type, *hostnames):
        for node, hostname in zip(self.nodes, hostnames, strict=True):
            node.call("CONFIG", "SET", "cluster-announce-hostname", hostname)
            node.call("CONFIG", "SET", "cluster-preferred-endpoint-type", endpoint_type)
        for node, other in permutations(self.nodes, 2):  # Gossip alone takes seconds.
            node.call("CLUSTER", "MEET", HOST, other.port)
        wait_until(lambda: all(_knows(node, hostnames) for node in self.nodes))


def _knows(node, hostnames):
    nodes = node.call("CLUSTER", "NODES")
    return "handshake" not in nodes and sorted(re.findall(r"\w+\.test", nodes)) == sorted(hostnames)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with TlsCluster(certificate(tmp_path_factory.mktemp("tls") / "node.pem", NAME)) as nodes:
        yield nodes


@pytest.fixture(autouse=True)
def names_lead_to_loopback(monkeypatch):
    resolve = socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda _, *rest: resolve(HOST, *rest))


async def test_announced_ip_addresses_are_named_as_the_cause(cluster):
    cluster.announce("ip", NAME, NAME, NAME)
    with pytest.raises(Failure) as caught:
        async with reach_redis(Settings(redis_url=cluster.url)) as client:
            await check_servers(client)
    cause, remedy = caught.value.message.split("\n")
    assert f"Cluster that announces a node as {HOST}" in cause
    for advice in ("announce-hostname", "preferred-endpoint-type", "ssl_check_hostname=false"):
        assert advice in remedy
    assert "ssl_ca_certs" not in remedy


@pytest.mark.parametrize(
    ("endpoint_type", "option"), [("hostname", ""), ("ip", "&ssl_check_hostname=false")]
)
async def test_either_remedy_works(cluster, endpoint_type, option):
    cluster.announce(endpoint_type, NAME, NAME, NAME)
    async with connect(cluster.url + option) as client:
        assert len(await check_servers(client)) == 9
        assert [key async for key in Executor(client).scan("")] == []


@pytest.mark.parametrize("wrong", range(3))
async def test_one_misnamed_node_is_found_whenever_it_is_first_used(cluster, wrong):
    cluster.announce("hostname", *("other.test" if n == wrong else NAME for n in range(3)))
    with pytest.raises(StoreUnusable, match=r"announces a node as other\.test"):
        async with connect(cluster.url) as client:
            await Executor(client).batch([("GET", key) for key in "abcdefgh"])


async def test_a_wrong_host_in_the_address_is_not_blamed_on_the_cluster(cluster):
    with pytest.raises(StoreUnusable, match=f"does not name {HOST}.\nPut a host") as caught:
        await connect(cluster.url.replace(NAME, HOST)).__aenter__()
    assert "ssl_ca_certs" not in str(caught.value)
