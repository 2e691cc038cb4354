"""Fills a server with people, through the house and with no chat."""

from itertools import count
from typing import get_args

from adapters.redis.layout.keys import HOUSE, WALLET, keys_of
from core.game.actions import Close, Deal, PlaceBet, Play
from core.game.bets import Amounts
from core.game.moves import Move
from core.house.model.activity import ROUNDS, WINDOW_DAYS, Source, counter_name, utc_day
from core.house.model.place import Place, TableRef
from core.house.store import stored
from core.house.store.batches import in_batches
from core.house.store.boards import all_boards
from core.house.store.request import Request

REQUESTS = map(str, count())


async def move(house, place, person):
    """Whether it ended a round."""
    table = await house.tables.look(TableRef(place))
    action = PlaceBet(person, Amounts("min"))
    if table and (round_ := table.view.round) and round_.phase != "over":
        action = Play(person, Move.DECLINE if round_.phase == "offers" else Move.STAND)
    elif (await house.context.person(place.server, person)).wallet in range(100):
        await house.wallets.adjust(Request(next(REQUESTS), place, "you"), "grant", person, 999, "")
    played = await house.tables.act(Request(next(REQUESTS), place, person), action)
    if isinstance(action, PlaceBet):  # With no chat, nothing shows the bet and then deals.
        played = await house.tables.act(Request.by_house(place), Deal(played.table.view.decision))
    return played.table.view.round.phase == "over"


async def populate(house, client, server, people, rounds=1):
    """Add the people with those ids. One person really plays, and the others are copies."""
    keys = keys_of(server)
    while rounds:
        rounds -= await move(house, Place(server, "first"), "model")
    await house.tables.act(Request.by_house(Place(server, "first")), Close())  # It has no channel.
    chips = (await house.context.person(server, "model")).wallet
    boards = all_boards(await house.config.of(server), house.clock())
    scores = {board: await client.zscore(board, "model") for board in map(keys.declared, boards)}
    for some in in_batches(people, 500):
        batch = client.pipeline(transaction=False)
        for person in some:
            batch.copy(*(keys.declared(stored.PROFILE.of(each)) for each in ("model", person)))
            for kind in ("ledger", "stats", "history"):
                batch.copy(keys.of(kind, "model"), keys.of(kind, person))
            batch.hset(keys.balances, WALLET + person, chips).hincrby(keys.balances, HOUSE, -chips)
        batch.hset(keys.names, mapping={person: f"Player {person[-6:]}" for person in some})
        for board, score in scores.items():
            if score is not None:
                batch.zadd(board, dict.fromkeys(some, score))
        await batch.execute()


async def add_busy_month(house, client, server, people):
    """Count 30 days in which those people played, and each source moved in every quarter hour."""
    keys, now = keys_of(server), house.clock()
    today = (await house.config.of(server)).calendar.day(now)
    batch = client.pipeline(transaction=False)
    batch.hset(keys.declared(stored.COUNTING.of()), "since", 0)
    for quarter in range(WINDOW_DAYS * 96):
        time = now - quarter * 900
        for what in ROUNDS, *get_args(Source):
            day = keys.declared(stored.ACTIVITY.of(str(utc_day(time))))
            batch.hincrby(day, counter_name(what, time), 1)
    for some in in_batches(people, 500):
        active = dict.fromkeys(some, now + stored.ACTIVITY_SECONDS)
        batch.zadd(keys.declared(stored.ACTIVE_PLAYERS.of()), active)
    gifted = dict.fromkeys(people[: stored.MOST_GIFTED.most], 1000)  # It never holds more.
    batch.zadd(keys.declared(stored.MOST_GIFTED.of(str(today))), gifted)
    await batch.execute()
