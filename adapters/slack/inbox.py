"""Receives Slack's commands, clicks, forms and events through Bolt, and passes them to the chat."""

import asyncio
import logging
import re
from collections.abc import Coroutine
from http import HTTPStatus
from typing import Any

from cachetools import LRUCache
from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncApp, AsyncBoltRequest
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.web.async_client import AsyncWebClient

from adapters.platform_clock import PlatformClock
from adapters.slack.api import ResponseUrl, library_log
from adapters.slack.blocks import read_action_id
from adapters.slack.interaction import SlackInteraction
from adapters.slack.locales import Locales
from adapters.slack.markup import Json, as_typed
from adapters.slack.modals import submitted, uploaded
from adapters.slack.options import EVENTS, SlackOptions
from adapters.slack.origin import Origin, names_direct_message
from adapters.slack.workspaces import Workspaces
from core.chat.deadline import Deadline
from core.chat.platform import Listener

NOT_INSTALLED = "This app is not installed in your workspace. Ask an admin to install it again."
"""The reply to a command from a workspace that has not installed the app.

It is in English, since there is no token with which to ask for a locale.
"""
ACKNOWLEDGE_SECONDS = 2.3
"""The age at which an interaction is acknowledged even if the chat has not yet answered it."""
MOST_TURNED_AWAY = 10_000
_NO_ACKNOWLEDGEMENT = HTTPStatus.SERVICE_UNAVAILABLE
"""Slack takes this status for a failure over HTTP, and in Socket Mode Bolt sends nothing for it."""

log = logging.getLogger(__name__)


class Inbox:
    """Owns the Bolt app, and turns each request into a call to the chat's listener."""

    def __init__(
        self,
        options: SlackOptions,
        client: AsyncWebClient,
        workspaces: Workspaces,
        locales: Locales,
        listener: Listener,
        clock: PlatformClock,
    ) -> None:
        self.in_flight: set[asyncio.Task[None]] = set()
        self._admin_command = f"/{options.command}-admin"
        self._workspaces = workspaces
        self._locales = locales
        self._listener = listener
        self._clock = clock
        self._turned_away: LRUCache[str, None] = LRUCache(MOST_TURNED_AWAY)
        """The ids of interactions that people saw fail, and that Slack may yet send again."""
        self.app = AsyncApp(
            name="slack",
            logger=library_log,
            client=client,
            signing_secret=options.signing_secret,
            authorize=_authorize,
            # Our listeners return the acknowledgement, which spares Bolt's polling for it.
            process_before_response=True,
            ignoring_self_events_enabled=False,
            attaching_function_token_enabled=False,
        )
        anything = re.compile("")
        self.app.block_action(anything)(self._on_click)
        self.app.command(anything)(self._on_command)
        self.app.view_submission(anything)(self._on_submission)
        for event in EVENTS:
            self.app.event(event)(self._on_removal)

    async def _on_command(self, body: Json, request: AsyncBoltRequest) -> BoltResponse:
        deadline = self._deadline_of(request)
        if not (workspace := await self._workspaces.find(body["team_id"])):
            return BoltResponse(status=200, body=NOT_INSTALLED)
        origin = Origin(
            body["team_id"],
            body["channel_id"],
            ResponseUrl(body["response_url"]),
            is_direct=names_direct_message(body.get("channel_name", "")),
        )
        interaction = SlackInteraction(
            workspace, origin, body["trigger_id"], body["user_id"], deadline, is_command=True
        )
        text, admin = as_typed(body.get("text", "")), body["command"] == self._admin_command

        async def handle() -> None:
            interaction.locale = await self._locales.for_command(workspace, interaction.person)
            await self._listener.on_text(interaction, text, admin=admin)

        return await self._run(interaction, handle())

    async def _on_click(self, body: Json) -> BoltResponse:
        container, action = body["container"], body["actions"][0]
        pressed_at = float(action["action_ts"]) if "action_ts" in action else None
        deadline = Deadline(self._clock.age_of(pressed_at) if pressed_at else 0)
        team, control_id = read_action_id(action["action_id"])
        if not (workspace := await self._workspaces.find(team)):
            return BoltResponse(status=200)
        origin = Origin(
            team,
            container["channel_id"],
            ResponseUrl(body["response_url"]),
            container["message_ts"],
            is_public=not container.get("is_ephemeral"),
            is_direct=names_direct_message(body.get("channel", {}).get("name", "")),
        )
        chosen = action.get("selected_option")
        values = {"choice": chosen["value"]} if chosen else {}
        interaction = SlackInteraction(
            workspace,
            origin,
            body["trigger_id"],
            body["user"]["id"],
            deadline,
            pressed_at=pressed_at,
        )
        if locale := self._locales.of(workspace, interaction.person):
            interaction.locale = locale
        elif origin.is_public:  # The locale is not known yet, so use the clicked message's.
            interaction.server_locale = action.get("value", "")
        else:
            interaction.locale = action.get("value", "")
        return await self._run(
            interaction, self._listener.on_control(interaction, control_id, values)
        )

    async def _on_submission(self, body: Json, request: AsyncBoltRequest) -> BoltResponse:
        view, deadline = body["view"], self._deadline_of(request)
        # In a shared channel the payload's team may not be the table's, so use the form's own.
        origin = Origin.unpack(view["private_metadata"])
        if not (workspace := await self._workspaces.find(origin.team)):
            return BoltResponse(status=200)
        values = submitted(view)
        interaction = SlackInteraction(
            workspace,
            origin,
            body["trigger_id"],
            body["user"]["id"],
            deadline,
            fields=values,
            files=uploaded(view),
        )
        interaction.locale = origin.locale or self._locales.of(workspace, interaction.person)
        return await self._run(
            interaction, self._listener.on_control(interaction, view["callback_id"], values)
        )

    async def _on_removal(self, body: Json) -> None:
        event = body["event"]
        if event["type"] == "tokens_revoked" and not event["tokens"].get("bot"):
            return
        workspace = await self._workspaces.reload(body["team_id"])
        # Slack retries an event for minutes, by when the app may have been installed again.
        if workspace and body["event_time"] >= workspace.installation.since:
            await self._listener.on_removed(workspace.server)
            await self._workspaces.remove(workspace.server.id)
            log.warning("Removed from a Slack workspace", extra={"workspace": workspace.server.id})

    def _deadline_of(self, request: AsyncBoltRequest) -> Deadline:
        """Return the deadline of a command or a submitted form, from its timestamp header.

        Only HTTP requests have that header. Over Socket Mode the age starts at 0, so under a flood
        a request that waited in the socket can count though Slack showed it as failed.
        """
        if not (signed_at := request.headers.get("x-slack-request-timestamp")):
            return Deadline()
        # The timestamp is rounded down to a second, which must not count against the person.
        return Deadline(max(0, self._clock.age_of(int(signed_at[0])) - 1))

    async def _run(
        self, interaction: SlackInteraction, handling: Coroutine[Any, Any, None]
    ) -> BoltResponse:
        """Run `handling` as a task, and return the interaction's acknowledgement.

        That is sent with the first answer, when the task ends, or at `ACKNOWLEDGE_SECONDS`.
        """
        if interaction.id in self._turned_away:
            handling.close()
            interaction.end()
            return BoltResponse(status=_NO_ACKNOWLEDGEMENT)
        task = asyncio.create_task(handling)
        seconds_left = max(0, ACKNOWLEDGE_SECONDS - interaction.deadline.age)
        alarm = task.get_loop().call_later(seconds_left, interaction.acknowledge)

        def end(_: object) -> None:
            alarm.cancel()
            interaction.end()
            self.in_flight.discard(task)
            if interaction.was_turned_away:
                self._turned_away[interaction.id] = None

        self.in_flight.add(task)
        task.add_done_callback(end)
        if (payload := await interaction.acknowledgement) is None:
            return BoltResponse(status=_NO_ACKNOWLEDGEMENT)
        return BoltResponse(status=200, body=payload or "")


async def _authorize(team_id: str | None) -> AuthorizeResult:
    """Authorise every request for Bolt without a token, which the listeners look up themselves.

    Bolt's own `authorize` calls `auth.test` for every click, and its notice of a missing install
    would overwrite the table.
    """
    return AuthorizeResult(enterprise_id=None, team_id=team_id)
