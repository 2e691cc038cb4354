"""Reads a person's statistics, the leaderboards and the past champions."""

from dataclasses import dataclass, fields, replace

from core.house.coaching.coach import Coach
from core.house.model.boards import BoardKind, Standings
from core.house.model.champions import Honours
from core.house.model.place import Server
from core.house.store import stored
from core.house.store.boards import board_at
from core.house.store.context import Context


@dataclass(frozen=True, slots=True)
class Statistics:
    """A person's totals. A round is won, pushed or lost by its net without the side bets."""

    rounds: int = 0
    wins: int = 0
    pushes: int = 0
    losses: int = 0
    blackjacks: int = 0
    net: int = 0
    side_bets: int = 0
    side_net: int = 0
    best_streak: int = 0
    tournaments: int = 0
    tournaments_won: int = 0


@dataclass
class Stats:
    context: Context
    coach: Coach

    async def record(self, server: Server, person: str) -> Statistics:
        tallies = await self.context.read(server, stored.TALLIES.of(person))
        return Statistics(**{it.name: int(tallies.get(it.name, 0)) for it in fields(Statistics)})

    async def standings(
        self, server: Server, kind: BoardKind, person: str, rows: range
    ) -> Standings:
        if kind == "accuracy":
            await self.coach.catch_up_if_possible(server)
        board = board_at(kind, await self.context.config(server), now := self.context.clock())
        return await self.context.store.standings(server, board, now, rows, person)

    async def champions(self, server: Server) -> list[Honours]:
        """Return past titles, newest first, without the people who are banned."""
        banned, kept = await self.context.bans(server), []
        for honours in await self.context.read(server, stored.CHAMPIONS.of()):
            titles = [
                replace(title, holders=holders)
                for title in honours.titles
                if (holders := tuple(each for each in title.holders if each not in banned))
            ]
            if titles:
                kept.append(replace(honours, titles=tuple(titles)))
        return kept
