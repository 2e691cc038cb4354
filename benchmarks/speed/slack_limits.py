"""Twenty busy tables in one Slack workspace, under Slack's rate limits.

People act on what they see, so a table that lags also plays more slowly.
"""

import asyncio
import time
from random import Random

from adapters.redis.client.connection import connect
from adapters.redis.store import RedisStore
from adapters.slack.blocks import render
from adapters.slack.markup import Dialect
from benchmarks.speed.chats import Slack
from benchmarks.speed.crowd import open_tables
from benchmarks.speed.report import spread
from benchmarks.speed.stage import staged
from core.chat.text.locale import ENGLISH
from core.chat.views.table import table_message
from core.house.house import House
from core.house.model.place import Place, Server, TableRef

TABLES = 20
SECONDS = 60
THINKING_SECONDS = (1, 3)
CATCH_UP_SECONDS = 120


async def measure(report, size):
    await asyncio.gather(*(_run(report, SECONDS * size, counted) for counted in (False, True)))


async def _run(report, seconds, counted):
    async with staged(Slack()) as stage, connect(stage.redis.url) as redis:
        fake = stage.chat.fake
        tables = await open_tables(stage.chat, TABLES)
        fake.limits.are_on, fake.limits.count_response_urls = True, counted
        lags, ends = [], time.monotonic() + seconds

        async def keep_playing(table, random):
            while time.monotonic() < ends:
                await asyncio.sleep(random.uniform(*THINKING_SECONDS))
                lags.append(await table.click(CATCH_UP_SECONDS))

        await asyncio.gather(*(keep_playing(each, Random(n)) for n, each in enumerate(tables)))
        house = House(RedisStore(redis), time.time)
        while behind := [each for each in tables if not await _is_current(house, fake, each)]:
            tables = behind
            if time.monotonic() > ends + CATCH_UP_SECONDS:
                break
            await asyncio.sleep(0.2)
    name = f"Response URLs {'count' if counted else 'do not count'} against chat.update"
    figures = f"{len(lags)} clicks, {spread(lags)}; {fake.throttled.total()} answers of 429"
    report.target(name, figures, "every table catches up", not behind)


async def _is_current(house, fake, table):
    workspace, channel = fake.workspace(), fake.channel(*table.where)
    stored = await house.tables.look(TableRef(Place(Server("slack", workspace.id), channel.id)))
    wanted = render(table_message(stored, ENGLISH), Dialect(workspace.id, "", fake.command))
    posted = channel.messages.get(stored.posted.message_id)
    return stored.has_message and posted.payload["blocks"] == wanted["blocks"]
