"""The rules editor's panel, which lists the house rules by subject, and its forms."""

from collections.abc import Sequence

from core.chat.message import Block, Bold, Button, Line, Mention, Message, Text
from core.chat.rules.fields import RULES
from core.chat.text import rule_words
from core.chat.text.catalogue import Fact, Listed, Phrase
from core.chat.text.facts import labelled, spelled
from core.chat.text.locale import Locale
from core.chat.views.buttons import in_fives
from core.game.games import game_of
from core.game.rules import Rules
from core.house.model.config import Config
from core.house.model.place import Place
from core.house.servers.rule_changes import Scope, rules_in

SUBJECTS = {
    "game": (Phrase("The game"), ("game",)),
    "shoe": (
        Phrase("Shoe and dealer"),
        ("decks", "penetration", "dealer_hits_soft_17", "hole_card", "blackjack_pays"),
    ),
    "moves": (
        Phrase("Doubles and splits"),
        ("double_on", "double_after_split", "max_hands", "resplit_aces", "hit_split_aces"),
    ),
    "extras": (Phrase("Extras"), ("surrender", "insurance", "charlie", "side_bets", "hints")),
    "limits": (
        Phrase("Limits and time"),
        ("min_bet", "max_bet", "seats", "bet_seconds", "turn_seconds", "pace"),
    ),
}


def forms(rules: Rules) -> dict[str, tuple[Phrase, Sequence[str]]]:
    """Return the title and the rule names of each of the editor's forms, keyed by form id.

    A subject with more than five rules gets more forms. Its first form's id never changes, so a
    form that is already open can still be saved.
    """
    found = {}
    for subject, (title, names) in SUBJECTS.items():
        first, *rest = in_fives(_in_game(names, rules))
        found[subject] = title, first
        for number, more in enumerate(rest, start=2):
            numbered = Phrase("{subject} ({number})", subject=title, number=number)
            found[f"{subject}-{number}"] = numbered, more
    return found


def for_scope(scope: Scope, place: Place, server: Phrase, channel: Phrase) -> Phrase:
    return server if scope == "server" else channel.given(channel=Mention(place.room, "channel"))


def rules_panel(
    config: Config, scope: Scope, place: Place, news: Sequence[Fact], locale: Locale
) -> Message:
    rules, override = rules_in(scope, config, place), config.override_at(place)
    intro: list[Fact] = [
        for_scope(
            scope,
            place,
            Phrase("These are the rules for the whole server."),
            Phrase("These are the rules for {channel}."),
        )
    ]
    if scope == "channel":
        intro += [" ", Phrase("A * marks its own; the rest follow the server.")]
        if rules.game != config.rules.game:
            other = Phrase("The server plays another game, so its rules of play do not count here.")
            intro += [" ", other]
    elif override:
        intro += [" ", Phrase("This channel has its own {rules}.", rules=Listed(list(override)))]
    blocks: list[Block] = [Text(locale.lines([intro, *news]))]
    others = sorted(config.overrides.keys() - {place.room}) if scope == "server" else []
    if others:
        channels = Listed([Mention(channel, "channel") for channel in others])
        listing = Phrase("Other channels with rules of their own: {channels}", channels=channels)
        blocks.append(Text([locale.line(listing)]))
    for title, names in SUBJECTS.values():
        lines: list[Line] = [
            [
                *locale.line(
                    labelled(
                        locale.translate(RULES[name].title),
                        Bold(spelled(getattr(rules, name), locale)),
                    )
                ),
                " *" if scope == "channel" and name in override else "",
            ]
            for name in _in_game(names, rules)
        ]
        blocks.append(Text(lines, locale.text(title)))
    subjects = [
        Button(f"rules-subject:{scope}:{name}", locale.text(title))
        for name, (title, _) in forms(rules).items()
    ]
    scopes = [
        Button("rules:channel", locale.text("This channel only"))
        if scope == "server"
        else Button("rules:server", locale.text("Whole server"))
    ]
    if override:
        scopes.append(Button("rules-inherit", locale.text("Remove override"), "danger"))
    if others:
        scopes.append(Button("rules-inherit-all", locale.text("Remove all overrides"), "danger"))
    blocks += [
        Text([locale.line("Pick a subject to read what its rules mean, and change them.")]),
        rule_words.edge_note(locale),
    ]
    return Message(blocks, locale.text("Edit the rules"), controls=[*in_fives(subjects), scopes])


def _in_game(names: Sequence[str], rules: Rules) -> list[str]:
    return [name for name in names if game_of(rules).has_rule(name)]
