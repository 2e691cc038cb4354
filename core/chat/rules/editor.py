"""The rules editor: every rule by subject, with the house edge that they come to."""

from collections.abc import Sequence

from core.chat.message import Block, Bold, Button, Line, Mention, Message, Span, Text, joined
from core.chat.rules.fields import RULES
from core.chat.text import rule_words
from core.chat.text.phrases import spelled
from core.house.place import Place
from core.house.servers.config import Config
from core.house.servers.config_edits import Scope, rules_in

SUBJECTS = {
    "shoe": (
        "Shoe and dealer",
        ("decks", "penetration", "dealer_hits_soft_17", "hole_card", "blackjack_pays"),
    ),
    "moves": (
        "Doubles and splits",
        ("double_on", "double_after_split", "max_hands", "resplit_aces", "hit_split_aces"),
    ),
    "extras": ("Extras", ("surrender", "insurance", "charlie", "side_bets", "hints")),
    "limits": ("Limits and time", ("min_bet", "max_bet", "seats", "bet_seconds", "turn_seconds")),
}


def scope_words(scope: Scope, place: Place) -> Span:
    return "the whole server" if scope == "server" else Mention(place.room, "channel")


def rules_panel(config: Config, scope: Scope, place: Place, news: Sequence[Line]) -> Message:
    rules, override = rules_in(scope, config, place), config.override_at(place)
    intro: list[Span] = ["These are the rules for ", scope_words(scope, place), "."]
    if scope == "channel":
        intro.append(" A * marks its own; the rest follow the server.")
    elif override:
        intro.append(f" This channel has its own {', '.join(override)}.")
    blocks: list[Block] = [Text([intro, *news])]
    if others := scope == "server" and config.overrides.keys() - {place.room}:
        channels = joined([Mention(channel, "channel") for channel in sorted(others)])
        blocks.append(Text([["Other channels with rules of their own: ", *channels]]))
    for title, names in SUBJECTS.values():
        lines: list[Line] = [
            [
                f"{RULES[name].title}: ",
                Bold(spelled(getattr(rules, name))),
                " *" if scope == "channel" and name in override else "",
            ]
            for name in names
        ]
        blocks.append(Text(lines, title))
    subjects = [
        Button(f"rules-subject:{scope}:{name}", title) for name, (title, _) in SUBJECTS.items()
    ]
    scopes = [
        Button("rules:channel", "This channel only")
        if scope == "server"
        else Button("rules:server", "Whole server")
    ]
    if override:
        scopes.append(Button("rules-inherit", "Remove override", "danger"))
    if others:
        scopes.append(Button("rules-inherit-all", "Remove all overrides", "danger"))
    blocks += [
        Text([["Pick a subject to read what its rules mean, and change them."]]),
        rule_words.EDGE_ASSUMES,
    ]
    return Message(blocks, "Edit the rules", controls=[subjects, scopes])
