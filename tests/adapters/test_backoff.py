from unittest.mock import AsyncMock

from adapters import backoff


async def test_the_waits_double_up_to_the_longest(monkeypatch):
    monkeypatch.setattr(backoff.asyncio, "sleep", sleep := AsyncMock())
    monkeypatch.setattr(backoff.random, "uniform", max)
    waits = backoff.Backoff(1, 60)
    for _ in range(2000):
        await waits.wait()
    seconds = [call.args[0] for call in sleep.call_args_list]
    assert seconds == [1, 2, 4, 8, 16, 32, *[60] * 1994]
