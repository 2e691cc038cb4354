"""Puts the use cases together over one store, one clock and one source of cards."""

import secrets

from core.game.shuffle import CardSource, FairCards
from core.house.chips.audit import Audit
from core.house.chips.dailies import Dailies
from core.house.chips.transfers import Transfers
from core.house.chips.wallets import Wallets
from core.house.coaching.grading import Coach
from core.house.coaching.solutions import Solutions
from core.house.coaching.worker import BackgroundWorker, Worker
from core.house.meter import Meter
from core.house.people.mailbox import Mailbox
from core.house.people.names import Names
from core.house.people.profiles import Profiles
from core.house.people.stats import Stats
from core.house.seasons import Seasons
from core.house.servers.bans import Bans
from core.house.servers.config_edits import ConfigEdits
from core.house.servers.moderation import Moderation
from core.house.servers.tenancy import Tenancy
from core.house.store.protocol import Store
from core.house.store.transactions import Clock, Transactions
from core.house.tables.acting import Tables
from core.house.tables.channel_policy import ChannelPolicy
from core.house.tables.draws import Draws
from core.house.tables.heat_policy import FinalPolicy, QualifierPolicy
from core.house.tables.known_languages import KnownLanguages
from core.house.tables.past_rounds import PastRounds
from core.house.tables.policy import FINAL, Policy
from core.house.tables.solo_policy import SoloPolicy
from core.house.tables.timers import Timers
from core.house.tournaments.tournaments import Tournaments

FAIR_CARDS = FairCards(secrets.token_bytes)


class House:
    def __init__(
        self, store: Store, clock: Clock, cards: CardSource = FAIR_CARDS, meter: Meter | None = None
    ) -> None:
        transactions = Transactions(store, clock)
        self.store = store
        self.books = store.books
        self.clock = clock
        self.meter = meter or Meter()
        self.worker = Worker()
        self.solutions = Solutions(self.worker)
        self.coach = Coach(store, clock, self.solutions)
        self.policies: dict[str, Policy] = {
            "": ChannelPolicy(self.coach),
            "solo": SoloPolicy(self.coach),
            "qualifier": QualifierPolicy(),
            FINAL: FinalPolicy(),
        }
        self.languages = KnownLanguages(store)
        self.tables = Tables(
            store, clock, cards, self.solutions, self.policies, self.meter, self.languages
        )
        self.draws = Draws(store.tables)
        self.timers = Timers(store.tables, clock)
        self.past_rounds = PastRounds(store.books, clock)
        self.tournaments = Tournaments(store, clock, self.tables)
        exits = self.tournaments.exits
        self.wallets = Wallets(transactions, self.tables, self.coach, exits)
        self.dailies = Dailies(transactions)
        self.transfers = Transfers(transactions, BackgroundWorker(self.worker))
        self.audit = Audit(store, self.policies)
        self.mailbox = Mailbox(store.books)
        self.names = Names(store.books)
        self.profiles = Profiles(
            transactions, self.names, self.tables, self.past_rounds, self.coach, exits
        )
        self.stats = Stats(store.books, clock, self.coach)
        self.config = ConfigEdits(transactions, self.tables)
        self.moderation = Moderation(self.tables)
        self.bans = Bans(transactions, exits)
        self.seasons = Seasons(
            transactions, self.wallets, self.coach, self.tournaments.records, self.tables
        )
        self.tenancy = Tenancy(store.servers, clock)
