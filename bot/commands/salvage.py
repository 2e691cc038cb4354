"""`upcard salvage`: keeps what a damaged store still holds, instead of restoring a backup."""

import asyncio
import time

import click

from adapters.redis.backup.rewound_tables import call_off_rounds
from adapters.redis.client.checkup import check_format
from adapters.redis.client.formats import FORMAT_KEY, format_of
from adapters.redis.embedded.server import salvage_files
from adapters.redis.store import RedisStore
from bot.backups.newest import restore_advice
from bot.backups.recovery_marker import RecoveryMarker
from bot.commands.audit import audit, report
from bot.counting import count
from bot.errors import Failure
from bot.logs import start_logging
from bot.settings import Settings, load_settings
from bot.wiring import DamagedFiles, enforce_findings, reach_redis, redis_to_replace
from core.house.house import FAIR_CARDS


def run() -> None:
    settings = load_settings()
    start_logging(settings)
    marker = RecoveryMarker(settings)
    if not (settings.redis_url or asyncio.run(_mend_files(settings)) or marker.is_set):
        click.echo("The store's files are sound, so nothing was changed.")
        return
    rounds = asyncio.run(_call_off_rounds(settings))
    marker.clear()
    way_back = restore_advice(settings)
    if not (statements := asyncio.run(audit(settings))):
        raise Failure(f"No chips were left to salvage, so the store is empty.\n{way_back}")
    if rounds:
        click.echo(f"Called off {count(rounds, 'round')} in progress, whose cards may be known.")
    click.echo("If anything came after the damage it is lost, also bans, breaks and erasures.")
    click.echo(f"{way_back}\nWhat the store holds now:")
    report(statements)


async def _mend_files(settings: Settings) -> bool:
    """Salvage the embedded server's files if they are damaged. Return True if they were."""
    try:
        async with reach_redis(settings, is_recovery=True):
            return False
    except DamagedFiles:
        pass
    aside = await RecoveryMarker(settings).begin("upcard salvage", salvage_files)
    click.echo(f"A copy of the damaged files is in {aside}.")
    return True


async def _call_off_rounds(settings: Settings) -> int:
    try:
        async with redis_to_replace(settings) as (client, executor):
            enforce_findings([await check_format(client)])
            store, stamp = RedisStore(client), await executor.execute("GET", FORMAT_KEY)
            return await call_off_rounds(executor, store, format_of(stamp), FAIR_CARDS, time.time())
    except DamagedFiles:
        raise Failure(
            "The files cannot be salvaged. `upcard restore` lists the backups.\n"
            "To start anew instead, move the data folder aside."
        ) from None
