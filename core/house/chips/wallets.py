"""Reads wallets and ledgers, and moves chips outside play: gifts and admins' corrections."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from core.game.bets import Amount, chips_for
from core.game.refusals import OutsideLimits, ShortOfChips
from core.house.chips.credit import credit
from core.house.model import refusals
from core.house.model.admin_log import AdminAct
from core.house.model.config import ServerSettings
from core.house.model.ledger import LedgerLine
from core.house.model.news import MOST_NEWS, Correction, Gift, News
from core.house.model.person import Person
from core.house.model.place import Server
from core.house.store import stored
from core.house.store.activity import count_gift
from core.house.store.changes import Append, Change, Remove, log_act
from core.house.store.context import Context
from core.house.store.request import Request
from core.house.tables.admission import (
    check_account_age,
    check_not_banned,
    unless_rewriting_wallets,
)

Adjustment = Literal["grant", "take", "set"]


@dataclass
class Wallets:
    context: Context

    async def look_up(self, server: Server, person: str) -> tuple[Person, ServerSettings]:
        found, config = await self.context.person(server, person), await self.context.config(server)
        return found, config.settings

    async def ledger(self, server: Server, person: str) -> list[LedgerLine]:
        """Return a person's ledger, newest first, then any older gifts and corrections."""
        books = self.context.store.books
        _, lines = await books.ledger(server, person)
        return lines and lines + await books.older_lines(server, person)

    async def bankroll(self, server: Server, person: str) -> tuple[int, list[LedgerLine]]:
        """Return a person's total chips, and their newest ledger lines, oldest first."""
        now, lines = await self.context.store.books.ledger(server, person)
        return (now.wallet or 0) + now.staked, lines[::-1]

    async def give(self, request: Request, to: str, amount: Amount) -> tuple[int, int]:
        """Give chips to another person. Return the chips given, and the giver's new balance."""
        if to == request.person:
            raise refusals.GiftToSelf
        context, server = self.context, request.server

        async def decide(now: float) -> tuple[tuple[int, int], list[Change]]:
            giver, taker = await context.store.books.people(server, [request.person, to])
            config = await context.config(server)
            settings, calendar = config.settings, config.calendar
            check_not_banned(giver.profile, now)
            if not settings.gift_limit:
                raise refusals.NoGifts
            check_account_age(request, settings, now)
            funds, profile = giver.funds(settings), taker.profile.on(calendar.day(now))
            chips = _size_gift(amount, funds, settings.gift_limit)
            # Checked last, with one refusal for all three, so the giver cannot tell which holds.
            is_over_limit = profile.gifts + chips > settings.gift_limit
            if is_over_limit or profile.is_banned_at(now) or taker.is_forgotten:
                raise refusals.CannotReceive(to, settings.gift_limit)
            profile = replace(profile, gifts=profile.gifts + chips)
            givers = giver.profile.after_giving(chips, now)
            untold = await context.read(server, stored.NEWS.of(to))
            received = await context.read(server, stored.GIFTS_RECEIVED.of(to))
            return (chips, funds - chips), [
                *unless_rewriting_wallets(),
                *credit(giver, settings, -chips, "gift to", about=to, profile=givers),
                *credit(taker, settings, chips, "gift from", about=giver.id, profile=profile),
                *_gift_news(to, Gift(giver.id, chips), untold),
                *count_gift(to, chips, calendar.day(now), received),
            ]

        return await self.context.transact(request, decide)

    async def adjust(
        self, request: Request, how: Adjustment, whose: str, amount: Amount, note: str
    ) -> tuple[int, int]:
        """Apply an admin's correction to a wallet. Return the balance before and after."""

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
            act = AdminAct(now, request.person, f"chips {how}", changed, about=whose, note=note)
            return (old, new), [
                *credit(person, settings, new - old, f"admin {how}", note=note),
                *correction_news(whose, new - old, admin=request.person),
                log_act(act),
            ]

        return await self.context.transact(request, decide)


def correction_news(whose: str, chips: int, *, admin: str) -> list[Change]:
    """Return the change that tells a person of a correction, unless it is their own or of 0."""
    return [Append(stored.NEWS.of(whose), Correction(chips))] if chips and whose != admin else []


def _size_gift(amount: Amount, funds: int, limit: int) -> int:
    """Return a gift's amount in chips, or refuse it. Nothing here depends on the recipient."""
    chips = chips_for(amount, funds, 1, min(limit, funds) if amount == "max" else funds)
    if funds and not chips and isinstance(amount, Fraction):
        raise OutsideLimits("gift", chips, 1, funds)
    chips = max(1, chips)
    if chips > funds:
        raise ShortOfChips(needed=chips, funds=funds)
    if chips > limit:
        raise refusals.GiftTooLarge(limit)
    return chips


def _gift_news(to: str, gift: Gift, untold: list[News]) -> list[Change]:
    """Return the changes that add a gift to the recipient's news.

    Once the list is half full, one giver's gifts are merged, so that no news drops off the end.
    They are not merged sooner, since a gift that is being reported at this moment would count
    twice.
    """
    is_filling = len(untold) >= MOST_NEWS // 2
    same = [each for each in untold if isinstance(each, Gift) and each.about == gift.about]
    summed = same if is_filling else []
    key, chips = stored.NEWS.of(to), gift.chips + sum(each.chips for each in summed)
    return [*(Remove(key, each) for each in summed), Append(key, Gift(gift.about, chips))]
