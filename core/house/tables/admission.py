"""The house's own conditions on play, over and above the rules of the game."""

from collections.abc import Iterable

from core.house.model import refusals
from core.house.model.calendar import DAY_SECONDS
from core.house.model.config import ServerSettings
from core.house.model.person import Person, Profile, pseudonym
from core.house.model.place import Server
from core.house.scheduling.jobs import expect_no_job
from core.house.store import stored
from core.house.store.changes import Change, expect_unchanged
from core.house.store.request import Request

RESET_JOB, IMPORT_JOB = "reset", "import"
"""The names of the two jobs that rewrite a server's wallets."""
SEASON_JOB, REMOVAL_JOB = "season-end", "removal"


def ban_refusal(profile: Profile, now: float) -> refusals.Banned | None:
    return refusals.Banned(profile.banned_until) if profile.is_banned_at(now) else None


def check_not_banned(profile: Profile, now: float) -> None:
    if refusal := ban_refusal(profile, now):
        raise refusal


def check_may_bet(profile: Profile, now: float) -> None:
    """Refuse someone who is banned or on a break."""
    check_not_banned(profile, now)
    if profile.break_until > now:
        raise refusals.OnBreak(profile.break_until)


def check_account_age(request: Request, settings: ServerSettings, now: float) -> None:
    """Refuse a new account. It guards whatever lets a spare account pass chips to its owner."""
    if request.account_created_at is not None and (days := settings.min_account_days):
        old_enough_at = request.account_created_at + days * DAY_SECONDS
        if old_enough_at > now:
            raise refusals.AccountTooNew(days, old_enough_at)


def unless_resetting() -> Change:
    """Return a change that fails a commit during a reset, so that no chips move under it."""
    return expect_no_job(RESET_JOB, refusals.WalletsBusy)


def unless_rewriting_wallets(error: type[Exception] = refusals.WalletsBusy) -> list[Change]:
    """Return the changes that fail a commit with `error` during a reset or an import.

    They go with any commit that moves chips between people. Otherwise chips could move from a
    wallet that the job has yet to set into one that it has set, which would create chips.
    """
    return [expect_no_job(name, error) for name in (RESET_JOB, IMPORT_JOB)]


def unless_ending_season() -> Change:
    """Return a change that fails a commit while a season's end is taking titles from the boards."""
    return expect_no_job(SEASON_JOB, refusals.Busy)


def removal_name(server: Server, person: str) -> str:
    """Return the name of the job that unseats a person after a ban or a break."""
    return f"{REMOVAL_JOB}:{pseudonym(server, person)}"


def unless_barred_since(person: Person) -> Change:
    """Return a change that makes a commit conflict if the person's profile has changed meanwhile.

    A ban or a break visits only the tables that name the person, so it misses a seat being taken.
    """
    return expect_unchanged(stored.PROFILE.of(person.id), person.profile)


def unless_removing(server: Server, people: Iterable[str]) -> list[Change]:
    """Return the changes that fail a deal until a barred person's bet has been returned."""
    return [expect_no_job(removal_name(server, each), refusals.Busy) for each in people]
