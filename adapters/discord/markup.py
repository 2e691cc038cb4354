"""Renders a message's spans as Discord's markdown, escaping any markup in plain text."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from core.chat.command import ADMINS, PLAYERS
from core.chat.message import (
    Bold,
    Cards,
    Code,
    Line,
    Link,
    Mention,
    Moment,
    Span,
    Usage,
    WebAddress,
)
from core.chat.text.locale import Locale
from core.chat.text.typed_text import isolated
from core.game.cards import PACK

Faces = Mapping[str | None, str]
"""The markdown for each card, by the card's code. The key None is a face-down card."""
CommandIds = Mapping[tuple[str, ...], str]


class Dialect(NamedTuple):
    """The context for rendering a message: card faces, command ids, names and language."""

    faces: Faces
    commands: CommandIds
    names: Mapping[str, str]
    """Display names by person's id. A person who is missing is rendered as a mention."""
    locale: Locale


_SUIT_SIGNS = dict(zip("SHDC", "♠♥♦♣", strict=True))
BARE_FACES: Faces = {None: "??"} | {
    code: card.rank.replace("T", "10") + _SUIT_SIGNS[card.suit] for code, card in PACK.items()
}
# As code, a suit is a glyph in the theme's colour. Elsewhere it is an emoji, black on dark grey.
TEXT_FACES: Faces = {code: f"`{face}`" for code, face in BARE_FACES.items()}

_GAP = "\N{ZERO WIDTH SPACE}"
# An address must not become a link, within which the other backslashes would show.
_INLINE_MARK = re.compile(r"[\\*_~`|\[\]<]|:(?=//)")
# No backslash stops a mass mention, or an address with no scheme, such as an invite.
_BEFORE_GAP = re.compile(r"@(?=everyone|here)|\.(?<=\w\.)(?=[^\W\d_]{2})")
_BLOCK_MARK = re.compile(r"^( *(?:\d+(?=\. ))?)(>|#(?=#* )|-(?=#? )|(?<=\d)\.)", re.MULTILINE)
_MENTION = re.compile(r"<(@!?|@&|#)([0-9]{1,20})>")
_SIGILS = {"person": "@", "role": "@&", "channel": "#"}


def escape(text: str) -> str:
    if _INLINE_MARK.search(text):
        text = _INLINE_MARK.sub(r"\\\g<0>", text)
    return _BEFORE_GAP.sub(rf"\g<0>{_GAP}", text) if "@" in text or "." in text else text


def escape_line_starts(markdown: str) -> str:
    """Escape the characters that would turn a line into a heading, a quote or a list."""
    return _BLOCK_MARK.sub(r"\1\\\2", markdown) if _BLOCK_MARK.search(markdown) else markdown


def code_block(text: str) -> str:
    return "```\n" + text.replace("`", "`" + _GAP) + "\n```"


def write_line(line: Line, dialect: Dialect) -> str:
    return "".join([write_span(span, dialect) for span in line])


def write_span(span: Span, dialect: Dialect) -> str:
    match span:
        case str():
            return escape(span)
        case Mention():
            name = dialect.names.get(span.id) if span.kind == "person" else None
            return _write_name(name) if name else write_mention(span)
        case Cards():
            return " ".join([dialect.faces[card.code if card else None] for card in span.cards])
        case Bold():
            return f"**{escape(span.text)}**" if span.text.strip() else span.text
        case Moment():
            return _write_moment(span, dialect.locale)
        case Code():
            return _inline_code(span.text)
        case Usage():
            return _write_usage(span, dialect.commands)
        case Link():
            path = f"{span.place.server.id}/{span.place.channel}/{span.message_id}"
            return f"[{escape(span.text)}](https://discord.com/channels/{path})"
        case WebAddress():
            return span.url


def write_mention(mention: Mention) -> str:
    return f"<{_SIGILS[mention.kind]}{mention.id}>"


def short_names(names: Mapping[str, str]) -> dict[str, str]:
    """Return those of the display names that take no more room than a mention would."""
    return {
        person: name
        for person, name in names.items()
        if len(_write_name(name)) <= len(write_mention(Mention(person)))
    }


def read_mentions(text: str) -> list[Mention]:
    return [
        Mention(snowflake, "channel" if sigil == "#" else "role" if sigil == "@&" else "person")
        for sigil, snowflake in _MENTION.findall(text)
    ]


def _write_moment(moment: Moment, locale: Locale) -> str:
    seconds = round(moment.time)
    if moment.style == "countdown":
        return f"<t:{seconds}:R>"
    date = f"<t:{seconds}:f>"
    return locale.text("on {date}", date=date)


def _write_name(name: str) -> str:
    """Render a display name as escaped text, after an @ so that nobody can pose as the dealer."""
    return escape(f"@{isolated(name)}")


def _write_usage(usage: Usage, commands: CommandIds) -> str:
    """Render a command as a clickable mention, followed by its options as inline code.

    A command whose id is not known is rendered wholly as inline code.
    """
    words = (ADMINS if usage.admin else PLAYERS, *usage.text.split(" "))
    for length in (2, 3):
        if command_id := commands.get(words[:length]):
            options = _inline_code(" ".join(words[length:]))
            return f"</{' '.join(words[:length])}:{command_id}> {options}".rstrip()
    return _inline_code(usage.text if usage.is_brief else "/" + " ".join(words))


def _inline_code(text: str) -> str:
    text = text.replace("\n", " ")
    if "`" in text:
        return "`` " + text.replace("`", "`" + _GAP) + " ``"
    return f"`{text}`" if text else ""
