"""What a finished round means for each person in it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from core.game.events import RoundEnded
from core.game.hand import Hand
from core.game.seats import is_bot
from core.game.side_bets import SideBet

HISTORY_DAYS = 14
HISTORY_ROUNDS = 100
"""How many of each person's newest rounds are listed."""
RANKED_FROM_DECISIONS = 50

Board = Literal["richest", "win", "week", "accuracy"]


@dataclass(frozen=True, slots=True)
class PastRound:
    """A line of a person's history, and the only tie between them and a round's record."""

    table: str
    number: int
    channel: str
    time: float
    seat: int
    staked: int
    net: int

    @property
    def id(self) -> str:
        return round_id(self.table, self.number)


class Result(NamedTuple):
    person: str
    round: PastRound
    tallies: Mapping[str, int]
    """To add to the person's `Stats`."""


@dataclass(frozen=True, slots=True)
class Stats:
    """A round is won, pushed or lost by its net in the main game, insurance included."""

    rounds: int = 0
    wins: int = 0
    pushes: int = 0
    losses: int = 0
    blackjacks: int = 0
    net: int = 0
    side_bets: int = 0
    side_net: int = 0
    best_streak: int = 0


class Standings(NamedTuple):
    top: list[tuple[str, float]]
    own: tuple[int, float] | None
    """The asker's rank, from 1, and score."""
    size: int


def round_id(table: str, number: int) -> str:
    return f"{table}-{number}"


def results_of(ended: RoundEnded, channel: str, now: float) -> Iterator[Result]:
    record = ended.record
    for seat, player in enumerate(ended.players, start=1):
        if is_bot(player):
            continue
        settled = record.settled(seat)
        sides = [entry for entry in settled if entry.wager in list(SideBet)]
        total, side_net = sum(entry.net for entry in settled), sum(entry.net for entry in sides)
        net = total - side_net
        tallies = {
            "rounds": 1,
            "wins": int(net > 0),
            "pushes": int(net == 0),
            "losses": int(net < 0),
            "blackjacks": int(Hand(record.first_cards(seat)).is_blackjack),
            "net": net,
            "side_bets": len(sides),
            "side_net": side_net,
        }
        staked = sum(entry.stake for entry in settled)
        past = PastRound(record.table, record.number, channel, now, seat, staked, total)
        yield Result(player, past, tallies)
