"""A channel at the fake Discord or Slack: all that was done there, and all that it showed."""

import time
from typing import NamedTuple

from discord.utils import snowflake_time

from core.house.model.place import Place, Server
from tests.fakes.client import Shown
from tests.fakes.discord.client import CLICK, COMMAND, DiscordClient
from tests.fakes.discord.screen import show as show_on_discord
from tests.fakes.slack import Names, SlackClient
from tests.fakes.slack.screen import show as show_on_slack

_REWRITE = 7


class Deed(NamedTuple):
    person: str
    line: str
    """Or a button's id."""
    clicked: Shown | None
    exchange: object


class Room:
    """`drawn` is every state of every public message that it has shown."""

    def __init__(self, fake, channel, server):
        self.fake, self.channel, self.server = fake, channel, server
        self.deeds, self.drawn = [], []
        self.posted_at = {}  # by message

    def keep(self, posted):
        self.drawn.append(message := self.read(posted))
        self.posted_at.setdefault(message.id, time.monotonic())

    def tables(self):
        return [each for each in self.client.messages(self.channel, self.server) if each.buttons]

    def told(self, deed):
        return "\n".join(message.text for message in self.answers(deed))

    def type(self, person, line):
        self.deeds.append(Deed(person, line, None, self._type(person, line)))
        return self.deeds[-1]

    def click(self, person, message, label):
        exchange = self._click(person, message, label)
        self.deeds.append(Deed(person, message.buttons[label], message, exchange))
        return self.deeds[-1]


class DiscordRoom(Room):
    def __init__(self, fake, channel, server):
        super().__init__(fake, channel, server)
        self.client = DiscordClient(fake)
        self._channel = fake.channel(channel, server)
        self.place = Place(Server("discord", fake.directory.id("server", server)), self._channel.id)

    def person_id(self, name):
        return self.fake.directory.id("person", name)

    def read(self, posted):
        return show_on_discord(posted, self.fake.directory.names)

    def answers(self, deed):
        return [self.read(posted) for posted in deed.exchange.shown]

    def was_accepted(self, deed):
        """A refused click may redraw the table too, and is then told why."""
        return deed.exchange.response == _REWRITE and not deed.exchange.shown

    def pressed_at(self, deed):
        return snowflake_time(int(deed.exchange.id)).timestamp()

    def talk(self):
        self.client.talk(self.channel, self.server)

    def _type(self, person, line):
        return self._send(COMMAND, self.client.command_data(line, self.server), person)

    def _click(self, person, message, label):
        data = self.client.click_data(message, label)
        return self._send(CLICK, data, person, self.fake.find_message(message.id))

    def _send(self, kind, data, person, posted=None):
        exchange = self.fake.interact(kind, data, person, self._channel, posted)
        exchange.is_excused = True  # A dropped connection may hand it over late.
        return exchange


class SlackRoom(Room):
    def __init__(self, fake, channel, server):
        super().__init__(fake, channel, server)
        self.client = SlackClient(fake)
        self.place = Place(Server("slack", fake.workspace(server).id), fake.channel(channel).id)

    def person_id(self, name):
        return Names.id("U", name)

    def read(self, posted):
        return show_on_slack(posted.payload, notifying=posted.first_payload, id=posted.ts)

    def answers(self, deed):
        where = {"channel": self.channel, "server": self.server, "is_private": True}
        return [show_on_slack(each, id=ts, **where) for ts, each in deed.exchange.private.items()]

    def was_accepted(self, deed):
        """Slack acknowledges a refused click just the same, so only the redraws can tell."""
        return False

    def pressed_at(self, deed):
        return float(deed.exchange.body["actions"][0]["action_ts"])

    def talk(self):
        """The bot cannot tell. It takes a typed bet for a sign of it."""

    def _type(self, person, line):
        return self.fake.deliver(self.client.command(person, line, self.channel, self.server))

    def _click(self, person, message, label):
        return self.fake.deliver(self.client.action(person, message, label))
