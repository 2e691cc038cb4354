"""The commands that teach the best move: `hint`, `review` and `chart`."""

from cachetools import LRUCache, cached

from core.chat.commands.flows.review import review_message
from core.chat.commands.flows.typed import table_for_move
from core.chat.commands.player.history import ROUND_GONE
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import (
    Attachment,
    Block,
    Message,
    Note,
    Preformatted,
    Usage,
)
from core.chat.text import rule_words
from core.chat.text.declined import Declined
from core.chat.text.game_words import GAME_WORDS
from core.chat.text.locale import Locale
from core.house.model.history import PastRound
from core.odds.chart import chart as chart_of
from core.odds.chart_picture import draw_chart
from core.odds.solver import Solution, odds_key

routes = Routes()


@routes.command("hint", "The best move for your hand, and what each is worth")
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
    await call.interaction.defer()
    rules, locale = await call.table_rules(), call.locale
    solution = await call.solve(rules)
    grid, drawn = await call.house.worker.run(lambda: _charted(solution, locale), call.person)
    caption = locale.text("The strategy chart, which the message gives as text")
    game = locale.line([GAME_WORDS[rules.game].name, " · ", rule_words.headline(rules)])
    blocks: list[Block] = [Preformatted(grid), Note([game])]
    picture = Attachment("chart.png", drawn, caption)
    await call.reply(Message(blocks, locale.text("Strategy chart"), attachment=picture))


# Drawing a chart costs as much CPU as hundreds of clicks. The key keeps no solution alive.
@cached(LRUCache(8), key=lambda solution, locale: (odds_key(solution.rules), locale))
def _charted(solution: Solution, locale: Locale) -> tuple[str, bytes]:
    made = chart_of(solution, locale.translate)
    return made.as_text(), draw_chart(made)
