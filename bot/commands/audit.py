"""`upcard audit`: checks that every server's chips add up."""

import asyncio
import time

import click

from adapters.redis.store import RedisStore
from bot.counting import count
from bot.errors import Failure
from bot.logs import start_logging
from bot.settings import Settings, load_settings
from bot.wiring import read_redis
from core.house.chips.audit import Statement
from core.house.house import House
from core.house.store.errors import StoreUnavailable


def run() -> None:
    settings = load_settings()
    start_logging(settings)
    report(asyncio.run(audit(settings)))


def report(statements: list[Statement]) -> None:
    for statement in statements:
        wallets = count(statement.wallets, "wallet")
        click.echo(
            f"{statement.server}: {statement.in_wallets:,} in {wallets}, "
            f"{statement.on_tables:,} on tables, {statement.house:,} with the house: "
            + ("FAILED" if statement.discrepancies else "ok")
        )
        for account, problem in statement.discrepancies:
            click.echo(f"  {account} {problem}")
    if failed := sum(bool(statement.discrepancies) for statement in statements):
        raise Failure(f"The chips do not add up on {count(failed, 'server')}.")
    if statements:
        click.echo(f"Every chip is accounted for, on {count(len(statements), 'server')}.")
    else:
        click.echo("The store holds no chips. If it should, check REDIS_URL and UPCARD_DATA_DIR.")


async def audit(settings: Settings) -> list[Statement]:
    async with read_redis(settings) as client:
        try:
            return await House(RedisStore(client), time.time).audit.run()
        except StoreUnavailable as error:
            raise Failure(f"The store failed during the audit: {error}") from None
