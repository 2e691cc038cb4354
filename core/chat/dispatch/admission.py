"""Lets an interaction in or turns it away, by its person's rate limit and the process's load."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext, suppress
from functools import partial

from core.chat.dispatch.line_options import key
from core.chat.dispatch.locales import Locales
from core.chat.dispatch.overload import LoadShedder, Overloaded, Priority
from core.chat.dispatch.rate_limit import COSTLY, RateLimit, TooFast
from core.chat.dispatch.routes import Route
from core.chat.platform import Interaction, Platform, Undelivered
from core.chat.text.catalogue import Fact, Phrase
from core.chat.views.buttons import MOVE_NAMES
from core.house.house import House
from core.house.model.place import TableRef, Timer
from core.house.model.timers import TOURNAMENT_KIND

_TOO_FAST = Phrase("That's faster than the dealer can follow. Please wait a moment.")
_OVERLOADED = Phrase(
    "The dealer is swamped, so that did not go through. Please try again in a moment."
)
_CLOCKS_STOPPED = Phrase("The clocks are stopped, so nobody loses a turn.")


class Admission:
    def __init__(
        self, house: House, platform: Platform, shedder: LoadShedder, locales: Locales
    ) -> None:
        self._house = house
        self._platform = platform
        self._shedder = shedder
        self._locales = locales
        self._rate_limit = RateLimit() if platform.is_rationed else None

    async def run(
        self,
        interaction: Interaction,
        route: Route | None,
        values: Mapping[str, str],
        serve: Callable[[], Awaitable[None]],
    ) -> None:
        """Call `serve`, or else refuse. `route` is None for an interaction that is invalid.

        A move or a bet that meets an overload, or that is not answered in time, is an outage.
        """
        server, limit, outages = interaction.place.server, self._rate_limit, self._house.outages
        priority, cost = _priority_of(route, values), COSTLY if route and route.is_costly else 1
        is_play = priority is not Priority.OTHER
        try:
            async with (
                limit.spend((server, interaction.person), cost) if limit else nullcontext(),
                self._shedder.admit(server, priority),
            ):
                await serve()
        except TooFast:
            await self._turn_away(interaction, "TooFast", _TOO_FAST)
        except Overloaded:
            if is_play:
                outages.note_overload(server, partial(self._shedder.may_refuse_play, server))
            why: Fact = [_OVERLOADED, " ", _CLOCKS_STOPPED] if is_play else _OVERLOADED
            await self._turn_away(interaction, "Overloaded", why)
        else:
            if is_play and interaction.deadline and not interaction.deadline.is_met:
                outages.note_interruption(TableRef(interaction.place).timer)
                outages.note_interruption(Timer(interaction.place, TOURNAMENT_KIND))

    async def _turn_away(self, interaction: Interaction, reason: str, why: Fact) -> None:
        """Refuse an interaction without reading the store or, if there is no room, drop it."""
        message = self._locales.in_private(interaction).say(why)
        refuse = partial(interaction.refuse_briefly, message)
        age = interaction.deadline.age if interaction.deadline else 0
        with suppress(Undelivered):
            if not await self._shedder.answer_briefly(interaction.place.server, refuse, age):
                interaction.drop(message)
                reason = "Dropped"
        self._house.meter.refused(self._platform.name, reason)


def _priority_of(route: Route | None, values: Mapping[str, str]) -> Priority:
    if route is None:
        return Priority.OTHER
    # A private table's command takes a move in place of its bet, as in "solo hit".
    is_move = route.priority is Priority.BET and key(values.get("bet", "")) in MOVE_NAMES
    return Priority.MOVE if is_move else route.priority
