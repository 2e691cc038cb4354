"""The kinds of live message: a channel's table, a tournament, a season's end and a recap."""

import asyncio
from collections.abc import Sequence
from functools import partial

from core.chat.live.keeper import Keeper
from core.chat.live.message import LiveMessage, Ping
from core.chat.live.posts import key_for
from core.chat.message import Message
from core.chat.platform import Platform
from core.chat.text.languages import locale_for
from core.chat.views.buttons import encode_decision
from core.chat.views.recap import recap_message
from core.chat.views.season import season_message
from core.chat.views.table import channel_message, hurry_ping, seat_ping
from core.chat.views.tournament import ping_message, tournament_message
from core.house.house import House
from core.house.model.posted import ONLY_VERSION
from core.house.model.tournament import ping_occasion
from core.house.scheduling.announcements import AnnouncementSnapshot
from core.house.scheduling.queued_posts import QueuedPost
from core.house.store.batches import in_batches
from core.house.tables.snapshot import Snapshot
from core.house.tournaments.clock import deadline_of
from core.house.tournaments.showing import TournamentSnapshot
from core.house.training.recaps import RecapSnapshot


class Keepers:
    """One platform's keeper for each kind."""

    def __init__(self, house: House, platform: Platform) -> None:
        render_tournament = partial(_live_tournament, most_pinged=platform.most_pinged)
        self.tables = Keeper(house.live_tables, _live_table, platform)
        self.tournaments = Keeper(house.live_tournaments, render_tournament, platform)
        self.announcements = Keeper(house.live_announcements, _live_announcement, platform)
        self.recaps = Keeper(house.live_recaps, _live_recap, platform)

    @property
    def tasks(self) -> list[asyncio.Task[None]]:
        keepers = self.tables, self.tournaments, self.announcements, self.recaps
        return [task for keeper in keepers for task in keeper.tasks]


def _live_table(table: Snapshot) -> LiveMessage:
    view = table.view
    hurried = table.people_to_ping if table.settings.hurry_pings else []
    wanted = (
        (hurried, encode_decision(view.decision), hurry_ping),
        (view.called, view.decision.table, seat_ping),
    )
    pings = [
        # An occasion is a hash, since the record of the pings should name nobody.
        Ping({key_for(each, moment)[:8]: [each] for each in people}, partial(render, table))
        for people, moment, render in wanted
        if people
    ]
    return LiveMessage(
        table.ref.timer,
        view.decision.table,
        table.version,
        table.posted,
        table.has_message,
        channel_message(table),
        pings,
        edition=view.round_number,
        is_over=view.is_closed,
        may_post=not view.is_closed,
        is_summary=view.is_closed and bool(view.sitting.rounds),
    )


def _live_tournament(snapshot: TournamentSnapshot, most_pinged: int) -> LiveMessage:
    tournament, posted, language = snapshot
    locale, pings = locale_for(language), []

    def render_ping(people: Sequence[str], _message_id: str) -> Message:
        return ping_message(tournament, people, locale)

    batches = (batch for group in tournament.to_ping for batch in in_batches(group, most_pinged))
    for number, batch in enumerate(batches):
        if people := [each for each in batch if each not in tournament.withdrawn]:
            occasion = ping_occasion(tournament.ping_reason, number)
            pings.append(Ping({occasion: people}, render_ping, must_arrive=True))
    # The message moves to the bottom with the reminder, and again with the result.
    edition = (tournament.reminded is not None) + (tournament.outcome == "won")
    return LiveMessage(
        tournament.message_timer,
        tournament.id,
        tournament.version,
        posted,
        bool(posted.message_id),
        tournament_message(tournament, locale),
        pings,
        pings_first=tournament.awaits_pings,
        ping_edition=round(deadline_of(tournament) or 0),
        edition=edition,
        is_over=tournament.phase == "over",
        wants_repost=posted.round < edition,
        is_throttled=tournament.is_crowded and tournament.phase != "over",
    )


def _live_announcement(snapshot: AnnouncementSnapshot) -> LiveMessage:
    announcement, honours, _ = snapshot
    locale = locale_for(announcement.language)
    message = season_message(honours, locale, with_reset=announcement.has_reset)
    return _live_post(snapshot, f"{announcement.place.server} {honours.time}", message)


def _live_recap(snapshot: RecapSnapshot) -> LiveMessage:
    recap = snapshot.recap
    message = recap_message(snapshot, locale_for(recap.language))
    return _live_post(snapshot, f"{recap.place.server} recap {recap.day}", message)


def _live_post(post: QueuedPost, subject_id: str, message: Message) -> LiveMessage:
    has_message = bool(post.posted.message_id)
    return LiveMessage(
        post.timer, subject_id, ONLY_VERSION, post.posted, has_message, message, is_over=True
    )
