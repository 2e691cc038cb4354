"""Ending a season: its titles go to the champions, and its tallies start afresh."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import get_args

from core.game.actions import Close
from core.game.refusals import StaleDecision
from core.house import refusals
from core.house.chips.wallets import Wallets
from core.house.coaching.grading import Coach
from core.house.people.boards import DropBoards, SeasonKind, season_board, season_boards
from core.house.people.champions import Honours, Title
from core.house.place import Place, Server
from core.house.servers.config import SeasonEnding
from core.house.store.changes import AddHonours, AdminAct, Change, SaveConfig
from core.house.store.protocol import AlreadyDone
from core.house.store.transactions import Request, Transactions
from core.house.tables.acting import Tables
from core.house.tables.open_tables import Display, OpenTables
from core.house.tournaments.records import Records

_MOST_TIED = 1000
_DOUBLE_CLICK_SECONDS = 15
STALE_HAND_SECONDS = 600
"""A solo hand that is older stands as its season ends, so that its loss counts in that season."""


@dataclass
class Seasons:
    transactions: Transactions
    wallets: Wallets
    coach: Coach
    tournaments: Records
    tables: Tables

    async def check_may_end(self, place: Place) -> None:
        """`place` is where the end would be announced."""
        access = (await self.transactions.store.books.config(place.server)).access
        if not access.allows(place):
            raise refusals.WrongChannel(access.channels)
        if running := await self.tournaments.running(place.server):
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
            await self.check_may_end(request.place)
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

        if season == (await books.config(server)).season:
            await self.check_may_end(request.place)
            await self._stand_stale_solo_hands(request, display)
        await self.coach.catch_up(server)
        honours, ending = await self.transactions.run(request, begin)
        if not ending.is_announced:
            await announce(honours)
        if resets_wallets:
            await note("announced", SeasonEnding(began_at=ending.began_at, is_announced=True))
            await self.wallets.reset(request.part("reset"), display)
        await note("finished", None)

    async def _stand_stale_solo_hands(self, request: Request, display: Display) -> None:
        close = Close(dealt_before=self.transactions.clock() - STALE_HAND_SECONDS)
        open_tables = OpenTables(self.tables, request, display)
        for ref in (await self.transactions.store.books.holdings(request.place.server)).stakes:
            if ref.is_private:
                with suppress(StaleDecision, refusals.NoTable, refusals.TableSetAside, AlreadyDone):
                    await open_tables.act_at(ref, close, "stand")

    async def _titles(self, server: Server, season: int) -> tuple[Title, ...]:
        """Where everyone lost, nobody is the largest winner."""
        books, now, titles = self.transactions.store.books, self.transactions.clock(), []
        for kind in get_args(SeasonKind):
            board = season_board(kind, season)
            rows = (await books.standings(server, board, now, range(_MOST_TIED))).rows
            if rows and (best := rows[0].score) > 0:
                titles.append(Title(kind, tuple(row.person for row in rows if row.rank == 1), best))
        return tuple(titles)
