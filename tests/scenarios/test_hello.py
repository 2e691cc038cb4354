"""The hello in a Discord server that has just added the bot."""

import pytest
from discord import Permissions

from adapters.discord.arrival import read_arrival
from adapters.redis.store import RedisStore
from core.chat.chat import Chat
from core.chat.commands import COMMANDS
from core.house.house import House
from core.house.servers.greetings import JUST_ADDED_SECONDS
from tests.fakes.client import until
from tests.fakes.discord import fake_discord

SEND = Permissions(send_messages=True).value
TO_POST = Permissions(view_channel=True, send_messages=True).value


class Owner:
    """Someone who adds the bot to the server "home", and starts and stops its processes."""

    def __init__(self, fake, client, new_house):
        self.fake, self.client, self._new_house = fake, client, new_house
        self.general = fake.channel("general")
        fake.remove_bot("home")

    async def start(self):
        connection = self.fake.connection(COMMANDS)
        chat = Chat(self._new_house(), connection)
        self.client.settled = chat.settled
        await connection.start(chat)
        await self.catch_up()

    async def restart(self):
        await self.fake.connections.pop().close()
        await self.start()

    async def add(self):
        self.fake.add_bot("home", self.general)
        await self.catch_up()

    async def catch_up(self):
        if self.fake.connections:  # By a command's answer, all earlier events have been served.
            await self.client.type("p9", "help", server="away")

    @property
    def posts(self):
        """The requests are counted, since Discord would hide a prompt repeat by its nonce."""
        return self.fake.requests["post"]


@pytest.fixture
async def owner(redis, clock, cards):
    async with fake_discord() as (fake, client):
        fake.clock = clock
        yield Owner(fake, client, lambda: House(RedisStore(redis), clock, cards))


async def test_it_offers_solo_to_all_and_setup_to_admins_and_is_never_edited(owner):
    await owner.start()
    await owner.add()
    client = owner.client
    (hello,) = client.messages("general")
    assert list(hello.buttons) == ["Solo", "Set up"]
    assert "Bet 10" in (await client.click("p1", hello, "Solo")).last.buttons
    assert "Only this server's admins" in (await client.click("p1", hello, "Set up")).text
    screen = (await client.click("you", hello, "Set up")).last
    await client.click("you", screen, "Everyone at once")
    assert client.messages("general") == [hello]


@pytest.mark.usefixtures("quick_identify")
async def test_it_is_said_once_whatever_comes_after(owner):
    await owner.add()  # As `upcard setup` has it: the bot is invited, and then started.
    await owner.start()
    assert owner.posts == 1
    await owner.fake.gateway.drop(resumable=False)
    await until(lambda: owner.fake.requests["identify"] == 2 and owner.fake.is_connected)
    for is_out in True, False:
        owner.fake.set_outage("home", is_out)
    await owner.catch_up()
    await owner.restart()
    assert owner.posts == 1


async def test_two_processes_that_hear_of_one_addition_say_it_once(owner, house):
    await owner.start()
    await owner.add()
    guild = owner.fake.guild_payload(owner.fake.directory.id("server", "home"))
    arrival = read_arrival(guild, owner.fake.bot["id"], was_connected=True)
    await Chat(house, owner.fake.connections[0]).on_arrival(arrival)
    assert owner.posts == 1


async def test_a_store_that_was_in_use_without_a_hello_says_none(owner):
    """Such is an earlier release's store, or one that was restored from before the addition."""
    await owner.start()
    await owner.client.type("p1", "daily", server="away")
    await owner.fake.connections.pop().close()
    await owner.add()
    await owner.start()
    assert owner.posts == 0


async def test_a_new_store_greets_no_server_that_has_long_had_the_bot(owner, clock):
    await owner.add()
    clock.advance(JUST_ADDED_SECONDS + 1)
    await owner.start()
    assert owner.posts == 0


async def test_a_server_that_adds_the_bot_again_is_greeted_by_its_settings(owner, clock):
    await owner.start()
    await owner.add()
    await owner.client.type("you", "admin settings channels #den")
    await owner.client.type("you", "admin settings language de")
    owner.fake.remove_bot("home")
    clock.advance(60)
    await owner.add()
    assert list(owner.client.table("general").buttons) == ["Einrichten"]


async def test_no_request_is_made_where_the_bot_may_not_post(owner):
    owner.general.permissions.send_messages = False
    await owner.start()
    await owner.add()
    assert owner.posts == 0


async def test_a_refusal_is_not_retried(owner):
    owner.general.shuts_bot_out = True
    await owner.add()
    await owner.start()
    await owner.restart()
    assert (owner.posts, owner.client.messages("general")) == (1, [])


@pytest.mark.parametrize(
    ("own_role", "overwrites", "may_post"),
    [
        (0, {}, False),
        (TO_POST, {}, True),
        (TO_POST, {"everyone": (0, SEND)}, False),
        (TO_POST, {"role": (SEND, 0), "everyone": (0, SEND)}, True),
        (TO_POST, {"bot": (0, SEND), "role": (SEND, 0)}, False),
        (TO_POST, {"another role": (0, SEND)}, True),
        (Permissions(administrator=True).value, {"bot": (0, SEND)}, True),
    ],
)
def test_permissions_come_from_roles_and_then_overwrites(own_role, overwrites, may_post):
    listed = [{"id": id_, "allow": str(a), "deny": str(d)} for id_, (a, d) in overwrites.items()]
    roles = {"everyone": 0, "role": own_role, "another role": TO_POST}
    guild = {
        "id": "everyone",
        "joined_at": "2027-01-01T00:00:00.123000+00:00",
        "system_channel_id": "1",
        "channels": [{"id": "1", "permission_overwrites": listed}],
        "roles": [{"id": id_, "permissions": str(value)} for id_, value in roles.items()],
        "members": [
            {"user": {"id": "someone"}, "roles": ["another role"]},
            {"user": {"id": "bot"}, "roles": ["role"]},
        ],
        "features": [],
    }
    assert bool(read_arrival(guild, "bot", was_connected=True)) == may_post
