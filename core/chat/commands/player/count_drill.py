"""`practice count`, and its buttons."""

from dataclasses import replace

from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Message, Text
from core.chat.text.catalogue import Phrase
from core.chat.text.count_words import parse_count
from core.chat.text.locale import Locale
from core.chat.views import count_drill as view
from core.house.model.count_drill import Stage
from core.house.training.count_drills import Progress

routes = Routes()

_OUTDATED = Phrase("That button was for an earlier moment. This is where things stand.")
_NOT_ASKED = Phrase("I have not asked for a count just now, so that was no answer.")


async def serve_count(call: Call, typed: str) -> None:
    """Serve `practice count`. `typed` is what follows those words, such as a count, or is empty."""
    call.may_welcome = False
    drills, locale = call.house.count_drills, call.locale
    if typed:
        progress = await drills.answer(call.request, None, parse_count(typed))
        await call.reply(_message(progress, _NOT_ASKED, locale))
        return
    drill, rules, _ = await drills.look(call.request)
    if drill and drill.stage is not Stage.OVER:
        await call.reply(view.way_back(drill, locale))
    else:
        await call.reply(view.lesson(drill, rules, locale))


@routes.control(view.START)
async def start(call: Call, position: str) -> None:
    await _rewrite(call, await call.house.count_drills.start(call.request, position))


@routes.control(view.NEXT)
async def next_round(call: Call, position: str) -> None:
    await _rewrite(call, await call.house.count_drills.next_round(call.request, position))


@routes.control(view.GO_ON)
async def go_on(call: Call, position: str) -> None:
    await _rewrite(call, await call.house.count_drills.go_on(call.request, position))


@routes.control(view.ANSWER)
async def answer(call: Call, position: str, count: str) -> None:
    await _rewrite(
        call, await call.house.count_drills.answer(call.request, position, parse_count(count))
    )


async def _rewrite(call: Call, progress: Progress) -> None:
    call.may_welcome = False  # News of a title may follow.
    await call.rewrite(_message(progress, _OUTDATED, call.locale))


def _message(progress: Progress, if_outdated: Phrase, locale: Locale) -> Message:
    """Return the drill as it stands, or else the lesson, and say so if nothing was changed."""
    drill = progress.drill
    message = (
        view.drill_message(drill, locale) if drill else view.lesson(None, progress.rules, locale)
    )
    if progress.is_outdated:
        return replace(message, blocks=[Text(locale.lines([if_outdated])), *message.blocks])
    return message
