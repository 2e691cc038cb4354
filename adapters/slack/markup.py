"""Renders spans as Slack's mrkdwn, rich text or plain text, and parses what people type.

mrkdwn cannot escape its own formatting characters, so text that holds one is rendered as rich text
instead.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from adapters.slack.typed_ids import split_at_ids
from core.chat.message import (
    Bold,
    Cards,
    Code,
    Line,
    Link,
    Mention,
    Message,
    Moment,
    Span,
    Usage,
    WebAddress,
)
from core.chat.text.catalogue import Phrase
from core.chat.text.languages import LOCALES
from core.chat.text.locale import ENGLISH, Locale
from core.game.cards import PACK

Json = dict[str, Any]
Style = Literal["text", "bold", "code"]

LONGEST_FRAGMENT = 500
"""The most characters in one `TextFragment`.

A character takes up to five bytes once it is escaped, and a fragment must still fit a block.
"""

# The red suits are emoji. The black ones take the text's colour, or a dark theme would hide them.
_AS_EMOJI, _AS_TEXT = "\N{VARIATION SELECTOR-16}", "\N{VARIATION SELECTOR-15}"
_PIPS = {"S": f"♠{_AS_TEXT}", "H": f"♥{_AS_EMOJI}", "D": f"♦{_AS_EMOJI}", "C": f"♣{_AS_TEXT}"}
_FACES = {card: card.rank.replace("T", "10") + _PIPS[card.suit] for card in PACK.values()}
_STYLE_MARKS = {"text": "", "bold": "*", "code": "`"}
_MARKS = re.compile(r"[*_~`]|:[\w+-]+:|^>", re.MULTILINE)
_ID = re.compile(r"[A-Z0-9]+")
_MENTION = re.compile(r"<([@#])([A-Z0-9]+)(?:\|[^<>]*)?>")
_BRACKETED = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")


class TextFragment(NamedTuple):
    """A piece of a line, ready to render: text in one style, or one mention, date or link."""

    kind: Style | Literal["user", "channel", "date", "link"]
    text: str
    """The fragment as plain text, for where there is no markup."""
    mrkdwn: str
    target: str = ""
    """The id of a user or a channel, a link's URL, or a date's Unix time. Empty for text."""
    pattern: str = ""
    """A date's format, in Slack's tokens such as `{date_short}`."""


NEW_LINE = TextFragment("text", "\n", "\n")


@dataclass(frozen=True, slots=True)
class Dialect:
    """The context for rendering a message: its workspace, language and rules for mentions."""

    team: str
    url: str
    command: str
    is_private: bool = False
    """True for an ephemeral message, where ids in quoted text are rendered as mentions.

    A mention in such a message notifies nobody.
    """
    locale: Locale = ENGLISH
    may_name: Collection[str] | None = None
    """The ids of the people who may be mentioned, or None for anyone. Others show as @someone."""

    def for_message(self, message: Message) -> "Dialect":
        is_same = message.locale == self.locale.code
        return self if is_same else replace(self, locale=LOCALES[message.locale])

    def in_private(self) -> "Dialect":
        return replace(self, is_private=True)

    def in_post(self, message: Message) -> "Dialect":
        """Return the dialect for a new post, which mentions only the people in `message.notify`.

        Slack notifies everyone whom a new post mentions.
        """
        return replace(self, may_name=message.notify)

    def fragments(self, line: Line) -> list[TextFragment]:
        return [fragment for span in line for fragment in self._fragments(span)]

    def _fragments(self, span: Span) -> Sequence[TextFragment]:
        match span:
            case str() if self.is_private:
                return _with_names(span, self.locale)
            case str():
                return _split_to_fit("text", span)
            case Bold():
                return _bold(span.text)
            case Cards():
                # Not as code, which Slack shows in red whatever the suit.
                faces = [_FACES[card] if card else "▒▒" for card in span.cards]
                return _split_to_fit("text", " ".join(faces))
            case Mention(person, "person") if not (
                self.may_name is None or person in self.may_name
            ):
                return _split_to_fit("text", self.locale.translate("@someone"))
            case Mention():
                return [_mention(span, self.locale)]
            case Moment():
                return _moment(int(span.time), span.style, self.locale)
            case Code(text) | Usage(text, is_brief=True):
                return _split_to_fit("code", text)
            case Usage(text, admin):
                return _split_to_fit("code", f"/{self.command}{'-admin' * admin} {text}".rstrip())
            case Link(text, place, message_id):
                address = f"{self.url}archives/{place.channel}/p{message_id.replace('.', '')}"
                text = text[:LONGEST_FRAGMENT]
                return [TextFragment("link", text, f"<{address}|{escape(text)}>", address)]
            case WebAddress(url):
                return [TextFragment("link", url, f"<{escape(url)}>", url)]


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _styled(kind: Style, text: str) -> TextFragment:
    mark = _STYLE_MARKS[kind]
    return TextFragment(kind, text, f"{mark}{escape(text)}{mark}")


@lru_cache(maxsize=1024)  # Tables say the same few things over and over.
def _split_to_fit(kind: Style, text: str) -> Sequence[TextFragment]:
    return [
        _styled(kind, text[at : at + LONGEST_FRAGMENT])
        for at in range(0, len(text), LONGEST_FRAGMENT)
    ]


@lru_cache(maxsize=256)
def _bold(text: str) -> Sequence[TextFragment]:
    """Return bold fragments, with any outer spaces left plain: mrkdwn's * must touch the words."""
    before, words, after = text.partition(text.strip() or " ")
    return [
        *_split_to_fit("text", before),
        *_split_to_fit("bold", words),
        *_split_to_fit("text", after),
    ]


def _with_names(text: str, locale: Locale) -> list[TextFragment]:
    fragments: list[TextFragment] = []
    for part in split_at_ids(text):
        fragments += (
            _split_to_fit("text", part) if isinstance(part, str) else [_mention(part, locale)]
        )
    return fragments


def _mention(mention: Mention, locale: Locale) -> TextFragment:
    if mention.kind == "role" or not _ID.fullmatch(mention.id):
        return _styled("text", mention.id[:LONGEST_FRAGMENT])
    if mention.kind == "channel":
        return TextFragment("channel", locale.translate("#channel"), f"<#{mention.id}>", mention.id)
    return TextFragment("user", locale.translate("@someone"), f"<@{mention.id}>", mention.id)


@lru_cache(maxsize=16)
def _moment(seconds: int, style: str, locale: Locale) -> Sequence[TextFragment]:
    """Render a time as a date that Slack shows in the reader's time zone, with its preposition.

    Slack's relative times do not tick, so a countdown is shown as the time at which it ends.
    """
    utc, unix = datetime.fromtimestamp(seconds, UTC), str(seconds)
    if style == "countdown":
        pattern, fallback = "{time_secs}", f"{utc:%H:%M:%S} UTC"
        if not utc.second:
            pattern, fallback = "{time}", f"{utc:%H:%M} UTC"
        around = locale.line("at {time}", time=Moment(seconds))
    else:
        at = Phrase("{day} at {time}")
        pattern = locale.text(at.given(day="{date_short}", time="{time}"))
        fallback = locale.text(at.given(day=locale.day(utc), time=f"{utc:%H:%M} UTC"))
        around = locale.line("on {date}", date=Moment(seconds))
    date = TextFragment("date", fallback, f"<!date^{unix}^{pattern}|{fallback}>", unix, pattern)
    return [_styled("text", span) if isinstance(span, str) else date for span in around]


def suits_mrkdwn(fragments: Sequence[TextFragment]) -> bool:
    """True if the fragments can be sent as mrkdwn without Slack misreading their formatting."""
    if _MARKS.search("".join([fragment.text for fragment in fragments if fragment.kind != "date"])):
        return False
    edged = [NEW_LINE, *fragments, NEW_LINE]
    return all(
        _stands_apart(edged[index], fragment, edged[index + 2])
        for index, fragment in enumerate(fragments)
        if fragment.kind in ("bold", "code")
    )


def _stands_apart(before: TextFragment, styled: TextFragment, after: TextFragment) -> bool:
    """True if mrkdwn's marks would work around `styled`: at word edges, and within one line."""
    return (
        styled.text == styled.text.strip()
        and "\n" not in styled.text
        and before.kind == after.kind == "text"
        and not (before.text[-1:].isalnum() or after.text[:1].isalnum())
    )


def rich(fragment: TextFragment) -> Json:
    """Render a fragment as an element of a rich text block."""
    match fragment.kind:
        case "text":
            return {"type": "text", "text": fragment.text}
        case "bold" | "code":
            return {"type": "text", "text": fragment.text, "style": {fragment.kind: True}}
        case "user" | "channel":
            return {"type": fragment.kind, f"{fragment.kind}_id": fragment.target}
        case "date":
            timestamp, pattern = int(fragment.target), fragment.pattern
            return {
                "type": "date",
                "timestamp": timestamp,
                "format": pattern,
                "fallback": fragment.text,
            }
        case "link":
            return {"type": "link", "url": fragment.target, "text": fragment.text}


def size_of(text: str) -> int:
    """Return the bytes that a text takes in UTF-8.

    Slack documents its limits in characters, but counts at least a message's `text` in bytes.
    """
    return len(text.encode(errors="replace"))


def plain_text(text: str) -> Json:
    return {"type": "plain_text", "text": text, "emoji": False}


def label(text: str, limit_bytes: int) -> Json:
    """Return a plain text object, cut between characters to fit `limit_bytes`."""
    if size_of(text) > limit_bytes:
        kept = text.encode(errors="replace")[: limit_bytes - size_of("…")]
        text = kept.decode(errors="ignore") + "…"
    return plain_text(text)


def as_typed(text: str) -> str:
    """Undo Slack's escaping and links in a command's text, keeping `<@U1>` and `<#C1>` mentions."""
    text = _BRACKETED.sub(_unwrap, text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _unwrap(bracketed: re.Match[str]) -> str:
    target, shown = bracketed.groups()
    if target.startswith(("@", "#")):
        return f"<{target}>"
    return shown or ("@group" if target.startswith("!subteam^") else re.sub("^!", "@", target))


def mentions_in(text: str) -> list[Mention]:
    return [
        Mention(name, "person" if sign == "@" else "channel")
        for sign, name in _MENTION.findall(text)
    ]
