"""The commands and the controls' ids of each release. `released.txt` only ever gains lines."""

from pathlib import Path

from core.chat.commands import COMMANDS_BY_PATH, CONTROL_ROUTES
from core.chat.dispatch.command_line import parse_line

RELEASED = Path(__file__).with_name("released.txt")


def test_every_command_option_and_control_is_still_served():
    for line in RELEASED.read_text().splitlines():
        name, *rest = line.split(":")
        if line.startswith("#"):
            continue
        if name == "/blackjack insure ":  # It is now short for `play insure`.
            _, values = parse_line(f"{name} 20", COMMANDS_BY_PATH, admin=False)
            assert values == {"move": "insure", "amount": "20"}
        elif name.startswith("/"):
            options = [option.name for option in COMMANDS_BY_PATH[*name[1:].split()].options]
            assert options[: len(rest[0].split())] == rest[0].split(), line
        else:
            assert CONTROL_ROUTES[name].id_parts == len(rest)
