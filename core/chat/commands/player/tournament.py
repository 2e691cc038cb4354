"""Entering a tournament, and following it."""

from contextlib import suppress
from dataclasses import replace

from core.chat.command import Option
from core.chat.commands.flows.bet_form import AMOUNTS
from core.chat.commands.flows.flow import add_buttons
from core.chat.commands.flows.qualifier import QualifierTable
from core.chat.dispatch import confirming
from core.chat.dispatch.call import Call, SeveralTournaments
from core.chat.dispatch.overload import Priority
from core.chat.dispatch.routes import Routes
from core.chat.message import Block, Mention, Message, Text, Usage
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.declined import Declined
from core.chat.text.facts import chips, hands
from core.chat.views.qualifier import wait_for_final
from core.chat.views.table import link_to
from core.chat.views.tournament import deadline_moment, held_in, tournament_message
from core.chat.views.tournament_result import last_result_blocks
from core.game.actions import Leave
from core.game.refusals import NotSeated
from core.house.model.refusals import NotEntered, NoTournament, OutOfFinal, TournamentBegun
from core.house.model.results import TournamentResult
from core.house.model.tournament import STACK, Tournament

routes = Routes()
add_buttons(routes, QualifierTable)


@routes.command("tournament join", "Enter a tournament", priority=Priority.BET)
async def join(call: Call) -> None:
    # Someone who is late for this channel's tournament must not pay for another by mistake.
    seen = await call.tournament(prefer=lambda it: it.phase == "entries" or it.is_in(call.place))
    await _join(call, seen)


@routes.control("tournament-join", priority=Priority.BET)
async def join_button(call: Call, name: str) -> None:
    await _join(call, await call.tournament(name))


@routes.command("tournament leave", "Withdraw. Before the start, your buy-in comes back")
async def leave(call: Call) -> None:
    await _leave(call, await _own_tournament(call))


@routes.control("tournament-leave")
async def leave_button(call: Call, name: str) -> None:
    await _leave(call, await call.tournament(name))


@routes.control("tournament-give-up")
async def give_up(call: Call, name: str, asked_at: str) -> None:
    confirming.check_fresh(call, asked_at)
    seen, entries = await call.tournament(name), call.house.entries
    left = await entries.leave(call.request, seen, call.person, even_if_begun=True)
    tables = call.house.tables
    table = await tables.look(left.table) if left.phase in ("seating", "final") else None
    if table and table.live_heat:
        with suppress(NotSeated):
            await tables.act(call.request.part("leave").at(left.table), Leave(call.person))
    await call.rewrite(call.locale.say(await out_words(call, left)))


@routes.command("tournament standings", "How a tournament stands, or the last one's result")
async def standings(call: Call) -> None:
    results = await call.house.tournaments.results(call.server)
    last = _result_in(call.place.channel, results)
    try:
        tournament = await call.tournament(
            prefer=lambda it: it.is_in(call.place) or call.person in it.entrants
        )
    except NoTournament:
        if not results:
            raise
        await _show_result(call, last or results[0])
    except SeveralTournaments:
        if not last:
            raise
        await _show_result(call, last)
    else:
        since = [each for each in results if each.time > tournament.started_at]
        last = _result_in(call.place.channel, since) or _result_in(tournament.place.channel, since)
        await _standings(call, tournament, last or next(iter(since), None))


@routes.control("tournament-standings")
async def standings_button(call: Call, name: str) -> None:
    await _standings(call, await call.tournament(name))


@routes.command(
    "tournament play",
    "Play your qualifier, or get ready for the final",
    Option("bet", AMOUNTS),
    priority=Priority.BET,
)
async def play(call: Call) -> None:
    await _play(call, await _own_tournament(call))


@routes.control("tournament-play", priority=Priority.BET)
async def play_button(call: Call, name: str) -> None:
    await _play(call, await call.tournament(name))


async def ask_to_give_up(call: Call, name: str, *facts: Phrase) -> None:
    warning = Phrase(
        "You could not come back. If you have pressed Play or bet, any buy-in stays in the pool."
    )
    title, label = Phrase("Leave the tournament?"), Phrase("Leave the tournament")
    await confirming.ask(call, title, [*facts, warning], f"tournament-give-up:{name}", label)


async def out_words(call: Call, tournament: Tournament) -> Phrase:
    """Return that the caller is out of the tournament, and what becomes of their buy-in."""
    if not tournament.terms.buy_in:
        return Phrase("You are out of the tournament.")
    if await call.house.director.is_committed(tournament, call.person):
        return Phrase("You are out of the tournament, and your buy-in stays in the pool.")
    return Phrase("You are out of the tournament. You had not begun, so your buy-in comes back.")


async def _own_tournament(call: Call) -> Tournament:
    return await call.tournament(prefer=lambda it: call.person in it.entrants)


async def _tell(call: Call, tournament: Tournament, *told: Fact) -> None:
    """Answer with those lines, and name the tournament's channel if that is not this one."""
    await call.reply(Message([Text(call.locale.lines([*told, *held_in(tournament, call.place)]))]))


async def _join(call: Call, seen: Tournament) -> None:
    entered = await call.house.entries.join(call.request, seen)
    phrase = (
        Phrase("You are in, for a buy-in of {chips}. It starts {when}, and I will ping you then.")
        if entered.terms.buy_in
        else Phrase("You are in. It starts {when}, and I will ping you then.")
    )
    told = [phrase.given(chips=chips(entered.terms.buy_in), when=deadline_moment(entered))]
    if not entered.is_in(call.place):
        where = Phrase("Its final is played in {channel}, so make sure that you can see it.")
        told.append(where.given(channel=Mention(entered.place.channel, "channel")))
    await call.reply(Message([Text(call.locale.lines(told))]))


async def _leave(call: Call, seen: Tournament) -> None:
    try:
        left = await call.house.entries.leave(call.request, seen, call.person)
    except TournamentBegun:
        await ask_to_give_up(call, seen.id, *held_in(seen, call.place))
        return
    if buy_in := left.terms.buy_in:
        told = Phrase("You have withdrawn, and your {chips} are back.", chips=chips(buy_in))
    else:
        told = Phrase("You have withdrawn.")
    await _tell(call, left, told)


def _result_in(channel: str, results: list[TournamentResult]) -> TournamentResult | None:
    return next((each for each in results if each.channel == channel), None)


async def _result_blocks(call: Call, result: TournamentResult) -> list[Block]:
    """Return a result with the caller's place, unless the news after this answer tells that."""
    is_news = await call.house.tournaments.has_untold_place(
        call.server, call.person, result.channel
    )
    own_place = None if is_news else result.places.get(call.person)
    return last_result_blocks(result, own_place, call.locale)


async def _show_result(call: Call, result: TournamentResult) -> None:
    blocks = await _result_blocks(call, result)
    await call.reply(Message(blocks, call.locale.text("Blackjack tournament")))


async def _standings(
    call: Call, tournament: Tournament, last: TournamentResult | None = None
) -> None:
    """Show how the tournament stands for the caller, and below that any last result."""
    own = _own_part(tournament, call.person)
    if tournament.is_qualifying(call.person):
        table = await call.house.qualifiers.look(tournament, call.person)
        played = table.view.sitting.rounds if table else 0
        stack = table.view.sitting.stacks[call.person] if table else STACK
        so_far = Phrase("You have played {hands}, and your stack is <b>{stack}</b>.")
        own = [so_far.given(hands=hands(played), stack=stack)]
    shown = tournament_message(tournament, call.locale, [*own, *held_in(tournament, call.place)])
    below = await _result_blocks(call, last) if last else []
    await call.reply(replace(shown, blocks=[*shown.blocks, *below]))


async def _play(call: Call, tournament: Tournament) -> None:
    if tournament.phase == "entries":
        if call.person in tournament.entrants:
            wait = Phrase("The tournament starts {when}, and I will ping you then.")
            await _tell(call, tournament, wait.given(when=deadline_moment(tournament)))
        else:  # Its message has the terms, and Join.
            await _standings(call, tournament)
        return
    if tournament.phase in ("qualifier", "counting"):
        await QualifierTable(call, tournament).serve_command(call.values.get("bet", ""))
        return
    if call.person in tournament.no_shows:
        raise Declined(_no_show_words(tournament))
    if call.person not in tournament.contenders:
        raise NotEntered
    await call.house.entries.get_ready(call.request, tournament)
    told = [await _where_the_final_is(call, tournament)]
    if "bet" in call.values:
        told.append(Phrase("Your bet was not placed, so no chips were taken."))
    await _tell(call, tournament, *told)


async def _where_the_final_is(call: Call, tournament: Tournament) -> Phrase:
    if tournament.phase == "interval":
        return Phrase(
            "You are ready. The final begins {when}, or once all are.",
            when=deadline_moment(tournament),
        )
    table = await call.house.tables.look(tournament.table)
    if not (table and table.live_heat and table.has_message):
        return Phrase(
            "The final takes the table in {channel} in a moment, once its round has ended.",
            channel=Mention(tournament.place.channel, "channel"),
        )
    if call.person not in table.view.sitting.stacks:
        raise Declined(_no_show_words(tournament))
    if not table.has_seated(call.person):
        raise OutOfFinal
    the_table = link_to(table, call.locale)
    if not tournament.is_in(call.place):
        return Phrase("The final is at {the_table}.", the_table=the_table)
    return Phrase(
        "The final is at {the_table}. Bet with its buttons, or as in {command}.",
        the_table=the_table,
        command=Usage(f"bet {tournament.rules.min_bet}"),
    )


def _no_show_words(tournament: Tournament) -> Phrase:
    if tournament.terms.buy_in:
        return Phrase("You did not come in time, so you are out, and your buy-in goes back.")
    return Phrase("You did not come in time, so you are out.")


def _own_part(tournament: Tournament, person: str) -> list[Fact]:
    """Return lines on how the person stands. Others' stacks stay secret during the qualifier."""
    run = tournament.runs.get(person)
    if person not in tournament.entrants:
        return [Phrase("You have not entered.")]
    if person in tournament.no_shows:
        return [_no_show_words(tournament)]
    if person in tournament.withdrawn:
        return [Phrase("You are out of the tournament.")]
    if not tournament.finalists:
        if not run:
            return [Phrase("You have entered.")]
        finished = Phrase("You have finished, with a stack of <b>{stack}</b>.", stack=run.stack)
        return [finished, wait_for_final(tournament)]
    if run and run.hands:
        ranked = list(dict.fromkeys([*tournament.finalists, *tournament.qualified]))
        came = Phrase("In the qualifier you finished #{rank} of {size}, with a stack of {stack}.")
        return [came.given(rank=ranked.index(person) + 1, size=len(ranked), stack=run.stack)]
    return [] if person in tournament.finalists else [Phrase("You played no hand, so you are out.")]
