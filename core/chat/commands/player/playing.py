"""The commands that make a move, leave the table and repost the table."""

from core.chat.command import Option
from core.chat.commands.flows.cannot_post import show_privately
from core.chat.commands.flows.private import PrivateTable, own_table_with_hand
from core.chat.commands.flows.typed import table_for_move
from core.chat.commands.player.tournament import ask_to_give_up
from core.chat.dispatch import confirming
from core.chat.dispatch.call import Call
from core.chat.dispatch.overload import Priority
from core.chat.dispatch.routes import Routes
from core.chat.message import Usage
from core.chat.text.amounts import parse_amount
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.text.facts import chips
from core.chat.text.game_words import GAME_WORDS
from core.chat.views.buttons import MOVE_NAMES, decode_decision, encode_decision
from core.chat.views.front_door import lobby_message
from core.game.actions import Decision, Leave
from core.game.events import BetReturned
from core.game.moves import Move
from core.game.refusals import NotSeated, StaleDecision
from core.house.model.refusals import NoTable, WrongChannel
from core.house.tables.snapshot import Snapshot

routes = Routes()


@routes.command(
    "play",
    "Start playing, or make a move as the buttons do",
    Option("move", "What to do", kind="text", choices=list(MOVE_NAMES)),
    Option("amount", "Only for insure: at most half your bet. Leave it out for the full half"),
    priority=Priority.MOVE,
)
async def play(call: Call) -> None:
    move, amount = call.values.get("move"), call.values.get("amount")
    if amount and move != Move.INSURE:
        raise Declined(
            "An amount goes only with insurance, as in {command}.",
            command=Usage("play insure 20", is_for_here=False),
        )
    insurance = parse_amount(amount, call.locale) if amount else "max"
    table = await table_for_move(call)
    if move:
        await table.play_word(move, insurance)
    elif isinstance(table, PrivateTable):
        await table.open()
    else:
        await _offer_tables(call)


@routes.command("leave", "Give up your seat. A dealt hand stands, and is still paid")
async def leave(call: Call) -> None:
    seen = await call.table()
    if seen and seen.live_heat and seen.has_seated(call.person):
        await ask_to_give_up(call, seen.live_heat.name)
        return
    try:
        await call.say(await _leave(call, seen, None))
    except NotSeated:
        if private := await own_table_with_hand(call):
            raise Declined(
                "You have no seat here, and a solo table needs no leaving. "
                "{command} shows your hand there.",
                command=Usage(private.kind),
            ) from None
        raise


@routes.control("leave")
async def leave_button(call: Call, decision: str) -> None:
    """Leave the table, but ask first if the person has a hand to play or is in a final.

    The button lies under Stand, so a slip of the finger must not cost a hand.
    """
    call.interaction.expect_reply()
    seen, at = await call.table(), decode_decision(decision)
    if seen is None or seen.view.decision.table != at.table:
        raise StaleDecision
    at = seen.view.decision
    if seen.live_heat and seen.has_seated(call.person):
        await ask_to_give_up(call, seen.live_heat.name)
    elif call.person in seen.view.hands_to_play:
        warning = GAME_WORDS[seen.rules_in_play.game].leaving
        title, label = Phrase("Leave with a hand in play?"), Phrase("Leave the table")
        await confirming.ask(call, title, [warning], f"leave-hand:{encode_decision(at)}", label)
    else:
        await call.say(await _leave(call, seen, at))


@routes.control("leave-hand")
async def leave_hand(call: Call, decision: str, asked_at: str) -> None:
    confirming.check_fresh(call, asked_at)
    left = await _leave(call, None, decode_decision(decision), has_reply=False)
    await call.rewrite(call.locale.say(left))


@routes.command("table", "Post the table again, at the bottom of the channel", costly=True)
async def table(call: Call) -> None:
    seen = await call.table()
    if seen is None or seen.view.is_closed:
        if not (private := await own_table_with_hand(call)):
            raise NoTable
        await private.open()
        return
    call.receipt = Phrase("The table is now at the bottom of the channel.")
    call.live.tables.repost(call.ref.timer)
    if failure := await call.live.tables.failure_at(call.ref.timer, of_repost=True):
        await show_privately(call, failure)


async def _offer_tables(call: Call) -> None:
    """Point a seated person to the table, and offer anyone else a choice of tables."""
    config, seen = await call.config(), await call.house.tables.look_unless_damaged(call.ref)
    if seen and seen.has_seated(call.person):
        await call.say(
            "You have a seat here, so use the table's buttons. {command} shows it again.",
            command=Usage("table"),
        )
    elif not config.access.allows(call.place):
        raise WrongChannel(config.access.channels)
    else:
        await call.reply(lobby_message(config.settings, call.locale))


async def _leave(
    call: Call, before: Snapshot | None, decision: Decision | None, *, has_reply: bool = True
) -> Phrase:
    played = await call.act(Leave(call.person, decision), has_reply=lambda _: has_reply)
    round_ = played.table.view.round
    returned = [e for e in played.events if isinstance(e, BetReturned) and e.player == call.person]
    if returned:
        return Phrase(
            "You have left the table. Your bet of {chips} is back in your wallet.",
            chips=chips(returned[-1].bet.total),
        )
    if before and call.person in before.view.waiting_list:
        return Phrase("You are off the waiting list.")
    if round_ and round_.phase != "over" and any(s.player == call.person for s in round_.spots):
        return GAME_WORDS[round_.rules.game].left
    return Phrase("You have left the table.")
