"""Platform-neutral command definitions, from which each adapter builds its own commands."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from core.chat.message import Choice

PLAYERS = "blackjack"
ADMINS = "blackjack-admin"

GROUPS: Mapping[tuple[str, ...], str] = {
    (PLAYERS,): "Play blackjack for play money",
    (PLAYERS, "me"): "Your breaks, your data and your part in the shuffle",
    (PLAYERS, "tournament"): "Enter and play this channel's tournament",
    (ADMINS,): "Run the blackjack house",
    (ADMINS, "chips"): "Correct a wallet, or import, export or reset them all",
    (ADMINS, "tournament"): "Hold a tournament in this channel",
    (ADMINS, "shop"): "Choose the titles that chips can buy",
    (ADMINS, "season"): "Crown a season's champions",
}


@dataclass(frozen=True, slots=True)
class Option:
    """One argument of a command."""

    name: str
    description: str
    required: bool = False
    kind: Literal["word", "duration", "text", "person", "file"] = "word"
    """The type of value. In a command typed as one line, "text" and "file" take the rest of it."""
    choices: Sequence[str] = ()
    suggest: Callable[[Mapping[str, str], str], Sequence[Choice]] | None = None
    """Returns at most 25 completions, given the options typed so far and the person's language."""
    is_named: bool = False
    """True if, in a command typed as one line, the option's name must precede its value.

    Set it on none of a command's options, or on all of them but for a leading text. A named
    "text" takes the rest of the line, so a command with such options is typed with only one.
    """
    is_unit: bool = False
    """True for a named option whose name may also follow its number, as in "30 days"."""


@dataclass(frozen=True, slots=True)
class Command:
    path: tuple[str, ...]
    """The command's words, such as ("blackjack", "me", "break"). Each prefix is in `GROUPS`."""
    description: str
    options: Sequence[Option] = ()
