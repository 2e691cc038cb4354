"""What changes in a server's data from each format to the next.

Each migration may be cut short, repeated, or run by two processes at once.
"""

import math
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress

from adapters.redis.client.batches import batched
from adapters.redis.client.caller import Caller
from adapters.redis.layout.books import RedisBooks
from adapters.redis.layout.keys import STAKED, WALLET, keys_of
from core.house.chips.ledger import LEDGER_LINES
from core.house.people.boards import RICHEST, season_board
from core.house.place import Server
from core.house.store.protocol import UnreadableLedger

Migration = Callable[[Caller, Server], Awaitable[None]]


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


async def _list_bans(caller: Caller, server: Server) -> None:
    """Format 2 kept a set of the banned who had a wallet. Only its admin log names the others."""
    books, keys = RedisBooks(caller), keys_of(server)
    former_key, logged = keys.prefix + "banned", set[str | None]()
    with suppress(ValueError):  # A damaged log must not stop an upgrade.
        logged = {act.about for act in await books.admin_log(server) if act.act == "ban"}
    listed = await caller.call("SMEMBERS", former_key)
    for person in filter(None, logged.union(listed)):
        is_banned = person in listed
        with suppress(ValueError):  # Nor must a damaged profile.
            is_banned = (await books.person(server, person)).profile.is_banned
        if is_banned:
            await caller.call("ZADD", keys.bans, "NX", math.inf, person)
    await caller.call("DEL", former_key)


async def _rank_staked_chips(caller: Caller, server: Server) -> None:
    """Format 2 ranked the richest by their free chips alone."""
    keys = keys_of(server)
    async for account, _ in caller.scan_hash(keys.balances, STAKED):
        person = account.removeprefix(STAKED)
        chips = await caller.call("HMGET", keys.balances, WALLET + person, account)
        total = sum(int(each or 0) for each in chips)
        await caller.call("ZADD", keys.board(RICHEST), "XX", total, person)


async def _drop_names_without_wallets(caller: Caller, server: Server) -> None:
    """Format 2 stored the name of anyone who was mentioned, even after they were forgotten."""
    keys = keys_of(server)
    for people in batched([person async for person, _ in caller.scan_hash(keys.names, "")]):
        wallets = await caller.call("HMGET", keys.balances, *(WALLET + each for each in people))
        if strangers := [who for who, chips in zip(people, wallets, strict=True) if chips is None]:
            await caller.call("HDEL", keys.names, *strangers)


MIGRATIONS: Mapping[int, Sequence[Migration]] = {
    2: [_unrank_strangers, _rank_first_season],
    3: [_list_bans, _rank_staked_chips, _drop_names_without_wallets],
}
"""By the format that they lead to."""
