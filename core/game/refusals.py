"""The exceptions with which a table refuses an action.

A refusal leaves the state unchanged. It carries only data, which the chat turns into words.
"""

from dataclasses import dataclass

from core.game.games import GameName
from core.game.moves import Move
from core.game.side_bets import SideBet


class Refusal(Exception):
    """The base class for a request that is not allowed, as opposed to a fault in the program."""


class StaleDecision(Refusal):
    """The action, such as a press of an old button, is for a decision or state that has passed."""


class TableFull(Refusal): ...


class WaitingListFull(TableFull): ...


class NotInHeat(Refusal):
    """The table is reserved for a heat in which the player has no seat."""


class NotSeated(Refusal): ...


class NoBet(Refusal): ...


class NoLastBet(Refusal): ...


class AlreadyDealt(Refusal): ...


class NoHand(Refusal): ...


class NothingToDecide(NoHand):
    """The player has finished their hands, but the round is still in play."""


@dataclass
class DoubleClick(Refusal):
    """A button press came too soon after the player's previous press to be deliberate."""

    after: Move


class AwaitingOffers(Refusal):
    """The player has no offer to answer, and the round is waiting for others to answer theirs."""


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
