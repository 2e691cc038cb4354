"""What can be asked of a table."""

from dataclasses import dataclass
from typing import NamedTuple

from core.game.bets import Amount, Amounts
from core.game.choices import Move
from core.game.heat import Heat
from core.game.rules import Rules


class Decision(NamedTuple):
    """Names one moment of choice, so that a button drawn for it can match no other."""

    table: str
    round: int
    step: int
    """0 is the round's betting. Where all play together, their turns share one step."""


@dataclass(slots=True)
class Join:
    player: str


@dataclass(slots=True)
class JoinOrWait:
    """Take a seat or, at a full table, a place on the waiting list."""

    player: str


@dataclass(slots=True)
class BreakSilence:
    """A seated player has shown that they are there."""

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
    needs_seat: bool = False
    """Refuse a player who has no seat, instead of seating them."""


@dataclass(slots=True)
class WithdrawBet:
    player: str


@dataclass(slots=True)
class Play:
    player: str
    move: Move
    decision: Decision | None = None
    insurance: Amount = "max"
    pressed_at: float | None = None
    """For a button, when it was pressed, by the platform's clock."""


@dataclass(slots=True)
class TakeHint:
    """Marks the player's next decision as made with help."""

    player: str
    decision: Decision | None = None


@dataclass(slots=True)
class Leave:
    """Give up a seat, or a place on the waiting list."""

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
class Reserve:
    """Keep the table for the heat of this name, once its round ends. With no name, free it."""

    name: str


@dataclass(slots=True)
class StartHeat:
    """At a closed table, which is then reserved. It closes again when the heat is decided."""

    heat: Heat
    rules: Rules


@dataclass(slots=True)
class CheckIn:
    """A player whom a heat awaits has come, and so is dealt in even without a bet."""

    player: str


@dataclass(slots=True)
class Close:
    heat: str | None = None
    """Only if this is the name of the heat in play or, being empty, there is none."""
    dealt_before: float | None = None
    """Only if a round is in play that was dealt before this time."""


Action = (
    Join
    | JoinOrWait
    | BreakSilence
    | PlaceBet
    | WithdrawBet
    | Play
    | TakeHint
    | Leave
    | ClearResult
    | Tick
    | RestartClock
    | ChangeRules
    | Reserve
    | StartHeat
    | CheckIn
    | Close
)
