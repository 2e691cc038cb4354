"""Checks that every chip is accounted for. It only reads, and play may go on meanwhile."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from core.game.actions import Close
from core.game.shuffle import FairCards
from core.game.table import Table
from core.house.chips.ledger import LEDGER_LINES, LedgerLine
from core.house.people.boards import RICHEST
from core.house.people.person import Person
from core.house.place import Server, TableRef
from core.house.store.protocol import (
    BookedTable,
    Holdings,
    Store,
    UnreadableLedger,
    UnreadableTournament,
)
from core.house.tables.policy import Policies, Policy, policy_of
from core.house.tournaments.tournament import TOURNAMENT


class Discrepancy(NamedTuple):
    account: str
    problem: str


class Statement(NamedTuple):
    server: Server
    wallets: int
    in_wallets: int
    on_tables: int
    house: int
    """Below zero by the chips that it has put into play."""
    discrepancies: list[Discrepancy]


@dataclass
class Audit:
    store: Store
    policies: Policies

    async def run(self) -> list[Statement]:
        servers = self.store.servers
        return [
            await self.check(server)
            for platform in await servers.platforms()
            for server, delete_at in sorted((await servers.deletion_times(platform)).items())
            if delete_at > -math.inf  # Or it is half deleted.
        ]

    async def check(self, server: Server) -> Statement:
        """Each ledger vouches for a wallet and its stakes. The house is the other side of all."""
        books = self.store.books
        held = await books.holdings(server)
        found = list(_check_totals(held))
        refs = {ref: ref for ref in held.stakes}
        refs |= {_as_booked(ref): ref for ref in await self.store.tables.open_tables(server)}
        refs |= {_as_booked(ref): ref for ref in await self.store.tournaments.on(server)}
        for booked, ref in sorted(refs.items()):
            if ref.kind == TOURNAMENT:
                account = f"tournament in {ref.place.channel}"
                problems = await self._check_pool(ref, held.stakes.get(booked, ()))
            else:
                table = await books.table(ref, held.stakes.get(booked, ()))
                account = f"table in {ref.place.channel} {ref.slot}".rstrip()
                problems = _check_table(table, policy_of(self.policies, ref, table.state))
            found += (Discrepancy(account, problem) for problem in problems)
        # Someone whose wallet has vanished still has a rank, stakes, or a gift in another's ledger.
        ranked = [each async for each in books.ranked(server, RICHEST)]
        named = {*held.wallets, *held.staked, *ranked}
        people = sorted(named)
        for whose in people:
            try:
                person, lines = await books.ledger(server, whose)
            except UnreadableLedger:
                found.append(Discrepancy(f"wallet of {whose}", "has an unreadable ledger"))
                continue
            found += _check_ledger(person, lines)
            partners = {about for line in lines if (about := line.movement.about)} - named
            named |= partners
            people += sorted(partners)
        in_wallets = sum(held.wallets.values())
        on_tables = sum(sum(stakes.values()) for stakes in held.stakes.values())
        if held.house + in_wallets + on_tables:
            problem = (
                f"holds {held.house:,}, but wallets and tables hold {in_wallets + on_tables:,}"
            )
            found.append(Discrepancy("house", problem))
        return Statement(server, len(held.wallets), in_wallets, on_tables, held.house, found)

    async def _check_pool(self, ref: TableRef, people: Iterable[str]) -> Iterable[str]:
        """The house's own prize stays with the house until it is paid."""
        try:
            tournament, booked = await self.store.tournaments.with_stakes(ref, people)
        except UnreadableTournament:
            return ["cannot be read"]
        return _check_stakes(tournament.stakes if tournament else {}, booked)


def _as_booked(ref: TableRef) -> TableRef:
    return ref._replace(place=ref.place._replace(parent=""))


def _check_table(table: BookedTable, policy: Policy) -> Iterator[str]:
    state, is_open, booked = table
    if not (is_open or booked):
        return
    if state is None:
        yield "cannot be read"
        return
    try:
        lying = policy.booked_stakes(state)
        # As its timers would in the end. The state is the audit's own copy.
        policy.view(state)
        Table(state, FairCards(random_bytes=bytes)).apply(Close(), state.due_at or 0)
    except Exception as error:
        yield f"cannot be played out ({type(error).__name__})"
        return
    yield from _check_stakes(lying, booked)


def _check_stakes(lying: dict[str, int], booked: dict[str, int]) -> Iterator[str]:
    for person in sorted(booked.keys() | lying.keys()):
        if (chips := lying.get(person, 0)) != (on_books := booked.get(person, 0)):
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
        balances.append((0, 0))  # Nothing is trimmed yet, so it began with nothing.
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
