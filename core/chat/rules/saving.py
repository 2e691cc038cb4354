"""What every way of changing the rules shares: saving, announcing, and telling the effect."""

from collections.abc import Iterable, Mapping
from typing import Any

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.message import (
    Bold,
    Line,
    Usage,
)
from core.chat.rules.editor import scope_words
from core.chat.text import rule_words
from core.game.rules import Rules
from core.house.place import Place
from core.house.refusals import Busy
from core.house.servers.config import Config
from core.house.servers.config_edits import Scope, rules_in

SCOPE = Option("scope", "The whole server, or only this channel", choices=["server", "channel"])


def scope_of(name: str | None) -> Scope:
    return "channel" if name == "channel" else "server"


async def save_rules(
    call: Call, scope: Scope, changes: Mapping[str, Any], act: str = "rules"
) -> list[Line]:
    """Save the changes, announce them at each open table, and say what they did."""
    before, after = await call.house.config.change_rules(
        call.request, scope, changes, act, call.painter
    )
    old, new = (rules_in(scope, config, call.place) for config in (before, after))
    lines: list[Line] = [[Bold(change)] for change in rule_words.changes(old, new)]
    if lines:
        lines.append(["This holds for ", scope_words(scope, call.place), " from the next round."])
    else:
        lines.append(["Saved. The rules in force are the same as before."])
    return [
        *lines,
        *kept_lines(call.place, after, scope, changes),
        *await edge_lines(call, old, new),
    ]


def kept_lines(place: Place, config: Config, scope: Scope, rules: Iterable[str]) -> list[Line]:
    own = sorted(config.override_at(place).keys() & rules) if scope == "server" else []
    return [[f"This channel keeps its own {', '.join(own)}."]] if own else []


async def edge_lines(call: Call, old: Rules, new: Rules) -> list[Line]:
    try:
        former, edge = (await call.solve(old)).house_edge, (await call.solve(new)).house_edge
    except Busy:  # A change is saved by now, so this must not read as its refusal.
        return [["The house edge will take a while. ", Usage("rules"), " shows it."]]
    return rule_words.edge_lines(edge, former, warn=True)
