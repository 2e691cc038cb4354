"""The events that `Table.apply` returns: the source of chip movements, history and statistics."""

from dataclasses import dataclass
from typing import Literal

from core.game.bets import Bet
from core.game.log import Settled
from core.game.moves import Move, Situation
from core.game.records import RetiredShoe, RoundRecord
from core.game.shoe import ShoeView

Dismissal = Literal[
    "missed rounds", "idle", "gave way", "fewer seats", "wait ran out", "list closed"
]
"""Why a player lost a seat or, for the last two, a place on the waiting list."""


@dataclass(slots=True)
class Seated:
    player: str


@dataclass(slots=True)
class Dismissed:
    """A player lost their seat without asking to leave, or their place on the waiting list."""

    player: str
    why: Dismissal


@dataclass(slots=True)
class BetPlaced:
    player: str
    bet: Bet
    was_cut: bool
    """True if a request such as "all", "half" or a share was capped at the table's maximum."""
    missed_deal: bool
    """True if the bet came too late for a deal, and is kept for the next round."""


@dataclass(slots=True)
class BetReturned:
    player: str
    bet: Bet


@dataclass(slots=True)
class Raised:
    """A player put more chips on the table, to double, split or insure."""

    player: str
    move: Move
    stake: int


@dataclass(slots=True)
class Paid:
    """One of a player's wagers was settled. A lost wager is reported too, with a payout of 0."""

    player: str
    settled: Settled


@dataclass(slots=True)
class HintTaken:
    situation: Situation


@dataclass(slots=True)
class RoundEnded:
    record: RoundRecord
    players: list[str]
    """The ids of the round's players, in seat order."""
    shoe_at_deal: ShoeView


@dataclass(slots=True)
class ShoeRetired:
    shoe: RetiredShoe


Event = (
    Seated
    | Dismissed
    | BetPlaced
    | BetReturned
    | Raised
    | Paid
    | HintTaken
    | RoundEnded
    | ShoeRetired
)
