"""Assigns the words of a typed line to its command's options."""

import re
from collections.abc import Sequence

from core.chat.command import ADMINS, Command, Option
from core.chat.message import Usage
from core.chat.text.amounts import read_amount
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.text.durations import words_in_duration
from core.chat.text.facts import quoted
from core.chat.text.locale import Locale
from core.chat.text.spaced_amounts import could_be_one, could_go_on, longest_amount, surest_amount
from core.chat.text.typed_text import plain, slug, unstyled

IN_DOUBT = "in doubt"
"""The key of an extra value that lists the ambiguous options of a line.

Such an option's value may be the end of the number before it, as in "10 500".
"""

_OTHER_NAMES = {
    "hit": ("hit-me", "hit-me-again", "hit-again"),
    "stand": ("stay", "stand-pat"),
    "double": ("double-down",),
    "richest": ("rich", "chips", "balance"),
    "win": ("wins", "biggest-win"),
    "week": ("weekly", "this-week"),
    "last-week": ("lastweek", "previous-week"),
    "season": ("this-season",),
    "champions": ("champion", "winners"),
    "accuracy": ("accurate",),
    "moves": ("move", "strategy"),
    "count": ("counting", "hi-lo"),
    "classic": ("blackjack",),
    "spanish-21": ("spanish",),
    "double-exposure": ("exposure",),
}
_NAMED = re.compile(r"([^:=]++)[:=]?(.*)")


def fill(
    command: Command, words: list[str], as_typed: Sequence[str], locale: Locale
) -> dict[str, str]:
    """Return the value of each option that the `words` after the command's name supply.

    Free text is taken from `as_typed`, the whole line as it was typed.
    """
    if any(option.is_named and option.kind != "text" for option in command.options):
        text, words = _take_leading_text(command, words, as_typed)
        return text | _fill_by_name(command, words)
    values: dict[str, str] = {}
    waiting, previous, in_doubt = list(command.options), "", []
    words = _person_first(waiting, words)
    if len(waiting) > 1 and waiting[-1].kind == "text" and waiting[-1].choices:
        last = waiting.pop()
        values[last.name], words = _take_choice(last, words)
    while words and waiting:
        if named := _named(waiting, words):
            (option, words), previous = named, ""
            waiting.remove(option)
        elif _passes_over(option := waiting.pop(0), words, waiting, locale):
            continue
        if option.kind in ("text", "file"):
            _check_whole(previous, words, before_text=True)
            taken = _text_length(option, words, waiting)
            if not (option.choices or option.is_named):
                words = unstyled(as_typed, keep_last=len(words))[-len(words) :]
        else:
            if key(words[-1]) == "chips" and longest_amount(words[:-1]) == len(words) - 1 > 0:
                words = words[:-1]
            taken = _length(option, words, waiting, locale)
        value, words = " ".join(words[:taken]), words[taken:]
        if previous and could_be_one(previous, value):
            in_doubt.append(option.name)
        values[option.name] = previous = value
    if words:
        _check_whole(previous, words)
        raise Declined(
            "I did not expect {typed}. Type {command}.",
            typed=quoted(" ".join(words)),
            command=usage(command),
        )
    return values | ({IN_DOUBT: " ".join(in_doubt)} if in_doubt else {})


def usage(command: Command) -> Usage:
    options = map(_usage_of, command.options)
    return Usage(" ".join([*command.path[1:], *options]), admin=command.path[0] == ADMINS)


def _usage_of(option: Option) -> str:
    if option.is_named:
        return f"{option.name} …" if option.required else f"[{option.name} …]"
    return option.name.upper() if option.required else f"[{option.name}]"


def key(typed: str) -> str:
    """Return typed text in the canonical spelling of commands, options and choices."""
    return slug(plain(typed))


def choice_named(option: Option, typed: str) -> str | None:
    """Return the option's choice that the text names, with or without its hyphens."""
    name = key(typed).replace("-", "")
    for choice in option.choices:
        if any(name == each.replace("-", "") for each in (choice, *_OTHER_NAMES.get(choice, ()))):
            return choice
    return None


def _take_choice(option: Option, words: list[str]) -> tuple[str, list[str]]:
    """Return the choice that ends or begins the words, or "", and the other words.

    The choice is taken first, so that the 21 in "spanish 21 50" is no part of an amount.
    """
    unnamed = re.sub(rf"(?<!\S){option.name}(?:[:=]| )", "", " ".join(words), flags=re.IGNORECASE)
    words = unnamed.split()
    for length in (2, 1):
        for name, rest in (words[-length:], words[:-length]), (words[:length], words[length:]):
            if choice := choice_named(option, " ".join(name)):
                return choice, rest
    return "", words


def _take_leading_text(
    command: Command, words: list[str], as_typed: Sequence[str]
) -> tuple[dict[str, str], list[str]]:
    """Return the value of any text option that comes before named options, and the other words.

    The text ends at an option's name that a number or a mention follows, so "Glory Days" is text.
    """
    first, *named = command.options
    if first.is_named or not words:
        return {}, words
    names = "|".join(option.name for option in named)
    start = re.compile(rf"(?:{names})(?![a-z]) ?[:=]? ?[^a-z :=]")
    ends = (at for at in range(len(words)) if start.match(plain(" ".join(words[at : at + 3]))))
    end = next(ends, len(words))
    typed = unstyled(as_typed, keep_last=len(words))[-len(words) :]
    return {first.name: " ".join(typed[:end]).removesuffix(",")}, words[end:]


def _fill_by_name(command: Command, words: list[str]) -> dict[str, str]:
    """Return the values of options that are typed by name. A value runs up to the next name.

    A hyphen in a name may be typed as a space, or left out.
    """
    options = {each.name.replace("-", ""): each.name for each in command.options if each.is_named}
    names = "|".join(name.replace("-", "[-_ ]?") for name in options.values())
    line = plain(" ".join(words))
    for unit in (each.name for each in command.options if each.is_unit):
        line = _unit_first(line, unit, names)
    bare, *parts = re.split(rf"(?:^|,? )({names})(?![a-z]) ?[:=]?", line)
    if bare:
        raise Declined(
            "{typed} needs a name before it, since a bare value could mean two things. "
            "Type {command}.",
            typed=quoted(bare),
            command=usage(command),
        )
    values: dict[str, str] = {}
    for typed, value in zip(parts[::2], parts[1::2], strict=True):
        if (name := options[re.sub("[-_ ]", "", typed)]) in values:
            raise Declined("{name} is set twice.", name=name)
        if not value.strip():
            raise Declined("The value for {name} is missing.", name=quoted(name))
        if 0 < surest_amount(value.split()) < longest_amount(value.split()):
            raise Declined(_could_be_one(value.strip()))
        values[name] = value
    return values


def _unit_first(line: str, unit: str, names: str) -> str:
    """Return the line with "30 days" as "days 30", unless another option's name is before the 30.

    `names` is a pattern for the names of all the command's options.
    """
    counted = rf"(?:for )?(?P<number>\d+) ?{unit.removesuffix('s')}s?(?=,? [a-z]|$)"
    pattern = rf"(?<!\S)(?:(?P<name>{names})[ :=]+)?{counted}"

    def reorder(match: re.Match[str]) -> str:
        return f"{unit} {match['number']}" if match["name"] in (None, unit) else match[0]

    return re.sub(pattern, reorder, line)


def _person_first(options: Sequence[Option], words: list[str]) -> list[str]:
    """Return the words with the person before the amount: "50 to @p2" becomes "@p2 50"."""
    if [option.name for option in options[:2]] != ["person", "amount"]:
        return words
    length = longest_amount(words)
    amount, rest = " ".join(words[:length]), words[length:]
    if not (amount and rest) or rest[0].isdigit():
        return words
    if words[0].isalpha() and longest_amount(words[1:]):
        return words  # In the terminal, Max is a name.
    _check_whole(amount, rest)
    if key(rest[0]) in ("to", "from", "for"):
        rest = rest[1:]
    if rest[1:] and rest[1][0].isdecimal():
        raise Declined(
            "{typed} has a number on each side of the name.", typed=quoted(" ".join(words))
        )
    return [rest[0], amount, *rest[1:]] if rest else []


def _named(options: Sequence[Option], words: list[str]) -> tuple[Option, list[str]] | None:
    """Return the option that "pairs 5" or "pairs:5" names, and the words from its value on."""
    if match := _NAMED.fullmatch(words[0]):
        name, rest = key(match[1]).replace("+", "-plus-"), [*match[2].split(), *words[1:]]
        for option in options:
            may_be_named = option.kind in ("word", "duration") and not option.required
            if rest and option.name == name and (may_be_named or option.is_named):
                return option, rest
    return None


def _passes_over(
    option: Option, words: Sequence[str], later: Sequence[Option], locale: Locale
) -> bool:
    """True if the option should be skipped, as the first word is plainly for a later option."""
    word = words[0]
    if not later or option.required or option.kind == "text":
        return False
    if option.kind == "person":
        return word.isdigit()
    if option.kind == "duration":
        return not words_in_duration(words, locale)
    if option.choices and later[0].kind == "text" and not later[0].is_named:
        return not choice_named(option, word)
    fits_later = word.isdigit() or any(key(word) in other.choices for other in later)
    return bool(option.choices) and fits_later


def _length(option: Option, words: Sequence[str], later: Sequence[Option], locale: Locale) -> int:
    """Return how many words the option takes: one, unless an amount or a duration has more."""
    if option.kind == "person":
        return 1
    if option.kind == "duration":
        return words_in_duration(words, locale) or 1
    if option.name == "amount" and not later:
        return longest_amount(words) or 1
    return surest_amount(words, before_text=any(other.kind == "text" for other in later)) or 1


def _text_length(option: Option, words: Sequence[str], later: Sequence[Option]) -> int:
    """Return how many words a text option takes: all but those that are for a later option."""
    if later and choice_named(option, words[0]) and not choice_named(option, " ".join(words)):
        return 1
    return len(words) - any(key(words[-1]) in other.choices for other in later)


def _check_whole(amount: str, rest: Sequence[str], *, before_text: bool = False) -> None:
    """Refuse the line if the words after an amount could be more of that amount."""
    if read_amount(amount) is None or not could_go_on(amount, " ".join(rest)):
        return
    problem = _could_be_one(" ".join([amount, *rest]))
    if before_text:
        raise Declined("{problem} If it is not, start the text with another word.", problem=problem)
    raise Declined(problem)


def _could_be_one(typed: str) -> Phrase:
    return Phrase(
        "{typed} could be one amount. Write that without spaces: 5,000, 5k, 5m or 5%.",
        typed=quoted(typed),
    )
