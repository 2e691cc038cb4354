"""`upcard delete-server`: deletes a chat server's data, for when no running bot will do so."""

import asyncio
import time

import click

from adapters.redis.layout.erasures import Purger
from adapters.redis.layout.maintenance import maintenance
from adapters.redis.store import RedisStore
from bot.backups.folder import SAFETY_DAYS
from bot.backups.saving import save_before
from bot.errors import Failure
from bot.logs import start_logging
from bot.settings import Settings, load_settings
from bot.wiring import read_redis
from core.house.model.place import Server
from core.house.servers.tenancy import Tenancy


def run(name: str, is_confirmed: bool) -> None:
    settings = load_settings()
    start_logging(settings)
    platform, _, server_id = name.strip().partition(":")
    server = Server(platform.lower(), server_id)
    asyncio.run(_delete(settings, server, is_confirmed))


async def _delete(settings: Settings, server: Server, is_confirmed: bool) -> None:
    async with read_redis(settings) as client:
        servers = RedisStore(client).servers
        if server not in await servers.deletion_times(server.platform):
            raise Failure("The store holds no server of that name. `upcard audit` lists them.")
        if not is_confirmed:
            click.confirm(f"Delete every wallet and record of {server}?", abort=True)
        async with maintenance(client):
            backup = await save_before("the deletion", "before-deletion", client, settings)
            is_deleted = await Tenancy(servers, time.time).delete(server)
        if not is_deleted:
            raise Failure("It is being backed up, so nothing was deleted. Try again afterwards.")
        await Purger(client).purge()
    click.echo(f"Deleted the data of {server}.")
    click.echo(f"The store as it was is kept for {SAFETY_DAYS} days, in {backup}.")
