"""The translators' tool: extracts every text that people read in chat into the gettext catalogues.

After changing a text, update the catalogues with `uv run python -m bot.translations`.
Add a language's code to that command to start a catalogue for the language.
"""

import ast
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel import Locale
from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from adapters.discord.connection import DiscordConnection
from adapters.slack.connection import SlackConnection
from adapters.terminal.channel import Channel
from core.chat.command import GROUPS
from core.chat.commands import COMMANDS
from core.chat.rules.fields import RULES, SETTINGS
from core.chat.text.languages import TRANSLATIONS

ROOT = Path(__file__).parents[1]
TEMPLATE = ROOT / "core/chat/text/catalogue.pot"
SOURCES = [
    *sorted(ROOT.glob("core/chat/**/*.py")),
    *sorted(ROOT.glob("core/odds/chart*.py")),
    *sorted(ROOT.glob("adapters/**/*.py")),
    ROOT / "bot/commands/play.py",
]
TAKE_A_TEXT = {"Phrase", "Declined", "NotAdmin", "line", "text", "say", "translate", "gettext"}
"""The calls whose first argument is a text with no plural form and no context."""
HEADER = """\
# Upcard's texts, gathered from its source by `python -m bot.translations`.
msgid ""
msgstr "Content-Type: text/plain; charset=utf-8\\n"

"""
OWN_HEADER = """\
msgid ""
msgstr ""
"Content-Type: text/plain; charset=utf-8\\n"
"Language: {conventions}\\n"
"Plural-Forms: {plurals}\\n"

"""


def written(source: str) -> Iterator[tuple[str | tuple[str, str], str | None]]:
    """Yield (text, context) for each text in Python source, in order. A plural is a pair of texts.

    Babel's own extractor misses a call in brackets inside another, as in `text([Phrase("…")])`.
    """
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda each: (each.lineno, each.col_offset)):
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
        match name, [getattr(argument, "value", None) for argument in call.args]:
            case "Plural", [str(one), str(other), *_]:
                yield (one, other), None
            case "Several", [str(text), *_]:
                yield (text, text), None
            case "Term", [str(context), str(text)]:
                yield text, context
            case _, [str(text), *_] if name in TAKE_A_TEXT:
                yield text, None


def declared() -> Iterator[tuple[str, str]]:
    """Yield (owner, text) for each text that is declared as data, and not in a call."""
    for path, description in GROUPS.items():
        yield "/" + " ".join(path), description
    for command in COMMANDS:
        for described in (command, *command.options):
            yield "/" + " ".join(command.path), described.description
    for knob in (*RULES.values(), *SETTINGS.values()):
        yield from ((knob.name, knob.title), (knob.name, knob.description))
    for platform in (DiscordConnection, SlackConnection, Channel):
        yield "To play here, {step}.", platform.how_to_admit


def catalogue() -> Catalog:
    """Return every translatable text, from the source files and from the declared data."""
    found = Catalog()
    for path in SOURCES:
        for message, context in written(path.read_text(encoding="utf-8")):
            location = path.relative_to(ROOT).as_posix(), 0  # Babel writes no line number for 0.
            found.add(message, locations=[location], context=context)
    for owner, message in declared():
        found.add(message, auto_comments=[owner])
    for command in COMMANDS:
        for choice in (choice for option in command.options for choice in option.choices):
            found.add(choice, auto_comments=["/" + " ".join(command.path)], context="choice")
    return found


def template() -> str:
    """Return the .pot file's content. It has no date or line numbers, to keep diffs small."""
    file = BytesIO()
    write_po(file, catalogue(), width=100, omit_header=True)
    return HEADER + file.getvalue().decode().rstrip() + "\n"


def renew(path: Path) -> None:
    """Update a .po file from the template. A changed text keeps its translation, marked fuzzy."""
    own = read_po(BytesIO(path.read_bytes()))
    own.update(read_po(BytesIO(TEMPLATE.read_bytes())))
    file = BytesIO()
    write_po(file, own, width=0, no_location=True, omit_header=True, ignore_obsolete=True)
    header = path.read_text(encoding="utf-8").partition("\n\n")[0]
    path.write_bytes(f"{header}\n\n{file.getvalue().decode().rstrip()}\n".encode())


def start(code: str) -> None:
    """Create a .po file with only a header for a language, such as "it". Never overwrites."""
    conventions = code.replace("-", "_")
    plurals = Catalog(locale=Locale.parse(conventions)).plural_forms
    with (TRANSLATIONS / f"{code}.po").open("x", encoding="utf-8") as file:
        file.write(OWN_HEADER.format(conventions=conventions, plurals=plurals))


def main(new_languages: list[str]) -> None:
    TEMPLATE.write_text(template(), encoding="utf-8", newline="\n")
    for code in new_languages:
        start(code)
    for path in TRANSLATIONS.glob("*.po"):
        renew(path)


if __name__ == "__main__":
    main(sys.argv[1:])
