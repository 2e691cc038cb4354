"""Builds the changes that keep the overview's counts: of chips, of play and of gifts."""

from collections.abc import Iterable, Iterator, Mapping

from core.game.seats import is_bot
from core.house.model.activity import ROUNDS, WINDOW_DAYS, counter_name, source_of, utc_day
from core.house.model.ledger import Movement
from core.house.store import stored
from core.house.store.changes import Change, Count, Put, Rank


def count_activity(changes: Iterable[Change], now: float) -> list[Change]:
    """Return the changes that count a commit's rounds, and its chips in and out of play by source.

    Every commit passes through here, so no use case can move a chip that is not counted.
    """
    counts: dict[str, int] = {}
    for change in changes:
        if type(change) is Movement and (net := change.net):
            name = counter_name(source_of(change), now)
            counts[name] = counts.get(name, 0) + net
        elif type(change) is Put and change.key.declaration is stored.ROUND:
            name = counter_name(ROUNDS, now)
            counts[name] = counts.get(name, 0) + 1
    if not counts:
        return []
    return [
        Count(stored.ACTIVITY.of(str(utc_day(now))), counts),
        Count(stored.COUNTING.of(), {}, defaults={"since": int(now)}),
    ]


def note_players(players: Iterable[str], now: float) -> Iterator[Change]:
    """Yield the changes that list the people among a finished round's players as active."""
    for player in players:
        if not is_bot(player):
            yield Rank(stored.ACTIVE_PLAYERS.of(), player, now + stored.ACTIVITY_SECONDS)


def count_gift(to: str, chips: int, today: int, received: Mapping[str, float]) -> Iterator[Change]:
    """Yield the changes that count a gift, given the recipient's `GIFTS_RECEIVED` so far.

    The gift falls into the window of today and of each of the next days, so the recipient's total
    is ranked for each. Totals only grow, so a short ranking is exact, and no reader has to add up
    everyone's gifts.
    """
    by_day = {int(day): total for day, total in received.items()}
    outdated = [str(day) for day in by_day if day <= today - WINDOW_DAYS]
    yield Count(stored.GIFTS_RECEIVED.of(to), {str(today): chips}, outdated)
    for last_day in range(today, today + WINDOW_DAYS):
        earlier = sum(total for day, total in by_day.items() if day > last_day - WINDOW_DAYS)
        yield Rank(stored.MOST_GIFTED.of(str(last_day)), to, earlier + chips)
