"""A person's history: their part in each finished round."""

from typing import NamedTuple

from core.game.records import RoundRecord

HISTORY_DAYS = 14
HISTORY_ROUNDS = 100
"""How many of each person's newest rounds are listed."""


class PastRound(NamedTuple):
    """A line of a person's history. Nothing else links the person to the round's record.

    It is stored as an array, so the order of the fields is a stored format. Formats 1 and 2 stored
    an object, which is read by the fields' names.
    """

    table: str
    number: int
    channel: str
    """The channel in which the round was played, or "" for a private table."""
    time: float
    seat: int
    staked: int
    net: int
    tournament: str = ""
    """For a hand that was played with a tournament's chips, the tournament's id."""

    @property
    def is_solo(self) -> bool:
        return not (self.channel or self.tournament)

    @property
    def id(self) -> str:
        return round_id(self.table, self.number)


def round_id(table: str, number: int) -> str:
    return f"{table}-{number}"


def past_round(
    record: RoundRecord, seat: int, channel: str, now: float, tournament: str = ""
) -> PastRound:
    settled = record.settled(seat)
    staked, net = sum(entry.stake for entry in settled), sum(entry.net for entry in settled)
    return PastRound(
        record.table, record.number, channel, round(now, 3), seat, staked, net, tournament
    )
