"""Puts the tournaments' use cases together."""

from core.house.store.protocol import Store
from core.house.store.queues import Queues
from core.house.store.transactions import Clock, Transactions
from core.house.tables.acting import Tables
from core.house.tournaments.director import Director
from core.house.tournaments.entries import Entries
from core.house.tournaments.exits import Exits
from core.house.tournaments.notices import Notices
from core.house.tournaments.qualifiers import Qualifiers
from core.house.tournaments.records import Records
from core.house.tournaments.tournament import MOST_ENTRANTS


class Tournaments:
    def __init__(self, store: Store, clock: Clock, tables: Tables) -> None:
        # A queue of their own holds a rush of entries, and keeps it from delaying a daily.
        transactions = Transactions(store, clock, Queues(most_waiters=2 * MOST_ENTRANTS))
        self.records = Records(transactions, tables)
        self.qualifiers = Qualifiers(self.records)
        self.director = Director(self.records, self.qualifiers)
        self.entries = Entries(self.records, self.director)
        self.exits = Exits(self.entries)
        self.notices = Notices(self.records)
