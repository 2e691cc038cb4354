"""Hands a person their news, summed up and without what is no longer true."""

from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from core.game.state import TableState
from core.house.model.config import Config
from core.house.model.earned import EarnedTitle
from core.house.model.news import (
    CalledOffBet,
    CancelledEntry,
    Correction,
    Gift,
    LostPlace,
    MissedEntry,
    News,
    NewTitle,
    Payment,
    Placing,
    PurchaseUndone,
    SeasonPrize,
    StoodHand,
    TournamentNews,
    WalletReset,
)
from core.house.model.person import Person
from core.house.model.place import Place, TableRef
from core.house.store import stored
from core.house.store.changes import Remove
from core.house.store.context import Context
from core.house.store.errors import UnreadableTable
from core.house.store.request import Request

_MOST_PLACES = 3


@dataclass
class Digest:
    """A person's news, with the facts that decide what the person can do next."""

    person: Person
    config: Config
    now: float
    is_at_table: bool
    """True if the person sits or waits at the table of the channel where they are told."""
    is_table_reserved: bool
    """True if that table is kept for a tournament's final."""
    was_reset: bool = False
    stood_hands: list[StoodHand] = field(default_factory=list)
    """Oldest first."""
    gifts: Counter[str | None] = field(default_factory=Counter)
    """The chips given, by giver. None stands for all givers who have been erased."""
    correction: int = 0
    """The sum of the chips that admins have added and taken."""
    payments: list[Payment] = field(default_factory=list)
    """Oldest first."""
    tournaments: list[TournamentNews] = field(default_factory=list)
    """Oldest first."""
    titles: list[EarnedTitle] = field(default_factory=list)
    """The titles that the person has earned, oldest first."""
    lost_places: Sequence[LostPlace] = ()

    @property
    def is_about_chips(self) -> bool:
        moved = self.was_reset, self.stood_hands, self.gifts, self.correction, self.payments
        return any(moved) or any(each.chips for each in self.tournaments)


@dataclass
class Mailbox:
    context: Context

    async def deliver(
        self, place: Place, person: str, tell: Callable[[Digest], Awaitable[None]]
    ) -> None:
        """Pass a person's news to `tell`, if any is worth telling, and only then delete the news.

        So a crash repeats news at worst, and loses none. `place` is where the person is told.
        """
        key = stored.NEWS.of(person)
        if news := await self.context.read(place.server, key):
            digest = await self._digest(place, person, news)
            if digest.is_about_chips or digest.tournaments or digest.titles or digest.lost_places:
                await tell(digest)
            told = [Remove(key, each) for each in news]
            await self.context.commit(Request.by_house(Place(place.server)), told)

    async def _digest(self, place: Place, person: str, newest_first: Sequence[News]) -> Digest:
        context, here = self.context, await self._table_in(place)
        digest = Digest(
            await context.person(place.server, person),
            await context.config(place.server),
            context.clock(),
            is_at_table=bool(here and here.has_place_for(person)),
            is_table_reserved=bool(here and here.reserved_for),
        )
        lost: dict[str, LostPlace] = {}
        for each in newest_first:
            match each:
                case WalletReset():
                    digest.was_reset = True
                case StoodHand():
                    digest.stood_hands.insert(0, each)
                case Gift():
                    digest.gifts[each.about] += each.chips
                case Correction():
                    digest.correction += each.chips
                case SeasonPrize() | PurchaseUndone() | CalledOffBet():
                    digest.payments.insert(0, each)
                case Placing() | MissedEntry() | CancelledEntry():
                    digest.tournaments.insert(0, each)
                case NewTitle():
                    digest.titles.insert(0, each.title)
                case LostPlace() if each.is_recent_at(digest.now):
                    lost.setdefault(each.channel, each)
        # Someone who is banned or on a break must not be invited back.
        if not digest.person.profile.is_barred_at(digest.now):
            latest = list(lost.values())[:_MOST_PLACES]
            digest.lost_places = [it for it in latest if not await self._is_back(place, person, it)]
        return digest

    async def _is_back(self, place: Place, person: str, lost: LostPlace) -> bool:
        table = await self._table_in(Place(place.server, lost.channel))
        return bool(table and table.has_place_for(person))

    async def _table_in(self, place: Place) -> TableState | None:
        with suppress(UnreadableTable):
            table, _ = await self.context.store.tables.read(TableRef(place))
            return table.state
        return None
