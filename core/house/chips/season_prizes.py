"""Pays the prizes of a season that has ended."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from core.house.chips.credit import WALLET_CAP, credit
from core.house.chips.reset import Reset
from core.house.chips.transfers import Import
from core.house.model.champions import honours_of
from core.house.model.config import ServerSettings
from core.house.model.news import SeasonPrize
from core.house.model.person import Person
from core.house.scheduling.jobs import Job, Jobs, Step, Steps
from core.house.store import stored
from core.house.store.batches import in_batches
from core.house.store.changes import Append, Change
from core.house.store.context import Context
from core.house.store.errors import Conflict
from core.house.tables.admission import unless_rewriting_wallets

_PAID_AT_ONCE = 10
"""How many winners one commit pays. They are few, since a bet by any of them is a conflict."""


@dataclass(frozen=True, kw_only=True)
class PrizeGiving(Job):
    """The job that pays a season's winners, of whom a tie can make hundreds.

    It reads their ids from `CHAMPIONS`, from which an erasure takes them.
    """

    kind = "season-prizes"
    season: int
    done: int = 0
    """How many of the season's `winners` have been dealt with."""

    @property
    def name(self) -> str:
        return f"{self.kind}:{self.season}"


@dataclass
class SeasonPrizes:
    context: Context
    jobs: Jobs

    def __post_init__(self) -> None:
        self.jobs.register(PrizeGiving, self._pay)

    async def _pay(self, job: PrizeGiving) -> Steps:
        context, server = self.context, job.server
        for rewriting in Reset, Import:  # Either would wipe a prize that was paid before its end.
            await self.jobs.finish_all(server, rewriting)
        honours = honours_of(job.season, await context.read(server, stored.CHAMPIONS.of()))
        winners, prizes = honours.winners, honours.prizes
        settings = (await context.config(server)).settings
        for batch in in_batches(winners[job.done :], _PAID_AT_ONCE):
            # The winner of two titles is listed twice, and is paid for both the first time.
            unpaid = sorted(set(batch) - {"", *winners[: job.done]})
            changes = unless_rewriting_wallets(Conflict)
            for person in await context.store.books.people(server, unpaid) if unpaid else ():
                changes += self._paying(person, prizes[person.id], settings, job.season)
            job = replace(job, done=job.done + len(batch))
            yield Step(changes, job)
        yield Step()

    def _paying(
        self, person: Person, prize: int, settings: ServerSettings, season: int
    ) -> Iterable[Change]:
        """Return the changes that pay what the wallet has room for, unless banned or erased."""
        if person.wallet is None or person.profile.is_banned_at(self.context.clock()):
            return []
        if (chips := min(prize, WALLET_CAP - person.wallet)) <= 0:
            return []
        news = Append(stored.NEWS.of(person.id), SeasonPrize(season, chips))
        return [*credit(person, settings, chips, "season prize"), news]
