"""The economy's settings, where play is allowed, and who may manage."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from core.chat.command import Option
from core.chat.dispatch.call import Call, NotAdmin
from core.chat.dispatch.routes import Routes
from core.chat.form import MentionField
from core.chat.message import Choice, Message, Text
from core.chat.rules import fields
from core.chat.rules.access import (
    open_channels_form,
    read_channels,
    read_mentions,
    save_channels_form,
)
from core.chat.rules.fields import RULES, SETTINGS
from core.chat.rules.mention_settings import check_mentions, read_setting
from core.chat.rules.saving import offering_zones, save_settings
from core.chat.rules.settings_panel import PARTS, settings_panel
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted
from core.chat.text.role_words import bought_and_won_words
from core.chat.text.typed_text import slug
from core.house.model.config import Config

routes = Routes(is_admin=True)

_LISTS = ("channels", "managers")
_FORMS = {
    "economy": ("starting_chips", "daily_chips", "daily_hours", "gift_limit", "rounds_per_day"),
    "days": ("timezone", "daily_resets", "daily_streak_bonus", "bailout_chips", "min_account_days"),
    "tables": ("solo_games", "hurry_pings"),
    "seasons": ("season_length", "season_prize", "announce_channel", "champion_role"),
    "recap": ("puzzle_recap", "announce_channel"),
}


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
        await call.reply(await _save_access(call, read_channels(call, typed)))
    elif name == "managers":
        await call.reply(await _save_access(call, await _read_managers(call, typed)))
    else:
        fields.check_not_among(RULES, name, "set")
        knob = fields.find_setting(name, _LISTS, has_roles=call.platform.has_roles)
        async with offering_zones(call, "setting"):
            changes = {knob.name: read_setting(call, knob, typed)}
            await check_mentions(call, changes, {knob.name: typed})
            await call.reply(await _save(call, changes))


async def open_form(part: str, call: Call) -> None:
    settings = (await call.config()).settings
    shown = {name: getattr(settings, name) for name in _names_in(part, call)}
    form_fields = [SETTINGS[name].field(value, call.locale) for name, value in shown.items()]
    await call.open(f"{part}-form:{fields.stamp(shown)}", PARTS[part], form_fields)


async def save_form(part: str, call: Call, shown: str) -> None:
    settings = (await call.config()).settings
    values = {
        name: read_setting(call, SETTINGS[name], call.values.get(name, ""), getattr(settings, name))
        for name in _names_in(part, call)
    }
    await check_mentions(call, changes := fields.changed(values, shown), call.values)
    await call.rewrite(await _save(call, changes))


def _names_in(part: str, call: Call) -> list[str]:
    offered = fields.settings_on(has_roles=call.platform.has_roles)
    return [name for name in _FORMS[part] if name in offered]


for _part in _FORMS:
    routes.control(_part)(partial(open_form, _part))
    routes.control(f"{_part}-form")(partial(save_form, _part))


@routes.control("setting")
async def switch(call: Call, name: str, value: str) -> None:
    knob = fields.find_setting(name)
    await call.rewrite(await _save(call, {name: knob.parse(value)}))


@routes.control("language")
async def choose_language(call: Call) -> None:
    await switch(call, "language", call.values.get("choice", ""))


@routes.control("channels")
async def open_channels(call: Call) -> None:
    await open_channels_form(call, "channels-form")


@routes.control("channels-form")
async def save_channels(call: Call, shown: str) -> None:
    await call.rewrite(_panel(call, await save_channels_form(call, shown), saved=True))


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
    await call.open(f"managers-form:{shown}", PARTS["managers"], form_fields)


@routes.control("managers-form")
async def save_managers(call: Call, shown: str) -> None:
    managers = await _read_managers(call, " ".join(call.values.values()))
    await call.rewrite(await _save_access(call, fields.changed(managers, shown)))


async def _save(call: Call, changes: Mapping[str, Any]) -> Message:
    panel = _panel(call, await save_settings(call, changes), saved=True)
    role = changes.get("champion_role")
    if role and (shop := await call.house.shops.of(call.server)) and role in shop.roles:
        notice = Text([call.locale.line(bought_and_won_words(role))])
        return replace(panel, blocks=[notice, *panel.blocks])
    return panel


async def _save_access(call: Call, changes: Mapping[str, list[str]]) -> Message:
    _, config = await call.house.config.change_access(call.request, changes)
    return _panel(call, config, saved=True)


async def _read_managers(call: Call, typed: str) -> dict[str, list[str]]:
    await _check_may_appoint(call)
    people, roles = read_mentions(call, typed, "person", "role")
    return {"managers": people, "manager_roles": roles}


async def _check_may_appoint(call: Call) -> None:
    if not (await call.interaction.rights()).is_admin:
        raise NotAdmin("Only this server's admins can name managers.")


def _panel(call: Call, config: Config, *, saved: bool = False) -> Message:
    now, has_roles = call.house.clock(), call.platform.has_roles
    return settings_panel(config, now, call.locale, has_roles=has_roles, saved=saved)
