"""The admins' command `overview`: who plays, where chips come from, and what is next or failed."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.files.overview_picture import draw_overview
from core.chat.message import (
    Attachment,
    Block,
    Button,
    Mention,
    Message,
    Moment,
    Note,
    Rows,
    Text,
    Usage,
)
from core.chat.rules.log_entries import job_words, log_entry
from core.chat.text.catalogue import Fact, Listed, Phrase, Plural, Several, Signed, Term
from core.chat.text.facts import chips, days, labelled, rounds
from core.chat.text.locale import Locale
from core.chat.text.stored_words import PAUSE_REASONS
from core.chat.views.tournament import CANCEL_SERIES, REPEATS
from core.house.model.activity import WINDOW_DAYS, Source
from core.house.model.admin_log import AdminAct
from core.house.model.tournament import PausedSeries, Tournament
from core.house.servers.overview import Economy, Overview, Period

routes = Routes(is_admin=True)

_MOST_LISTED = 3
"""How many entries of each list are shown, so that the overview fits a phone's screen."""
_SOURCES: Mapping[Source, Phrase] = {
    "starting": Term("source of chips", "Starting chips"),
    "dailies": Term("source of chips", "Dailies"),
    "bailouts": Term("source of chips", "Bailouts"),
    "prizes": Term("source of chips", "Prizes, less buy-ins"),
    "admins": Term("source of chips", "Admins"),
    "imports": Term("source of chips", "Imports"),
    "resets": Term("source of chips", "Resets"),
    "erasures": Term("source of chips", "Erasures"),
    "tables": Term("source of chips", "Tables"),
    "shop": Term("source of chips", "Shop"),
    "other": Term("source of chips", "Other"),
}
_INFLATION: Mapping[Source, Phrase] = {
    "dailies": Phrase(
        "<b>Chips are inflating</b>, mostly from dailies: lower daily_chips, or sell dearer things "
        "in the shop."
    ),
    "bailouts": Phrase("<b>Chips are inflating</b>, mostly from bailouts: lower bailout_chips."),
    "prizes": Phrase(
        "<b>Chips are inflating</b>, mostly from prizes: add less to tournaments' pools, or lower "
        "season_prize."
    ),
    "admins": Phrase(
        "<b>Chips are inflating</b>, mostly from admins' grants: grant less, or sell dearer things "
        "in the shop."
    ),
    "tables": Phrase(
        "<b>Chips are inflating</b>, mostly from wins at the tables: lower max_bet, or choose "
        "rules with a higher house edge."
    ),
}


@routes.command("overview", "Who plays, where chips come from, and what is next", costly=True)
async def show_overview(call: Call) -> None:
    await call.interaction.defer()
    overview, locale = await call.house.overviews.of(call.server), call.locale
    economy, paused = overview.economy, overview.paused_series[:_MOST_LISTED]
    blocks: list[Block] = [
        Rows([locale.lines(_period_row(each)) for each in overview.periods]),
        *_chips_blocks(economy, overview.gifts, locale),
    ]
    if scheduled := list(_scheduled(overview)):
        blocks.append(Text(locale.lines(scheduled), locale.text(Term("overview", "Next"))))
    if failures := list(_failures(overview, locale)):
        blocks.append(Text(locale.lines(failures), locale.text(Term("overview", "Problems"))))
    if economy.since is not None:
        blocks.append(Note([locale.line("Counting began {when}.", when=Moment(economy.since))]))
    await call.reply(
        Message(
            blocks,
            locale.text("Overview"),
            controls=list(_series_buttons(paused, locale)),
            attachment=await _picture(call, overview),
            identifies_people=True,
        )
    )


async def _picture(call: Call, overview: Overview) -> Attachment:
    economy, locale = overview.economy, call.locale
    drawn = await call.house.worker.run(lambda: draw_overview(economy, locale), call.person)
    caption = locale.text(
        "A chart by day. All chips went from {first} to {last}, and the busiest day had {rounds}.",
        first=economy.chips - economy.change,
        last=economy.chips,
        rounds=rounds(max(day.rounds for day in economy.days)),
    )
    return Attachment("overview.png", drawn, caption)


def _period_row(period: Period) -> list[Fact]:
    return [
        Phrase("Today") if period.days == 1 else days(period.days),
        Plural("{n} player", "{n} players", period.players),
        rounds(period.rounds),
    ]


def _chips_blocks(economy: Economy, gifts: Mapping[str, int], locale: Locale) -> Iterator[Block]:
    change = Signed(economy.change)
    heading: Phrase = Several("{chips} in all, {change} in {n} days", WINDOW_DAYS)
    if economy.since is not None:
        heading = Phrase("{chips} in all, {change} so far")
    title = locale.text(heading.given(chips=chips(economy.chips), change=change))
    rows = [
        locale.lines([_SOURCES[source], Signed(net)])
        for source, net in economy.by_source.items()
        if net
    ]
    yield Rows(rows, title) if rows else Text([[title]])
    remarks: list[Fact] = [_INFLATION[source]] if (source := economy.inflating_source) else []
    if gifts:
        most = islice(gifts.items(), _MOST_LISTED)
        people = Listed([[Mention(person), " (", total, ")"] for person, total in most])
        remarks.append(Phrase("Most chips received as gifts: {people}", people=people))
    if remarks:
        yield Text(locale.lines(remarks))


def _scheduled(overview: Overview) -> Iterator[Fact]:
    yield from map(_tournament_words, overview.tournaments[:_MOST_LISTED])
    if (more := len(overview.tournaments) - _MOST_LISTED) > 0:
        yield Plural("There is {n} more tournament.", "There are {n} more tournaments.", more)
    if overview.season_ends_at and not overview.is_season_overdue:
        yield Phrase("The season ends {when}.", when=Moment(overview.season_ends_at))
    elif not (overview.tournaments or overview.paused_series or overview.season_ends_at):
        yield Phrase(
            "Nothing is scheduled. {command} starts a series, and season_length ends seasons.",
            command=Usage("tournament open", admin=True),
        )


def _tournament_words(tournament: Tournament) -> Fact:
    where = Mention(tournament.place.channel, "channel")
    words = Phrase("A tournament is under way in {channel}.")
    if tournament.phase == "entries":
        words = Phrase("A tournament in {channel} starts {when}.", when=Moment(tournament.deadline))
        if tournament.series:
            return [words.given(channel=where), " ", REPEATS[tournament.series.repeat]]
    return words.given(channel=where)


def _failures(overview: Overview, locale: Locale) -> Iterator[Fact]:
    paused = overview.paused_series
    for number, each in enumerate(paused[:_MOST_LISTED], start=1):
        where = Mention(each.place.channel, "channel")
        words = Phrase("The series in {channel} is paused.", channel=where)
        yield [f"({number}) " if len(paused) > 1 else "", words, " ", PAUSE_REASONS[each.reason]]
    if (more := len(paused) - _MOST_LISTED) > 0:
        yield Plural("{n} more series is paused.", "{n} more series are paused.", more)
    if overview.season_ends_at and overview.is_season_overdue:
        yield Phrase("The season should have ended {when}.", when=Moment(overview.season_ends_at))
    if overview.stalled_jobs:
        work = Listed([*map(job_words, overview.stalled_jobs)])
        yield labelled(Phrase("Overdue, and still being tried"), work)
    # A pause is told above for as long as it lasts.
    logged = [act for act in overview.failures if act.act != "series paused"]
    shown = _without_repeats(logged)[:_MOST_LISTED]
    yield from (log_entry(act, locale) for act in shown)
    if more := len(logged) - len(shown):
        yield Plural(
            "{command} lists {n} earlier problem.",
            "{command} lists {n} earlier problems.",
            more,
            command=Usage("log", admin=True),
        )


def _without_repeats(newest_first: Sequence[AdminAct]) -> list[AdminAct]:
    """Return the newest entry for each problem, so that a frequent problem hides no other."""
    newest: dict[object, AdminAct] = {}
    for act in newest_first:
        job = act.changed.get("job")
        newest.setdefault((act.act, act.channel, act.role_problem, str(job)), act)
    return list(newest.values())


def _series_buttons(paused: Sequence[PausedSeries], locale: Locale) -> Iterator[list[Button]]:
    """Yield a row for each series. Several are numbered, as a label cannot name a channel."""
    labels = {"series-resume": Term("series", "Resume"), "series-cancel": CANCEL_SERIES}
    for number, each in enumerate(paused, start=1):
        suffix = f" ({number})" if len(paused) > 1 else ""
        yield [
            Button(f"{name}:{each.place.channel}", locale.text(label) + suffix)
            for name, label in labels.items()
        ]
