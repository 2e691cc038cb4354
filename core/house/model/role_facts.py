"""What a platform tells of a server's roles, and the policy on which of them Upcard may give."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from core.house.model.roles import Member, RoleProblem

Permissions = frozenset[str]
"""Permissions by name, such as "manage_roles"."""

_TO_GIVE_ROLES = frozenset({"administrator", "manage_roles"})
_MODERATION = frozenset(
    {
        "administrator",
        "kick_members",
        "ban_members",
        "moderate_members",
        "mute_members",
        "deafen_members",
        "move_members",
        "mention_everyone",
    }
)


class Role(NamedTuple):
    rank: int
    """The role's place in the server's order. A member can give only roles below their highest."""
    permissions: Permissions = frozenset()
    is_managed: bool = False
    """True if the role belongs to a bot, an integration or a subscription."""


class Overwrite(NamedTuple):
    """The permissions that one channel adds to a role's, and takes from them."""

    allowed: Permissions = frozenset()
    denied: Permissions = frozenset()


@dataclass(frozen=True)
class RoleFacts:
    """A server's roles, as they were when the platform was asked."""

    roles: Mapping[str, Role]
    everyone: str
    """The id of the role that every member has. It ranks lowest."""
    owner: str
    bot_roles: Collection[str]
    overwrites: Mapping[str, Mapping[str, Overwrite]]
    """By channel, and then by role. Discord leaves out the channels that the bot cannot view."""

    def problem_listing(
        self, role: str, manager_roles: Collection[str], admin: Member | None
    ) -> RoleProblem | None:
        """Return why that admin may not have Upcard give the role, or None if the admin may."""
        if problem := self._problem_for_anyone(role):
            return problem
        if not admin or (admin.id != self.owner and self._problem_for(admin.roles, role)):
            return "beyond the admin"
        return self.problem_giving(role, manager_roles)

    def problem_giving(self, role: str, manager_roles: Collection[str]) -> RoleProblem | None:
        """Return why the role is unsafe to give or out of the bot's reach, or else None."""
        if problem := self._problem_for_anyone(role):
            return problem
        if role in manager_roles:
            return "managers"
        if _has_power(self.roles[role].permissions - self.roles[self.everyone].permissions):
            return "powerful"
        if self.channels_empowering(role):
            return "powerful in a channel"
        return self._problem_for(self.bot_roles, role)

    def problem_taking(self, role: str) -> RoleProblem | None:
        """Return why the bot cannot remove the role, or None. An unsafe role can be removed."""
        return self._problem_for_anyone(role) or self._problem_for(self.bot_roles, role)

    def channels_empowering(self, role: str) -> Sequence[str]:
        """Return the channels whose overwrites give the role a power that others lack there."""
        usual, channels = self.roles[self.everyone].permissions, []
        for channel, by_role in self.overwrites.items():
            own, common = (by_role.get(each, Overwrite()) for each in (role, self.everyone))
            if _has_power(own.allowed - ((usual - common.denied) | common.allowed)):
                channels.append(channel)
        return channels

    def _problem_for_anyone(self, role: str) -> RoleProblem | None:
        if role not in self.roles:
            return "gone"
        if role == self.everyone:
            return "everyone"
        return "managed" if self.roles[role].is_managed else None

    def _problem_for(self, giver_roles: Iterable[str], role: str) -> RoleProblem | None:
        """Return why a member who has those roles could not give the role by hand, or None."""
        held = [self.roles[each] for each in (self.everyone, *giver_roles) if each in self.roles]
        if not any(each.permissions & _TO_GIVE_ROLES for each in held):
            return "no permission"
        return None if max(each.rank for each in held) > self.roles[role].rank else "too high"


def _has_power(permissions: Permissions) -> bool:
    return any(name in _MODERATION or name.startswith("manage_") for name in permissions)
