"""Reads and writes house rules as TOML. A rule that a file leaves out has its game's default."""

import json
import re
import tomllib
from typing import Any

import tomli_w

from core.chat.rules.fields import RULES, find_rule
from core.chat.text.declined import Declined
from core.chat.text.facts import labelled, quoted
from core.chat.text.refusal_words import clash_words
from core.chat.text.typed_text import plain_letters
from core.game.games import game_of
from core.game.rules import Rules
from core.house.model.refusals import Contradiction
from core.house.servers.rule_changes import checked_rules

MAX_BYTES = 64 * 1024
_MOST_MARKS = 4000
_MARK = re.compile(r"[=,.\[\\]+")

# TOML wants quotes around Yes, 3:2 and 1,000, and inside [pairs, 21+3]. People leave them out.
_BARE_VALUE = re.compile(r"""^([\w \t-]+=[ \t]*+)(?:([^"'\[{#][^"#\\]*)|\[([\w ,+]*)\])""")

# tomllib's time and memory are quadratic in the number of dots in a key. No rule has any.
_DOTTED_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\]|\\.)*+"|'[^']*+')[ \t]*+){12}""")


def dump_rules(rules: Rules) -> str:
    return "\n".join(
        f"# {RULES[name].description}\n{tomli_w.dumps({name: value})}"
        for name, value in rules.model_dump(mode="json").items()
        if game_of(rules).has_rule(name)
    )


def parse_rules(content: bytes) -> Rules:
    return with_defaults(named_rules(content))


def with_defaults(named: dict[str, Any]) -> Rules:
    try:
        return checked_rules(Rules(), named)
    except Contradiction as contradiction:
        raise Declined("{problem}.", problem=clash_words(contradiction.problem)) from None


def named_rules(content: bytes) -> dict[str, Any]:
    """Return only the rules that a TOML file sets, by name. Raise `Declined` for a bad file."""
    if len(content) > MAX_BYTES:
        raise Declined(
            "That file is over {size} KB, too large for house rules.", size=MAX_BYTES >> 10
        )
    text = content.decode(json.detect_encoding(content), errors="replace")
    unfenced = re.sub(r"```toml|`", "", plain_letters(text))  # As it is copied out of a chat.
    lines = [line.strip() for line in unfenced.splitlines()]
    _check_letters(lines)
    toml = "\n".join([line and _BARE_VALUE.sub(r'\1"\2\3"', line) for line in lines]) + "\n"
    _check_cost(toml)
    try:
        entries = tomllib.loads(toml)
        texts = {key: _as_typed(value) for key, value in entries.items()}
    except (ValueError, RecursionError) as error:
        raise Declined(
            "That is not TOML: {error}. Write one rule a line: decks = 6", error=str(error)
        ) from None
    values: dict[str, Any] = {}
    for key, typed in texts.items():
        try:
            knob = find_rule(key)
        except Declined as unknown:
            entry = quoted(f"{key} = {typed.strip()}")
            raise Declined(labelled(entry, unknown.phrase)) from None
        if knob.name in values:
            raise Declined("{name} is set twice.", name=knob.name)
        values[knob.name] = knob.parse(typed)
    return values


def _check_letters(lines: list[str]) -> None:
    for number, line in enumerate(lines, start=1):
        if "\N{REPLACEMENT CHARACTER}" in line.partition("#")[0]:
            raise Declined(
                "Line {number} has a letter that is not UTF-8. Save the file as UTF-8.",
                number=str(number),
            )


def _check_cost(toml: str) -> None:
    """Refuse TOML that would be slow to parse. Comments count too, as only parsing finds them."""
    if dotted := _DOTTED_KEY.search(toml):
        number = toml.count("\n", 0, dotted.start()) + 1
        raise Declined(
            "Line {number} has a name with many dots, which no rule has.", number=str(number)
        )
    if len(_MARK.findall(toml)) > _MOST_MARKS:
        raise Declined("That file holds thousands of values, too many for house rules.")


def _as_typed(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)
