"""The message of practice: the verdict on the last hand, the run, and the next hand."""

from core.chat.message import Block, Message, Note, Text
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.locale import Locale
from core.chat.views.buttons import move_buttons
from core.chat.views.next_steps import command_button
from core.chat.views.question import question_blocks, verdict_blocks
from core.game.moves import Situation
from core.house.training.practice import Answered, Turn
from core.odds.solver import Solution

_INTRODUCTION = Phrase(
    "Pick the best move. No chips are at stake, and the hands grow harder as your run goes on."
)
_ENDED_RUN = 3
"""The shortest run whose end is worth a mention."""


def practice_message(turn: Turn, lead: list[Block], locale: Locale) -> Message:
    """Return the message for a turn. The blocks of `lead`, such as a verdict, come first."""
    question, situation = turn.question, turn.question.situation
    if not (lead or turn.practice.answers or question.lesson.is_chosen):
        lead = [Text([locale.line(_INTRODUCTION)])]
    blocks = [
        *lead,
        Text([locale.line(_run_words(turn))]),
        *question_blocks(situation, question.rules, locale, _heading(situation)),
    ]
    moves = move_buttons(f"practice:{question.id}", situation.moves, question.rules, locale)
    count = command_button(("practice", "count"), locale)
    return Message(blocks, locale.text("Practice"), controls=[*moves, [count]])


def answer_blocks(answered: Answered, solution: Solution, locale: Locale) -> list[Block]:
    """Return the verdict, and only then why the hand was asked, since that would be a hint."""
    question = answered.question
    blocks = verdict_blocks(solution, question.situation, answered.move, locale)
    if question.lesson.misses:
        blocks.append(Note([locale.line("You had missed that hand before.")]))
    elif question.lesson.habit:
        blocks.append(Note([locale.line("That kind of hand has cost you chips at the tables.")]))
    return blocks


def _heading(situation: Situation) -> Phrase:
    if situation.is_offer:
        return Phrase("You get an offer before your turn. What is the best move?")
    if situation.doubled:
        return Phrase("You have doubled this hand. What is the best move now?")
    return Phrase("What is the best move?")


def _run_words(turn: Turn) -> Fact:
    practice, answered = turn.practice, turn.answered
    if answered and not practice.run and answered.run_before >= _ENDED_RUN:
        words = Phrase(
            "Your run ended at <b>{run}</b> · your best: {best}", run=answered.run_before
        )
    else:
        words = Phrase("Right in a row: <b>{run}</b> · your best: {best}", run=practice.run)
    words = words.given(best=practice.best_run)
    if turn.question.lesson.is_chosen:
        return [words, " · ", Phrase("The hand below is one that you chose, so it does not count.")]
    return words
