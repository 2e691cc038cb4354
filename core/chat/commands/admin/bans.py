"""The commands that ban a person, lift a ban and list the bans."""

import math
import re

from core.chat.command import Option
from core.chat.commands.admin.chips import reason_given
from core.chat.dispatch.call import Call
from core.chat.dispatch.paging import PREVIOUS_NEXT, page_of
from core.chat.dispatch.routes import Routes
from core.chat.message import Mention, Message, Moment, Note, Text, Usage
from core.chat.text.catalogue import Fact, Phrase, Several
from core.chat.text.declined import Declined
from core.chat.text.durations import Unit, duration_at_either_end, read_seconds
from core.chat.text.facts import ban_end_words, labelled, quoted
from core.chat.text.typed_text import isolated, plain
from core.house.model.calendar import DAY_SECONDS
from core.house.servers.bans import Ban

routes = Routes(is_admin=True)

_MOST_DAYS = 3650
_UNITS: tuple[Unit, ...] = ("minute", "hour", "day", "week", "month", "year")
"""The units of a ban's length. Seconds are left out, so "2 second accounts" is a reason."""
_STRAY_DURATION = re.compile(r"\d\S*")
"""Matches a reason such as "7" or "1.5h", which was meant as a length and must not ban for good."""
_MINUTES_OR_MONTHS = re.compile(r"\d ?m(?![^\W\d])")

# Not of kind "person", whose picker offers only people who are still on the server.
_WHO = Option("person", "Who: a mention, or the id of someone who has left", required=True)


@routes.command(
    "ban",
    "Bar someone from playing, claiming, gifts and the boards",
    _WHO,
    Option("duration", "Such as 12h, 7d or 3 months; by default, for good", kind="duration"),
    Option("reason", "For the log", kind="text"),
    costly=True,
)
async def ban(call: Call) -> None:
    whom, (seconds, reason) = _whom(call), _duration_and_reason(call)
    person, _ = await call.house.wallets.look_up(call.server, whom)
    is_known = person.wallet is not None or person.profile.revision
    if not (is_known or await call.interaction.is_person(whom)):
        raise Declined("{person} is a bot, or nobody that I can find.", person=Mention(whom))
    until = call.house.clock() + seconds
    if not await call.house.bans.ban(call.request, whom, until, reason):
        already = Phrase("{person} is banned already.", person=Mention(whom))
        raise Declined("{problem} {reason}", problem=already, reason=ban_end_words(until))
    banned = Phrase(
        "{person} is banned, and out of any tournament. A dealt hand stands, and their wallet "
        "stays. {command} lifts it.",
        person=Mention(whom),
        command=Usage("unban", admin=True),
    )
    told: list[Fact] = [banned, " ", ban_end_words(until)]
    if person.profile.is_banned_at(call.house.clock()):
        told += [" ", _replacing_words(person.profile.banned_until)]
    await call.say(told)


@routes.command("unban", "Lift a ban", _WHO)
async def unban(call: Call) -> None:
    whom = _whom(call)
    if not await call.house.bans.unban(call.request, whom):
        raise Declined("{person} is not banned.", person=Mention(whom))
    await call.say("{person} may play again.", person=Mention(whom))


@routes.command("bans", "Who is banned, and until when", costly=True)
async def list_bans(call: Call) -> None:
    await call.reply(await _bans_page(call, "1"))


@routes.control("bans", costly=True)
async def turn_page(call: Call, page: str) -> None:
    await call.rewrite(await _bans_page(call, page))


async def _bans_page(call: Call, page: str) -> Message:
    bans, locale = await call.house.bans.in_force(call.server), call.locale
    shown, buttons = page_of(bans, page, "bans", locale, PREVIOUS_NEXT)
    lines = locale.lines([*map(_ban_words, shown)] or [Phrase("Nobody is listed as banned.")])
    note = locale.line("Someone who was erased while banned stays banned, but is not listed.")
    return Message(
        [Text(lines), Note([note])],
        locale.text("Bans"),
        controls=[buttons] if buttons else [],
        identifies_people=True,
    )


def _replacing_words(until: float) -> Phrase:
    if until == math.inf:
        return Phrase("That replaces a ban which had no end.")
    return Phrase("That replaces a ban which was to end {when}.", when=Moment(until))


def _ban_words(ban: Ban) -> Fact:
    reason = isolated(ban.reason)
    who: Fact = [Mention(ban.person), f" ({reason})"] if reason else Mention(ban.person)
    return labelled(who, ban_end_words(ban.until))


def _duration_and_reason(call: Call) -> tuple[float, str]:
    """Return the ban's length in seconds, which is infinite if none is given, and its reason."""
    typed, reason = call.values.get("duration"), reason_given(call)
    if typed is None and (_STRAY_DURATION.fullmatch(reason) or read_seconds(reason, call.locale)):
        typed, reason = reason, ""
    if typed is None and (doubtful := duration_at_either_end(reason, call.locale, _UNITS)):
        raise Declined(
            "Nobody was banned: {typed} could be the ban's length, or part of its reason. "
            "Put a length such as 7d first or, for a ban with no end, reword the reason.",
            typed=quoted(doubtful),
        )
    if typed is None:
        return math.inf, reason
    seconds = read_seconds(typed, call.locale, _UNITS) or 0
    if _MINUTES_OR_MONTHS.search(plain(typed)) or not 0 < seconds <= _MOST_DAYS * DAY_SECONDS:
        raise Declined(
            Several(
                "{typed} is not a length of ban. Give one such as 30 minutes, 12h, 7d or "
                "3 months, up to {n} days, or none for a ban with no end.",
                _MOST_DAYS,
                typed=quoted(typed),
            )
        )
    return seconds, reason


def _whom(call: Call) -> str:
    typed = call.values["person"]
    if (whom := call.person_meant(typed)) is None:
        raise Declined(
            "{typed} is not a person. Type @ and pick their name, or give their id.",
            typed=quoted(typed),
        )
    return whom
