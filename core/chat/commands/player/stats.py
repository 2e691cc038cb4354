"""How a player is doing: their record, their accuracy and their luck."""

from collections.abc import Iterator, Mapping

from core.chat.command import Option
from core.chat.commands.flows.practise_this import GAME_NAMES, Mistake, practise_buttons
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.dispatch.sharing import share
from core.chat.files.bankroll_picture import draw_bankroll
from core.chat.message import (
    Attachment,
    Block,
    Bold,
    Button,
    Line,
    Mention,
    Message,
    Rows,
    Text,
    Usage,
)
from core.chat.text.catalogue import Fact, Percent, Phrase, Plural, Signed
from core.chat.text.declined import Declined
from core.chat.text.facts import chips
from core.chat.text.locale import Locale
from core.chat.text.shop_words import name_and_title
from core.chat.text.stored_words import hand_words
from core.chat.text.terms import MOVE_HABITS, MOVE_VERBS
from core.chat.views.buttons import share_button
from core.house.coaching.coach import Report
from core.house.model.shop import WornTitle
from core.house.people.stats import Statistics

routes = Routes()

_HABITS = 3
_HABIT = {  # By whether it is one's own, and whether the dealer showed anything.
    (True, True): Phrase(
        "With {hand} against {upcard} you {move}, but should {best}: {net} so far."
    ),
    (False, True): Phrase(
        "With {hand} against {upcard} they {move}, but should {best}: {net} so far."
    ),
    (True, False): Phrase("With {hand} you {move}, but should {best}: {net} so far."),
    (False, False): Phrase("With {hand} they {move}, but should {best}: {net} so far."),
}


@routes.command(
    "stats",
    "Your record, your accuracy and your luck",
    Option("person", "Whose, for admins", kind="person"),
    costly=True,
)
async def stats(call: Call) -> None:
    house, locale, whose = call.house, call.locale, call.named_person()
    if not (is_own := whose == call.person):
        await call.check_admin()
    record = await _record(call, whose)
    if not record.rounds:
        await call.say(_tournament_words(record))
        return
    await call.interaction.defer()
    report = await house.coach.report(call.server, whose)
    bankroll, lines = await house.wallets.bankroll(call.server, whose)
    worth, picture = chips(bankroll), None
    if lines:
        drawn = await house.worker.run(lambda: draw_bankroll(lines, locale), call.person)
        caption = locale.text("The bankroll over time, now {chips}", chips=worth)
        picture = Attachment("bankroll.png", drawn, caption)
    facts = [*_record_words(record), Phrase("Bankroll: {chips}", chips=worth)]
    worn = await house.wearing.worn_by(call.server, [whose])
    if worn or not is_own:
        facts.insert(0, _whose_words(whose, worn))
    source = Phrase("Where your {net} came from") if is_own else Phrase("Where the {net} came from")
    play = [
        _accuracy_words(report),
        *_habit_words(report, (await call.rules()).game, is_own=is_own),
    ]
    blocks: list[Block] = [
        Text(locale.lines(facts)),
        Rows(_shares(record, report, locale), locale.text(source.given(net=Signed(record.net)))),
        Text(locale.lines(play), locale.text("Accuracy and costliest habits")),
    ]
    title = locale.text(Phrase("Your stats") if is_own else Phrase("Stats"))
    controls = await _own_controls(call, report) if is_own else []
    await call.reply(Message(blocks, title, controls=controls, attachment=picture))


@routes.control("share-stats", costly=True)
async def share_stats(call: Call) -> None:
    """Post the caller's record and accuracy in the channel, without their bad habits."""
    record, locale = await _record(call, call.person), call.public_locale
    report = await call.house.coach.report(call.server, call.person)
    worn = await call.house.wearing.worn_by(call.server, [call.person])
    facts = [_whose_words(call.person, worn), *_record_words(record), _accuracy_words(report)]
    await share(call, Message([Text(locale.lines(facts))], locale.text("Stats")))


async def _own_controls(call: Call, report: Report) -> list[list[Button]]:
    mistakes = [Mistake(habit) for habit, _ in report.habits[:_HABITS]]
    rows = [await practise_buttons(call, mistakes), [share_button("stats", call.locale)]]
    return [row for row in rows if row]


async def _record(call: Call, whose: str) -> Statistics:
    record = await call.house.stats.record(call.server, whose)
    if record.rounds or record.tournaments:
        return record
    if whose != call.person:
        raise Declined("{person} has played no rounds yet.", person=Mention(whose))
    raise Declined("You have played no rounds yet. {command} starts one.", command=Usage("join 50"))


def _whose_words(person: str, worn: Mapping[str, WornTitle]) -> Phrase:
    return Phrase("The record of {person}", person=name_and_title(person, worn))


def _record_words(stats: Statistics) -> Iterator[Phrase]:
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
    if stats.tournaments:
        yield _tournament_words(stats)


def _tournament_words(stats: Statistics) -> Phrase:
    counts = Phrase("Tournaments: {played} played, {won} won")
    return counts.given(played=stats.tournaments, won=stats.tournaments_won)


def _shares(stats: Statistics, report: Report, locale: Locale) -> list[list[Line]]:
    """Return rows that split a net result into the house edge, the cost of the play, and luck."""
    edge, mistakes = -round(report.edge_cost), -round(report.mistakes_cost)
    close, away = -round(report.close_cost), -round(report.absence_cost)
    shares = [
        (Phrase("House edge"), edge, Phrase("what perfect play costs on average")),
        (Phrase("Mistakes"), mistakes, Phrase("what other moves cost on average")),
    ]
    if close:
        shares.append((Phrase("Close calls"), close, Phrase("moves that were nearly the best")))
    if away:
        meaning = Phrase("what hands stood by the table cost on average")
        shares.append((Phrase("Absences"), away, meaning))
    luck = stats.net - sum(part for _, part, _ in shares)
    shares.append((Phrase("Luck"), luck, Phrase("how the cards fell")))
    return [
        locale.lines([name, Bold(locale.text(Signed(part))), meaning])
        for name, part, meaning in shares
    ]


def _accuracy_words(report: Report) -> Phrase:
    if not report.decisions:
        return Phrase("No decisions without a hint yet.")
    return Plural(
        "<b>{share}</b>: the best move in {correct} of {n} decision without a hint.",
        "<b>{share}</b>: the best move in {correct} of {n} decisions without a hint.",
        report.decisions,
        share=Percent(report.correct / report.decisions, 1),
        correct=report.correct,
    )


def _habit_words(report: Report, game_here: str, *, is_own: bool) -> Iterator[Fact]:
    for habit, cost in report.habits[:_HABITS]:
        told = _HABIT[is_own, bool(habit.upcard)].given(
            hand=hand_words(habit.hand),
            upcard=hand_words(habit.upcard),
            move=MOVE_HABITS[habit.move],
            best=MOVE_VERBS[habit.best],
            net=Signed(-cost, 1),
        )
        yield told if habit.game == game_here else [GAME_NAMES[habit.game], " · ", told]
