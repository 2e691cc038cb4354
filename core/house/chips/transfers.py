"""A whole server's chips, moving in and out. An import goes in batches, between which play runs."""

import secrets
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from pydantic import TypeAdapter

from core.house.chips.import_plan import ImportPlan, Skip
from core.house.chips.ledger import Movement
from core.house.coaching.worker import BackgroundWorker
from core.house.people.person import Person
from core.house.place import Server
from core.house.store.batches import in_batches
from core.house.store.changes import AdminAct, Change, ExpectChips, SaveProfile
from core.house.store.protocol import AlreadyDone
from core.house.store.transactions import Request, Transactions

_READ_AT_ONCE = 100
_NAMES_AT_ONCE = 500
_SET_AT_ONCE = 25
"""A click waits for one such commit at each of its own trips to the store."""
_MOST_PACKED_BYTES = 4 * 2**20
"""Of a compressed file that is held, so that storing it does not hold the store up."""


class PendingImport(NamedTuple):
    """Only what the admin was shown, so a confirmation touches no other wallet."""

    token: str
    chips: dict[str, int]
    skipped: dict[str, Skip]


class Imported(NamedTuple):
    wallets: int
    skipped: dict[str, Skip]


class Holding(NamedTuple):
    person: str
    chips: int
    """Staked ones too."""
    name: str


_PENDING = TypeAdapter(PendingImport)


@dataclass
class Transfers:
    transactions: Transactions
    worker: BackgroundWorker
    """Reads and writes the files. On the house's own worker, one would hold up every solve."""

    async def holdings(self, server: Server) -> list[Holding]:
        """Every wallet as it was at one instant. Only the names are read afterwards."""
        books, found = self.transactions.store.books, []
        held = await books.holdings(server)
        for ids in in_batches(held.wallets, _NAMES_AT_ONCE):
            names = await books.names(server, ids)
            found += [
                Holding(each, held.wallets[each] + held.staked.get(each, 0), names.get(each, ""))
                for each in ids
            ]
        return found

    async def plan(self, server: Server, amounts: Mapping[str, Decimal]) -> ImportPlan:
        plan = ImportPlan()
        for ids in in_batches(amounts, _READ_AT_ONCE):
            for person in await self.transactions.store.transfers.people(server, ids):
                plan.add(person, amounts[person.id])
        return plan

    async def hold(self, request: Request, plan: ImportPlan, seconds: int) -> str:
        """Gives the token by which any process finds it."""
        token, store = secrets.token_hex(8), self.transactions.store
        rows = _PENDING.dump_json(PendingImport(token, plan.after, plan.skipped)).decode()
        await store.transfers.hold(request.place.server, request.person, token, rows, seconds)
        return token

    async def pending(self, request: Request, token: str) -> PendingImport | None:
        store = self.transactions.store
        rows = await store.transfers.held(request.place.server, request.person, token)
        return _PENDING.validate_json(rows) if rows else None

    async def hold_file(self, request: Request, content: bytes, seconds: int) -> str | None:
        """Keeps a file while the admin picks its columns, in place of any import of theirs.

        Gives the token by which any process finds the file, or None if it is too large to keep.
        """
        if (packed := await self.worker.run(lambda: _pack(content), request.person)) is None:
            return None
        token, store = f"file-{secrets.token_hex(8)}", self.transactions.store
        await store.transfers.hold(request.place.server, request.person, token, packed, seconds)
        return token

    async def held_file(self, request: Request, token: str) -> bytes | None:
        store = self.transactions.store
        if not (packed := await store.transfers.held(request.place.server, request.person, token)):
            return None
        return await self.worker.run(lambda: zlib.decompress(b64decode(packed)), request.person)

    async def apply(self, request: Request, pending: PendingImport) -> Imported:
        """Asked again, at the same time or after a crash, it does only the batches that are left.

        That is because its commits are named after the import, and not after the click.
        """
        request = request._replace(id=f"import/{pending.token}")

        async def note(now: float) -> tuple[None, list[Change]]:
            return None, [AdminAct(now, request.person, "chips import")]

        with suppress(AlreadyDone):
            await self.transactions.run(request, note)
        missed: dict[str, Skip] = {}
        for number, ids in enumerate(in_batches(pending.chips, _SET_AT_ONCE)):
            batch = {each: pending.chips[each] for each in ids}
            missed |= await self._set(request.part(str(number)), batch)
        store = self.transactions.store
        await store.transfers.drop(request.place.server, request.person, pending.token)
        return Imported(len(pending.chips) - len(missed), pending.skipped | missed)

    async def _set(self, request: Request, chips: Mapping[str, int]) -> dict[str, Skip]:
        """In one commit. Gives those whom it left with other chips."""
        store, server = self.transactions.store, request.place.server

        async def look() -> tuple[list[Person], ImportPlan]:
            people, plan = await store.transfers.people(server, list(chips)), ImportPlan()
            for person in people:
                plan.add(person, Decimal(chips[person.id]))
            return [person for person in people if person.id in plan.after], plan

        async def decide(now: float) -> tuple[dict[str, Skip], list[Change]]:
            changing, plan = await look()
            changes = [each for person in changing for each in _setting(person, chips[person.id])]
            return plan.skipped, changes

        try:
            return await self.transactions.run(request, decide)
        except AlreadyDone:
            _, plan = await look()
            return plan.skipped | dict.fromkeys(plan.after, "earlier_click")


def _pack(content: bytes) -> str | None:
    packed = zlib.compress(content, zlib.Z_BEST_SPEED)
    return b64encode(packed).decode() if len(packed) <= _MOST_PACKED_BYTES else None


def _setting(person: Person, chips: int) -> Iterator[Change]:
    """A new wallet opens with these chips, in place of the starting ones."""
    yield ExpectChips(person)
    if person.wallet is None:
        yield SaveProfile(person.id, person.profile)
    if (more := chips - (person.wallet or 0)) >= 0:
        yield Movement(person.id, "house", "wallet", more, "admin import")
    else:
        yield Movement(person.id, "wallet", "house", -more, "admin import")
