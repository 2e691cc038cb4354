"""The gateway client: it tracks this process's shards and servers, and receives interactions."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import Any, TypeVar

import aiohttp
import discord

from adapters.discord.api import NAME, Json
from adapters.discord.arrival import read_arrival
from adapters.discord.internals import mute_voice_warnings, take_events_raw
from adapters.discord.login_limiter import LoginLimiter
from adapters.discord.shard import Shard
from core.chat.platform import Listener
from core.house.model.place import Server

log = logging.getLogger(__name__)

T = TypeVar("T")


def quieten_library() -> None:
    """Silence discord.py's logs below WARNING, and its warnings about voice packages.

    At debug level it logs tokens. Upcard uses no voice.
    """
    logging.getLogger("discord").setLevel(logging.WARNING)
    mute_voice_warnings()


class Gateway(discord.Client):
    """A discord.py client that handles raw gateway events, so that the library caches nothing."""

    listener: Listener

    def __init__(
        self,
        take_interaction: Callable[[Json], None],
        trace: aiohttp.TraceConfig,
        shard_count: int,
        shard_ids: Sequence[int],
    ) -> None:
        quieten_library()
        super().__init__(
            intents=discord.Intents(guilds=True),
            max_messages=None,
            shard_count=shard_count,
            http_trace=trace,
        )
        self.all_identified = asyncio.Event()
        self.in_flight: set[asyncio.Task[None]] = set()
        self._notifying = asyncio.Lock()
        self._bot_id = ""
        self._shard_total = shard_count
        self._own_shards = frozenset(shard_ids)
        self._live_shards: set[int] = set()
        self._servers_by_shard: dict[int, set[str]] = {}

        handlers: dict[str, Callable[[Json], None]] = {
            "READY": self._identified,
            "GUILD_CREATE": self._server_appeared,
            "GUILD_DELETE": self._server_vanished,
            "INTERACTION_CREATE": take_interaction,
        }
        take_events_raw(self, handlers, on_resumed=self._live_shards.add)

    @property
    def is_live(self) -> bool:
        return self._live_shards == self._own_shards and not self.is_closed()

    def is_in(self, server_id: str) -> bool | None:
        """True if the bot is in the server; None unless its shard is up in this process."""
        shard = self._shard_of(server_id)
        if shard not in self._live_shards or self.is_closed():
            return None
        return server_id in self._servers_by_shard[shard]

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self.in_flight.add(task)
        task.add_done_callback(self._on_task_done)

    def shards(self, limiter: LoginLimiter) -> list[Shard]:
        """Create this process's shards. Each connects only when its `run` is called."""
        return [Shard(self, each, limiter, self._live_shards) for each in sorted(self._own_shards)]

    async def close(self) -> None:
        """Close the client, shielded from cancellation.

        Once discord.py's `close` has been cancelled, every later call raises `CancelledError`.
        """
        await asyncio.shield(super().close())

    def _on_task_done(self, task: asyncio.Task[None]) -> None:
        self.in_flight.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A Discord event failed", exc_info=error)

    def _notify(self, tell: Callable[[T], Awaitable[None]], news: T) -> None:
        """Call a listener's method in the background, after all earlier notifications finish.

        Otherwise a slow `on_server_list` could mark as gone a server that was added after it.
        """

        async def in_turn() -> None:
            async with self._notifying:
                await tell(news)

        self.spawn(in_turn())

    def _shard_of(self, server_id: str) -> int:
        return (int(server_id) >> 22) % self._shard_total

    def _identified(self, event: Json) -> None:
        shard, self._bot_id = event["shard"][0], event["user"]["id"]
        # READY lists every server of the shard, those in an outage too.
        self._servers_by_shard[shard] = {guild["id"] for guild in event["guilds"]}
        self._live_shards.add(shard)
        if self._servers_by_shard.keys() == self._own_shards:
            self.all_identified.set()
            present = [
                Server(NAME, each) for ids in self._servers_by_shard.values() for each in ids
            ]
            self._notify(self.listener.on_server_list, present)

    def _server_appeared(self, guild: Json) -> None:
        known = self._servers_by_shard[self._shard_of(guild["id"])]
        if is_new := guild["id"] not in known:
            known.add(guild["id"])
            self._notify(self.listener.on_added, Server(NAME, guild["id"]))
        if arrival := read_arrival(guild, self._bot_id, was_connected=is_new):
            self.spawn(self.listener.on_arrival(arrival))

    def _server_vanished(self, guild: Json) -> None:
        if not guild.get("unavailable"):
            self._servers_by_shard[self._shard_of(guild["id"])].discard(guild["id"])
            self._notify(self.listener.on_removed, Server(NAME, guild["id"]))
