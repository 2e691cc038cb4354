"""Puts the use cases together over one store, one clock and one source of cards."""

import secrets

from core.game.shuffle import CardSource, FairCards
from core.house.archive import Archive
from core.house.audit import Audit
from core.house.coach import Coach
from core.house.desk import Clock, Desk
from core.house.meter import Meter
from core.house.names import Names
from core.house.office import Office
from core.house.profiles import Profiles
from core.house.solutions import Solutions
from core.house.store import Store
from core.house.tables import Tables
from core.house.tenancy import Tenancy
from core.house.wallets import Wallets
from core.house.workshop import Workshop

FAIR_CARDS = FairCards(secrets.token_bytes)


class House:
    def __init__(
        self, store: Store, clock: Clock, cards: CardSource = FAIR_CARDS, meter: Meter | None = None
    ) -> None:
        desk = Desk(store, clock)
        self.store = store
        self.books = store.books
        self.clock = clock
        self.meter = meter or Meter()
        self.workshop = Workshop()
        self.solutions = Solutions(self.workshop)
        self.coach = Coach(store, clock, self.solutions)
        self.tables = Tables(store, clock, cards, self.solutions, self.coach, self.meter)
        self.wallets = Wallets(desk)
        self.names = Names(store.books)
        self.profiles = Profiles(desk, self.names)
        self.office = Office(desk)
        self.archive = Archive(store.books, clock)
        self.tenancy = Tenancy(store.servers, clock)
        self.audit = Audit(store)
