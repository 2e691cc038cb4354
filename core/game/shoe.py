"""A table's shoe: committed to in advance, shuffled at its first deal, revealed when it retires."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from core.game.cards import DECK, PACK, Card, pack_cards
from core.game.games import game_of
from core.game.records import Pack, RetiredShoe
from core.game.rules import Rules
from core.game.shuffle import CardSource, commitment

_RESERVE_PER_HAND = 6
_commitment = lru_cache(maxsize=256)(commitment)  # Cached: every round and view needs it.


class ShoeView(NamedTuple):
    """The public facts about a shoe: what anyone who watched every round could know."""

    seen: str
    """The cards shown in finished rounds, two letters each."""
    cards_left: int


@dataclass(slots=True)
class Shoe:
    """The cards that a table deals from, with the secret seeds of this shoe and the next."""

    table: str
    number: int
    decks: int
    penetration: float
    seed: str = field(repr=False)
    next_seed: str = field(repr=False)
    order: str = field(default="", repr=False)
    """The shuffled cards, as two-letter codes. Empty until the first deal."""
    contribution: str = ""
    dealt: int = 0
    discards: int = 0
    """How many of the dealt cards belong to finished rounds."""
    refills: int = 0
    seen: str = ""
    first_round: int = 0
    rounds: int = 0
    pack: Pack = field(default=DECK, repr=False)

    @classmethod
    def new(cls, table: str, number: int, rules: Rules, seed: str, next_seed: str) -> "Shoe":
        pack = game_of(rules).pack
        return cls(table, number, rules.decks, rules.penetration, seed, next_seed, pack=pack)

    @property
    def commitment(self) -> str:
        return _commitment(self.table, self.number, self.decks, self.seed, self.pack)

    def next_commitment(self, rules: Rules) -> str:
        pack = game_of(rules).pack
        return _commitment(self.table, self.number + 1, rules.decks, self.next_seed, pack)

    @property
    def size(self) -> int:
        return self.decks * len(self.pack) // 2

    def view(self) -> ShoeView:
        return ShoeView(self.seen, self.size - self.discards)

    def is_spent(self, rules: Rules) -> bool:
        """True if the shoe must be retired before another round under these rules."""
        return (
            (self.dealt > 0 and self.dealt / self.size >= self.penetration)
            or self.decks != rules.decks
            or self.penetration != rules.penetration
            or self.pack != game_of(rules).pack
        )

    def is_short_for(self, bettors: int) -> bool:
        return self.size - self.dealt < _RESERVE_PER_HAND * (bettors + 1)

    def refit(self, rules: Rules) -> None:
        """Adapt an unshuffled shoe to these rules, keeping its seeds."""
        self.decks, self.penetration = rules.decks, rules.penetration
        self.pack = game_of(rules).pack

    def shuffle(self, source: CardSource, contribution: str, first_round: int) -> None:
        self.contribution = contribution
        self.first_round = first_round
        self.order = source.shuffle(self.pack * self.decks, self.seed, contribution, 0)

    def draw(self, source: CardSource) -> Card:
        start = 2 * self.dealt
        if start == len(self.order):
            self._refill(source)
        self.dealt += 1
        return PACK[self.order[start : start + 2]]

    def _refill(self, source: CardSource) -> None:
        """Add cards to a shoe that ran out in mid-round: its discards once, or else a new deck."""
        discards = "" if self.refills else self.order[: 2 * self.discards]
        self.refills += 1
        cards = discards or self.pack
        self.order += source.shuffle(cards, self.seed, self.contribution, self.refills)

    def end_round(self, shown: list[Card]) -> None:
        self.seen += pack_cards(shown)
        self.discards = self.dealt
        self.rounds += 1

    def revealed(self) -> RetiredShoe:
        return RetiredShoe(
            table=self.table,
            number=self.number,
            decks=self.decks,
            commitment=self.commitment,
            seed=self.seed,
            contribution=self.contribution,
            first_round=self.first_round,
            rounds=self.rounds,
            cards_dealt=self.dealt,
            pack=self.pack,
        )

    def distrust(self, source: CardSource) -> None:
        """Stop dealing from this shoe's seeds, because players may know them."""
        self.next_seed = source.new_seed()
        if self.rounds:
            # It retires before the next deal, with a record of only the rounds that were finished.
            self.dealt, self.penetration = self.discards, 0
        else:
            self.seed, self.order, self.contribution = source.new_seed(), "", ""
            self.dealt = self.refills = 0

    def successor(self, rules: Rules, source: CardSource) -> "Shoe":
        return Shoe.new(self.table, self.number + 1, rules, self.next_seed, source.new_seed())
