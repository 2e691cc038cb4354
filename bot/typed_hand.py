"""Parses a hand as people write it on the command line: its cards, or only its total."""

import re

from bot.errors import Failure
from core.chat.text.typed_text import plain
from core.game.cards import Card, parse_cards

_CARD = re.compile(r"(10|[2-9tjqka])([shdc♠♥♦♣]\N{VARIATION SELECTOR-16}?)?")
_BETWEEN_CARDS = re.compile(r"[ ,+/&-]+")
# A bare number is a total only from 11 to 21. Others, such as 88 and 10, are read as cards.
_TOTAL = re.compile(r"(?:(soft|hard|s|h)[ -]?(\d\d?))|(?:(\d\d?) ?(soft|hard))|(1[1-9]|2[01])")

_SOFT = {12: "A A", **{total: f"A {total - 11}" for total in range(13, 22)}}
_HARD = {
    4: "2 2",
    **{total: f"{total // 2 + 1} {(total - 1) // 2}" for total in range(5, 12)},
    12: "9 3",  # T 2 is often played otherwise than the other twelves.
    **{total: f"T {total - 10}" for total in range(13, 21)},
    21: "T 6 5",
}


def read_cards(text: str) -> tuple[Card, ...]:
    """Parse cards such as "A7" or "KH 10". A missing suit becomes spades: it seldom matters."""
    codes = []
    for word in _BETWEEN_CARDS.split(plain(text)):
        if _CARD.sub("", word):
            raise Failure(
                f"{word[:20]!r} is not a card. Write A, 2 to 10, T, J, Q or K, "
                "as in: upcard advise T 6 --dealer T"
            )
        codes += [rank + (suit or "s") for rank, suit in _CARD.findall(word)]
    return parse_cards(" ".join(codes))


def has_suits(text: str) -> bool:
    """True if every card in `text` is written with a suit."""
    return all(suit for _, suit in _CARD.findall(plain(text)))


def cards_for_total(text: str) -> tuple[Card, ...] | None:
    """Return typical cards for a total such as "soft 18" or "16", or None for other text."""
    if (match := _TOTAL.fullmatch(plain(text))) is None:
        return None
    total, *kind = sorted(filter(None, match.groups()))
    name, hands = ("soft", _SOFT) if kind in (["soft"], ["s"]) else ("hard", _HARD)
    if int(total) not in hands:
        raise Failure(f"A {name} total is from {min(hands)} to {max(hands)}, not {total}.")
    return read_cards(hands[int(total)])
