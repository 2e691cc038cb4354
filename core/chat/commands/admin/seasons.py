"""Ending a season."""

from contextlib import suppress

from core.chat.command import Option
from core.chat.dispatch import confirming
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Message, Text, Usage
from core.chat.platform import Undelivered
from core.chat.table.posts import announce, key_for
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Fact, Phrase, Several
from core.chat.text.facts import chips
from core.chat.text.locale import Locale
from core.chat.text.title_words import title_words
from core.house.people.champions import Honours
from core.house.seasons import STALE_HAND_SECONDS

routes = Routes(is_admin=True)

_HOLDERS_NAMED = 20


@routes.command(
    "season end",
    "Announce the season's champions, and start a new one",
    Option("reset", "Also put every wallet back to the starting chips", choices=["reset"]),
)
async def ask_to_end(call: Call) -> None:
    await call.house.seasons.check_may_end(call.place)
    config, wallets = await call.config(), call.values.get("reset", "keep")
    season = config.season - bool(config.season_ending)
    ending = (
        Phrase("Its ending was cut short, and this finishes it. The next season goes on.")
        if config.season_ending
        else Phrase(
            "This announces its largest net winner, biggest win and best accuracy in this channel, "
            "and starts those tallies afresh. It cannot be undone."
        )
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
    if not (config.season_ending or wallets == "reset"):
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
    locale, resets_wallets = call.locale, wallets == "reset"
    answer = locale.say("The season is over, and the next has begun.")

    async def tell_the_channel(honours: Honours) -> None:
        nonlocal answer
        if resets_wallets:  # It may take minutes, in which the button would invite another click.
            with suppress(Undelivered):
                await call.rewrite(locale.say("The season is over. The wallets are being reset."))
        message = _announcement(honours, call.public_locale, with_reset=resets_wallets)
        try:
            await announce(call.platform, call.place, message, key_for(honours))
        except Undelivered:
            failure = Text([locale.line("I could not post this in the channel.")])
            own = _announcement(honours, locale, with_reset=resets_wallets)
            answer = Message([*own.blocks, failure], own.title)

    await call.house.seasons.end(
        call.request,
        read_number(season) or 0,
        call.painter,
        tell_the_channel,
        resets_wallets=resets_wallets,
    )
    await call.rewrite(answer)


def _announcement(honours: Honours, locale: Locale, *, with_reset: bool) -> Message:
    titles: list[Fact] = [["🏆 ", title_words(title, _HOLDERS_NAMED)] for title in honours.titles]
    begins = (
        Phrase("Season {number} begins now, and every wallet starts over.")
        if with_reset
        else Phrase("Season {number} begins now.")
    )
    kept = Phrase("{command} keeps the winners.", command=Usage("leaderboard champions"))
    blocks = [
        Text(locale.lines(titles or [Phrase("Nobody earned a title.")])),
        Text([locale.line([begins.given(number=honours.season + 1), " ", kept])]),
    ]
    title = locale.text("Season {number} is over", number=honours.season)
    return Message(blocks, title, locale=locale.code)
