"""A message as the fake Discord keeps it, and the ways into its tree of components."""

import re
from dataclasses import dataclass, field
from typing import Any

PRIVATE, COMPONENTS_V2 = 1 << 6, 1 << 15
ROW, BUTTON, SELECT, TEXT, GALLERY, FILE, CONTAINER = 1, 2, 3, 10, 12, 13, 17


def is_v2(body):
    return bool(body.get("flags", 0) & COMPONENTS_V2)


def components_in(node):
    """Every component of a message, nested ones too, in reading order."""
    for component in node.get("components", ()):
        yield component
        if "components" in component:
            yield from components_in(component)


def controls_in(body):
    return [each for each in components_in(body) if each["type"] in (BUTTON, SELECT)]


def texts_in(body):
    return [each["content"] for each in components_in(body) if each["type"] == TEXT]


def edited(before, edit):
    """A message's body after an edit, which keeps what it omits. Only a list replaces embeds."""
    return before | {key: new for key, new in edit.items() if (key, new) != ("embeds", None)}


@dataclass(eq=False)
class Posted:
    id: str
    channel: Any
    body: dict
    files: dict
    is_private: bool = False
    is_deleted: bool = False
    is_old: bool = False
    """Past the limit on edits of old messages."""
    pinged: list = field(init=False)

    def __post_init__(self):
        # Only a new message pings, and a backslash does not stop it.
        markdown, allowed = self.markdown, self.body.get("allowed_mentions", {})
        parsed = allowed.get("parse", [])
        self.pinged = [
            snowflake
            for role, snowflake in re.findall(r"<@(&?)!?(\d+)>", markdown)
            if (kind := "roles" if role else "users") in parsed
            or snowflake in allowed.get(kind, [])
        ]
        if "everyone" in parsed:
            self.pinged += re.findall("@(everyone|here)", markdown)

    @property
    def markdown(self):
        """The content, or the text components."""
        return self.body.get("content") or "\n".join(texts_in(self.body))

    def has_control(self, custom_id):
        return any(each["custom_id"] == custom_id for each in controls_in(self.body))

    def payload(self, author):
        return {
            "id": self.id,
            "channel_id": self.channel.id,
            "type": 0,
            "author": author,
            "flags": PRIVATE * self.is_private | COMPONENTS_V2 * is_v2(self.body),
            "content": self.body.get("content") or "",
            "embeds": self.body.get("embeds", []),
            "components": self.body.get("components", []),
            "timestamp": "2026-01-01T00:00:00+00:00",
            "edited_timestamp": None,
            **dict.fromkeys(("tts", "pinned", "mention_everyone"), False),
            **{key: [] for key in ("attachments", "mentions", "mention_roles")},
        }
