"""Registers the slash commands, but only if they differ, since Discord limits overwrites."""

import logging
from collections.abc import Sequence

from adapters.backoff import Backoff
from adapters.discord.api import Api, Json
from adapters.discord.commands import declare
from core.chat.command import Command
from core.chat.platform import Undelivered

log = logging.getLogger(__name__)

LOCALIZED_COMMANDS = "commands?with_localizations=true"
"""The path that lists the registered commands with their translations.

Without the query Discord omits the translations, and every start would overwrite the list.
"""
RETRY_SECONDS = 5.0
_LONGEST_RETRY_SECONDS = 900.0
_DECLARED_KEYS = (
    *("name", "type", "description", "required", "autocomplete", "value"),
    *("name_localizations", "description_localizations"),
    *("contexts", "integration_types", "default_member_permissions", "nsfw"),
)


class Registration:
    """Brings Discord's list of slash commands up to date, and remembers the commands' ids."""

    def __init__(self, commands: Sequence[Command]) -> None:
        self._commands = commands
        self.is_done = False
        self.ids: dict[tuple[str, ...], str] = {}
        """For each command's path, the Discord id that makes a mention of the command clickable."""

    async def attempt(self, api: Api) -> None:
        try:
            registered = await api.as_bot(api.application_route("GET", LOCALIZED_COMMANDS))
            if not is_up_to_date(registered, self._commands):
                route = api.application_route("PUT", "commands")
                registered = await api.as_bot(route, declare(self._commands))
        except Undelivered as error:
            log.warning(
                "The slash commands may be out of date, and are tried again",
                extra={"error": str(error)},
            )
            return
        roots = {command["name"]: command["id"] for command in registered}
        self.ids.update({command.path: roots[command.path[0]] for command in self._commands})
        self.is_done = True

    async def keep_trying(self, api: Api) -> None:
        backoff = Backoff(RETRY_SECONDS, _LONGEST_RETRY_SECONDS)
        while not self.is_done:
            await backoff.wait()
            await self.attempt(api)


def is_up_to_date(registered: list[Json], commands: Sequence[Command]) -> bool:
    theirs, ours = (
        {root["name"]: _declared_fields(root) for root in roots}
        for roots in (registered, declare(commands))
    )
    return theirs == ours


def _declared_fields(node: Json) -> tuple[Json, list[object]]:
    """Reduce a command or option to the fields that Upcard declares, recursively, to compare it.

    Discord adds fields of its own, and omits those that are false.
    """
    children = node.get("options") or node.get("choices") or []
    declared = {key: node[key] for key in _DECLARED_KEYS if node.get(key)}
    return declared, [_declared_fields(child) for child in children]
