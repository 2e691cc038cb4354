"""How to play, and by which rules."""

from contextlib import suppress

from core.chat.commands.flows.solo import SoloTable
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Block, Button, Message, Note, Text, Usage
from core.chat.text import rule_words
from core.chat.text.catalogue import Listed, Phrase
from core.chat.text.game_words import GAME_WORDS
from core.chat.text.locale import Locale
from core.chat.views.front_door import play_buttons
from core.chat.views.game_page import GOAL, SOFT_HANDS, game_page
from core.chat.views.next_steps import with_buttons
from core.game.moves import Move
from core.game.rules import Rules
from core.house.model.config import Config
from core.house.store.errors import StoreUnavailable

routes = Routes()

_TO_START = Phrase("{command} takes a seat and bets 50 chips.", command=Usage("join 50"))
_SOLO = Phrase("{command} deals you a hand in private, with no wait.", command=Usage("solo 50"))
_DAILY = Phrase("{command} gives you free chips.", command=Usage("daily"))
_PUZZLE = Phrase("{command} has five hands to solve each day.", command=Usage("puzzle"))
_BLACKJACK = Phrase(
    "A blackjack is an ace with a 10 or a picture. At <b>{ratio}</b>, a bet of {bet} wins {win}."
)
_PONTOON = Phrase(
    "A pontoon is an ace with a 10 or a picture. At <b>{ratio}</b>, a bet of {bet} wins {win}."
)
_EXAMPLE_BET = 10
_COMMANDS = (
    (Phrase("At the table: {commands}"), ("bet 100", "leave", "table", "rules", "bots")),
    (
        Phrase("Chips: {commands}"),
        ("balance", "daily", "bailout", "give", "shop", "stats", "leaderboard"),
    ),
    (Phrase("Compete: {commands}"), ("tournament join", "tournament play", "tournament standings")),
    (Phrase("Play better: {commands}"), ("hint", "review", "chart", "puzzle", "practice")),
    (Phrase("Check the dealer: {commands}"), ("history", "verify")),
    (Phrase("For yourself: {commands}"), ("me break", "me phrase", "me forget")),
)


@routes.command("rules", "This table's rules, paytables and house edge", costly=True)
async def rules(call: Call) -> None:
    if await (solo := SoloTable(call)).is_playing_other_game():
        await solo.show_rules()
        return
    rules, locale = await call.table_rules(), call.locale
    edge = (await call.solve(rules)).house_edge
    table = await call.table()
    round_ = table.view.round if table else None
    is_ahead = round_ and round_.phase != "over" and round_.rules != rules
    title = Phrase("House rules from the next round") if is_ahead else Phrase("House rules")
    await call.reply(Message(rule_words.explained(rules, edge, locale), locale.text(title)))


@routes.command("help", "How to play, and every command")
async def show_help(call: Call) -> None:
    """Show a help page that fits a phone's screen, with buttons that lead to the rest."""
    locale, rules = call.locale, Rules()
    start, play = [_TO_START], []
    with suppress(StoreUnavailable):
        rules, config = await call.table_rules(), await call.config()
        start += [_SOLO] * config.settings.solo + [_DAILY] * bool(config.settings.daily_chips)
        play = _ways_to_play(call, config)
    words = GAME_WORDS[rules.game]
    small_print = Phrase(
        "Chips are play money: they cannot be bought or cashed. Admins start at {command}.",
        command=Usage("setup", admin=True),
    )
    blocks: list[Block] = [
        Text(locale.lines([[GOAL, " ", words.moves[Move.HIT]], *_terms(rules)])),
        Text(locale.lines([*start, _PUZZLE])),
        Note([locale.line(small_print)]),
    ]
    more = [
        Button("the-game", locale.text("The game in full")),
        Button("commands", locale.text("Commands")),
    ]
    controls = [play, more] if play else [more]
    call.may_invite = True
    await call.reply(Message(blocks, locale.text(words.how_to), controls=controls))


@routes.control("commands")
async def list_commands(call: Call) -> None:
    listed = Message([_commands(call.locale)], call.locale.text("Commands"))
    await call.reply(with_buttons(listed, _ways_to_play(call, await call.config())))


@routes.control("the-game")
async def the_game(call: Call) -> None:
    page = game_page(await call.table_rules(), call.locale)
    await call.reply(with_buttons(page, _ways_to_play(call, await call.config())))


def _ways_to_play(call: Call, config: Config) -> list[Button]:
    return play_buttons(config.settings, call.locale) if config.access.allows(call.place) else []


def _terms(rules: Rules) -> list[Phrase]:
    """Return a sentence on each term that a table uses without explaining it."""
    natural = _PONTOON if rules.game == "pontoon" else _BLACKJACK
    payout = rules.blackjack_pays
    return [
        SOFT_HANDS,
        natural.given(ratio=payout.value, bet=_EXAMPLE_BET, win=payout.on(_EXAMPLE_BET)),
        Phrase("The <b>shoe</b> holds the shuffled decks that I deal from."),
    ]


def _commands(locale: Locale) -> Text:
    groups = [
        group.given(commands=Listed([Usage(first), *(Usage(n, is_brief=True) for n in others)]))
        for group, (first, *others) in _COMMANDS
    ]
    return Text(locale.lines(groups))
