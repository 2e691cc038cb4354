"""Blocks as sentences, for a screen reader. They tell what is on the screen, and nothing more."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from core.chat.message import Block, Bold, Cards, Line, Note, Preformatted, Rows, Span, Text
from core.chat.text.phrases import listed
from core.game.cards import SUITS, Card

_RANKS = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
_SUITS = dict(zip(SUITS, ("spades", "hearts", "diamonds", "clubs"), strict=True))
# A screen reader would name these by their looks: "black right-pointing triangle".
_SIGNS = {"▶": "To act:", " · ": ", "}
_ORNAMENTS = ("↳", "·", "🟢", "🔴", "⚪", "🤖")


def sentences(blocks: Iterable[Block], *, with_suits: bool = True) -> Iterator[Line]:
    for block in blocks:
        if isinstance(block, Preformatted):
            yield from ([line] for line in block.text.split("\n"))
            continue
        for line in _lines(block):
            spans = [said for span in line if (said := _spoken(span, with_suits))]
            if spans:
                yield spans if _has_stop(spans[-1]) else [*spans, "."]


def _lines(block: Text | Note | Rows) -> Sequence[Line]:
    if isinstance(block, Note):
        return block.lines
    lines = block.lines if isinstance(block, Text) else map(_row, block.rows)
    return [[block.heading], *lines]


def _row(cells: Sequence[Line]) -> Line:
    match cells:
        case [whose, [Cards() as cards], [Bold(total)], *rest]:
            cells = [[*whose, " has ", cards], [f"total {total}"], *rest]
        case [whose, [Cards() as cards], *rest]:
            cells = [[*whose, " has ", cards], *rest]
    return [span for cell in cells if any(cell) and cell != ["↳"] for span in (", ", *cell)][1:]


def _spoken(span: Span, with_suits: bool) -> Span:
    match span:
        case str():
            return _without_signs(span)
        case Bold():
            return _without_signs(span.text)
        case Cards():
            faces = [_card(card, with_suits) for card in span.cards]
            return listed(faces, "and") if faces else ""
    return span


def _card(card: Card | None, with_suits: bool) -> str:
    if card is None:
        return "a card face down"
    rank = _RANKS.get(card.rank, card.rank)
    return f"{rank} of {_SUITS[card.suit]}" if with_suits else rank


@lru_cache(maxsize=256)  # Every redraw of a table comes through here.
def _without_signs(text: str) -> str:
    for sign, words in _SIGNS.items():
        text = text.replace(sign, words)
    return text[1:].lstrip() if text.startswith(_ORNAMENTS) else text


def _has_stop(span: Span) -> bool:
    return isinstance(span, str) and span.rstrip().endswith((".", "?", "!", ":", "…"))
