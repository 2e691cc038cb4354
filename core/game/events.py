"""What a table reports. Chip movements, history and statistics all follow from these."""

from dataclasses import dataclass

from core.game.bets import Bet
from core.game.choices import Move, Situation
from core.game.log import Settled
from core.game.records import RetiredShoe, RoundRecord
from core.game.shoe import ShoeView


@dataclass(slots=True)
class Seated:
    player: str


@dataclass(slots=True)
class BetPlaced:
    player: str
    bet: Bet
    was_cut: bool
    """The player asked for all or half, which came to more than the maximum."""
    missed_deal: bool
    """It is kept for the next round."""


@dataclass(slots=True)
class BetReturned:
    player: str
    bet: Bet


@dataclass(slots=True)
class Raised:
    """More chips went on the table, to double, split or insure."""

    player: str
    move: Move
    stake: int


@dataclass(slots=True)
class Paid:
    player: str
    settled: Settled


@dataclass(slots=True)
class HintTaken:
    situation: Situation


@dataclass(slots=True)
class RoundEnded:
    record: RoundRecord
    players: list[str]
    """In seat order."""
    shoe_at_deal: ShoeView


@dataclass(slots=True)
class ShoeRetired:
    shoe: RetiredShoe


Event = Seated | BetPlaced | BetReturned | Raised | Paid | HintTaken | RoundEnded | ShoeRetired
