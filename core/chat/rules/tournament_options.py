"""Reads the options of `tournament open`: the terms, the start and the repeat."""

from datetime import datetime
from typing import cast, get_args

from core.chat.dispatch.call import Call
from core.chat.rules.number_options import number_option
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.text.durations import read_seconds
from core.chat.text.facts import quoted
from core.chat.text.local_times import read_time
from core.game.rules import MAX_BET
from core.house.model.calendar import DAY_SECONDS, local_time, moment_of
from core.house.model.series import Repeat
from core.house.model.tournament import SHORTEST_QUALIFIER_SECONDS, TournamentTerms

REPEAT_CHOICES = get_args(Repeat)
_SOONEST_SECONDS, _LATEST_SECONDS = 60, 7 * DAY_SECONDS
_FOR_A_SERIES = Phrase("For a series, add repeat daily or repeat weekly.")


def read_terms(call: Call) -> TournamentTerms:
    hands = number_option(call, "hands", 3, 30, default=10)
    buy_in, prize = (
        number_option(call, name, 0, MAX_BET, default=0) for name in ("buy-in", "prize")
    )
    return TournamentTerms(hands, buy_in, prize, _window(call))


def read_repeat(call: Call) -> Repeat | None:
    return cast(Repeat | None, call.values.get("repeat"))


def read_start(call: Call, zone: str) -> tuple[float, datetime]:
    """Return the start as a Unix time, and as the server's clocks show it."""
    now = call.house.clock()
    if (typed := call.values.get("at")) is None:
        start_at = now + _wait(call)
        return start_at, local_time(start_at, zone).replace(second=0, microsecond=0)
    if "in" in call.values:
        raise Declined("Give the start with either in or at, and not with both.")
    if (meant := read_time(typed, call.locale)) is None:
        raise Declined(
            "It cannot start at {typed}. Give a time in {zone}, with a weekday if you like, "
            "such as 20:00, 8pm or fri 20:00. {for_a_series}",
            typed=quoted(typed.strip()),
            zone=zone,
            for_a_series=_FOR_A_SERIES,
        )
    if meant.is_every and "repeat" not in call.values:
        raise Declined(_FOR_A_SERIES)
    if (local := meant.first_after(now + _SOONEST_SECONDS, now, zone)) is None:
        raise Declined(
            "{typed} has passed in {zone}, or is less than a minute away.",
            typed=quoted(typed.strip()),
            zone=zone,
        )
    return moment_of(local, zone), local


def _wait(call: Call) -> int:
    wait = read_seconds(typed := call.values.get("in", "10m"), call.locale) or 0
    if not _SOONEST_SECONDS <= wait <= _LATEST_SECONDS:
        raise Declined(
            "It cannot start in {typed}. Give a time from a minute to a week, with its unit, "
            "such as 30m, 2h or 3d.",
            typed=quoted(typed.strip()),
        )
    return wait


def _window(call: Call) -> int:
    if (typed := call.values.get("window")) is None:
        return 0
    window = read_seconds(typed, call.locale) or 0
    if not SHORTEST_QUALIFIER_SECONDS <= window <= DAY_SECONDS:
        raise Declined(
            "A qualifier cannot last {typed}. Give a time from 10 minutes to 24 hours, with its "
            "unit, such as 45m or 6h.",
            typed=quoted(typed.strip()),
        )
    return window
