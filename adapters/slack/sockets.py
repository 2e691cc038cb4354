"""Socket Mode: Slack's payloads come down a WebSocket that the bot opens."""

import asyncio
import json
import logging
from typing import Any

from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.socket_mode.response import SocketModeResponse

from adapters.slack.api import TIMEOUT_SECONDS, Api, library_log
from adapters.slack.backoff import retry_until_reachable
from adapters.slack.checkup import Unreachable, socket_url
from adapters.slack.markup import Json

CHECK_SECONDS = 1.0
LARGEST_FRAME_BYTES = 20_480
"""The largest WebSocket frame that the bot may send. Slack closes a socket that sends more."""
_LONG_ENVELOPE_ID = "0" * 64  # Slack's are UUIDs.

log = logging.getLogger(__name__)
_socket_log = library_log.getChild("socket")
# The SDK logs an error at every failed try, which would bury the one warning of an outage.
_FAILED_TRIES = ("Failed to connect", "Failed to retrieve WSS URL", "Failed to check the current")
_socket_log.addFilter(lambda record: not record.getMessage().startswith(_FAILED_TRIES))


def fits_acknowledgement(payload: Json) -> bool:
    """True if an acknowledgement with this payload fits one Socket Mode frame.

    It is measured as the SDK sends it: in an envelope, as JSON that escapes all but ASCII.
    """
    frame = json.dumps(SocketModeResponse(_LONG_ENVELOPE_ID, payload).to_dict())
    return len(frame) <= LARGEST_FRAME_BYTES


class _Handler(AsyncSocketModeHandler):
    async def handle(self, client: Any, req: Any) -> None:
        try:
            await super().handle(client, req)
        except ConnectionError:
            log.warning("Slack's socket dropped before an acknowledgement")


class Socket:
    """The Socket Mode transport: a WebSocket to Slack that is reopened whenever it drops."""

    def __init__(self, app: AsyncApp, api: Api) -> None:
        self._app = app
        self._api = api
        self._handler: _Handler | None = None

    @property
    def is_open(self) -> bool:
        socket = self._handler.client.current_session if self._handler else None
        return socket is not None and not socket.closed

    async def open(self) -> None:
        await retry_until_reachable(self._connect)

    async def keep_open(self) -> None:
        """Reconnect from scratch whenever the socket is found closed at two checks in a row.

        The SDK's own reconnect can get stuck, retrying a used URL or a dead token for ever.
        """
        while True:
            was_open = self.is_open
            await asyncio.sleep(CHECK_SECONDS)
            if not (was_open or self.is_open):
                await self.open()

    async def close(self) -> None:
        handler, self._handler = self._handler, None
        if handler:
            await handler.client.close()  # type: ignore[no-untyped-call]

    async def _connect(self) -> None:
        await self.close()
        url = await socket_url(self._api)
        self._handler = _Handler(self._app, self._api.client.token, _socket_log)
        self._handler.client.wss_uri = url
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                await self._handler.client.connect()  # type: ignore[no-untyped-call]
        except TimeoutError:
            raise Unreachable(
                "Slack's API answers, but its WebSocket does not.",
                "Let WebSockets through the firewall, or the proxy that HTTPS_PROXY names.",
            ) from None
