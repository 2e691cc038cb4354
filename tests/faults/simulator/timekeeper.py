"""What must hold of the calendar: each season ends once, and each series goes on or pauses."""

from collections import Counter, defaultdict

from core.house.model.admin_log import AdminAct
from core.house.model.champions import Honours
from core.house.model.ledger import Movement
from core.house.model.news import SeasonPrize
from core.house.model.tournament import PausedSeries, Tournament
from core.house.store import stored
from core.house.store.changes import Append, Delete, Put
from core.house.store.declarations import Key

WEEK_SECONDS, DAY_SECONDS = 70, 150
"""How long a weekly season, and the day of a daily series, last in a run."""
SEASON_PRIZE = 101
_SHORTEST_SEASON_SECONDS = 10
_CLOCKS_APART_SECONDS = 6


def end_of_week(_calendar, _length, time):
    return (time // WEEK_SECONDS + 1) * WEEK_SECONDS


class Timekeeper:
    def __init__(self, counts):
        self._counts = counts
        self._seasons = defaultdict(list)  # by server: the honours of each that has ended
        self._last_turn = Counter()  # by server: the week in which a season last ended by itself
        self._prizes = defaultdict(dict)  # by server and season, then by person
        self._latest = {}  # by place: its tournament

    def judge(self, server, changes, damaged):
        """Yields what is wrong. `damaged` are the ids of the tournaments that cannot be read."""
        sequels = [each.value for each in changes if isinstance(each, Put)]
        paid = {
            each.person: each.amount
            for each in changes
            if isinstance(each, Movement) and each.reason == "season prize"
        }
        for change in changes:
            match change:
                case Append(entry=Honours(season=number) as honours) if number:
                    self._seasons[server].append(honours)
                    if number != len(self._seasons[server]):
                        yield f"season {number} ended as number {len(self._seasons[server])}"
                case Append(entry=AdminAct(act="season end", is_automatic=True)):
                    yield from self._automatic_end(server)
                case Append(entry=SeasonPrize(season=number), key=key):
                    yield from self._prize(server, number, key.name, paid.pop(key.name))
                case Delete(key=Key(stored.TOURNAMENT, place)):
                    if (over := self._latest.pop(place)).series and over.id not in damaged:
                        yield from self._sequel(over, sequels)
                case Put(value=Tournament() as new):
                    self._latest[new.place] = new
        if paid:
            yield f"{paid} were paid for no season"

    def _automatic_end(self, server):
        self._counts["seasons ended by the calendar"] += 1
        *earlier, ended = self._seasons[server]
        if earlier and ended.time - earlier[-1].time < _SHORTEST_SEASON_SECONDS:
            yield f"season {ended.season} ended by itself as soon as it began"
        if (turn := (ended.time + _CLOCKS_APART_SECONDS) // WEEK_SECONDS) <= self._last_turn[
            server
        ]:
            yield f"two seasons ended by themselves in week {turn}"
        self._last_turn[server] = turn

    def _prize(self, server, number, person, chips):
        honours, prizes = self._seasons[server][number - 1], self._prizes[server, number]
        won = [
            each for each in honours.titles if each.kind != "accuracy" and person in each.holders
        ]
        share = sum(SEASON_PRIZE / len(each.holders) for each in won)
        if person in prizes or honours.entrants < 4 or abs(chips - share) >= len(won):
            yield f"{person} was paid {chips} for {honours}, after {prizes}"
        prizes[person] = chips
        self._counts["season prizes paid"] += 1

    def _sequel(self, over, sequels):
        cancelled = over.outcome != "won" and over.series.cancelled_in_a_row + 1
        must_pause = cancelled == 3 and over.outcome != "reset"
        match sequels:
            case [PausedSeries()] if must_pause:
                self._counts["series paused"] += 1
            case [Tournament() as new] if not must_pause and new.terms == over.terms:
                self._counts["series gone on"] += 1
                days = (new.series.local_start - over.series.local_start).total_seconds()
                may_repeat = over.outcome == "reset"
                if days % DAY_SECONDS or days < (0 if may_repeat else DAY_SECONDS):
                    yield f"{new.series} follows {over.series}"
            case [] if over.series.is_first and over.outcome != "won":
                pass  # It may never have been posted.
            case _:
                yield f"{sequels} follow {over.series}, which ended {over.outcome}"
