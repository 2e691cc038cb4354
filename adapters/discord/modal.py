"""Renders a form as a Discord modal, and reads the values of a submitted modal."""

from typing import Literal

from adapters.discord.api import Json
from adapters.discord.markup import write_mention
from adapters.discord.rendering import render_select
from core.chat.form import ChoiceField, Field, Form, MentionField, TextField
from core.chat.message import Mention, clip

_TEXT_INPUT, _LABEL = 4, 18
_SHORT, _PARAGRAPH = 1, 2
_PICKERS: dict[Literal["person", "role", "channel"], int] = {"person": 5, "role": 6, "channel": 8}
_KINDS = {picker: kind for kind, picker in _PICKERS.items()}
_MOST_PICKS = 25
_PLAYABLE_CHANNELS = [0, 2, 5, 10, 11, 12, 13, 15]
"""The channel types that a channel picker offers.

They are text, voice, news, threads, stages and forums. Nobody can play in a category.
"""


def render_form(form: Form) -> Json:
    labels = [_render_label(field) for field in form.fields]
    return {"custom_id": form.id, "title": clip(form.title, 45), "components": labels}


def read_form(data: Json) -> dict[str, str]:
    inputs = [label["component"] for label in data["components"]]
    return {each["custom_id"]: _read_input(each) for each in inputs}


def _render_label(field: Field) -> Json:
    label = {"type": _LABEL, "label": clip(field.label, 45), "component": _render_input(field)}
    if field.hint:
        label["description"] = clip(field.hint, 100)
    return label


def _render_input(field: Field) -> Json:
    match field:
        case TextField():
            return {
                "type": _TEXT_INPUT,
                "custom_id": field.name,
                "style": _PARAGRAPH if field.multiline else _SHORT,
                "required": field.required,
            } | ({"value": field.value[:4000]} if field.value else {})
        case ChoiceField():
            select = render_select(field.name, field.choices, field.chosen)
            return select | _up_to(len(field.choices)) if field.multiple else select
        case MentionField():
            kind = "user" if field.kind == "person" else field.kind
            only = {"channel_types": _PLAYABLE_CHANNELS} if field.kind == "channel" else {}
            return {
                "type": _PICKERS[field.kind],
                "custom_id": field.name,
                "default_values": [{"id": each, "type": kind} for each in field.chosen],
                **only,
            } | _up_to(_MOST_PICKS if field.multiple else 1)


def _up_to(count: int) -> Json:
    return {"required": False, "min_values": 0, "max_values": count}


def _read_input(submitted: Json) -> str:
    if submitted["type"] == _TEXT_INPUT:
        return submitted.get("value") or ""
    values = submitted.get("values") or []
    if kind := _KINDS.get(submitted["type"]):
        return " ".join([write_mention(Mention(value, kind)) for value in values])
    return ",".join(values)
