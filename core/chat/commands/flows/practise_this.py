"""The buttons that start practice with one of a person's own mistakes."""

from collections.abc import Sequence
from typing import NamedTuple

from core.chat.dispatch.call import Call
from core.chat.message import Button
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.game_words import GAME_WORDS
from core.chat.text.stored_words import hand_words
from core.chat.text.terms import OFFERS, NamesById
from core.game.moves import Move
from core.house.coaching.habits import Habit

PRACTISE = "practise"
"""The name of a button whose id goes on with a `Mistake`'s habit and hand."""
_MOST_BUTTONS = 5
GAME_NAMES = NamesById({game: words.name for game, words in GAME_WORDS.items()})
"""The name of a habit's game, by its stored id."""


class Mistake(NamedTuple):
    habit: Habit
    hand: str = ""
    """The ranks of the player's cards, for a mistake that was made once."""


async def practise_buttons(call: Call, mistakes: Sequence[Mistake]) -> list[Button]:
    """Return a button for each of a message's mistakes that the caller can practise here.

    If the message has several mistakes, each button names its own, and its game if those differ.
    """
    buttons: dict[str, Button] = {}
    has_several_games = len({habit.game for habit, _ in mistakes}) > 1
    for habit, hand in mistakes:
        game: Fact = [GAME_NAMES[habit.game], " · "] if has_several_games else []
        named = Phrase("Practise: {decision}", decision=[game, _decision_words(habit)])
        label = call.locale.text(named if len(mistakes) > 1 else Phrase("Practise this"))
        if label not in buttons and await call.house.practices.can_choose(call.request, habit):
            buttons[label] = Button(f"{PRACTISE}:{habit.key}:{hand}", label)
    return list(buttons.values())[:_MOST_BUTTONS]


def _decision_words(habit: Habit) -> Fact:
    for offer in Move.INSURE, Move.EVEN_MONEY:
        if habit.move == offer:
            return OFFERS[offer]
    hand = hand_words(habit.hand)
    if not habit.upcard:
        return hand
    return Phrase("{hand} against {upcard}", hand=hand, upcard=hand_words(habit.upcard))
