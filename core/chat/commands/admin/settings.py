"""The economy's settings, where play is allowed, and who may manage."""

from collections.abc import Mapping, Sequence
from typing import Literal

from core.chat.command import Option
from core.chat.dispatch.call import Call, NotAdmin
from core.chat.dispatch.routes import Routes
from core.chat.form import Form, MentionField
from core.chat.message import Bold, Button, Choice, Line, Mention, Message, Note, Text, joined
from core.chat.rules import fields
from core.chat.rules.fields import SETTINGS
from core.chat.text.phrases import Declined, quoted, slug, spelled
from core.house.servers.config import Config

routes = Routes(is_admin=True)

_LISTS = ("channels", "managers")
_LONGEST_LIST = 25
Kind = Literal["person", "role", "channel"]


def _suggest_names(typed: Mapping[str, str]) -> list[Choice]:
    part = slug(typed.get("name", ""))
    return [Choice(name, name) for name in (*SETTINGS, *_LISTS) if part in slug(name)]


@routes.command(
    "settings",
    "Starting chips, dailies, gifts, channels and managers",
    Option("name", "A setting to change at once", suggest=_suggest_names),
    Option("value", "Its new value", kind="text"),
)
async def settings(call: Call) -> None:
    name, typed = slug(call.values.get("name", "")), call.values.get("value", "")
    if not name:
        await call.reply(_panel(await call.config()))
    elif not typed:
        raise Declined(f"The value for {quoted(name)} is missing.")
    elif name == "channels":
        await call.reply(await _save_access(call, _read_channels(call, typed)))
    elif name == "managers":
        await call.reply(await _save_access(call, await _read_managers(call, typed)))
    else:
        knob = fields.find(SETTINGS, name, "setting", also=_LISTS)
        changes = {knob.name: knob.parse(typed)}
        _, config = await call.house.config.change_settings(call.request, changes)
        await call.reply(_panel(config, saved=True))


@routes.control("economy")
async def open_economy(call: Call) -> None:
    shown = dict((await call.config()).settings)
    form_fields = [SETTINGS[name].field(value) for name, value in shown.items()]
    await call.interaction.open(Form(f"economy-form:{fields.stamp(shown)}", "Economy", form_fields))


@routes.control("economy-form")
async def save_economy(call: Call, shown: str) -> None:
    values = {name: knob.parse(call.values.get(name, "")) for name, knob in SETTINGS.items()}
    _, config = await call.house.config.change_settings(call.request, fields.changed(values, shown))
    await call.interaction.replace(_panel(config, saved=True))


@routes.control("channels")
async def open_channels(call: Call) -> None:
    hint, chosen = "Choose none to allow play everywhere", (await call.config()).access.channels
    field = MentionField("channels", "Where play is allowed", hint, "channel", chosen)
    form_id = f"channels-form:{fields.stamp({'channels': chosen})}"
    await call.interaction.open(Form(form_id, "Channels", [field]))


@routes.control("channels-form")
async def save_channels(call: Call, shown: str) -> None:
    channels = _read_channels(call, call.values.get("channels", ""))
    await call.interaction.replace(await _save_access(call, fields.changed(channels, shown)))


@routes.control("managers")
async def open_managers(call: Call) -> None:
    await _check_may_appoint(call)
    access, hint = (await call.config()).access, "They can do all that you can, but name managers"
    form_fields = [MentionField("people", "People", hint, "person", access.managers)]
    if call.platform.has_roles:
        form_fields.append(MentionField("roles", "Roles", hint, "role", access.manager_roles))
    shown = fields.stamp({"managers": access.managers, "manager_roles": access.manager_roles})
    await call.interaction.open(Form(f"managers-form:{shown}", "Managers", form_fields))


@routes.control("managers-form")
async def save_managers(call: Call, shown: str) -> None:
    managers = await _read_managers(call, " ".join(call.values.values()))
    await call.interaction.replace(await _save_access(call, fields.changed(managers, shown)))


async def _save_access(call: Call, changes: Mapping[str, list[str]]) -> Message:
    _, config = await call.house.config.change_access(call.request, changes)
    return _panel(config, saved=True)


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
    """The ids of each kind."""
    if slug(typed) in ("", "none") or (kinds == ("channel",) and slug(typed) in ("all", "any")):
        return [[] for _ in kinds]
    named = call.interaction.mentions(typed)
    if not 0 < len(named) <= _LONGEST_LIST or any(each.kind not in kinds for each in named):
        how = "channels with #, or all" if "channel" in kinds else "people with @, or none"
        raise Declined(f"Cannot use {quoted(typed)}. Name up to {_LONGEST_LIST} {how}.")
    return [sorted({each.id for each in named if each.kind == kind}) for kind in kinds]


def _panel(config: Config, *, saved: bool = False) -> Message:
    access = config.access
    managers = [*map(Mention, access.managers), *(Mention(r, "role") for r in access.manager_roles)]
    channels = [Mention(channel, "channel") for channel in access.channels]
    lines: list[Line] = [
        [f"{SETTINGS[name].title}: ", Bold(spelled(value)), f" ({name})"]
        for name, value in config.settings
    ]
    lines += [_listing("Channels", channels, "all"), _listing("Managers", managers, "none")]
    note = Note([["0 turns off dailies, gifts or the cap. Days turn at midnight UTC."]])
    buttons = [Button(name, name.capitalize()) for name in ("economy", *_LISTS)]
    title = "Settings saved" if saved else "Settings"
    return Message([Text(lines), note], title, controls=[buttons])


def _listing(title: str, named: Sequence[Mention], otherwise: str) -> Line:
    return [f"{title}: ", *(joined(named) or [Bold(otherwise)])]
