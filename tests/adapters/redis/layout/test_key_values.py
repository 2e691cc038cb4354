import asyncio

from adapters.redis.layout.key_values import RedisVault


async def test_a_value_is_kept_until_it_expires(redis):
    vault = RedisVault(redis)
    await vault.put("team:T1", "lasting")
    await vault.put("state:1", "brief", seconds=600)
    assert await vault.get("team:T1") == "lasting"
    assert await vault.get("team:T2") is None
    assert await redis.ttl("upcard:vault:team:T1") == -1
    assert 0 < await redis.ttl("upcard:vault:state:1") <= 600


async def test_only_one_caller_takes_a_value(redis):
    vault = RedisVault(redis)
    await vault.put("state:1", "once")
    taken = await asyncio.gather(*(vault.take("state:1") for _ in range(5)))
    assert [value for value in taken if value] == ["once"]


async def test_a_prefix_is_text_and_not_a_pattern(redis):
    vault = RedisVault(redis)
    for name in ("team:T2", "team:T1", "state:1", "t*[x]:1"):
        await vault.put(name, "value")
    assert await vault.names("team:") == ["team:T1", "team:T2"]
    assert await vault.names("t*[x]") == ["t*[x]:1"]
