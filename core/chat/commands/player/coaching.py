"""The best move: now, in the last round, and for every hand."""

from functools import lru_cache

from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import (
    Attachment,
    Block,
    Bold,
    Cards,
    Line,
    Message,
    Note,
    Preformatted,
    Rows,
    Text,
    Usage,
)
from core.chat.table.buttons import MOVE_LABELS, decode_decision
from core.chat.table.message import ABSENCES
from core.chat.text import rule_words
from core.chat.text.phrases import Declined, signed
from core.game.actions import Decision, TakeHint
from core.game.events import HintTaken
from core.game.moves import Move, Situation, least_cost
from core.house.coaching import grading
from core.house.coaching.grading import Grade
from core.odds.chart import chart as chart_of
from core.odds.chart_picture import draw_chart
from core.odds.solver import Solution

routes = Routes()

_AVERAGES = "Each figure is the chips that the move wins or loses on average, from a full shoe."
_RESPLITS = " Split assumes that you split again whenever you may."


@routes.command("hint", "The best move for your hand, and what each is worth")
async def hint(call: Call) -> None:
    await _hint(call, None)


@routes.control("hint")
async def hint_button(call: Call, decision: str) -> None:
    await _hint(call, decode_decision(decision))


@routes.command("review", "Your last round, decision by decision", costly=True)
async def review(call: Call) -> None:
    house = call.house
    history = await house.past_rounds.history(call.server, call.person)
    record = await house.past_rounds.round(call.server, history[0]) if history else None
    if record is None:
        raise Declined("You have no round to review yet. ", Usage("join 50"), " starts one.")
    grades = grading.review(record, history[0].seat, await call.solve(record.rules))
    summary = f"{_verdict(grades)} The round came to {signed(history[0].net)}."
    lines = [*map(_grade_line, grades), [summary]]
    await call.reply(Message([Text(lines)], f"Review of round {record.number}"))


@routes.command("chart", "The strategy chart for this table's rules", costly=True)
async def chart(call: Call) -> None:
    await call.interaction.defer()
    rules = await call.rules()
    solution = await call.solve(rules)
    text, drawn = await call.house.worker.run(lambda: _charted(solution), call.person)
    picture = Attachment("chart.png", drawn, "The strategy chart, which the message gives as text")
    blocks: list[Block] = [Preformatted(text), Note([[rule_words.headline(rules)]])]
    await call.reply(Message(blocks, "Strategy chart", attachment=picture))


@lru_cache(maxsize=8)  # Drawing one costs as much CPU as hundreds of clicks.
def _charted(solution: Solution) -> tuple[str, bytes]:
    made = chart_of(solution)
    return made.as_text(), draw_chart(made)


async def _hint(call: Call, decision: Decision | None) -> None:
    played = await call.house.tables.act(call.request, TakeHint(call.person, decision))
    situation = next(event.situation for event in played.events if isinstance(event, HintTaken))
    view = played.table.view
    values = (await call.solve((view.round or view).rules)).values(situation)
    rows: list[list[Line]] = [
        [[MOVE_LABELS[move]], [signed(value * situation.bet, 1)]] for move, value in values.items()
    ]
    advice = [*_facing(situation), ": ", Bold(MOVE_LABELS[next(iter(values))]), " is best."]
    note = Note([[_AVERAGES, _RESPLITS if Move.SPLIT in values else ""]])
    await call.reply(Message([Text([advice]), Rows(rows), note], "Hint"))


def _facing(situation: Situation) -> Line:
    return [Cards(situation.cards), " against ", Cards([situation.upcard])]


def _verdict(grades: list[Grade]) -> str:
    if not grades:
        return "You had no decision to make."
    if cost := sum(grade.cost for grade in grades if not grade.decided.absence):
        return f"Mistakes cost you {cost:,.1f} chips on average."
    if any(grade.decided.absence for grade in grades):
        return "What the table decided for you counts as no mistake of yours."
    return "You played it perfectly."


def _grade_line(grade: Grade) -> Line:
    decided = grade.decided
    how = f" ({ABSENCES[decided.absence]})" if decided.absence else ""
    did: Line = [*_facing(decided.situation), ": ", Bold(MOVE_LABELS[decided.move]), how]
    if not grade.cost:
        return ["✓ ", *did, " was best."]
    may_lack = decided.absence and least_cost(grade.best, decided.situation.bet)
    proviso = ", if you could pay for it" if may_lack else ""
    better = f". {MOVE_LABELS[grade.best]} was better, by {grade.cost:,.1f} chips{proviso}."
    return ["✗ ", *did, better]
