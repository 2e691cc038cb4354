"""The message of practice: the verdict on the last hand, the run, and the next hand."""

from core.chat.message import Block, Message, Note, Text
from core.chat.text.catalogue import Phrase
from core.chat.text.locale import Locale
from core.chat.views.buttons import move_buttons
from core.chat.views.next_steps import command_button
from core.chat.views.question import question_blocks, verdict_blocks
from core.game.games import game_of
from core.game.moves import Situation
from core.house.training.practice import Answered, PracticeProgress

_INTRODUCTION = Phrase(
    "Pick the best move. No chips are at stake, and the hands grow harder as your run goes on."
)
_ON_RETRY = {  # By whether the answer was right.
    True: Phrase("This time you got it."),
    False: Phrase("You had missed that hand before."),
}
_ON_HABIT = {
    True: Phrase("Play it that way at the tables too, and you will save chips."),
    False: Phrase("That kind of hand has cost you chips at the tables."),
}
_ENDED_RUN = 3
"""The shortest run whose end is worth a mention."""


def practice_message(progress: PracticeProgress, lead: list[Block], locale: Locale) -> Message:
    """Return the pending question. The blocks of `lead`, such as a verdict, come first."""
    question, situation = progress.question, progress.question.situation
    controls = move_buttons(f"practice:{question.id}", situation.moves, question.rules, locale)
    if not (lead or question.lesson.is_chosen):  # The person has just come to practice.
        if not progress.practice.answers:
            lead = [Text([locale.line(_INTRODUCTION)])]
        if game_of(question.rules).is_counted:
            controls.append([command_button(("practice", "count"), locale)])
    run = [Text([locale.line(words)])] if (words := _run_words(progress)) else []
    blocks = [*lead, *run, *question_blocks(situation, question.rules, locale, _heading(situation))]
    return Message(blocks, locale.text("Practice"), controls=controls)


def answer_blocks(answered: Answered, locale: Locale) -> list[Block]:
    """Return the verdict, and only then why the hand was asked, since that would be a hint."""
    question, move, solution, _ = answered
    blocks = verdict_blocks(solution, question.situation, move, locale)
    is_right = move is solution.best(question.situation)
    if question.lesson.misses:
        blocks.append(Note([locale.line(_ON_RETRY[is_right])]))
    elif question.lesson.habit:
        blocks.append(Note([locale.line(_ON_HABIT[is_right])]))
    return blocks


def _heading(situation: Situation) -> Phrase:
    if situation.is_offer:
        return Phrase("You get an offer before your turn. What is the best move?")
    if situation.doubled:
        return Phrase("You have doubled this hand. What is the best move now?")
    return Phrase("What is the best move?")


def _run_words(progress: PracticeProgress) -> Phrase | None:
    practice, answered = progress.practice, progress.answered
    if progress.question.lesson.is_chosen:
        return Phrase("An extra hand, outside your run.")
    if not practice.best_run:
        return None
    if answered and not practice.run and answered.run_before >= _ENDED_RUN:
        words = Phrase(
            "Your run ended at <b>{run}</b> · your best: {best}", run=answered.run_before
        )
    else:
        words = Phrase("Right in a row: <b>{run}</b> · your best: {best}", run=practice.run)
    return words.given(best=practice.best_run)
