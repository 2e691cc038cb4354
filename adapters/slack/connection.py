"""The connection to Slack: by Socket Mode or HTTP, in one workspace or in many."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from functools import partial

import aiohttp

from adapters.platform_clock import PlatformClock
from adapters.slack.api import TIMEOUT_SECONDS, Api, CallRejected, open_session
from adapters.slack.backoff import retry_until_reachable
from adapters.slack.blocks import render
from adapters.slack.checkup import Identity, faults_in, identify
from adapters.slack.edits import UPDATES_PER_MINUTE
from adapters.slack.endpoint import Endpoint
from adapters.slack.inbox import Inbox
from adapters.slack.locales import Locales
from adapters.slack.nameless_posts import NamelessPosts
from adapters.slack.oauth import oauth_flow
from adapters.slack.options import APP_NAME, KeyValues, SlackOptions
from adapters.slack.outbox import SECONDS_BETWEEN_REFUSALS, Outbox
from adapters.slack.sockets import Socket
from adapters.slack.workspaces import Workspace, Workspaces
from core.chat.message import Message, people_in
from core.chat.platform import Connection, Listener, MessageGone, Undelivered
from core.house.model.meter import Meter
from core.house.model.place import Place, Server

REFRESH_SECONDS = 60
TOKEN_CHECK_SECONDS = 86_400
# Not invalid_auth, which Slack also answers to a good token from a barred address.
_UNINSTALLED = ("account_inactive", "token_revoked")

log = logging.getLogger(__name__)


class SlackConnection(Connection):
    name = "slack"
    is_rationed = True
    how_to_admit = f"type /invite @{APP_NAME} here"

    def __init__(
        self,
        options: SlackOptions,
        *,
        key_values: KeyValues,
        meter: Meter = Meter(),  # noqa: B008 - it has no state
        edits_per_minute: int = UPDATES_PER_MINUTE,
        seconds_between_refusals: float = SECONDS_BETWEEN_REFUSALS,
        monotonic: Callable[[], float] = time.monotonic,
    ) -> None:
        self._options = options
        self._key_values = key_values
        self._meter = meter
        self._workspaces = Workspaces(
            options, key_values, self._api, edits_per_minute, Outbox(seconds_between_refusals)
        )
        self._locales = Locales()
        self._clock = PlatformClock(monotonic)
        self._transports: list[Socket | Endpoint] = []
        self._background_tasks: list[asyncio.Task[None]] = []
        self._in_flight: set[asyncio.Task[None]] = set()
        self._closed = asyncio.Event()
        self._resources = AsyncExitStack()
        self._own_team = ""
        """The id of the workspace to which the configured bot token belongs. Empty with OAuth."""
        self._application = options.client_id
        self._nameless = NamelessPosts()

    @property
    def application(self) -> str:
        return self._application

    @property
    def is_ready(self) -> bool:
        return bool(self._transports) and all(transport.is_open for transport in self._transports)

    def serves(self, server: Server) -> bool:
        is_held = server.platform == self.name and server.id in self._workspaces.teams
        return is_held and self.is_ready

    def has_left(self, server: Server) -> bool:
        """True if the app is known to be uninstalled from the workspace, as its token is gone.

        A process with a single bot token knows only about that token's workspace.
        """
        return self._own_team in ("", server.id) and server.id not in self._workspaces.teams

    async def start(self, listener: Listener) -> None:
        if faults := faults_in(self._options):
            raise faults[0]
        self._listener = listener
        self._clock.watch(trace := aiohttp.TraceConfig())
        self._session = await self._resources.enter_async_context(open_session(trace))
        self._resources.push_async_callback(self.settle)
        # Connect in a background task, so that `close` can cancel the wait for Slack.
        self._background_tasks.append(connecting := asyncio.create_task(self._connect()))
        try:
            await asyncio.wait([connecting])
        finally:
            connecting.cancel()
        self._background_tasks.remove(connecting)
        if not connecting.cancelled():
            connecting.result()

    async def watch(self) -> None:
        closed = asyncio.create_task(self._closed.wait())
        try:
            done, _ = await asyncio.wait(
                [closed, *self._background_tasks], return_when="FIRST_COMPLETED"
            )
        finally:
            closed.cancel()
        for task in done:
            if not task.cancelled():
                task.result()

    async def settle(self) -> None:
        """Wait up to `TIMEOUT_SECONDS` for the interactions and answers that are under way."""
        with suppress(TimeoutError):
            async with asyncio.timeout(TIMEOUT_SECONDS):
                for tasks in (self._in_flight, self._workspaces.outbox.tasks):
                    if tasks:
                        await asyncio.wait(tasks)

    async def close(self) -> None:
        self._closed.set()
        for task in self._background_tasks:
            task.cancel()
        await asyncio.gather(*self._background_tasks, return_exceptions=True)
        # Settle before the transports close, since the acknowledgements are sent over them.
        await self.settle()
        for lookup in self._locales.asking.values():
            lookup.cancel()
        await self._resources.aclose()
        for task in (*self._in_flight, *self._workspaces.outbox.tasks):
            task.cancel()

    async def post(self, place: Place, message: Message, key: str) -> str:
        workspace = await self._workspace(place)
        is_last_resort = self._nameless.take_barred(place)
        if is_last_resort:
            message = replace(message, notify=[*message.notify, *message.may_notify])
        posted = await workspace.api.call(
            "chat.postMessage",
            channel=place.channel,
            unfurl_links=False,
            unfurl_media=False,
            **render(message, workspace.dialect.in_post(message)),
        )
        if not is_last_resort and people_in(message).difference(message.notify):
            self._nameless.add(place, posted["ts"])
        return str(posted["ts"])

    def needs_edit(self, place: Place, message_id: str) -> bool:
        return self._nameless.has(place, message_id)

    async def pace(self, place: Place, message_id: str) -> None:
        workspace = await self._workspace(place)
        await workspace.edits.pace(place.channel, message_id)

    async def edit(self, place: Place, message_id: str, message: Message) -> None:
        workspace = await self._workspace(place)
        payload = render(message, workspace.dialect)
        with self._nameless.editing(place, message_id):
            await workspace.edits.edit(place.channel, message_id, payload)

    async def delete(self, place: Place, message_id: str) -> None:
        workspace = await self._workspace(place)
        with suppress(MessageGone):
            await workspace.api.call("chat.delete", channel=place.channel, ts=message_id)

    def _api(self, token: str) -> Api:
        return Api(self._session, self._options.api_url, token, self._meter)

    async def _workspace(self, place: Place) -> Workspace:
        try:
            workspace = await self._workspaces.find(place.server.id)
        except Exception as error:
            raise Undelivered("the workspace's token cannot be read") from error
        if workspace is None:
            raise Undelivered("the app is not installed in that workspace")
        return workspace

    async def _connect(self) -> None:
        if self._options.mode == "oauth":
            await self._load_installed_workspaces()
        else:
            await self._load_own_workspace()
        await self._open_transports()

    async def _install(self, token: str) -> None:
        await self._add(token, await identify(self._api(token)))

    async def _add(self, token: str, identity: Identity) -> None:
        workspace = await self._workspaces.add(token, identity.team, identity.url)
        await self._listener.on_added(workspace.server)

    async def _load_own_workspace(self) -> None:
        token = self._options.bot_token
        identity = await retry_until_reachable(partial(identify, self._api(token)))
        self._own_team, self._application = identity.team, identity.user
        await self._add(token, identity)
        await self._report_teams()

    async def _load_installed_workspaces(self) -> None:
        await self._workspaces.refresh()
        await self._workspaces.check_key()
        self._background_tasks += map(
            asyncio.create_task, (self._follow_installs(), self._check_tokens_daily())
        )

    async def _check_tokens_daily(self) -> None:
        """Test every workspace's token once a day, and remove the workspaces that uninstalled.

        An uninstall event can be missed, since Slack retries it for only a few minutes.
        """
        while True:
            for team in sorted(self._workspaces.teams):
                try:
                    await self._check_install(team)
                except Exception as error:
                    log.warning(
                        "Cannot check a Slack workspace", extra={"reason": type(error).__name__}
                    )
            await self._report_teams()
            await asyncio.sleep(TOKEN_CHECK_SECONDS)

    async def _report_teams(self) -> None:
        teams = sorted(self._workspaces.teams)
        await self._listener.on_server_list([Server(self.name, team) for team in teams])

    async def _check_install(self, team: str) -> None:
        if (workspace := await self._workspaces.reload(team)) is None:
            return
        try:
            await workspace.api.call("auth.test")
        except CallRejected as declined:
            if declined.code not in _UNINSTALLED:
                raise
            await self._listener.on_removed(workspace.server)
            await self._workspaces.remove(team)

    async def _follow_installs(self) -> None:
        while True:
            await asyncio.sleep(REFRESH_SECONDS)
            try:
                await self._workspaces.refresh()
            except Exception as error:
                log.warning(
                    "Cannot list the Slack workspaces", extra={"reason": type(error).__name__}
                )

    async def _open_transports(self) -> None:
        options, client = self._options, self._api("").client
        inbox = Inbox(options, client, self._workspaces, self._locales, self._listener, self._clock)
        self._in_flight = inbox.in_flight
        transports: list[Socket | Endpoint] = []
        if options.mode == "oauth":
            flow = oauth_flow(options, client, self._key_values, self._install)
            transports.append(Endpoint(options, inbox.app, flow))
        elif options.mode == "http":
            transports.append(Endpoint(options, inbox.app, None))
        if options.uses_socket:
            transports.append(Socket(inbox.app, self._api(options.app_token)))
        for transport in transports:
            self._resources.push_async_callback(transport.close)
            await transport.open()
            if isinstance(transport, Socket):
                self._background_tasks.append(asyncio.create_task(transport.keep_open()))
        self._transports = transports
