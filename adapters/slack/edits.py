"""Edits public messages within Slack's tightest limit: `chat.update`, shared by a workspace.

An edit uses the response URL of a recent click if it can, and otherwise queues for that limit.
"""

import asyncio
from dataclasses import dataclass, field

from aiolimiter import AsyncLimiter
from cachetools import LRUCache

from adapters.slack.api import RESPONSE_URL, Api, CallRejected, ResponseUrl, Verdict
from adapters.slack.markup import Json
from core.chat.platform import TooSoon, Undelivered

UPDATES_PER_MINUTE = 50
BURST_SECONDS = 24
"""How many seconds' worth of the `chat.update` limit may be spent in one burst.

Slack does not publish what it tolerates.
"""
PACE_SECONDS = 300
EDIT_WAIT_SECONDS = 5
URLS_PER_MESSAGE = 3


@dataclass(slots=True)
class WaysToEdit:
    """The means now available to edit one message: response URLs and a `chat.update` slot."""

    urls: list[ResponseUrl] = field(default_factory=list)
    has_slot: bool = False
    """True if a `chat.update` call is reserved under the rate limit, and not yet made."""
    clicked: asyncio.Event | None = None


RecentWays = LRUCache[tuple[str, str, str], WaysToEdit]
"""A cache of `WaysToEdit` by workspace, channel and message.

All workspaces share one cache, so that one size limit bounds its memory.
"""


class Edits:
    """Edits one workspace's public messages, and paces the edits to Slack's rate limits."""

    def __init__(self, api: Api, team: str, recent: RecentWays, per_minute: int) -> None:
        self._api = api
        self._team = team
        self._recent = recent
        self._budget = AsyncLimiter(per_minute * BURST_SECONDS / 60, BURST_SECONDS)
        self._queue = asyncio.Lock()

    def lend(self, channel: str, ts: str, url: ResponseUrl) -> ResponseUrl:
        """Make a click's response URL available for edits of the clicked message.

        Return the `ResponseUrl` to use. For a click delivered twice that is the first delivery's,
        so that the uses are counted once.
        """
        ways = self._ways(channel, ts)
        for known in ways.urls:
            if known.address == url.address:
                return known
        ways.urls = [url, *(known for known in ways.urls if known.uses)][:URLS_PER_MESSAGE]
        if ways.clicked and self._may_use_urls(channel):
            ways.clicked.set()
            ways.clicked = None
        return url

    def withdraw(self, channel: str, ts: str, url: ResponseUrl) -> None:
        """Stop using a response URL for edits of the message."""
        ways = self._ways(channel, ts)
        ways.urls = [known for known in ways.urls if known is not url]

    async def pace(self, channel: str, ts: str) -> None:
        """Wait until the message can be edited, by a `chat.update` slot or a click's URL."""
        ways = self._ways(channel, ts)
        if self._spare_url(channel, ways) or self._holds_slot(ways):
            return
        ways.clicked = ways.clicked or asyncio.Event()
        waits = [
            asyncio.create_task(self._take_slot(ways)),
            asyncio.create_task(ways.clicked.wait()),
        ]
        try:
            done, _ = await asyncio.wait(
                waits, timeout=PACE_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            for wait in waits:
                wait.cancel()
        if not done:
            raise Undelivered("chat.update: too many edits are waiting")

    async def edit(self, channel: str, ts: str, payload: Json) -> None:
        if url := self._spare_url(channel, self._ways(channel, ts)):
            await self.edit_through(url, channel, ts, payload)
        else:
            await self._update(channel, ts, payload)

    async def edit_through(self, url: ResponseUrl, channel: str, ts: str, payload: Json) -> None:
        """Edit a message through this response URL or, failing that, by `chat.update`."""
        is_shown = (
            self._may_use_urls(channel)
            and await self._api.rewrite(url, channel, payload) is Verdict.ACCEPTED
        )
        if not is_shown:
            await self._update(channel, ts, payload)

    async def _update(self, channel: str, ts: str, payload: Json) -> None:
        ways = self._ways(channel, ts)
        if not self._holds_slot(ways):
            try:
                await asyncio.wait_for(self._take_slot(ways), EDIT_WAIT_SECONDS)
            except TimeoutError:
                raise TooSoon("chat.update: the workspace's budget is spent") from None
        ways.has_slot = False
        try:
            await self._api.call("chat.update", channel=channel, ts=ts, parse="none", **payload)
        except CallRejected as error:
            if error.code == "ratelimited":
                raise TooSoon(*error.args) from None
            raise

    def _ways(self, channel: str, ts: str) -> WaysToEdit:
        ways = self._recent.get((self._team, channel, ts))
        if ways is None:
            ways = self._recent[self._team, channel, ts] = WaysToEdit()
        return ways

    def _may_use_urls(self, channel: str) -> bool:
        """True if edits in the channel may use response URLs now.

        False while those URLs are rate limited. Also False if both they and `chat.update` were
        limited recently and edits are queued: the two may share a limit, so a URL would jump the
        queue.
        """
        api = self._api
        is_shared = api.was_throttled(RESPONSE_URL, channel) and api.was_throttled("chat.update")
        is_queued = is_shared and self._queue.locked()
        return not (api.pause_seconds(RESPONSE_URL, channel) or is_queued)

    def _spare_url(self, channel: str, ways: WaysToEdit) -> ResponseUrl | None:
        if not self._may_use_urls(channel):
            return None
        return next((url for url in ways.urls if url.uses_left > url.reserved), None)

    def _holds_slot(self, ways: WaysToEdit) -> bool:
        return ways.has_slot and not self._api.pause_seconds("chat.update")

    async def _take_slot(self, ways: WaysToEdit) -> None:
        # The lock serves in order of arrival, so that a busy table cannot starve a quiet one.
        async with self._queue:
            await self._budget.acquire()
            while seconds := self._api.pause_seconds("chat.update"):  # noqa: ASYNC110
                await asyncio.sleep(seconds)
            ways.has_slot = True
