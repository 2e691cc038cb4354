"""Prompts for a form field by field. The chat checks the answers, as it does on any platform."""

from contextlib import suppress

from adapters.terminal.keyboard import LONGEST_LINE, Keyboard
from adapters.terminal.screen import Screen
from core.chat.form import ChoiceField, Field, Form, MentionField, TextField
from core.chat.message import Message, Note, Usage
from core.chat.text.catalogue import Fact, Listed, Phrase
from core.chat.text.locale import Locale

QUIT = ("quit", "exit", "q")
_CANCEL = "cancel"


async def fill_in(
    form: Form, keyboard: Keyboard, screen: Screen, locale: Locale
) -> dict[str, str] | None:
    """Prompt for each field, and return the answers by field name, or None if cancelled.

    Raise `EOFError` if the player quits.
    """
    screen.show(
        locale.say(
            "<b>{title}</b>. Enter keeps a [value]; {command} backs out.",
            title=form.title,
            command=Usage(_CANCEL),
        )
    )
    values = {}
    for field in form.fields:
        screen.show(Message([Note([locale.line(_hint(field))])]))
        shown = shown_in(field)
        typed = await keyboard.read(f"{field.label} [{shown}]: " if shown else f"{field.label}: ")
        if typed.casefold() in QUIT:
            raise EOFError
        if typed.casefold() == _CANCEL:
            screen.show(locale.say("Cancelled."))
            return None
        if typed and isinstance(field, TextField) and field.multiline:
            typed = await _read_more_lines(typed, keyboard)
        values[field.name] = typed or shown
    return values


def shown_in(field: Field) -> str:
    """Return a field's current value as text, which is its answer if nothing is typed."""
    match field:
        case TextField():
            return field.value
        case ChoiceField():
            return ",".join(field.chosen)
        case MentionField():
            return " ".join(("#" if field.kind == "channel" else "@") + id_ for id_ in field.chosen)


def _hint(field: Field) -> Fact:
    match field:
        case TextField(multiline=True):
            return Phrase("{hint} End with an empty line.", hint=field.hint)
        case TextField():
            return [field.hint]
        case ChoiceField(multiple=True):
            values = Listed([choice.value for choice in field.choices], "and")
            allowed: Fact = Phrase("any of {values}, or none", values=values)
        case ChoiceField():
            allowed = Listed([choice.label for choice in field.choices], "or")
        case MentionField():
            example = "#lobby" if field.kind == "channel" else "@p2"
            allowed = Phrase("such as {example}, or none", example=example)
    return [field.hint, " (", allowed, ")"]


async def _read_more_lines(text: str, keyboard: Keyboard) -> str:
    with suppress(EOFError):  # The input's end is the text's end too.
        while line := await keyboard.read("... "):
            text = f"{text}\n{line}"[:LONGEST_LINE]
    return text
