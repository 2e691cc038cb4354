"""The audit, which checks that every chip is accounted for. It only reads, so play may go on."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from core.game.actions import Close
from core.game.shuffle import FairCards
from core.game.table import Table
from core.house.model.ledger import LEDGER_LINES, LedgerLine
from core.house.model.person import Person
from core.house.model.place import Server, TableRef
from core.house.model.tournament import pool_account
from core.house.store import stored
from core.house.store.boards import RICHEST
from core.house.store.context import Context
from core.house.store.errors import Unreadable
from core.house.store.protocol import BookedTable, Holdings
from core.house.tables.kinds import Kind, kind_of
from core.house.tournaments.records import tournament_places


class Discrepancy(NamedTuple):
    account: str
    problem: str


class Statement(NamedTuple):
    """The result of auditing one server: its totals of chips, and any discrepancies."""

    server: Server
    wallets: int
    in_wallets: int
    on_tables: int
    house: int
    """The house's balance, which is negative by the chips that the house has put into play."""
    discrepancies: list[Discrepancy]


@dataclass
class Audit:
    context: Context

    async def run(self) -> list[Statement]:
        servers = self.context.store.servers
        return [
            await self.check(server)
            for platform in await servers.platforms()
            for server, delete_at in sorted((await servers.deletion_times(platform)).items())
            if delete_at > -math.inf  # Skips a server that is being deleted.
        ]

    async def check(self, server: Server) -> Statement:
        """Audit one server's tables, tournament pools, ledgers and totals.

        Each ledger must lead to its person's wallet and stakes. The house's balance must be the
        negative of all wallets and stakes together.
        """
        books = self.context.store.books
        held = await books.holdings(server)
        found = list(_check_totals(held))
        refs = {ref: ref for ref in held.stakes}
        refs |= {
            _as_booked(ref): ref for ref in await self.context.store.tables.open_tables(server)
        }
        places = await tournament_places(self.context, server)
        refs |= {_as_booked(ref): ref for ref in map(pool_account, places)}
        for booked, ref in sorted(refs.items()):
            if ref == pool_account(ref.place):
                account = f"tournament in {ref.place.channel}"
                problems = await self._check_pool(ref)
            else:
                table = await self.context.store.tables.with_stakes(
                    ref, held.stakes.get(booked, ())
                )
                account = f"table {ref.slot}" if ref.slot else f"table in {ref.place.channel}"
                problems = _check_table(table, kind_of(ref, table.state))
            found += (Discrepancy(account, problem) for problem in problems)
        # Someone whose wallet has vanished still has a rank, stakes, or a gift in another's ledger.
        ranked = await self.context.read(server, RICHEST)
        found += await self._check_ledgers(server, {*held.wallets, *held.staked, *ranked})
        in_wallets = sum(held.wallets.values())
        on_tables = sum(sum(stakes.values()) for stakes in held.stakes.values())
        if held.house + in_wallets + on_tables:
            problem = (
                f"holds {held.house:,}, but wallets and tables hold {in_wallets + on_tables:,}"
            )
            found.append(Discrepancy("house", problem))
        return Statement(server, len(held.wallets), in_wallets, on_tables, held.house, found)

    async def _check_ledgers(self, server: Server, people: set[str]) -> list[Discrepancy]:
        """Return the faults in those people's ledgers, and in those of their partners in gifts."""
        found, checked = list[Discrepancy](), set[str]()
        while people := people - checked:
            checked |= people
            partners = set[str]()
            async for whose, ledger in self.context.store.books.ledgers(server, sorted(people)):
                if ledger is None:
                    found.append(Discrepancy(f"wallet of {whose}", "has an unreadable ledger"))
                else:
                    found += _check_ledger(*ledger)
                    partners.update(about for line in ledger[1] if (about := line.movement.about))
            people = partners
        return found

    async def _check_pool(self, pool: TableRef) -> Iterable[str]:
        """Return the mismatches between a tournament's buy-ins and the stakes in the books.

        An added prize is not counted, since the house holds that prize until it is paid.
        """
        read = partial(self.context.read, pool.server, stored.TOURNAMENT.of(pool.place))
        try:
            # Buy-ins move only with a change to the tournament, so read until two reads match.
            while True:
                tournament, booked = await read(), await self.context.store.books.stakes(pool)
                if await read() == tournament:
                    return _check_stakes(tournament.stakes if tournament else {}, booked)
        except Unreadable:
            return ["cannot be read"]


def _as_booked(ref: TableRef) -> TableRef:
    """Return the table's name as the books have it, without a thread's parent channel."""
    return ref._replace(place=ref.place._replace(parent=""))


def _check_table(table: BookedTable, kind: Kind) -> Iterator[str]:
    state, is_open, booked = table
    if not (is_open or booked):
        return
    if state is None:
        yield "cannot be read"
        return
    try:
        on_table = kind.purse.booked_stakes(state)
        # Render and close the audit's own copy of the state, as the table's timer would in the end.
        kind.view(state)
        Table(state, FairCards(random_bytes=bytes)).apply(Close(), state.due_at or 0)
    except Exception as error:
        yield f"cannot be played out ({type(error).__name__})"
        return
    yield from _check_stakes(on_table, booked)


def _check_stakes(on_table: dict[str, int], booked: dict[str, int]) -> Iterator[str]:
    for person in sorted(booked.keys() | on_table.keys()):
        if (chips := on_table.get(person, 0)) != (on_books := booked.get(person, 0)):
            yield f"holds {chips:,} of {person}, but the books say {on_books:,}"


def _check_totals(held: Holdings) -> Iterator[Discrepancy]:
    totals: Counter[str] = Counter()
    for booked in held.stakes.values():
        totals.update(booked)
    for person in sorted(totals.keys() | held.staked.keys()):
        if (staked := held.staked.get(person, 0)) != totals[person]:
            problem = f"come to {totals[person]:,}, but their total is kept as {staked:,}"
            yield Discrepancy(f"stakes of {person}", problem)


def _check_ledger(person: Person, newest_first: list[LedgerLine]) -> Iterator[Discrepancy]:
    account = f"wallet of {person.id}"
    balances = [(line.wallet, line.staked) for line in newest_first]
    if len(newest_first) < LEDGER_LINES:
        balances.append((0, 0))  # No line is trimmed yet, so the ledger starts from zero.
    for line, (after, before) in zip(newest_first, pairwise(balances), strict=False):
        moved = line.movement
        if after != (before[0] + moved.change_in("wallet"), before[1] + moved.change_in("table")):
            yield Discrepancy(account, f"has a ledger line that does not add up ({moved.reason})")
        if min(after) < 0:
            yield Discrepancy(account, f"was overdrawn ({moved.reason})")
    wallet, staked = balances[0]
    if (person.wallet or 0) != wallet:
        yield Discrepancy(account, f"holds {person.wallet or 0:,}, but its ledger says {wallet:,}")
    if person.staked != staked:
        problem = f"come to {person.staked:,}, but the ledger says {staked:,}"
        yield Discrepancy(f"stakes of {person.id}", problem)
