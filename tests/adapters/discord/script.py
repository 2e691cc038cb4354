"""A chat that does what a test tells it to."""

import asyncio

from adapters.discord.emojis import NAMES
from core.chat.command import ADMINS, PLAYERS, Command, Option
from core.chat.form import ChoiceField, Form, MentionField, TextField
from core.chat.message import Button, Choice, Message, Text
from core.house.model.meter import Meter
from core.house.model.place import Place, Server
from tests.adapters.messages import say
from tests.fakes.client import until


def _suggest(typed, language):
    return [Choice(f"{typed['rule']}-{typed['value']}{n}", "A value") for n in range(30)]


COMMANDS = [
    Command((PLAYERS, "bet"), "Bet", [Option("amount", "Chips", True), Option("pairs", "Chips")]),
    Command((PLAYERS, "play"), "Move", [Option("move", "Which", True, choices=["hit", "stand"])]),
    Command((PLAYERS, "give"), "Give", [Option("person", "To whom", True, "person")]),
    Command((PLAYERS, "table"), "Show the table"),
    Command((PLAYERS, "me", "phrase"), "Set a phrase", [Option("phrase", "Words", kind="text")]),
    Command((ADMINS, "import"), "Load rules", [Option("file", "TOML", kind="file")]),
    Command(
        (ADMINS, "set"),
        "Change a rule",
        [Option("value", "Its value", suggest=_suggest), Option("rule", "Which", True)],
    ),
]
EMOJI_FACES = {code: f"<:{name}:1300000000000000000>" for code, name in NAMES.items()}
CHOICES = [Choice("a", "A"), Choice("b", "B")]
FORM = Form(
    "form:1",
    "Settings",
    [
        TextField("amount", "Amount", "Such as 100", "50"),
        ChoiceField("one", "One", "", CHOICES, ["b"]),
        ChoiceField("many", "Many", "Any", CHOICES, [], multiple=True),
        MentionField("people", "People", "", "person", []),
        MentionField("roles", "Roles", "", "role", []),
    ],
)


def table(text):
    return Message([Text([[text]])], "Blackjack", controls=[[Button("hit:1", "Hit", "primary")]])


class Stage(Meter):
    """The listener, with the fake and the bot's connection at hand."""

    def __init__(self, fake, client):
        self.fake, self.client = fake, client
        self.heard, self.notices, self.failures = [], [], []
        self.throttles = 0
        self.script = lambda interaction: interaction.finish(lambda: say("Done."))

    async def start(self, **options):
        self.bot = self.fake.connection(COMMANDS, meter=self, **options)
        await self.bot.start(self)
        await until(lambda: self.notices)

    def server(self, name="home"):
        return Server("discord", self.fake.directory.id("server", name))

    def place(self, channel="lobby"):
        return Place(self.server(), self.fake.channel(channel).id)

    def id(self, person):
        return self.fake.directory.id("person", person)

    async def post(self, message, channel="lobby"):
        await self.bot.post(self.place(channel), message, f"key {len(self.fake.received)}")
        return self.client.messages(channel)[-1]

    async def ask(self, script, line="table", person="p1", **where):
        self.script = script
        return await self.client.type(person, line, **where)

    async def on_command(self, interaction, path, arguments):
        await self._act(interaction, path, arguments)

    async def on_control(self, interaction, control_id, values):
        await self._act(interaction, control_id, values)

    async def on_added(self, server):
        self.notices.append(("added", server))

    async def on_removed(self, server):
        self.notices.append(("removed", server))

    async def answer_briefly(self, server, answer):
        await answer()

    async def on_server_list(self, present):
        await asyncio.sleep(0.01)  # Later news must wait its turn.
        self.notices.append(("present", set(present)))

    def throttled(self, platform):
        self.throttles += 1

    async def _act(self, interaction, *what):
        self.interaction = interaction
        self.heard.append(what)
        try:
            await self.script(interaction)
        except Exception as failure:
            self.failures.append(failure)
