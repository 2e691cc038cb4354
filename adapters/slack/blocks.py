"""Renders messages in Block Kit, Slack's JSON format for layouts."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby

from adapters.slack.markup import (
    NEW_LINE,
    Dialect,
    Json,
    TextFragment,
    escape,
    label,
    rich,
    size_of,
    suits_mrkdwn,
)
from core.chat.message import (
    Block,
    Bold,
    Button,
    Choice,
    Line,
    Menu,
    Message,
    Note,
    Preformatted,
    Rows,
    Text,
    row_as_line,
)
from core.chat.text.catalogue import Phrase
from core.chat.text.screen_reader import sentences

MOST_BLOCKS = 50
LARGEST_BLOCK_BYTES = 3000
LARGEST_SUMMARY_BYTES = 4000

_CUT = Phrase("The rest is too long for Slack.")
_UNBREAKABLE = re.compile(r"<[^>]*>|&\w+;|.", re.DOTALL)
"""Matches a mention, date or link, an escaped character, or any other character of mrkdwn."""


def render(message: Message, dialect: Dialect) -> Json:
    """Render a message as the `text` and `blocks` of a post, an update or a response."""
    dialect = dialect.for_message(message)
    blocks = [
        rendered for block in _spaced(_titled(message)) for rendered in _block(block, dialect)
    ]
    room = MOST_BLOCKS - len(message.controls)
    if len(blocks) > room:
        blocks[room - 1 :] = [_context(dialect.locale.text(_CUT))]
    blocks += [_actions(row, dialect) for row in message.controls if row]
    return {"text": _summary(message, dialect), "blocks": blocks}


def simplified(payload: Json) -> Json:
    """Reduce a payload to its summary text and its controls, for when Slack refuses its blocks."""
    controls = [block for block in payload["blocks"] if block["type"] == "actions"]
    pieces = _UNBREAKABLE.findall(text := payload["text"])
    first = "".join(pieces[: _count_fitting(pieces, LARGEST_BLOCK_BYTES)])
    sections = [_section(part) for part in (first, text.removeprefix(first)) if part]
    return payload | {"blocks": [*sections, *controls]}


def plain(message: Message, dialect: Dialect) -> str:
    """Render a message as one line of plain text, for where Slack accepts no markup."""
    dialect = dialect.for_message(message)
    lines = [line for block in _titled(message) for line in _lines(block)]
    texts = ("".join(fragment.text for fragment in dialect.fragments(line)) for line in lines)
    return " ".join(filter(None, texts))


def option(choice: Choice) -> Json:
    return {"text": label(choice.label, 75), "value": choice.value}


def read_action_id(action_id: str) -> tuple[str, str]:
    """Split an action id into the workspace for which it was rendered and the control's id."""
    team, _, rest = action_id.partition(":")
    return team, rest.partition(":")[2]


def _titled(message: Message) -> Sequence[Block]:
    return [Text([], message.title), *message.blocks] if message.title else message.blocks


def _spaced(blocks: Sequence[Block]) -> Iterator[Block]:
    """Split `Rows` that have no heading, so that rows starting in bold get separate blocks.

    Slack has no large print, so those rows stand out by the space around them.
    """
    for block in blocks:
        if isinstance(block, Rows) and not block.heading:
            yield from (Rows(list(rows)) for _, rows in groupby(block.rows, _opens_in_bold))
        else:
            yield block


def _opens_in_bold(row: Sequence[Line]) -> bool:
    return bool(row) and Bold in map(type, row[0][:1])


def _lines(block: Block) -> Sequence[Line]:
    match block:
        case Text():
            lines = block.lines
        case Rows():
            lines = [row_as_line(cells) for cells in block.rows]
        case Note():
            return block.lines
        case Preformatted():
            return [[line] for line in block.text.split("\n")]
    return [[Bold(block.heading)], *lines] if block.heading else lines


def _fragments(lines: Iterable[Line], dialect: Dialect) -> list[TextFragment]:
    fragments = [fragment for line in lines for fragment in (NEW_LINE, *dialect.fragments(line))]
    return fragments[1:]  # No line break comes before the first line.


def _count_fitting(pieces: Sequence[str], limit_bytes: int) -> int:
    """Return how many of the first pieces fit `limit_bytes` together."""
    if size_of("".join(pieces)) <= limit_bytes:  # The usual case needs no sum for each piece.
        return len(pieces)
    return bisect_right([*accumulate(map(size_of, pieces))], limit_bytes)


def _pages(lines: Iterable[Line], dialect: Dialect) -> Iterator[list[TextFragment]]:
    """Render lines as lists of fragments, one list a block, split between lines if possible."""
    fragments = _fragments(lines, dialect)
    while fragments:
        fitting = _count_fitting([fragment.mrkdwn for fragment in fragments], LARGEST_BLOCK_BYTES)
        if fitting < len(fragments):
            breaks = [at for at in range(1, fitting + 1) if fragments[at] is NEW_LINE]
            fitting = max(breaks, default=fitting)
        yield fragments[:fitting]
        fragments = fragments[fitting:]
        if fragments and fragments[0] is NEW_LINE:
            del fragments[0]


def _block(block: Block, dialect: Dialect) -> Iterator[Json]:
    for fragments in _pages(_lines(block), dialect):
        if not any(fragment.text.strip() for fragment in fragments):
            continue  # Slack refuses an empty block.
        if isinstance(block, Preformatted):
            text = "".join([fragment.text for fragment in fragments])
            yield _rich("rich_text_preformatted", [{"type": "text", "text": text}])
        elif not suits_mrkdwn(fragments):
            yield _rich("rich_text_section", [rich(fragment) for fragment in fragments])
        else:
            text = "".join([fragment.mrkdwn for fragment in fragments])
            yield _context(text) if isinstance(block, Note) else _section(text)


def _summary(message: Message, dialect: Dialect) -> str:
    """Render the message's top-level `text`, which a screen reader speaks instead of the blocks.

    A text that is too long loses people's titles. If that is not enough it is cut, and says so.
    """
    summarize = message.summarize
    lines = [summarize()] if summarize else sentences(_titled(message), dialect.locale)
    parts = [
        escape(fragment.text) if fragment.kind in ("bold", "code") else fragment.mrkdwn
        for fragment in _fragments(lines, dialect)
    ]
    if _count_fitting(parts, LARGEST_SUMMARY_BYTES) < len(parts):
        if message.drop_titles:
            return _summary(message.drop_titles(), dialect)
        notice = f"\n{dialect.locale.text(_CUT)}"
        parts[_count_fitting(parts, LARGEST_SUMMARY_BYTES - size_of(notice)) :] = [notice]
    return "".join(parts).strip() or "…"


def _verbatim(text: str) -> Json:
    # Without `verbatim`, Slack turns a bare @here into a mention and an address into a link.
    return {"type": "mrkdwn", "text": text, "verbatim": True}


def _section(text: str) -> Json:
    # Unless it is expanded, Slack may fold the last hands away behind "see more".
    return {"type": "section", "text": _verbatim(text), "expand": True}


def _context(text: str) -> Json:
    return {"type": "context", "elements": [_verbatim(text)]}


def _rich(kind: str, elements: list[Json]) -> Json:
    return {"type": "rich_text", "elements": [{"type": kind, "elements": elements}]}


def _actions(row: Sequence[Button] | Menu, dialect: Dialect) -> Json:
    """Render a row of buttons, or a menu, as an actions block.

    Each action id includes the workspace, since a click in a shared channel may report another.
    """
    controls: Sequence[Button | Menu] = [row] if isinstance(row, Menu) else row
    elements = [
        {"action_id": f"{dialect.team}:{column}:{control.id}", **_control(control, dialect)}
        for column, control in enumerate(controls)
    ]
    return {"type": "actions", "elements": elements}


def _control(control: Button | Menu, dialect: Dialect) -> Json:
    if isinstance(control, Menu):
        return {
            "type": "static_select",
            "placeholder": label(control.placeholder, 150),
            "options": [option(choice) for choice in control.choices],
        }
    button = {"type": "button", "text": label(control.label, 75), "value": dialect.locale.code}
    return button if control.style == "plain" else button | {"style": control.style}
