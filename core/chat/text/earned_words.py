"""The names of the titles that people earn, and how each is earned."""

from collections.abc import Mapping
from typing import NamedTuple

from core.chat.message import Usage
from core.chat.text.catalogue import Phrase, Several, Term
from core.house.model import earned
from core.house.model.champions import FEWEST_FOR_PRIZES
from core.house.model.earned import EarnedTitle


class EarnedWords(NamedTuple):
    name: Phrase
    feat: Phrase
    """What to do to earn the title, as an imperative sentence."""


EARNED: Mapping[str, EarnedWords] = {
    EarnedTitle.BEST_MOVES: EarnedWords(
        Term("title", "By the Book"),
        Several(
            "Make {n} best moves in a row at the tables, without a hint.", earned.BEST_MOVES_RUN
        ),
    ),
    EarnedTitle.PERFECT_PUZZLE: EarnedWords(
        Term("title", "Sharp Mind"),
        Phrase("Get every answer right in {command}.", command=Usage("puzzle")),
    ),
    EarnedTitle.PUZZLE_WEEK: EarnedWords(
        Term("title", "Clockwork"),
        Several("Finish the puzzle {n} days in a row.", earned.PUZZLE_STREAK_DAYS),
    ),
    EarnedTitle.PRACTICE_RUN: EarnedWords(
        Term("title", "Top of the Class"),
        Several(
            "Get {n} answers right in a row in {command}.",
            earned.PRACTICE_RUN,
            command=Usage("practice"),
        ),
    ),
    EarnedTitle.CLEAN_COUNT: EarnedWords(
        Term("title", "Eagle Eye"),
        Phrase("Count a shoe without a slip in {command}.", command=Usage("practice count")),
    ),
    EarnedTitle.FOUR_HANDS: EarnedWords(
        Term("title", "Hydra"),
        Phrase("Win four split hands in one round of perfect play."),
    ),
    EarnedTitle.TWO_DOUBLES: EarnedWords(
        Term("title", "Double Strike"),
        Phrase("Double and win two split hands in one round of perfect play."),
    ),
    EarnedTitle.LONG_21: EarnedWords(
        Term("title", "Tightrope Walker"),
        Phrase("Reach 21 with six or more cards and perfect play."),
    ),
    EarnedTitle.THREE_SEVENS: EarnedWords(
        Term("title", "Triple Seven"),
        Phrase("Reach 21 with three sevens and perfect play."),
    ),
    EarnedTitle.COMPANY: EarnedWords(
        Term("title", "Good Company"),
        Several(
            "Play a round at a table of {n} or more people. Bots do not count.",
            earned.COMPANY_PEOPLE,
        ),
    ),
    EarnedTitle.FINALIST: EarnedWords(
        Term("title", "Finalist"),
        Phrase("Play in a tournament's final."),
    ),
    EarnedTitle.TOURNAMENT_WIN: EarnedWords(
        Term("title", "Gold Cup"),
        Several("Win a tournament in which {n} or more people play.", FEWEST_FOR_PRIZES),
    ),
}
"""The words for each earned title, by id. No admin's title can have one of these names."""
