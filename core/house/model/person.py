"""A person on one server: their chips, and the limits that they are under."""

import math
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import NamedTuple

from core.game.games import GameName
from core.house.model.calendar import DAY_SECONDS, HOUR_SECONDS
from core.house.model.config import ServerSettings
from core.house.model.place import Place, Server, TableRef
from core.house.model.revised import Revised
from core.house.model.shop import WornTitle

MARKER_DAYS = 90
"""How long a profile with no wallet is kept. `Profile.marker_seconds` has the exceptions."""

Outgoings = tuple[tuple[float, int], ...]
"""The last 24 hours' payments, summed by hour, as (time of the latest, chips)."""


def pseudonym(server: Server, person: str) -> str:
    """Return a hash of a person's id, for a table's or a job's name, which may outlast erasure."""
    return sha256(f"{server}:{person}".encode()).hexdigest()[:24]


def personal_table(server: Server, kind: str, person: str) -> TableRef:
    """Return the reference to a person's own private table of that kind."""
    return TableRef(Place(server), f"{kind}:{pseudonym(server, person)}")


class Erased(NamedTuple):
    """A person who is being taken out of the records of others."""

    id: str
    is_still_admin: bool
    """True if the person is still an admin or a manager, and so stays named for their acts."""


@dataclass(frozen=True, slots=True)
class Profile(Revised):
    """A person's limits and cooldowns. It is stored under a hash of the person's id."""

    daily_at: float | None = None
    break_until: float = 0
    day: int = 0
    """The day that `rounds` and `gifts` count."""
    rounds: int = 0
    gifts: int = 0
    phrase_hash: str = ""
    left_with: int | None = None
    """The chips that the person had when erased, if ever. They cap the next starting chips."""
    streak: int = 0
    """The number of consecutive days with a daily before the day of the latest daily."""
    bailout_at: float | None = None
    given: Outgoings = ()
    """The person's recent gifts to others."""
    spent: Outgoings = ()
    """The person's recent purchases."""
    shared_at: float | None = None
    is_banned: bool = False
    """True if a ban was set and not lifted, even if it has run out. Use `is_banned_at`."""
    ban_ends_at: float | None = None
    """When the ban ends, or None if the ban has no end or there is no ban."""
    solo_game: GameName | None = None
    """The game that the person has chosen for solo play. With none, it is the channel's."""
    worn: WornTitle | None = None
    """The title that the person last put on, even if it has ended. Use `worn_at`."""

    @property
    def banned_until(self) -> float:
        """When the ban ends: infinity for a ban with no end, and 0 for no ban."""
        return (self.ban_ends_at or math.inf) if self.is_banned else 0

    def is_banned_at(self, now: float) -> bool:
        return self.banned_until > now

    def with_ban(self, until: float) -> "Profile":
        """Return the profile banned until that time. Infinity is for good, and 0 lifts a ban."""
        ends_at = until if 0 < until < math.inf else None
        return replace(self, is_banned=until > 0, ban_ends_at=ends_at)

    def is_barred_at(self, now: float) -> bool:
        """True during a ban or a break."""
        return self.is_banned_at(now) or self.break_until > now

    def worn_at(self, now: float) -> WornTitle | None:
        return self.worn if self.worn and self.worn.is_shown_at(now) else None

    def after_erasure(self, left_with: int) -> "Profile":
        """Return the marker: the part of the profile that outlasts `me forget`.

        The fields named here stay, so that being forgotten is no way around a limit, a break or a
        ban. Every other field is erased.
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
            spent=self.spent,
            shared_at=self.shared_at,
            break_until=self.break_until,
            is_banned=self.is_banned,
            ban_ends_at=self.ban_ends_at,
        )

    def on(self, day: int) -> "Profile":
        """Return the profile for that day, with `rounds` and `gifts` at 0 if the day is new."""
        return self if day <= self.day else replace(self, day=day, rounds=0, gifts=0)

    def marker_seconds(self, now: float) -> float | None:
        """Return the profile's TTL while its person has no wallet. None means no expiry.

        A worn title keeps a profile for good, unless the profile holds what an erasure has left.
        """
        if self.worn and self.left_with is None:
            return None
        seconds = max(MARKER_DAYS * DAY_SECONDS, self.break_until - now, self.banned_until - now)
        return seconds if seconds < math.inf else None

    def paid_out_lately(self, now: float) -> int:
        """Return the chips that the person has given away or spent in the last 24 hours."""
        return sum(chips for at, chips in self.given + self.spent if at > now - DAY_SECONDS)

    def after_giving(self, chips: int, now: float) -> "Profile":
        return replace(self, given=_with_payment(self.given, chips, now))

    def after_spending(self, chips: int, now: float) -> "Profile":
        return replace(self, spent=_with_payment(self.spent, chips, now))

    def after_refund(self, chips: int) -> "Profile":
        """Return the profile with that many chips taken off the latest purchases."""
        spent = list(self.spent)
        while spent and chips > 0:
            at, paid = spent.pop()
            if paid > chips:
                spent.append((at, paid - chips))
            chips -= paid
        return replace(self, spent=tuple(spent))


def _with_payment(outgoings: Outgoings, chips: int, now: float) -> Outgoings:
    recent = [each for each in outgoings if each[0] > now - DAY_SECONDS]
    if recent and recent[-1][0] // HOUR_SECONDS == now // HOUR_SECONDS:
        chips += recent.pop()[1]
    return (*recent, (now, chips))


class Person(NamedTuple):
    id: str
    wallet: int | None
    """The person's free chips, or None if the person has no wallet."""
    staked: int
    profile: Profile

    @property
    def is_forgotten(self) -> bool:
        """True after `me forget` until the marker expires, unless the person has come back.

        A wallet or a worn title shows a return, since only the person's own act leads to either.
        """
        return self.wallet is None and self.profile.left_with is not None and not self.profile.worn

    @property
    def is_new(self) -> bool:
        """True until the person's own play, or a gift, has given them a wallet and a profile."""
        return self.wallet is None or not self.profile.revision

    def funds(self, settings: ServerSettings) -> int:
        """Return the person's free chips or, with no wallet, what a new wallet would hold."""
        if self.wallet is not None:
            return self.wallet
        left_with = self.profile.left_with
        starting = settings.starting_chips
        return starting if left_with is None else min(starting, left_with)

    def keep_seconds(self, now: float) -> float | None:
        """Return the TTL to save the person's profile with. None means no expiry."""
        return self.profile.marker_seconds(now) if self.wallet is None else None
