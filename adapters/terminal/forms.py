"""A form, asked field by field. The chat checks the answers, as it does on any platform."""

from contextlib import suppress

from adapters.terminal.keyboard import LONGEST_LINE, Keyboard
from adapters.terminal.screen import Screen
from core.chat.form import ChoiceField, Field, Form, MentionField, TextField
from core.chat.message import Bold, Message, Note, Usage, say
from core.chat.text.phrases import listed

QUIT = ("quit", "exit", "q")
_CANCEL = "cancel"


async def fill_in(form: Form, keyboard: Keyboard, screen: Screen) -> dict[str, str] | None:
    """None if it was cancelled."""
    screen.show(say(Bold(form.title), ". Enter keeps a [value]; ", Usage(_CANCEL), " backs out."))
    values = {}
    for field in form.fields:
        screen.show(Message([Note([[_hint(field)]])]))
        shown = shown_in(field)
        typed = await keyboard.read(f"{field.label} [{shown}]: " if shown else f"{field.label}: ")
        if typed.casefold() in QUIT:
            raise EOFError
        if typed.casefold() == _CANCEL:
            screen.show(say("Cancelled."))
            return None
        if typed and isinstance(field, TextField) and field.multiline:
            typed = await _read_on(typed, keyboard)
        values[field.name] = typed or shown
    return values


def shown_in(field: Field) -> str:
    match field:
        case TextField():
            return field.value
        case ChoiceField():
            return ",".join(field.chosen)
        case MentionField():
            return " ".join(("#" if field.kind == "channel" else "@") + id_ for id_ in field.chosen)


def _hint(field: Field) -> str:
    match field:
        case TextField():
            return f"{field.hint} End with an empty line." if field.multiline else field.hint
        case ChoiceField(multiple=True):
            values = listed([choice.value for choice in field.choices], "and")
            return f"{field.hint} (any of {values}, or none)"
        case ChoiceField():
            return f"{field.hint} ({listed(choice.value for choice in field.choices)})"
    return f"{field.hint} (such as {'#lobby' if field.kind == 'channel' else '@p2'}, or none)"


async def _read_on(text: str, keyboard: Keyboard) -> str:
    with suppress(EOFError):  # The input's end is the text's end too.
        while line := await keyboard.read("... "):
            text = f"{text}\n{line}"[:LONGEST_LINE]
    return text
