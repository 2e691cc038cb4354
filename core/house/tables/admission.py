"""The house's own conditions on play, over and above the rules of the game."""

from collections.abc import Sequence
from dataclasses import replace

from core.game.actions import Action, Close, Join, JoinOrWait, PlaceBet, TakeHint
from core.game.events import BetPlaced, BetReturned, Event
from core.game.seats import is_bot
from core.game.state import TableState
from core.house import refusals
from core.house.people.person import Profile
from core.house.servers.calendar import DAY_SECONDS
from core.house.servers.config import Settings
from core.house.store.changes import Change, SaveProfile, opening
from core.house.store.transactions import Request
from core.house.tables.policy import Occasion


def admit(action: Action, state: TableState, occasion: Occasion) -> None:
    _, place, config, person, now = occasion
    if isinstance(action, Join | JoinOrWait | PlaceBet):
        if not config.access.allows(place):
            raise refusals.WrongChannel(config.access.channels)
        if person.profile.is_banned_at(now) or not is_bot(action.player):
            check_may_bet(person.profile, now)
    elif isinstance(action, TakeHint):
        if not (state.live_round or state).rules.hints:
            raise refusals.NoHints
    elif isinstance(action, Close) and state.is_closed:
        raise refusals.NoTable


def ban_refusal(profile: Profile, now: float) -> refusals.Banned | None:
    return refusals.Banned(profile.banned_until) if profile.is_banned_at(now) else None


def check_not_banned(profile: Profile, now: float) -> None:
    if refusal := ban_refusal(profile, now):
        raise refusal


def check_account_age(request: Request, settings: Settings, now: float) -> None:
    """For whatever lets a spare account pass chips on to its owner."""
    if request.account_created_at is not None and (days := settings.min_account_days):
        old_enough_at = request.account_created_at + days * DAY_SECONDS
        if old_enough_at > now:
            raise refusals.AccountTooNew(days, old_enough_at)


def check_may_bet(profile: Profile, now: float) -> None:
    check_not_banned(profile, now)
    if profile.break_until > now:
        raise refusals.OnBreak(profile.break_until)


def count_towards_cap(events: Sequence[Event], occasion: Occasion) -> list[Change]:
    """A round counts towards the day's cap from the bet on, so many tables cannot beat the cap."""
    config, person, now = occasion.config, occasion.person, occasion.now
    change = sum(
        1 if isinstance(event, BetPlaced) else -1
        for event in events
        if isinstance(event, BetPlaced | BetReturned) and event.player == person.id
    )
    if not change:
        return []
    profile, cap = person.profile.on(config.calendar.day(now)), config.settings.rounds_per_day
    if change > 0 and 0 < cap <= profile.rounds:
        raise refusals.RoundCapReached(cap, config.calendar.end_of_day(now))
    counted = replace(profile, rounds=max(0, profile.rounds + change))
    return [*opening(person, config.settings), SaveProfile(person.id, counted)]
