"""`practice count`, and its buttons."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Message, Text
from core.chat.text.catalogue import Phrase
from core.chat.text.count_words import parse_count
from core.chat.views import count_drill as view
from core.house.model.count_drill import DrillStage
from core.house.training.count_drills import DrillProgress, NotTaken

routes = Routes()

_NOT_TAKEN = {
    NotTaken.OUTDATED: Phrase("That button was for an earlier moment. This is where things stand."),
    NotTaken.NOT_ASKED: Phrase("I have not asked for a count just now, so I ignored that answer."),
    NotTaken.NOT_SHOWN: Phrase("You had not seen this question yet, so I ignored that answer."),
    NotTaken.NOT_DIVIDED: Phrase("<b>That is the running count. Divide it by the decks left.</b>"),
}


async def serve_count(call: Call, typed: str) -> None:
    """Serve `practice count`. `typed` is what follows those words, such as a count, or is empty."""
    call.may_welcome = False
    drills, locale = call.house.count_drills, call.locale
    if typed:
        await _show(call, call.reply, await drills.answer(call.request, None, parse_count(typed)))
        return
    drill, admitted, _ = await drills.look(call.request)
    if drill and drill.stage is not DrillStage.OVER:
        await call.reply(view.way_back(drill, locale))
    else:
        await call.reply(view.lesson(drill, admitted.config.rules_at(call.place), locale))


@routes.control(view.START)
async def start(call: Call, step_id: str) -> None:
    await _rewrite(call, await call.house.count_drills.start(call.request, step_id))


@routes.control(view.NEXT)
async def next_round(call: Call, step_id: str) -> None:
    await _rewrite(call, await call.house.count_drills.next_round(call.request, step_id))


@routes.control(view.GO_ON)
async def go_on(call: Call, step_id: str) -> None:
    await _rewrite(call, await call.house.count_drills.go_on(call.request, step_id))


@routes.control(view.ANSWER)
async def answer(call: Call, step_id: str, count: str) -> None:
    await _rewrite(
        call, await call.house.count_drills.answer(call.request, step_id, parse_count(count))
    )


async def _rewrite(call: Call, progress: DrillProgress) -> None:
    call.may_welcome = False  # News of a title may follow.
    await _show(call, call.rewrite, progress)


async def _show(
    call: Call, send: Callable[[Message], Awaitable[None]], progress: DrillProgress
) -> None:
    """Send the drill as it stands, or else the lesson, and say why if nothing was changed."""
    drills, drill, locale = call.house.count_drills, progress.drill, call.locale
    if not drill:
        message = view.lesson(None, progress.admitted.config.rules_at(call.place), locale)
    elif drill.stage is DrillStage.OVER:
        message = view.summary(drill, locale, has_title=await drills.has_title(call.request))
    else:
        message = view.step_message(drill, locale)
    if progress.not_taken:
        why = Text(locale.lines([_NOT_TAKEN[progress.not_taken]]))
        message = replace(message, blocks=[why, *message.blocks])
    await send(message)
    await drills.note_shown(call.request, progress)
