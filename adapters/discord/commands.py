"""Declares the chat's commands as slash commands, and parses the slash commands that arrive."""

from collections.abc import Mapping, Sequence

from adapters.discord.api import Json
from adapters.discord.localizations import LONGEST_TEXT, localized
from adapters.discord.markup import write_mention
from core.chat.command import GROUPS, Command, Option
from core.chat.message import Mention, clip
from core.chat.text.catalogue import Phrase, Term

_SLASH_COMMAND = 1
_SUBCOMMAND, _GROUP, _STRING, _USER, _ATTACHMENT = 1, 2, 3, 6, 11
_OPTION_TYPES = {
    "word": _STRING,
    "duration": _STRING,
    "text": _STRING,
    "person": _USER,
    "file": _ATTACHMENT,
}
_IN_SERVERS_ONLY = {"contexts": [0], "integration_types": [0]}


def declare(commands: Sequence[Command]) -> list[Json]:
    """Return the slash command definitions to register with Discord.

    The admins' command is not hidden by `default_member_permissions`: named managers lack Manage
    Server and must be able to run it. The chat checks everyone's rights.
    """
    return [root | {"type": _SLASH_COMMAND} | _IN_SERVERS_ONLY for root in _branches(commands, 0)]


def read_command(
    commands: Sequence[Command], data: Json, locale: str
) -> tuple[tuple[str, ...], dict[str, str]]:
    """Parse a slash command's payload into the command's path and its arguments by name."""
    path, options = _descend(data)
    typed = {option["name"]: _read_option(option) for option in options}
    for option in _options_of(commands, path):
        if option.name in typed:
            typed[option.name] = _value_meant(option, typed, locale)
    return path, typed


def complete(commands: Sequence[Command], data: Json, locale: str) -> list[Json]:
    """Return up to 25 autocomplete suggestions for the option that is being typed."""
    path, typed = read_command(commands, data, locale)
    focused = {option["name"] for option in _descend(data)[1] if option.get("focused")}
    return [
        {"name": clip(choice.label, LONGEST_TEXT), "value": choice.value}
        for option in _options_of(commands, path)
        if option.name in focused and option.suggest
        for choice in option.suggest(typed, locale)
    ][:25]


def _options_of(commands: Sequence[Command], path: tuple[str, ...]) -> Sequence[Option]:
    return next((command.options for command in commands if command.path == path), ())


def _value_meant(option: Option, typed: Mapping[str, str], locale: str) -> str:
    """Return the option's value, turning a suggestion's label into that suggestion's value.

    A Discord client may send the label in place of the value.
    """
    choices = option.suggest({**typed, option.name: ""}, locale) if option.suggest else ()
    values = {clip(choice.label, LONGEST_TEXT).strip(): choice.value for choice in choices}
    return values.get(typed[option.name].strip(), typed[option.name])


def _branches(commands: Sequence[Command], depth: int) -> list[Json]:
    by_path: dict[tuple[str, ...], list[Command]] = {}
    for command in commands:
        by_path.setdefault(command.path[: depth + 1], []).append(command)
    return [_branch(path, members) for path, members in by_path.items()]


def _branch(path: tuple[str, ...], members: list[Command]) -> Json:
    if path in GROUPS:
        kind, description, options = _GROUP, GROUPS[path], _branches(members, len(path))
    else:
        (command,) = members
        required_first = sorted(command.options, key=lambda option: not option.required)
        kind, description = _SUBCOMMAND, command.description
        options = [_declare_option(option) for option in required_first]
    return {
        "type": kind,
        "name": path[-1],
        **localized("description", Phrase(description)),
        "options": options,
    }


def _declare_option(option: Option) -> Json:
    declared: Json = {
        "type": _OPTION_TYPES[option.kind],
        "name": option.name,
        **localized("description", Phrase(option.description)),
        "required": option.required,
    }
    if option.suggest:
        declared["autocomplete"] = True
    elif option.choices:
        declared["choices"] = [
            localized("name", Term("choice", choice)) | {"value": choice}
            for choice in option.choices
        ]
    return declared


def _descend(data: Json) -> tuple[tuple[str, ...], list[Json]]:
    path, options = [data["name"]], data.get("options", [])
    while options and options[0]["type"] in (_SUBCOMMAND, _GROUP):
        path.append(options[0]["name"])
        options = options[0].get("options", [])
    return tuple(path), options


def _read_option(option: Json) -> str:
    value = str(option["value"])
    return write_mention(Mention(value)) if option["type"] == _USER else value
