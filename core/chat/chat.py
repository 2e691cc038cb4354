"""The entry point for every interaction. Each gets an answer, even if its handler fails."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial

from core.chat.commands import COMMAND_ROUTES, COMMANDS_BY_PATH, CONTROL_ROUTES
from core.chat.commands.flows.refusing import answer_refusal
from core.chat.dispatch.admission import Admission
from core.chat.dispatch.call import Call
from core.chat.dispatch.command_line import checked, parse_line
from core.chat.dispatch.hello import say_hello
from core.chat.dispatch.locales import Locales
from core.chat.dispatch.membership import Membership
from core.chat.dispatch.newcomers import Newcomers
from core.chat.dispatch.news import tell_news
from core.chat.dispatch.overload import LoadShedder
from core.chat.dispatch.routes import Route
from core.chat.live.keepers import Keepers
from core.chat.message import Code, Usage
from core.chat.platform import Arrival, Interaction, Platform, Throttled, Undelivered
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.views.next_steps import TYPED
from core.game.refusals import Refusal, StaleDecision
from core.house.house import House
from core.house.model.place import Server, log_fields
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

_ALREADY_DONE = Phrase("That reached me twice, and was done only once.")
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
        self._newcomers = Newcomers(house.dailies)
        self.live = Keepers(house, platform)
        self.scheduler = house.scheduler(platform)
        if platform.roles:
            house.roles.services[platform.name] = platform.roles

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
        if name == TYPED:
            await self.on_text(interaction, " ".join(parts))
            return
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

    async def on_arrival(self, arrival: Arrival) -> None:
        await say_hello(arrival, self._platform, self._house.greetings, self._house.config)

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
        call = Call(
            interaction, {}, self.locales, self._house, self._platform, self.live, self._newcomers
        )
        try:
            with suppress(Undelivered):
                await self._serve(call, route, locks_first)
            with suppress(Undelivered):
                await interaction.finish(lambda: call.locale.say(call.receipt))
        finally:
            alarm.cancel()

    def _defer(self, interaction: Interaction) -> None:
        async def defer() -> None:
            with suppress(Undelivered):
                await interaction.defer()

        task = asyncio.create_task(defer())
        self._in_flight.add(task)
        task.add_done_callback(self._in_flight.discard)

    async def _serve(self, call: Call, route: Callable[[], Routed], locks_first: bool) -> None:
        interaction = call.interaction

        async def refuse(why: Phrase) -> None:
            call.may_welcome = False  # The store may be away.
            await call.refuse(call.locale.say(why))

        try:
            if not locks_first:
                await self.locales.look_up(call.server)
            await self._dispatch(call, *route())
        except AlreadyDone:
            call.receipt = _ALREADY_DONE
        except Undelivered as error:
            if not isinstance(error, Throttled):
                log.warning(
                    "The platform failed during an interaction", extra={"error": str(error)}
                )
            await refuse(_PLATFORM_AWAY)
        except Refusal as refusal:
            self._house.meter.refused(self._platform.name, type(refusal).__name__)
            if locks_first:  # A refusal does not carry the language that the lock has read.
                await self.locales.look_up(call.server)
            await answer_refusal(call, refusal)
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
        self, call: Call, route: Route, values: Mapping[str, str], parts: Sequence[str] | None
    ) -> None:
        call.values = values
        call.may_welcome = not (route.is_admin or self._is_draining)
        if self._is_draining:
            raise Declined("The dealer is changing shifts. Please try again in a moment.")
        self._house.names.note(call.server, call.interaction.names)
        if route.is_admin:
            await call.check_admin(route.for_members)
        try:
            await route.handler(call, *parts or ())
        except Refusal:
            await self.live.tables.render_by_refused_click(call.ref.timer, call.interaction)
            is_form = parts is not None and bool(values)
            if not is_form:  # A form's error must be its first answer.
                await tell_news(call)
            raise
        await tell_news(call)  # Last: a form must be the first answer, and news can wait.
