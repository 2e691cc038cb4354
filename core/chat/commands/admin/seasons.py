"""Ending a season."""

from collections.abc import Iterator
from contextlib import suppress

from core.chat.command import Option
from core.chat.dispatch import confirming
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Mention, Message, Text
from core.chat.platform import Undelivered
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Phrase, Several
from core.chat.text.facts import chips
from core.chat.views.season import season_message
from core.house.model.champions import FEWEST_FOR_PRIZES, Announcement
from core.house.model.config import Config
from core.house.scheduling.announcements import announcement_timer
from core.house.servers.seasons import STALE_HAND_SECONDS, announcement_place

routes = Routes(is_admin=True)


@routes.command(
    "season end",
    "Announce the season's champions, and start a new one",
    Option("reset", "Also put every wallet back to the starting chips", choices=["reset"]),
)
async def ask_to_end(call: Call) -> None:
    config, wallets = await call.config(), call.values.get("reset", "keep")
    season, has_reset = config.season, wallets == "reset"
    ending = Phrase(
        "This announces its largest net winner, biggest win and best accuracy in {channel}, "
        "and starts those tallies afresh. It cannot be undone.",
        channel=Mention(announcement_place(config, call.place).channel, "channel"),
    )
    facts = [ending, *_consequences(config, has_reset=has_reset)]
    title, control = Phrase("End season {number}?", number=season), f"season-end:{season}:{wallets}"
    label = Phrase("End it, and reset all") if has_reset else Phrase("End the season")
    await confirming.ask(call, title, facts, control, label)


def _consequences(config: Config, *, has_reset: bool) -> Iterator[Phrase]:
    if prize := config.settings.season_prize:
        yield Several(
            "The largest net and the biggest win each earn {chips}, if at least {n} people played.",
            FEWEST_FOR_PRIZES,
            chips=chips(prize),
        )
    if has_reset:
        yield Phrase(
            "It also closes every table, cancels any tournament, puts every wallet back to "
            "{chips}, and clears all stats and the other leaderboards.",
            chips=chips(config.settings.starting_chips),
        )
        if prize:
            yield Phrase("The prizes are paid after the reset.")
    else:
        yield Phrase("Wallets, stats and the week's board carry on.")
        yield Several(
            "Solo hands that are over {n} minutes old are first settled as they stand.",
            STALE_HAND_SECONDS // 60,
        )


@routes.control("season-end", costly=True)
async def end(call: Call, season: str, wallets: str, asked_at: str) -> None:
    confirming.check_fresh(call, asked_at)
    seasons, locale, has_reset = call.house.seasons, call.locale, wallets == "reset"
    number, place = read_number(season) or 0, announcement_place(await call.config(), call.place)
    announcement = Announcement(place, number, has_reset, call.public_locale.code)
    job = await seasons.begin_end(call.request, announcement)
    resetting = Phrase("The season is ending, and the wallets are being reset.")
    with suppress(Undelivered):  # It may take a while, in which the button would invite a click.
        await call.rewrite(locale.say(resetting if has_reset else Phrase("The season is ending.")))
    await seasons.wait_for_end(job)
    answer = locale.say("The season is over, and the next has begun.")
    call.live.announcements.refresh(timer := announcement_timer(place, number))
    if await call.live.announcements.failure_at(timer):
        honours = await call.house.live_announcements.honours_of(call.server, number)
        own = season_message(honours, locale, with_reset=has_reset)
        channel = Mention(place.channel, "channel")
        failure = Text([locale.line("I could not post this in {channel}.", channel=channel)])
        answer = Message([*own.blocks, failure], own.title)
    await call.rewrite(answer)
