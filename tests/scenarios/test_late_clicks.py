"""What a platform has shown as failed is not done, and a host's wrong clock stops nothing."""

import asyncio

import pytest

from adapters.redis.layout.key_values import RedisKeyValues
from adapters.redis.layout.tables import RedisTables
from tests.fakes.client import until
from tests.fakes.discord.client import CLICK
from tests.fakes.slack import fake_slack
from tests.scenarios.conftest import attach, on_discord, platforms_only
from tests.scenarios.steps import balance, fake_of

TOO_LATE = "too late, so nothing was done"
STAYS_OPEN = "TS TD 7H 9C"


@pytest.fixture
def lock_waits_for(monkeypatch):
    """Has the next action wait for its table's lock until some event."""
    lock, events = RedisTables.lock, []

    async def slowly(self, *arguments):
        if events:
            await events.pop()
        return await lock(self, *arguments)

    monkeypatch.setattr(RedisTables, "lock", slowly)
    return events.append


async def click_after(chat, lag, message, label):
    fake_of(chat).lag = lag
    answer = await chat.click("p1", message, label)
    fake_of(chat).lag = 0
    return answer


@platforms_only
@pytest.mark.parametrize("line", ["solo", "join"])
@pytest.mark.parametrize(("lag", "wallet"), [(1.5, 900), (2.6, 1000), (25, 1000)])
async def test_a_bet_is_taken_only_in_time(chat, cards, line, lag, wallet):
    cards.stack(STAYS_OPEN)
    answer = await chat.type("p1", line)
    table = answer.last if line == "solo" else chat.table()
    answer = await click_after(chat, lag, table, "Bet 100")
    assert await balance(chat, "p1") == wallet
    if lag == 2.6:
        assert TOO_LATE in answer.text


@pytest.mark.parametrize(("lag", "wallet"), [(1, 900), (25, 1000)])
async def test_over_http_a_slack_command_has_an_age_too(house, redis, cards, lag, wallet):
    cards.stack(STAYS_OPEN)
    async with fake_slack("http") as (fake, chat):
        await attach(house, fake.connection(RedisKeyValues(redis)), chat)
        fake.lag = lag
        await chat.type("p1", "solo 100")
        fake.lag = 0
        assert await balance(chat, "p1") == wallet


@platforms_only
async def test_a_late_click_away_from_the_tables_does_nothing_either(chat):
    await chat.type("p1", "daily")
    question = (await chat.type("p1", "me forget")).last
    await click_after(chat, 25, question, "Erase my data")
    assert await balance(chat, "p1") == 1500


@platforms_only
@pytest.mark.parametrize("minutes", [-7, 7])
async def test_a_host_whose_clock_is_minutes_off_plays_and_still_tells_a_late_click(
    chat, cards, minutes
):
    cards.stack(STAYS_OPEN)
    fake = fake_of(chat)
    fake.clock_offset = 60 * minutes
    await chat.type("p2", "admin help")  # Any request to the platform reads its clock.
    table = (await chat.type("p1", "solo")).last
    await click_after(chat, 25, table, "Bet 100")
    assert await balance(chat, "p1") == 1000
    await chat.click("p1", table, "Bet 100")
    assert await balance(chat, "p1") == 900


@platforms_only
async def test_a_click_that_was_acknowledged_in_time_may_take_longer(chat, cards, lock_waits_for):
    cards.stack(STAYS_OPEN)
    table = (await chat.type("p1", "solo")).last
    lock_waits_for(asyncio.sleep(1.1))
    await click_after(chat, 1.5, table, "Bet 100")
    assert await balance(chat, "p1") == 900


@on_discord
async def test_a_click_whose_deferral_was_refused_is_not_committed(
    chat, lock_waits_for, monkeypatch
):
    async def refusal():
        await until(lambda: chat.fake.refusals[10062])
        await asyncio.sleep(0.1)

    monkeypatch.setattr("core.chat.chat.DEFER_SECONDS", 0)
    table = (await chat.type("p1", "solo")).last
    lock_waits_for(refusal())
    data, posted = chat.click_data(table, "Bet 100"), chat.fake.find_message(table.id)
    chat.fake.interact(CLICK, data, "p1", chat.fake.channel(), posted)
    chat.fake.expire_tokens()
    await until(lambda: chat.fake.refusals[10062])
    await chat.settled()
    assert await balance(chat, "p1") == 1000


@on_discord
async def test_work_that_has_made_one_commit_makes_the_rest(chat, lock_waits_for, monkeypatch):
    """A ban is one commit, and unseating the person is another."""

    async def miss_the_deadline():
        monkeypatch.setattr("core.chat.deadline.LATE_SECONDS", 0)

    await chat.type("p1", "join")
    lock_waits_for(miss_the_deadline())
    assert "is banned" in (await chat.type("you", "admin ban @p1")).text
    assert "@p1" not in chat.table().text
