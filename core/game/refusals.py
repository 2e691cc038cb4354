"""Why the table says no. A refusal changes nothing, and carries facts: the chat words it."""

from dataclasses import dataclass

from core.game.choices import Move
from core.game.games import GameName
from core.game.side_bets import SideBet


class Refusal(Exception):
    """A player's mistake, as opposed to a fault."""


class StaleDecision(Refusal):
    """The button was drawn for a decision that is over."""


class TableFull(Refusal): ...


class WaitingListFull(TableFull): ...


class NotInHeat(Refusal):
    """The table is kept for a heat, in which the player has no seat."""


class NotSeated(Refusal): ...


class NoBet(Refusal): ...


class NoLastBet(Refusal): ...


class AlreadyDealt(Refusal): ...


class NoHand(Refusal): ...


class NothingToDecide(NoHand):
    """The player's hands are played out, and the round is not."""


@dataclass
class DoubleClick(Refusal):
    """The press came too soon after the player's last to be meant."""

    after: Move


class AwaitingOffers(Refusal):
    """The player has nothing to answer, and others still have."""


@dataclass
class NotYourTurn(Refusal):
    whose: str


@dataclass
class IllegalMove(Refusal):
    move: Move
    legal: tuple[Move, ...]
    game: GameName = "classic"


@dataclass
class ShortOfChips(Refusal):
    needed: int
    funds: int


@dataclass
class OutsideLimits(Refusal):
    what: str
    amount: int
    least: int
    most: int


@dataclass
class NoSuchSideBet(Refusal):
    side_bet: SideBet
