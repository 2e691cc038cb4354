"""Commands on Discord that are answered in private."""

from itertools import cycle

from core.game.games import GAMES
from tests.fakes.client import until
from tests.fakes.discord.screen import show

ADMINS = [f"admin{number}" for number in range(8)]


async def ask(chat, person, line, channel, server):
    return await _reply(chat.type(person, line, channel, server))


async def solo_round(chat, person, channel, server):
    reply = await ask(chat, person, "solo 10", channel, server)
    while "Bet 10" not in (shown := show(reply, chat.fake.directory.names)).buttons:
        label = next(
            each for each in ("Decline", "Stand", "Stick", "Twist") if each in shown.buttons
        )
        reply = await _reply(chat.click(person, shown, label))


async def picture(chat, person, line, channel, server):
    reply = await ask(chat, person, line, channel, server)
    assert reply.files, reply.body


async def set_rule(chat, admin, change, server):
    """Return once the new rules are solved, which a second answer may tell."""
    exchange = chat.type(admin, f"admin set {change}", "lobby", server)
    await until(lambda: any("edge" in str(each.body) for each in exchange.shown), seconds=30)


async def new_rule_sets(chat, server):
    """Each step changes a rule, which the bot solves. There are more sets than it keeps."""
    # They take turns, because a fast machine solves more than one person may ask for.
    chat.fake.admins.update(ADMINS)
    admins = cycle(ADMINS)
    for game, pays in zip(cycle(GAMES), cycle(("6:5", "7:5", "1:1", "2:1", "3:2"))):
        decks = (f"decks {decks}" for decks in range(1, 8))
        for change in (f"game {game}", f"blackjack_pays {pays}", *decks, "max_hands 4"):
            await set_rule(chat, next(admins), change, server)
            yield


async def _reply(exchange):
    """Once it has taken the place of any "thinking"."""
    await exchange.answered.wait()
    await until(lambda: exchange.shown and not exchange.is_thinking, seconds=30)
    return exchange.shown[-1]
