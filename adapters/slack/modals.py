"""Renders forms as Slack modals, and reads their submitted values as strings."""

from collections.abc import Iterator

from adapters.slack.blocks import option
from adapters.slack.markup import Json, label, plain_text
from core.chat.form import ChoiceField, Field, Form, MentionField, TextField, Upload
from core.chat.message import clip

LONGEST_INPUT = 3000
LONGEST_TITLE = 24
"""In characters: as many bytes would hold only twelve Russian letters."""


def modal(form: Form, metadata: str, *, takes_files: bool = False) -> Json:
    """Render a form as a modal view, with file upload fields only if `takes_files`.

    Slack refuses such a field unless the app has the scope files:read.
    """
    return {
        "type": "modal",
        "callback_id": form.id,
        "private_metadata": metadata,
        "title": plain_text(clip(form.title, LONGEST_TITLE)),
        "submit": plain_text(clip(form.submit, LONGEST_TITLE)),
        "blocks": [block for field in form.fields for block in _inputs(field, takes_files)],
    }


def submitted(view: Json) -> dict[str, str]:
    return {name: _answer(state["value"]) for name, state in view["state"]["values"].items()}


def uploaded(view: Json) -> dict[str, str]:
    """Return the download URL of each file in a submitted form, by the file's id."""
    states = [state["value"] for state in view["state"]["values"].values()]
    files = [file for state in states for file in state.get("files") or ()]
    return {file["id"]: file.get("url_private_download", "") for file in files}


def _inputs(field: Field, takes_files: bool) -> Iterator[Json]:
    if takes_files and isinstance(field, TextField) and field.or_upload:
        yield _input(field) | {"optional": True}
        yield _input(field.or_upload)
    else:
        yield _input(field)


def _input(field: Field | Upload) -> Json:
    match field:
        case Upload():
            element, optional = {"type": "file_input", "max_files": 1}, True
        case TextField():
            element, optional = _text_box(field), not field.required
        case ChoiceField():
            element, optional = _select(field), field.multiple
        case MentionField():
            element, optional = _picker(field), True
    block = {
        "type": "input",
        "block_id": field.name,
        "label": label(field.label, 2000),
        "optional": optional,
        # Slack refuses an initial value that is empty.
        "element": {"action_id": "value"} | {key: v for key, v in element.items() if v},
    }
    return block | {"hint": label(field.hint, 2000)} if field.hint else block


def _text_box(field: TextField) -> Json:
    return {
        "type": "plain_text_input",
        "multiline": field.multiline,
        "max_length": LONGEST_INPUT,
        "initial_value": field.value[:LONGEST_INPUT],
    }


def _select(field: ChoiceField) -> Json:
    options = [option(choice) for choice in field.choices]
    chosen = [each for each in options if each["value"] in field.chosen]
    if field.multiple:
        return {"type": "multi_static_select", "options": options, "initial_options": chosen}
    return {"type": "static_select", "options": options, "initial_option": next(iter(chosen), None)}


def _picker(field: MentionField) -> Json:
    if field.kind == "channel":
        return {
            "type": "multi_conversations_select",
            "filter": {"include": ["public", "private"]},
            "initial_conversations": list(field.chosen),
            "max_selected_items": None if field.multiple else 1,
        }
    return {"type": "multi_users_select", "initial_users": list(field.chosen)}


def _answer(state: Json) -> str:
    match state:
        case {"value": str(text)} | {"selected_option": {"value": str(text)}}:
            return text
        case {"selected_options": list(options)}:
            return ",".join(each["value"] for each in options)
        case {"files": [{"id": str(file_id)}]}:
            return file_id
        case {"selected_users": list(people)}:
            return " ".join(f"<@{person}>" for person in people)
        case {"selected_conversations": list(channels)}:
            return " ".join(f"<#{channel}>" for channel in channels)
    return ""
