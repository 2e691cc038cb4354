"""The commands that teach the best move: `hint`, `review` and `chart`."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from cachetools import LRUCache, cached

from core.chat.commands.flows.review import review_message
from core.chat.commands.flows.typed import table_for_move
from core.chat.commands.player.history import ROUND_GONE
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import (
    Attachment,
    Block,
    Button,
    Message,
    Note,
    Preformatted,
    Usage,
)
from core.chat.text import rule_words
from core.chat.text.declined import Declined
from core.chat.text.game_words import GAME_WORDS
from core.chat.text.locale import Locale
from core.game.rules import Rules
from core.house.model.history import PastRound
from core.odds.chart import chart as chart_of
from core.odds.chart_picture import draw_chart
from core.odds.solver import Solution, odds_key

T = TypeVar("T")

routes = Routes()


@routes.command("hint", "The best move for your hand, and why")
async def hint(call: Call) -> None:
    await (await table_for_move(call)).hint()


@routes.command("review", "Your last round, decision by decision", costly=True)
async def review(call: Call) -> None:
    history = await call.house.past_rounds.history(call.server, call.person)
    if not history:
        raise Declined(
            "You have no round to review yet. {command} starts one.", command=Usage("join 50")
        )
    await _review(call, history[0])


@routes.control("review", costly=True)
async def review_round(call: Call, round_id: str) -> None:
    """Review the round that a button names. Only the caller's own history is searched for it."""
    history = await call.house.past_rounds.history(call.server, call.person)
    await _review(call, next((past for past in history if past.id == round_id), None))


async def _review(call: Call, past: PastRound | None) -> None:
    if not past or not (record := await call.house.past_rounds.round(call.server, past)):
        raise Declined(ROUND_GONE)
    await call.reply(review_message(past, record, await call.solve(record.rules), call.locale))


@routes.command("chart", "The strategy chart for this table's rules", costly=True)
async def chart(call: Call) -> None:
    """Show the chart as a picture, or as text in a chat whose answers cannot show a picture."""
    await (chart_picture if call.platform.shows_pictures else chart_text)(call)


@routes.control("chart-picture", costly=True)
async def chart_picture(call: Call) -> None:
    rules, drawn = await _chart_as(_picture, call)
    locale = call.locale
    picture = Attachment("chart.png", drawn, locale.text("The strategy chart, as a picture"))
    button = Button("chart-text", locale.text("Show as text"))
    await call.reply(_chart_message([], rules, button, locale, picture))


@routes.control("chart-text", costly=True)
async def chart_text(call: Call) -> None:
    rules, grid = await _chart_as(_text, call)
    button = Button("chart-picture", call.locale.text("Get the picture"))
    await call.reply(_chart_message([Preformatted(grid)], rules, button, call.locale))


async def _chart_as(make: Callable[[Solution, Locale], T], call: Call) -> tuple[Rules, T]:
    """Return this table's rules, and their chart in the form that `make` gives it."""
    await call.interaction.defer()
    rules, locale = await call.table_rules(), call.locale
    solution = await call.solve(rules)
    return rules, await call.house.worker.run(lambda: make(solution, locale), call.person)


def _chart_message(
    blocks: list[Block],
    rules: Rules,
    other_form: Button,
    locale: Locale,
    picture: Attachment | None = None,
) -> Message:
    game = locale.line([GAME_WORDS[rules.game].name, " · ", rule_words.headline(rules)])
    title = locale.text("Strategy chart")
    return Message([*blocks, Note([game])], title, controls=[[other_form]], attachment=picture)


def _cache_key(solution: Solution, locale: Locale) -> Hashable:
    """Return a key that keeps no solution alive. A chart costs as much as hundreds of clicks."""
    return odds_key(solution.rules), locale


@cached(LRUCache(8), key=_cache_key)
def _text(solution: Solution, locale: Locale) -> str:
    return chart_of(solution, locale.translate).as_text()


@cached(LRUCache(8), key=_cache_key)
def _picture(solution: Solution, locale: Locale) -> bytes:
    return draw_chart(chart_of(solution, locale.translate))
