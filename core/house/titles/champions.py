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
from core.house.titles.roles import Roles


@dataclass(frozen=True, kw_only=True)
class Crowning(Job):
    """The job that stores who the champions are, and has their roles and their rivals' updated."""

    kind = "crowning"


def pass_champion_role(server: Server, now: float) -> list[Change]:
    """Return the changes that start the job which passes the role to those who should have it.

    They go in the commit that adds to `CHAMPIONS`, or that changes the setting.
    """
    return Crowning(place=Place(server)).begin(now)


def reigning(newest_first: Sequence[Honours]) -> dict[str, float]:
    """Return the winners of the latest tournament and season that enough people played in.

    Each winner comes with the time of their latest win.
    """
    counted = [each for each in newest_first if each.entrants >= FEWEST_FOR_PRIZES]
    latest = {bool(each.season): each for each in reversed(counted)}.values()
    return {
        holder: each.time
        for each in sorted(latest, key=lambda each: each.time)
        for title in each.titles
        if title.kind != "accuracy"
        for holder in filter(None, title.holders)
    }


@dataclass
class ChampionRole:
    context: Context
    jobs: Jobs
    roles: Roles

    def __post_init__(self) -> None:
        self.jobs.register(Crowning, self._crown)

    async def _crown(self, job: Crowning) -> Steps:
        server, key, now = job.server, stored.CROWNED.of(), self.context.clock()
        crowned, winners = await self.context.read(server, key), await self._winners(server)
        ids = {each.id for each, _ in winners}
        changes: list[Change] = [Remove(key, person) for person in crowned if person not in ids]
        for winner, won_at in winners:
            if crowned.get(winner.id) != won_at:  # `ExpectChips` notices an erasure.
                changes += [ExpectChips(winner), Rank(key, winner.id, won_at)]
        for person in sorted(ids | crowned.keys()):  # The role itself may be another now.
            changes += self.roles.owe(server, person, now)
        yield Step(changes)

    async def _winners(self, server: Server) -> list[tuple[Person, float]]:
        """Return who is owed the role, and when each won it. Nobody is, unless a role is set."""
        if not (await self.context.config(server)).settings.champion_role:
            return []
        wins = reigning(await self.context.read(server, stored.CHAMPIONS.of()))
        people = await self.context.store.books.people(server, sorted(wins)) if wins else []
        return [(each, wins[each.id]) for each in people if not each.is_forgotten]
