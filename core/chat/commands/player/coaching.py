"""The commands that teach the best move: `hint`, `review` and `chart`."""

import math

from cachetools import LRUCache, cached

from core.chat.commands.flows.advice import facing
from core.chat.commands.flows.typed import table_for_move
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import (
    Attachment,
    Block,
    Message,
    Note,
    Preformatted,
    Text,
    Usage,
)
from core.chat.text import rule_words
from core.chat.text.catalogue import Fact, Phrase, Rounded, Signed
from core.chat.text.declined import Declined
from core.chat.text.game_words import GAME_WORDS
from core.chat.text.locale import Locale
from core.chat.text.terms import ABSENCES, label_of
from core.game.moves import least_cost
from core.game.rules import Rules
from core.house.coaching import grading
from core.house.coaching.grading import Grade
from core.odds.chart import chart as chart_of
from core.odds.chart_picture import draw_chart
from core.odds.solver import Solution, odds_key

routes = Routes()


@routes.command("hint", "The best move for your hand, and what each is worth")
async def hint(call: Call) -> None:
    await (await table_for_move(call)).hint()


@routes.command("review", "Your last round, decision by decision", costly=True)
async def review(call: Call) -> None:
    house = call.house
    history = await house.past_rounds.history(call.server, call.person)
    record = await house.past_rounds.round(call.server, history[0]) if history else None
    if record is None:
        raise Declined(
            "You have no round to review yet. {command} starts one.", command=Usage("join 50")
        )
    grades = grading.review(record, history[0].seat, await call.solve(record.rules))
    summary: Fact = [
        _verdict(grades),
        " ",
        Phrase("The round came to {net}.", net=Signed(history[0].net)),
    ]
    lines = call.locale.lines([*(_grade_words(each, record.rules) for each in grades), summary])
    is_solo = not history[0].channel
    of = Phrase("Review of solo round {number}") if is_solo else Phrase("Review of round {number}")
    title = call.locale.text(of.given(number=str(record.number)))
    await call.reply(Message([Text(lines)], title))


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


def _verdict(grades: list[Grade]) -> Phrase:
    if not grades:
        return Phrase("You had no decision to make.")
    if cost := sum(grade.cost for grade in grades if not grade.decided.absence):
        return Phrase("Mistakes cost you {cost} chips on average.", cost=_visible(cost))
    if any(grade.decided.absence for grade in grades):
        return Phrase("What the table decided for you counts as no mistake of yours.")
    return Phrase("You played it perfectly.")


def _visible(cost: float) -> Rounded:
    """Return a mistake's cost to one decimal, or to as many as keep it from reading as 0."""
    return Rounded(cost, max(1, -math.floor(math.log10(2 * cost)))) if cost > 0 else Rounded(0, 1)


def _grade_words(grade: Grade, rules: Rules) -> Fact:
    decided = grade.decided
    if not grade.cost:
        phrase = Phrase("{facing}: <b>{move}</b>{absence} was best.")
    elif decided.absence and least_cost(grade.best, decided.situation.bet):
        phrase = Phrase(
            "{facing}: <b>{move}</b>{absence}. {best} was better, by {cost} chips, "
            "if you could pay for it."
        )
    else:
        phrase = Phrase("{facing}: <b>{move}</b>{absence}. {best} was better, by {cost} chips.")
    graded = phrase.given(
        facing=facing(decided.situation),
        move=label_of(decided.move, rules),
        absence=[" (", ABSENCES[decided.absence], ")"] if decided.absence else [],
        best=label_of(grade.best, rules),
        cost=_visible(grade.cost),
    )
    return ["✗ " if grade.cost else "✓ ", graded]
