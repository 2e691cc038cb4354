"""The buttons that take the next step which an answer names."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.chat.message import Button, Menu, Message, Text, Usage
from core.chat.text.catalogue import Phrase
from core.chat.text.locale import Locale
from core.chat.views.buttons import join_button, solo_button
from core.house.model.config import Config
from core.house.model.place import Place

TYPED = "type"
"""The name of a button whose id goes on with a command, which a press serves as if it was typed."""

_MOST_ROWS = 5
_PLAY = Phrase("Play")
_LABELS: Mapping[tuple[str, ...], Phrase] = {
    ("table",): Phrase("Show the table"),
    ("help",): Phrase("How to play"),
    ("shop",): Phrase("Shop"),
    ("puzzle",): Phrase("Puzzle"),
    ("practice",): Phrase("Practice"),
    ("practice", "count"): Phrase("Practise counting"),
    ("bots", "add", "basic"): Phrase("Add a bot"),
    ("leaderboard", "champions"): Phrase("Past winners"),
    ("tournament", "standings"): Phrase("Standings"),
    ("admin", "help"): Phrase("Admins' commands"),
    ("admin", "rules"): Phrase("House rules"),
}
"""The commands that get a button when an answer names them. None may stake chips."""


def with_next_steps(message: Message, locale: Locale) -> Message:
    """Return the message with a button for each command that it names, unless it has controls."""
    if message.controls:
        return message
    lines = (line for block in message.blocks if isinstance(block, Text) for line in block.lines)
    named = [
        span for line in lines for span in line if isinstance(span, Usage) and span.is_for_here
    ]
    if any(usage.is_brief for usage in named):  # A list of commands names no next step.
        return message
    buttons = {button.id: button for usage in named if (button := _button_for(usage, locale))}
    return with_buttons(message, list(buttons.values()))


def with_buttons(message: Message, buttons: Sequence[Button]) -> Message:
    """Return the message with one more row of buttons, if there are any and it has the room."""
    if not buttons or len(message.controls) >= _MOST_ROWS:
        return message
    return replace(message, controls=[*message.controls, buttons])


def buttons_of(message: Message) -> list[Button]:
    return [button for row in message.controls if not isinstance(row, Menu) for button in row]


def play_button(
    config: Config, place: Place, locale: Locale, *, is_seated: bool = False
) -> Button | None:
    """Return the button for the quickest way to a hand, or None where play is not allowed."""
    if not config.access.allows(place):
        return None
    button = solo_button(locale) if config.settings.solo and not is_seated else join_button(locale)
    return replace(button, label=locale.text(_PLAY), style="primary")


def command_button(words: tuple[str, ...], locale: Locale) -> Button:
    return Button(f"{TYPED}:{' '.join(words)}", locale.text(_LABELS[words]))


def _button_for(usage: Usage, locale: Locale) -> Button | None:
    words = ("admin", *usage.text.split()) if usage.admin else tuple(usage.text.split())
    if words in _LABELS:
        return command_button(words, locale)
    match words:
        case ("join", *_):  # The button leaves any amount to the player.
            return join_button(locale)
        case ("solo", *_):
            return solo_button(locale)
    return None
