"""Parses typed rules and settings, and builds their form fields, from their pydantic models."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from enum import Enum
from typing import Any, Literal, Self, get_args, get_origin
from zlib import crc32

from pydantic import BaseModel

from core.chat.form import ChoiceField, Field, MentionField, TextField
from core.chat.message import Bold, Choice, Mention, Usage
from core.chat.rules.zones import find_zone, guess_zones
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Fact, Listed, Phrase
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted, spelled
from core.chat.text.languages import LOCALES, language_part, locale_for, name_in
from core.chat.text.locale import ENGLISH, Locale
from core.chat.text.role_words import NO_ROLES
from core.chat.text.typed_text import nearest, plain, slug, unaccented
from core.game.rules import Rules
from core.house.model.config import AUTO, ServerSettings

_YES = ("yes", "y", "true", "on", "1")
_NO = ("no", "n", "false", "off", "0", "none")
_OTHER_NAMES = {"classic": "blackjack"}
"""Another name for an item of a list."""
_LONGEST_MENU = 8


@dataclass(frozen=True)
class Knob:
    """One editable rule or setting: its allowed values, its parser and its form field."""

    name: str
    title: str
    description: str
    values: Sequence[Any]
    """The allowed values or, for a list, the allowed items. Empty if they are too many to list."""
    is_list: bool = False
    least: float = 0
    most: float = 0

    def allowed(self, locale: Locale) -> Fact:
        if self.is_list:
            return Phrase("any of {values}, or none", values=Listed(self.values, "and"))
        if self.most:
            least, most = spelled(self.least, locale), spelled(self.most, locale)
            return Phrase("{least} to {most}", least=least, most=most)
        return Listed([spelled(value, locale) for value in self.values], "or")

    @property
    def examples(self) -> list[str]:
        if self.is_list:
            return [spelled(self.values), *self.values, "none"]
        return [spelled(value) for value in self.values or (self.least, self.most)]

    def shown(self, value: Any, locale: Locale) -> Fact:
        return Bold(spelled(value, locale))

    def only(self, values: Sequence[Any] | None) -> Self:
        """Return a copy that allows only `values`, or this knob itself if none are given."""
        return replace(self, values=values) if values else self

    def parse(self, text: str, locale: Locale = ENGLISH) -> Any:
        typed = plain(text).strip(" \"'")
        value = self._read_list(typed) if self.is_list else self._read(typed, locale)
        if value is None:
            raise Declined(
                "{name} cannot be {typed}. Allowed: {values}.",
                name=self.name,
                typed=quoted(text.strip()),
                values=self.allowed(locale),
                field=self.name,
            )
        return value

    def parse_field(self, text: str, shown: Any, locale: Locale) -> Any:
        """Parse a form's field. Text that is the value which the form showed stands unparsed.

        An earlier release stored zones such as EST, which must not hold up a form's other fields.
        """
        return text if text == shown else self.parse(text, locale)

    def field(self, value: Any, locale: Locale) -> Field:
        title, description = locale.translate(self.title), locale.translate(self.description)
        if not self.values:
            hint = f"{description} ({locale.text(self.allowed(locale))})"
            return TextField(self.name, title, hint, spelled(value, locale))
        choices = [Choice(spelled(each), spelled(each, locale)) for each in self.values]
        chosen = list(value) if self.is_list else [spelled(value)]
        return ChoiceField(self.name, title, description, choices, chosen, self.is_list)

    def _read(self, typed: str, locale: Locale) -> Any:
        if self.most:
            is_share = isinstance(self.most, float)
            number = _read_share(typed) if is_share else read_number(typed, locale)
            return number if number is not None and self.least <= number <= self.most else None
        for value in self.values:
            is_own_word = unaccented(typed) == unaccented(spelled(value, locale))
            if is_own_word or _bare(typed) == _bare(spelled(value)):
                return value
        # "off" will do for no, none or 0.
        off = next((value for value in self.values if value in (False, "none")), None)
        return off if typed in _NO else True if typed in _YES and True in self.values else None

    def _read_list(self, typed: str) -> tuple[Any, ...] | None:
        """Return the items that were typed, in any order, or None if anything else was typed."""
        if typed in ("both", "all", "any", *_YES):
            return tuple(self.values)
        items = []
        for value in self.values:
            # "spanish-21" may be typed as "spanish 21", and "21+3" as "21 + 3".
            pattern = re.escape(value).replace(r"\-", "[-_ ]?").replace(r"\+", r" ?\+ ?")
            typed, found = re.subn(
                rf"\b({pattern}|{_OTHER_NAMES.get(value, pattern)})\b", "", typed
            )
            items += [value] * bool(found)
        # "no pontoon" must not choose Pontoon.
        fillers = {"", "and"} if items else {"", "and", *_NO}
        return None if set(re.split(r"[,;&\s]+", typed)) - fillers else tuple(items)


class UnknownZone(Declined):
    """Refuses a typed time zone, and holds the zones that may have been meant."""

    def __init__(self, why: Phrase, guesses: Sequence[str]) -> None:
        super().__init__(why, field="timezone")
        self.guesses = guesses


class ZoneKnob(Knob):
    """The time zone setting, whose value is an IANA name."""

    def allowed(self, locale: Locale) -> Fact:
        return Phrase("an IANA name, such as {zone}", zone=self.examples[1])

    @property
    def examples(self) -> list[str]:
        return ["UTC", "Europe/Berlin"]

    def parse(self, text: str, locale: Locale = ENGLISH) -> Any:
        if zone := find_zone(text):
            return zone
        problem: Fact = Phrase("There is no time zone {typed}.", typed=quoted(text.strip()))
        if guesses := guess_zones(text):
            problem = [problem, " ", Phrase("Did you mean {guess}?", guess=Listed(guesses, "or"))]
        why = Phrase("{problem} Allowed: {names}.", problem=problem, names=self.allowed(locale))
        raise UnknownZone(why, guesses)


class LanguageKnob(Knob):
    def _read(self, typed: str, locale: Locale) -> Any:
        """Return the code of the language that was typed, "auto", or None if it is unknown.

        A language may be given by its code, or by its name in English, in itself or in the admin's
        language.
        """
        for each in LOCALES.values():
            names = [each.code, *(name_in(reader, each) for reader in (ENGLISH, each, locale))]
            if unaccented(typed).replace("_", "-") in map(unaccented, names):
                return each.code
        if language_part(typed) == language_part(code := locale_for(typed).code):
            return code
        return AUTO if typed == AUTO else None


@dataclass(frozen=True)
class MentionKnob(Knob):
    """A setting whose value is a channel's or a role's id, or "" for none.

    Its parser knows only "none", since only an interaction can read a mention.
    """

    _: KW_ONLY
    kind: Literal["channel", "role"]

    def allowed(self, locale: Locale) -> Fact:
        return Phrase("a role, or none") if self.kind == "role" else Phrase("a channel, or none")

    @property
    def examples(self) -> list[str]:
        return ["none"]

    def shown(self, value: Any, locale: Locale) -> Fact:
        return Mention(value, self.kind) if value else super().shown(value, locale)

    def field(self, value: Any, locale: Locale) -> Field:
        title, description = locale.translate(self.title), locale.translate(self.description)
        chosen = [value] if value else []
        return MentionField(self.name, title, description, self.kind, chosen, multiple=False)

    def _read(self, typed: str, locale: Locale) -> Any:
        return "" if typed in ("", *_NO) else None


def _bare(text: str) -> str:
    """Normalise a value for matching: "3:2" as "3/2" or "3 to 2", "spanish-21" as "spanish 21"."""
    return re.sub(r"(?<=[a-z])[ _:]", "", re.sub(r" ?(to|[-–/:]) ?", ":", text))


def _read_share(typed: str) -> float | None:
    with suppress(ValueError):
        return float(re.sub(" ?%$", "e-2", typed).replace(",", "."))
    return None


def _knobs(model: type[BaseModel]) -> dict[str, Knob]:
    knobs = {}
    for name, info in model.model_fields.items():
        kind: Any = info.annotation
        words = name, info.title or name, info.description or ""
        if kind in (int, float):
            least, most = info.metadata[0].ge, info.metadata[1].le
            is_short = kind is int and most - least < _LONGEST_MENU
            values = range(least, most + 1) if is_short else ()
            knobs[name] = Knob(*words, list(values), least=least, most=most)
        elif name == "timezone":
            knobs[name] = ZoneKnob(*words, ())
        elif name == "language":
            knobs[name] = LanguageKnob(*words, [AUTO, *LOCALES])
        elif name.endswith(("_channel", "_role")):
            kind = "role" if name.endswith("_role") else "channel"
            knobs[name] = MentionKnob(*words, (), kind=kind)
        elif get_origin(kind) is tuple:
            item = get_args(kind)[0]  # A `Literal` or an `Enum`.
            knobs[name] = Knob(*words, list(get_args(item) or item), is_list=True)
        elif isinstance(kind, type) and issubclass(kind, Enum):
            knobs[name] = Knob(*words, list(kind))
        else:
            knobs[name] = Knob(*words, (True, False) if kind is bool else get_args(kind))
    return knobs


RULES = _knobs(Rules)
SETTINGS = _knobs(ServerSettings)


def find_rule(typed: str) -> Knob:
    return _find(RULES, typed, Phrase("There is no rule {typed}."))


def settings_on(*, has_roles: bool) -> dict[str, Knob]:
    """Return the settings that mean something on a platform."""
    return {
        name: knob
        for name, knob in SETTINGS.items()
        if has_roles or not (isinstance(knob, MentionKnob) and knob.kind == "role")
    }


def find_setting(typed: str, also: Sequence[str] = (), *, has_roles: bool = False) -> Knob:
    """Return the named setting, or raise `Declined`, whose suggestions include the names `also`."""
    knobs = settings_on(has_roles=has_roles)
    if _as_name(typed) in SETTINGS.keys() - knobs.keys():
        raise Declined(NO_ROLES)
    return _find(knobs, typed, Phrase("There is no setting {typed}."), also)


def check_not_among(others: Mapping[str, Knob], typed: str, command: str) -> None:
    """Raise `Declined`, pointing to `command`, if the typed name is one of `others`.

    This catches an admin who takes a rule for a setting, or a setting for a rule.
    """
    if (name := _as_name(typed)) in others:
        usage = Usage(f"{command} {name}", admin=True)
        raise Declined("That is changed with {command}, and then its value.", command=usage)


def _as_name(typed: str) -> str:
    return slug(plain(typed)).replace("-", "_")


def _find(knobs: Mapping[str, Knob], typed: str, unknown: Phrase, also: Sequence[str] = ()) -> Knob:
    name = _as_name(typed)
    if name in knobs:
        return knobs[name]
    names = [*knobs, *also]
    problem: Fact = unknown.given(typed=quoted(typed))
    if guess := nearest(name, names):
        problem = [problem, " ", Phrase("Did you mean {guess}?", guess=guess)]
    raise Declined("{problem} Allowed: {names}.", problem=problem, names=Listed(names))


def read_form(
    current: Rules | ServerSettings, names: Sequence[str], typed: Mapping[str, str], locale: Locale
) -> dict[str, Any]:
    """Return the values of a submitted form's fields."""
    knobs = RULES if isinstance(current, Rules) else SETTINGS
    return {
        name: knobs[name].parse_field(typed.get(name, ""), getattr(current, name), locale)
        for name in names
    }


def stamp(values: Mapping[str, Any]) -> str:
    """Return checksums of the values that a form shows, to put in its id for `changed` to read."""
    return ".".join(f"{crc32(spelled(value).encode()):x}" for value in values.values())


def changed(values: Mapping[str, Any], shown: str) -> dict[str, Any]:
    """Return the submitted values that differ from the stamp `shown`, so only edits are saved."""
    stamps = zip(values.items(), stamp(values).split("."), shown.split("."), strict=False)
    return {name: value for (name, value), now, then in stamps if now != then}
