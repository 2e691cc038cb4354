"""The command `practice`, and the buttons of its decisions."""

from collections.abc import Awaitable, Callable

from core.chat.command import Option
from core.chat.commands.flows.practise_this import PRACTISE
from core.chat.commands.player.count_drill import serve_count
from core.chat.dispatch.call import Call
from core.chat.dispatch.line_options import choice_named
from core.chat.dispatch.routes import Routes
from core.chat.message import Block, Message, Text
from core.chat.text.catalogue import Listed, Phrase
from core.chat.text.facts import quoted
from core.chat.text.refusal_words import explain
from core.chat.text.terms import MOVE_VERBS
from core.chat.text.typed_text import plain
from core.chat.views.buttons import MOVE_KEYS, MOVE_NAMES, decode_move
from core.chat.views.practice import answer_blocks, practice_message
from core.game.games import game_of
from core.game.moves import Move
from core.game.refusals import IllegalMove
from core.house.coaching.habits import Habit
from core.house.model.practice import Question
from core.house.training.practice import Turn

routes = Routes()

_MOVES = Option("move", "", choices=list(MOVE_NAMES))
_SHORTHANDS = {
    **{letter: move for move, letter in MOVE_KEYS.items()},
    "insurance": Move.INSURE,
    "no": Move.DECLINE,
}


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
    pressed = decode_move(move)
    turn = await call.house.practices.answer(
        call.request, lambda question: pressed if question.id == question_id else None
    )
    stale = Phrase("That button was for another hand. This is the one to answer.")
    await _show(call, call.rewrite, turn, None if turn.answered else stale)


@routes.control(PRACTISE)
async def practise_this(call: Call, habit: str, hand: str) -> None:
    turn = await call.house.practices.choose(call.request, Habit.named(habit), hand)
    gone = Phrase("The rules here have changed, so that hand is not asked. Here is another.")
    await _show(call, call.reply, turn, None if turn.practice.chosen else gone)


async def _answer_by_word(call: Call, typed: str) -> None:
    word = choice_named(_MOVES, typed)
    move = MOVE_NAMES[word] if word else _SHORTHANDS.get(typed)
    turn = await call.house.practices.answer(
        call.request, lambda question: move if question.is_shown else None
    )
    await _show(
        call, call.reply, turn, None if turn.answered else _why_not(turn.question, typed, move)
    )


def _why_not(question: Question, typed: str, move: Move | None) -> Phrase:
    """Return why a typed word did not answer the question."""
    legal, rules = question.situation.moves, question.rules
    if move is None:
        verbs = [MOVE_VERBS[game_of(rules).word_for(each)] for each in legal]
        return Phrase(
            "{typed} is not a move. You can {moves}.",
            typed=quoted(typed),
            moves=Listed(verbs, "or"),
        )
    if not question.is_shown:
        return Phrase("You had not seen this hand yet, so that answer did not count.")
    return explain(IllegalMove(move, legal, rules.game))


async def _show(
    call: Call,
    send: Callable[[Message], Awaitable[None]],
    turn: Turn,
    remark: Phrase | None = None,
) -> None:
    """Send the turn's question, under the remark or else the verdict on the last answer."""
    call.may_welcome, locale = False, call.locale
    lead: list[Block] = [Text([locale.line(remark)])] if remark else []
    if answered := turn.answered:
        lead = answer_blocks(answered, await call.solve(answered.question.rules), locale)
    await send(practice_message(turn, lead, locale))
    await call.house.practices.note_shown(call.request, turn.question)
