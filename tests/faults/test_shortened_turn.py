"""A lone player's turn that a newcomer shortens, while the table's message is held up."""

import asyncio


async def test_the_shorter_clock_starts_when_it_is_drawn(world, cards, clock, monkeypatch):
    async def queue(place, message_id):
        clock.advance(28)
        await asyncio.sleep(0.02)

    cards.stack("2S TD 3H KC")
    await world.type("p1", "bet 100")
    monkeypatch.setattr(world.voices[0], "pace", queue)
    await world.type("p2", "join")
    assert (await world.table()).view.deadline == clock() + 30
    assert await world.matches_store()
