"""Exports and imports a whole server's chips. An import is a job, during which play goes on."""

import secrets
import zlib
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import NamedTuple

from core.house.chips.credit import set_wallet
from core.house.chips.import_plan import ImportPlan
from core.house.chips.wallets import correction_news
from core.house.coaching.worker import BackgroundWorker
from core.house.model import refusals
from core.house.model.admin_log import AdminAct
from core.house.model.imports import HeldImport, ImportResult, ImportRows, Skip
from core.house.model.place import Server
from core.house.scheduling.jobs import Job, Jobs, Step, Steps
from core.house.store import stored
from core.house.store.batches import in_batches
from core.house.store.changes import Change, Delete, Expect, Put, log_act
from core.house.store.context import Context
from core.house.store.declarations import Key
from core.house.store.request import Request
from core.house.tables.admission import IMPORT_JOB, unless_rewriting_wallets

_READ_AT_ONCE = 100
_NAMES_AT_ONCE = 500
_SET_AT_ONCE = 25
"""How many wallets an import sets in one commit.

The number is small, since each Redis call of a click may have to wait for such a commit.
"""
_MOST_PACKED_BYTES = 4 * 2**20
"""The largest compressed file that is stored. Storing a larger file would block the store."""


class Holding(NamedTuple):
    """One row of an export."""

    person: str
    chips: int
    """The person's free and staked chips together."""
    name: str


@dataclass(frozen=True, kw_only=True)
class Import(Job):
    """The job that sets the wallets in `RUNNING_IMPORT`. It blocks gifts and tournament entries."""

    kind = IMPORT_JOB
    holds_up_play = True
    inputs = (stored.RUNNING_IMPORT.of(),)
    admin: str
    done: int = 0
    """How many rows have been dealt with."""
    missed: dict[str, Skip] = field(default_factory=dict)
    """The people in the finished rows whose wallets could no longer be set, and why."""


class Transfers:
    def __init__(self, context: Context, jobs: Jobs, worker: BackgroundWorker) -> None:
        self._context = context
        self._books = context.store.books
        self._jobs = jobs
        self.worker = worker
        """The thread that parses and writes files, so that a large file delays no solve."""
        jobs.register(Import, self._import)

    async def holdings(self, server: Server) -> list[Holding]:
        """Return every wallet as it was at one instant. Only the names are read afterwards."""
        held, found = await self._books.holdings(server), []
        for ids in in_batches(held.wallets, _NAMES_AT_ONCE):
            names = await self._books.names(server, ids)
            found += [
                Holding(each, held.wallets[each] + held.staked.get(each, 0), names.get(each, ""))
                for each in ids
            ]
        return found

    async def plan(self, server: Server, amounts: Mapping[str, Decimal]) -> ImportPlan:
        """Return what an import of these amounts would do, without changing anything."""
        plan = ImportPlan()
        for ids in in_batches(amounts, _READ_AT_ONCE):
            for person in await self._books.people(server, ids):
                plan.add(person, amounts[person.id])
        return plan

    async def hold(self, request: Request, plan: ImportPlan) -> str:
        """Keep a plan until the admin confirms it. Return the token by which to find the plan."""
        rows = ImportRows(plan.after, plan.skipped)
        return await self._hold(request, HeldImport(secrets.token_hex(8), rows))

    async def hold_file(self, request: Request, content: bytes) -> str | None:
        """Keep a file while the admin picks its columns.

        Return the token by which to find the file, or None if the file is too large to keep.
        """
        if (packed := await self.worker.run(lambda: _pack(content), request.person)) is None:
            return None
        return await self._hold(request, HeldImport(secrets.token_hex(8), packed_file=packed))

    async def pending(self, request: Request, token: str) -> ImportRows | None:
        """Return the rows held under that token. Raise `WalletsBusy` while an import runs."""
        if await self._context.read(request.server, stored.JOB.of(IMPORT_JOB)):
            raise refusals.WalletsBusy
        held = await self._held(request, token)
        return held.rows if held else None

    async def held_file(self, request: Request, token: str) -> bytes | None:
        if not ((held := await self._held(request, token)) and (packed := held.packed_file)):
            return None
        return await self.worker.run(lambda: zlib.decompress(b64decode(packed)), request.person)

    async def begin(self, request: Request, token: str, rows: ImportRows) -> Import:
        """Start the job that imports the rows held under that token, and return the job."""
        job, held = Import(place=request.place, admin=request.person), _key_of(request)
        await self._context.write(
            request,
            *unless_rewriting_wallets(),
            Expect(held, "token", token, refusals.ImportGone),
            Delete(held),
            Put(stored.RUNNING_IMPORT.of(), rows),
            *job.begin(self._context.clock()),
        )
        return job

    async def result(self, job: Import) -> ImportResult:
        """Wait for the import and return its result. Raise `JobUnfinished`."""
        await self._jobs.finish(job)
        return await self._context.read(job.server, stored.LAST_IMPORT.of()) or ImportResult(0, {})

    async def _hold(self, request: Request, held: HeldImport) -> str:
        await self._context.write(Request.by_house(request.place), Put(_key_of(request), held))
        return held.token

    async def _held(self, request: Request, token: str) -> HeldImport | None:
        held = await self._context.read(request.server, _key_of(request))
        return held if held and held.token == token else None

    async def _import(self, job: Import) -> Steps:
        key = stored.RUNNING_IMPORT.of()
        rows = await self._context.read(job.server, key) or ImportRows({}, {})
        for ids in in_batches(list(rows.chips)[job.done :], _SET_AT_ONCE):
            plan, changes = ImportPlan(), list[Change]()
            for person in await self._books.people(job.server, ids):
                plan.add(person, Decimal(rows.chips[person.id]))
                if (chips := plan.after.get(person.id)) is None:
                    continue
                changes += set_wallet(person, chips, "admin import")
                if person.wallet is not None:  # A newcomer knows of no earlier balance.
                    changes += correction_news(person.id, chips - person.wallet, admin=job.admin)
            job = replace(job, done=job.done + len(ids), missed=job.missed | plan.skipped)
            yield Step(changes, job)
        result = ImportResult(len(rows.chips) - len(job.missed), rows.skipped | job.missed)
        act = AdminAct(
            self._context.clock(), job.admin, "chips import", {"wallets": (0, result.wallets)}
        )
        yield Step([Put(stored.LAST_IMPORT.of(), result), log_act(act)])


def _key_of(request: Request) -> Key[HeldImport | None]:
    return stored.HELD_IMPORT.of(request.person)


def _pack(content: bytes) -> str | None:
    packed = zlib.compress(content, zlib.Z_BEST_SPEED)
    return b64encode(packed).decode() if len(packed) <= _MOST_PACKED_BYTES else None
