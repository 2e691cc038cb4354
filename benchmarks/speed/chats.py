"""The two fakes as a crowd uses them: send without waiting, and hear of each draw."""

from collections import defaultdict

from core.house.model.place import Server
from tests.fakes.discord import screen as discord_screen
from tests.fakes.discord.client import CLICK, COMMAND, SUBMIT, DiscordClient
from tests.fakes.discord.server import FakeDiscord
from tests.fakes.slack import FakeSlack, Names, SlackClient
from tests.fakes.slack import screen as slack_screen

REMEMBERED = 2000


class Discord:
    name = "Discord"

    def __init__(self, remember=REMEMBERED, **options):
        self.fake = FakeDiscord(remember=remember, **options)
        self.fake.grants_embed_links = True
        self.fake.on_draw = self._on_draw
        self.watchers = defaultdict(lambda: lambda shown: None)
        """By channel: what to call with each public message that is drawn there."""
        self.client = DiscordClient(self.fake)

    def environment(self):
        return self.fake.environment

    def server_of(self, table_number):
        return f"s{table_number // 2}"

    def server(self, name):
        return Server("discord", self.fake.directory.id("server", name))

    def member(self, name):
        return self.fake.directory.id("person", name)

    def type(self, person, line, channel, server, file=None):
        data = self.client.command_data(line, server, file)
        return self.fake.interact(COMMAND, data, person, self.fake.channel(channel, server))

    def click(self, person, shown, label):
        data = self.client.click_data(shown, label)
        posted = self.fake.find_message(shown.id)
        return self.fake.interact(CLICK, data, person, posted.channel, posted)

    def submit(self, person, form, values):
        _, channel, posted = form.context
        data = self.client.form_data(form, values)
        return self.fake.interact(SUBMIT, data, person, channel, posted)

    def _on_draw(self, posted):
        self.watchers[posted.channel.name](discord_screen.show(posted, self.fake.directory.names))


class Slack:
    name = "Slack"

    def __init__(self):
        self.fake = FakeSlack(is_forgetful=True)
        self.fake.on_post = self.fake.on_rewrite = self._on_draw
        self.watchers = defaultdict(lambda: lambda shown: None)
        self.client = SlackClient(self.fake)

    def environment(self):
        return self.fake.environment()

    def server_of(self, table_number):
        return "home"

    def server(self, name):
        return Server("slack", self.fake.workspace(name).id)

    def member(self, name):
        return Names.id("U", name)

    def type(self, person, line, channel, server):
        return self.fake.deliver(self.client.command(person, line, channel, server))

    def click(self, person, shown, label):
        return self.fake.deliver(self.client.action(person, shown, label))

    def submit(self, person, form, values):
        return self.fake.deliver(self.client.submission(person, form, form.values | values))

    def _on_draw(self, channel, posted):
        name = Names.of(channel.id)
        self.watchers[name](slack_screen.show(posted.payload, id=posted.ts, channel=name))
