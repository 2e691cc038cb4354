"""What happens in a round, entry by entry. It knows seats, not people, and holds no secret."""

from typing import Annotated, Literal

from pydantic import Field

from core.game.bets import Bet
from core.game.cards import Card
from core.game.choices import Move, Situation
from core.game.frozen import frozen

DEALER = 0
"""The dealer's seat number. The players' count from 1, as do a seat's hands."""

Absence = Literal["timeout", "left"]
Whole = Annotated[int, Field(ge=0, lt=2**53)]
"""A number that every JSON reader holds exactly."""


@frozen
class Wagered:
    seat: int
    bet: Bet
    kind: Literal["bet"] = "bet"


@frozen
class Dealt:
    seat: int
    hand: int
    card: Card | None
    """None is a hole card."""
    kind: Literal["card"] = "card"


@frozen
class Revealed:
    card: Card
    kind: Literal["reveal"] = "reveal"


@frozen
class Decided:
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


@frozen
class Settled:
    seat: int
    hand: int
    """0 for insurance and side bets, which belong to the seat."""
    wager: str
    """One of "hand", "insurance", "pairs" and "21+3"."""
    outcome: str
    stake: Whole
    payout: Whole
    """All that goes back to the player, stake included."""
    kind: Literal["settlement"] = "settlement"

    @property
    def net(self) -> int:
        return self.payout - self.stake


Entry = Annotated[Wagered | Dealt | Revealed | Decided | Settled, Field(discriminator="kind")]
