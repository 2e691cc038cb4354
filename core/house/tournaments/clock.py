"""A tournament's clock: when its timer is due, and how an outage extends its deadline."""

import math
from dataclasses import replace

from core.house.model.tournament import LONG_QUALIFIER_SECONDS, Tournament
from core.house.tournaments.phases import with_new_version

_CHECK_SECONDS = 10
_SEATING_CHECK_SECONDS = 2
_QUIET_CHECK_SECONDS = 300
_LAST_CALL_SECONDS = 600
"""The last stretch of the entries. Only an outage within it postpones the announced start."""
_LATEST_START_SECONDS = 3600
_TIMED = ("entries", "qualifier", "interval")


def deadline_of(tournament: Tournament) -> float | None:
    """Return when the present phase ends, or None if the phase has no time limit."""
    return tournament.deadline if tournament.phase in _TIMED else None


def extend_for_outage(tournament: Tournament, playable_since: float, now: float) -> Tournament:
    """Return the tournament with its deadline extended by any outage or wait for its pings."""
    lost = (now if tournament.awaits_pings else playable_since) - _watched_since(tournament)
    if tournament.phase in _TIMED and lost > 0:
        return with_new_version(tournament, deadline=tournament.deadline + lost, seen_at=now)
    return replace(tournament, seen_at=now) if _next_check_at(tournament) <= now else tournament


def is_start_missed(tournament: Tournament, playable_since: float, now: float) -> bool:
    """True if an outage has lasted until so long after the start that nobody still waits for it."""
    announced = tournament.announced_start or tournament.deadline
    late_by = max(playable_since - announced, now - tournament.deadline)
    return tournament.phase == "entries" and late_by > _LATEST_START_SECONDS


def wake_at(tournament: Tournament) -> float:
    """Return when the tournament's timer is due."""
    deadline = deadline_of(tournament) or math.inf
    return min(_next_check_at(tournament), tournament.reminder_at, deadline)


def quiet_seconds(tournament: Tournament, now: float) -> float:
    """Return how long it is until a long qualifier's last stretch, or 0 at any other time.

    Until then nobody is short of time, so an outage need not be measured closely.
    """
    left = tournament.deadline - LONG_QUALIFIER_SECONDS - now
    return max(left, 0) if tournament.phase == "qualifier" else 0


def _next_check_at(tournament: Tournament) -> float:
    """Return when the tournament's next periodic check is due."""
    interval = _SEATING_CHECK_SECONDS if tournament.phase == "seating" else _CHECK_SECONDS
    quiet = min(quiet_seconds(tournament, tournament.seen_at), _QUIET_CHECK_SECONDS)
    return _watched_since(tournament) + max(interval, quiet)


def _watched_since(tournament: Tournament) -> float:
    """Return the time from which an outage extends the deadline."""
    if tournament.phase == "entries":
        return max(tournament.seen_at, tournament.deadline - _LAST_CALL_SECONDS)
    return tournament.seen_at
