"""Sets up Bolt's OAuth install flow, keeping its state tokens and installations in the store."""

import logging
import secrets
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import urljoin

from slack_bolt.error import BoltError
from slack_bolt.oauth.async_oauth_flow import AsyncOAuthFlow
from slack_bolt.oauth.async_oauth_settings import AsyncOAuthSettings
from slack_sdk.oauth.installation_store import Installation
from slack_sdk.oauth.installation_store.async_installation_store import AsyncInstallationStore
from slack_sdk.oauth.state_store.async_state_store import AsyncOAuthStateStore
from slack_sdk.web.async_client import AsyncWebClient

from adapters.slack.api import library_log
from adapters.slack.options import REDIRECT_PATH, SCOPES, KeyValues, SlackOptions
from core.chat.platform import CannotConnect

STATE_PREFIX = "slack:state:"
STATE_SECONDS = 600

Install = Callable[[str], Awaitable[None]]
"""A callback that receives a new install's bot token, and starts serving its workspace."""


def oauth_flow(
    options: SlackOptions, client: AsyncWebClient, key_values: KeyValues, install: Install
) -> AsyncOAuthFlow:
    settings = AsyncOAuthSettings(
        client_id=options.client_id,
        client_secret=options.client_secret,
        scopes=list(SCOPES),
        user_scopes=[],
        redirect_uri=options.address(REDIRECT_PATH),
        authorization_url=urljoin(client.base_url, "../oauth/v2/authorize"),
        install_page_rendering_enabled=False,
        installation_store=_Installations(install),
        state_store=_States(key_values),
        state_expiration_seconds=STATE_SECONDS,
        logger=library_log,
    )
    return AsyncOAuthFlow(client=client, logger=library_log, settings=settings)


class _States(AsyncOAuthStateStore):
    def __init__(self, key_values: KeyValues) -> None:
        self._key_values = key_values

    async def async_issue(self, *args: Any, **kwargs: Any) -> str:
        state = secrets.token_urlsafe()
        await self._key_values.put(STATE_PREFIX + state, "issued", STATE_SECONDS)
        return state

    async def async_consume(self, state: str) -> bool:
        return await self._key_values.take(STATE_PREFIX + state) is not None


class _Installations(AsyncInstallationStore):
    def __init__(self, install: Install) -> None:
        self._install = install

    @property
    def logger(self) -> logging.Logger:
        return library_log

    async def async_save(self, installation: Installation) -> None:
        if installation.is_enterprise_install or not installation.bot_token:
            raise BoltError("Install Upcard in a workspace, not in a whole organisation.")
        try:
            await self._install(installation.bot_token)
        except CannotConnect as error:
            raise BoltError("Slack did not confirm the new token.") from error
