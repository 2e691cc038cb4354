"""The command and the buttons of the solo table."""

from core.chat.command import Option
from core.chat.commands.flows.bet_form import AMOUNTS
from core.chat.commands.flows.flow import add_buttons
from core.chat.commands.flows.solo import SoloTable
from core.chat.dispatch.call import Call
from core.chat.dispatch.overload import Priority
from core.chat.dispatch.routes import Routes
from core.chat.dispatch.sharing import share
from core.chat.message import Button, Message
from core.chat.text import rule_words
from core.chat.text.declined import Declined
from core.chat.text.game_words import GAME_WORDS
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


@routes.control("solo-rules", costly=True)
async def show_rules(call: Call) -> None:
    """Show the solo table's rules, which may be those of another game than the channel's."""
    rules, locale = await SoloTable(call).rules_in_play(), call.locale
    edge = (await call.solve(rules)).house_edge
    blocks = rule_words.explained(rules, edge, locale, is_solo=True)
    chart = Button(f"chart:{SoloTable.kind}", locale.text("Strategy chart"))
    await call.reply(Message(blocks, locale.text(GAME_WORDS[rules.game].solo), controls=[[chart]]))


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
