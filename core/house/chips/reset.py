"""Resets a server's economy: ends all play, and sets every wallet to the starting chips."""

from contextlib import suppress
from dataclasses import dataclass, replace

from core.game.actions import Close
from core.house.chips.credit import set_wallet
from core.house.coaching.coach import Coach
from core.house.model import refusals
from core.house.model.admin_log import AdminAct
from core.house.model.champions import Announcement
from core.house.model.news import News, NewTitle, WalletReset
from core.house.model.person import Person
from core.house.scheduling.announcements import announcing
from core.house.scheduling.jobs import Job, Jobs, Step, Steps
from core.house.store import stored
from core.house.store.batches import in_batches
from core.house.store.boards import all_boards
from core.house.store.changes import Append, Change, Delete, log_act
from core.house.store.context import Context
from core.house.store.request import Request
from core.house.tables.acting import Tables
from core.house.tables.admission import RESET_JOB, unless_ending_season, unless_rewriting_wallets
from core.house.titles.belongings import end_refunds
from core.house.tournaments.hosting import Hosting

_WALLETS_AT_ONCE = 100
"""How many wallets one commit resets. They block Redis for only a few milliseconds."""


@dataclass(frozen=True, kw_only=True)
class Reset(Job):
    """The job that resets a server. While it exists, nobody can bet, claim or give chips."""

    kind = RESET_JOB
    holds_up_play = True
    admin: str
    announcement: Announcement | None = None
    """The end of a season, to be announced when the reset is done, if any."""
    last_done: str | None = None
    """The last person, in order of id, whose wallet is reset. None until all play has ended."""


class Resets:
    def __init__(
        self, context: Context, jobs: Jobs, tables: Tables, hosting: Hosting, coach: Coach
    ) -> None:
        self._context = context
        self._jobs = jobs
        self._tables = tables
        self._hosting = hosting
        self._coach = coach
        jobs.register(Reset, self._reset)

    async def begin(self, request: Request) -> Reset:
        """Start to end all play, reset every wallet, and clear statistics and leaderboards."""
        job = Reset(place=request.place, admin=request.person)
        begin = job.begin(self._context.clock())
        await self._context.write(
            request, *unless_rewriting_wallets(), unless_ending_season(), *begin
        )
        return job

    async def wait_for_end(self, job: Reset) -> None:
        """Wait until the reset is done. Raise `JobUnfinished`."""
        await self._jobs.finish(job)

    async def _reset(self, job: Reset) -> Steps:
        context, server, last_done = self._context, job.server, job.last_done or ""
        books, config = context.store.books, await context.config(server)
        if job.last_done is None:
            await self._end_play(job)
            boards = [Delete(board) for board in all_boards(config, context.clock())]
            yield Step(boards, replace(job, last_done=""))
        # Sorted, since a scan's own cursor would mean nothing after a restart of Redis.
        owners = sorted([each async for each in books.wallet_owners(server) if each > last_done])
        for ids in in_batches(owners, _WALLETS_AT_ONCE):
            people = await books.people(server, ids, with_profiles=False)
            chips = config.settings.starting_chips
            untold = await context.store.read(server, [*map(stored.NEWS.of, ids)])
            changes = [
                each
                for person, news in zip(people, untold, strict=True)
                for each in _starting_over(person, news, chips, job)
            ]
            # A later refund would carry chips from before the reset into the new economy.
            changes += await end_refunds(context, server, ids)
            yield Step(changes, replace(job, last_done=ids[-1]))
        now = context.clock()
        announced = announcing(job.announcement, now) if job.announcement else []
        yield Step([log_act(AdminAct(now, job.admin, "chips reset")), *announced])

    async def _end_play(self, job: Reset) -> None:
        for running in await self._hosting.records.running(job.server):
            with suppress(refusals.NoTournament):
                request = Request.by_house(running.place)._replace(person=job.admin)
                await self._hosting.cancel(request, running, job.guard, why="reset")
        for ref in await self._context.store.tables.open_tables(job.server):
            await self._tables.act_if_possible(ref, Close(), [job.guard])
        await self._coach.catch_up(job.server)


def _starting_over(person: Person, untold: list[News], chips: int, job: Reset) -> list[Change]:
    """Return the changes that reset a person's wallet and tallies, and replace their old news.

    News of an earned title stays, as the title does.
    """
    if person.wallet is None:  # The person has been erased since the scan.
        return []
    news = stored.NEWS.of(person.id)
    return [
        *set_wallet(person, chips, "reset"),
        Delete(stored.TALLIES.of(person.id)),
        Delete(news),
        *(Append(news, each) for each in reversed(untold) if isinstance(each, NewTitle)),
        *([Append(news, WalletReset())] if person.id != job.admin else []),
    ]
