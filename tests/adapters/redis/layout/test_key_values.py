import asyncio

from adapters.redis.layout.key_values import RedisKeyValues


async def test_a_value_is_kept_until_it_expires(redis):
    key_values = RedisKeyValues(redis)
    await key_values.put("team:T1", "lasting")
    await key_values.put("state:1", "brief", seconds=600)
    assert await key_values.get("team:T1") == "lasting"
    assert await key_values.get("team:T2") is None
    assert await redis.ttl("upcard:vault:team:T1") == -1
    assert 0 < await redis.ttl("upcard:vault:state:1") <= 600


async def test_only_one_caller_takes_a_value(redis):
    key_values = RedisKeyValues(redis)
    await key_values.put("state:1", "once")
    taken = await asyncio.gather(*(key_values.take("state:1") for _ in range(5)))
    assert [value for value in taken if value] == ["once"]


async def test_a_prefix_is_text_and_not_a_pattern(redis):
    key_values = RedisKeyValues(redis)
    for name in ("team:T2", "team:T1", "state:1", "t*[x]:1"):
        await key_values.put(name, "value")
    assert await key_values.names("team:") == ["team:T1", "team:T2"]
    assert await key_values.names("t*[x]") == ["t*[x]:1"]
