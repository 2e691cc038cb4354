"""`me forget`: erases a person from a server, by the declarations in `store/stored.py`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from core.game.actions import Action, ClearResult, Leave, WithdrawBet
from core.house.coaching.coach import Coach
from core.house.model import refusals
from core.house.model.config import Config
from core.house.model.ledger import Movement, return_stake
from core.house.model.person import Erased, pseudonym
from core.house.model.place import Place, Server, TableRef
from core.house.people.names import NameCache
from core.house.scheduling.jobs import Job, Jobs, Step, Steps
from core.house.store import stored
from core.house.store.boards import running_boards
from core.house.store.changes import (
    Change,
    CloseAccount,
    Delete,
    DropTable,
    ExpectChips,
    PurgeFiles,
    Remove,
    save_profile,
)
from core.house.store.context import Context
from core.house.store.declarations import DECLARATIONS, Log, Ranking
from core.house.store.request import Request
from core.house.tables.acting import Tables
from core.house.tables.admission import unless_ending_season
from core.house.tables.kinds import personal_tables
from core.house.tables.leaving import tables_of
from core.house.titles.roles import Roles
from core.house.tournaments.entries import Entries

_WAIT_SECONDS = 5
"""How long an erasure waits before it looks again at someone who has chips in play."""


@dataclass(frozen=True, kw_only=True)
class Erasure(Job):
    """The job that erases one person from a server."""

    kind = "erasure"
    erased: Erased
    is_account_closed: bool = False
    """True once the person's own data is gone, and only other people's records are left."""

    @property
    def name(self) -> str:
        return f"{self.kind}:{pseudonym(self.server, self.erased.id)}"


@dataclass
class Erasures:
    context: Context
    jobs: Jobs
    tables: Tables
    entries: Entries
    coach: Coach
    names: NameCache
    roles: Roles

    def __post_init__(self) -> None:
        self.jobs.register(Erasure, self._erase)

    async def check_not_entered(self, server: Server, person: str) -> None:
        """Refuse someone whose tournament has begun, since their buy-in may yet come back."""
        entered = await self.entries.records.entered_by(server, person)
        if closing := [each.deadline for each in entered if each.phase == "qualifier"]:
            raise refusals.StillQualifying(max(closing))
        if any(each.phase != "entries" for each in entered):
            raise refusals.StillEntered

    async def forget(self, request: Request, *, is_still_admin: bool = False) -> None:
        """Erase the person who asks. Refuse someone who has a hand among other players."""
        server, person = request.server, request.person
        await self.check_not_entered(server, person)
        if await self._has_shared_hand(server, person):
            raise refusals.StillPlaying
        job = Erasure(place=request.place, erased=Erased(person, is_still_admin))
        await self.context.write(request, *job.begin(self.context.clock()))
        await self.jobs.finish(job)
        self.names.forget(server, person)  # Another process may have run the job.
        await self.roles.wait_for(server, person)

    async def _erase(self, job: Erasure) -> Steps:
        if not job.is_account_closed:
            changes = await self._closing_account(job) if await self._leave(job) else []
            if not changes:
                yield Step(rest=job, due_at=self.context.clock() + _WAIT_SECONDS)
                return
            yield Step(changes, replace(job, is_account_closed=True))
        self.names.forget(job.server, job.erased.id)
        await self._redact(job.server, job.erased)
        yield Step([PurgeFiles()])  # In the last commit, since the job itself names the person.

    async def _has_shared_hand(self, server: Server, person: str) -> bool:
        for ref in await self.tables.naming(server, person):
            table = await self.tables.look_unless_damaged(ref)
            spots = table.live_round.spots if table and table.live_round else ()
            if any(spot.player == person for spot in spots):
                return True
        return False

    async def _leave(self, job: Erasure) -> bool:
        """Take the person off every table. Return False if a round or a tournament is in the way.

        A hand at a shared table is left for the person to play. A private hand would never end, so
        that hand is stood.
        """
        server, person = job.server, job.erased.id

        async def act(refs: Iterable[TableRef], action: Action) -> None:
            for ref in {(ref.place.channel, ref.slot): ref for ref in refs}.values():
                await self.tables.act_if_possible(ref, action, [job.guard], person)

        await self.entries.withdraw_everywhere(server, person, even_if_begun=False)
        if await self.entries.records.entered_by(server, person):
            return False
        await act(await self.tables.naming(server, person), WithdrawBet(person))
        if await self._has_shared_hand(server, person):
            return False
        await act(await tables_of(self.tables, server, person), Leave(person))
        # A table that closed under format 1 is on no list, so the person's history is searched too.
        history = await self.context.read(server, stored.HISTORY.of(person))
        played_at = [TableRef(Place(server, past.channel)) for past in history if past.channel]
        await act([*played_at, *await self.tables.naming(server, person)], ClearResult(person))
        await self.coach.catch_up(server)
        return True

    async def _closing_account(self, job: Erasure) -> list[Change]:
        """Return the changes that erase the person's own data, or [] if they are playing again."""
        server, now = job.server, self.context.clock()
        person = await self.context.person(server, job.erased.id)
        refunds = await self._refunds_of_lost_stakes(server, person.id) if person.staked else []
        refunded = sum(each.amount for each in refunds)
        if person.staked != refunded or await self.entries.records.entered_by(server, person.id):
            return []
        config = await self.context.config(server)
        marker = person.profile.after_erasure(left_with=person.funds(config.settings) + refunded)
        return [
            ExpectChips(person),
            unless_ending_season(),  # Or a title might name the person after the redaction.
            *refunds,
            Movement(person.id, "wallet", "house", (person.wallet or 0) + refunded, "forgotten"),
            CloseAccount(person.id),
            *map(DropTable, personal_tables(server, person.id)),
            *_declared_erasures(person.id, config, now),
            *self.roles.owe(server, person.id, now),
            # The person's losses are erased, so their later wins alone must not rank them.
            *(Remove(board, person.id, excludes=True) for board in running_boards(config, now)),
            save_profile(person.id, marker, marker.marker_seconds(now)),
        ]

    async def _refunds_of_lost_stakes(self, server: Server, person: str) -> list[Movement]:
        """Return the refunds of the person's stakes that are in the books, but on no table.

        A table whose state was lost leaves such stakes, and no round will ever settle them.
        """
        store, refunds = self.context.store, []
        for ref, stakes in (await store.books.holdings(server)).stakes.items():
            if person in stakes:
                state = (await store.tables.with_stakes(ref, ())).state
                if not (state and state.stakes()[person]):
                    refunds.append(return_stake(ref, person, stakes[person]))
        return refunds

    async def _redact(self, server: Server, erased: Erased) -> None:
        """Take the person's id out of the server's logs, and out of their gift partners'."""
        store, config = self.context.store, await self.context.config(server)
        partners = await store.books.gift_partners(server, erased.id)
        for each in DECLARATIONS:
            if isinstance(each, Log) and each.redact:
                own = each.server_keys(config, self.context.clock())
                for key in map(each.of, partners) if each.owner == "person" else own:
                    await store.rewrite(server, key, partial(_redacted, each.redact, erased))
        await store.books.redact_gifts(server, erased.id)


def _declared_erasures(person: str, config: Config, now: float) -> Iterator[Change]:
    """Yield the changes that delete a person's declared data, and take them off every ranking."""
    for each in DECLARATIONS:
        if each.owner == "person" and not (each.outlasts_erasure or each.is_erased_later):
            yield Delete(each.of(person))
        elif isinstance(each, Ranking):
            yield from (Remove(key, person) for key in each.server_keys(config, now))


def _redacted(redact: Callable[[Any, Erased], Any], erased: Erased, entry: Any) -> Any:
    return redact(entry, erased)
