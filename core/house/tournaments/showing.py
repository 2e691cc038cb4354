"""What a tournament does when its message and pings are shown, or cannot be posted."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from core.house.model import refusals
from core.house.model.place import Timer, log_fields
from core.house.model.posted import REFRESH_SECONDS, Posted
from core.house.model.timers import TOURNAMENT_MESSAGE
from core.house.model.tournament import Tournament
from core.house.scheduling.live import Subject
from core.house.scheduling.outages import Outages
from core.house.store import stored
from core.house.store.context import Context
from core.house.store.declarations import Key
from core.house.store.protocol import Confirmation
from core.house.store.request import Request
from core.house.tournaments.clock import extend_for_outage, quiet_seconds
from core.house.tournaments.director import Director
from core.house.tournaments.phases import Transition
from core.house.tournaments.records import Records

log = logging.getLogger(__name__)

_PROBE_SECONDS = {"entries": 3600, "qualifier": 30, "interval": 30}
"""How often an unchanged message is edited, as only an edit finds an outage or a lost channel."""
_QUIET_PROBE_SECONDS = 900
_SOONEST_RETRY_SECONDS, _LATEST_RETRY_SECONDS = 60, 900
"""How long a series waits to try a barred channel again. Platforms penalise many refusals."""


class TournamentSnapshot(NamedTuple):
    """All that is needed to render a tournament."""

    tournament: Tournament
    posted: Posted
    language: str

    @property
    def is_of_known_series(self) -> bool:
        """True if the tournament belongs to a series that its channel has been shown."""
        series = self.tournament.series
        return series is not None and (bool(self.posted.message_id) or not series.is_first)


class TournamentSubject(Subject[TournamentSnapshot]):
    kind = TOURNAMENT_MESSAGE

    def __init__(
        self, context: Context, outages: Outages, records: Records, director: Director
    ) -> None:
        super().__init__(context, outages)
        self._records = records
        self._director = director

    def key_of(self, timer: Timer) -> Key[Tournament | None]:
        return stored.TOURNAMENT.of(timer.place)

    async def look(self, timer: Timer) -> TournamentSnapshot | None:
        if (tournament := await self._records.at(timer.place)) is None:
            return None
        language = (await self.context.config(timer.server)).settings.language_or
        return TournamentSnapshot(
            tournament, await self.posted(timer), language(tournament.language)
        )

    async def confirm(
        self, snapshot: TournamentSnapshot, render_ids: Sequence[str]
    ) -> Confirmation:
        """End the renders, and drop a tournament whose end has been shown or given up."""
        tournament, now = snapshot.tournament, self.clock()
        timer = tournament.message_timer
        will_retry = self.outages.is_barred(timer) and self._outlasts_bar(snapshot)
        if will_retry:  # The start must come on time, since a bar may last for ever.
            self.outages.forget_failures(timer)
        due_at = _retry_at(tournament, now) if will_retry else _probe_at(tournament, now)
        confirmation = await self.end_renders(timer, render_ids, tournament.version, due_at)
        if tournament.phase == "over" and confirmation is Confirmation.SETTLED and not will_retry:
            # The admin of a series that could never be posted was told that it failed to open.
            await self._records.drop(tournament, ends_series=not snapshot.is_of_known_series)
        return confirmation

    def _outlasts_bar(self, snapshot: TournamentSnapshot) -> bool:
        """True if a bar only puts the render off: in a series' entries, and just after its end."""
        tournament = snapshot.tournament
        has_just_ended = tournament.phase == "over" and self.clock() < tournament.deadline
        return snapshot.is_of_known_series and (tournament.phase == "entries" or has_just_ended)

    def is_under_way(self, snapshot: TournamentSnapshot) -> bool:
        """True until the final, unless the tournament was never shown and has no entrant."""
        if self._outlasts_bar(snapshot):
            return False
        tournament = snapshot.tournament
        is_known = bool(snapshot.posted.message_id or tournament.entrants)
        return is_known and tournament.phase not in ("final", "over")

    async def give_up(self, snapshot: TournamentSnapshot) -> bool:
        """Cancel a tournament that nobody can see. During a final, the table does that."""
        tournament = snapshot.tournament
        if tournament.phase in ("final", "over") or self._outlasts_bar(snapshot):
            return False
        with suppress(refusals.NoTournament):
            await self._director.cancel(tournament, "unseen")
            fields = log_fields(tournament.place)
            log.info("A tournament is cancelled, since the bot is barred", extra=fields)
        return True

    async def note_pinged(self, snapshot: TournamentSnapshot) -> None:
        """Start the clock of those who have been pinged."""
        pinged = snapshot.tournament

        def note(tournament: Tournament, now: float) -> Transition:
            if (tournament.ping_reason, tournament.to_ping) != (pinged.ping_reason, pinged.to_ping):
                return Transition(tournament)
            if now - tournament.seen_at > REFRESH_SECONDS:  # The pings were held up.
                tournament = extend_for_outage(tournament, now, now)
            return Transition(replace(tournament, pinged_for=pinged.ping_reason))

        with suppress(refusals.NoTournament):
            await self._records.edit(Request.by_house(pinged.place), pinged, note)


def _probe_at(tournament: Tournament, now: float) -> float | None:
    """Return when to render a message that is current again, or None to wait for a change."""
    if tournament.phase == "over":  # The timer stays set until the tournament is dropped.
        return now + REFRESH_SECONDS
    if not (tournament.entrants and tournament.phase in _PROBE_SECONDS):
        return None
    quiet = min(quiet_seconds(tournament, now), _QUIET_PROBE_SECONDS)
    return now + max(_PROBE_SECONDS[tournament.phase], quiet)


def _retry_at(tournament: Tournament, now: float) -> float:
    """Return when to try a barred channel again, which is sooner as the deadline nears."""
    wait = (tournament.deadline - now) / 2
    return now + min(max(wait, _SOONEST_RETRY_SECONDS), _LATEST_RETRY_SECONDS)
