"""The commands that open, start and cancel a tournament."""

from core.chat.command import Option
from core.chat.commands.flows.cannot_post import CannotShow, check_may_post
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Message, Text, Usage
from core.chat.platform import ChannelClosed
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Phrase, Several
from core.chat.text.declined import Declined
from core.chat.text.durations import read_seconds
from core.chat.text.facts import quoted
from core.chat.views.tournament import cancelled_words, starts_when
from core.game.rules import MAX_BET
from core.house.model.calendar import DAY_SECONDS
from core.house.model.place import Timer
from core.house.model.timers import TOURNAMENT_MESSAGE
from core.house.model.tournament import TournamentTerms

routes = Routes(is_admin=True)

_SOONEST_SECONDS, _LATEST_SECONDS = 60, 7 * DAY_SECONDS


@routes.command(
    "tournament open",
    "Take entries for a tournament in this channel",
    Option("hands", "In the qualifier and in the final: 3 to 30, by default 10", is_named=True),
    Option("buy-in", "What each entrant pays into the pool, by default 0", is_named=True),
    Option("prize", "What the house adds to the pool, by default 0", is_named=True),
    Option("in", "When it starts, such as 30m, 2h or 3d; by default 10m", is_named=True),
    costly=True,
)
async def open_tournament(call: Call) -> None:
    hands = _number(call, "hands", 3, 30, default=10)
    buy_in, prize = (_number(call, name, 0, MAX_BET, default=0) for name in ("buy-in", "prize"))
    wait = read_seconds(typed := call.values.get("in", "10m"), call.locale) or 0
    if not _SOONEST_SECONDS <= wait <= _LATEST_SECONDS:
        raise Declined(
            "It cannot start in {typed}. Give a time from a minute to a week, with its unit, "
            "such as 30m, 2h or 3d.",
            typed=quoted(typed.strip()),
        )
    check_may_post(call)
    entries, terms = call.house.entries, TournamentTerms(hands, buy_in, prize)
    keeper, timer = call.live.tournaments, Timer(call.place, TOURNAMENT_MESSAGE)
    if (last := await call.house.tournaments.at(call.place)) and last.phase == "over":
        keeper.refresh(timer)  # The last tournament is dropped once its result is posted.
        await keeper.failure_at(timer)
    opened = await entries.open(call.request, terms, wait)
    failure = await keeper.failure_at(timer)
    if isinstance(failure, ChannelClosed):
        raise CannotShow(call, failure)
    told = [
        Phrase(
            "The tournament is open, and starts {when}. {command} begins it sooner.",
            when=starts_when(opened),
            command=Usage("tournament start", admin=True),
        )
    ]
    if failure:
        told.append(Phrase("Its message has not reached the channel yet. I will keep trying."))
    await call.reply(Message([Text(call.locale.lines(told))]))


@routes.command("tournament start", "Close the entries, and begin now", costly=True)
async def start(call: Call) -> None:
    started = await call.house.entries.start(call.request, await call.tournament())
    if started.phase == "over":
        await call.reply(Message([Text(call.locale.lines(cancelled_words(started)))]))
    else:
        await call.say(
            Several("The tournament has begun, with {n} entrants.", len(started.entrants))
        )


@routes.command("tournament cancel", "Call it off, and give every buy-in back", costly=True)
async def cancel(call: Call) -> None:
    entries = call.house.entries
    await entries.cancel(call.request, await call.tournament())
    await call.say("The tournament is cancelled, and any buy-ins have gone back.")


def _number(call: Call, name: str, least: int, most: int, *, default: int) -> int:
    if (typed := call.values.get(name)) is None:
        return default
    number = read_number(typed, call.locale)
    if number is None or not least <= number <= most:
        raise Declined(
            "{name} cannot be {typed}. Allowed: {values}.",
            name=name,
            typed=quoted(typed),
            values=Phrase("{least} to {most}", least=least, most=most),
        )
    return number
