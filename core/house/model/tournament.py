"""A tournament's stored state, and the facts derived from it. This is a stored format."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from core.game.heat import Heat
from core.game.rules import Rules
from core.house.model.champions import FEWEST_FOR_PRIZES
from core.house.model.config import amended
from core.house.model.place import Place, TableRef, Timer
from core.house.model.series import CANCELLED_BEFORE_PAUSE, PauseReason, Series
from core.house.model.timers import TOURNAMENT_KIND, TOURNAMENT_MESSAGE

STACK = 1000
MIN_BET, MAX_BET = 10, 500
FINAL_SEATS = 7
MOST_ENTRANTS = 500
MOST_NAMED = 20
"""The most entrants that a tournament's message names. With more, its edits are throttled."""
QUALIFIER_SECONDS_A_HAND = 60
SHORTEST_QUALIFIER_SECONDS = 600
LONG_QUALIFIER_SECONDS = 1800
"""The length above which a qualifier is taken to be played in passing, and not in one sitting."""
INTERVAL_SECONDS = 120
REMINDER_SECONDS = 300
"""How long before the start the entrants are reminded."""
_REMINDED_NOTICE_SECONDS = 1800
"""A tournament has a reminder if it was opened more than this long before its start."""
RECENTLY_ENDED_SECONDS = 120
"""How long after a tournament's end an entrant's typed bet is taken as meant for it."""
ENDING_SECONDS = 3600
"""How long an ending that does not reach the channel is tried again."""

Phase = Literal["entries", "qualifier", "counting", "interval", "seating", "final", "over"]
"""A tournament's phases, in order.

In `counting`, the qualifier's unfinished hands are stood. `interval` is the wait before the final.
In `seating`, the final waits for the channel's table.
"""

Ending = Literal[
    "won", "cancelled", "too few", "no-shows", "unplayed", "closed", "unseen", "reset", "missed"
]
"""How a tournament ended. Every ending but "won" refunds all buy-ins."""


def pool_account(place: Place) -> TableRef:
    """Return the account in which the books keep a tournament's buy-ins, like a table's stakes."""
    return TableRef(place, TOURNAMENT_KIND)


def ping_occasion(reason: str, batch: int) -> str:
    """Return the name under which one post of a tournament's pings is recorded."""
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
    window: int = 0
    """The seconds that an admin has allowed for the qualifier, or 0 for the usual."""

    @property
    def qualifier_seconds(self) -> int:
        return self.window or max(SHORTEST_QUALIFIER_SECONDS, self.hands * QUALIFIER_SECONDS_A_HAND)

    @property
    def has_long_qualifier(self) -> bool:
        return self.qualifier_seconds > LONG_QUALIFIER_SECONDS


@dataclass(frozen=True, slots=True)
class PausedSeries:
    """All that is needed to open a series' next tournament."""

    place: Place
    terms: TournamentTerms
    series: Series
    language: str

    @property
    def reason(self) -> PauseReason:
        is_unwanted = self.series.cancelled_in_a_row >= CANCELLED_BEFORE_PAUSE
        return "cancellations" if is_unwanted else "play not allowed"


@dataclass(frozen=True, slots=True)
class QualifierResult:
    """The result of an entrant's run, which is their hands in the qualifier."""

    stack: int
    """The entrant's last stack, less the minimum bet for each unplayed hand."""
    hands: int
    ended_at: float | None
    """When the entrant finished, or None if the deadline cut the run short."""


@dataclass(frozen=True, slots=True)
class Standing:
    """A finalist's position in the final."""

    person: str
    stack: int
    lasted: int | None = None
    """How many hands the finalist lasted, or None if the finalist is still in."""
    qualifier_place: int | None = None
    """The finalist's place in the qualifier, only if they went out of the final without playing."""

    @property
    def merit(self) -> tuple[float, int]:
        """The key to rank by, highest first: the hands lasted, and then the stack.

        A stack that only automatic hands have made says nothing, so the qualifier decides instead.
        """
        lasted = math.inf if self.lasted is None else self.lasted
        return lasted, -self.qualifier_place if self.qualifier_place else self.stack


@dataclass(frozen=True, slots=True)
class Tournament:
    id: str
    place: Place
    terms: TournamentTerms
    rules: Rules
    deadline: float
    """When the present phase ends, if the phase has a time limit."""
    seen_at: float
    """When a process last checked the tournament's clock. An outage is measured from then."""
    phase: Phase = "entries"
    entrants: tuple[str, ...] = ()
    """Everyone who has entered, in order of entry. The list is fixed once entries close."""
    withdrawn: tuple[str, ...] = ()
    """The entrants who gave up between the start and the final."""
    runs: Mapping[str, QualifierResult] = field(default_factory=dict)
    """The qualifier's result for each entrant who has finished, in order of finishing."""
    finalists: tuple[str, ...] = ()
    """Everyone who was called to the final, with replacements after those whom they replace."""
    ready: tuple[str, ...] = ()
    """The finalists who have pressed Play for the final."""
    standings: tuple[Standing, ...] = ()
    """The standings of the final, best first."""
    hands_played: int = 0
    outcome: Ending | None = None
    prizes: Mapping[str, int] = field(default_factory=dict)
    version: int = 1
    """A counter that rises with each change that the tournament's message shows."""
    pinged_for: str = ""
    """The last `ping_reason` for which everyone has been pinged."""
    revision: int = 0
    language: str = ""
    """The language of the request that opened the tournament."""
    no_shows: tuple[str, ...] = ()
    """The entrants who never pressed Play, bet or moved. They are out, and have been refunded."""
    series: Series | None = None
    """The schedule of the series that the tournament belongs to, if any."""
    announced_start: float | None = None
    """When the tournament was to start, before any outage put that off. Format 2 has none."""
    opened_at: float | None = None
    """When the tournament began to take entries. One from format 2 has no time, or reminder."""
    reminded: int | None = None
    """How many of the first entrants the reminder is for, or None before the reminder."""
    started_at: float = 0
    """When the entries closed, or 0 until then."""
    players: tuple[str, ...] | None = None
    """Those who played a hand and are not banned, or None until the tournament is won."""

    @property
    def timer(self) -> Timer:
        return Timer(self.place, TOURNAMENT_KIND)

    @property
    def message_timer(self) -> Timer:
        return Timer(self.place, TOURNAMENT_MESSAGE)

    @property
    def table(self) -> TableRef:
        """The channel's table, at which the final is played."""
        return TableRef(self.place)

    @property
    def mark(self) -> str:
        """A token for compare-and-swap, unique to this tournament and this revision."""
        return f"{self.id}:{self.revision}"

    @property
    def participants(self) -> list[str]:
        """The entrants who count towards the pool and the prize places, in order of entry."""
        no_shows = set(self.no_shows)
        return [each for each in self.entrants if each not in no_shows]

    @property
    def player_count(self) -> int:
        """How many people have played or, until the tournament is won, still might."""
        return len(self.participants if self.players is None else self.players)

    @property
    def house_prize(self) -> int:
        """What the house adds to the pool. In a series, that takes enough players."""
        is_withheld = self.series and self.player_count < FEWEST_FOR_PRIZES
        return 0 if is_withheld else self.terms.prize

    @property
    def cancelled_in_a_row(self) -> int:
        """How many of the series' tournaments were cancelled in a row, up to this finished one.

        A reset says nothing of whether people want the series, so it is not counted.
        """
        if self.series is None or self.outcome == "won":
            return 0
        return self.series.cancelled_in_a_row + (self.outcome != "reset")

    @property
    def pauses_series(self) -> bool:
        return self.cancelled_in_a_row >= CANCELLED_BEFORE_PAUSE

    @property
    def pool(self) -> int:
        return self.house_prize + self.terms.buy_in * len(self.participants)

    @property
    def stakes(self) -> dict[str, int]:
        """The buy-in that the books should hold for each entrant."""
        is_held = self.terms.buy_in and self.phase != "over"
        return dict.fromkeys(self.participants, self.terms.buy_in) if is_held else {}

    @property
    def has_qualifier(self) -> bool:
        return len(self.entrants) > FINAL_SEATS

    @property
    def contenders(self) -> list[str]:
        """The people who are still in the tournament, not counting eliminations in the final."""
        out = {*self.withdrawn, *self.no_shows}
        return [each for each in self.finalists or self.entrants if each not in out]

    @property
    def unfinished(self) -> list[str]:
        """The contenders who have no result in the qualifier yet."""
        return [each for each in self.contenders if each not in self.runs]

    @property
    def qualified(self) -> list[str]:
        """Those who played in the qualifier and have not withdrawn, largest stack first.

        The earlier finisher wins a tie.
        """
        runs = self.runs
        played = [each for each, run in runs.items() if run.hands and each not in self.withdrawn]
        return sorted(played, key=lambda each: (-runs[each].stack, runs[each].ended_at or math.inf))

    @property
    def reserves(self) -> list[str]:
        """Those who would replace a finalist who dropped out at present, the next one first."""
        if self.phase not in ("interval", "seating"):
            return []
        return [each for each in self.qualified if each not in self.finalists]

    @property
    def replacements(self) -> list[str]:
        """The reserves for whom the final has a free seat."""
        return self.reserves[: FINAL_SEATS - len(self.contenders)]

    @property
    def reminder_at(self) -> float:
        """When the reminder is due, or infinity if none is to come."""
        if self.phase != "entries" or self.reminded is not None or self.opened_at is None:
            return math.inf
        notice = (self.announced_start or self.deadline) - self.opened_at
        return self.deadline - REMINDER_SECONDS if notice > _REMINDED_NOTICE_SECONDS else math.inf

    @property
    def ping_reason(self) -> str:
        """What people are pinged for at present: "reminder", "qualifier", "final" or nothing."""
        if self.phase == "entries":
            return "" if self.reminded is None else "reminder"
        if self.phase in ("interval", "seating", "final"):
            return "final"
        return "qualifier" if self.phase == "qualifier" else ""

    @property
    def to_ping(self) -> list[tuple[str, ...]]:
        """The groups that the `ping_reason` concerns, including those who have withdrawn since.

        Each replacement of a finalist is a group, since the other finalists have had their ping.
        """
        match self.ping_reason:
            case "reminder":
                return [self.entrants[: self.reminded]]
            case "qualifier":
                return [self.entrants]
            case "final":
                first, replacements = self.finalists[:FINAL_SEATS], self.finalists[FINAL_SEATS:]
                return [first, *((each,) for each in replacements)]
        return []

    @property
    def awaits_pings(self) -> bool:
        """True until the people who must now play have been pinged."""
        return self.ping_reason not in ("", "reminder", self.pinged_for)

    @property
    def is_crowded(self) -> bool:
        """True if so many people change the tournament that not every change is worth an edit."""
        return len(self.entrants) > MOST_NAMED and self.phase != "final"

    def is_qualifying(self, person: str) -> bool:
        """True if the person may play a hand of the qualifier at present."""
        return self.phase == "qualifier" and person in self.unfinished

    def is_done_with(self, entrant: str, now: float) -> bool:
        """True if a tournament with a long qualifier expects no more bets from the entrant."""
        if not (self.terms.has_long_qualifier and self.has_qualifier):
            return False
        if self.phase == "qualifier" and (run := self.runs.get(entrant)):
            return (run.ended_at or 0) + RECENTLY_ENDED_SECONDS <= now
        is_left_out = self.phase == "final" and entrant not in self.finalists
        return is_left_out or entrant in self.withdrawn

    def is_in(self, place: Place) -> bool:
        """True if the tournament is held in that channel or thread."""
        return self.place.channel == place.channel

    def is_called(self, person: str) -> bool:
        """True if the person is a finalist whose final has yet to begin."""
        return self.phase in ("interval", "seating") and person in self.contenders

    def qualifier_table(self, entrant: str) -> TableRef:
        slot = f"qualifier:{self.id}:{self.entrants.index(entrant)}"
        return TableRef(Place(self.place.server), slot)

    def heat(self, players: list[str]) -> Heat:
        """Return a heat of this tournament for those players.

        Without a qualifier nobody has shown that they are present, so the heat awaits each player
        who has not pressed Play.
        """
        awaited = [] if self.has_qualifier else [each for each in players if each not in self.ready]
        return Heat(self.id, players, self.terms.hands, STACK, awaited=awaited)
