"""The changes that store what a person has bought."""

from dataclasses import replace

from core.house.model.ledger import Movement
from core.house.model.person import Person
from core.house.model.shop import Belongings, Holding
from core.house.store import stored
from core.house.store.changes import Change, ExpectChips, Put


def save_belongings(person: str, belongings: Belongings) -> Change:
    """Return a change that saves them, and conflicts if they were saved since they were read."""
    revised = replace(belongings, revision=belongings.revision + 1)
    return Put(stored.BELONGINGS.of(person), revised, str(belongings.revision or ""))


def undo_purchase(person: Person, belongings: Belongings, holding: Holding) -> list[Change]:
    """Return the changes that take a title back, and return its refundable chips."""
    kept = tuple(each for each in belongings.holdings if each != holding)
    return [
        ExpectChips(person),
        Movement(person.id, "house", "wallet", holding.refundable, "purchase undone"),
        save_belongings(person.id, replace(belongings, holdings=kept)),
    ]
