"""Gathers every text that people read in chat.

After changing one, renew the catalogue with `uv run python -m tests.catalogue.extract`.
"""

from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from adapters.discord.connection import DiscordConnection
from adapters.slack.connection import SlackConnection
from adapters.terminal.channel import Channel
from core.chat.command import GROUPS
from core.chat.commands import COMMANDS
from core.chat.rules.fields import RULES, SETTINGS

ROOT = Path(__file__).parents[2]
TEMPLATE = ROOT / "core/chat/text/catalogue.pot"
SOURCES = [
    *sorted(ROOT.glob("core/chat/**/*.py")),
    *sorted(ROOT.glob("core/odds/chart*.py")),
    *sorted(ROOT.glob("adapters/**/*.py")),
    ROOT / "bot/commands/play.py",
]
KEYWORDS = {
    **dict.fromkeys(["Phrase", "Declined", "NotAdmin", "TooFast"]),
    **dict.fromkeys(["line", "text", "say", "translate", "gettext"]),
    "Plural": (1, 2),
    "Several": (1, 1),
    "Term": ((1, "c"), 2),
}
HEADER = """\
# Upcard's texts, gathered from its source by `python -m tests.catalogue.extract`.
msgid ""
msgstr "Content-Type: text/plain; charset=utf-8\\n"

"""


def declared():
    """The texts that are data, each with the name of what declares it."""
    for path, description in GROUPS.items():
        yield "/" + " ".join(path), description
    for command in COMMANDS:
        for described in (command, *command.options):
            yield "/" + " ".join(command.path), described.description
    for knob in (*RULES.values(), *SETTINGS.values()):
        yield from ((knob.name, knob.title), (knob.name, knob.description))
    for platform in (DiscordConnection, SlackConnection, Channel):
        yield "To play here, {step}.", platform.how_to_admit


def catalogue():
    found = Catalog()
    for path in SOURCES:
        for _, message, _, context in extract_from_file("python", path, KEYWORDS):
            found.add(
                message, locations=[(path.relative_to(ROOT).as_posix(), None)], context=context
            )
    for owner, message in declared():
        found.add(message, auto_comments=[owner])
    return found


def template():
    """With no date and no line numbers, so that it changes only when a text does."""
    file = BytesIO()
    write_po(file, catalogue(), width=100, omit_header=True)
    return HEADER + file.getvalue().decode().rstrip() + "\n"


if __name__ == "__main__":
    TEMPLATE.write_text(template(), encoding="utf-8", newline="\n")
