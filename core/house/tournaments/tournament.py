"""A tournament as it is stored, and what follows from it. This is a stored format."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from core.game.heat import Heat
from core.game.rules import Rules
from core.house.place import Place, TableRef
from core.house.servers.config import amended

TOURNAMENT = "tournament"
STACK = 1000
MIN_BET, MAX_BET = 10, 500
FINAL_SEATS = 7
MOST_ENTRANTS = 500

Phase = Literal["entries", "qualifier", "counting", "interval", "seating", "final", "over"]
"""In `counting`, hands left open are stood. In `seating`, the final waits for its table."""

Outcome = Literal["won", "cancelled", "too few", "no-shows", "unplayed", "closed", "unseen"]
"""All but the first give every buy-in back."""


def tournament_ref(place: Place) -> TableRef:
    """Its buy-ins are staked, and its timer is set, as if it were a table."""
    return TableRef(place, TOURNAMENT)


def heat_rules(rules: Rules) -> Rules:
    fixed = {"side_bets": (), "hints": False, "seats": FINAL_SEATS, "pace": "turns"}
    return amended(rules, fixed | {"min_bet": MIN_BET, "max_bet": MAX_BET})


@dataclass(frozen=True, slots=True)
class Terms:
    hands: int
    buy_in: int
    prize: int
    """What the house adds to the pool."""


@dataclass(frozen=True, slots=True)
class Run:
    """An entrant's part in the qualifier."""

    stack: int
    """Less the cost of any unplayed hands."""
    hands: int
    ended_at: float | None
    """None if the deadline cut it short."""


@dataclass(frozen=True, slots=True)
class Standing:
    person: str
    stack: int
    lasted: int | None = None
    """The hands that they lasted, if they are out."""

    @property
    def merit(self) -> tuple[float, int]:
        return math.inf if self.lasted is None else self.lasted, self.stack


@dataclass(frozen=True, slots=True)
class Shown:
    """What the channel has of it."""

    message_id: str = ""
    version: int = 0
    phase: Phase = "entries"
    at: float = 0
    call: str = ""
    """The `call` that the pings are for."""
    pinged: int = 0
    ping_ids: tuple[str, ...] = ()
    busy_until: float = 0
    """One process at a time works on the messages. What it sent may land until then."""
    tries: int = 0


@dataclass(frozen=True, slots=True)
class Tournament:
    id: str
    place: Place
    terms: Terms
    rules: Rules
    deadline: float
    """When the phase ends, if time ends it."""
    seen_at: float
    """When the bot last looked at the clock. An outage is measured from then."""
    phase: Phase = "entries"
    entrants: tuple[str, ...] = ()
    """In order of entry. From the start on it does not change."""
    withdrawn: tuple[str, ...] = ()
    """Those who gave up between the start and the final."""
    runs: Mapping[str, Run] = field(default_factory=dict)
    """In the order in which they ended."""
    finalists: tuple[str, ...] = ()
    ready: tuple[str, ...] = ()
    """The finalists who have pressed Play for the final."""
    standings: tuple[Standing, ...] = ()
    """The final's, best first."""
    hands_played: int = 0
    outcome: Outcome | None = None
    prizes: Mapping[str, int] = field(default_factory=dict)
    version: int = 1
    """Rises with each change that its message shows."""
    shown: Shown = Shown()
    revision: int = 0
    language: str = ""
    """That of the request which opened it."""
    no_shows: tuple[str, ...] = ()
    """The entrants who never pressed Play, bet or moved. They are out, and have been refunded."""

    @property
    def ref(self) -> TableRef:
        return tournament_ref(self.place)

    @property
    def table(self) -> TableRef:
        """Where its final is played."""
        return TableRef(self.place)

    @property
    def mark(self) -> str:
        """Differs after every commit, and from that of any other tournament."""
        return f"{self.id}:{self.revision}"

    @property
    def participants(self) -> list[str]:
        """The entrants who count towards the pool and the prize places, in order of entry."""
        no_shows = set(self.no_shows)
        return [each for each in self.entrants if each not in no_shows]

    @property
    def pool(self) -> int:
        return self.terms.prize + self.terms.buy_in * len(self.participants)

    @property
    def stakes(self) -> dict[str, int]:
        """What the books should have of each entrant."""
        is_held = self.terms.buy_in and self.phase != "over"
        return dict.fromkeys(self.participants, self.terms.buy_in) if is_held else {}

    @property
    def has_qualifier(self) -> bool:
        return len(self.entrants) > FINAL_SEATS

    @property
    def contenders(self) -> list[str]:
        """Those who are still in it, until the final's own table tells."""
        out = {*self.withdrawn, *self.no_shows}
        return [each for each in self.finalists or self.entrants if each not in out]

    @property
    def unfinished(self) -> list[str]:
        return [each for each in self.contenders if each not in self.runs]

    @property
    def qualified(self) -> list[str]:
        """Best first, all who played. The earlier finisher wins a tie."""
        runs = self.runs
        played = [each for each, run in runs.items() if run.hands and each not in self.withdrawn]
        return sorted(played, key=lambda each: (-runs[each].stack, runs[each].ended_at or math.inf))

    @property
    def call(self) -> str:
        """What people are being called to, if anything."""
        if self.phase in ("interval", "seating", "final"):
            return "final"
        return "qualifier" if self.phase == "qualifier" else ""

    @property
    def to_ping(self) -> tuple[str, ...]:
        called = {"qualifier": self.entrants, "final": self.finalists}.get(self.call, ())
        return called[self.shown.pinged if self.shown.call == self.call else 0 :]

    def is_qualifying(self, person: str) -> bool:
        """Whether the person may play a qualifier's hand now."""
        return self.phase == "qualifier" and person in self.unfinished

    def is_seating(self, person: str, place: Place) -> bool:
        """Whether the person's final is waiting for the table in that channel."""
        is_here = self.place.channel == place.channel
        return self.phase == "seating" and is_here and person in self.contenders

    def qualifier_table(self, entrant: str) -> TableRef:
        slot = f"qualifier:{self.id}:{self.entrants.index(entrant)}"
        return TableRef(Place(self.place.server, ""), slot)

    def heat(self, players: list[str]) -> Heat:
        """Where no qualifier has shown who is there, the final awaits those who are not ready."""
        awaited = [] if self.has_qualifier else [each for each in players if each not in self.ready]
        return Heat(self.id, players, self.terms.hands, STACK, awaited=awaited)
