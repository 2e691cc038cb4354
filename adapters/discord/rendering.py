"""Renders a message as Discord payloads: one container of Components V2, or plain text for a ping.

An embed would not do, since a reader's settings or a moderator can hide it and leave its buttons.
"""

from collections.abc import Mapping, Sequence

from adapters.discord.api import Json
from adapters.discord.fitting import fit
from adapters.discord.markup import Dialect, Faces
from core.chat.message import Attachment, Button, Choice, Menu, Message, Tone, clip
from core.chat.text.languages import LOCALES

COMPONENTS_V2 = 1 << 15
CONTENT_SIZE = 2000
TEXT_SIZE = 4000
"""The most characters in all of a message's text components. Discord counts code points."""

ACCENTS: Mapping[Tone, int] = {
    "plain": 0x1F8A5B,  # felt green
    "betting": 0x1F8A5B,
    "playing": 0x3B82F6,  # blue
    "over": 0x9B6BDF,  # violet
    "won": 0x2ECC71,  # bright green
    "big win": 0xF5B800,  # gold
    "lost": 0xE5484D,  # red
    "even": 0x9AA0A6,  # grey
    "closed": 0x5C6068,  # dark grey
}

_ROW, _BUTTON, _SELECT, _TEXT, _GALLERY, _FILE, _CONTAINER = 1, 2, 3, 10, 12, 13, 17
_BUTTON_STYLES = {"primary": 1, "plain": 2, "danger": 4}
_ALT_TEXT_SIZE = 1024


def render(
    message: Message,
    faces: Faces,
    max_pages: int = 1,
    *,
    commands: Mapping[tuple[str, ...], str] = {},
    names: Mapping[str, str] = {},
) -> list[Json]:
    """Render a message as one payload for each page, up to `max_pages`.

    The last page has the attachment and the controls.
    """
    dialect = Dialect(faces, commands, names, LOCALES[message.locale])
    rows = [_render_row(row) for row in message.controls if row]
    if message.notify:
        # The push notification of a mention in a component would be empty.
        (text,) = fit(message, dialect, CONTENT_SIZE, 1)
        allowed = {"parse": [], "users": list(dict.fromkeys(message.notify))}
        payloads = [{"content": text, "components": rows, "allowed_mentions": allowed}]
    else:
        *earlier, last = fit(message, dialect, TEXT_SIZE, max_pages)
        # A brief answer may be a refusal, which green would not suit.
        accent = ACCENTS[message.tone] if message.title or message.tone != "plain" else None
        below = [_render_file(message.attachment), *rows] if message.attachment else rows
        payloads = [render_container(page, accent) for page in earlier]
        payloads.append(render_container(last, accent, below))
    if file := message.attachment:
        description = clip(file.description, _ALT_TEXT_SIZE)
        payloads[-1]["attachments"] = [
            {"id": "0", "filename": file.name, "description": description}
        ]
    return payloads


def render_container(markdown: str, accent: int | None = None, below: Sequence[Json] = ()) -> Json:
    """Return the payload of one container, which holds the text and then the components `below`."""
    inside = [{"type": _TEXT, "content": markdown}, *below] if markdown else below
    return {
        "flags": COMPONENTS_V2,
        "components": [{"type": _CONTAINER, "accent_color": accent, "components": inside}],
        "allowed_mentions": {"parse": []},
    }


def render_select(control_id: str, choices: Sequence[Choice], chosen: Sequence[str] = ()) -> Json:
    options = [
        {"label": clip(choice.label, 100), "value": choice.value, "default": choice.value in chosen}
        for choice in choices
    ]
    return {"type": _SELECT, "custom_id": control_id, "options": options}


def _render_file(file: Attachment) -> Json:
    media = {"url": f"attachment://{file.name}"}
    if file.is_picture:
        picture = {"media": media, "description": clip(file.description, _ALT_TEXT_SIZE)}
        return {"type": _GALLERY, "items": [picture]}
    return {"type": _FILE, "file": media}


def _render_row(row: Sequence[Button] | Menu) -> Json:
    if isinstance(row, Menu):
        select = render_select(row.id, row.choices) | {"placeholder": clip(row.placeholder, 150)}
        return {"type": _ROW, "components": [select]}
    buttons = [
        {
            "type": _BUTTON,
            "custom_id": button.id,
            "label": clip(button.label, 80),
            "style": _BUTTON_STYLES[button.style],
        }
        for button in row
    ]
    return {"type": _ROW, "components": buttons}
