"""Moves, and getting up from the table."""

from core.chat.command import Option
from core.chat.commands.player.cannot_post import show_privately
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.table.buttons import decode_decision
from core.chat.text.amounts import parse_amount
from core.chat.text.facts import chips
from core.game.actions import Decision, Leave, Play
from core.game.events import BetReturned
from core.game.moves import Move
from core.game.refusals import StaleDecision
from core.house.refusals import NoTable

routes = Routes()


@routes.command(
    "play",
    "Make a move, as the buttons do",
    Option("move", "What to do", required=True, kind="text", choices=[str(move) for move in Move]),
)
async def play(call: Call) -> None:
    await _move(call, Play(call.person, Move(call.values["move"])))


@routes.control("play")
async def play_button(call: Call, decision: str, move: str) -> None:
    if move not in list(Move):
        raise StaleDecision
    await _move(call, Play(call.person, Move(move), decode_decision(decision)))


@routes.command(
    "insure",
    "Take insurance against the dealer's ace",
    Option("amount", "Up to half your bet, which is the default"),
)
async def insure(call: Call) -> None:
    amount = parse_amount(call.values.get("amount", "max"))
    await _move(call, Play(call.person, Move.INSURE, insurance=amount))


@routes.command("leave", "Give up your seat. A dealt hand stands, and is still paid")
async def leave(call: Call) -> None:
    await _leave(call, None)


@routes.control("leave")
async def leave_button(call: Call, decision: str) -> None:
    await _leave(call, decode_decision(decision))


@routes.command("table", "Post the table again, at the bottom of the channel", costly=True)
async def table(call: Call) -> None:
    seen = await call.table()
    if seen is None or seen.view.is_closed:
        raise NoTable
    call.painter.redraw(call.ref, repost=True)
    if failure := await call.painter.failure_at(call.ref, of_repost=True):
        await show_privately(call, failure)


async def _move(call: Call, move: Play) -> None:
    await call.act(move)
    if failure := await call.failure_to_draw():
        await show_privately(call, failure)


async def _leave(call: Call, decision: Decision | None) -> None:
    played = await call.act(Leave(call.person, decision))
    round_ = played.table.view.round
    returned = [e for e in played.events if isinstance(e, BetReturned) and e.player == call.person]
    if returned:
        await call.say(
            "You have left the table. Your bet of {chips} is back in your wallet.",
            chips=chips(returned[-1].bet.total),
        )
    elif round_ and round_.phase != "over" and any(s.player == call.person for s in round_.spots):
        await call.say(
            "You have left the table. Your hand stands, and is paid when the round ends."
        )
    else:
        await call.say("You have left the table.")
