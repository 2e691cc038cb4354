"""The records of finished rounds and retired shoes. These are stored and exported formats."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import Field, PlainSerializer

from core.game.cards import DECK, Card
from core.game.log import Dealt, Entry, Settled, Whole
from core.game.rules import Rules

Hex32 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Pack = Annotated[str, Field(pattern="^([A2-9TJQK][SHDC]){1,52}$", exclude_if=DECK.__eq__)]
"""The cards of one deck, as two-letter codes. Left out when stored if they are the usual 52."""
Format = Literal[1, 2]

_SINCE_FORMAT_2 = {"game": "classic", "pace": "turns"}
"""What a record means by leaving these rules out. So their defaults in `Rules` must not change."""


def format_for(rules: Rules) -> Format:
    """Return the oldest record format that fits these rules, so that old verifiers can read it."""
    for name, default in _SINCE_FORMAT_2.items():
        if getattr(rules, name) != default:
            return 2
    return 1


@lru_cache(maxsize=256)  # Every round's record has its table's rules.
def _without_newer_defaults(rules: Rules) -> dict[str, Any]:
    items = rules.model_dump(mode="json").items()
    return dict(item for item in items if item not in _SINCE_FORMAT_2.items())


@dataclass(frozen=True, slots=True)
class RoundRecord:
    """A finished round: its rules and its full log. It names seats, not people."""

    table: str
    number: Whole
    shoe: str
    """The commitment of the shoe that dealt the round."""
    rules: Annotated[Rules, PlainSerializer(_without_newer_defaults)]
    log: Annotated[list[Entry], Field(fail_fast=True)]
    format: Format = 1

    def first_cards(self, seat: int) -> tuple[Card, ...]:
        dealt = [entry.card for entry in self.log if type(entry) is Dealt and entry.seat == seat]
        return tuple(card for card in dealt[:2] if card)

    def settled(self, seat: int) -> list[Settled]:
        return [entry for entry in self.log if type(entry) is Settled and entry.seat == seat]


@dataclass(frozen=True, slots=True)
class RetiredShoe:
    """A shoe that is out of play, with its seed revealed so that anyone can verify the shuffle."""

    table: str
    number: Whole
    decks: Annotated[int, Field(ge=1, le=8)]
    commitment: Hex32
    seed: Hex32
    contribution: str
    first_round: Whole
    rounds: Whole
    cards_dealt: Whole
    pack: Pack = DECK


@dataclass(frozen=True, slots=True)
class ShoeRecord:
    """A retired shoe and all its rounds: everything needed to verify the shoe by replay."""

    format: Format
    """The record's format version: the highest `format` of any of its rounds."""
    shoe: RetiredShoe
    rounds: Annotated[list[RoundRecord], Field(min_length=1, fail_fast=True)]
