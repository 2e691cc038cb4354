"""What can be asked of a table."""

from dataclasses import dataclass
from typing import NamedTuple

from core.game.bets import Amount, Amounts
from core.game.choices import Move
from core.game.rules import Rules


class Decision(NamedTuple):
    """Names one moment of choice, so that a button drawn for it can match no other."""

    table: str
    round: int
    step: int
    """0 is the round's betting."""


@dataclass(slots=True)
class Join:
    player: str


@dataclass(slots=True)
class PlaceBet:
    """Also seats whoever has no seat."""

    player: str
    amounts: Amounts | None
    """None repeats the player's last bet."""
    decision: Decision | None = None
    contribution: str = ""
    """Goes into the shuffle, if this bet opens a shoe."""


@dataclass(slots=True)
class WithdrawBet:
    player: str


@dataclass(slots=True)
class Play:
    player: str
    move: Move
    decision: Decision | None = None
    insurance: Amount = "max"


@dataclass(slots=True)
class TakeHint:
    """Marks the player's next decision as made with help."""

    player: str
    decision: Decision | None = None


@dataclass(slots=True)
class Leave:
    player: str
    decision: Decision | None = None


@dataclass(slots=True)
class ClearResult:
    """Take off the table whatever still names this player, who is to be forgotten."""

    player: str


@dataclass(slots=True)
class Tick:
    """Do whatever is due."""

    awake_since: float = 0
    """A deadline before this passed while nobody could act, so it starts afresh."""


@dataclass(slots=True)
class RestartClock:
    """Nobody could act until `at`, so a wait that began earlier begins then."""

    at: float


@dataclass(slots=True)
class ChangeRules:
    rules: Rules


@dataclass(slots=True)
class Close: ...


Action = (
    Join
    | PlaceBet
    | WithdrawBet
    | Play
    | TakeHint
    | Leave
    | ClearResult
    | Tick
    | RestartClock
    | ChangeRules
    | Close
)
