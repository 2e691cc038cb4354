"""The actions that `Table.apply` accepts: players' requests, clock ticks and admin changes."""

from dataclasses import dataclass
from typing import NamedTuple

from core.game.bets import Amount, Amounts
from core.game.heat import Heat
from core.game.moves import Move
from core.game.rules import Rules


class Decision(NamedTuple):
    """Identifies one decision point at a table, so that a button made for it matches no other."""

    table: str
    round: int
    step: int
    """The decision's number in the round. 0 is the betting; simultaneous turns share one step."""


@dataclass(slots=True)
class Join:
    """Take a seat or, at a full table, a place on the waiting list. A bot never waits."""

    player: str


@dataclass(slots=True)
class BreakSilence:
    """Record that a seated player is still present, so that the table waits for their bet."""

    player: str


@dataclass(slots=True)
class PlaceBet:
    """Place or replace a bet for the next deal, seating the player if they have no seat."""

    player: str
    amounts: Amounts | None
    """The amounts to bet, or None to repeat the player's last bet."""
    decision: Decision | None = None
    contribution: str = ""
    """The player's input to the shuffle, used only if this bet is in a shoe's first round."""
    needs_seat: bool = False
    """True to refuse a player who has no seat, instead of seating them."""


@dataclass(slots=True)
class WithdrawBet:
    player: str


@dataclass(slots=True)
class Play:
    """Make a move on a hand, or answer an offer such as insurance."""

    player: str
    move: Move
    decision: Decision | None = None
    insurance: Amount = "max"
    pressed_at: float | None = None
    """When the move's button was pressed, by the platform's clock. None if the move was typed."""


@dataclass(slots=True)
class TakeHint:
    """Ask for a hint, which marks the player's next decision as made with help."""

    player: str
    decision: Decision | None = None


@dataclass(slots=True)
class Leave:
    """Give up a seat, or a place on the waiting list."""

    player: str
    decision: Decision | None = None


@dataclass(slots=True)
class ClearResult:
    """Remove a player who is being erased from the shown result, the sitting and the strikes."""

    player: str


@dataclass(slots=True)
class Deal:
    """Deal the round whose bets are in. Does nothing unless that deal is due."""

    decision: Decision
    """The betting step that this deal ends, so that a late `Deal` cannot start a later round."""


@dataclass(slots=True)
class Tick:
    """Do whatever the clock has made due: nudge, time out, close the betting or free a seat."""

    playable_since: float = 0
    """The end of the last outage. A countdown that began earlier restarts from this time."""


@dataclass(slots=True)
class ChangeRules:
    rules: Rules


@dataclass(slots=True)
class Reserve:
    """Reserve the table for the named heat, from the end of any round in play. "" releases it."""

    name: str


@dataclass(slots=True)
class StartHeat:
    """Start a heat at a closed table and reserve the table. It closes when the heat is decided."""

    heat: Heat
    rules: Rules


@dataclass(slots=True)
class CheckIn:
    """Mark a player whom a heat awaits as present, so that they are dealt in even without a bet."""

    player: str


@dataclass(slots=True)
class Close:
    """Close the table: unseat everyone, finish any round in play and retire the shoe."""

    heat: str | None = None
    """If set, close only while the heat of this name is in play or, for "", while no heat is."""
    dealt_before: float | None = None
    """If set, close only while a round that was dealt before this time is in play."""


Action = (
    Join
    | BreakSilence
    | PlaceBet
    | WithdrawBet
    | Play
    | TakeHint
    | Leave
    | ClearResult
    | Deal
    | Tick
    | ChangeRules
    | Reserve
    | StartHeat
    | CheckIn
    | Close
)
