"""Ending a season: its titles go to the champions, and its tallies start afresh."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import get_args

from core.house import refusals
from core.house.chips.wallets import Wallets
from core.house.coaching.grading import Coach
from core.house.people.boards import DropBoards, SeasonKind, season_board, season_boards
from core.house.people.champions import Honours, Title
from core.house.place import Server
from core.house.servers.config import SeasonEnding
from core.house.store.changes import AddHonours, AdminAct, Change, SaveConfig
from core.house.store.transactions import Request, Transactions
from core.house.tables.open_tables import Display
from core.house.tournaments.records import Records

_MOST_TIED = 1000
_DOUBLE_CLICK_SECONDS = 15


@dataclass
class Seasons:
    transactions: Transactions
    wallets: Wallets
    coach: Coach
    tournaments: Records

    async def check_may_end(self, server: Server) -> None:
        if running := await self.tournaments.running(server):
            raise refusals.TournamentOn(running[0].place.channel)

    async def end(
        self,
        request: Request,
        season: int,
        display: Display,
        announce: Callable[[Honours], Awaitable[None]],
        *,
        resets_wallets: bool,
    ) -> None:
        """One commit ends it. If the rest is cut short, asking again does only the rest.

        Whether that includes a reset is as it is asked then, which may be long afterwards.
        """
        books, server = self.transactions.store.books, request.place.server

        async def begin(now: float) -> tuple[tuple[Honours, SeasonEnding], list[Change]]:
            config = await books.config(server)
            await self.check_may_end(server)
            if (ending := config.season_ending) and season == config.season - 1:
                if now < ending.began_at + _DOUBLE_CLICK_SECONDS:
                    raise refusals.SeasonOver
                kept = (each for each in await books.honours(server) if each.season == season)
                return (next(kept, Honours(now, (), season)), ending), []
            if season != config.season:
                raise refusals.SeasonOver
            honours = Honours(now, await self._titles(server, season), season)
            ending = SeasonEnding(began_at=now)
            return (honours, ending), [
                SaveConfig(config.with_changes(season=season + 1, season_ending=ending)),
                AddHonours(honours),
                DropBoards(season_boards(season)),
                AdminAct(now, request.person, "season end", {"season": (season, season + 1)}),
            ]

        async def note(step: str, ending: SeasonEnding | None) -> None:
            async def decide(now: float) -> tuple[None, list[Change]]:
                config = await books.config(server)
                return None, [SaveConfig(config.with_changes(season_ending=ending))]

            await self.transactions.run(request.part(step), decide)

        await self.coach.catch_up(server)
        honours, ending = await self.transactions.run(request, begin)
        if not ending.is_announced:
            await announce(honours)
        if resets_wallets:
            await note("announced", SeasonEnding(began_at=ending.began_at, is_announced=True))
            await self.wallets.reset(request.part("reset"), display)
        await note("finished", None)

    async def _titles(self, server: Server, season: int) -> tuple[Title, ...]:
        """Where everyone lost, nobody is the largest winner."""
        books, titles = self.transactions.store.books, []
        for kind in get_args(SeasonKind):
            top = (await books.standings(server, season_board(kind, season), "", _MOST_TIED)).top
            if top and (best := top[0][1]) > 0:
                titles.append(Title(kind, tuple(who for who, score in top if score == best), best))
        return tuple(titles)
