"""Reads a command that was typed as one line, as on Slack and in the terminal."""

import re
from collections.abc import Mapping, Sequence

from core.chat.command import ADMINS, GROUPS, PLAYERS, Command, Option
from core.chat.dispatch.guessing import command_meant, name_mistyped
from core.chat.dispatch.line_options import IN_DOUBT, choice_named, fill, key, usage
from core.chat.dispatch.typed_moves import AFTER_NO, MOVE_SHORTHANDS
from core.chat.message import Usage
from core.chat.text.amounts import in_english, split_words
from core.chat.text.catalogue import Listed, Phrase, Several
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted
from core.chat.text.locale import ENGLISH, Locale
from core.chat.text.spaced_amounts import longest_amount
from core.chat.text.typed_text import unaccented, unstyled
from core.chat.views.buttons import MOVE_NAMES, SHARE

MAX_LETTERS = 1000

_SHORTHANDS = {
    **{word: ["play", move] for word, move in MOVE_SHORTHANDS.items()},
    **{word: ["play", word] for word in MOVE_NAMES},
    "?": ["hint"],
    "j": ["join"],
    **{word: ["practice"] for word in ("practise", "train", "training")},
    "count": ["practice", "count"],
    "store": ["shop"],
    "titles": ["shop"],
    **{word: ["leaderboard"] for word in ("top", "lb", "leaders", "leaderboards", "ranking")},
}
_FILLER = re.compile(
    rf"(?<=^even) money$|{AFTER_NO.pattern}|^daily (?=puzzle\b)"
    r"|(?<=^help) .*|(?<=^history) round\b|(?<=^top) \d+$|(?<=^play) blackjack$"
    r"|(?<=^shop) (buy|wear|list)$",
    re.IGNORECASE,
)
_TITLE_WITHOUT_SHOP = re.compile(
    r"wear(?!\S)|buy (?!(?:chips?|insurance|(?:a )?card|in)(?: \d.*)?$)\D", re.IGNORECASE
)
"""Matches the start of "buy Tycoon", but not Pontoon's move "buy" or the game's other purchases."""
_WAYS_TO_START = ("deal", "start", "begin", "new", "sit")
# Matches a whole line in backticks or tildes, even with spaces inside the marks. Tildes around
# only a part of the line strike that part out, so they do not match.
_ALL_MARKED = re.compile(r"\A\s*+(`++|~++)((?:(?!\1).)*+)\1\s*+\Z", re.DOTALL)


def parse_line(
    text: str, commands: Mapping[tuple[str, ...], Command], *, admin: bool, locale: Locale = ENGLISH
) -> tuple[Command, dict[str, str]]:
    if len(text) > MAX_LETTERS:
        raise Declined(
            Several("That is too long for a command: the limit is {n} characters.", MAX_LETTERS)
        )
    as_typed = split_words(_ALL_MARKED.sub(r"\2", text), locale)
    words = in_english(" ".join(unstyled(as_typed)), locale).split()
    if words and key(words[0]) in (f"/{PLAYERS}", f"/{ADMINS}"):  # Pasted whole, from a reply.
        admin, words = key(words[0]) == f"/{ADMINS}", words[1:]
    if not admin and _TITLE_WITHOUT_SHOP.match(" ".join(words)):
        words.insert(0, "shop")
    words = _FILLER.sub("", " ".join(words)).split()
    if not admin and words and key(words[0]) == "admin":
        admin, words = True, words[1:]
    words = words or ["help"]
    # A bare amount is a bet, but it needs a digit: "all" may be a request for all the commands.
    if not admin and longest_amount(words) and any(map(str.isdecimal, "".join(words[:2]))):
        # Parsed as for `join`, with no side bets, but sent to `bet`, as it may be for a tournament.
        amount = fill(commands[PLAYERS, "join"], words, as_typed, locale)["bet"]
        return commands[PLAYERS, "bet"], {"amount": amount}
    if not admin:
        words[:1] = _SHORTHANDS.get(key(words[0]), words[:1])
    # An admin's command works under the players' name too, where the two do not clash.
    # The longer path goes first, since `shop` is the players' and `shop add` the admins'.
    for length in (2, 1):
        for root in (ADMINS,) if admin else (PLAYERS, ADMINS):
            if command := commands.get((root, *map(key, words[:length]))):
                return command, fill(command, words[length:], as_typed, locale)
    raise _unknown(words, list(commands), admin, locale)


def checked(command: Command, values: Mapping[str, str]) -> dict[str, str]:
    """Return the options that were given, with each choice in its canonical spelling.

    Raise `Declined` for a required option that is missing, or for an unknown choice.
    """
    result = {IN_DOUBT: values[IN_DOUBT]} if IN_DOUBT in values else {}
    for option in command.options:
        if value := values.get(option.name, "").strip():
            result[option.name] = _choice(option, value) if option.choices else value
        elif option.required:
            raise Declined(
                "The {option} is missing. Type {command}.",
                option=option.name,
                command=usage(command),
            )
    return result


def _choice(option: Option, typed: str) -> str:
    if choice := choice_named(option, typed):
        return choice
    raise Declined(
        "{typed} is not one of the choices: {choices}.",
        typed=quoted(typed),
        choices=Listed(option.choices, "or"),
    )


def _unknown(
    words: Sequence[str], paths: Sequence[tuple[str, ...]], admin: bool, locale: Locale
) -> Declined:
    first = key(words[0])
    meant = None if admin else command_meant(words[0], locale)
    for root in (ADMINS, PLAYERS) if admin else (PLAYERS, ADMINS):
        # A player who types only "chips" wants a balance, and not the admins' group of that name.
        if (root, first) in GROUPS and (words[1:] or not meant):
            members = Listed([path[2] for path in paths if path[:2] == (root, first)], "or")
            group = Usage(first, root == ADMINS)
            return Declined("After {group} comes {commands}.", group=group, commands=members)
    advice = _did_you_mean(meant) if meant else _advice(words, paths, admin, locale)
    return Declined("There is no command {typed}. {advice}", typed=quoted(words[0]), advice=advice)


def _advice(
    words: Sequence[str], paths: Sequence[tuple[str, ...]], admin: bool, locale: Locale
) -> Phrase:
    first = key(words[0])
    if unaccented(first) in ("share", unaccented(locale.text(SHARE))):
        return Phrase(
            "<b>{button}</b> is a button under your stats, a leaderboard, a solo hand's result "
            "and the puzzle's result.",
            button=SHARE,
        )
    if not admin and first in ("yes", "y"):
        offers = Listed([Usage("insure"), Usage("even-money"), Usage("surrender")], "or")
        return Phrase("To take an offer at the table, name it: {commands}.", commands=offers)
    if not admin and (first in _WAYS_TO_START or first[:1].isdecimal() or longest_amount(words)):
        return Phrase(
            "{command} takes a seat and bets 50. The cards are dealt once the bets are in.",
            command=Usage("join 50"),
        )
    for root, *rest in paths:
        if rest[1:] == [first]:
            return _did_you_mean(" ".join(rest), admin=root == ADMINS)
    names = [path[1] for path in paths if path[0] == (ADMINS if admin else PLAYERS)]
    if guess := name_mistyped(first, names if admin else [*names, *MOVE_NAMES]):
        return _did_you_mean(guess, admin=admin)
    return Phrase("{command} lists them.", command=Usage("help", admin))


def _did_you_mean(command: str, *, admin: bool = False) -> Phrase:
    return Phrase("Did you mean {guess}?", guess=Usage(command, admin))
