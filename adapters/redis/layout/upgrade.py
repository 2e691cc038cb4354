"""Bringing a store up to this release's format, in place.

Each step may be cut short, repeated, or run by two processes at once.
"""

import asyncio
import logging
import math
from contextlib import suppress

from adapters.redis.client.batches import batched
from adapters.redis.client.caller import Caller, Script
from adapters.redis.client.connection import Client
from adapters.redis.client.formats import FORMAT, FORMAT_KEY, UPGRADING, format_of
from adapters.redis.errors import StoreUnusable
from adapters.redis.layout.books import RedisBooks
from adapters.redis.layout.keys import PRESENCE, keys_of
from adapters.redis.layout.servers import RedisServers
from core.house.chips.ledger import LEDGER_LINES
from core.house.people.boards import season_board
from core.house.place import Server
from core.house.store.protocol import UnreadableLedger

log = logging.getLogger(__name__)

POLL_SECONDS = 0.2

_SWAP_STAMP = Script("swap_stamp")


async def upgrade(client: Client) -> None:
    """Format 1 reads one stamp. An upgrade from format 2 must also write a Cluster's copies."""
    caller = Caller(client)
    if not await caller.call("EXISTS", FORMAT_KEY):
        await caller.run(_SWAP_STAMP, [FORMAT_KEY], "", FORMAT)
    while format_of(stamp := await caller.call("GET", FORMAT_KEY)) < FORMAT:
        await _wait_until_unused(caller)
        await caller.run(_SWAP_STAMP, [FORMAT_KEY], stamp, UPGRADING)
        if await caller.call("GET", FORMAT_KEY) != UPGRADING:
            continue
        try:
            # A process marks the store before it reads the stamp, so one that slipped in shows.
            await _wait_until_unused(caller)
        except StoreUnusable:
            await caller.run(_SWAP_STAMP, [FORMAT_KEY], UPGRADING, stamp)
            raise
        await _from_format_1(caller)
        await caller.run(_SWAP_STAMP, [FORMAT_KEY], UPGRADING, FORMAT)
        log.info("Upgraded the store's format", extra={"from": 1, "to": FORMAT})


async def _from_format_1(caller: Caller) -> None:
    servers = RedisServers(caller)
    for platform in await servers.platforms():
        for server in await servers.deletion_times(platform):
            await _unrank_strangers(caller, server)
            await _rank_first_season(caller, server)


async def _wait_until_unused(caller: Caller) -> None:
    """Format 1 leaves empty marks. A living process renews its own; a dead one's runs out."""
    marks = {key async for key in caller.scan(PRESENCE) if await caller.call("GET", key) == ""}
    if marks:
        log.info("Waiting to see whether an earlier Upcard is still using the store")
    lives = dict.fromkeys(marks, math.inf)
    while lives:
        left = {mark: await caller.call("PTTL", mark) for mark in lives}
        if any(life == -1 or life > lives[mark] for mark, life in left.items()):
            raise StoreUnusable(
                "An earlier Upcard is using this store, and would misread it in format "
                f"{FORMAT}.\nStop every process of that release, then start this one again."
            )
        lives = {mark: life for mark, life in left.items() if life >= 0}
        await asyncio.sleep(POLL_SECONDS)


async def _unrank_strangers(caller: Caller, server: Server) -> None:
    """Format 1 ranked whoever had been sent chips, though they had never used the bot."""
    books, keys = RedisBooks(caller), keys_of(server)
    for people in batched([person async for person in books.people(server)]):
        has_played = await caller.batch([("EXISTS", keys.of("stats", each)) for each in people])
        for person in (each for each, has in zip(people, has_played, strict=True) if not has):
            with suppress(UnreadableLedger):
                _, lines = await books.ledger(server, person)
                is_whole = 0 < len(lines) < LEDGER_LINES
                if is_whole and not any(line.movement.is_own_doing for line in lines):
                    await caller.call("ZREM", keys.of("board", "richest"), person)


async def _rank_first_season(caller: Caller, server: Server) -> None:
    """All that was played in format 1 is part of it, but no board ranked the net."""
    keys = keys_of(server)
    board = keys.board(season_board("season", 1))
    for people in batched([person async for person in RedisBooks(caller).people(server)]):
        reads = [("HMGET", keys.of("stats", each), "rounds", "net", "side_net") for each in people]
        ranks = [
            ("ZADD", board, sum(int(net or 0) for net in nets), person)
            for person, (rounds, *nets) in zip(people, await caller.batch(reads), strict=True)
            if rounds
        ]
        await caller.batch(ranks)
