"""The entries of a round's log. They name seats, not people, and never reveal a hidden card."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from core.game.bets import Bet
from core.game.cards import Card
from core.game.moves import Move, Situation

DEALER = 0
"""The dealer's seat number. Players' seats are numbered from 1, as are each seat's hands."""

Absence = Literal["timeout", "left"]
Whole = Annotated[int, Field(ge=0, lt=2**53)]
"""A non-negative integer that is small enough for every JSON reader to hold exactly."""


@dataclass(frozen=True, slots=True)
class Wagered:
    seat: int
    bet: Bet
    kind: Literal["bet"] = "bet"


@dataclass(frozen=True, slots=True)
class Dealt:
    seat: int
    hand: int
    card: Card | None
    """The card that was dealt, or None if it was dealt face down."""
    kind: Literal["card"] = "card"


@dataclass(frozen=True, slots=True)
class Revealed:
    """The dealer turned over a face-down card."""

    card: Card
    kind: Literal["reveal"] = "reveal"


@dataclass(frozen=True, slots=True)
class Decided:
    """A move was made on a hand, by its player or by the table for an absent player."""

    seat: int
    hand: int
    move: Move
    situation: Situation
    stake: Whole = 0
    """The chips that the move put on the table."""
    absence: Absence | None = None
    """Why the table decided for the player, if it did."""
    hinted: bool = False
    kind: Literal["decision"] = "decision"


@dataclass(frozen=True, slots=True)
class Settled:
    """One wager was settled: a hand, insurance or a side bet."""

    seat: int
    hand: int
    """The hand's number, or 0 for insurance and side bets, which belong to the whole seat."""
    wager: str
    """The kind of wager: "hand", "insurance", "pairs" or "21+3"."""
    outcome: str
    stake: Whole
    payout: Whole
    """The chips that go back to the player, stake included."""
    kind: Literal["settlement"] = "settlement"

    @property
    def net(self) -> int:
        return self.payout - self.stake


Entry = Annotated[Wagered | Dealt | Revealed | Decided | Settled, Field(discriminator="kind")]
