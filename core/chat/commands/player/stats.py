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
    Mention,
    Message,
    Note,
    Rows,
    Text,
    Usage,
)
from core.chat.text.catalogue import Fact, Percent, Phrase, Plural, Several, Signed
from core.chat.text.declined import Declined
from core.chat.text.facts import chips
from core.chat.text.locale import Locale
from core.chat.text.stored_words import hand_words
from core.chat.text.terms import MOVE_HABITS, MOVE_VERBS
from core.game.refusals import StaleDecision
from core.house.coaching.grading import Report
from core.house.people.boards import RANKED_FROM_DECISIONS, BoardKind
from core.house.people.tallies import Record

routes = Routes()

_TOP = 10
_HABITS = 3
_BOARDS: Mapping[BoardKind, tuple[Phrase, Phrase, Callable[[float], Fact]]] = {
    "richest": (
        Phrase("Richest"),
        Phrase("By chips in the wallet."),
        lambda score: chips(int(score)),
    ),
    "win": (Phrase("Biggest win"), Phrase("By the best single round."), Signed),
    "week": (Phrase("This week"), Phrase("By net winnings since Monday, UTC."), Signed),
    "accuracy": (
        Phrase("Accuracy"),
        Several(
            "By best moves, over at least {n} decisions made without a hint.", RANKED_FROM_DECISIONS
        ),
        lambda score: Percent(score, 1),
    ),
}
_NAMES: Mapping[str, BoardKind] = {board: board for board in _BOARDS}


@routes.command("stats", "Your record, your accuracy and your luck", costly=True)
async def stats(call: Call) -> None:
    house, locale = call.house, call.locale
    record = await house.stats.record(call.server, call.person)
    if not record.rounds:
        raise Declined(
            "You have played no rounds yet. {command} starts one.", command=Usage("join 50")
        )
    await call.interaction.defer()
    report = await house.coach.report(call.server, call.person)
    bankroll, at_rest = await house.wallets.bankroll(call.server, call.person)
    worth, picture = chips(bankroll), None
    if at_rest:
        drawn = await house.worker.run(lambda: draw_bankroll(at_rest, locale), call.person)
        caption = locale.text("Your bankroll over time, now {chips}", chips=worth)
        picture = Attachment("bankroll.png", drawn, caption)
    facts = [*_record_words(record), Phrase("Bankroll: {chips}", chips=worth)]
    blocks: list[Block] = [
        Text(locale.lines(facts)),
        _shares(record, report, locale),
        Text(locale.lines(_accuracy_words(report)), locale.text("Accuracy and costliest habits")),
    ]
    await call.reply(Message(blocks, locale.text("Your stats"), attachment=picture))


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
    await call.rewrite(await _board(call, _NAMES[board]))


async def _board(call: Call, board: BoardKind) -> Message:
    (title, basis, score_words), locale = _BOARDS[board], call.locale
    standings = await call.house.stats.standings(call.server, board, call.person, _TOP)
    rows = [
        locale.lines([f"{rank}.", Mention(person), Bold(locale.text(score_words(score)))])
        for rank, (person, score) in enumerate(standings.top, start=1)
    ]
    own = Phrase("You are not ranked here yet.")
    if standings.own:
        rank, score = standings.own
        own = Phrase("You are number {rank} of {size}, with {score}.")
        own = own.given(rank=rank, size=standings.size, score=score_words(score))
    blocks: list[Block] = [Rows(rows)] if rows else []
    blocks += [Text([locale.line(own)]), Note([locale.line(basis)])]
    others = [
        Button(f"board:{other}", locale.text(label))
        for other, (label, _, _) in _BOARDS.items()
        if other != board
    ]
    return Message(blocks, locale.text(title), controls=[others])


def _record_words(stats: Record) -> Iterator[Phrase]:
    yield Plural(
        "<b>{n} round</b>: {wins} won, {pushes} pushed, {losses} lost",
        "<b>{n} rounds</b>: {wins} won, {pushes} pushed, {losses} lost",
        stats.rounds,
    ).given(wins=stats.wins, pushes=stats.pushes, losses=stats.losses)
    yield Plural(
        "Blackjacks: {blackjacks} · best streak: {n} win",
        "Blackjacks: {blackjacks} · best streak: {n} wins",
        stats.best_streak,
        blackjacks=stats.blackjacks,
    )
    yield Phrase("Main game: net <b>{net}</b>", net=Signed(stats.net))
    if stats.side_bets:
        yield Phrase(
            "Side bets: {made} made, net <b>{net}</b>",
            made=stats.side_bets,
            net=Signed(stats.side_net),
        )
    else:
        yield Phrase("Side bets: none")


def _shares(stats: Record, report: Report, locale: Locale) -> Rows:
    edge, mistakes = -round(report.edge_cost), -round(report.mistakes_cost)
    away = -round(report.absence_cost)
    absences = Phrase("Absences"), away, Phrase("what hands stood for you cost on average")
    shares = [
        (Phrase("House edge"), edge, Phrase("what perfect play costs on average")),
        (Phrase("Mistakes"), mistakes, Phrase("what your other moves cost on average")),
        *([absences] if away else []),
        (Phrase("Luck"), stats.net - edge - mistakes - away, Phrase("how the cards fell")),
    ]
    rows = [
        locale.lines([name, Bold(locale.text(Signed(share))), meaning])
        for name, share, meaning in shares
    ]
    return Rows(rows, locale.text("Where your {net} came from", net=Signed(stats.net)))


def _accuracy_words(report: Report) -> Iterator[Phrase]:
    if report.decisions:
        yield Plural(
            "<b>{share}</b>: the best move in {correct} of {n} decision without a hint.",
            "<b>{share}</b>: the best move in {correct} of {n} decisions without a hint.",
            report.decisions,
            share=Percent(report.correct / report.decisions, 1),
            correct=report.correct,
        )
    else:
        yield Phrase("No decisions without a hint yet.")
    for habit, cost in report.habits[:_HABITS]:
        yield Phrase(
            "With {hand} against {upcard} you {move}, but should {best}: {net} so far.",
            hand=hand_words(habit.hand),
            upcard=habit.upcard,
            move=MOVE_HABITS[habit.move],
            best=MOVE_VERBS[habit.best],
            net=Signed(-cost, 1),
        )
