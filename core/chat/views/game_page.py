"""The page of help that explains a game and its moves."""

from core.chat.message import Message, Text
from core.chat.text.catalogue import Phrase
from core.chat.text.game_words import GAME_WORDS
from core.chat.text.locale import Locale
from core.game.moves import Move
from core.game.rules import Rules

GOAL = Phrase(
    "Get closer to 21 than the dealer without going over. Go over and you bust, and lose."
)
SOFT_HANDS = Phrase("A <b>soft</b> hand has an ace as 11, which drops to 1 rather than bust.")
_CARDS = Phrase(
    "Number cards count as shown, J, Q and K count 10, and an ace is 11 or 1, whichever helps."
)


def game_page(rules: Rules, locale: Locale) -> Message:
    words = GAME_WORDS[rules.game]
    moves = [phrase for move, phrase in words.moves.items() if _is_on(move, rules)]
    blocks = [
        Text(locale.lines([GOAL, _CARDS, SOFT_HANDS, *words.basics]), locale.text("The game")),
        Text(locale.lines(moves), locale.text("Moves")),
    ]
    return Message(blocks, locale.text(words.how_to))


def _is_on(move: Move, rules: Rules) -> bool:
    return {
        Move.DOUBLE: rules.double_on != "none",
        Move.RESCUE: rules.double_on != "none",
        Move.SPLIT: rules.max_hands > 1,
        Move.SURRENDER: rules.surrender != "none",
        Move.INSURE: rules.insurance,
    }.get(move, True)
