"""People at the fake Discord and Slack, and all that they were shown."""

import re
from typing import NamedTuple

from core.house.place import Place, Server
from tests.fakes.client import Shown
from tests.fakes.discord.client import CLICK, COMMAND, DiscordClient
from tests.fakes.discord.screen import show as show_on_discord
from tests.fakes.slack import Names, SlackClient
from tests.fakes.slack.screen import show as show_on_slack

PLAYERS = ("p1", "p2", "p3")
SAVERS = ("p4", "p5", "p6")
"""They only get grants, so their ledgers are short enough to be kept whole."""
_REWRITE = 7


class Deed(NamedTuple):
    person: str
    line: str
    """Or a button's id."""
    clicked: Shown | None
    exchange: object


def called(message):
    """Those whom a table message is waiting for."""
    names = re.findall(r"(@\w+) to act|Waiting for ([^.]*)", message.text)
    return re.findall(r"@(\w+)", str(names))


class Room:
    """One channel. `drawn` is every state of every message that it has shown."""

    def __init__(self, fake, channel, server):
        self.fake, self.channel, self.server = fake, channel, server
        self.deeds, self.drawn = [], []

    def tables(self):
        return [each for each in self.client.messages(self.channel, self.server) if each.buttons]

    def visit(self, random):
        tables, person, roll = self.tables(), random.choice(PLAYERS), random.random()
        if roll < 0.1:
            mark = f"{self.channel}x{len(self.deeds)}"
            self.type("you", f"admin chips grant @{random.choice(SAVERS)} 7 {mark}")
        elif roll < 0.15:
            self.type(person, f"give @{random.choice(PLAYERS)} 5")
        elif roll < 0.2 or not tables:
            self.type(person, "bet 25 5 5")
        else:
            table = tables[-1]
            labels = [label for label in table.buttons if label not in ("Other…", "Hint")]
            weights = [0.1 if label in ("Join", "Leave") else 1 for label in labels]
            (label,) = random.choices(labels, weights)
            if random.random() < 0.85:
                person = random.choice(called(table) or PLAYERS)
            exchange = self._click(person, table, label)
            self.deeds.append(Deed(person, table.buttons[label], table, exchange))

    def type(self, person, line):
        self.deeds.append(Deed(person, line, None, self._type(person, line)))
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

    def told(self, deed):
        return "\n".join(self.read(posted).text for posted in deed.exchange.shown)

    def was_accepted(self, deed):
        """A refused click may redraw the table too, and is then told why."""
        return deed.exchange.response == _REWRITE and not deed.exchange.shown

    def _type(self, person, line):
        return self._send(COMMAND, self.client.command_data(line, self.server), person)

    def _click(self, person, table, label):
        data = self.client.click_data(table, label)
        return self._send(CLICK, data, person, self.fake.find_message(table.id))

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
        return show_on_slack(posted.payload)

    def told(self, deed):
        return "\n".join(show_on_slack(each).text for each in deed.exchange.private.values())

    def was_accepted(self, deed):
        """Slack acknowledges a refused click just the same, so only the redraws can tell."""
        return False

    def _type(self, person, line):
        return self.fake.deliver(self.client.command(person, line, self.channel, self.server))

    def _click(self, person, table, label):
        return self.fake.deliver(self.client.action(person, table, label))
