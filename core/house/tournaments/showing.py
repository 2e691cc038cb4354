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


class TournamentSnapshot(NamedTuple):
    """All that is needed to render a tournament."""

    tournament: Tournament
    posted: Posted
    language: str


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
        """End the renders, and drop a tournament whose end has been shown."""
        tournament = snapshot.tournament
        # A finished tournament's timer stays set until the tournament is dropped.
        wait = {**_PROBE_SECONDS, "over": REFRESH_SECONDS}.get(tournament.phase)
        quiet = min(quiet_seconds(tournament, self.clock()), _QUIET_PROBE_SECONDS)
        due_at = wait and self.clock() + max(wait, quiet)
        timer = tournament.message_timer
        confirmation = await self.end_renders(timer, render_ids, tournament.version, due_at)
        if tournament.phase == "over" and confirmation is Confirmation.SETTLED:
            await self._records.drop(tournament, was_posted=bool(snapshot.posted.message_id))
        return confirmation

    def is_under_way(self, snapshot: TournamentSnapshot) -> bool:
        """True until the final, unless the tournament was never shown and has no entrant."""
        tournament = snapshot.tournament
        is_known = bool(snapshot.posted.message_id or tournament.entrants)
        return is_known and tournament.phase not in ("final", "over")

    async def give_up(self, snapshot: TournamentSnapshot) -> bool:
        """Cancel a tournament that nobody can see. During a final, the table does that."""
        tournament = snapshot.tournament
        if tournament.phase in ("final", "over"):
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
