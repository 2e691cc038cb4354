"""Chips between the house and a wallet."""

from dataclasses import replace

from core.house import refusals
from core.house.chips.ledger import Movement
from core.house.people.person import Person, Profile
from core.house.servers.config import Settings
from core.house.store.changes import Change, ExpectChips, SaveProfile, opening

WALLET_CAP = 10**12
"""Only winnings may pass it. It keeps every balance far inside what a store counts exactly."""


def credit(
    person: Person,
    settings: Settings,
    chips: int,
    reason: str,
    *,
    note: str = "",
    about: str | None = None,
    profile: Profile | None = None,
) -> list[Change]:
    """Move chips from the house to a wallet or, if they are negative, back."""
    if chips > 0 and person.funds(settings) + chips > WALLET_CAP:
        raise refusals.WalletFull(WALLET_CAP)
    movement = Movement(person.id, "house", "wallet", abs(chips), reason, note=note, about=about)
    if chips < 0:
        movement = replace(movement, source="wallet", target="house")
    return [
        *(opening(person, settings) or [ExpectChips(person)]),
        SaveProfile(person.id, profile or person.profile),
        movement,
    ]
