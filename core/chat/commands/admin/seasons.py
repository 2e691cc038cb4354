"""Ending a season."""

from contextlib import suppress

from core.chat.command import Option
from core.chat.dispatch import confirming
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Message, Text
from core.chat.platform import Undelivered
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Phrase, Several
from core.chat.text.facts import chips
from core.chat.views.season import season_message
from core.house.model.champions import Announcement
from core.house.scheduling.announcements import announcement_timer
from core.house.servers.seasons import STALE_HAND_SECONDS

routes = Routes(is_admin=True)


@routes.command(
    "season end",
    "Announce the season's champions, and start a new one",
    Option("reset", "Also put every wallet back to the starting chips", choices=["reset"]),
)
async def ask_to_end(call: Call) -> None:
    await call.house.seasons.check_may_end(call.place)
    config, wallets = await call.config(), call.values.get("reset", "keep")
    season = config.season
    ending = Phrase(
        "This announces its largest net winner, biggest win and best accuracy in this channel, "
        "and starts those tallies afresh. It cannot be undone."
    )
    wipe = Phrase(
        "It also closes every table, puts every wallet back to {chips}, "
        "and clears all stats and the other leaderboards.",
        chips=chips(config.settings.starting_chips),
    )
    facts = [
        ending,
        wipe if wallets == "reset" else Phrase("Wallets, stats and the week's board carry on."),
    ]
    if wallets != "reset":
        stale = Several(
            "Solo hands that are over {n} minutes old stand first.", STALE_HAND_SECONDS // 60
        )
        facts.append(stale)
    title, control = Phrase("End season {number}?", number=season), f"season-end:{season}:{wallets}"
    label = Phrase("End it, and reset all") if wallets == "reset" else Phrase("End the season")
    await confirming.ask(call, title, facts, control, label)


@routes.control("season-end", costly=True)
async def end(call: Call, season: str, wallets: str, asked_at: str) -> None:
    confirming.check_fresh(call, asked_at)
    seasons, locale, has_reset = call.house.seasons, call.locale, wallets == "reset"
    number = read_number(season) or 0
    announcement = Announcement(call.place, number, has_reset, call.public_locale.code)
    job = await seasons.begin_end(call.request, announcement)
    resetting = Phrase("The season is ending, and the wallets are being reset.")
    with suppress(Undelivered):  # It may take a while, in which the button would invite a click.
        await call.rewrite(locale.say(resetting if has_reset else Phrase("The season is ending.")))
    await seasons.wait_for_end(job)
    answer = locale.say("The season is over, and the next has begun.")
    call.live.announcements.refresh(timer := announcement_timer(call.place, number))
    if await call.live.announcements.failure_at(timer):
        honours = await call.house.live_announcements.honours_of(call.server, number)
        own = season_message(honours, locale, with_reset=has_reset)
        failure = Text([locale.line("I could not post this in the channel.")])
        answer = Message([*own.blocks, failure], own.title)
    await call.rewrite(answer)
