"""Free chips: the daily with its streak, and the bailout of someone who is broke."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from core.game.refusals import Refusal
from core.house.chips.credit import credit
from core.house.chips.free_chips import bailout_of
from core.house.model import refusals
from core.house.model.calendar import DAY_SECONDS, HOUR_SECONDS
from core.house.model.config import Config
from core.house.model.person import Person, Profile
from core.house.model.place import Place, Server
from core.house.store.changes import Change
from core.house.store.context import Context
from core.house.store.request import Request
from core.house.tables.admission import ban_refusal

LONGEST_PAID_STREAK = 7


class Daily(NamedTuple):
    """What one claim of the daily chips pays."""

    chips: int
    """The chips paid, including the bonus."""
    bonus: int
    streak: int
    """The number of consecutive days with a claim before the day of this claim."""


@dataclass(frozen=True)
class FreeChipsStatus:
    """Whether a person can claim a daily or a bailout at `now`, and if not, why not."""

    person: Person
    config: Config
    now: float

    @property
    def funds(self) -> int:
        return self.person.funds(self.config.settings)

    def can_bet_at(self, place: Place) -> bool:
        """True if the person may play there now, and can pay the minimum bet."""
        config = self.config
        may_play = config.access.allows(place) and not self.person.profile.is_barred_at(self.now)
        return may_play and self.funds >= config.rules_at(place).min_bet

    def after(self, paid: int, profile: Profile) -> Self:
        """Return the status once the person has been paid that much, and has that profile."""
        return replace(self, person=self.person._replace(wallet=self.funds + paid, profile=profile))

    def daily(self, claimed_at: float) -> Daily:
        """Return what a daily claimed at that time pays. Only a day's first gets the bonus."""
        settings, calendar, profile = (
            self.config.settings,
            self.config.calendar,
            self.person.profile,
        )
        last, streak, bonus = profile.daily_at, 0, 0
        if last is not None and claimed_at < calendar.end_of_day(last):
            streak = profile.streak
        elif last is not None and self._keeps_streak(last, claimed_at):
            streak = profile.streak + 1
            bonus = settings.daily_streak_bonus * min(streak, LONGEST_PAID_STREAK)
        return Daily(settings.daily_chips + bonus, bonus, streak)

    @property
    def daily_at(self) -> float:
        """When the next daily can be claimed, allowing for new settings at the day's end."""
        day_ends = self.config.calendar.end_of_day(self.now)
        ready_at = self._daily_by_the_rule_at(self.now)
        return (
            ready_at if ready_at < day_ends else max(day_ends, self._daily_by_the_rule_at(day_ends))
        )

    @property
    def daily_refusal(self) -> Refusal | None:
        """The refusal that a claim of the daily would get, or None if the claim is allowed."""
        if banned := ban_refusal(self.person.profile, self.now):
            return banned
        if not self.config.settings.daily_chips:
            return refusals.NoDaily()
        return refusals.DailyTooSoon(self.daily_at) if self.daily_at > self.now else None

    @property
    def bailout_refusal(self) -> Refusal | None:
        """The refusal that a claim of a bailout would get, or None if the claim is allowed."""
        profile, least = self.person.profile, self.config.rules.min_bet
        top_up_to, wait_seconds, _ = bailout_of(self.config)
        if banned := ban_refusal(profile, self.now):
            return banned
        if not top_up_to:
            return refusals.NoBailouts()
        # A buy-in is a stake. Gifts and purchases count, or every hour's bailout could go on them.
        if (worth := self.funds + self.person.staked + profile.paid_out_lately(self.now)) >= least:
            return refusals.NotBroke(worth, least)
        if self.daily_refusal is None:
            return refusals.DailyComesFirst()
        if self.funds >= top_up_to:
            return refusals.NothingToTopUp(top_up_to)
        if profile.bailout_at is not None and profile.bailout_at + wait_seconds > self.now:
            return refusals.BailoutTooSoon(profile.bailout_at + wait_seconds)
        return None

    def _keeps_streak(self, last: float, claimed_at: float) -> bool:
        """True if a claim continues the streak. Under either reset rule it may be a day late."""
        calendar = self.config.calendar
        if calendar.era(claimed_at).daily_resets == "midnight":
            return calendar.is_unbroken(last, claimed_at)
        return claimed_at - last <= self.config.settings.daily_hours * HOUR_SECONDS + DAY_SECONDS

    def _daily_by_the_rule_at(self, time: float) -> float:
        """Return when the next daily is due under the reset rule in force at `time`."""
        calendar, last = self.config.calendar, self.person.profile.daily_at
        if last is None:
            return 0
        if calendar.era(time).daily_resets == "midnight":
            return calendar.end_of_day(last)
        return last + self.config.settings.daily_hours * HOUR_SECONDS


@dataclass
class Dailies:
    context: Context

    async def status(self, server: Server, person: str) -> FreeChipsStatus:
        context = self.context
        found, config = await context.person(server, person), await context.config(server)
        return FreeChipsStatus(found, config, context.clock())

    async def claim(self, request: Request) -> tuple[Daily, FreeChipsStatus]:
        """Pay the daily. Return what was paid, and the person's status after that."""

        async def decide(now: float) -> tuple[tuple[Daily, FreeChipsStatus], list[Change]]:
            seen = await self.status(request.place.server, request.person)
            if refusal := seen.daily_refusal:
                raise refusal
            person, daily = seen.person, seen.daily(seen.now)
            profile = replace(person.profile, daily_at=seen.now, streak=daily.streak)
            changes = credit(person, seen.config.settings, daily.chips, "daily", profile=profile)
            return (daily, seen.after(daily.chips, profile)), changes

        return await self.context.transact(request, decide)

    async def bail_out(self, request: Request) -> tuple[int, FreeChipsStatus]:
        """Pay a bailout. Return the chips paid, and the person's status after that."""

        async def decide(now: float) -> tuple[tuple[int, FreeChipsStatus], list[Change]]:
            seen = await self.status(request.place.server, request.person)
            if refusal := seen.bailout_refusal:
                raise refusal
            person, settings = seen.person, seen.config.settings
            paid = bailout_of(seen.config).top_up_to - seen.funds
            profile = replace(person.profile, bailout_at=now)
            changes = credit(person, settings, paid, "bailout", profile=profile)
            return (paid, seen.after(paid, profile)), changes

        return await self.context.transact(request, decide)
