"""Entering a tournament, and following it."""

from contextlib import suppress

from core.chat.command import Option
from core.chat.commands.flows.bet_form import AMOUNTS
from core.chat.commands.flows.flow import add_buttons
from core.chat.commands.flows.qualifier import QualifierTable
from core.chat.dispatch import confirming
from core.chat.dispatch.call import Call
from core.chat.dispatch.overload import Priority
from core.chat.dispatch.routes import Routes
from core.chat.message import Message, Moment, Text, Usage
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.declined import Declined
from core.chat.text.facts import chips, hands
from core.chat.views.table import link_to
from core.chat.views.tournament import starts_when, tournament_message
from core.game.actions import Leave
from core.game.refusals import NotSeated
from core.house.model.refusals import NotEntered, OutOfFinal, TournamentBegun
from core.house.model.tournament import STACK, Tournament

routes = Routes()
add_buttons(routes, QualifierTable)

OUT_WITH_BUY_IN = Phrase(
    "You are out of the tournament. A buy-in comes back if you had not begun to play."
)


@routes.command("tournament join", "Enter this channel's tournament", priority=Priority.BET)
async def join(call: Call) -> None:
    await _join(call, await call.tournament())


@routes.control("tournament-join", priority=Priority.BET)
async def join_button(call: Call, name: str) -> None:
    await _join(call, await call.tournament(name))


@routes.command("tournament leave", "Withdraw. Before the start, your buy-in comes back")
async def leave(call: Call) -> None:
    await _leave(call, await call.tournament())


@routes.control("tournament-leave")
async def leave_button(call: Call, name: str) -> None:
    await _leave(call, await call.tournament(name))


@routes.control("tournament-give-up")
async def give_up(call: Call, name: str, asked_at: str) -> None:
    confirming.check_fresh(call, asked_at)
    seen, entries = await call.tournament(name), call.house.entries
    left = await entries.leave(call.request, seen, call.person, even_if_begun=True)
    if left.phase in ("seating", "final") and (table := await call.table()) and table.live_heat:
        with suppress(NotSeated):
            await call.act_as_step(Leave(call.person), "leave")
    out = OUT_WITH_BUY_IN if left.terms.buy_in else Phrase("You are out of the tournament.")
    await call.rewrite(call.locale.say(out))


@routes.command("tournament standings", "How this channel's tournament stands")
async def standings(call: Call) -> None:
    await _standings(call, await call.tournament())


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
    await _play(call, await call.tournament())


@routes.control("tournament-play", priority=Priority.BET)
async def play_button(call: Call, name: str) -> None:
    await _play(call, await call.tournament(name))


async def ask_to_give_up(call: Call, name: str) -> None:
    warning = Phrase(
        "You could not come back. If you have pressed Play or bet, any buy-in stays in the pool."
    )
    title, label = Phrase("Leave the tournament?"), Phrase("Leave the tournament")
    await confirming.ask(call, title, [warning], f"tournament-give-up:{name}", label)


async def _join(call: Call, seen: Tournament) -> None:
    entered = await call.house.entries.join(call.request, seen)
    phrase = (
        Phrase("You are in, for a buy-in of {chips}. It starts {when}, and I will ping you then.")
        if entered.terms.buy_in
        else Phrase("You are in. It starts {when}, and I will ping you then.")
    )
    await call.say(phrase.given(chips=chips(entered.terms.buy_in), when=starts_when(entered)))


async def _leave(call: Call, seen: Tournament) -> None:
    try:
        left = await call.house.entries.leave(call.request, seen, call.person)
    except TournamentBegun:
        await ask_to_give_up(call, seen.id)
        return
    if buy_in := left.terms.buy_in:
        await call.say("You have withdrawn, and your {chips} are back.", chips=chips(buy_in))
    else:
        await call.say("You have withdrawn.")


async def _standings(call: Call, tournament: Tournament) -> None:
    own = _own_part(tournament, call.person)
    if tournament.is_qualifying(call.person):
        table = await call.house.qualifiers.look(tournament, call.person)
        played = table.view.sitting.rounds if table else 0
        stack = table.view.sitting.stacks[call.person] if table else STACK
        so_far = Phrase("You have played {hands}, and your stack is <b>{stack}</b>.")
        own = [so_far.given(hands=hands(played), stack=stack)]
    await call.reply(tournament_message(tournament, call.locale, own))


async def _play(call: Call, tournament: Tournament) -> None:
    if tournament.phase == "entries":
        if call.person not in tournament.entrants:  # Its message has the terms, and Join.
            own = _own_part(tournament, call.person)
            await call.reply(tournament_message(tournament, call.locale, own))
            return
        raise Declined(
            "The tournament starts {when}, and I will ping you then.", when=starts_when(tournament)
        )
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
    await call.reply(Message([Text(call.locale.lines(told))]))


async def _where_the_final_is(call: Call, tournament: Tournament) -> Phrase:
    if tournament.phase == "interval":
        return Phrase(
            "You are ready. The final begins {when}, or once all are.",
            when=Moment(tournament.deadline, "countdown"),
        )
    table = await call.table()
    if not (table and table.live_heat and table.has_message):
        return Phrase("The final takes this channel's table in a moment, once its round has ended.")
    if call.person not in table.view.sitting.stacks:
        raise Declined(_no_show_words(tournament))
    if not table.has_seated(call.person):
        raise OutOfFinal
    return Phrase(
        "The final is at {the_table}. Bet with its buttons, or as in {command}.",
        the_table=link_to(table, call.locale),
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
        finished = Phrase("You have finished, with a stack of <b>{stack}</b>.")
        return [finished.given(stack=run.stack) if run else Phrase("You have entered.")]
    if run and run.hands:
        ranked = list(dict.fromkeys([*tournament.finalists, *tournament.qualified]))
        came = Phrase("In the qualifier you came number {rank} of {size}, with a stack of {stack}.")
        return [came.given(rank=ranked.index(person) + 1, size=len(ranked), stack=run.stack)]
    return [] if person in tournament.finalists else [Phrase("You played no hand, so you are out.")]
