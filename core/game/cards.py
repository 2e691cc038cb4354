"""Playing cards, written as rank and suit: AS, TD, 7H."""

from collections.abc import Iterable
from dataclasses import dataclass

from pydantic_core import core_schema

RANKS = "A23456789TJQK"
SUITS = "SHDC"
_SPELLINGS = str.maketrans("♠♥♦♣", SUITS, "\N{VARIATION SELECTOR-16}")


@dataclass(frozen=True, slots=True)
class Card:
    code: str
    rank: str
    suit: str
    value: int
    """The card's points, from 1 to 10. An ace is 1: the hand decides whether it counts as 11."""

    def __str__(self) -> str:
        return self.code

    __repr__ = __str__

    def __hash__(self) -> int:
        return hash(self.code)  # Quicker than all four fields, which follow from it.

    @property
    def is_ace(self) -> bool:
        return self.value == 1

    @property
    def is_red(self) -> bool:
        return self.suit in "HD"

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        code = core_schema.literal_schema(list(PACK))
        return core_schema.json_or_python_schema(
            json_schema=core_schema.no_info_after_validator_function(PACK.get, code),
            python_schema=core_schema.is_instance_schema(cls),
            serialization=core_schema.to_string_ser_schema(),
        )


PACK = {
    rank + suit: Card(rank + suit, rank, suit, min(position, 10))
    for suit in SUITS
    for position, rank in enumerate(RANKS, start=1)
}
"""The 52 cards of one deck by their codes, in the order from which every shuffle starts."""
DECK = "".join(PACK)
"""One 52-card deck as a string of two-letter codes, the form in which a shoe stores cards."""


def parse_cards(text: str) -> tuple[Card, ...]:
    """Read cards as people type them: "AS kd, 10h 9♣"."""
    cards = []
    for word in text.replace(",", " ").split():
        code = word.upper().translate(_SPELLINGS).replace("10", "T")
        if code not in PACK:
            raise ValueError(
                f"{word[:20]!r} is not a card. Write a rank (A, 2 to 9, T, J, Q, K) "
                "and a suit (S, H, D, C), such as AS or TD."
            )
        cards.append(PACK[code])
    return tuple(cards)


def pack_cards(cards: Iterable[Card]) -> str:
    """Return the cards as one string of two-letter codes, the form in which a shoe stores them."""
    return "".join([card.code for card in cards])


def unpack_cards(codes: str) -> list[Card]:
    return [PACK[codes[start : start + 2]] for start in range(0, len(codes), 2)]
