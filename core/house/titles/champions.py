"""Passes the champion's role to the latest winners."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.house.model.champions import FEWEST_FOR_PRIZES, Honours
from core.house.model.person import Person
from core.house.model.place import Place, Server
from core.house.scheduling.jobs import Job, Jobs, Step, Steps
from core.house.store import stored
from core.house.store.changes import Change, ExpectChips, Rank, Remove
from core.house.store.context import Context
from core.house.titles.roles import owe_roles


@dataclass(frozen=True, kw_only=True)
class Crowning(Job):
    """The job that stores who the champions are, and has their roles and their rivals' updated."""

    kind = "crowning"


def pass_champion_role(server: Server, now: float) -> list[Change]:
    """Return the changes that start the job which passes the role to those who should have it.

    They go in the commit that adds to `CHAMPIONS`, or that changes the setting.
    """
    return Crowning(place=Place(server)).begin(now)


def reigning(newest_first: Sequence[Honours]) -> set[str]:
    """Return the winners of the latest tournament and season that enough people played in."""
    counted = [each for each in newest_first if each.entrants >= FEWEST_FOR_PRIZES]
    latest = {bool(each.season): each for each in reversed(counted)}.values()
    titles = [title for each in latest for title in each.titles if title.kind != "accuracy"]
    return {holder for title in titles for holder in title.holders if holder}


@dataclass
class ChampionRole:
    context: Context
    jobs: Jobs

    def __post_init__(self) -> None:
        self.jobs.register(Crowning, self._crown)

    async def _crown(self, job: Crowning) -> Steps:
        server, key, now = job.server, stored.CROWNED.of(), self.context.clock()
        crowned, winners = await self.context.read(server, key), await self._winners(server)
        ids = {each.id for each in winners}
        changes: list[Change] = [Remove(key, person) for person in crowned if person not in ids]
        for winner in winners:
            if winner.id not in crowned:  # `ExpectChips` notices an erasure.
                changes += [ExpectChips(winner), Rank(key, winner.id, now)]
        for person in sorted(ids | crowned.keys()):  # The role itself may be another now.
            changes += owe_roles(server, person, now)
        yield Step(changes)

    async def _winners(self, server: Server) -> list[Person]:
        """Return the people who are owed the role, who are none unless the server has set one."""
        if not (await self.context.config(server)).settings.champion_role:
            return []
        ids = sorted(reigning(await self.context.read(server, stored.CHAMPIONS.of())))
        people = await self.context.store.books.people(server, ids) if ids else []
        return [each for each in people if not each.is_forgotten]
