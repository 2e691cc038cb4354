"""The workspaces for which the bot holds a token."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from aiolimiter import AsyncLimiter
from cachetools import LRUCache, TTLCache
from cryptography.fernet import Fernet, InvalidToken
from pydantic import BaseModel, Field

from adapters.slack.api import Api
from adapters.slack.edits import Edits, RecentWays
from adapters.slack.markup import Dialect
from adapters.slack.options import KeyValues, SlackOptions
from adapters.slack.outbox import Outbox
from core.chat.platform import CannotConnect
from core.house.model.place import Server

PREFIX = "slack:installation:"
MOST_CACHED_WORKSPACES = 10_000
MOST_CACHED_MESSAGES = 4096


class Installation(BaseModel):
    """A workspace's install of the app: the workspace's id and URL, and its bot token."""

    team: str
    url: str
    token: str = Field(repr=False)
    since: int
    """The Unix time at which the token was added. An older uninstall event is ignored."""


@dataclass(frozen=True, slots=True)
class Workspace:
    """One workspace's installation, with its API client, rate limiters and caches."""

    installation: Installation
    server: Server
    dialect: Dialect
    api: Api
    edits: Edits
    outbox: Outbox
    """Shared by all workspaces, so that a queued answer outlives its workspace's cache entry."""
    non_admins: TTLCache[str, None] = field(default_factory=lambda: TTLCache(100, 5))
    """The people recently found not to be admins.

    Cached so that someone who keeps asking cannot use up the rate limit on `users.info`.
    """
    locale_lookups: AsyncLimiter = field(default_factory=lambda: AsyncLimiter(30))
    """Limits locale lookups to 30 a minute.

    Even with a burst, that leaves some of the `users.info` limit for checking admins' rights.
    """


class Workspaces:
    """The workspaces that the bot serves.

    With OAuth their tokens are kept encrypted in the store. Otherwise there is one workspace, whose
    bot token is a setting.
    """

    def __init__(
        self,
        options: SlackOptions,
        key_values: KeyValues,
        api: Callable[[str], Api],
        edits_per_minute: int,
        outbox: Outbox,
    ) -> None:
        self.teams: set[str] = set()
        self.outbox = outbox
        self._options = options
        self._key_values = key_values
        self._api = api
        self._edits_per_minute = edits_per_minute
        self._recent_routes: RecentWays = LRUCache(MOST_CACHED_MESSAGES)
        self._cached: LRUCache[str, Workspace] = LRUCache(MOST_CACHED_WORKSPACES)

    @cached_property
    def _cipher(self) -> Fernet | None:
        return Fernet(self._options.encryption_key) if self._options.mode == "oauth" else None

    async def add(self, token: str, team: str, url: str) -> Workspace:
        installation = Installation(team=team, url=url, token=token, since=int(time.time()))
        if self._cipher:
            sealed = self._cipher.encrypt(installation.model_dump_json().encode())
            await self._key_values.put(PREFIX + team, sealed.decode())
        return self._open(installation)

    async def find(self, team: str) -> Workspace | None:
        """Return the workspace, or None if the app is not installed there.

        The store is read only on a cache miss, or if Slack has refused the cached token, which
        another process may have replaced.
        """
        workspace = self._cached.get(team)
        if workspace is None or workspace.api.was_refused:
            return await self.reload(team)
        return workspace

    async def reload(self, team: str) -> Workspace | None:
        if not self._cipher:
            return self._cached.get(team)
        sealed = await self._key_values.get(PREFIX + team)
        if sealed is None:
            self._forget(team)
            return None
        installation = Installation.model_validate_json(self._cipher.decrypt(sealed))
        cached = self._cached.get(team)
        if cached and cached.installation == installation:
            return cached
        return self._open(installation)

    async def remove(self, team: str) -> None:
        if self._cipher:
            await self._key_values.take(PREFIX + team)
        self._forget(team)

    async def refresh(self) -> None:
        """Update `teams` from the store, to pick up other processes' installs and removals."""
        before = set(self.teams)
        stored = {name.removeprefix(PREFIX) for name in await self._key_values.names(PREFIX)}
        for team in before - stored:
            self._forget(team)
        self.teams |= stored

    async def check_key(self) -> None:
        """Raise `CannotConnect` if the encryption key cannot decrypt a stored token."""
        try:
            if self.teams:
                await self.reload(min(self.teams))
        except InvalidToken:
            raise CannotConnect(
                "SLACK_ENCRYPTION_KEY does not open the stored Slack tokens. "
                "Set it to the key with which the workspaces were installed."
            ) from None

    def _open(self, installation: Installation) -> Workspace:
        team, api = installation.team, self._api(installation.token)
        workspace = self._cached[team] = Workspace(
            installation,
            Server("slack", team),
            Dialect(team, installation.url, self._options.command),
            api,
            Edits(api, team, self._recent_routes, self._edits_per_minute),
            self.outbox,
        )
        self.teams.add(team)
        return workspace

    def _forget(self, team: str) -> None:
        self.teams.discard(team)
        self._cached.pop(team, None)
