"""`upcard doctor`: checks the settings, store, backups and tokens, and suggests remedies."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from textwrap import indent

import click

from adapters.redis.client.checkup import (
    StoreFinding,
    check_format,
    check_memory,
    check_scripts,
    check_servers,
    check_writes,
)
from adapters.redis.client.connection import Client
from adapters.redis.client.executor import Executor
from adapters.redis.embedded.disk import check_disk
from adapters.redis.embedded.server_log import ServerLog
from adapters.redis.store import RedisStore
from bot.backups.checkup import check_backups
from bot.counting import count
from bot.errors import Failure
from bot.logs import LogHold, start_logging
from bot.platforms import check_platforms
from bot.settings import Settings, read_settings
from bot.wiring import reach_redis
from core.house.model.calendar import DAY_SECONDS
from core.house.servers.tenancy import in_utc
from core.house.store.protocol import ServerStore


def run() -> None:
    settings = read_settings()
    start_logging(settings)
    with LogHold() as hold:
        if faults := asyncio.run(_report(settings, hold)):
            raise Failure(f"Found {count(faults, 'fault')}.")
    click.echo("No faults found.")


async def _report(settings: Settings, hold: LogHold) -> int:
    faults = 0
    async for note in _examine(settings, hold):
        _show(note)
        faults += note.is_fatal
    return faults


async def _examine(settings: Settings, hold: LogHold) -> AsyncIterator[StoreFinding]:
    yield StoreFinding("The settings are readable.")
    for oversight in settings.oversights:
        yield StoreFinding(oversight.text, oversight.remedy)
    for note in await _check_store(settings):
        yield note
    hold.flush()  # Opening the store may have repaired it.
    for finding in await check_platforms(settings):
        is_fatal = bool(finding.remedy) and not finding.is_warning
        yield StoreFinding(finding.text, finding.remedy, is_fatal=is_fatal)


async def _check_store(settings: Settings) -> list[StoreFinding]:
    try:
        async with reach_redis(settings) as client:
            must_persist = not settings.upcard_volatile_store
            notes = await check_servers(client, must_persist=must_persist)
            notes += [*await check_memory(client), scripts := await check_scripts(client)]
            if not scripts.is_fatal:
                notes.append(await check_format(client))
            if not any(note.is_fatal for note in notes):  # Or it would only repeat that fault.
                notes.append(await _check_writes(settings, client))
            if not scripts.is_fatal:
                notes += [note async for note in _check_deletions(RedisStore(client).servers)]
            notes += await check_backups(settings, Executor(client))
    except Failure as failure:
        cause, _, remedy = failure.message.partition("\n")
        return [StoreFinding(cause, remedy, is_fatal=True), *await check_backups(settings, None)]
    return [StoreFinding(f"The store is {settings.which_store}."), *notes]


async def _check_writes(settings: Settings, client: Client) -> StoreFinding:
    if settings.redis_url:
        return await check_writes(client)
    check_disk(settings.upcard_data_dir)
    if (note := await check_writes(client)).is_fatal:
        server_log = ServerLog(settings.upcard_data_dir)
        raise Failure(
            f"Upcard's own store takes no write.{server_log.quote()}\nIts log is {server_log.path}."
        )
    return note


async def _check_deletions(servers: ServerStore) -> AsyncIterator[StoreFinding]:
    times = {
        server: delete_at
        for platform in await servers.platforms()
        for server, delete_at in (await servers.deletion_times(platform)).items()
        if delete_at < math.inf
    }
    owners = await servers.applications(list(times))
    for server in sorted(times, key=times.__getitem__):
        if times[server] == -math.inf:
            yield StoreFinding(
                f"The data of {server} is being deleted.", "A running bot finishes that."
            )
            continue
        text = f"The data of {server} is marked for deletion from {in_utc(times[server])}."
        remedy = "The bot was removed from it. To keep the data, add the bot again."
        if not owners[server] or times[server] < time.time() - DAY_SECONDS:
            remedy = f"No running bot has taken that on. `upcard delete-server {server}` does it."
        yield StoreFinding(text, remedy)
    if not times:
        yield StoreFinding("No server's data is marked for deletion.")


def _show(note: StoreFinding) -> None:
    if note.is_fatal:
        label = click.style("fault  ", fg="red")
    elif note.remedy:
        label = click.style("warning", fg="yellow")
    else:
        label = click.style("ok     ", fg="green")
    click.echo(f"{label}  {note.text}")
    if note.remedy:
        click.echo(indent(note.remedy, " " * 9))
