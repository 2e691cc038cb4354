from contextlib import AsyncExitStack
from typing import NamedTuple

import pytest

from adapters.redis.layout.key_values import RedisKeyValues
from adapters.slack.connection import SlackConnection
from core.chat.chat import Chat
from core.chat.message import Button, Message, Text
from core.house.model.meter import Meter
from core.house.model.place import Place, Server
from tests.adapters.messages import say
from tests.fakes.slack import FakeSlack, Names, SlackClient, fake_slack

HOME = Server("slack", Names.id("T", "home"))
LOBBY = Place(HOME, Names.id("C", "lobby"))
P1, P2 = Names.id("U", "p1"), Names.id("U", "p2")


def table(text="The table"):
    return Message([Text([[text]])], controls=[[Button("hit:7", "Hit", "primary")]])


class Heard(NamedTuple):
    interaction: object
    what: str
    details: object


class Script(Meter):
    """A listener that notes what it hears, and answers with `act`."""

    def __init__(self):
        self.heard, self.added, self.removed, self.errors = [], [], [], []
        self.throttles = 0
        self.act = lambda interaction: interaction.reply(say("Heard"))

    async def on_text(self, interaction, text, *, admin=False):
        await self.on_control(interaction, text, admin)

    async def on_control(self, interaction, control_id, values):
        self.heard.append(Heard(interaction, control_id, values))
        try:
            await self.act(interaction)
        except Exception as error:
            self.errors.append(error)
        await interaction.finish(lambda: say("Done"))

    async def on_added(self, server):
        self.added.append(server)

    async def on_removed(self, server):
        self.removed.append(server)

    async def on_server_list(self, present):
        self.present = present

    def throttled(self, platform):
        self.throttles += 1


class Bot(NamedTuple):
    slack: FakeSlack
    client: SlackClient
    connection: SlackConnection
    script: Script

    async def post(self, message=None, channel="lobby", server="home"):
        place = Place(
            Server("slack", self.slack.workspace(server).id), self.slack.channel(channel, server).id
        )
        await self.connection.post(place, message or table(), "key")
        return self.client.messages(channel, server)[-1]

    async def restart(self, key_values=None):
        await self.connection.close()
        connection = self.slack.connection(key_values)
        await connection.start(self.script)
        return self._replace(connection=connection)


@pytest.fixture
def key_values(redis):
    return RedisKeyValues(redis)


@pytest.fixture
async def start():
    """Starts a bot on a new fake. An error that its script met and no test took fails the test."""
    script = Script()
    async with AsyncExitStack() as stack:

        async def start(mode="socket", key_values=None, command="blackjack", **arguments):
            slack, client = await stack.enter_async_context(fake_slack(mode, command=command))
            connection = slack.connection(key_values, meter=script, **arguments)
            await connection.start(script)
            return Bot(slack, client, connection, script)

        yield start
    assert not script.errors


@pytest.fixture
async def bot(start):
    return await start()


@pytest.fixture
async def slack():
    async with FakeSlack() as slack:
        yield slack


@pytest.fixture
async def playing(house):
    """The adapter under the real chat, house and Redis."""
    async with fake_slack() as (slack, client):
        connection = slack.connection()
        chat = Chat(house, connection)
        client.settled = chat.settled
        await connection.start(chat)
        yield slack, client
