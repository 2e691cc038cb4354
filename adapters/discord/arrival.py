"""Reads from GUILD_CREATE where the bot may say hello, so that no refused request has to tell."""

from datetime import datetime

from discord import Permissions

from adapters.discord.api import NAME, Json
from adapters.discord.localizations import server_locale
from core.chat.platform import Arrival
from core.house.model.place import Place, Server


def read_arrival(guild: Json, bot_id: str, *, was_connected: bool) -> Arrival | None:
    """Return the bot's arrival, or None unless the server has a system channel that is open to it.

    A server that is in an outage comes with nothing but its id.
    """
    wanted, joined_at = guild.get("system_channel_id"), guild.get("joined_at")
    channel = next((each for each in guild.get("channels", ()) if each["id"] == wanted), None)
    if not (channel and joined_at):
        return None
    rights = _permissions(guild, channel, bot_id)
    if not (rights.view_channel and rights.send_messages):
        return None
    locale = server_locale(guild, guild.get("preferred_locale", ""))
    place = Place(Server(NAME, guild["id"]), channel["id"])
    return Arrival(place, datetime.fromisoformat(joined_at).timestamp(), was_connected, locale)


def _permissions(guild: Json, channel: Json, user_id: str) -> Permissions:
    """Return a user's permissions: those of their roles, and then the channel's overwrites."""
    everyone = guild["id"]  # The role @everyone has the server's id.
    members = (member for member in guild["members"] if member["user"]["id"] == user_id)
    roles = {role for member in members for role in member["roles"]}
    value = _union([role for role in guild["roles"] if role["id"] in {everyone, *roles}])
    if Permissions(value).administrator:
        return Permissions.all()
    for targets in ({everyone}, roles, {user_id}):
        overwrites = [o for o in channel.get("permission_overwrites", ()) if o["id"] in targets]
        value = value & ~_union(overwrites, "deny") | _union(overwrites, "allow")
    return Permissions(value)


def _union(holders: list[Json], field: str = "permissions") -> int:
    value = 0
    for holder in holders:
        value |= int(holder[field])
    return value
