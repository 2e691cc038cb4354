"""The economy's settings, where play is allowed, and who may manage."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta, timezone
from functools import partial
from typing import Any, Literal
from zoneinfo import ZoneInfo

from core.chat.command import Option
from core.chat.dispatch.call import Call, NotAdmin
from core.chat.dispatch.routes import Routes
from core.chat.form import MentionField
from core.chat.message import Bold, Button, Choice, Mention, Menu, Message, Moment, Note, Text
from core.chat.rules import fields
from core.chat.rules.fields import RULES, SETTINGS
from core.chat.text.catalogue import Fact, Listed, Phrase, Several, Term
from core.chat.text.declined import Declined
from core.chat.text.economy_words import shortfall_words
from core.chat.text.facts import labelled, quoted, spelled
from core.chat.text.languages import LOCALES, name_in
from core.chat.text.locale import Locale
from core.chat.text.typed_text import slug, unaccented
from core.house.model.config import AUTO, Config

routes = Routes(is_admin=True)

_LISTS = ("channels", "managers")
_PARTS = {
    "economy": Phrase("Economy"),
    "days": Phrase("Days"),
    "channels": Phrase("Channels"),
    "managers": Phrase("Managers"),
}
_FORMS = {
    "economy": ("starting_chips", "daily_chips", "daily_hours", "gift_limit", "rounds_per_day"),
    "days": ("timezone", "daily_resets", "daily_streak_bonus", "bailout_chips", "min_account_days"),
}
_ALL_CHANNELS, _NO_MANAGERS = Term("channels", "all"), Term("managers", "none")
_LONGEST_LIST = 25
Kind = Literal["person", "role", "channel"]


def _suggest_names(typed: Mapping[str, str], language: str) -> list[Choice]:
    part = slug(typed.get("name", ""))
    return [Choice(name, name) for name in (*SETTINGS, *_LISTS) if part in slug(name)]


@routes.command(
    "settings",
    "The language, chips, dailies, the time zone, gifts, solo tables, channels and managers",
    Option("name", "A setting to change at once", suggest=_suggest_names),
    Option("value", "Its new value", kind="text"),
)
async def settings(call: Call) -> None:
    name, typed = slug(call.values.get("name", "")), call.values.get("value", "")
    if not name:
        await call.reply(_panel(call, await call.config()))
    elif not typed:
        raise Declined("The value for {name} is missing.", name=quoted(call.values["name"]))
    elif name == "channels":
        await call.reply(await _save_access(call, _read_channels(call, typed)))
    elif name == "managers":
        await call.reply(await _save_access(call, await _read_managers(call, typed)))
    else:
        fields.check_not_among(RULES, name, "set")
        knob = fields.find_setting(name, also=_LISTS)
        await call.reply(await _save(call, {knob.name: knob.parse(typed, call.locale)}))


async def open_form(part: str, call: Call) -> None:
    settings = (await call.config()).settings
    shown = {name: getattr(settings, name) for name in _FORMS[part]}
    form_fields = [SETTINGS[name].field(value, call.locale) for name, value in shown.items()]
    await call.open(f"{part}-form:{fields.stamp(shown)}", _PARTS[part], form_fields)


async def save_form(part: str, call: Call, shown: str) -> None:
    values = {
        name: SETTINGS[name].parse(call.values.get(name, ""), call.locale) for name in _FORMS[part]
    }
    await call.rewrite(await _save(call, fields.changed(values, shown)))


for _part in _FORMS:
    routes.control(_part)(partial(open_form, _part))
    routes.control(f"{_part}-form")(partial(save_form, _part))


@routes.control("setting")
async def switch(call: Call, name: str, value: str) -> None:
    knob = fields.find_setting(name, also=())
    await call.rewrite(await _save(call, {name: knob.parse(value)}))


@routes.control("language")
async def choose_language(call: Call) -> None:
    await switch(call, "language", call.values.get("choice", ""))


@routes.control("channels")
async def open_channels(call: Call) -> None:
    chosen, locale = (await call.config()).access.channels, call.locale
    hint = locale.text("Choose none to allow play everywhere")
    field = MentionField("channels", locale.text("Where play is allowed"), hint, "channel", chosen)
    form_id = f"channels-form:{fields.stamp({'channels': chosen})}"
    await call.open(form_id, _PARTS["channels"], [field])


@routes.control("channels-form")
async def save_channels(call: Call, shown: str) -> None:
    channels = _read_channels(call, call.values.get("channels", ""))
    await call.rewrite(await _save_access(call, fields.changed(channels, shown)))


@routes.control("managers")
async def open_managers(call: Call) -> None:
    await _check_may_appoint(call)
    access, locale = (await call.config()).access, call.locale
    hint = locale.text("They can do all that you can, but name managers")
    form_fields = [MentionField("people", locale.text("People"), hint, "person", access.managers)]
    if call.platform.has_roles:
        roles = MentionField("roles", locale.text("Roles"), hint, "role", access.manager_roles)
        form_fields.append(roles)
    shown = fields.stamp({"managers": access.managers, "manager_roles": access.manager_roles})
    await call.open(f"managers-form:{shown}", _PARTS["managers"], form_fields)


@routes.control("managers-form")
async def save_managers(call: Call, shown: str) -> None:
    managers = await _read_managers(call, " ".join(call.values.values()))
    await call.rewrite(await _save_access(call, fields.changed(managers, shown)))


async def _save(call: Call, changes: Mapping[str, Any]) -> Message:
    _, config = await call.house.config.change_settings(call.request, changes)
    call.locales.note(call.server, config.settings.language_or(""))
    return _panel(call, config, saved=True)


async def _save_access(call: Call, changes: Mapping[str, list[str]]) -> Message:
    _, config = await call.house.config.change_access(call.request, changes)
    return _panel(call, config, saved=True)


def _read_channels(call: Call, typed: str) -> dict[str, list[str]]:
    (channels,) = _read_mentions(call, typed, "channel")
    return {"channels": channels}


async def _read_managers(call: Call, typed: str) -> dict[str, list[str]]:
    await _check_may_appoint(call)
    people, roles = _read_mentions(call, typed, "person", "role")
    return {"managers": people, "manager_roles": roles}


async def _check_may_appoint(call: Call) -> None:
    if not (await call.interaction.rights()).is_admin:
        raise NotAdmin("Only this server's admins can name managers.")


def _read_mentions(call: Call, typed: str, *kinds: Kind) -> list[list[str]]:
    """Return the ids that the text mentions, as one list for each of the `kinds`."""
    empty = ["", "none", call.locale.text(_NO_MANAGERS)]
    if kinds == ("channel",):
        empty += ["all", "any", call.locale.text(_ALL_CHANNELS)]
    if unaccented(typed) in map(unaccented, empty):
        return [[] for _ in kinds]
    named = call.interaction.mentions(typed)
    if not 0 < len(named) <= _LONGEST_LIST or any(each.kind not in kinds for each in named):
        phrase = (
            Several("Cannot use {typed}. Name up to {n} channels with #, or all.", _LONGEST_LIST)
            if "channel" in kinds
            else Several(
                "Cannot use {typed}. Name up to {n} people with @, or none.", _LONGEST_LIST
            )
        )
        raise Declined(phrase.given(typed=quoted(typed)))
    return [sorted({each.id for each in named if each.kind == kind}) for kind in kinds]


def _panel(call: Call, config: Config, *, saved: bool = False) -> Message:
    access, locale = config.access, call.locale
    managers = [*map(Mention, access.managers), *(Mention(r, "role") for r in access.manager_roles)]
    channels = [Mention(channel, "channel") for channel in access.channels]
    values: list[Fact] = [
        [
            labelled(locale.translate(SETTINGS[name].title), Bold(spelled(value, locale))),
            f" ({name})",
        ]
        for name, value in config.settings
    ]
    values += [
        labelled(_PARTS["channels"], Listed(channels or [Bold(locale.text(_ALL_CHANNELS))])),
        labelled(_PARTS["managers"], Listed(managers or [Bold(locale.text(_NO_MANAGERS))])),
    ]
    # Warn of a channel's high minimum bet just after a save, but not on every look.
    values += shortfall_words(config, config.highest_min_bet if saved else config.rules.min_bet)
    note = locale.line("0 turns off dailies, gifts, bailouts or the cap.")
    buttons = [Button(name, locale.text(label)) for name, label in _PARTS.items()]
    buttons.append(
        Button("setting:solo:no", locale.text("Turn solo off"))
        if config.settings.solo
        else Button("setting:solo:yes", locale.text("Turn solo on"))
    )
    days = Text(locale.lines(_calendar_words(config, call.house.clock(), locale)))
    title = locale.text("Settings saved") if saved else locale.text("Settings")
    blocks = days, Text(locale.lines(values)), Note([note])
    return Message(blocks, title, controls=[buttons, _language_menu(locale)])


def _language_menu(locale: Locale) -> Menu:
    """Return the menu of languages, each named in itself so that its speakers can find it."""
    choices = [Choice(AUTO, locale.text("Each person's own language"))]
    choices += [Choice(each.code, name_in(each, each)) for each in LOCALES.values()]
    return Menu("language", f"🌐 {locale.translate(SETTINGS['language'].title)}", choices)


def _calendar_words(config: Config, now: float, locale: Locale) -> Iterator[Phrase]:
    """Yield the server's local time, to check the zone by, and any change that is pending."""
    zone, newest = config.settings.timezone, config.calendar.eras[-1]
    local = datetime.fromtimestamp(now, ZoneInfo(zone))
    yield Phrase(
        "It is <b>{time}</b> on {day} in {zone} ({offset}).",
        time=local.strftime("%H:%M"),
        day=locale.day(local.date()),
        zone=zone,
        offset=str(timezone(local.utcoffset() or timedelta())),
    )
    if newest.since > now:
        yield Phrase(
            "The change of time zone or daily resets takes hold when this day ends, {when}.",
            when=Moment(newest.since),
        )
