"""The commands that open, start and cancel a tournament or a series."""

from datetime import datetime

from core.chat.command import Option
from core.chat.commands.flows.cannot_post import CannotShow, check_may_post
from core.chat.dispatch import confirming
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Button, Mention, Message, Text, Usage
from core.chat.platform import ChannelClosed
from core.chat.rules import tournament_options
from core.chat.text.catalogue import Fact, Phrase, Plural, Several
from core.chat.views.tournament import (
    CANCEL_SERIES,
    REPEATS,
    cancelled_words,
    deadline_moment,
    held_in,
)
from core.house.model.champions import FEWEST_FOR_PRIZES
from core.house.model.place import Place, Timer
from core.house.model.series import Series
from core.house.model.timers import TOURNAMENT_MESSAGE
from core.house.model.tournament import Tournament
from core.house.tournaments.entries import check_open

routes = Routes(is_admin=True)

_CANCELLED = Phrase("The tournament is cancelled, and any buy-ins have gone back.")


@routes.command(
    "tournament open",
    "Take entries for a tournament in this channel",
    Option(
        "hands",
        "In the qualifier and in the final: 3 to 30, by default 10",
        is_named=True,
        is_unit=True,
    ),
    Option("buy-in", "What each entrant pays into the pool, by default 0", is_named=True),
    Option("prize", "What the house adds to the pool, by default 0", is_named=True),
    Option("in", "When it starts, such as 30m, 2h or 3d; by default 10m", is_named=True),
    Option("at", "Or its time in the server's zone, such as 20:00 or fri 20:00", is_named=True),
    Option(
        "repeat",
        "Open the next as each one ends",
        choices=tournament_options.REPEAT_CHOICES,
        is_named=True,
    ),
    Option("window", "How long a qualifier lasts: 10m to 24h", is_named=True),
    costly=True,
)
async def open_tournament(call: Call) -> None:
    zone = (await call.config()).settings.timezone
    terms = tournament_options.read_terms(call)
    start_at, local_start = tournament_options.read_start(call, zone)
    repeat = tournament_options.read_repeat(call)
    check_may_post(call)
    if (last := await call.house.tournaments.at(call.place)) and last.phase == "over":
        keeper, timer = call.live.tournaments, Timer(call.place, TOURNAMENT_MESSAGE)
        keeper.refresh(timer)  # The last tournament is dropped once its result is posted.
        await keeper.failure_at(timer)
    series = Series(repeat, local_start) if repeat else None
    opened = await call.house.hosting.open(call.request, terms, start_at, series)
    zone_words = [_zone_words(local_start, zone)] if "at" in call.values or series else []
    await _tell_opened(call, opened, zone_words)


@routes.command("tournament start", "Close the entries, and begin now", costly=True)
async def start(call: Call) -> None:
    seen = await call.tournament()
    if seen.is_in(call.place):
        await call.reply(await _start(call, seen))
    else:
        await _ask_to_start(call, seen)


@routes.control("tournament-start", costly=True)
async def confirm_start(call: Call, name: str, asked_at: str) -> None:
    confirming.check_fresh(call, asked_at)
    await call.rewrite(await _start(call, await call.tournament(name)))


@routes.command("tournament cancel", "Call it off, and give every buy-in back", costly=True)
async def cancel(call: Call) -> None:
    if await _has_only_paused_series(call):
        await ask_to_cancel_paused(call, call.place.channel)
        return
    seen = await call.tournament()
    if seen.series or not seen.is_in(call.place):
        await _ask_to_cancel(call, seen)
    else:
        await call.house.hosting.cancel(call.request, seen)
        await call.say(_CANCELLED)


@routes.control("tournament-cancel", costly=True)
async def confirm_cancel(call: Call, name: str, scope: str, asked_at: str) -> None:
    confirming.check_fresh(call, asked_at)
    seen, ends_series = await call.tournament(name), scope == "series"
    over = await call.house.hosting.cancel(call.request, seen, ends_series=ends_series)
    told: list[Fact] = [_CANCELLED]
    if ends_series:
        told.append(Phrase("The series has ended."))
    elif over.pauses_series:
        told.append(cancelled_words(over)[-1])
    elif over.series:
        told.append(Phrase("The series goes on."))
    await call.rewrite(Message([Text(call.locale.lines(told))]))


@routes.control("series-cancel")
async def ask_to_cancel_paused(call: Call, channel: str) -> None:
    warning = Phrase(
        "The series in {channel} is paused. Once cancelled, it cannot be resumed.",
        channel=Mention(channel, "channel"),
    )
    question, control = Phrase("Cancel the series?"), f"paused-series-cancel:{channel}"
    await confirming.ask(call, question, [warning], control, CANCEL_SERIES)


@routes.control("paused-series-cancel", costly=True)
async def cancel_paused(call: Call, channel: str, asked_at: str) -> None:
    confirming.check_fresh(call, asked_at)
    await call.house.hosting.cancel_paused(call.request, Place(call.server, channel))
    await call.rewrite(call.locale.say("The series has ended."))


@routes.control("series-resume", costly=True)
async def resume(call: Call, channel: str) -> None:
    opened = await call.house.hosting.resume(call.request, Place(call.server, channel))
    await _tell_opened(call, opened, [])


async def _tell_opened(call: Call, opened: Tournament, zone_words: list[Phrase]) -> None:
    failure = await call.live.tournaments.failure_at(opened.message_timer)
    is_resumed = opened.series and not opened.series.is_first  # Such a series waits a bar out.
    if isinstance(failure, ChannelClosed) and not is_resumed:
        raise CannotShow(call, failure)
    is_open = Phrase(
        "The tournament is open, and starts {when}. {command} begins it sooner.",
        when=deadline_moment(opened),
        command=Usage("tournament start", admin=True),
    )
    told = [is_open, *zone_words]
    if opened.series:
        told.append(REPEATS[opened.series.repeat])
    if opened.series and opened.terms.prize:
        told.append(
            Several("The house adds its prize only if at least {n} people play.", FEWEST_FOR_PRIZES)
        )
    if failure:
        told.append(Phrase("Its message has not reached the channel yet. I will keep trying."))
    await call.reply(Message([Text(call.locale.lines(told))]))


def _zone_words(local_start: datetime, zone: str) -> Phrase:
    """Return the start by the server's clocks, so that an admin sees if the zone is wrong."""
    return Phrase(
        "That is {time} in this server's time zone, {zone}.",
        time=local_start.strftime("%H:%M"),
        zone=zone,
    )


async def _has_only_paused_series(call: Call) -> bool:
    records = call.house.tournaments
    return not await records.at(call.place) and bool(await records.paused_at(call.place))


async def _start(call: Call, seen: Tournament) -> Message:
    started = await call.house.hosting.start(call.request, seen)
    if started.phase == "over":
        told = cancelled_words(started)
    else:
        told = [Several("The tournament has begun, with {n} entrants.", len(started.entrants))]
    return Message([Text(call.locale.lines([*told, *held_in(started, call.place)]))])


async def _ask_to_start(call: Call, seen: Tournament) -> None:
    """Ask first, since the tournament is in another channel and may not be the one meant."""
    check_open(seen)
    state = Plural(
        "The tournament in {channel} is due to start {when}, and has {n} entrant.",
        "The tournament in {channel} is due to start {when}, and has {n} entrants.",
        len(seen.entrants),
        channel=Mention(seen.place.channel, "channel"),
        when=deadline_moment(seen),
    )
    facts: list[Phrase] = [state]
    if len(seen.entrants) < 2:
        facts.append(Phrase("It needs at least two, so starting it now cancels it."))
    title, label = Phrase("Start the tournament now?"), Phrase("Start it now")
    await confirming.ask(call, title, facts, f"tournament-start:{seen.id}", label)


async def _ask_to_cancel(call: Call, seen: Tournament) -> None:
    """Ask what is meant, since the tournament is one of a series or is in another channel."""
    locale, asked_at = call.locale, int(call.house.clock())
    where = Mention(seen.place.channel, "channel")
    facts = [Phrase("Every buy-in of the tournament in {channel} goes back.", channel=where)]
    labels = {"one": Phrase("Cancel this one")}
    if seen.series:
        facts.append(REPEATS[seen.series.repeat])
        labels["series"] = CANCEL_SERIES
    buttons = [
        Button(f"tournament-cancel:{seen.id}:{scope}:{asked_at}", locale.text(label), "danger")
        for scope, label in labels.items()
    ]
    keep = Button("cancel", locale.text("Keep it"), key="no")
    title = locale.text("Cancel the tournament?")
    await call.reply(Message([Text(locale.lines(facts))], title, controls=[[*buttons, keep]]))
