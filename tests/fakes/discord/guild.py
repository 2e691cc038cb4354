"""A server's roles and members: what its admins can do to them, and the routes that tell."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime

from discord import Permissions

from tests.fakes.discord.world import MAY_POST, Refusal

EVERYONE, BOT = "everyone", "Upcard"
"""The names of the role @everyone, and of both the bot and its own role."""
BOT_POSITION = 50
_LONG_AGO = datetime(2026, 1, 1, tzinfo=UTC).timestamp()


@dataclass
class Role:
    position: int = 1
    permissions: Permissions = field(default_factory=Permissions.none)
    is_managed: bool = False


class Guild:
    """Everything goes by name. Everyone is a member until they `leave`, and "you" are the owner.

    A moderator gives or takes a role by changing `held`.
    """

    def __init__(self, fake, name):
        self._fake, self.name = fake, name
        self.id = fake.directory.id("server", name)
        self.owner = "you"
        self.demands_two_factor = False
        """True if the server demands it for moderation, and the bot's owner lacks it."""
        self.roles = {
            EVERYONE: Role(0, Permissions(MAY_POST.value)),
            BOT: Role(BOT_POSITION, Permissions(MAY_POST.value), is_managed=True),
        }
        self.held = defaultdict(set, {BOT: {BOT}})  # person: names of roles
        self._joined_at = {}  # by person, and None for whoever has left
        self._overwrites = defaultdict(dict)  # by the channel's id, then by role

    def add_role(self, name, position=1, *, is_managed=False, **permissions):
        """Return the new role's id."""
        self.roles[name] = Role(position, Permissions(**permissions), is_managed)
        return self.role_id(name)

    def delete_role(self, name):
        del self.roles[name]
        for roles in self.held.values():
            roles.discard(name)

    def let_bot_manage_roles(self, may=True):
        self.roles[BOT].permissions.manage_roles = may

    def overwrite(self, channel, role, **permissions):
        """In the channel, allow the role each permission that is True, and deny the others."""
        self._overwrites[self._fake.channel(channel, self.name).id][role] = permissions

    def leave(self, person):
        self._joined_at[person] = None
        self.held[person].clear()

    def join(self, person):
        self._joined_at[person] = self._fake.clock()

    def holders(self, role):
        return {person for person, roles in self.held.items() if role in roles}

    def role_id(self, name):
        return self.id if name == EVERYONE else self._fake.directory.id("role", name, self.name)

    def permissions_of(self, person):
        roles = [self.roles[name] for name in (EVERYONE, *self.held[person]) if name in self.roles]
        permissions = Permissions.none()
        for role in roles:
            permissions |= role.permissions
        return Permissions.all() if permissions.administrator else permissions

    def payload(self):
        roles = [
            {
                "id": self.role_id(name),
                "name": name,
                "position": role.position,
                "permissions": str(role.permissions.value),
                "managed": role.is_managed,
            }
            for name, role in self.roles.items()
        ]
        owner = self._fake.directory.id("person", self.owner)
        return {"id": self.id, "owner_id": owner, "roles": roles}

    def channels_payload(self):
        """Discord lists no thread, and no channel that the bot cannot view."""
        return [
            channel.payload() | {"permission_overwrites": self._overwrites_payload(channel.id)}
            for channel in self._fake.channels.values()
            if channel.server == self.name and not (channel.parent_id or channel.is_deleted)
            if channel.permissions.view_channel
        ]

    def member_payload(self, person):
        joined_at = self._joined_at.get(person) or _LONG_AGO
        return {
            "user": self._fake.directory.user(person),
            "nick": self._fake.nicknames.get(person),
            "roles": [self.role_id(name) for name in self.held[person]],
            "joined_at": datetime.fromtimestamp(joined_at, UTC).isoformat(),
            "flags": 0,
        }

    def find_member(self, user_id):
        """Return the member's name, or refuse as Discord does."""
        if (person := self._fake.directory.names.get(user_id)) is None:
            raise Refusal(404, 10013, "Unknown User")
        if self._joined_at.get(person, _LONG_AGO) is None:
            raise Refusal(404, 10007, "Unknown Member")
        return person

    def find_role_in_reach(self, role_id):
        """Return the name of a role that the bot may give, or refuse as Discord does."""
        name = next((name for name in self.roles if self.role_id(name) == role_id), None)
        if name is None:
            raise Refusal(404, 10011, "Unknown Role")
        if name == EVERYONE:
            raise Refusal(400, 50028, "Invalid Role")
        is_below = self._rank(name) < max(map(self._rank, (EVERYONE, *self.held[BOT])))
        may_manage = self.permissions_of(BOT).manage_roles
        if self.roles[name].is_managed or not (is_below and may_manage):
            raise Refusal(403, 50013, "Missing Permissions")
        if self.demands_two_factor:
            raise Refusal(403, 60003, "Two factor is required for this operation")
        return name

    def _rank(self, name):
        return self.roles[name].position, -int(self.role_id(name))

    def _overwrites_payload(self, channel_id):
        def bits(permissions, wanted):
            names = [name for name, is_allowed in permissions.items() if is_allowed is wanted]
            return str(Permissions(**dict.fromkeys(names, True)).value)

        return [
            {"id": self.role_id(role), "type": 0}
            | {"allow": bits(permissions, True), "deny": bits(permissions, False)}
            for role, permissions in self._overwrites[channel_id].items()
        ]
