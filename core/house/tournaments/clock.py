"""When a tournament next needs looking at, and the time that an outage gives back."""

from dataclasses import replace

from core.house.tables.timers import OUTAGE_SECONDS
from core.house.tournaments.phases import visibly
from core.house.tournaments.tournament import Tournament

MOST_NAMED = 20
"""With more entrants, changes to the message are gathered for `_GATHER_SECONDS`."""
_GATHER_SECONDS = 4
_PROBE_SECONDS = 3600
"""Only an edit finds out that the channel is gone, and its buy-ins should not wait a week."""
_BEAT_SECONDS = 10
_SEATING_BEAT_SECONDS = 2
_LAST_CALL_SECONDS = 600
"""An outage before this much is left for entries does not move the start that was announced."""
_TIMED = ("entries", "qualifier", "interval")


def keep_time(tournament: Tournament, awake_since: float, now: float) -> Tournament:
    """No time runs while the bot is away, or before those who are called have been pinged."""
    since, deadline = _watched_since(tournament), tournament.deadline
    if tournament.phase in _TIMED:
        is_missed = now > deadline + OUTAGE_SECONDS or tournament.to_ping
        if (lost := (now if is_missed else awake_since) - since) > 0:
            return visibly(tournament, deadline=deadline + lost, seen_at=now)
    return replace(tournament, seen_at=now) if _next_beat(tournament) <= now else tournament


def draw_at(tournament: Tournament) -> float | None:
    """When its message or its pings next need work, if they do."""
    shown = tournament.shown
    if tournament.to_ping or shown.call != tournament.call or shown.phase != tournament.phase:
        return shown.busy_until
    if shown.version == tournament.version:
        is_waiting = tournament.phase == "entries"
        return max(shown.busy_until, shown.at + _PROBE_SECONDS) if is_waiting else None
    is_crowded = len(tournament.entrants) > MOST_NAMED and tournament.phase != "final"
    return max(shown.busy_until, shown.at + _GATHER_SECONDS * is_crowded)


def wake_at(tournament: Tournament) -> float:
    deadline = tournament.deadline if tournament.phase in _TIMED else None
    times = _next_beat(tournament), deadline, draw_at(tournament)
    return min(time for time in times if time is not None)


def _next_beat(tournament: Tournament) -> float:
    beat = _SEATING_BEAT_SECONDS if tournament.phase == "seating" else _BEAT_SECONDS
    return _watched_since(tournament) + beat


def _watched_since(tournament: Tournament) -> float:
    if tournament.phase == "entries":
        return max(tournament.seen_at, tournament.deadline - _LAST_CALL_SECONDS)
    return tournament.seen_at
