"""What changes in a server's data from each format to the next.

Each migration may be cut short, repeated, or run by two processes at once.
"""

import json
import math
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from adapters.redis.client.batches import batched
from adapters.redis.client.executor import Executor
from adapters.redis.errors import WrongKeyType
from adapters.redis.layout import codec
from adapters.redis.layout.books import RedisBooks
from adapters.redis.layout.declared import DeclaredReader
from adapters.redis.layout.keys import (
    STAKED,
    WALLET,
    decode_ref,
    encode_name,
    encode_timer,
    keys_of,
)
from adapters.redis.layout.whereabouts import relist
from core.house.model.ledger import LEDGER_LINES
from core.house.model.place import Server, Timer
from core.house.model.posted import Posted
from core.house.model.timers import TOURNAMENT_MESSAGE
from core.house.model.tournament import ping_occasion
from core.house.store import stored
from core.house.store.boards import RICHEST, season_board
from core.house.store.errors import Unreadable

Migration = Callable[[Executor, Server], Awaitable[None]]


async def _unrank_strangers(executor: Executor, server: Server) -> None:
    """Take people who never used the bot off the richest board.

    Format 1 ranked anyone who had been sent chips.
    """
    books, keys = RedisBooks(executor), keys_of(server)
    for people in batched([person async for person in books.wallet_owners(server)]):
        has_played = await executor.batch([("EXISTS", keys.of("stats", each)) for each in people])
        for person in (each for each, has in zip(people, has_played, strict=True) if not has):
            with suppress(Unreadable):
                _, lines = await books.ledger(server, person)
                is_whole = 0 < len(lines) < LEDGER_LINES
                if is_whole and not any(line.movement.is_own_doing for line in lines):
                    await executor.execute("ZREM", keys.of("board", "richest"), person)


async def _rank_first_season(executor: Executor, server: Server) -> None:
    """Fill season 1's board with each player's net from their tallies.

    All play in format 1 is part of season 1, but format 1 had no board of net winnings.
    """
    keys = keys_of(server)
    board = keys.declared(season_board("season", 1))
    for people in batched([person async for person in RedisBooks(executor).wallet_owners(server)]):
        reads = [("HMGET", keys.of("stats", each), "rounds", "net", "side_net") for each in people]
        ranks = [
            ("ZADD", board, sum(int(net or 0) for net in nets), person)
            for person, (rounds, *nets) in zip(people, await executor.batch(reads), strict=True)
            if rounds
        ]
        await executor.batch(ranks)


async def _list_bans(executor: Executor, server: Server) -> None:
    """Fill `BANS` from format 2's set of banned people, and from the admin log.

    The set held only the banned people who had a wallet. Only the admin log names the others.
    """
    books, keys = RedisBooks(executor), keys_of(server)
    former_key, bans = keys.prefix + "banned", keys.declared(stored.BANS.of())
    (acts,) = await DeclaredReader(executor).read(server, [stored.ADMIN_LOG.of()])
    logged = {act.about for act in acts if act.act == "ban"}
    listed = await executor.execute("SMEMBERS", former_key)
    for person in filter(None, logged.union(listed)):
        is_banned = person in listed
        with suppress(ValueError):  # A damaged profile must not stop an upgrade.
            is_banned = (await books.people(server, [person]))[0].profile.is_banned
        if is_banned:
            await executor.execute("ZADD", bans, "NX", math.inf, person)
    await executor.execute("DEL", former_key)


async def _rank_staked_chips(executor: Executor, server: Server) -> None:
    """Add staked chips to the scores on the richest board. Format 2 counted only free chips."""
    keys = keys_of(server)
    async for account, _ in executor.scan_hash(keys.balances, STAKED):
        person = account.removeprefix(STAKED)
        chips = await executor.execute("HMGET", keys.balances, WALLET + person, account)
        total = sum(int(each or 0) for each in chips)
        await executor.execute("ZADD", keys.declared(RICHEST), "XX", total, person)


async def _drop_names_without_wallets(executor: Executor, server: Server) -> None:
    """Delete the display names of people who have no wallet.

    Format 2 stored the name of anyone who was mentioned, even after they were forgotten.
    """
    keys = keys_of(server)
    for people in batched([person async for person, _ in executor.scan_hash(keys.names, "")]):
        wallets = await executor.execute(
            "HMGET", keys.balances, *(WALLET + each for each in people)
        )
        if strangers := [who for who, chips in zip(people, wallets, strict=True) if chips is None]:
            await executor.execute("HDEL", keys.names, *strangers)


async def _record_tournament_messages(executor: Executor, server: Server) -> None:
    """Add a `Posted` record and a message timer to each tournament, and list it by its place.

    Format 2 kept a tournament's message and pings in its JSON, and listed the tournament as a
    table.
    """
    keys, index = keys_of(server), keys_of(server).index(stored.TOURNAMENT)
    for member in await executor.execute("SMEMBERS", index):
        place = decode_ref(server.platform, member).place
        key = keys.declared(stored.TOURNAMENT.of(place))
        with suppress(ValueError, KeyError, TypeError):  # The house cancels a damaged one.
            old = json.loads(await executor.execute("HGET", key, "json"))
            await executor.execute(
                "HSETNX", key, "posted", codec.encode_posted(_posted(old["shown"]))
            )
            await executor.execute("HSETNX", key, "version", old["version"])
        await executor.execute(
            "ZADD", keys.timers, 0, encode_timer(Timer(place, TOURNAMENT_MESSAGE))
        )
        if member != encode_name(place):
            await executor.execute("SADD", index, encode_name(place))
            await executor.execute("SREM", index, member)


async def _list_whereabouts(executor: Executor, server: Server) -> None:
    """Put each stored table on its people's lists, which replace format 2's of closed tables."""
    keys, former_key = keys_of(server), keys_of(server).prefix + "closed"
    closed = await executor.execute("ZRANGE", former_key, 0, -1)
    for member in [*closed, *await executor.execute("SMEMBERS", keys.open_tables)]:
        with suppress(ValueError, TypeError, WrongKeyType):  # Damage must not stop an upgrade.
            await relist(executor, decode_ref(server.platform, member))
    await executor.execute("DEL", former_key)


def _posted(shown: Mapping[str, Any]) -> Posted:
    pings = shown["ping_ids"]
    return Posted(
        round=int(shown["phase"] == "over"),
        message_id=shown["message_id"],
        ping_for=" ".join(ping_occasion(shown["call"], batch) for batch in range(len(pings))),
        ping_id=" ".join(pings),
    )


MIGRATIONS: Mapping[int, Sequence[Migration]] = {
    2: [_unrank_strangers, _rank_first_season],
    3: [
        _list_bans,
        _rank_staked_chips,
        _drop_names_without_wallets,
        _record_tournament_messages,
        _list_whereabouts,
    ],
}
"""The migrations to run, by the format that they lead to."""
