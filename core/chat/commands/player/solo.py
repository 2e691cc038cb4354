"""The command and the buttons of the solo table."""

from core.chat.command import Option
from core.chat.commands.flows.bet_form import AMOUNTS, main_bet
from core.chat.commands.flows.flow import add_buttons
from core.chat.commands.flows.solo import SoloTable
from core.chat.dispatch.call import Call
from core.chat.dispatch.line_options import choice_named, key
from core.chat.dispatch.overload import Priority
from core.chat.dispatch.routes import Routes
from core.chat.dispatch.sharing import share
from core.chat.message import Message
from core.chat.text.catalogue import Listed
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted
from core.chat.views import parts
from core.chat.views.buttons import MOVE_NAMES, decode_decision
from core.chat.views.private import next_game_words, tone_of
from core.game.games import GAMES, GameName
from core.game.refusals import StaleDecision

routes = Routes()
add_buttons(routes, SoloTable)

_GAME = Option("game", "The game to play, now and from now on", kind="text", choices=list(GAMES))


@routes.command(
    "solo",
    "Play at a private table of your own, at once",
    Option("bet", AMOUNTS),
    _GAME,
    priority=Priority.BET,
)
async def solo(call: Call) -> None:
    table, typed, game = SoloTable(call), call.values.get("bet", ""), call.values.get("game")
    if named := choice_named(_GAME, typed):  # On Discord, a lone word lands in the first option.
        typed, game = "", named
    elif typed.isalpha() and key(typed) not in MOVE_NAMES:
        _check_is_amount(call, typed)
    if game:
        await table.choose_game(_game_named(game))
    await table.serve_command(typed)


@routes.control("solo-game")
async def choose_game(call: Call) -> None:
    solo, game = SoloTable(call), _game_named(call.values.get("choice", ""))
    await solo.choose_game(game)
    table = await solo.ready_table()
    await solo.rewrite(table, solo.remarks([next_game_words(game)] if table.live_round else []))


@routes.control("solo-refresh")
async def refresh(call: Call) -> None:
    solo = SoloTable(call)
    await solo.rewrite(await solo.ready_table())


@routes.control("solo")
async def open_table(call: Call) -> None:
    solo = SoloTable(call)
    table = await solo.ready_table()
    call.may_invite = not table.live_round
    await call.reply(await solo.message(table))


@routes.control("solo-rules", costly=True)
async def show_rules(call: Call) -> None:
    await SoloTable(call).show_rules()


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


def _check_is_amount(call: Call, word: str) -> None:
    """Refuse a word that is no bet with the list of games, since a game was probably meant."""
    try:
        main_bet(call, word)
    except Declined:
        raise Declined(
            "{typed} is neither a bet nor a game. The games are {games}.",
            typed=quoted(word),
            games=Listed(list(GAMES), "and"),
        ) from None
