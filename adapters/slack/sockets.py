"""Socket Mode: Slack's payloads come down a WebSocket that the bot opens."""

import asyncio
import json
from typing import Any

import structlog
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.socket_mode.response import SocketModeResponse

from adapters.slack.api import TIMEOUT_SECONDS, Api
from adapters.slack.checkup import TokenRefused, socket_url
from adapters.slack.markup import Json
from core.chat.platform import CannotConnect

CHECK_SECONDS = 1.0
LONGEST_BACKOFF_SECONDS = 30
LARGEST_FRAME_BYTES = 20_480
"""Slack closes a socket that sends more."""
_LONG_ENVELOPE_ID = "0" * 64  # Slack's are UUIDs.

log = structlog.get_logger()


def fits_acknowledgement(payload: Json) -> bool:
    """Measured as the SDK sends it: in an envelope, as JSON that escapes all but ASCII."""
    frame = json.dumps(SocketModeResponse(_LONG_ENVELOPE_ID, payload).to_dict())
    return len(frame) <= LARGEST_FRAME_BYTES


class _Handler(AsyncSocketModeHandler):
    async def handle(self, client: Any, req: Any) -> None:
        try:
            await super().handle(client, req)
        except ConnectionError:
            log.warning("Slack's socket dropped before an acknowledgement")


class Socket:
    def __init__(self, app: AsyncApp, api: Api) -> None:
        self._app = app
        self._api = api
        self._handler: _Handler | None = None

    @property
    def is_open(self) -> bool:
        socket = self._handler.client.current_session if self._handler else None
        return socket is not None and not socket.closed

    async def open(self) -> None:
        url = await socket_url(self._api)
        self._handler = _Handler(self._app, self._api.client.token)
        self._handler.client.wss_uri = url
        try:
            await asyncio.wait_for(self._handler.client.connect(), TIMEOUT_SECONDS)  # type: ignore[no-untyped-call]
        except TimeoutError:
            raise CannotConnect(
                "Slack's API answers, but its WebSocket does not. "
                "Let WebSockets through the firewall or proxy, then start again."
            ) from None

    async def keep_open(self) -> None:
        """Start afresh when the SDK is stuck: it retries a spent URL or a dead token for ever."""
        seconds = CHECK_SECONDS
        while True:
            was_open = self.is_open
            await asyncio.sleep(seconds)
            if was_open or self.is_open:
                continue
            await self.close()
            try:
                await self.open()
                seconds = CHECK_SECONDS
            except TokenRefused:
                raise
            except CannotConnect as error:
                log.warning("Cannot reconnect to Slack yet", reason=str(error))
                seconds = min(2 * seconds, LONGEST_BACKOFF_SECONDS)

    async def close(self) -> None:
        handler, self._handler = self._handler, None
        if handler:
            await handler.client.close()  # type: ignore[no-untyped-call]
