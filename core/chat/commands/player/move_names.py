"""A move as it is typed, at any table."""

from collections.abc import Awaitable, Callable

from core.chat.dispatch.call import Call
from core.chat.message import Usage
from core.chat.table.buttons import MOVE_NAMES
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted
from core.game.games import game_of
from core.game.moves import Move
from core.game.rules import Rules
from core.house.tables.snapshot import Snapshot


def move_named(word: str, rules: Rules) -> Move:
    """Where it is no move, "buy" may well be meant for chips, and must not double a bet."""
    move = MOVE_NAMES[word]
    if word not in (move, game_of(rules).word_for(move)):
        raise Declined(
            "This game has no move {typed}. {command} lists its moves.",
            typed=quoted(word),
            command=Usage("help"),
        )
    return move


async def move_named_at(
    call: Call, word: str, look: Callable[[], Awaitable[Snapshot | None]]
) -> Move:
    """Only a game's own word is worth a look at the table."""
    if word == (move := MOVE_NAMES[word]):
        return move
    table = await look()
    return move_named(word, table.rules_in_play if table else await call.rules())
