"""Making a store playable: undoing a restore that was killed, and upgrading an older format."""

import logging

from adapters.redis.backup.save import holds_data
from adapters.redis.client.connection import Client
from adapters.redis.client.executor import Executor
from adapters.redis.client.unfinished_restore import unfinished_restore
from adapters.redis.layout.maintenance import maintenance
from adapters.redis.layout.upgrade import upgrade
from bot.backups.loading import LOAD_ERRORS, cause_of, roll_back
from bot.backups.saving import save_before
from bot.errors import Failure
from bot.settings import Settings

log = logging.getLogger(__name__)


async def make_playable(client: Client, settings: Settings) -> None:
    """Under the maintenance lease, roll back a killed restore and upgrade an older format."""

    async def back_up() -> None:
        if await holds_data(executor):
            path = await save_before("its upgrade", "before-upgrade", client, settings)
            log.info("Backed up the store before its upgrade", extra={"file": str(path)})

    async with maintenance(client) as executor:
        await _undo_killed_restore(executor)
        await upgrade(client, back_up)


async def _undo_killed_restore(executor: Executor) -> None:
    if (unfinished := await unfinished_restore(executor)) is None:
        return
    cause = "A restore into this store has not finished"
    if unfinished.rollback is None:
        raise Failure(f"{cause}.\n{unfinished.remedy}")
    try:
        await roll_back(executor, unfinished.rollback)
    except LOAD_ERRORS as error:
        raise Failure(
            f"{cause}, and could not be undone: {cause_of(error)}.\n{unfinished.remedy}"
        ) from None
    facts = {"file": str(unfinished.rollback)}
    log.warning("A restore did not finish, so the store's former data is back", extra=facts)
