"""Builds the changes that move chips between the house and a wallet."""

from dataclasses import replace

from core.house.model import refusals
from core.house.model.config import ServerSettings
from core.house.model.ledger import Movement
from core.house.model.person import Person, Profile
from core.house.store.changes import Change, ExpectChips, open_wallet, save_profile
from core.house.tables.admission import unless_resetting

WALLET_CAP = 10**12
"""The most chips that a credit may bring a wallet to. Only winnings may go beyond the cap.

The cap keeps every balance far inside the range that a store counts exactly.
"""


def credit(
    person: Person,
    settings: ServerSettings,
    chips: int,
    reason: str,
    *,
    note: str = "",
    about: str | None = None,
    profile: Profile | None = None,
) -> list[Change]:
    """Return the changes that move chips from the house to a wallet, or back if negative."""
    if chips > 0 and person.funds(settings) + chips > WALLET_CAP:
        raise refusals.WalletFull(WALLET_CAP)
    return [
        unless_resetting(),  # The reset might take the chips back at once.
        *(open_wallet(person, settings) or [ExpectChips(person)]),
        save_profile(person.id, profile or person.profile),
        replace(_from_house(person, chips, reason), note=note, about=about),
    ]


def set_wallet(person: Person, chips: int, reason: str) -> list[Change]:
    """Return the changes that set a person's wallet. A new wallet gets no starting chips."""
    movement = _from_house(person, chips - (person.wallet or 0), reason)
    # Saving the profile removes the TTL that a profile has while there is no wallet.
    opening = [save_profile(person.id, person.profile)] if person.wallet is None else []
    return [ExpectChips(person), *opening, movement]


def _from_house(person: Person, chips: int, reason: str) -> Movement:
    if chips < 0:
        return Movement(person.id, "wallet", "house", -chips, reason)
    return Movement(person.id, "house", "wallet", chips, reason)
