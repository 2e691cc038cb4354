"""The command and the buttons of the solo table."""

from core.chat.command import Option
from core.chat.commands.flows.bet_form import AMOUNTS
from core.chat.commands.flows.flow import add_buttons
from core.chat.commands.flows.solo import SoloTable
from core.chat.dispatch.call import Call
from core.chat.dispatch.overload import Priority
from core.chat.dispatch.routes import Routes
from core.chat.dispatch.sharing import share
from core.chat.message import Message
from core.chat.text.declined import Declined
from core.chat.views import parts
from core.chat.views.buttons import decode_decision
from core.chat.views.private import tone_of
from core.game.games import GAMES, GameName
from core.game.refusals import StaleDecision

routes = Routes()
add_buttons(routes, SoloTable)


@routes.command(
    "solo",
    "Play at a private table of your own, at once",
    Option("bet", AMOUNTS),
    Option("game", "The game to play, now and from now on", kind="text", choices=list(GAMES)),
    priority=Priority.BET,
)
async def solo(call: Call) -> None:
    table = SoloTable(call)
    if game := call.values.get("game"):
        await table.choose_game(_game_named(game))
    await table.serve_command(call.values.get("bet", ""))


@routes.control("solo-game")
async def choose_game(call: Call) -> None:
    table = SoloTable(call)
    await table.choose_game(_game_named(call.values.get("choice", "")))
    await table.rewrite(await table.ready_table())


@routes.control("solo")
async def open_table(call: Call) -> None:
    await SoloTable(call).open()


@routes.control("share-solo", costly=True)
async def share_result(call: Call, decision: str) -> None:
    table = await SoloTable(call).look()
    if not (table and table.view.round and table.view.decision == decode_decision(decision)):
        raise Declined("Only your latest solo result can be shared.")
    locale = call.public_locale
    hands = parts.hands(table._replace(balances={}), locale)
    title = locale.text(parts.game_words(table.view).solo)
    await share(call, Message(hands, title, tone=tone_of(table.view)))


def _game_named(name: str) -> GameName:
    for game in GAMES:
        if game == name:
            return game
    raise StaleDecision
