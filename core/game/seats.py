"""A seat at a table, who may be in it (a person or a bot), and who waits for one."""

from dataclasses import dataclass

from core.game.bets import Bet

BOT_PREFIX = "bot:"
SILENT_SECONDS = 60
WAITING_SECONDS = 900


def is_bot(player: str) -> bool:
    return player.startswith(BOT_PREFIX)


def bot_id(strategy: str, number: int) -> str:
    return f"{BOT_PREFIX}{strategy}:{number}"


def parse_bot_id(player: str) -> tuple[str, int]:
    strategy, number = player.removeprefix(BOT_PREFIX).split(":")
    return strategy, int(number)


@dataclass(slots=True)
class Seat:
    """A player's place at the table, which lasts from round to round."""

    player: str
    active_at: float
    bet: Bet | None = None
    """The player's bet for the next deal, if they have made one."""
    contribution: str = ""
    last_bet: Bet | None = None
    sat_out: bool = False
    strikes: int = 0
    """The number of rounds in a row in which the player made no bet or timed out."""
    is_called: bool = False
    """True if the player was seated from the waiting list and has not bet yet."""

    @property
    def silent_at(self) -> float:
        """When the table stops waiting for this inactive player, and may give the seat away."""
        return self.active_at + SILENT_SECONDS

    @property
    def awaits_first_bets(self) -> bool:
        """True if the player was seated from the waiting list and has not yet bet or sat out.

        A player who is seated in mid-round gets their full time to bet once the round ends.
        """
        return self.is_called and not self.sat_out


@dataclass(slots=True)
class Waiter:
    """A person on a full table's waiting list."""

    player: str
    since: float

    @property
    def until(self) -> float:
        return self.since + WAITING_SECONDS
