"""The `me` commands: take a break, set a phrase for the shuffle, and be forgotten."""

from core.chat.command import Option
from core.chat.commands.player.tournament import out_words
from core.chat.dispatch import confirming
from core.chat.dispatch.call import Call
from core.chat.dispatch.news import tell_news
from core.chat.dispatch.routes import Routes
from core.chat.message import Code, Message, Moment, Text, Usage
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Fact, Phrase, Several
from core.chat.text.declined import Declined
from core.chat.text.durations import Unit, read_seconds
from core.chat.text.facts import quoted
from core.house.model.calendar import DAY_SECONDS
from core.house.model.person import MARKER_DAYS

routes = Routes()

_LONGEST_BREAK_DAYS = 365
_UNASKED_DAYS = 31
"""The longest break that starts without a confirmation. A longer one may be a typing error."""
_LONGEST_PHRASE = 200
_BREAK_UNITS: tuple[Unit, ...] = ("hour", "day", "week", "month", "year")
"""The units of a break's length. Minutes are left out, since "3m" could mean months."""
_MARKER = Several(
    "A marker stays for {n} days, or for as long as a break or a ban lasts. It is kept under "
    "a hash of your id, and holds only those, your daily limits and how many chips you had: "
    "if you come back, you start with no more than that.",
    MARKER_DAYS,
)
_PUZZLE_MARKER = Phrase(
    "If you have begun today's puzzle, a marker of that stays until the day ends, "
    "so there is no second try."
)


@routes.command(
    "me break",
    "Lock yourself out of play. Nobody can lift it early",
    Option("length", "Such as 12h, 7d or 4w", required=True, kind="text"),
    costly=True,
)
async def take_break(call: Call) -> None:
    typed = call.values["length"]
    seconds = read_seconds(typed, call.locale, _BREAK_UNITS) or 0
    if not 0 < seconds <= _LONGEST_BREAK_DAYS * DAY_SECONDS:
        raise Declined(
            Several(
                "{typed} is not a length of break. Give one such as 12h, 7d, 4w or "
                "3 months, up to {n} days.",
                _LONGEST_BREAK_DAYS,
                typed=quoted(typed),
            )
        )
    if seconds <= _UNASKED_DAYS * DAY_SECONDS:
        await call.reply(await _start_break(call, seconds))
        await tell_news(call)
        return
    ends = Moment(call.house.clock() + seconds)
    warning = Phrase("It would end {when}, and nobody can lift it early.", when=ends)
    title, label = Phrase("Take so long a break?"), Phrase("Start my break")
    await confirming.ask(call, title, [warning], f"break:{seconds}", label)


@routes.control("break", costly=True)
async def take_long_break(call: Call, seconds: str, asked_at: str) -> None:
    confirming.check_fresh(call, asked_at)
    await call.rewrite(await _start_break(call, read_number(seconds) or 0))


async def _start_break(call: Call, seconds: int) -> Message:
    entered = await call.house.tournaments.entered_by(call.server, call.person)
    until = await call.house.profiles.take_break(call.request, seconds)
    told = [
        Phrase(
            "You are on a break from blackjack on this server. It ends {when}, "
            "and nobody can lift it early. Your chips will be here.",
            when=Moment(until),
        )
    ]
    told += [await out_words(call, each) for each in entered]
    return Message([Text(call.locale.lines(told))])


@routes.command(
    "me phrase",
    "Mix a phrase of your own into the shuffles that you open",
    Option("phrase", "Anything hard to guess; leave it out to remove yours", kind="text"),
)
async def set_phrase(call: Call) -> None:
    phrase = " ".join(call.values.get("phrase", "").split())
    if len(phrase) > _LONGEST_PHRASE:
        raise Declined(Several("A phrase can have at most {n} characters.", _LONGEST_PHRASE))
    if digest := await call.house.profiles.set_phrase(call.request, phrase):
        await call.say(
            "Your phrase is set. Its hash {hash} goes into each shoe that a bet of yours opens. "
            "Change it for every shoe you check.",
            hash=Code(digest),
        )
    else:
        await call.say(
            "Any phrase of yours is removed. To set one: {command}",
            command=Usage("me phrase …"),
        )


@routes.command("me forget", "Erase your chips and data on this server")
async def ask_to_forget(call: Call) -> None:
    await call.house.erasures.check_not_entered(call.server, call.person)
    warning = Phrase(
        "This takes you off every table here, stands any solo hand, "
        "and erases your chips, ledger, stats, history and titles, with any roles that came with "
        "those titles."
    )
    training = Phrase("Your puzzle answers and streak are erased too, and so is your practice.")
    unranked = Phrase("If you come back, you stay off the boards of this week and this season.")
    title, label = Phrase("Erase your data?"), Phrase("Erase my data")
    warnings = [warning, training, unranked, _MARKER, _PUZZLE_MARKER]
    await confirming.ask(call, title, warnings, "forget", label)


@routes.control("forget", costly=True)
async def forget(call: Call, asked_at: str) -> None:
    confirming.check_fresh(call, asked_at)
    await call.house.erasures.forget(call.request, is_still_admin=await call.is_admin())
    markers: Fact = [_MARKER, " ", _PUZZLE_MARKER]
    await call.rewrite(call.locale.say("Your data is erased. {marker}", marker=markers))


@routes.control("cancel")
async def cancel(call: Call) -> None:
    await call.rewrite(call.locale.say("Cancelled. Nothing changed."))
