"""An entry of the admin log, in words."""

from typing import Any

from core.chat.message import Bold, Mention, Moment
from core.chat.rules.presets import PRESETS
from core.chat.text.catalogue import Fact, Listed, Phrase, Term
from core.chat.text.facts import ban_end_words, labelled, spelled
from core.chat.text.locale import Locale
from core.chat.text.role_words import role_problem_words
from core.chat.text.shop_words import noted_title
from core.chat.text.stored_words import ADMIN_ACTS, LOGGED_FIGURES, PAUSE_REASONS, IdKind, named
from core.chat.text.typed_text import isolated
from core.house.model.admin_log import AdminAct

_NO_OLD_VALUES = "tournament open", "chips import", "shop add", "purchase undone"
"""The acts whose logged figures replace nothing."""
_NOTING_A_TITLE = "shop add", "shop remove", "purchase undone"
_LISTS_OF_IDS: dict[str, IdKind] = {
    "managers": "person",
    "manager_roles": "role",
    "channels": "channel",
    "overrides": "channel",
}
_IDS: dict[str, IdKind] = {"role": "role", "champion_role": "role", "announce_channel": "channel"}
JOBS = {
    "reset": Term("job", "resetting the wallets"),
    "import": Term("job", "importing chips"),
    "season-end": Term("job", "ending the season"),
    "season-clock": Term("job", "ending the season on schedule"),
    "season-prizes": Term("job", "paying the season's prizes"),
    "puzzle-day-end": Term("job", "summing up the day's puzzle"),
    "erasure": Term("job", "erasing someone's data"),
    "removal": Term("job", "unseating someone for a ban or a break"),
    "table-update": Term("job", "bringing new rules to the tables"),
    "grade": Term("job", "grading a round"),
    "roles": Term("job", "giving or removing roles"),
    "crowning": Term("job", "passing on the champion's role"),
}
"""What each kind of job does."""


def job_words(kind: str) -> Fact:
    return JOBS.get(kind) or Term("job", "other work")


def log_entry(act: AdminAct, locale: Locale) -> Fact:
    who = Term("admin log", "Automatic") if act.is_automatic else named(act.admin)
    who_and_when = [who, " ", Moment(act.time)]
    entry: list[Fact] = [labelled(who_and_when, Bold(locale.text(_act_words(act.act))))]
    if act.about:
        entry += [" ", Mention(act.about)]
    if act.channel:
        entry += [" ", Phrase("in {channel}", channel=Mention(act.channel, "channel"))]
    for name, (old, new) in act.changed.items():
        if name == "job":
            entry += [" · ", job_words(new)]
            continue
        was, now = _logged_value(name, old, locale), _logged_value(name, new, locale)
        change = [now] if act.act in _NO_OLD_VALUES else [was, " → ", now]
        entry += [" · ", LOGGED_FIGURES[name], " ", *change]
    if act.until:
        entry += [" · ", ban_end_words(act.until)]
    if act.role_problem:
        entry += [" · ", role_problem_words(*act.role_problem)]
    if act.pause_reason:
        entry += [" · ", PAUSE_REASONS[act.pause_reason]]
    if act.act in _NOTING_A_TITLE and act.note:
        return [*entry, " (", noted_title(act.note), ")"]
    return [*entry, f" ({note})"] if (note := isolated(act.note)) else entry


def _act_words(act: str) -> Fact:
    match act.split():
        case ["preset", name] if name in PRESETS:
            return Term("admin log", "preset {name}", name=PRESETS[name][0])
    return ADMIN_ACTS[act]


def _logged_value(name: str, value: Any, locale: Locale) -> Fact:
    if name == "channels" and not value:
        return Term("channels", "all")
    if value and (kind := _LISTS_OF_IDS.get(name)):
        return Listed([named(each, kind) for each in value])
    if kind := _IDS.get(name):
        return Mention(value, kind) if value else spelled(())
    return spelled(value, locale)
