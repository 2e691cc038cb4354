"""The strategy chart, as a picture or as text. A button's id names the kind of table meant."""

from collections.abc import Callable, Hashable
from typing import TypeVar

from cachetools import LRUCache, cached

from core.chat.commands.flows.solo import SoloTable
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import (
    Attachment,
    Block,
    Button,
    Message,
    Note,
    Preformatted,
)
from core.chat.text import rule_words
from core.chat.text.game_words import GAME_WORDS
from core.chat.text.locale import Locale
from core.game.rules import Rules
from core.odds.chart import chart as chart_of
from core.odds.chart_picture import draw_chart
from core.odds.solver import Solution, odds_key

T = TypeVar("T")

routes = Routes()


@routes.command("chart", "The strategy chart for this table's rules", costly=True)
async def chart(call: Call) -> None:
    await chart_for(call, SoloTable.kind if await SoloTable(call).is_playing_other_game() else "")


@routes.control("chart", costly=True)
async def chart_for(call: Call, kind: str) -> None:
    """Show the chart as a picture, or as text in a chat whose answers cannot show a picture."""
    await (chart_picture if call.platform.shows_pictures else chart_text)(call, kind)


@routes.control("chart-picture", costly=True)
async def chart_picture(call: Call, kind: str) -> None:
    rules, drawn = await _chart_as(_picture, call, kind)
    locale = call.locale
    picture = Attachment("chart.png", drawn, locale.text("The strategy chart, as a picture"))
    button = Button(f"chart-text:{kind}", locale.text("Show as text"))
    await call.reply(_chart_message([], rules, button, locale, picture))


@routes.control("chart-text", costly=True)
async def chart_text(call: Call, kind: str) -> None:
    rules, grid = await _chart_as(_text, call, kind)
    button = Button(f"chart-picture:{kind}", call.locale.text("Get the picture"))
    await call.reply(_chart_message([Preformatted(grid)], rules, button, call.locale))


async def _chart_as(
    make: Callable[[Solution, Locale], T], call: Call, kind: str
) -> tuple[Rules, T]:
    """Return the table's rules, and their chart in the form that `make` gives it."""
    await call.interaction.defer()
    rules = await (SoloTable(call).rules_in_play() if kind else call.table_rules())
    solution, locale = await call.solve(rules), call.locale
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
