"""The daily puzzle's command and buttons."""

from collections.abc import Awaitable, Callable

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.dispatch.sharing import share
from core.chat.dispatch.typed_moves import move_named
from core.chat.message import Message, Usage
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.text.refusal_words import not_a_move
from core.chat.text.typed_text import plain
from core.chat.views.buttons import decode_move
from core.chat.views.game_page import game_page
from core.chat.views.puzzle import puzzle_message, result_message, review_message
from core.house.training.answering import Choice
from core.house.training.puzzles import PuzzleProgress

routes = Routes()


@routes.command(
    "puzzle",
    "Find the best move for today's five hands, with no chips at stake",
    Option(
        "move", "Only if you prefer typing to the buttons: a move, review or share", kind="text"
    ),
)
async def puzzle(call: Call) -> None:
    typed = call.values.get("move", "")
    choice = Choice(move) if (move := move_named(typed, call.locale)) else None
    progress = await _play(call, choice)
    if typed and not choice:
        await _serve_word(call, progress, typed)
    else:
        await _show(call, call.reply, progress, _why_not_taken(choice, progress))


@routes.control("puzzle")
async def answer(call: Call, question_id: str, move: str) -> None:
    choice = Choice(decode_move(move), question_id)
    progress = await _play(call, choice)
    await _show(call, call.rewrite, progress, _why_not_taken(choice, progress))


@routes.control("puzzle-help")
async def explain_moves(call: Call) -> None:
    await call.reply(game_page((await _play(call)).puzzle.rules, call.locale))


@routes.control("puzzle-review")
async def review(call: Call, puzzle_id: str) -> None:
    await call.reply(review_message(await _finished(call, puzzle_id), call.locale))


@routes.control("share-puzzle", costly=True)
async def share_result(call: Call, puzzle_id: str) -> None:
    await _share(call, await _finished(call, puzzle_id))


async def _serve_word(call: Call, progress: PuzzleProgress, typed: str) -> None:
    """Serve a typed word that is no move: `review`, `share` or a slip."""
    word, question = plain(typed).rstrip(".!"), progress.question
    if question and word in ("review", "share"):
        await _show(call, call.reply, progress, Phrase("Finish today's hands first."))
    elif question:
        slip = not_a_move(typed, question.moves, progress.puzzle.rules.game)
        await _show(call, call.reply, progress, slip)
    elif word == "review":
        await call.reply(review_message(progress, call.locale))
    elif word == "share":
        await _share(call, progress)
        await call.say("Your result is posted in this channel.")
    else:
        await _show(call, call.reply, progress, Phrase("You have answered all of today's hands."))


async def _show(
    call: Call,
    send: Callable[[Message], Awaitable[None]],
    progress: PuzzleProgress,
    notice: Phrase | None,
) -> None:
    await send(puzzle_message(progress, call.locale, notice))
    await call.house.puzzles.note_shown(call.request, progress)


async def _share(call: Call, progress: PuzzleProgress) -> None:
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
