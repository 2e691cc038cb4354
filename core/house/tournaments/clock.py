"""When a tournament next needs looking at, and the time that an outage gives back."""

import math
from dataclasses import replace

from core.house.model.tournament import Tournament
from core.house.tournaments.phases import visibly

_BEAT_SECONDS = 10
_SEATING_BEAT_SECONDS = 2
_LAST_CALL_SECONDS = 600
"""An outage before this much is left for entries does not move the start that was announced."""
_TIMED = ("entries", "qualifier", "interval")


def deadline_of(tournament: Tournament) -> float | None:
    """When time ends the present phase, if time does."""
    return tournament.deadline if tournament.phase in _TIMED else None


def keep_time(tournament: Tournament, playable_since: float, now: float) -> Tournament:
    """Moves the deadline back by the time lost to an outage, or to pings that are not sent yet."""
    lost = (now if tournament.awaits_pings else playable_since) - _watched_since(tournament)
    if tournament.phase in _TIMED and lost > 0:
        return visibly(tournament, deadline=tournament.deadline + lost, seen_at=now)
    return replace(tournament, seen_at=now) if _next_beat(tournament) <= now else tournament


def wake_at(tournament: Tournament) -> float:
    """When the tournament's timer is due."""
    return min(_next_beat(tournament), deadline_of(tournament) or math.inf)


def _next_beat(tournament: Tournament) -> float:
    beat = _SEATING_BEAT_SECONDS if tournament.phase == "seating" else _BEAT_SECONDS
    return _watched_since(tournament) + beat


def _watched_since(tournament: Tournament) -> float:
    if tournament.phase == "entries":
        return max(tournament.seen_at, tournament.deadline - _LAST_CALL_SECONDS)
    return tournament.seen_at
