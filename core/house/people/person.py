"""A person on one server: their chips, and the limits that they are under."""

from dataclasses import dataclass, replace
from hashlib import sha256
from typing import NamedTuple

from core.house.place import Place, Server, TableRef
from core.house.servers.calendar import DAY_SECONDS
from core.house.servers.config import Settings

MARKER_DAYS = 90
"""How long the hashed profile outlasts a wallet, unless a break or a ban lasts longer."""
_HOUR_SECONDS = 3600


def solo_table(server: Server, person: str) -> TableRef:
    """Its name is in keys that outlast a person who is forgotten, so it holds only a hash."""
    whose = sha256(f"{server}:{person}".encode()).hexdigest()[:24]
    return TableRef(Place(server, ""), f"solo:{whose}")


@dataclass(frozen=True, slots=True)
class Profile:
    """Stored under a hash of the person's id, since it must outlast being forgotten."""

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

    def on(self, day: int) -> "Profile":
        return self if day <= self.day else replace(self, day=day, rounds=0, gifts=0)

    def marker_seconds(self, now: float) -> float | None:
        """How long to keep it for someone who has no wallet. None is for good."""
        return None if self.is_banned else max(MARKER_DAYS * DAY_SECONDS, self.break_until - now)

    def given_lately(self, now: float) -> int:
        return sum(chips for at, chips in self.given if at > now - DAY_SECONDS)

    def after_giving(self, chips: int, now: float) -> "Profile":
        given = [gift for gift in self.given if gift[0] > now - DAY_SECONDS]
        if given and given[-1][0] // _HOUR_SECONDS == now // _HOUR_SECONDS:
            chips += given.pop()[1]
        return replace(self, given=(*given, (now, chips)))


class Person(NamedTuple):
    id: str
    wallet: int | None
    """None until chips first move."""
    staked: int
    profile: Profile

    def funds(self, settings: Settings) -> int:
        if self.wallet is not None:
            return self.wallet
        left_with = self.profile.left_with
        starting = settings.starting_chips
        return starting if left_with is None else min(starting, left_with)

    def keep_seconds(self, now: float) -> float | None:
        return self.profile.marker_seconds(now) if self.wallet is None else None
