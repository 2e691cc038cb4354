"""One channel and a few processes, for a test that places a single fault by hand."""

import asyncio
from itertools import count

from core.chat.chat import Chat
from core.chat.text.locale import ENGLISH
from core.chat.views.table import table_message
from core.house.model.place import Place, Server, TableRef
from tests.faults.simulator.channels import Channel
from tests.faults.simulator.crowd import Deed
from tests.faults.simulator.platform import Delivery, Voice

PLACE = Place(Server(Voice.name, "home"), "lobby")


class SteadyVoice(Voice):
    """A test can take the place of the next request of some kind, by its name in `instead`."""

    def __init__(self, channels):
        super().__init__(channels, [PLACE.server], chaos=None, process=None)
        self.instead = {}
        self.requests = []

    async def pace(self, place, message_id):
        await asyncio.sleep(0)

    async def request(self, step, effect):
        self.requests.append(step)
        if stand_in := self.instead.pop(step, None):
            return await stand_in(effect)
        return effect()


class SmallWorld:
    def __init__(self, houses, clock):
        self.houses = houses
        self.channels = {}
        self.channel = self.add_channel(PLACE.channel)
        self.voices = [SteadyVoice(self.channels) for _ in houses]
        self.chats = [Chat(*parts) for parts in zip(houses, self.voices, strict=True)]
        self._clock = clock
        self._ids = (f"i{number}" for number in count())

    def add_channel(self, name):
        place = PLACE._replace(channel=name)
        self.channels[place] = Channel(place, keys_count=True)
        return self.channels[place]

    async def type(self, person, line, *, at=0, channel=None, request=None):
        deed = Deed(request or next(self._ids), channel or self.channel, person, line)
        delivery = Delivery(deed, self.voices[at], is_expired=False)
        await self.chats[at].on_text(delivery, line.removeprefix("admin "), admin="admin" in line)
        await self.chats[at].settled()
        return delivery

    async def press(self, person, control, *, at=0, request=None):
        message_id = next(self.channel.tables()).id
        deed = Deed(request or next(self._ids), self.channel, person, "", control, message_id)
        delivery = Delivery(deed, self.voices[at], is_expired=False)
        await self.chats[at].on_control(delivery, control, {})
        return delivery

    async def wait(self, seconds):
        """Let time pass, with every process sweeping at once."""
        self._clock.advance(seconds)
        await asyncio.gather(*(chat.scheduler.sweep() for chat in self.chats))
        await self.settle()

    async def settle(self):
        for chat, house in zip(self.chats, self.houses, strict=True):
            await chat.settled()
            await house.settled()

    async def table(self):
        return await self.houses[0].tables.look(TableRef(PLACE))

    async def matches_store(self):
        return next(self.channel.tables()).message == table_message(await self.table(), ENGLISH)

    async def chips(self, name):
        person = await self.houses[0].context.person(PLACE.server, name)
        return person.wallet, person.staked
