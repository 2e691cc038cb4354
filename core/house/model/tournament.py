"""A tournament as it is stored, and what follows from it. This is a stored format."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from core.game.heat import Heat
from core.game.rules import Rules
from core.house.model.config import amended
from core.house.model.place import Place, TableRef, Timer
from core.house.model.timers import TOURNAMENT_KIND, TOURNAMENT_MESSAGE

STACK = 1000
MIN_BET, MAX_BET = 10, 500
FINAL_SEATS = 7
MOST_ENTRANTS = 500
MOST_NAMED = 20
"""A tournament's message names this many entrants. With more, its edits are spaced out."""
AFTERMATH_SECONDS = 120
"""For this long after the end, an entrant's typed bet may still be meant for the tournament."""

Phase = Literal["entries", "qualifier", "counting", "interval", "seating", "final", "over"]
"""In `counting`, hands left open are stood. In `seating`, the final waits for its table."""

Ending = Literal["won", "cancelled", "too few", "no-shows", "unplayed", "closed", "unseen"]
"""All but the first give every buy-in back."""


def pool_account(place: Place) -> TableRef:
    """Where the books keep a tournament's buy-ins, in the same way as the stakes at a table."""
    return TableRef(place, TOURNAMENT_KIND)


def ping_occasion(reason: str, batch: int) -> str:
    """The name under which one post of a tournament's pings is recorded."""
    return f"{reason}-{batch}"


def heat_rules(rules: Rules) -> Rules:
    fixed = {"side_bets": (), "hints": False, "seats": FINAL_SEATS, "pace": "turns"}
    return amended(rules, fixed | {"min_bet": MIN_BET, "max_bet": MAX_BET})


@dataclass(frozen=True, slots=True)
class TournamentTerms:
    hands: int
    buy_in: int
    prize: int
    """What the house adds to the pool."""


@dataclass(frozen=True, slots=True)
class QualifierResult:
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
class Tournament:
    id: str
    place: Place
    terms: TournamentTerms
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
    runs: Mapping[str, QualifierResult] = field(default_factory=dict)
    """In the order in which they ended."""
    finalists: tuple[str, ...] = ()
    ready: tuple[str, ...] = ()
    """The finalists who have pressed Play for the final."""
    standings: tuple[Standing, ...] = ()
    """The final's, best first."""
    hands_played: int = 0
    outcome: Ending | None = None
    prizes: Mapping[str, int] = field(default_factory=dict)
    version: int = 1
    """Rises with each change that its message shows."""
    pinged_for: str = ""
    """The last `ping_reason` for which everyone has been pinged."""
    revision: int = 0
    language: str = ""
    """That of the request which opened it."""
    no_shows: tuple[str, ...] = ()
    """The entrants who never pressed Play, bet or moved. They are out, and have been refunded."""

    @property
    def timer(self) -> Timer:
        return Timer(self.place, TOURNAMENT_KIND)

    @property
    def message_timer(self) -> Timer:
        return Timer(self.place, TOURNAMENT_MESSAGE)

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
    def ping_reason(self) -> str:
        """What people are pinged for in this phase: "qualifier", "final" or nothing."""
        if self.phase in ("interval", "seating", "final"):
            return "final"
        return "qualifier" if self.phase == "qualifier" else ""

    @property
    def to_ping(self) -> tuple[str, ...]:
        """Everyone whom the `ping_reason` concerns, including those who have withdrawn since."""
        return {"qualifier": self.entrants, "final": self.finalists}.get(self.ping_reason, ())

    @property
    def awaits_pings(self) -> bool:
        """True until the people who must now play have been pinged."""
        return bool(self.ping_reason) and self.pinged_for != self.ping_reason

    @property
    def is_crowded(self) -> bool:
        """True if so many people change the tournament that not every change is worth an edit."""
        return len(self.entrants) > MOST_NAMED and self.phase != "final"

    def is_qualifying(self, person: str) -> bool:
        """Whether the person may play a qualifier's hand now."""
        return self.phase == "qualifier" and person in self.unfinished

    def is_seating(self, person: str, place: Place) -> bool:
        """Whether the person's final is waiting for the table in that channel."""
        is_here = self.place.channel == place.channel
        return self.phase == "seating" and is_here and person in self.contenders

    def qualifier_table(self, entrant: str) -> TableRef:
        slot = f"qualifier:{self.id}:{self.entrants.index(entrant)}"
        return TableRef(Place(self.place.server), slot)

    def heat(self, players: list[str]) -> Heat:
        """Where no qualifier has shown who is there, the final awaits those who are not ready."""
        awaited = [] if self.has_qualifier else [each for each in players if each not in self.ready]
        return Heat(self.id, players, self.terms.hands, STACK, awaited=awaited)
