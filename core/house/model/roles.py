"""The roles that Upcard gives, on a platform that has roles. This is a stored format."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

RoleProblem = Literal[
    "gone",
    "everyone",
    "managed",
    "managers",
    "powerful",
    "powerful in a channel",
    "beyond the admin",
    "no permission",
    "too high",
    "two-factor",
    "refused",
    "left",
    "taken away",
    "too late",
]
"""Why a role may not be listed, or could not be given or removed."""
UNFORESEEABLE: tuple[RoleProblem, ...] = "two-factor", "refused"
"""The problems that only a refused request reveals. Discord bans a bot that has too many."""
PERSONAL: tuple[RoleProblem, ...] = "left", "taken away", "too late"
"""The problems that concern one person, and say nothing of the role."""
_MOST_FAILURES = 50

GrantState = Literal["absent", "giving", "given", "taking", "by hand"]
"""Where a person's role came from. "giving" and "taking" are stored before the request is sent."""


class Member(NamedTuple):
    """A person who is in a server, as the platform tells."""

    id: str
    joined_at: float
    """When the person last joined the server. Whoever leaves loses every role."""
    roles: frozenset[str]


@dataclass(frozen=True, slots=True)
class Grant:
    """What Upcard has done about one role of one person."""

    role: str
    state: GrantState = "absent"
    joined_at: float = 0
    """The `Member.joined_at` of the membership that `state` is about."""
    in_doubt_until: float = 0
    """The time until which a request that was never confirmed may still take effect."""
    problem: RoleProblem | None = None
    """The lasting failure that the admin log has been told of."""
    is_taken_away: bool = False
    """True once the member was seen to have lost the role. `state` then outlasts a rejoin."""
    won_at: float = 0
    """For the champion's role, the time of the latest win that the grant is about."""

    def as_seen(self, member: Member | None, now: float) -> "Grant":
        """Return the grant, corrected by what the platform tells of the member after `now`."""
        state, has_role = self.state, member is not None and self.role in member.roles
        joined_at = member.joined_at if member else self.joined_at
        if joined_at != self.joined_at and state != "giving" and not self.is_taken_away:
            state = "absent"
        match state, has_role:
            case "absent", True:
                state = "by hand"
            case "giving", True:
                state = "given"
            case "taking", False:
                state = "absent"
            case "giving" | "taking", _ if now >= self.in_doubt_until:  # The request was lost.
                state = "given" if has_role else "absent"
        is_missing = not has_role if member else self.is_taken_away
        is_taken_away = is_missing and state in ("given", "by hand")
        return replace(self, state=state, joined_at=joined_at, is_taken_away=is_taken_away)

    def after_win(self, won_at: float) -> "Grant":
        """Return the grant of someone who last won the role then. A new win gives the role anew."""
        if won_at <= self.won_at:
            return self
        state = "absent" if self.is_taken_away else self.state
        return replace(self, state=state, is_taken_away=False, won_at=won_at)

    def must_wait(self, action: Literal["giving", "taking"], now: float) -> bool:
        """True while an unconfirmed request for the opposite could arrive late, and undo this."""
        return self.state != action and now < self.in_doubt_until

    def is_worth_keeping(self, now: float) -> bool:
        return self.state != "absent" or self.problem is not None or now < self.in_doubt_until


@dataclass(frozen=True, slots=True)
class GivenRoles:
    """The roles that Upcard has given to one person, or has tried to."""

    grants: tuple[Grant, ...] = ()


@dataclass(frozen=True, slots=True)
class RoleFailure:
    role: str
    problem: RoleProblem
    at: float


@dataclass(frozen=True, slots=True)
class FailingRoles:
    """The roles of a server that could not be sold, for causes that the admin log has been told."""

    failures: tuple[RoleFailure, ...] = ()

    def of(self, role: str) -> RoleFailure | None:
        return next((each for each in self.failures if each.role == role), None)

    def without(self, role: str) -> "FailingRoles":
        return FailingRoles(tuple(each for each in self.failures if each.role != role))

    def after(self, failure: RoleFailure) -> "FailingRoles":
        return FailingRoles((*self.without(failure.role).failures, failure)[-_MOST_FAILURES:])
