"""What people decide for themselves."""

import re

from core.chat.command import Option
from core.chat.dispatch import confirming
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Code, Line, Message, Moment, Usage, say
from core.chat.text.amounts import read_number
from core.chat.text.phrases import Declined, quoted
from core.chat.text.plain import plain
from core.house.people.person import DAY_SECONDS
from core.house.people.profiles import MARKER_DAYS

routes = Routes()

_LONGEST_BREAK_DAYS = 365
_UNASKED_DAYS = 31
"""A longer break may be a slip of the finger, so it is confirmed first."""
_LONGEST_PHRASE = 200
_DURATION = re.compile(r"(\d{1,5}) *(h|hrs?|hours?|d|days?|w|weeks?|months?|y|years?)", re.ASCII)
_UNIT_HOURS = {"h": 1, "d": 24, "w": 7 * 24, "m": 30 * 24, "y": 365 * 24}
_MARKER = (
    f"A marker stays for {MARKER_DAYS} days, or until your break ends if that is later. It is kept "
    "under a hash of your id, and holds only your break, your daily limits and how many chips you "
    "had: if you come back, you start with no more than that."
)


@routes.command(
    "me break",
    "Lock yourself out of betting. Nobody can lift it early",
    Option("length", "Such as 12h, 7d or 4w", required=True, kind="text"),
    costly=True,
)
async def take_break(call: Call) -> None:
    typed = call.values["length"]
    match = _DURATION.fullmatch(plain(typed))
    seconds = int(match[1]) * _UNIT_HOURS[match[2][0]] * 3600 if match else 0
    if not 0 < seconds <= _LONGEST_BREAK_DAYS * DAY_SECONDS:
        raise Declined(
            f"{quoted(typed)} is not a length of break. Give one such as 12h, 7d, 4w or "
            f"3 months, up to {_LONGEST_BREAK_DAYS} days."
        )
    if seconds <= _UNASKED_DAYS * DAY_SECONDS:
        await call.reply(await _start_break(call, seconds))
        return
    ends = Moment(call.house.clock() + seconds)
    lines: list[Line] = [["It would end ", ends, ", and nobody can lift it early."]]
    await confirming.ask(call, "Take so long a break?", lines, f"break:{seconds}", "Start my break")


@routes.control("break", costly=True)
async def take_long_break(call: Call, seconds: str, asked_at: str) -> None:
    confirming.check_fresh(call, asked_at)
    await call.interaction.replace(await _start_break(call, read_number(seconds) or 0))


async def _start_break(call: Call, seconds: int) -> Message:
    until = await call.house.profiles.take_break(call.request, seconds, call.painter)
    return say(
        "You are on a break from betting on this server. It ends ",
        Moment(until),
        ", and nobody can lift it early. Your chips will be here.",
    )


@routes.command(
    "me phrase",
    "Mix a phrase of your own into the shuffles that you open",
    Option("phrase", "Anything hard to guess; leave it out to remove yours", kind="text"),
)
async def set_phrase(call: Call) -> None:
    phrase = " ".join(call.values.get("phrase", "").split())
    if len(phrase) > _LONGEST_PHRASE:
        raise Declined(f"A phrase can have at most {_LONGEST_PHRASE} characters.")
    if digest := await call.house.profiles.set_phrase(call.request, phrase):
        then = " goes into each shoe that a bet of yours opens. Change it for every shoe you check."
        await call.say("Your phrase is set. Its hash ", Code(digest), then)
    else:
        await call.say("Any phrase of yours is removed. To set one: ", Usage("me phrase WORDS"))


@routes.command("me forget", "Erase your chips and data on this server")
async def ask_to_forget(call: Call) -> None:
    lines: list[Line] = [
        ["This takes you off every table here, and erases your chips, ledger, stats and history."],
        [_MARKER],
    ]
    await confirming.ask(call, "Erase your data?", lines, "forget", "Erase my data")


@routes.control("forget", costly=True)
async def forget(call: Call, asked_at: str) -> None:
    confirming.check_fresh(call, asked_at)
    is_in_office = await call.is_admin()
    await call.house.profiles.forget(call.request, call.painter, is_in_office=is_in_office)
    await call.interaction.replace(say(f"Your data is erased. {_MARKER}"))


@routes.control("cancel")
async def cancel(call: Call) -> None:
    await call.interaction.replace(say("Cancelled. Nothing changed."))
