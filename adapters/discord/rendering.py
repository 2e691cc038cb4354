"""Renders a message as Discord payloads: an embed or plain content, above rows of controls."""

from collections.abc import Mapping, Sequence

from adapters.discord.api import Json
from adapters.discord.markup import TEXT_FACES, Dialect, Faces, escape
from adapters.discord.pages import keep_first, write_pages
from core.chat.message import Button, Choice, Menu, Message, Text, clip
from core.chat.text.languages import LOCALES

CONTENT_SIZE = 2000
DESCRIPTION_SIZE = 4096
TITLE_SIZE = 256
ALL_EMBEDS_SIZE = 6000
FELT_GREEN = 0x1F8A5B

_ROW, _BUTTON, _SELECT = 1, 2, 3
_BUTTON_STYLES = {"primary": 1, "plain": 2, "danger": 4}


def render(
    message: Message,
    faces: Faces,
    max_pages: int = 1,
    *,
    commands: Mapping[tuple[str, ...], str] = {},
    names: Mapping[str, str] = {},
) -> list[Json]:
    """Render a message as one payload for each page, up to `max_pages`.

    Every payload sets every field, even if empty, since an edit keeps any field that it omits.
    """
    as_content = is_plain(message)
    blocks, title = message.blocks, clip(escape(message.title), TITLE_SIZE)
    if as_content and message.title:
        blocks = [Text([], heading=message.title), *blocks]
    size = CONTENT_SIZE if as_content else DESCRIPTION_SIZE
    dialect = Dialect(faces, commands, names, LOCALES[message.locale])
    pages = write_pages(blocks, dialect, size)
    if len(pages) > 1:
        dialect = dialect._replace(faces=TEXT_FACES)
        pages = write_pages(blocks, dialect, size)
    if len(pages) > 1 and max_pages == 1 and not as_content:
        # Two embeds hold more than one, and are still one message to edit.
        halves = write_pages(blocks, dialect, (ALL_EMBEDS_SIZE - len(title)) // 2)
        parts = [keep_first(halves, 2)]
    else:
        parts = [[page] for page in keep_first(pages, max_pages)]

    payloads: list[Json] = [
        {
            "content": texts[0] if as_content else "",
            "embeds": []
            if as_content
            else [{"description": t, "color": FELT_GREEN} for t in texts],
            "components": [],
            "attachments": [],
            "allowed_mentions": {"parse": [], "users": list(dict.fromkeys(message.notify))},
        }
        for texts in parts
    ]
    if message.title and not as_content:
        payloads[0]["embeds"][0]["title"] = title
    last = payloads[-1]
    last["components"] = [_render_row(row) for row in message.controls if row]
    if file := message.attachment:
        description = clip(file.description, 1024)
        last["attachments"] = [{"id": "0", "filename": file.name, "description": description}]
        if file.is_picture and not as_content:
            last["embeds"][-1]["image"] = {"url": f"attachment://{file.name}"}
    return payloads


def render_select(control_id: str, choices: Sequence[Choice], chosen: Sequence[str] = ()) -> Json:
    options = [
        {"label": clip(choice.label, 100), "value": choice.value, "default": choice.value in chosen}
        for choice in choices
    ]
    return {"type": _SELECT, "custom_id": control_id, "options": options}


def is_plain(message: Message) -> bool:
    """True if the message is sent as plain content with no embed: a ping, or one untitled line."""
    match message.blocks:
        case [Text(lines=[_], heading="")] if not message.title:
            return True
    return bool(message.notify)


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
