"""One run: storms of play and faults, each followed by a calm in which all must come right."""

import asyncio
import logging
import secrets
from collections import Counter
from contextlib import ExitStack, closing
from datetime import timedelta
from itertools import cycle, islice
from typing import NamedTuple
from unittest.mock import patch

from cachetools import cached
from redis import RedisCluster

from adapters.redis.store import RedisStore
from core.game.state import IDLE_SECONDS
from core.house.coaching import solutions
from core.house.house import House
from core.house.model.person import personal_table
from core.house.model.place import Place, Server, TableRef
from core.house.scheduling import scheduler
from core.house.scheduling.outages import BARRED_SECONDS
from core.house.store import queues
from core.house.store.errors import UnreadableTable
from core.house.tables.kinds import SOLO
from core.house.titles.reconciliation import DOUBT_SECONDS
from tests.faults.simulator import aftermath, checks, timekeeper
from tests.faults.simulator.bots import EPOCH, MOST_SKEW_SECONDS, Bot
from tests.faults.simulator.channels import Channel
from tests.faults.simulator.chaos import Chaos, Process
from tests.faults.simulator.contestants import Contestants
from tests.faults.simulator.crowd import GAMES, Crowd
from tests.faults.simulator.guild import CHAMPION, VIP, Guild
from tests.faults.simulator.holes import cards_in
from tests.faults.simulator.loop import VirtualLoop
from tests.faults.simulator.onlooker import Onlooker
from tests.faults.simulator.platform import ADMIN, Voice
from tests.faults.simulator.referee import DAY_SECONDS, VARIANTS_WORDS, name_of
from tests.faults.simulator.shopkeeper import RENTAL_SECONDS, TITLES
from tests.faults.simulator.sources import sources
from tests.faults.simulator.upsets import Upsets
from tests.faults.simulator.wire import RealRedis, Wire
from tests.faults.simulator.witness import Witness

CALM_SECONDS = 40
"""For the last request to land and be drawn over, on clocks that disagree."""
_LONGEST_ROUND_SECONDS = 1800
_LONGEST_TOURNAMENT_SECONDS = 3600
_ABANDONED_SECONDS = 14 * DAY_SECONDS
_SHORT_TIMES = {
    "core.house.model.tournament.SHORTEST_QUALIFIER_SECONDS": 60,
    "core.house.model.tournament.QUALIFIER_SECONDS_A_HAND": 0,
    "core.house.tournaments.phases.INTERVAL_SECONDS": 20,
    "core.house.tournaments.phases.ENDING_SECONDS": 90,
    "core.house.model.shop.DAY_SECONDS": RENTAL_SECONDS,
    "core.house.model.calendar.Calendar.end_of": timekeeper.end_of_week,
    "core.house.servers.seasons._SHORTEST_SEASON_SECONDS": 20,
    "core.house.model.series._PERIODS": {"daily": timedelta(seconds=timekeeper.DAY_SECONDS)},
    "core.house.model.series.SHORTEST_ENTRIES_SECONDS": 20,
    "core.house.model.series.Series.longest_seconds": DAY_SECONDS,
    "core.house.tournaments.clock._LATEST_START_SECONDS": 3,
}
"""So that deadlines, the ends of rentals and the calendar's events fall within storms too."""
_FIRST_SETTINGS = (
    *("season_length weekly", f"season_prize {timekeeper.SEASON_PRIZE}"),
    *("announce_channel #c0", f"champion_role &{CHAMPION}"),
)
_TRAINING_FROM = 0.3
"""Puzzles and practice are in the storms with at least this share of tournaments."""
_LAST_FAULT_SECONDS = 10
_QUIET_SWEEP_SECONDS = 2
_BUCKETS = 4
"""Enough to reach each of three nodes. Sweeping all 64 would be most of the work."""
_SOLVED = {}
"""Or each bot would solve the same rules again at every start."""
_FIRST_RULES = "bet_seconds 5", "pace together channel", "seats 2 channel"
_MUST_OCCUR = (
    *("turns rounds", "together rounds", "solo rounds", "double clicks ignored"),
    *("turns shoes replayed", "together shoes replayed", "solo shoes replayed"),
    *("solo hands stood after a day", "stood hands told", "reposts unasked"),
    *("late interactions refused", "first commits checked against the deadline"),
    *("deals in the bet's own commit", "waiting lists filled", "waiters seated", "waiters pinged"),
    *("messages searched for two hole cards", "log lines searched for a card"),
    *(f"rounds of {game}" for game in GAMES),
    *("purchases", "seasons ended by the calendar"),
)
IN_TOURNAMENTS = (
    *("qualifier rounds", "final rounds", "qualifier shoes replayed", "final shoes replayed"),
    *("buy-ins returned", "buy-ins pooled", "pools checked place by place"),
    *("entrants' typed bets refused", "buy-ins of no-shows returned"),
    *("messages searched for a sealed bet", "tournament results found in the channel"),
)
_KINDS = ("turns", "together", "solo", "qualifier", "final", "with bots")
IN_LONG_RUNS = (
    *(f"rounds of {game}: {kind}" for game in GAMES for kind in _KINDS),
    *(f"moves {how}: {word}" for how in ("pressed", "typed") for word in VARIANTS_WORDS),
    *("entrants' typed bets refused after the end", "entrants' typed bets from a seat"),
    *("cards drawn for the absent", "games changed in mid-round"),
    *("lone turns cut short by company", "lone turns timed out"),
    *("rentals extended", "purchases undone", "season prizes paid", "series gone on"),
    *("series paused", "tournaments ended: missed"),
    *("puzzles finished", "practice answers", "earned titles"),
    *(f"holders of the role {role}" for role in (VIP, CHAMPION)),
)


class Report(NamedTuple):
    counts: Counter
    faults: Counter
    crashes: Counter
    history: str
    """A hash of every commit, in order."""

    @property
    def untried(self):
        """What never happened, so that its checks prove nothing."""
        wanted = *_MUST_OCCUR, *IN_TOURNAMENTS, *IN_LONG_RUNS
        return [name for name in wanted if not self.counts[name]]


class Broken(AssertionError): ...


def simulate(url, seed, storms, actions_per_storm=500, cut="", stress=None, contests=(0, 0.3, 0.8)):
    """Empties the Redis at `url`. Raises `Broken`, which names the seed.

    The storms take turns with `contests`: the share of what people do that is about tournaments.
    """
    chaos, witness = Chaos(seed, stress), Witness()
    with ExitStack() as stack:
        redis = stack.enter_context(closing(RealRedis(url, witness, cut)))
        if isinstance(redis.client, RedisCluster):
            stack.enter_context(patch("adapters.redis.client.executor.RedisCluster", Wire))
        run = Run(redis, chaos, witness)
        stack.enter_context(patch.object(secrets, "token_hex", lambda n: chaos.randbytes(n).hex()))
        for module in ("layout.keys", "layout.timers", "layout.servers"):
            stack.enter_context(patch(f"adapters.redis.{module}.BUCKETS", _BUCKETS))
        solve_once = cached(_SOLVED, key=solutions.odds_key)(solutions.solve)
        stack.enter_context(patch.object(solutions, "solve", solve_once))
        for name, shortened in _SHORT_TIMES.items():
            stack.enter_context(patch(name, shortened))
        stack.enter_context(patch.object(queues, "random", chaos))
        for logger in map(logging.getLogger, ("core", "adapters")):
            stack.enter_context(patch.multiple(logger, handlers=[run.log], propagate=False))
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.DEBUG)
        try:
            with asyncio.Runner(loop_factory=VirtualLoop) as runner:
                runner.run(run.play(islice(cycle(contests), storms), actions_per_storm))
        except Exception as error:
            raise Broken(f"seed {seed}, {storms} storms: {error}") from error
    run.counts.update(commits=len(witness.requests), rounds=len(witness.dealt))
    run.counts["tables set aside"] = len(witness.set_aside)
    return Report(run.counts, chaos.injected, chaos.crashes, witness.history.hexdigest())


class Log(logging.Handler):
    def __init__(self, witness):
        super().__init__()
        self.set_aside = 0
        self._witness = witness

    def emit(self, record):
        self.set_aside += "set aside" in record.msg
        if record.exc_info:
            self._witness.problems.append(self.format(record))
        # None at all, since a line may be written before the commit that tells which are hidden.
        self._witness.counts["log lines searched for a card"] += 1
        if cards := cards_in(f"{record.getMessage()} {vars(record)}"):
            self._witness.problems.append(f"{sorted(cards)} came out in the log: {record.msg}")


class Run:
    def __init__(self, redis, chaos, witness):
        self.counts = witness.counts
        self.log = Log(witness)
        self._redis, self._chaos, self._witness = redis, chaos, witness
        self._servers = [Server(Voice.name, f"s{number}") for number in range(chaos.randint(2, 3))]
        keys_count = chaos.random() < 0.5
        places = [Place(server, f"c{number}") for server in self._servers for number in range(3)]
        self._channels = channels = {}
        self._guilds = {server: Guild() for server in self._servers}
        self._onlooker = Onlooker(channels, witness)
        watchers = self._onlooker.posted, self._onlooker.shown
        channels |= {place: Channel(place, keys_count, *watchers) for place in places}
        self._crowd = Crowd(chaos, list(channels.values()))
        self._contestants = Contestants(chaos, self._crowd)
        self._deliveries = set()
        witness.was_shown = lambda ref, *round_: channels[ref.place].has_shown(*round_)
        witness.sitting_shown_in = lambda ref, post: channels[ref.place].posts[post].sitting
        calm = Chaos(0)
        self._inspector = House(RedisStore(Wire(redis, calm, Process(calm, None))), self._now)

    def _now(self):
        return EPOCH + self._loop.time() + MOST_SKEW_SECONDS

    async def play(self, contests, actions_per_storm):
        chaos, servers, witness = self._chaos, self._servers, self._witness
        self._loop = asyncio.get_running_loop()
        self._loop.set_exception_handler(lambda _, what: witness.problems.append(str(what)))
        shares = chaos.choice(([servers] * 2, [servers] * 3, [servers[::2], servers[1::2]]))
        parts = self._channels, self._guilds, self._redis, chaos, witness, self._onlooker
        self._bots = [Bot(share, *parts) for share in shares]
        await self._open()
        for contest in contests:
            await self._storm(actions_per_storm, contest)
            await self._calm()
            await self._check_messages()
            await self._check(checks.books(self._inspector, witness, servers))
            await self._check(checks.whereabouts(self._inspector, witness, servers))
        for server in servers:
            await self._ask(server, ADMIN, "admin settings season_length manual")
        await self._let_tournaments_end()
        await self._leave_to_timers()
        await self._check_messages()
        await self._come_back()
        await self._check(witness.shopkeeper.roles(self._inspector, self._guilds, may_lack=True))
        await self._visit_the_shop()
        await self._check(witness.shopkeeper.roles(self._inspector, self._guilds))
        await self._check(witness.examiner.titles(self._inspector))
        unhurt = [task for task in witness.set_aside if task and task not in chaos.hurt]
        witness.expect(self.log.set_aside >= len(unhurt), "a table was set aside unlogged")
        await self._check(aftermath.store(self._redis, witness))
        await self._check(aftermath.results(self._channels, witness, self._onlooker, chaos.hurt))
        await self._check(checks.whereabouts(self._inspector, witness, servers))
        await self._check(checks.audit(self._inspector))
        await self._check(sources(self._inspector, servers))
        await self._check(checks.rounds(self._inspector, witness))
        await self._check(checks.shoes(self._inspector, witness))

    async def _open(self):
        """Each server starts with a table that plays together, and one that is soon full.

        The channels take turns with the games, and the first of a server follows that server's.
        """
        channels, games = list(self._channels.values()), self._chaos.sample(GAMES, len(GAMES))
        for channel, rule, game in zip(channels, cycle(_FIRST_RULES), cycle(games)):
            scope = "server" if channel is self._lobby(channel.place.server) else "channel"
            lines = [f"admin set game {game} {scope}", f"admin set {rule}"]
            if "seats" not in rule:
                lines.append("bots add")
            for line in lines:
                await self._deliver(self._crowd.deed(channel, ADMIN, line), 0)
        for server in self._servers:
            for line in (
                *(f"admin settings {each}" for each in _FIRST_SETTINGS),
                *(f"admin shop add {name} {terms}" for name, terms in TITLES.items()),
            ):
                await self._ask(server, ADMIN, line)
        for deed in self._crowd.rush(channels[2]):
            self._send(deed)
        await asyncio.wait(self._deliveries)

    async def _storm(self, actions, contest):
        chaos, gap = self._chaos, self._chaos.choice((0.03, 0.06, 0.15))
        enough = self.counts["actions"] + actions
        upsets = Upsets(
            chaos, self._redis, self._witness, self._bots, self._channels, self._crowd, self._guilds
        )
        chaos.storm()
        for deed in self._crowd.come_back():
            self._send(deed)
        while self.counts["actions"] < enough:
            await chaos.travel(gap)
            assert not self._witness.problems, self._witness.problems[0]
            upsets.maybe_strike()
            people = self._contestants if contest and chaos.random() < contest else self._crowd
            is_training = contest >= _TRAINING_FROM and chaos.random() < 0.02
            for deed in self._crowd.train() if is_training else people.next_deeds():
                self._send(deed)
        chaos.calm()

    async def _calm(self):
        await asyncio.sleep(_LAST_FAULT_SECONDS)
        for channel in list(self._channels.values()):
            await self._visit_if_damaged(TableRef(channel.place), channel, ADMIN, "admin kick @p1")
        for server, person in list(self._witness.wallets):
            if (ref := personal_table(server, SOLO, person)) in self._witness.states:
                await self._visit_if_damaged(ref, self._lobby(server), person, "solo 10")
        with patch.object(scheduler, "SWEEP_SECONDS", _QUIET_SWEEP_SECONDS):
            await asyncio.sleep(CALM_SECONDS - _LAST_FAULT_SECONDS)
        self._onlooker.check_solo_was_quiet()

    async def _visit_if_damaged(self, ref, *visit):
        """An idle one is found by its next visitor."""
        try:
            await self._inspector.tables.look(ref)
        except UnreadableTable:
            self._send(self._crowd.deed(*visit))

    def _lobby(self, server):
        return self._channels[Place(server, "c0")]

    async def _ask(self, server, person, line):
        await self._deliver(self._crowd.deed(self._lobby(server), person, line), 0)

    def _send(self, deed):
        chaos = self._chaos
        delays = [chaos.uniform(0, 4) if chaos.strikes("delayed interaction") else 0]
        if chaos.strikes("duplicated interaction"):
            delays.append(chaos.choice((0, 0.01, 1, 5)))
        self.counts["actions"] += 1
        for seconds in delays:
            task = asyncio.create_task(self._deliver(deed, seconds))
            self._deliveries.add(task)
            task.add_done_callback(self._deliveries.discard)

    async def _deliver(self, deed, seconds):
        """So many seconds after it was done. A bot that is down gets it once it is back."""
        done_at = self._loop.time() + deed.after_seconds
        if wait := deed.after_seconds + seconds:
            await asyncio.sleep(wait)
        place = deed.channel.place
        while not (
            bots := [bot for bot in self._bots if bot.is_up and place.server in bot.servers]
        ):
            await self._chaos.travel(1)
        self._onlooker.asking[place] += deed.line == "table"
        try:
            delivery = await self._chaos.choice(bots).serve(deed, self._loop.time() - done_at)
        finally:
            self._onlooker.asking[place] -= deed.line == "table"
        self._onlooker.answered(deed, delivery)
        for people in self._crowd, self._contestants:
            if follow_up := people.follow_up(deed, delivery.shown):
                for each in follow_up, *self._crowd.again(follow_up):
                    self._send(each)

    async def _let_tournaments_end(self):
        stored, ends = (
            self._witness.treasurer.stored,
            self._loop.time() + _LONGEST_TOURNAMENT_SECONDS,
        )
        with patch.object(scheduler, "SWEEP_SECONDS", _QUIET_SWEEP_SECONDS):
            while stored:
                assert self._loop.time() < ends, f"tournaments {list(stored.values())} never end"
                await asyncio.sleep(10)

    async def _leave_to_timers(self):
        """With nobody left to click, every round must end, and then every table close."""
        states = self._witness.states
        shared = [ref for ref in states if not ref.is_private]
        with patch.object(scheduler, "SWEEP_SECONDS", _QUIET_SWEEP_SECONDS):
            for _ in range(0, _LONGEST_ROUND_SECONDS, 10):
                if all(states[ref].deadline is None for ref in shared if ref in states):
                    break
                await asyncio.sleep(10)
            # Whoever is seated from a list meanwhile has their own time to go idle.
            unwanted = [ref for ref in shared if ref in states and not states[ref].waiting_list]
            await self._expect_closed(unwanted, after=IDLE_SECONDS)
            await self._expect_closed(shared, after=IDLE_SECONDS)
            solo = [ref for ref in states if ref.kind == "solo"]
            await self._expect_closed(solo, after=DAY_SECONDS)
            if self._witness.treasurer.damaged:  # Its qualifier tables are left behind.
                await self._expect_closed(list(states), after=_ABANDONED_SECONDS)
            # A table that has just closed in a barred channel may still try to show its result,
            # for a minute in each process.
            await asyncio.sleep(
                BARRED_SECONDS * len(self._bots) + CALM_SECONDS - _LAST_FAULT_SECONDS
            )
        timers = await self._inspector.store.count_open_tables(Voice.name)
        self._witness.expect(not timers, f"{timers} timers are left")
        self._witness.expect(not self._deliveries, "an interaction never ended")

    async def _expect_closed(self, refs, after):
        states = self._witness.states
        self._loop.skip(after)
        for _ in range(CALM_SECONDS):
            await asyncio.sleep(1)
            if not (left := [ref for ref in refs if ref in states and not states[ref].is_closed]):
                return
        self._witness.problems.append(f"the table in {name_of(left[0])} is stuck")

    async def _come_back(self):
        """Whoever left a solo hand must hear of it at their next command."""
        for (server, person), untold in list(self._witness.untold.items()):
            if untold:
                await self._ask(server, person, "balance")
                self._witness.expect(not untold, f"{person} never heard of solo rounds {untold}")

    async def _visit_the_shop(self):
        """Whoever has joined anew gets their roles there. An unban may have been lost."""
        for server, guild in self._guilds.items():
            for person in await self._inspector.context.bans(server):
                await self._ask(server, ADMIN, f"admin unban @{person}")
            for person in guild.rejoined:
                await self._ask(server, person, "shop")
        with patch.object(scheduler, "SWEEP_SECONDS", _QUIET_SWEEP_SECONDS):
            await asyncio.sleep(_LAST_FAULT_SECONDS)
            # A role's job stays until any request that it did not see confirmed can no longer land.
            await asyncio.sleep(DOUBT_SECONDS)

    async def _check_messages(self):
        for place, channel in list(self._channels.items()):
            # A timer may have fired this instant, so a fault counts only if it lasts.
            if (problem := await self._message_problem(channel)) is not None:
                await asyncio.sleep(2)
                is_passing = problem != await self._message_problem(channel)
                self._witness.expect(is_passing, f"the table in {place} {problem}")

    async def _message_problem(self, channel):
        table, hurt = await self._inspector.tables.look(TableRef(channel.place)), self._chaos.hurt
        saved, _ = await self._inspector.store.tables.read(TableRef(channel.place))
        problem = table and checks.message_problem(channel, table, saved.titles, hurt)
        for post in checks.leftovers(channel, table, hurt, self._witness.tables_set_aside):
            problem = problem or f"has a second live message, {post.id},"
        return f"{problem} at version {table and table.version}" if problem else None

    async def _check(self, problems):
        found = self._witness.problems + [problem async for problem in problems]
        assert not found, "\n".join(found[:5])
