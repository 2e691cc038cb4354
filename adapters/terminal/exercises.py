"""The keys of an exercise: a message of the puzzle, of practice or of the count drill.

An exercise shares its keys with the tables, where the same letter or number would stake chips.
"""

from contextlib import suppress

from adapters.terminal.keys import STAKING_KEYS, Key, find_key
from core.chat.commands import COMMANDS_BY_PATH
from core.chat.commands.player import count_drill, puzzle
from core.chat.dispatch.command_line import checked, parse_line
from core.chat.dispatch.line_options import key
from core.chat.message import Button, Message, Usage
from core.chat.text.count_words import parse_count
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted
from core.chat.text.locale import Locale
from core.chat.views.buttons import MOVE_KEYS, MOVE_NAMES
from core.chat.views.count_drill import ANSWER
from core.chat.views.next_steps import buttons_of

# Practice's other control only starts it, from a message such as a review.
_CONTROLS = {*puzzle.routes.controls, *count_drill.routes.controls, "practice"}


def is_exercise(message: Message) -> bool:
    return any(_control_of(button) in _CONTROLS for button in buttons_of(message))


def lets_bets_pass(exercise: Message) -> bool:
    """True for a puzzle's result, where only a move may be an answer too many."""
    return any(_control_of(button) == "puzzle-review" for button in buttons_of(exercise))


def find_exercise_key(exercise: Message, typed: str, locale: Locale) -> Key | None:
    """Return the exercise's key that was typed, or that a bare move or count stands for.

    Raise `Declined` for any other bare move. Unless `lets_bets_pass`, do so too for a bare amount
    and for a table's key that bets.
    """
    shorthand = _shorthand_options(typed, locale)
    move = MOVE_NAMES.get(shorthand.get("move", ""))
    if found := find_key(exercise, typed) or (move and find_key(exercise, MOVE_KEYS[move])):
        return found
    if counted := _count_key(exercise, typed):
        return counted
    is_staking = shorthand or typed.casefold() in STAKING_KEYS
    if move or (is_staking and not lets_bets_pass(exercise)):
        raise Declined(
            "{typed} is not on offer here. To play at a table, type a whole command, "
            "such as {move} or {bet}.",
            typed=quoted(typed),
            move=Usage("play hit"),
            bet=Usage("bet 50"),
        )
    return None


def _count_key(exercise: Message, typed: str) -> Key | None:
    """Return a key for a typed count that has no button, if the exercise asks for a count."""
    answers = (each for each in buttons_of(exercise) if _control_of(each) == ANSWER)
    if button := next(answers, None):
        with suppress(Declined):
            return Key(typed, typed, f"{button.id.rpartition(':')[0]}:{parse_count(typed)}", {})
    return None


def _control_of(button: Button) -> str:
    return button.id.partition(":")[0]


def _shorthand_options(typed: str, locale: Locale) -> dict[str, str]:
    """Return the options of a `play` or a `bet` that was typed without the command's name."""
    with suppress(Declined):
        command, values = parse_line(typed, COMMANDS_BY_PATH, admin=False, locale=locale)
        name = command.path[1]
        if name in ("play", "bet") and name not in map(key, typed.split()):
            return checked(command, values)
    return {}
