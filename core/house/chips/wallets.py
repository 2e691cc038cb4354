"""Chips that move away from the tables: gifts and an admin's corrections."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import count
from typing import Literal

from core.game.actions import Close
from core.game.bets import Amount, chips_for
from core.game.refusals import OutsideLimits, ShortOfChips
from core.house import refusals
from core.house.chips.credit import credit
from core.house.chips.ledger import LedgerLine
from core.house.coaching.grading import Coach
from core.house.people.boards import Unrank, kept_boards
from core.house.people.news import MOST_NEWS, Gift, News
from core.house.people.person import Person
from core.house.people.tallies import ClearTallies
from core.house.place import Server
from core.house.servers.config import Settings
from core.house.store.changes import (
    AddNews,
    AdminAct,
    Change,
)
from core.house.store.queues import Patience
from core.house.store.transactions import Request, Transactions
from core.house.tables.acting import Tables
from core.house.tables.admission import check_account_age, check_not_banned
from core.house.tables.open_tables import Display, OpenTables
from core.house.tournaments.exits import Exits

Adjustment = Literal["grant", "take", "set"]


@dataclass
class Wallets:
    transactions: Transactions
    tables: Tables
    coach: Coach
    exits: Exits

    async def look_up(self, server: Server, person: str) -> tuple[Person, Settings]:
        books = self.transactions.store.books
        return await books.person(server, person), (await books.config(server)).settings

    async def ledger(self, server: Server, person: str) -> list[LedgerLine]:
        """Newest first, and then the older gifts and corrections that are kept."""
        books = self.transactions.store.books
        _, lines = await books.ledger(server, person)
        return lines and lines + await books.older_lines(server, person)

    async def bankroll(self, server: Server, person: str) -> tuple[int, list[LedgerLine]]:
        """All their chips, and oldest first the lines after which the wallet held them all."""
        now, lines = await self.transactions.store.books.ledger(server, person)
        return (now.wallet or 0) + now.staked, [line for line in reversed(lines) if not line.staked]

    async def give(self, request: Request, to: str, amount: Amount) -> tuple[int, int]:
        """The chips given, and the giver's wallet after."""
        if to == request.person:
            raise refusals.GiftToSelf
        books, server = self.transactions.store.books, request.place.server

        async def decide(now: float) -> tuple[tuple[int, int], list[Change]]:
            giver, taker = [await books.person(server, each) for each in (request.person, to)]
            config = await books.config(server)
            settings, calendar = config.settings, config.calendar
            check_not_banned(giver.profile, now)
            if not settings.gift_limit:
                raise refusals.NoGifts
            check_account_age(request, settings, now)
            funds, profile = giver.funds(settings), taker.profile.on(calendar.day(now))
            chips = _size_gift(amount, funds, settings.gift_limit)
            # Last, and with one refusal for all three, so that asking reveals none of them.
            is_over_limit = profile.gifts + chips > settings.gift_limit
            if is_over_limit or profile.is_banned_at(now) or taker.is_forgotten:
                raise refusals.CannotReceive(to, settings.gift_limit)
            profile = replace(profile, gifts=profile.gifts + chips)
            givers = giver.profile.after_giving(chips, now)
            return (chips, funds - chips), [
                *credit(giver, settings, -chips, "gift to", about=to, profile=givers),
                *credit(taker, settings, chips, "gift from", about=giver.id, profile=profile),
                _gift_news(to, Gift(giver.id, chips), await books.news(server, to)),
            ]

        return await self.transactions.run(request, decide)

    async def adjust(
        self, request: Request, how: Adjustment, whose: str, amount: Amount, note: str
    ) -> tuple[int, int]:
        """An admin's correction of free chips. Gives the wallet before and after."""

        async def decide(now: float) -> tuple[tuple[int, int], list[Change]]:
            person, settings = await self.look_up(request.place.server, whose)
            if person.is_forgotten:
                raise refusals.Forgotten(whose)
            old = person.funds(settings)
            chips = chips_for(amount, old, 1, old)
            new = {"grant": old + chips, "take": old - chips, "set": chips}[how]
            if new < 0:
                raise refusals.NotThatMany(whose, old)
            changed = {"wallet": (old, new)}
            return (old, new), [
                *credit(person, settings, new - old, f"admin {how}", note=note),
                AdminAct(now, request.person, f"chips {how}", changed, about=whose, note=note),
            ]

        return await self.transactions.run(request, decide)

    async def reset(self, request: Request, display: Display) -> None:
        """End all play, put every wallet back, and clear statistics and leaderboards."""
        books, server, numbers = self.transactions.store.books, request.place.server, count()
        open_tables = OpenTables(self.tables, request, display)

        async def close_tables() -> None:
            await self.exits.cancel_tournaments(request, display)
            await open_tables.act_everywhere(Close(), f"close{next(numbers)}", in_private_too=True)
            await self.coach.catch_up(server)

        async def note(now: float) -> tuple[None, list[Change]]:
            return None, [AdminAct(now, request.person, "chips reset")]

        async def restart(whose: str, now: float) -> tuple[bool, list[Change]]:
            person, config = await books.person(server, whose), await books.config(server)
            settings = config.settings
            if person.wallet is None or person.staked:
                return not person.staked, []
            change = settings.starting_chips - person.wallet
            cleared = ClearTallies(whose), Unrank(whose, kept_boards(config.season, now))
            return True, [*credit(person, settings, change, "reset"), *cleared]

        await self.transactions.run(request, note)
        await close_tables()
        async for whose in books.people(server):
            # Named by a number, since a commit's name is stored and would outlast an erasure.
            part, patience = request.part(f"wallet{next(numbers)}"), Patience()
            # Chips that reached a table since it closed must not sit the reset out there.
            while not await self.transactions.run(part, partial(restart, whose)):
                await patience.pause()
                await close_tables()


def _size_gift(amount: Amount, funds: int, limit: int) -> int:
    """The chips that an amount comes to. It depends on nothing about who gets them."""
    chips = chips_for(amount, funds, 1, min(limit, funds) if amount == "max" else funds)
    if funds and not chips and isinstance(amount, Fraction):
        raise OutsideLimits("gift", chips, 1, funds)
    chips = max(1, chips)
    if chips > funds:
        raise ShortOfChips(needed=chips, funds=funds)
    if chips > limit:
        raise refusals.GiftTooLarge(limit)
    return chips


def _gift_news(to: str, gift: Gift, untold: list[News]) -> AddNews:
    """No flood of small gifts pushes other news out.

    They are summed only then, since one that is being told at this moment would count twice.
    """
    is_filling = len(untold) >= MOST_NEWS // 2
    same = [each for each in untold if isinstance(each, Gift) and each.about == gift.about]
    summed = same if is_filling else []
    return AddNews(to, Gift(gift.about, gift.chips + sum(each.chips for each in summed)), summed)
