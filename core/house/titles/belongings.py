"""The changes that store what a person has bought."""

from collections.abc import Sequence
from dataclasses import replace

from core.house.model.ledger import Movement
from core.house.model.person import Person
from core.house.model.place import Server
from core.house.model.shop import Belongings, Holding
from core.house.store import stored
from core.house.store.changes import Change, ExpectChips, save, save_profile
from core.house.store.context import Context
from core.house.store.errors import Unreadable


async def end_refunds(context: Context, server: Server, people: Sequence[str]) -> list[Change]:
    """Return the changes that make those people's purchases final. Any roles stay owed."""
    try:
        found = await context.store.read(server, [*map(stored.BELONGINGS.of, people)])
    except Unreadable:  # One damaged record must not hide the others.
        alone = people if len(people) > 1 else ()
        return [change for each in alone for change in await end_refunds(context, server, [each])]
    return [
        save(stored.BELONGINGS.of(person), belongings.made_final())
        for person, belongings in zip(people, found, strict=True)
        if belongings and belongings != belongings.made_final()
    ]


def undo_purchase(person: Person, belongings: Belongings, holding: Holding) -> list[Change]:
    """Return the changes that take a title back and off, and return its refundable chips."""
    listing, chips = holding.listing, holding.refundable
    kept = replace(belongings, holdings=tuple(h for h in belongings.holdings if h != holding))
    profile = person.profile.after_refund(chips)
    if profile.worn and profile.worn.id == listing.id:
        earlier = kept.holding_of(listing.id, now=0)  # If that has ended, it is not shown.
        profile = replace(profile, worn=earlier.as_worn if earlier else None)
    return [
        ExpectChips(person),
        Movement(person.id, "house", "wallet", chips, "purchase undone", note=listing.note),
        save(stored.BELONGINGS.of(person.id), kept),
        save_profile(person.id, profile),
    ]
