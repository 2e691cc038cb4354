"""Works out what an import of chips does with each row of its file."""

from dataclasses import dataclass, field
from decimal import Decimal

from core.house.chips.credit import WALLET_CAP
from core.house.model.imports import Skip
from core.house.model.person import Person


@dataclass
class ImportPlan:
    """What an import would change and skip. Each dict is keyed by person, in the file's order."""

    before: dict[str, int | None] = field(default_factory=dict)
    """The present balance of each wallet that changes. None means that the import opens it."""
    after: dict[str, int] = field(default_factory=dict)
    skipped: dict[str, Skip] = field(default_factory=dict)
    unchanged: int = 0
    rounded: int = 0
    """How many amounts were negative or fractional, and so were raised to 0 or rounded down."""

    def add(self, person: Person, amount: Decimal) -> None:
        if cause := _unfit(amount) or _out_of_reach(person):
            self.skipped[person.id] = cause
            return
        chips = int(amount) if amount > 0 else 0
        self.rounded += chips != amount
        if chips == person.wallet:
            self.unchanged += 1
        else:
            self.before[person.id], self.after[person.id] = person.wallet, chips


def _unfit(amount: Decimal) -> Skip | None:
    if amount.is_infinite():
        return "infinite"
    return "over_limit" if amount >= WALLET_CAP + 1 else None


def _out_of_reach(person: Person) -> Skip | None:
    if person.is_forgotten:
        return "forgotten"
    return "staked" if person.staked else None
