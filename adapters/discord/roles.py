"""Reads a server's roles from Discord, and gives and removes a member's."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache
from typing import Any

import discord

from adapters.discord.api import Api, Json
from adapters.discord.failures import (
    BodyRefused,
    InvalidRole,
    MissingPermission,
    NeedsTwoFactor,
    NoAccess,
    UnknownMember,
    UnknownRole,
    UnknownUser,
)
from adapters.discord.internals import endpoint
from adapters.discord.login import PERMISSIONS
from core.chat.platform import Undelivered
from core.house.model.place import Server
from core.house.model.role_facts import Overwrite, Permissions, Role, RoleFacts
from core.house.model.roles import Member, RoleProblem
from core.house.titles.role_service import RoleRefused, RoleService, RolesUnavailable

_MEMBER = "/guilds/{guild_id}/members/{user_id}"
_FOR_ROLE = 0
"""The type of an overwrite that is for a role, and not for one member."""
_PROBLEMS: dict[type[Undelivered], RoleProblem] = {
    UnknownRole: "gone",
    UnknownMember: "left",
    UnknownUser: "left",
    NeedsTwoFactor: "two-factor",
    MissingPermission: "refused",
    NoAccess: "refused",
    InvalidRole: "refused",
    BodyRefused: "refused",
}


class DiscordRoles(RoleService):
    """Asks Discord each time. The gateway's events would need a cache of every server's roles."""

    def __init__(self, api: Callable[[], Api], client: Callable[[], discord.Client]) -> None:
        """Take functions that return the API and the client, which exist only after the login."""
        self._api = api
        self._client = client

    async def facts(self, server: Server) -> RoleFacts:
        user = self._client().user
        with _unavailable_on_failure():
            guild, channels, bot = await asyncio.gather(
                self._request("GET", "/guilds/{guild_id}", server),
                self._request("GET", "/guilds/{guild_id}/channels", server),
                self._request("GET", _MEMBER, server, user_id=user and user.id),
            )
        overwrites = {channel["id"]: _overwrites_of(channel) for channel in channels}
        # The role @everyone has the server's id.
        return RoleFacts(_roles_of(guild), server.id, guild["owner_id"], bot["roles"], overwrites)

    async def member(self, server: Server, person: str) -> Member | None:
        with _unavailable_on_failure():
            try:
                member = await self._request("GET", _MEMBER, server, user_id=person)
            except (UnknownMember, UnknownUser):
                return None
        joined_at = datetime.fromisoformat(member["joined_at"]).timestamp()
        return Member(person, joined_at, frozenset(member["roles"]))

    async def give(self, server: Server, person: str, role: str) -> None:
        await self._change("PUT", server, person, role)

    async def take(self, server: Server, person: str, role: str) -> None:
        await self._change("DELETE", server, person, role)

    def permission_link(self, server: Server) -> str:
        # A new authorisation replaces the permissions of the bot's role, so it names them all.
        return discord.utils.oauth_url(
            str(self._client().application_id),
            permissions=PERMISSIONS | discord.Permissions(manage_roles=True),
            guild=discord.Object(server.id),
            disable_guild_select=True,
        )

    async def _change(self, method: str, server: Server, person: str, role: str) -> None:
        path = _MEMBER + "/roles/{role_id}"
        with _unavailable_on_failure():
            try:
                await self._request(method, path, server, user_id=person, role_id=role)
            except tuple(_PROBLEMS) as error:
                raise RoleRefused(_PROBLEMS.get(type(error), "refused")) from None

    async def _request(self, method: str, path: str, server: Server, **ids: object) -> Any:
        return await self._api().as_bot(endpoint(method, path, guild_id=server.id, **ids))


@contextmanager
def _unavailable_on_failure() -> Iterator[None]:
    try:
        yield
    except Undelivered as error:
        raise RolesUnavailable(*error.args) from None


def _roles_of(guild: Json) -> dict[str, Role]:
    """Return the roles by id. Of two in one position the older ranks higher, but for @everyone."""

    def order(role: Json) -> tuple[bool, int, int]:
        return role["id"] != guild["id"], role["position"], -int(role["id"])

    return {
        role["id"]: Role(rank, _names(role["permissions"]), role["managed"])
        for rank, role in enumerate(sorted(guild["roles"], key=order))
    }


def _overwrites_of(channel: Json) -> dict[str, Overwrite]:
    return {
        each["id"]: Overwrite(_names(each["allow"]), _names(each["deny"]))
        for each in channel.get("permission_overwrites") or ()
        if each["type"] == _FOR_ROLE
    }


@lru_cache(maxsize=1024)  # A server may have thousands of overwrites, most of them alike.
def _names(bits: str) -> Permissions:
    return frozenset(name for name, is_set in discord.Permissions(int(bits)) if is_set)
