"""The daily puzzle's command and buttons."""

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.dispatch.sharing import share
from core.chat.message import Usage
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.views.buttons import MOVE_NAMES
from core.chat.views.puzzle import puzzle_message, result_message, review_message
from core.game.refusals import StaleDecision
from core.house.training.answering import Choice
from core.house.training.puzzles import PuzzleProgress

routes = Routes()


@routes.command(
    "puzzle",
    "Find the best move for today's five hands, with no chips at stake",
    Option(
        "move",
        "Only if you prefer typing to the buttons: your answer",
        kind="text",
        choices=list(MOVE_NAMES),
    ),
)
async def puzzle(call: Call) -> None:
    word = call.values.get("move")
    choice = Choice(MOVE_NAMES[word]) if word else None
    progress = await _play(call, choice)
    await call.reply(puzzle_message(progress, call.locale, _why_not_taken(choice, progress)))
    await call.house.puzzles.note_shown(call.request, progress)


@routes.control("puzzle")
async def answer(call: Call, question_id: str, move: str) -> None:
    if move not in MOVE_NAMES:
        raise StaleDecision
    choice = Choice(MOVE_NAMES[move], question_id)
    progress = await _play(call, choice)
    await call.rewrite(puzzle_message(progress, call.locale, _why_not_taken(choice, progress)))
    await call.house.puzzles.note_shown(call.request, progress)


@routes.control("puzzle-review")
async def review(call: Call, puzzle_id: str) -> None:
    await call.reply(review_message(await _finished(call, puzzle_id), call.locale))


@routes.control("share-puzzle", costly=True)
async def share_result(call: Call, puzzle_id: str) -> None:
    progress = await _finished(call, puzzle_id)
    await share(call, result_message(progress.puzzle, progress.attempt, call.public_locale))


async def _play(call: Call, choice: Choice | None = None) -> PuzzleProgress:
    call.may_welcome = False  # The welcome is about chips, and would stand inside a question.
    return await call.house.puzzles.play(call.request, choice)


async def _finished(call: Call, puzzle_id: str) -> PuzzleProgress:
    """Return the caller's progress. Refuse unless that puzzle is today's, and is finished."""
    progress = await _play(call)
    if progress.question or progress.puzzle.id != puzzle_id:
        raise Declined(
            "That button is only for your own result of today. {command} shows today's puzzle.",
            command=Usage("puzzle"),
        )
    return progress


def _why_not_taken(choice: Choice | None, progress: PuzzleProgress) -> Phrase | None:
    if choice is None or progress.is_just_answered:
        return None
    if choice.question_id is None and progress.question:
        return Phrase("That did not count as an answer. Look at this hand first.")
    if choice.question_id and not choice.question_id.startswith(progress.puzzle.id):
        return Phrase("That button was for an earlier puzzle. This is today's.")
    return Phrase("You have answered that already, and the first answer counts.")
