"""Wires the use cases together over one store, one clock and one source of cards."""

import asyncio
import secrets

from core.game.shuffle import CardSource, FairCards
from core.house.chips.audit import Audit
from core.house.chips.dailies import Dailies
from core.house.chips.purchases import Purchases
from core.house.chips.reset import Resets
from core.house.chips.season_prizes import SeasonPrizes
from core.house.chips.transfers import Transfers
from core.house.chips.wallets import Wallets
from core.house.coaching.coach import Coach
from core.house.coaching.solutions import Solutions
from core.house.coaching.worker import BackgroundWorker, Worker
from core.house.model.meter import Meter
from core.house.model.timers import PUBLISHED_KINDS, TOURNAMENT_KIND
from core.house.people.erasure import Erasures
from core.house.people.mailbox import Mailbox
from core.house.people.names import NameCache
from core.house.people.profiles import Profiles
from core.house.people.removal import Removals
from core.house.people.stats import Stats
from core.house.scheduling.announcements import AnnouncementSubject
from core.house.scheduling.jobs import Jobs
from core.house.scheduling.outages import Outages
from core.house.scheduling.scheduler import PlatformConnection, Scheduler, TimerHandler
from core.house.servers.bans import Bans
from core.house.servers.config_edits import ConfigEdits
from core.house.servers.greetings import Greetings
from core.house.servers.moderation import Moderation
from core.house.servers.overview import Overviews
from core.house.servers.seasons import Seasons
from core.house.servers.table_updates import TableUpdates
from core.house.servers.tenancy import Tenancy
from core.house.store.context import Clock, Context
from core.house.store.protocol import Store
from core.house.tables.acting import Tables
from core.house.tables.kinds import KINDS
from core.house.tables.past_rounds import PastRounds
from core.house.tables.showing import TableSubject
from core.house.titles.champions import ChampionRole
from core.house.titles.role_checks import RoleChecks
from core.house.titles.roles import Roles
from core.house.titles.shops import Shops
from core.house.titles.wearing import Wearing
from core.house.tournaments.director import Director
from core.house.tournaments.entries import Entries
from core.house.tournaments.hosting import Hosting
from core.house.tournaments.qualifiers import Qualifiers
from core.house.tournaments.records import Records
from core.house.tournaments.showing import TournamentSubject
from core.house.training.count_drills import CountDrills
from core.house.training.practice import Practices
from core.house.training.puzzles import Puzzles
from core.house.training.recaps import Recaps, RecapSubject

FAIR_CARDS = FairCards(secrets.token_bytes)


class House:
    """Holds every use case, as the chat's one way in to tables, chips, people and servers."""

    def __init__(
        self, store: Store, clock: Clock, cards: CardSource = FAIR_CARDS, meter: Meter | None = None
    ) -> None:
        self.store = store
        self.clock = clock
        self.meter = meter or Meter()
        self.context = context = Context(store, clock, self.meter)
        self.outages = outages = Outages(clock)
        self.jobs = jobs = Jobs(context)

        self.worker = Worker()
        self.solutions = Solutions(self.worker)
        self.coach = coach = Coach(context, jobs, self.solutions)

        self.tables = tables = Tables(context, outages, cards, self.solutions)
        self.past_rounds = PastRounds(context)

        self.shops = Shops(context)
        self.wearing = Wearing(context, self.shops, tables)
        self.roles = Roles(context, jobs, self.wearing)
        self.champion_role = ChampionRole(context, jobs, self.roles)

        self.recaps = Recaps(context, jobs)
        self.puzzles = Puzzles(context, self.solutions, cards, self.recaps)
        self.practices = Practices(context, self.solutions, cards, coach)
        self.count_drills = CountDrills(context, cards)

        self.tournaments = tournaments = Records(context, tables)
        self.qualifiers = Qualifiers(tables, tournaments)
        self.director = Director(context, outages, tables, tournaments, self.qualifiers)
        self.entries = entries = Entries(context, tournaments, self.director)
        self.hosting = Hosting(context, tournaments, self.director)

        self.wallets = Wallets(context)
        self.dailies = Dailies(context)
        role_checks = RoleChecks(context, self.roles)
        self.purchases = Purchases(context, self.shops, self.wearing, self.roles, role_checks)
        self.resets = Resets(context, jobs, tables, self.hosting, coach)
        self.transfers = Transfers(context, jobs, BackgroundWorker(self.worker))
        self.season_prizes = SeasonPrizes(context, jobs)
        self.audit = Audit(context)

        self.mailbox = Mailbox(context)
        self.names = NameCache(store.books)
        self.profiles = Profiles(context, jobs)
        self.removals = Removals(context, jobs, tables, entries)
        self.erasures = Erasures(context, jobs, tables, entries, coach, self.names, self.roles)
        self.stats = Stats(context, coach)

        self.config = ConfigEdits(context, TableUpdates(context, jobs, outages, tables), self.shops)
        self.moderation = Moderation(context, tables)
        self.bans = Bans(context, jobs, self.roles)
        self.seasons = Seasons(context, jobs, tables, coach)
        self.overviews = Overviews(context, jobs, tournaments)
        self.greetings = Greetings(context)
        self.tenancy = Tenancy(store.servers, clock)

        self.live_tables = TableSubject(context, outages, tables)
        self.live_tournaments = TournamentSubject(context, outages, tournaments, self.director)
        self.live_announcements = AnnouncementSubject(context, outages)
        self.live_recaps = RecapSubject(context, outages)

    def scheduler(self, platform: PlatformConnection) -> Scheduler:
        """Return a scheduler for one platform, with the handler of each kind of timer."""
        handlers: dict[str, TimerHandler] = dict.fromkeys(KINDS, self.tables.on_timer)
        handlers[TOURNAMENT_KIND] = self.director.on_timer
        handlers |= dict.fromkeys(PUBLISHED_KINDS, self.context.feed.on_timer)
        return Scheduler(self.context, self.outages, handlers, platform)

    @property
    def tasks(self) -> list[asyncio.Task[None]]:
        """The background tasks that play is waiting for. Jobs are not among them."""
        return [
            *self.tables.bots.tasks,
            *self.tables.solving.tasks,
            *self.director.background.tasks,
        ]

    async def settled(self) -> None:
        """Wait until this process has no background task and no job under way."""
        while tasks := [*self.tasks, *self.jobs.background.tasks]:
            await asyncio.wait(tasks)
