"""The entry point for every interaction. Each gets an answer, even if its handler fails."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial

from core.chat.commands import COMMAND_ROUTES, COMMANDS_BY_PATH, CONTROL_ROUTES
from core.chat.commands.flows.cannot_post import CannotShow
from core.chat.commands.player.free_chips import ways_to_chips
from core.chat.dispatch.admission import Admission
from core.chat.dispatch.call import Call
from core.chat.dispatch.command_line import checked, parse_line
from core.chat.dispatch.locales import Locales
from core.chat.dispatch.membership import Membership
from core.chat.dispatch.news import tell_news
from core.chat.dispatch.overload import LoadShedder
from core.chat.dispatch.routes import Route
from core.chat.live.keepers import Keepers
from core.chat.message import Button, Code, Message, Text, Usage
from core.chat.platform import Interaction, Platform, Throttled, Undelivered
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.text.locale import Locale
from core.chat.text.refusal_words import explain
from core.chat.views.buttons import solo_button
from core.game.refusals import NotInHeat, Refusal, ShortOfChips, StaleDecision, WaitingListFull
from core.house.house import House
from core.house.model.place import Server, log_fields
from core.house.model.refusals import DailyComesFirst, DailyTooSoon
from core.house.store.errors import AlreadyDone, ServerPaused, StoreUnavailable, UnreadableTable

log = logging.getLogger(__name__)

DEFER_SECONDS = 1.5
"""The age at which an unanswered interaction is acknowledged: half of what platforms allow."""
_HEAD_START_SECONDS = 0.1
"""The least time that a handler gets before its interaction is deferred, however old that is.

A quick answer saves a request, and a form can only be opened as the first answer.
"""
DRAIN_SECONDS = 8
_JOB_DRAIN_SECONDS = 4
"""How long jobs may run at shutdown. Anyone still waiting is told that the job ends by itself."""

Routed = tuple[Route, Mapping[str, str], Sequence[str] | None]
"""An interaction's route, its values and, for a control, the parts of the control's id."""

_DONE = Phrase("Done.")
_PLATFORM_AWAY = Phrase("The chat was slow to answer me. Check that it went through, or try again.")
_PAUSED = Phrase(
    "Play is paused while this server's chips are backed up. The clocks are stopped, "
    "so nobody loses a turn. Please try again in a moment."
)
_STORE_AWAY = Phrase(
    "The dealer can't reach the chips right now. None are lost, and play resumes by itself. "
    "Check the table before you try again, in case that went through."
)
_DAMAGED = Phrase("This table is damaged. {command} replaces it.", command=Usage("join"))
_FAILED = Phrase("Something went wrong. Your chips are safe. The operator can look up {reference}.")


class Chat:
    """One platform's `Listener`: routes each interaction, and turns errors into answers."""

    def __init__(
        self, house: House, platform: Platform, shedder: LoadShedder | None = None
    ) -> None:
        """A process that serves several platforms gives their chats one `shedder`."""
        self._house = house
        self._platform = platform
        self._membership = Membership(house.tenancy, platform)
        self._shedder = shedder or LoadShedder()
        self._in_flight: set[asyncio.Future[None]] = set()
        self._is_draining = False
        self.locales = Locales(house.config)
        self._admission = Admission(house, platform, self._shedder, self.locales)
        self.live = Keepers(house, platform)
        self.scheduler = house.scheduler(platform)

    async def run(self) -> None:
        """Fire timers, and delete the servers that are overdue, until it is cancelled."""
        await asyncio.gather(self.scheduler.run(), self._membership.keep_deleting())

    async def settled(self) -> None:
        """Wait until every interaction so far is answered, and every live message is rendered."""
        while tasks := [*self._in_flight, *self._house.tasks, *self.live.tasks]:
            await asyncio.wait(tasks)

    async def drain(self) -> None:
        """Refuse new work and wait for the rest. Timers resume whatever takes too long."""
        self._is_draining = True
        with suppress(TimeoutError):
            async with asyncio.timeout(_JOB_DRAIN_SECONDS):
                await self.settled()
                await self._house.settled()
        self._house.jobs.stop()
        with suppress(TimeoutError):
            async with asyncio.timeout(DRAIN_SECONDS - _JOB_DRAIN_SECONDS):
                await self._house.settled()
                await self.settled()

    async def on_command(
        self, interaction: Interaction, path: Sequence[str], arguments: Mapping[str, str]
    ) -> None:
        def route() -> Routed:
            if (command := COMMANDS_BY_PATH.get(tuple(path))) is None:
                raise Declined(
                    "That command is out of date. {command} lists them all.", command=Usage("help")
                )
            return COMMAND_ROUTES[command.path], checked(command, arguments), None

        await self._answer(interaction, route)

    async def on_text(self, interaction: Interaction, text: str, *, admin: bool = False) -> None:
        def route() -> Routed:
            locale = self.locales.in_private(interaction)
            command, arguments = parse_line(text, COMMANDS_BY_PATH, admin=admin, locale=locale)
            return COMMAND_ROUTES[command.path], checked(command, arguments), None

        await self._answer(interaction, route)

    async def on_control(
        self, interaction: Interaction, control_id: str, values: Mapping[str, str]
    ) -> None:
        name, *parts = control_id.split(":")
        found = CONTROL_ROUTES.get(name)

        def route() -> Routed:
            if found is None or len(parts) != found.id_parts:
                raise StaleDecision
            return found, values, parts

        await self._answer(interaction, route)

    async def answer_briefly(self, server: Server, answer: Callable[[], Awaitable[None]]) -> None:
        with suppress(Undelivered):
            await self._shedder.answer_briefly(server, answer)

    async def on_added(self, server: Server) -> None:
        await self._membership.added(server)

    async def on_removed(self, server: Server) -> None:
        await self._membership.removed(server)

    async def on_server_list(self, present: Sequence[Server]) -> None:
        await self._membership.reconcile(present)

    async def names_of(self, server: Server, people: Collection[str]) -> Mapping[str, str]:
        return await self._house.names.of(server, people)

    async def _answer(self, interaction: Interaction, route: Callable[[], Routed]) -> None:
        loop = asyncio.get_running_loop()
        started, answered = loop.time(), loop.create_future()
        # Admission must know the route before the store is read. The route is found again, and any
        # error reported, once the server's language is known, which decides a typed amount.
        expected: Route | None = None
        values: Mapping[str, str] = {}
        with suppress(Exception):
            expected, values, _ = route()
        locks_first = bool(expected and expected.locks_first)
        serve = partial(self._serve_in_time, interaction, route, locks_first)
        self._in_flight.add(answered)
        try:
            await self._admission.run(interaction, expected, values, serve)
        finally:
            self._in_flight.discard(answered)
            answered.set_result(None)
            self._house.meter.answered(self._platform.name, loop.time() - started)

    async def _serve_in_time(
        self, interaction: Interaction, route: Callable[[], Routed], locks_first: bool
    ) -> None:
        """Serve an interaction, and defer its answer if that takes long."""
        age = deadline.age if (deadline := interaction.deadline) else 0
        seconds_to_defer = max(DEFER_SECONDS - age, _HEAD_START_SECONDS)
        alarm = asyncio.get_running_loop().call_later(seconds_to_defer, self._defer, interaction)
        try:
            with suppress(Undelivered):
                await self._serve(interaction, route, locks_first)
            with suppress(Undelivered):
                await interaction.finish(self.locales.in_private(interaction).say(_DONE))
        finally:
            alarm.cancel()

    def _defer(self, interaction: Interaction) -> None:
        async def defer() -> None:
            with suppress(Undelivered):
                await interaction.defer()

        task = asyncio.create_task(defer())
        self._in_flight.add(task)
        task.add_done_callback(self._in_flight.discard)

    async def _serve(
        self, interaction: Interaction, route: Callable[[], Routed], locks_first: bool
    ) -> None:
        async def refuse(why: Phrase) -> None:
            await interaction.refuse(self.locales.in_private(interaction).say(why))

        try:
            if not locks_first:
                await self.locales.look_up(interaction.place.server)
            await self._dispatch(interaction, *route())
        except AlreadyDone:
            pass
        except Undelivered as error:
            if not isinstance(error, Throttled):
                log.warning(
                    "The platform failed during an interaction", extra={"error": str(error)}
                )
            await refuse(_PLATFORM_AWAY)
        except Refusal as refusal:
            self._house.meter.refused(self._platform.name, type(refusal).__name__)
            if locks_first:  # A refusal does not carry the language that the lock has read.
                await self.locales.look_up(interaction.place.server)
            field = refusal.field if isinstance(refusal, Declined) else None
            locale = self.locales.in_private(interaction)
            advice, buttons = await self._alternatives(refusal, interaction, locale)
            why = Text(locale.lines([explain(refusal), *advice]))
            message = Message([why], controls=[buttons] if buttons else [], locale=locale.code)
            await interaction.refuse(message, field)
        except ServerPaused:
            await refuse(_PAUSED)
        except StoreUnavailable as error:
            log.warning("The store is unavailable", extra={"error": str(error)})
            await refuse(_STORE_AWAY)
        except UnreadableTable:
            await refuse(_DAMAGED)
        except Exception:
            reference = secrets.token_hex(4)
            fields = {"reference": reference, **log_fields(interaction.place)}
            log.exception("An interaction failed", extra=fields)
            await refuse(_FAILED.given(reference=Code(reference)))

    async def _dispatch(
        self,
        interaction: Interaction,
        route: Route,
        values: Mapping[str, str],
        parts: Sequence[str] | None,
    ) -> None:
        if self._is_draining:
            raise Declined("The dealer is changing shifts. Please try again in a moment.")
        call = Call(interaction, values, self.locales, self._house, self._platform, self.live)
        self._house.names.note(call.server, interaction.names)
        if route.is_admin:
            await call.check_admin()
        try:
            await route.handler(call, *parts or ())
        except Refusal:
            await self.live.tables.render_by_refused_click(call.ref.timer, interaction)
            is_form = parts is not None and bool(values)
            if not is_form:  # A form's error must be its first answer.
                await tell_news(call)
            raise
        await tell_news(call)  # Last: a form must be the first answer, and news can wait.

    async def _alternatives(
        self, refusal: Refusal, interaction: Interaction, locale: Locale
    ) -> tuple[list[Phrase], list[Button]]:
        """Return advice and buttons for what a refused person can do instead."""
        house, server = self._house, interaction.place.server
        with suppress(StoreUnavailable):
            if type(refusal) in (ShortOfChips, DailyTooSoon, DailyComesFirst):
                status = await house.dailies.status(server, interaction.person)
                advice, buttons = ways_to_chips(status, locale)
                return advice if isinstance(refusal, ShortOfChips) else advice[1:], buttons
            if isinstance(refusal, WaitingListFull | NotInHeat | CannotShow):
                has_solo = (await house.config.of(server)).settings.solo
                return [], [solo_button(locale)] if has_solo else []
        return [], []
