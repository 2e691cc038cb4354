"""The daily puzzle as its player sees it, and the result that they may share."""

from collections.abc import Sequence
from dataclasses import replace

from core.chat.message import Block, Button, Line, Message, Moment, Note, Text, Tone, Usage
from core.chat.text.catalogue import Fact, Listed, Phrase, Plural, Term
from core.chat.text.game_words import GAME_WORDS
from core.chat.text.locale import Locale
from core.chat.text.screen_reader import sentences
from core.chat.views.buttons import move_buttons, share_button
from core.chat.views.next_steps import command_button
from core.chat.views.question import MARKS, question_blocks, verdict_blocks
from core.chat.views.recap import recap_notice
from core.game.games import game_of
from core.game.moves import Move, Situation
from core.house.model.puzzle import Puzzle, PuzzleTry
from core.house.training.puzzles import PuzzleProgress

_TITLE = Phrase("Daily puzzle")
_SPOKEN_MARKS = {True: Term("an answer", "right"), False: Term("an answer", "missed")}


def puzzle_message(
    progress: PuzzleProgress, locale: Locale, notice: Phrase | None = None
) -> Message:
    """Return the next question or the result, below any notice and the last verdict.

    The last verdict is repeated when a person comes back, since it may never have reached them.
    """
    blocks: list[Block] = [Text([locale.line(notice)])] if notice else []
    for answered, move in _answers(progress)[-1:]:
        blocks += verdict_blocks(progress.solution, answered, move, locale)
    if question := progress.question:
        return _question_message(progress, question, blocks, locale)
    puzzle = progress.puzzle
    next_one = Phrase("The next puzzle comes {when}.", when=Moment(puzzle.ends_at, "countdown"))
    buttons = [
        share_button(f"puzzle:{puzzle.id}", locale),
        Button(f"puzzle-review:{puzzle.id}", locale.text(Term("button", "Review")), key="v"),
        replace(command_button(("practice",), locale), key="t"),
    ]
    is_perfect = progress.attempt.score == len(puzzle.questions)
    cheer = [Phrase("A perfect score. Well played!")] if is_perfect else []
    below = [*cheer, next_one, *recap_notice(progress.admitted.config.settings)]
    result = result_message(puzzle, progress.attempt, locale, blocks, below)
    return replace(result, controls=[buttons])


def result_message(
    puzzle: Puzzle,
    attempt: PuzzleTry,
    locale: Locale,
    above: Sequence[Block] = (),
    below: Sequence[Fact] = (),
) -> Message:
    """Return a finished try's marks, score and streak, which give away no card and no move."""
    title, rights = _title(puzzle, locale), [answer.is_right for answer in attempt.answers]
    score = Phrase("<b>Score: {score} of {most}</b>", score=attempt.score, most=len(rights))
    streak = Plural("Streak: {n} day", "Streak: {n} days", attempt.streak)

    def blocks_with(marks: Fact) -> list[Block]:
        return [*above, Text(locale.lines([marks, [score, " · ", streak], *below]))]

    def summarize() -> Line:
        spoken = blocks_with(Listed([_SPOKEN_MARKS[is_right] for is_right in rights]))
        said = sentences([Text([], title), *spoken], locale)
        return [span for sentence in said for span in (" ", *sentence)][1:]

    tone: Tone = "big win" if all(rights) else "over"
    marks = " ".join(MARKS[is_right] for is_right in rights)
    return Message(blocks_with(marks), title, summarize, tone=tone)


def review_message(progress: PuzzleProgress, locale: Locale) -> Message:
    """Return the verdict on each answer of a finished try."""
    blocks: list[Block] = []
    for number, (question, move) in enumerate(_answers(progress), start=1):
        heading = locale.text("Hand {number}", number=number)
        blocks += verdict_blocks(progress.solution, question, move, locale, heading)
    share = share_button(f"puzzle:{progress.puzzle.id}", locale)
    return Message(blocks, _title(progress.puzzle, locale), controls=[[share]])


def _question_message(
    progress: PuzzleProgress, question: Situation, above: Sequence[Block], locale: Locale
) -> Message:
    puzzle, answered = progress.puzzle, len(progress.attempt.answers)
    heading = Phrase(
        "Hand {number} of {hands}: what is the best move?",
        number=answered + 1,
        hands=len(puzzle.questions),
    )
    blocks = [*above, *question_blocks(question, puzzle.rules, locale, heading)]
    buttons = move_buttons(f"puzzle:{progress.question_id}", question.moves, puzzle.rules, locale)
    if not answered:
        buttons.append([Button("puzzle-help", locale.text("How to play"), key="?")])
        example = Usage(f"puzzle {game_of(puzzle.rules).word_for(question.moves[0])}")
        opening = Phrase(
            "Everyone here gets the same hands today, and one try at each. No chips are at stake."
        )
        typing = Phrase("You can also type your answer, as in {command}.", command=example)
        recap = recap_notice(progress.admitted.config.settings)
        blocks.insert(len(above), Text(locale.lines([opening, *recap])))
        blocks.append(Note([locale.line(typing)]))
    return Message(blocks, _title(puzzle, locale), controls=buttons, tone="playing")


def _answers(progress: PuzzleProgress) -> list[tuple[Situation, Move]]:
    """Return each question that has been answered, with the move that was chosen."""
    moves = [answer.move for answer in progress.attempt.answers]
    return list(zip(progress.puzzle.questions, moves, strict=False))


def _title(puzzle: Puzzle, locale: Locale) -> str:
    game = puzzle.rules.game
    variant = [] if game == "classic" else [GAME_WORDS[game].name, " · "]
    return locale.text([_TITLE, " · ", variant, locale.day(puzzle.date)])
