"""The names of the titles that people earn, and how each is earned."""

from collections.abc import Mapping
from typing import NamedTuple

from core.chat.message import Usage
from core.chat.text.catalogue import Phrase, Several, Term
from core.house.model import earned
from core.house.model.earned import EarnedTitle


class EarnedWords(NamedTuple):
    name: Phrase
    feat: Phrase
    """What earns the title. It has no tense, so that it suits both the list and the news."""


EARNED: Mapping[str, EarnedWords] = {
    EarnedTitle.BEST_MOVES: EarnedWords(
        Term("title", "By the Book"),
        Several("{n} best moves in a row at the tables, without a hint.", earned.BEST_MOVES_RUN),
    ),
    EarnedTitle.PERFECT_PUZZLE: EarnedWords(
        Term("title", "Sharp Mind"),
        Phrase("Every answer right in a day's {command}.", command=Usage("puzzle")),
    ),
    EarnedTitle.PUZZLE_WEEK: EarnedWords(
        Term("title", "Clockwork"),
        Several("The puzzle finished on {n} days in a row.", earned.PUZZLE_STREAK_DAYS),
    ),
    EarnedTitle.PRACTICE_RUN: EarnedWords(
        Term("title", "Top of the Class"),
        Several(
            "{n} right answers in a row in {command}.",
            earned.PRACTICE_RUN,
            command=Usage("practice"),
        ),
    ),
    EarnedTitle.CLEAN_COUNT: EarnedWords(
        Term("title", "Eagle Eye"),
        Phrase("A shoe counted without a slip in {command}.", command=Usage("practice count")),
    ),
    EarnedTitle.FOUR_HANDS: EarnedWords(
        Term("title", "Hydra"),
        Phrase("Four split hands won in one round, with only the best moves."),
    ),
    EarnedTitle.TWO_DOUBLES: EarnedWords(
        Term("title", "Double Strike"),
        Phrase("Two split hands doubled and won in one round, with only the best moves."),
    ),
    EarnedTitle.LONG_21: EarnedWords(
        Term("title", "Tightrope Walker"),
        Phrase("A 21 of six or more cards, with only the best moves."),
    ),
    EarnedTitle.THREE_SEVENS: EarnedWords(
        Term("title", "Triple Seven"),
        Phrase("A 21 of three sevens, with only the best moves."),
    ),
    EarnedTitle.COMPANY: EarnedWords(
        Term("title", "Good Company"),
        Several("A round among {n} or more people, not counting bots.", earned.COMPANY_PEOPLE),
    ),
    EarnedTitle.FINALIST: EarnedWords(
        Term("title", "Finalist"),
        Phrase("A tournament's final played."),
    ),
    EarnedTitle.TOURNAMENT_WIN: EarnedWords(
        Term("title", "Gold Cup"),
        Several("A tournament won among {n} or more people who played.", earned.CONTESTED_PLAYERS),
    ),
}
"""The words for each earned title, by id. No admin's title can have one of these names."""
