"""Loads the TOML file of house rules that the `--rules` option names."""

from pathlib import Path

from bot.errors import Failure
from core.chat.files.rules_file import MAX_BYTES, parse_rules
from core.chat.text.declined import Declined
from core.game.rules import Rules


def load_rules(path: Path | None) -> Rules:
    if path is None:
        return Rules()
    try:
        with path.open("rb") as file:
            return parse_rules(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise Failure(f"Cannot read {path}: {error.strerror}.") from None
    except Declined as problem:
        raise Failure(f"{path}: {problem}") from None
