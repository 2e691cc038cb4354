"""A home-made platform, written against the first release. Mend the program, never this file."""

import asyncio
import secrets
import time
from itertools import count

import pytest
from redis.asyncio import Redis

from adapters.redis.connection import connect
from adapters.redis.store import RedisStore
from core.chat.chat import Chat
from core.chat.commands import COMMANDS
from core.chat.message import (
    Bold,
    Cards,
    Code,
    Link,
    Mention,
    Menu,
    Moment,
    Note,
    Preformatted,
    Rows,
    Text,
    Usage,
    row_as_line,
)
from core.chat.platform import ChannelClosed, Rights
from core.game.cards import parse_cards
from core.game.shuffle import FairCards, StackedCards
from core.house.house import House
from core.house.place import Place, Server

PLACE = Place(Server("pager", "office"), "lobby")


def spelled(span):
    match span:
        case str(text) | Bold(text) | Code(text) | Usage(text) | Link(text) | Mention(text):
            return text
        case Cards(cards):
            return " ".join(card.code if card else "??" for card in cards)
        case Moment():
            return "soon"
    raise TypeError(span)


def lines_of(block):
    match block:
        case Text(lines) | Note(lines):
            return lines
        case Rows(rows):
            return map(row_as_line, rows)
        case Preformatted(text):
            return [[text]]
    raise TypeError(block)


def drawn(message):
    lines = [line for block in message.blocks for line in lines_of(block)]
    return "\n".join("".join(map(spelled, line)) for line in lines)


class Pager:
    name = "pager"
    has_roles = False
    is_rationed = False
    how_to_admit = "plug the pager in"

    def __init__(self):
        self.messages = {}
        self.barred = None
        self._ids = map(str, count(1))

    def serves(self, server):
        return True

    async def post(self, place, message, key):
        if self.barred:
            raise self.barred
        self.messages[message_id := next(self._ids)] = message
        return message_id

    async def pace(self, place, message_id): ...

    async def edit(self, place, message_id, message):
        self.messages[message_id] = message

    async def delete(self, place, message_id):
        del self.messages[message_id]


class Page:
    place = PLACE
    person = "ann"
    can_post = None

    def __init__(self, pager, message_id=None):
        self.id = secrets.token_hex(8)
        self.message_id = message_id
        self.answers = []
        self._pager = pager

    async def defer(self): ...

    async def reply(self, message):
        self.answers.append(drawn(message))

    async def refuse(self, message, field=None):
        await self.reply(message)

    async def replace(self, message):
        if self.message_id:
            await self._pager.edit(self.place, self.message_id, message)
        else:
            await self.reply(message)

    async def open(self, form):
        self.answers.append(form.title)

    async def finish(self, receipt):
        if not self.answers:
            await self.reply(receipt)

    async def rights(self):
        return Rights(True)

    def mentions(self, text):
        return [Mention(word[1:]) for word in text.split() if word.startswith("@")]

    async def is_person(self, person):
        return True

    async def read_file(self, reference, limit_bytes):
        return None


class Program:
    def __init__(self, client):
        self.skipped = 0
        self.pager = Pager()
        cards = StackedCards(FairCards(secrets.token_bytes), parse_cards("TS 9D KH 8C"))
        house = House(RedisStore(client), lambda: time.time() + self.skipped, cards)
        self.chat = Chat(house, self.pager)

    async def answer(self, listener, *arguments, message_id=None):
        await listener(page := Page(self.pager, message_id), *arguments)
        await self.chat.settled()
        return "\n".join(page.answers)

    async def type(self, text):
        return await self.answer(self.chat.on_text, text)

    async def press(self, label):
        message_id, message = [*self.pager.messages.items()][-1]
        buttons = [each for row in message.controls if not isinstance(row, Menu) for each in row]
        (control,) = [each.id for each in buttons if each.label == label]
        await self.answer(self.chat.on_control, control, {}, message_id=message_id)


def own_client(url):
    return Redis.from_url(url, decode_responses=True)


@pytest.fixture
def open_client():
    return connect


@pytest.fixture
async def program(open_client, redis_url):
    async with open_client(redis_url) as client:
        await client.flushall()
        program = Program(client)
        await program.chat.on_roll_call([PLACE.server])
        yield program
        await program.chat.drain()


@pytest.mark.parametrize("open_client", [connect, own_client])
async def test_a_round_is_played_and_paid(program):
    await program.type("join 100")
    await program.press("Stand")
    assert "1,100" in await program.type("balance")


async def test_a_timer_ends_a_turn(program):
    await program.type("join 100")
    timers = asyncio.create_task(program.chat.run())
    try:
        async with asyncio.timeout(30):
            while "1,100" not in await program.type("balance"):
                program.skipped += 1  # A leap would be taken for an outage.
                await asyncio.sleep(0.1)
    finally:
        timers.cancel()


async def test_every_command_is_answered(program):
    await program.type("join 100")
    await program.press("Stand")
    for command in COMMANDS:
        answer = await program.answer(program.chat.on_command, command.path, {})
        assert answer, command.path
        assert "went wrong" not in answer, command.path


async def test_a_closed_channel_is_explained(program):
    program.pager.barred = ChannelClosed("unplugged")
    assert "plug the pager in" in await program.type("join 100")
