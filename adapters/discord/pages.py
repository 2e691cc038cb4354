"""Renders a message's title and blocks as markdown, split into pages that fit Discord's limits."""

from collections.abc import Iterable, Iterator, Sequence

from adapters.discord.markup import (
    Dialect,
    code_block,
    escape,
    escape_line_starts,
    write_line,
    write_span,
)
from core.chat.message import (
    Block,
    Bold,
    Cards,
    Line,
    Message,
    Note,
    Preformatted,
    Rows,
    Text,
    clip,
    row_as_line,
)

_MORE = "\n…"
_TITLE = "### "
_TITLE_SIZE = 256
_SMALL_PRINT = "-# "
_LARGE_PRINT = "## "
_LARGE_CELLS = 3
"""How many cells of a hand's row are in large print: its owner, its cards and its total.

A phone has no room for more.
"""


def write_pages(message: Message, dialect: Dialect, size: int) -> list[str]:
    """Render a message as pages of at most `size` characters, counting `keep_first`'s ellipsis."""
    title = f"{_TITLE}{escape(clip(message.title, _TITLE_SIZE))}\n" if message.title else ""
    size -= len(title) + len(_MORE)
    pieces: list[str] = []
    for block in message.blocks:
        if pieces and type(block) is not Note:  # Small print stands apart without a gap.
            pieces.append("")
        pieces += _write_block(block, dialect, size)
    pages = [page.strip("\n") for page in _pack(pieces, size)]
    pages[0] = title + pages[0]
    return pages


def keep_first(pages: list[str], count: int) -> list[str]:
    """Return the first `count` pages, ending with an ellipsis if any were dropped."""
    return pages if len(pages) <= count else [*pages[: count - 1], pages[count - 1] + _MORE]


def _write_block(block: Block, dialect: Dialect, size: int) -> list[str]:
    """Render a block as pieces of markdown that each fit a page and leave no markup open."""
    match block:
        case Preformatted():
            # Half, because every backtick gains a zero-width space.
            room = (size if "`" not in block.text else size // 2) - len(code_block(""))
            rows = [clip(row, room) for row in block.text.splitlines()]
            return [code_block(part) for part in _pack(rows, room)]
        case Note():
            room = size - len(_SMALL_PRINT)
            written = [_fit(line, dialect, room) for line in block.lines]
            return [_SMALL_PRINT + line for line in written if line]
        case Text():
            written = [_fit(line, dialect, size) for line in block.lines]
        case Rows():
            written = list(_write_rows(block.rows, dialect, size))
    return [_fit([Bold(block.heading)], dialect, size), *written] if block.heading else written


def _write_rows(rows: Sequence[Sequence[Line]], dialect: Dialect, size: int) -> Iterator[str]:
    """Render rows as lines, with some hands in large print, which enlarges their card emojis.

    A hand is large if its row starts in bold, or if the rows hold exactly two hands.
    """
    hands = [len(row) > 1 and Cards in map(type, row[1]) for row in rows]
    is_duel = sum(hands) == 2
    for row, is_hand in zip(rows, hands, strict=True):
        if is_hand and (is_duel or Bold in map(type, row[0][:1])):
            large, rest = row_as_line(row[:_LARGE_CELLS]), row_as_line(row[_LARGE_CELLS:])
            yield _LARGE_PRINT + _fit(large, dialect, size - len(_LARGE_PRINT))
            if rest:
                yield _fit(row_as_line([["↳"], rest]), dialect, size)
        else:
            yield _fit(row_as_line(row), dialect, size)


def _fit(line: Line, dialect: Dialect, size: int) -> str:
    """Render a line in at most `size` characters, ending with an ellipsis if it was cut."""
    written = escape_line_starts(write_line(line, dialect))
    if len(written) <= size:
        return written
    # Shorten the spans, not their markup, so that no cut lands inside an escape or a mention.
    spans = list(line)
    while len(written) > size:
        excess = len(written) - size
        while spans and excess > 0:
            last = spans.pop()
            excess -= len(write_span(last, dialect))
        if isinstance(last, str) and len(last) > 1:
            spans.append(last[: min(len(last) * 9 // 10, size)])
        written = escape_line_starts(write_line([*spans, "…"], dialect))
    return written


def _pack(pieces: Iterable[str], size: int) -> Iterator[str]:
    page: list[str] = []
    length = 0
    for piece in pieces:
        if page and length + len(piece) > size:
            yield "\n".join(page)
            page, length = [], 0
        page.append(piece)
        length += len(piece) + 1
    yield "\n".join(page)
