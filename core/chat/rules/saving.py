"""What every way of changing rules or settings shares: saving, and telling the effect."""

from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.message import Bold, Button, Mention, Message, Text, Usage
from core.chat.rules.editor import for_scope
from core.chat.rules.fields import UnknownZone
from core.chat.text import rule_words
from core.chat.text.catalogue import Fact, Listed, Phrase
from core.chat.text.economy_words import shortfall_words
from core.chat.text.facts import some_of
from core.chat.text.locale import Locale
from core.chat.views.next_steps import with_buttons
from core.game.rules import PLAYING_RULES, Rules
from core.house.model.config import Config
from core.house.model.place import Place
from core.house.model.refusals import Busy
from core.house.servers.config_edits import Edit
from core.house.servers.rule_changes import Scope, dropped_overrides, rules_in

SCOPE = Option("scope", "The whole server, or only this channel", choices=["server", "channel"])
_MOST_CHANNELS = 10


def scope_of(name: str | None) -> Scope:
    return "channel" if name == "channel" else "server"


class Effect(NamedTuple):
    """What to tell an admin about a change of rules."""

    lines: list[Fact]
    has_edge: bool

    def message(self, locale: Locale, title: str = "") -> Message:
        notes = [rule_words.edge_note(locale)] if self.has_edge else []
        return Message([Text(locale.lines(self.lines)), *notes], title)


@asynccontextmanager
async def saved_rules(
    call: Call, scope: Scope, changes: Mapping[str, Any], act: str = "rules"
) -> AsyncIterator[Effect]:
    """Save the changes, and yield their effect, with which the block must answer.

    If the house edge is not solved yet, a second answer tells it once the block has ended.
    """
    edit = await call.house.config.change_rules(call.request, scope, changes, act)
    old, new = (rules_in(scope, config, call.place) for config in edit)
    async with edge_now_or_after(call, old, new) as edge:
        yield edge._replace(lines=[*_change_words(call, edit, scope, changes), *edge.lines])


async def save_rules(
    call: Call, scope: Scope, changes: Mapping[str, Any]
) -> tuple[Config, list[Fact]]:
    """Save rules that leave the house edge alone. Return the config, and lines on the change."""
    edit = await call.house.config.change_rules(call.request, scope, changes)
    return edit[1], _change_words(call, edit, scope, changes)


async def save_settings(call: Call, changes: Mapping[str, Any]) -> Config:
    """Save the settings and return the config. The answer will be in any new language."""
    _, config = await call.house.config.change_settings(call.request, changes)
    call.locales.note(call.server, config.settings.language_or(""))
    return config


@asynccontextmanager
async def offering_zones(call: Call, control: str) -> AsyncIterator[None]:
    """Refuse a time zone that the block cannot read, with a button for each zone that may be meant.

    A button's id is `control`, the setting's name and the zone.
    """
    try:
        yield
    except UnknownZone as unknown:
        buttons = [Button(f"{control}:timezone:{zone}", zone) for zone in unknown.guesses]
        await call.refuse(with_buttons(call.locale.say(unknown.phrase), buttons), unknown.field)


def _change_words(call: Call, edit: Edit, scope: Scope, changes: Mapping[str, Any]) -> list[Fact]:
    old, new = (rules_in(scope, config, call.place) for config in edit)
    news: list[Fact] = [Bold(change) for change in rule_words.changes(old, new, call.locale)]
    if news:
        for_server = Phrase("This holds for the whole server from the next round.")
        for_channel = Phrase("This holds for {channel} from the next round.")
        news.append(for_scope(scope, call.place, for_server, for_channel))
    else:
        news.append(Phrase("Saved. The rules in force are the same as before."))
    news += override_words(call.place, edit, scope, changes)
    if new.min_bet != old.min_bet:
        news += shortfall_words(edit[1], new.min_bet)
    return news


@asynccontextmanager
async def edge_now_or_after(call: Call, old: Rules, new: Rules) -> AsyncIterator[Effect]:
    """Yield lines on the house edge, for the answer that the block gives.

    If the rules must be solved first, yield no line, and tell the edge in a second answer.
    """
    if all(map(call.house.solutions.cached, (old, new))):
        yield Effect([*await edge_words(call, old, new)], has_edge=True)
    else:
        yield Effect([], has_edge=False)
        edge = Effect([*await edge_words(call, old, new)], has_edge=True)
        await call.reply(edge.message(call.locale))


def override_words(
    place: Place, edit: Edit, scope: Scope, changes: Mapping[str, Any]
) -> list[Fact]:
    """Return lines on the overrides that a new game drops, or that block a change here."""
    dropped: list[Fact] = []
    for channel, names in dropped_overrides(*edit).items():
        if gone := [name for name in names if scope == "server" or changes.get(name) is None]:
            dropped.append([Mention(channel, "channel"), " (", Listed(gone), ")"])
    told: list[Fact] = []
    if dropped:
        listing = some_of(dropped, _MOST_CHANNELS)
        told.append(Phrase("With the change of game, these overrides go: {rules}.", rules=listing))
    if scope == "server" and (own := _kept(edit[1], place, changes)):
        told.append(Phrase("This channel keeps its own {rules}.", rules=Listed(own)))
    return told


def _kept(config: Config, place: Place, rules: Collection[str]) -> list[str]:
    """Return the names of this channel's overrides that block a server's change of `rules`."""
    own = config.override_at(place).keys() & rules
    if config.rules_at(place).game != config.rules.game and set(rules) & set(PLAYING_RULES):
        own = (own - set(PLAYING_RULES)) | {"game"}
    return sorted(own)


async def edge_words(call: Call, old: Rules, new: Rules) -> list[Phrase]:
    """Return lines on the house edge before and after a change, solving the rules if need be."""
    try:
        former, edge = (await call.solve(old)).house_edge, (await call.solve(new)).house_edge
    except Busy:  # Any change is saved already, so the answer must not be a refusal.
        return [
            Phrase("The house edge will take a while. {command} shows it.", command=Usage("rules"))
        ]
    return list(rule_words.edge_words(edge, former, warn=True))
