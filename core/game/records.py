"""What is kept of finished rounds and retired shoes. These are stored and exported formats."""

from typing import Annotated, Literal

from pydantic import Field

from core.game.cards import Card
from core.game.frozen import frozen
from core.game.log import Dealt, Entry, Settled, Whole
from core.game.rules import Rules

Hex32 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


@frozen
class RoundRecord:
    table: str
    number: Whole
    shoe: str
    """The commitment of the shoe that dealt it."""
    rules: Rules
    log: Annotated[list[Entry], Field(fail_fast=True)]
    format: Literal[1] = 1

    def first_cards(self, seat: int) -> tuple[Card, ...]:
        dealt = [entry.card for entry in self.log if type(entry) is Dealt and entry.seat == seat]
        return tuple(card for card in dealt[:2] if card)

    def settled(self, seat: int) -> list[Settled]:
        return [entry for entry in self.log if type(entry) is Settled and entry.seat == seat]


@frozen
class RetiredShoe:
    table: str
    number: Whole
    decks: Annotated[int, Field(ge=1, le=8)]
    commitment: Hex32
    seed: Hex32
    contribution: str
    first_round: Whole
    rounds: Whole
    cards_dealt: Whole


@frozen
class ShoeRecord:
    """All that it takes to check a shoe."""

    format: Literal[1]
    shoe: RetiredShoe
    rounds: Annotated[list[RoundRecord], Field(min_length=1, fail_fast=True)]
