"""`upcard play`: blackjack in the terminal, on the same core and store as the bot."""

import asyncio
import logging
import re
import secrets
import sys
from collections import Counter
from collections.abc import AsyncIterator, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from adapters.redis.client.clock import RedisClock
from adapters.redis.layout.presence import watch_format
from adapters.redis.store import RedisStore
from adapters.terminal.channel import LOCAL, Channel
from adapters.terminal.keyboard import Keyboard, Pipe
from adapters.terminal.leaving import balance_line, leave_table
from adapters.terminal.names import YOU
from adapters.terminal.screen import Screen
from adapters.terminal.session import Session
from bot.counting import count
from bot.errors import Failure
from bot.logs import start_logging
from bot.rules_file import load_rules
from bot.settings import Settings, load_settings
from bot.signals import on_stop_signal
from bot.wiring import open_redis
from core.chat.chat import Chat
from core.chat.message import Bold, Message, Text, Usage
from core.chat.rules.saving import override_words
from core.chat.text import rule_words
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.locale import ENGLISH
from core.game.cards import Card, parse_cards
from core.game.games import game_of
from core.game.rules import Rules
from core.game.shuffle import StackedCards
from core.house.house import FAIR_CARDS, House
from core.house.model.place import Place, Server
from core.house.model.refusals import Contradiction
from core.house.servers import tenancy
from core.house.store.errors import UnreadableTable
from core.house.store.request import Request

_WELCOME = (
    Phrase("<b>Upcard blackjack.</b> Type {join} to be dealt in.", join=Usage("join 50")),
    Phrase("{help} teaches the game, and {quit} ends it.", help=Usage("help"), quit=Usage("quit")),
)
_THROWAWAY = re.compile("[0-9a-f]{16}")


def run(rules_file: Path | None, cards: str | None, bots: int) -> None:
    rules = load_rules(rules_file)
    top = () if cards is None else _read_stack(cards, rules)
    settings = load_settings()
    start_logging(settings)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    with suppress(asyncio.CancelledError):
        asyncio.run(_play(settings, rules if rules_file else None, top, bots))


def _read_stack(cards: str, rules: Rules) -> tuple[Card, ...]:
    try:
        top = parse_cards(cards)
    except ValueError as error:
        raise Failure(f"--cards: {error}") from None
    if not top:
        raise Failure('--cards names no card. Give some, as in "AS KD TH 9C".')
    if strangers := [card for card in top if card.code not in game_of(rules).pack]:
        raise Failure(f"--cards has {strangers[0]}, which is not in the pack of {rules.game}.")
    ((card, copies),) = Counter(top).most_common(1)
    if copies > rules.decks:
        shoe = f"a shoe of {count(rules.decks, 'deck')} holds only {rules.decks}"
        raise Failure(f"--cards has {card} {copies} times, but {shoe}.")
    return top


async def _play(settings: Settings, rules: Rules | None, top: tuple[Card, ...], bots: int) -> None:
    stop = asyncio.Event()
    async with AsyncExitStack() as stack:
        stack.enter_context(on_stop_signal())
        client = await stack.enter_async_context(open_redis(settings))
        stack.enter_context(on_stop_signal(stop.set))  # Now there may be chips to settle first.
        clock = await RedisClock.start(client)
        cards = StackedCards(FAIR_CARDS, top) if top else FAIR_CARDS
        house = House(RedisStore(client), clock, cards)
        await _delete_leftovers(house)
        await stack.enter_async_context(_in_background(stop, clock.keep(), watch_format(client)))
        place = await stack.enter_async_context(_throwaway(house)) if top else LOCAL
        screen = Screen(sys.stdout, house.clock)
        if rules and (news := await _import_rules(house, place, rules)):
            screen.show(Message([Text(ENGLISH.lines(news))], ENGLISH.text("House rules")))
        await _run_session(house, place, screen, bots, stop)


@asynccontextmanager
async def _in_background(
    stop: asyncio.Event, *coroutines: Coroutine[None, None, None]
) -> AsyncIterator[None]:
    """Run the coroutines as tasks. A task that fails sets `stop`, and is raised on exit."""
    tasks = [asyncio.create_task(each) for each in coroutines]
    for task in tasks:
        task.add_done_callback(lambda _: stop.set())
    try:
        yield
    finally:
        for task in [task for task in tasks if not task.cancel()]:
            task.result()


async def _run_session(
    house: House, place: Place, screen: Screen, bots: int, stop: asyncio.Event
) -> None:
    channel = Channel(place)
    is_live = sys.stdin.isatty() and sys.stdout.isatty()
    keyboard = _prompt() if is_live else _pipe(screen)
    session = Session(house, chat := Chat(house, channel), channel, screen, keyboard)
    try:
        await chat.locales.look_up(place.server)
        await session.catch_up()
        if bots:
            await session.enter(f"bots add {bots}")
        if is_live:
            screen.show(Message([Text(session.locale.lines(_WELCOME))]))
        await session.run(stop)
    finally:
        acted_for = [name for name, has_acted in session.players.items() if has_acted]
        with suppress(UnreadableTable):
            if result := await leave_table(house, place, acted_for):
                screen.show(result, is_table=True)
        await house.settled()
    for name in session.players:
        screen.write(await balance_line(house, place, name, session.locale))


def _prompt() -> Keyboard:
    from adapters.terminal.prompt import Prompt

    return Prompt()


def _pipe(screen: Screen) -> Keyboard:
    # A file of its own: Python cannot exit while a thread is reading from `sys.stdin`.
    file = open(sys.stdin.fileno(), encoding="utf-8", errors="replace", closefd=False)  # noqa: SIM115
    return Pipe(file, screen)


@asynccontextmanager
async def _throwaway(house: House) -> AsyncIterator[Place]:
    """Yield a place in a temporary server, whose data is deleted on exit."""
    server = Server(LOCAL.server.platform, secrets.token_hex(8))
    try:
        yield LOCAL._replace(server=server)
    finally:
        await house.store.servers.delete(server)


async def _delete_leftovers(house: House) -> None:
    """Mark the temporary servers of crashed runs for deletion, and delete those that are due.

    A server that is still in use survives, since its next commit cancels the deletion.
    """
    platform = LOCAL.server.platform
    logging.getLogger(tenancy.__name__).setLevel(logging.ERROR)  # A player need not hear of this.
    await house.tenancy.reconcile(platform, lambda each: bool(_THROWAWAY.fullmatch(each.id)), [])
    await house.tenancy.delete_overdue(platform)


async def _import_rules(house: House, place: Place, rules: Rules) -> list[Fact]:
    """Save the rules as the server's, and return lines that say what has changed."""
    request = Request(secrets.token_hex(8), place, YOU)
    try:
        old, new = await house.config.change_rules(request, "server", dict(rules), "import")
    except Contradiction as clash:
        raise Failure(
            f"--rules: with the rules that #{clash.channel} has of its own, {clash.problem}.\n"
            "Remove its override in `upcard play`, under `admin rules`."
        ) from None
    news: list[Fact] = [*map(Bold, rule_words.changes(old.rules, new.rules, ENGLISH))]
    if news:
        news += rule_words.edge_words((await house.solutions.solve(rules)).house_edge, warn=True)
    return [*news, *override_words(place, (old, new), "server", dict(rules))]
