"""What is kept of finished rounds and retired shoes. These are stored and exported formats."""

from typing import Annotated, Any, Literal

from pydantic import Field, SerializerFunctionWrapHandler, WrapSerializer

from core.game.cards import DECK, Card
from core.game.frozen import frozen
from core.game.log import Dealt, Entry, Settled, Whole
from core.game.rules import Rules

Hex32 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Pack = Annotated[str, Field(pattern="^([A2-9TJQK][SHDC]){1,52}$", exclude_if=DECK.__eq__)]
"""The cards of each deck. The usual 52 are not stored."""
Format = Literal[1, 2]

_SINCE_FORMAT_2 = {name: Rules.model_fields[name].default for name in ("game", "pace")}


def format_for(rules: Rules) -> Format:
    """The oldest that can hold a round, so that as many verifiers as possible can read it."""
    for name, default in _SINCE_FORMAT_2.items():
        if getattr(rules, name) != default:
            return 2
    return 1


def _without_newer_defaults(rules: Rules, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
    return dict(item for item in dump(rules).items() if item not in _SINCE_FORMAT_2.items())


@frozen
class RoundRecord:
    table: str
    number: Whole
    shoe: str
    """The commitment of the shoe that dealt it."""
    rules: Annotated[Rules, WrapSerializer(_without_newer_defaults)]
    log: Annotated[list[Entry], Field(fail_fast=True)]
    format: Format = 1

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
    pack: Pack = DECK


@frozen
class ShoeRecord:
    """All that it takes to check a shoe."""

    format: Format
    """The newest of its rounds'."""
    shoe: RetiredShoe
    rounds: Annotated[list[RoundRecord], Field(min_length=1, fail_fast=True)]
