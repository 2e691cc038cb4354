"""Finds likely mistakes in the settings, such as a misspelt name or a misnamed `.env` file."""

import os
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from typing import NamedTuple

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from bot.env_file import ENV_ENCODING, ENV_FILE

_WRONG_FILES = (".env.txt", ".env.rtf", "env.txt", "env", ".env.env")
# Each row: names that other bots use, Upcard's settings that silence the advice if set, the advice.
_OTHER_NAMES = [
    (
        ("TOKEN", "BOT_TOKEN", "DISCORD_BOT_TOKEN", "DISCORD_KEY", "SLACK_TOKEN", "APP_TOKEN"),
        ("DISCORD_TOKEN", "SLACK_BOT_TOKEN", "SLACK_CLIENT_ID"),
        "Did you mean DISCORD_TOKEN, or SLACK_BOT_TOKEN and SLACK_APP_TOKEN?",
    ),
    (
        ("REDIS", "REDIS_HOST", "REDIS_PORT", "REDIS_PASSWORD", "REDIS_ADDR", "VALKEY_URL"),
        ("REDIS_URL",),
        "Did you mean REDIS_URL? It holds the whole address, as in redis://host:6379",
    ),
]


class Oversight(NamedTuple):
    """A likely mistake in the settings, with its remedy."""

    text: str
    remedy: str
    matters: bool = True
    """False if the intended setting is also set, so that the mistake has no effect."""


def find_oversights(known: Collection[str], given: Collection[str]) -> Iterator[Oversight]:
    """Yield likely mistakes, given the names of all settings (`known`) and those set (`given`).

    These are only warnings, since an unknown name or file may belong to another program.
    """
    if not ENV_FILE.is_file():
        for name in _WRONG_FILES:
            if ENV_FILE.with_name(name).is_file():
                remedy = "If it holds the settings, rename it to .env, with nothing after that."
                yield Oversight(f"There is no .env here, and “{name}” is not read.", remedy)
    else:
        yield from _lost_values(known, given)
    in_file = dotenv_values(ENV_FILE, encoding=ENV_ENCODING)
    for name in {**in_file, **os.environ}:
        where = ".env" if name in in_file else "the environment"
        text = f"{name} in {where} is not a setting, and is ignored."
        if advice := _advice_on(name.upper(), given):
            yield Oversight(text, advice)
        elif name in in_file and name.upper() not in known:
            for meant in get_close_matches(
                name.upper().removeprefix("$ENV:"), known, n=1, cutoff=0.85
            ):
                yield Oversight(text, f"Did you mean {meant}?", meant not in given)


def _lost_values(known: Collection[str], given: Collection[str]) -> Iterator[Oversight]:
    """Yield the mistakes that make `.env` lose a value. Values may be tokens: none is quoted."""
    with ENV_FILE.open(encoding=ENV_ENCODING) as file:
        lines = [(key.upper(), value) for key, value, _, _ in parse_stream(file) if key]
    if any(value is None and name not in known for name, value in lines):
        remedy = "Put each value on its name's line, as in DISCORD_TOKEN=value"
        yield Oversight("A line of .env has no NAME= in front, and is ignored.", remedy)
    last = dict(lines)
    for name in dict.fromkeys(name for name, value in lines if value and not last[name]):
        if name in known and name not in given:
            text = f"{name} is in .env twice, and the last one, which counts, is empty."
            yield Oversight(text, "Delete the empty one.")


def _advice_on(name: str, given: Collection[str]) -> str | None:
    for names, settings, advice in _OTHER_NAMES:
        if name in names and not any(setting in given for setting in settings):
            return advice
    return None
