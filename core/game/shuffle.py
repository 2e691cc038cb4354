"""The commitment and the shuffle, as docs/fairness.md specifies them."""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from hashlib import sha256, shake_256
from itertools import count
from typing import Protocol

from core.game.cards import DECK, Card, pack_cards

SEED_BYTES = 32
_WORD_VALUES = 1 << 16
_BLOCK_WORDS = 512


class CardSource(Protocol):
    """A table's only source of randomness. Cards are passed as strings of two-letter codes."""

    def new_seed(self) -> str:
        """Return a new secret seed, as 64 hex digits."""

    def shuffle(self, cards: str, seed: str, contribution: str, refill: int) -> str:
        """Return `cards` shuffled. `refill` is 0 for a new shoe, then counts mid-round refills."""


@dataclass(frozen=True)
class FairCards:
    """The `CardSource` for real play: a Fisher-Yates shuffle that anyone can redo from the seed."""

    random_bytes: Callable[[int], bytes]

    def new_seed(self) -> str:
        return self.random_bytes(SEED_BYTES).hex()

    def shuffle(self, cards: str, seed: str, contribution: str, refill: int) -> str:
        words = _words(f"upcard shuffle 1\n{seed}\n{refill}\n{contribution}".encode())
        order = [cards[start : start + 2] for start in range(0, len(cards), 2)]
        for last in range(len(order) - 1, 0, -1):
            # Words from the incomplete last run of `last + 1` values would favour low positions.
            limit = _WORD_VALUES - _WORD_VALUES % (last + 1)
            while (word := next(words)) >= limit:
                pass
            other = word % (last + 1)
            order[last], order[other] = order[other], order[last]
        return "".join(order)


class StackedCards:
    """A `CardSource` that puts chosen cards on top of the first shoe, to practise a hand.

    The shoe must hold enough copies of each chosen card. A card that the game's deck lacks is
    skipped.
    """

    def __init__(self, source: CardSource, top: tuple[Card, ...]) -> None:
        self._source = source
        self._top = top
        self._first_seed = ""

    def new_seed(self) -> str:
        return self._source.new_seed()

    def shuffle(self, cards: str, seed: str, contribution: str, refill: int) -> str:
        order = self._source.shuffle(cards, seed, contribution, refill)
        self._first_seed = self._first_seed or seed
        if refill or seed != self._first_seed:
            return order
        # No rank is also a suit, so a code can only match at the start of a card.
        top = [card for card in self._top if card.code in cards]
        for card in top:
            order = order.replace(card.code, "", 1)
        return pack_cards(top) + order


def commitment(table: str, number: int, decks: int, seed: str, pack: str = DECK) -> str:
    """Return the SHA-256 hash that is shown before play, to prove later that the seed was fixed."""
    if pack == DECK:
        text = f"upcard shoe 1\n{table}\n{number}\n{decks}\n{seed}"
    else:
        text = f"upcard shoe 2\n{table}\n{number}\n{decks}\n{pack}\n{seed}"
    return sha256(text.encode()).hexdigest()


def fingerprint(digest: str) -> str:
    """Return the first 16 hex digits of a commitment, which is what the table's message shows."""
    return digest[:16]


def short_hash(contribution: str) -> str:
    """Return the 8-digit hash by which the table's message shows the players' shuffle input."""
    return sha256(contribution.encode()).hexdigest()[:8]


def _words(key: bytes) -> Iterator[int]:
    """Yield the endless SHAKE-256 stream of `key`, as big-endian 16-bit numbers."""
    stream = shake_256(key)
    for start in count(0, 2 * _BLOCK_WORDS):
        block = stream.digest(start + 2 * _BLOCK_WORDS)
        yield from struct.unpack_from(f">{_BLOCK_WORDS}H", block, start)
