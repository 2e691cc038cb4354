"""A person on one server: their chips, and the limits that they are under."""

import math
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import NamedTuple

from core.house.model.calendar import DAY_SECONDS, HOUR_SECONDS
from core.house.model.config import ServerSettings
from core.house.model.place import Place, Server, TableRef

MARKER_DAYS = 90
"""How long the hashed profile outlasts a wallet, unless a break or a ban lasts longer."""


def pseudonym(server: Server, person: str) -> str:
    """A hash that stands for a person in the name of a table or a job, which a key may outlast."""
    return sha256(f"{server}:{person}".encode()).hexdigest()[:24]


def personal_table(server: Server, kind: str, person: str) -> TableRef:
    """A person's own private table of that kind."""
    return TableRef(Place(server), f"{kind}:{pseudonym(server, person)}")


class Erased(NamedTuple):
    """A person who is being taken out of the records of others."""

    id: str
    is_still_admin: bool
    """Someone who still runs the house stays named beside what they did as an admin."""


@dataclass(frozen=True, slots=True)
class Profile:
    """A person's limits and cooldowns. It is stored under a hash of the person's id."""

    revision: int = 0
    daily_at: float | None = None
    break_until: float = 0
    day: int = 0
    """The day that `rounds` and `gifts` count."""
    rounds: int = 0
    gifts: int = 0
    phrase_hash: str = ""
    left_with: int | None = None
    """The chips held when forgotten, which cap the next wallet's."""
    streak: int = 0
    """The unbroken days with a daily before that of the last."""
    bailout_at: float | None = None
    given: tuple[tuple[float, int], ...] = ()
    """The last day's gifts to others, hour by hour: the time of the latest, and the chips."""
    shared_at: float | None = None
    is_banned: bool = False
    """Stays true after a ban has run out, so ask `is_banned_at`."""
    ban_ends_at: float | None = None
    """None for a ban with no end."""

    @property
    def banned_until(self) -> float:
        """Infinity for a ban with no end, and 0 for no ban."""
        return (self.ban_ends_at or math.inf) if self.is_banned else 0

    def is_banned_at(self, now: float) -> bool:
        return self.banned_until > now

    def with_ban(self, until: float) -> "Profile":
        """`until` is as `banned_until` gives it."""
        ends_at = until if 0 < until < math.inf else None
        return replace(self, is_banned=until > 0, ban_ends_at=ends_at)

    def is_barred_at(self, now: float) -> bool:
        """True during a ban or a break."""
        return self.is_banned_at(now) or self.break_until > now

    def after_erasure(self, left_with: int) -> "Profile":
        """The marker that outlasts `me forget`. A field that is not named here is erased.

        These fields stay so that being forgotten is no way around a limit, a break or a ban.
        """
        return Profile(
            revision=self.revision,
            left_with=left_with,
            daily_at=self.daily_at,
            streak=self.streak,
            bailout_at=self.bailout_at,
            day=self.day,
            rounds=self.rounds,
            gifts=self.gifts,
            given=self.given,
            shared_at=self.shared_at,
            break_until=self.break_until,
            is_banned=self.is_banned,
            ban_ends_at=self.ban_ends_at,
        )

    def on(self, day: int) -> "Profile":
        return self if day <= self.day else replace(self, day=day, rounds=0, gifts=0)

    def marker_seconds(self, now: float) -> float | None:
        """How long to keep it for someone who has no wallet. None is for good."""
        seconds = max(MARKER_DAYS * DAY_SECONDS, self.break_until - now, self.banned_until - now)
        return seconds if seconds < math.inf else None

    def given_lately(self, now: float) -> int:
        return sum(chips for at, chips in self.given if at > now - DAY_SECONDS)

    def after_giving(self, chips: int, now: float) -> "Profile":
        given = [gift for gift in self.given if gift[0] > now - DAY_SECONDS]
        if given and given[-1][0] // HOUR_SECONDS == now // HOUR_SECONDS:
            chips += given.pop()[1]
        return replace(self, given=(*given, (now, chips)))


class Person(NamedTuple):
    id: str
    wallet: int | None
    """None until chips first move."""
    staked: int
    profile: Profile

    @property
    def is_forgotten(self) -> bool:
        """True from `me forget` until their own play opens a new wallet, or the marker expires."""
        return self.wallet is None and self.profile.left_with is not None

    def funds(self, settings: ServerSettings) -> int:
        if self.wallet is not None:
            return self.wallet
        left_with = self.profile.left_with
        starting = settings.starting_chips
        return starting if left_with is None else min(starting, left_with)

    def keep_seconds(self, now: float) -> float | None:
        return self.profile.marker_seconds(now) if self.wallet is None else None
