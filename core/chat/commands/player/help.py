"""How to play, and by which rules."""

from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Block, Bold, Line, Message, Note, Text, Usage, joined
from core.chat.text import rule_words

routes = Routes()

_THE_GAME: list[Line] = [
    ["Get closer to 21 than the dealer without going over. Go over and you bust, and lose."],
    ["Number cards count as shown, J, Q and K count 10, and an ace is 11 or 1, whichever helps."],
    ["You get two cards and see one of the dealer's, who plays last and must draw to 17."],
    ["A win doubles your bet and a tie returns it. An ace with a 10 is a blackjack."],
]
_THE_MOVES: list[Line] = [
    [Bold("Hit"), " takes a card. ", Bold("Stand"), " ends your turn."],
    [Bold("Double"), " doubles your bet for exactly one more card."],
    [Bold("Split"), " plays a pair as two hands, with a bet on each."],
    [Bold("Surrender"), " gives up for half your bet."],
    [Bold("Insurance"), " is a side bet that the dealer's ace makes a blackjack."],
]
_COMMANDS = {
    "At the table": ("bet 100", "leave", "table", "rules", "bots"),
    "Chips": ("balance", "daily", "give", "stats", "leaderboard"),
    "Play better": ("hint", "review", "chart"),
    "Check the dealer": ("history", "verify"),
    "For yourself": ("me break", "me phrase", "me forget"),
}


@routes.command("rules", "This table's rules, paytables and house edge", costly=True)
async def rules(call: Call) -> None:
    rules = await call.rules()
    edge = (await call.solve(rules)).house_edge
    odds = Text(rule_words.edge_lines(edge))
    table = await call.table()
    round_ = table.view.round if table else None
    is_ahead = round_ and round_.phase != "over" and round_.rules != rules
    title = "House rules from the next round" if is_ahead else "House rules"
    await call.reply(Message([odds, *rule_words.in_full(rules), rule_words.EDGE_ASSUMES], title))


@routes.command("help", "How to play, and every command")
async def show_help(call: Call) -> None:
    start: Line = ["To start, type ", Usage("join 50"), ". That takes a seat and bets 50 chips."]
    commands: list[Line] = [
        [
            f"{heading}: ",
            Usage(first),
            ", ",
            *joined([Usage(name, is_brief=True) for name in others]),
        ]
        for heading, (first, *others) in _COMMANDS.items()
    ]
    admins: Line = ["Admins start at ", Usage("help", admin=True), "."]
    blocks: list[Block] = [
        Text([start]),
        Text(_THE_GAME, "The game"),
        Text(_THE_MOVES, "Moves"),
        Text(commands, "Commands"),
        Note([["Chips are play money: they cannot be bought or cashed. ", *admins]]),
    ]
    await call.reply(Message(blocks, "How to play blackjack"))
