"""The command `practice`, and the buttons of its decisions."""

from collections.abc import Awaitable, Callable

from core.chat.command import Option
from core.chat.commands.flows.practise_this import PRACTISE
from core.chat.commands.player.count_drill import serve_count
from core.chat.dispatch.call import Call
from core.chat.dispatch.line_options import choice_named
from core.chat.dispatch.routes import Routes
from core.chat.dispatch.typed_moves import move_named
from core.chat.message import Block, Message, Text, Usage
from core.chat.text.catalogue import Phrase
from core.chat.text.refusal_words import explain, not_a_move
from core.chat.text.typed_text import plain
from core.chat.views.buttons import decode_move
from core.chat.views.practice import answer_blocks, practice_message
from core.game.games import GAMES
from core.game.moves import Move
from core.game.refusals import IllegalMove
from core.house.coaching.habits import Habit
from core.house.model.practice import Question
from core.house.training.answering import Choice
from core.house.training.practice import PracticeProgress

routes = Routes()

_GAME = Option("game", "", choices=list(GAMES))
_STOP_WORDS = ("stop", "quit", "exit", "end", "leave")


@routes.command(
    "practice",
    "Practise the best move or counting cards, with no chips at stake",
    Option("skill", "What to practise: moves by default, or the count", choices=("moves", "count")),
    Option("answer", "Only if you prefer typing to the buttons: a move or a count", kind="text"),
)
async def practice(call: Call) -> None:
    skill, typed = call.values.get("skill"), plain(call.values.get("answer", ""))
    # On Discord, the answer may be filled in without the skill.
    if skill == "count" or (not skill and typed.lstrip("+-").isdecimal()):
        await serve_count(call, typed)
    elif not skill and typed == "count":
        await serve_count(call, "")
    elif typed:
        await _answer_by_word(call, typed)
    else:
        await _show(call, call.reply, await call.house.practices.ask(call.request))


@routes.control("practice")
async def answer(call: Call, question_id: str, move: str) -> None:
    progress = await call.house.practices.answer(
        call.request, Choice(decode_move(move), question_id)
    )
    stale = Phrase("That button was for another hand. This is the one to answer.")
    await _show(call, call.rewrite, progress, None if progress.answered else stale)


@routes.control(PRACTISE)
async def practise_this(call: Call, habit: str, hand: str) -> None:
    progress = await call.house.practices.choose(call.request, Habit.named(habit), hand)
    gone = Phrase("The rules here have changed, so that hand no longer applies. Here is another.")
    await _show(call, call.reply, progress, None if progress.practice.chosen else gone)


async def _answer_by_word(call: Call, typed: str) -> None:
    practices = call.house.practices
    if move := move_named(typed, call.locale):
        progress = await practices.answer(call.request, Choice(move))
        await _show(
            call,
            call.reply,
            progress,
            None if progress.answered else _why_not(progress.question, move),
        )
    elif typed in _STOP_WORDS:
        call.may_welcome = False
        await call.say("There is nothing to stop. Leave whenever you like, and your run is kept.")
    else:
        progress = await practices.ask(call.request)
        await _show(call, call.reply, progress, _about_word(progress.question, typed))


def _about_word(question: Question, typed: str) -> Phrase:
    """Return the answer to a typed word that names no move."""
    if game := choice_named(_GAME, typed):
        return Phrase(
            "Practice follows your solo game. {command} changes that, from the next hand on.",
            command=Usage(f"solo {game}"),
        )
    return not_a_move(typed, question.situation.moves, question.rules.game)


def _why_not(question: Question, move: Move) -> Phrase:
    """Return why a typed move did not answer the question."""
    if not question.is_shown:
        return Phrase("You had not seen this hand yet, so that answer did not count.")
    return explain(IllegalMove(move, question.situation.moves, question.rules.game))


async def _show(
    call: Call,
    send: Callable[[Message], Awaitable[None]],
    progress: PracticeProgress,
    remark: Phrase | None = None,
) -> None:
    """Send the pending question, under the remark or else the verdict on the last answer."""
    call.may_welcome, locale = False, call.locale
    lead: list[Block] = [Text([locale.line(remark)])] if remark else []
    if answered := progress.answered:
        lead = answer_blocks(answered, locale)
    await send(practice_message(progress, lead, locale))
    await call.house.practices.note_shown(call.request, progress)
