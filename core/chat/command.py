"""The shape of a command, from which each chat builds its own way to type it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from core.chat.message import Choice

PLAYERS = "blackjack"
ADMINS = "blackjack-admin"
LOCALE = ":locale"
"""Beside what is typed, `Option.suggest` may be given the person's locale under this key."""

GROUPS: Mapping[tuple[str, ...], str] = {
    (PLAYERS,): "Play blackjack for play money",
    (PLAYERS, "me"): "Your breaks, your data and your part in the shuffle",
    (PLAYERS, "tournament"): "Enter and play this channel's tournament",
    (ADMINS,): "Run the blackjack house",
    (ADMINS, "chips"): "Correct a wallet, or import, export or reset them all",
    (ADMINS, "tournament"): "Hold a tournament in this channel",
    (ADMINS, "season"): "Crown a season's champions",
}


@dataclass(frozen=True, slots=True)
class Option:
    name: str
    description: str
    required: bool = False
    kind: Literal["word", "duration", "text", "person", "file"] = "word"
    """Typed as a line, a "text" or a "file" takes all the words that are left."""
    choices: Sequence[str] = ()
    suggest: Callable[[Mapping[str, str]], Sequence[Choice]] | None = None
    """At most 25 completions, from all that is typed so far."""
    is_named: bool = False
    """Typed as a line, its name must come before its value. Give it to all options, or to none."""


@dataclass(frozen=True, slots=True)
class Command:
    path: tuple[str, ...]
    """Such as ("blackjack", "me", "break"). Each shorter path is in `GROUPS`."""
    description: str
    options: Sequence[Option] = ()
