"""The two fakes as a crowd uses them: send without waiting, and hear of each draw."""

from collections import defaultdict

from tests.fakes.discord import screen as discord_screen
from tests.fakes.discord.client import CLICK, COMMAND, DiscordClient
from tests.fakes.discord.server import FakeDiscord
from tests.fakes.slack import FakeSlack, Names, SlackClient
from tests.fakes.slack import screen as slack_screen

REMEMBERED = 2000


class Discord:
    name = "Discord"

    def __init__(self, remember=REMEMBERED, **options):
        self.fake = FakeDiscord(remember=remember, **options)
        self.fake.on_draw = self._on_draw
        self.watchers = defaultdict(lambda: lambda shown: None)
        """By channel: what to call with each public message that is drawn there."""
        self._client = DiscordClient(self.fake)

    def environment(self):
        return self.fake.environment

    def server_of(self, table_number):
        return f"s{table_number // 2}"

    def type(self, person, line, channel, server):
        data = self._client.command_data(line, server)
        return self.fake.interact(COMMAND, data, person, self.fake.channel(channel, server))

    def click(self, person, shown, label):
        data = self._client.click_data(shown, label)
        posted = self.fake.find_message(shown.id)
        return self.fake.interact(CLICK, data, person, posted.channel, posted)

    def _on_draw(self, posted):
        self.watchers[posted.channel.name](discord_screen.show(posted, self.fake.directory.names))


class Slack:
    name = "Slack"

    def __init__(self):
        self.fake = FakeSlack(is_forgetful=True)
        self.fake.on_post = self.fake.on_rewrite = self._on_draw
        self.watchers = defaultdict(lambda: lambda shown: None)
        self._client = SlackClient(self.fake)

    def environment(self):
        return self.fake.environment()

    def server_of(self, table_number):
        return "home"

    def type(self, person, line, channel, server):
        return self.fake.deliver(self._client.command(person, line, channel, server))

    def click(self, person, shown, label):
        return self.fake.deliver(self._client.action(person, shown, label))

    def _on_draw(self, channel, posted):
        name = Names.of(channel.id)
        self.watchers[name](slack_screen.show(posted.payload, id=posted.ts, channel=name))
