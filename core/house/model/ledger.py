"""Movements of chips. No balance changes without one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from core.game.bets import Bet
from core.game.events import BetPlaced, BetReturned, Event, Paid, Raised
from core.game.seats import is_bot
from core.house.model.place import TableRef

LEDGER_LINES = 1000
"""How many of each person's newest ledger lines are kept."""
LASTING = {"gift": "gifts", "admin": "corrections", "reset": "corrections"}
"""Maps the first word of a reason to the set that keeps such lines once the ledger drops them.

Each set keeps its `LEDGER_LINES` largest lines, so a flood of small lines cannot hide a large one.
"""

Account = Literal["wallet", "table", "house"]


@dataclass(frozen=True, slots=True)
class Movement:
    """A transfer of chips between two of: a person's wallet, their stake, and the house.

    A gift passes through the house, so that every movement belongs to exactly one person.
    """

    person: str
    source: Account
    target: Account
    amount: int
    reason: str
    channel: str = ""
    note: str = ""
    about: str | None = None
    """The other party to a gift."""
    round: int = 0
    """The round's number, or 0 for a movement before the deal or away from a table."""
    slot: str = ""
    """The `TableRef.slot` of the table or the pool at which the chips are staked."""

    @property
    def is_at_a_table(self) -> bool:
        return bool(self.channel or self.slot)

    @property
    def is_settlement(self) -> bool:
        """True if the movement settles a wager. Its reason is then like "hand: win"."""
        return ": " in self.reason

    @property
    def is_own_doing(self) -> bool:
        """True if the person caused the movement, by playing, claiming chips or giving them.

        Only such a movement puts a person on the richest board, since others can open a person's
        wallet without that person knowing.
        """
        return self.is_at_a_table or self.reason in ("daily", "bailout", "gift to")

    @property
    def net(self) -> int:
        """The change in the person's chips, counting those in the wallet and those staked."""
        return -self.change_in("house")

    def change_in(self, account: Account) -> int:
        return self.amount * ((self.target == account) - (self.source == account))


@dataclass(frozen=True, slots=True)
class LedgerLine:
    """A movement with the balances after it, so an audit can start from the oldest line kept."""

    time: float
    movement: Movement
    wallet: int
    staked: int


def movements_for(event: Event, ref: TableRef, round_number: int) -> Iterator[Movement]:
    """Yield the movements for a table's event. A bot has none, as it plays the house's chips."""
    if not isinstance(event, BetPlaced | BetReturned | Raised | Paid) or is_bot(event.player):
        return
    number = round_number if isinstance(event, Raised | Paid) else 0
    channel, slot = ref.place.channel, ref.slot
    for source, target, amount, reason in _legs(event):
        if amount > 0:
            yield Movement(
                event.player, source, target, amount, reason, channel, round=number, slot=slot
            )


def wallet_change(events: Iterable[Event], ref: TableRef, person: str) -> int:
    """Return the chips that a table's events add to a person's wallet or, if negative, take."""
    movements = (movement for event in events for movement in movements_for(event, ref, 0))
    return sum(each.change_in("wallet") for each in movements if each.person == person)


def _legs(
    event: BetPlaced | BetReturned | Raised | Paid,
) -> list[tuple[Account, Account, int, str]]:
    match event:
        case BetPlaced(bet=bet):
            return [("wallet", "table", stake, name) for name, stake in _stakes(bet)]
        case BetReturned(bet=bet):
            return [("table", "wallet", stake, f"{name} returned") for name, stake in _stakes(bet)]
        case Raised(move=move, stake=stake):
            return [("wallet", "table", stake, move)]
        case Paid(settled=settled):
            reason = f"{settled.wager}: {settled.outcome}"
            return [
                ("house", "table", settled.net, reason),
                ("table", "house", -settled.net, reason),
                ("table", "wallet", settled.payout, reason),
            ]


def _stakes(bet: Bet) -> list[tuple[str, int]]:
    return [("bet", bet.main), *((f"{name} bet", stake) for name, stake in bet.sides.items())]


def return_stake(
    ref: TableRef, person: str, stake: int, reason: str = "table set aside"
) -> Movement:
    """Return the movement that gives back a person's stake in a round that will not be settled."""
    return Movement(person, "table", "wallet", stake, reason, ref.place.channel, slot=ref.slot)
