"""The command that adds and removes computer players."""

from itertools import count, islice

from core.chat.command import Option
from core.chat.commands.flows.cannot_post import check_may_post, check_shown
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Message, Text, Usage
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Listed, Phrase, Plural, Several
from core.chat.text.declined import Declined
from core.chat.text.facts import name_of, quoted
from core.chat.text.game_words import GAME_WORDS
from core.chat.text.locale import Locale
from core.game.actions import Join, Leave
from core.game.refusals import NotInHeat, TableFull
from core.game.seats import bot_id, is_bot, parse_bot_id
from core.odds.strategies import STRATEGIES, strategies_for

routes = Routes()

_MOST = 6
_GUIDE = {
    "bots add basic": Phrase("{command} seats one that plays perfectly, with a flat bet."),
    "bots add counter": Phrase(
        "{command} seats one that counts cards, and bets 1 to 12 units. It is for classic "
        "blackjack alone, and bets flat if the game changes."
    ),
    "bots remove": Phrase(
        "{command} sends them away. They use house chips, and give way to people."
    ),
}


@routes.command(
    "bots",
    "Add or remove computer players",
    Option("action", "What to do", choices=["add", "remove"]),
    Option("strategy", "basic bets flat; counter counts cards", choices=list(STRATEGIES)),
    Option("count", "How many: by default, add one or remove all"),
    costly=True,
)
async def bots(call: Call) -> None:
    table = await call.table()
    seats = table.view.seats if table else ()
    seated = [seat.player for seat in seats if is_bot(seat.player)]
    action, strategy = call.values.get("action"), call.values.get("strategy")
    if action == "remove":
        chosen = [bot for bot in reversed(seated) if strategy in (None, parse_bot_id(bot)[0])]
        if not chosen:
            raise Declined("No such bot is seated here.")
        chosen = chosen[: _how_many(call, default=len(chosen))]
        for step, bot in enumerate(chosen):
            await call.act_as_step(Leave(bot), str(step))
        await call.say(
            Plural(
                "{bots} left the table.", "{bots} left the table.", len(chosen), bots=_names(chosen)
            )
        )
    elif call.values:
        if table and table.view.reserved_for:
            raise NotInHeat
        wanted, room = _how_many(call, default=1), (await call.rules()).seats - len(seats)
        if room <= 0:
            raise TableFull
        await _add(call, seated, strategy, min(wanted, room))
        if room < wanted:
            await call.say(
                Several(
                    "I seated {some} of the {n} bots, which fills the table.", wanted, some=room
                )
            )
    else:
        await call.reply(_overview(seated, call.locale))


async def _add(call: Call, seated: list[str], strategy: str | None, how_many: int) -> None:
    check_may_post(call)
    rules = await call.rules()
    strategies = strategies_for(rules)
    if strategy and strategy not in strategies:
        raise Declined(
            "That bot counts cards in classic blackjack alone, and this is {game}. "
            "{command} seats another.",
            game=GAME_WORDS[rules.game].name,
            command=Usage("bots add basic"),
        )
    await call.solve(rules)
    taken = {parse_bot_id(bot)[1] for bot in seated}
    free = (number for number in count(1) if number not in taken)
    added = [
        bot_id(strategy or strategies[(number - 1) % len(strategies)], number)
        for number in islice(free, how_many)
    ]
    for step, bot in enumerate(added):
        await call.act_as_step(Join(bot), str(step))
    await check_shown(call)
    call.receipt = Plural("{bots} has a seat.", "{bots} have seats.", how_many, bots=_names(added))


def _how_many(call: Call, default: int) -> int:
    if (typed := call.values.get("count")) is None:
        return default
    number = read_number(typed)
    if number is None or not 1 <= number <= _MOST:
        raise Declined(
            "{typed} is not a number of bots. Choose 1 to {most}.", typed=quoted(typed), most=_MOST
        )
    return number


def _overview(seated: list[str], locale: Locale) -> Message:
    here = Phrase("Seated here: {bots}.") if seated else Phrase("No bots are seated here.")
    guide = [what.given(command=Usage(command)) for command, what in _GUIDE.items()]
    lines = locale.lines([here.given(bots=_names(seated)), *guide])
    return Message([Text(lines)], locale.text("Computer players"))


def _names(bots: list[str]) -> Listed:
    return Listed([name_of(bot) for bot in bots])
