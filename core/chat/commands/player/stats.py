"""How a player is doing: alone, and against the others."""

from collections.abc import Callable, Iterator, Mapping

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.files.bankroll_picture import draw_bankroll
from core.chat.message import (
    Attachment,
    Block,
    Bold,
    Button,
    Line,
    Mention,
    Message,
    Note,
    Rows,
    Text,
    Usage,
)
from core.chat.text.phrases import Declined, chips, count, signed
from core.chat.text.refusal_words import MOVE_VERBS
from core.game.moves import Move
from core.game.refusals import StaleDecision
from core.house.coaching.grading import Report
from core.house.people.boards import RANKED_FROM_DECISIONS, BoardKind
from core.house.people.tallies import Record

routes = Routes()

_TOP = 10
_HABITS = 3
_BOARDS: Mapping[BoardKind, tuple[str, str, Callable[[float], str]]] = {
    "richest": ("Richest", "By chips in the wallet.", lambda score: chips(int(score))),
    "win": ("Biggest win", "By the best single round.", signed),
    "week": ("This week", "By net winnings since Monday, UTC.", signed),
    "accuracy": (
        "Accuracy",
        f"By best moves, over at least {RANKED_FROM_DECISIONS} decisions made without a hint.",
        "{:.1%}".format,
    ),
}
_NAMES: Mapping[str, BoardKind] = {board: board for board in _BOARDS}


@routes.command("stats", "Your record, your accuracy and your luck", costly=True)
async def stats(call: Call) -> None:
    house = call.house
    record = await house.stats.record(call.server, call.person)
    if not record.rounds:
        raise Declined("You have played no rounds yet. ", Usage("join 50"), " starts one.")
    await call.interaction.defer()
    report = await house.coach.report(call.server, call.person)
    bankroll, at_rest = await house.wallets.bankroll(call.server, call.person)
    worth, picture = chips(bankroll), None
    if at_rest:
        drawn = await house.worker.run(lambda: draw_bankroll(at_rest), call.person)
        picture = Attachment("bankroll.png", drawn, f"Your bankroll over time, now {worth}")
    blocks = [Text([*_record_lines(record), [f"Bankroll: {worth}"]]), *_coaching(record, report)]
    await call.reply(Message(blocks, "Your stats", attachment=picture))


@routes.command(
    "leaderboard",
    "Who leads on this server",
    Option("board", "What to rank by", kind="text", choices=list(_BOARDS)),
)
async def leaderboard(call: Call) -> None:
    await call.reply(await _board(call, _NAMES[call.values.get("board", "richest")]))


@routes.control("board")
async def switch_board(call: Call, board: str) -> None:
    if board not in _NAMES:
        raise StaleDecision
    await call.interaction.replace(await _board(call, _NAMES[board]))


async def _board(call: Call, board: BoardKind) -> Message:
    title, basis, score_words = _BOARDS[board]
    standings = await call.house.stats.standings(call.server, board, call.person, _TOP)
    rows: list[list[Line]] = [
        [[f"{rank}."], [Mention(person)], [Bold(score_words(score))]]
        for rank, (person, score) in enumerate(standings.top, start=1)
    ]
    own = "You are not ranked here yet."
    if standings.own:
        rank, score = standings.own
        own = f"You are number {rank:,} of {standings.size:,}, with {score_words(score)}."
    blocks: list[Block] = [Rows(rows)] if rows else []
    others = [Button(f"board:{b}", words[0]) for b, words in _BOARDS.items() if b != board]
    return Message([*blocks, Text([[own]]), Note([[basis]])], title, controls=[others])


def _record_lines(stats: Record) -> list[Line]:
    return [
        [
            Bold(count(stats.rounds, "round")),
            f": {stats.wins:,} won, {stats.pushes:,} pushed, {stats.losses:,} lost",
        ],
        [f"Blackjacks: {stats.blackjacks:,} · best streak: {count(stats.best_streak, 'win')}"],
        ["Main game: net ", Bold(signed(stats.net))],
        [f"Side bets: {stats.side_bets:,} made, net ", Bold(signed(stats.side_net))]
        if stats.side_bets
        else ["Side bets: none"],
    ]


def _coaching(stats: Record, report: Report) -> Iterator[Block]:
    edge, mistakes = -round(report.edge_cost), -round(report.mistakes_cost)
    away = -round(report.absence_cost)
    shares = [
        ("House edge", edge, "what perfect play costs on average"),
        ("Mistakes", mistakes, "what your other moves cost on average"),
        *([("Absences", away, "what hands stood for you cost on average")] if away else []),
        ("Luck", stats.net - edge - mistakes - away, "how the cards fell"),
    ]
    yield Rows(
        [[[name], [Bold(signed(share))], [meaning]] for name, share, meaning in shares],
        f"Where your {signed(stats.net)} came from",
    )
    lines: list[Line] = [["No decisions without a hint yet."]]
    if report.decisions:
        tally = f": the best move in {report.correct:,} of {count(report.decisions, 'decision')}"
        lines = [[Bold(f"{report.correct / report.decisions:.1%}"), tally, " without a hint."]]
    for habit, cost in report.habits[:_HABITS]:
        did, best = MOVE_VERBS[Move(habit.move)], MOVE_VERBS[Move(habit.best)]
        spot = f"With {habit.hand} against {habit.upcard}"
        lines.append([f"{spot} you {did}, but should {best}: {signed(-cost, 1)} so far."])
    yield Text(lines, "Accuracy and costliest habits")
