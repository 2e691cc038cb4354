"""Renders a message's blocks as sentences for a screen reader, adding no information to them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from core.chat.message import Block, Bold, Cards, Line, Note, Preformatted, Rows, Span, Text
from core.chat.text.catalogue import Fact, Listed, Phrase, Term
from core.chat.text.locale import Locale
from core.game.cards import Card

_RANKS: Mapping[str, Fact] = {
    "A": Term("rank", "ace"),
    "T": "10",
    "J": Term("rank", "jack"),
    "Q": Term("rank", "queen"),
    "K": Term("rank", "king"),
}
_SUITS = {
    "S": Phrase("{rank} of spades"),
    "H": Phrase("{rank} of hearts"),
    "D": Phrase("{rank} of diamonds"),
    "C": Phrase("{rank} of clubs"),
}
# A screen reader would name these by their looks: "black right-pointing triangle".
_ORNAMENTS = ("↳", "·", "🟢", "🔴", "⚪", "🎉")


def sentences(
    blocks: Iterable[Block], locale: Locale, *, with_suits: bool = True
) -> Iterator[Line]:
    for block in blocks:
        if isinstance(block, Preformatted):
            yield from ([line] for line in block.text.split("\n"))
            continue
        for line in _lines(block, locale):
            spans = [said for span in line if (said := _spoken(span, locale, with_suits))]
            if spans:
                yield spans if _has_stop(spans[-1]) else [*spans, "."]


def _lines(block: Text | Note | Rows, locale: Locale) -> Sequence[Line]:
    if isinstance(block, Note):
        return block.lines
    lines = block.lines if isinstance(block, Text) else [_row(row, locale) for row in block.rows]
    return [[block.heading], *lines]


def _row(cells: Sequence[Line], locale: Locale) -> Line:
    match cells:
        case [whose, [Cards() as cards], [Bold(total)], *rest]:
            has = locale.line(
                "{who} has {cards}, total {total}", who=whose, cards=cards, total=total
            )
            cells = [has, *rest]
        case [whose, [Cards() as cards], *rest]:
            cells = [locale.line("{who} has {cards}", who=whose, cards=cards), *rest]
    return [span for cell in cells if any(cell) and cell != ["↳"] for span in (", ", *cell)][1:]


def _spoken(span: Span, locale: Locale, with_suits: bool) -> Span:
    match span:
        case str():
            return _without_signs(span, locale)
        case Bold():
            return _without_signs(span.text, locale)
        case Cards():
            faces = [_card(card, locale, with_suits) for card in span.cards]
            return locale.text(Listed(faces, "and"))
    return span


@lru_cache(maxsize=256)
def _card(card: Card | None, locale: Locale, with_suits: bool) -> str:
    if card is None:
        return locale.text("a card face down")
    rank = _RANKS.get(card.rank, card.rank)
    return locale.text(_SUITS[card.suit].given(rank=rank) if with_suits else [rank])


@lru_cache(maxsize=256)  # Every rendering of a table comes through here.
def _without_signs(words: str, locale: Locale) -> str:
    words = words.replace("▶", locale.text("To act:")).replace(" · ", ", ").replace("🤖 ", "")
    return words.lstrip(words[0]).lstrip() if words.startswith(_ORNAMENTS) else words


def _has_stop(span: Span) -> bool:
    return isinstance(span, str) and span.rstrip().endswith((".", "?", "!", ":", "…"))
