"""One screen with the five choices that a new server needs. Each is saved as it is made."""

from collections.abc import Sequence

from core.chat.commands.admin.lobby import LOBBY, post_lobby
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Block, Bold, Button, Choice, Mention, Menu, Message, Note, Text, Usage
from core.chat.rules import access, fields
from core.chat.rules.fields import RULES, SETTINGS
from core.chat.rules.saving import offering_zones, save_rules, save_settings
from core.chat.rules.settings_panel import calendar_words, language_menu, language_name
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.declined import Declined
from core.chat.text.facts import labelled
from core.chat.text.refusal_words import explain
from core.house.model.config import Config
from core.house.model.place import Place
from core.house.model.refusals import Contradiction

routes = Routes(is_admin=True)

_WHERE, _ZONE, _LIMITS = Phrase("Where to play"), Phrase("Time zone"), Phrase("Bet limits")
_PACE = Phrase("Turns or together")
_PACES = {"turns": Phrase("One player after another"), "together": Phrase("Everyone at once")}
_LIMIT_RULES = ("min_bet", "max_bet")


@routes.command("setup", "Start here: where to play, language, time zone, bet limits and pace")
@routes.control("setup")
async def setup(call: Call) -> None:
    # A reply and never a rewrite, since the button is on the public hello.
    await call.reply(_screen(call, await call.config()))


@routes.control("setup-channels")
async def open_channels(call: Call) -> None:
    await access.open_channels_form(call, "setup-channels-form")


@routes.control("setup-channels-form")
async def save_channels(call: Call, shown: str) -> None:
    await call.rewrite(_screen(call, await access.save_channels_form(call, shown)))


@routes.control("setup-zone")
async def open_zone(call: Call) -> None:
    zone = (await call.config()).settings.timezone
    await call.open("setup-zone-form", _ZONE, [SETTINGS["timezone"].field(zone, call.locale)])


@routes.control("setup-zone-form")
async def save_zone(call: Call) -> None:
    settings = (await call.config()).settings
    async with offering_zones(call, "setup-setting"):
        changes = fields.read_form(settings, ["timezone"], call.values, call.locale)
        await call.rewrite(_screen(call, await save_settings(call, changes)))


@routes.control("setup-setting")
async def choose_setting(call: Call, name: str, value: str) -> None:
    changes = {name: fields.find_setting(name).parse(value)}
    await call.rewrite(_screen(call, await save_settings(call, changes)))


@routes.control("setup-language")
async def choose_language(call: Call) -> None:
    await choose_setting(call, "language", call.values.get("choice", ""))


@routes.control("setup-limits")
async def open_limits(call: Call) -> None:
    rules = (await call.config()).rules
    shown = {name: getattr(rules, name) for name in _LIMIT_RULES}
    form_fields = [RULES[name].field(value, call.locale) for name, value in shown.items()]
    await call.open(f"setup-limits-form:{fields.stamp(shown)}", _LIMITS, form_fields)


@routes.control("setup-limits-form")
async def save_limits(call: Call, shown: str) -> None:
    values = fields.read_form((await call.config()).rules, _LIMIT_RULES, call.values, call.locale)
    try:
        config, news = await save_rules(call, "server", fields.changed(values, shown))
    except Contradiction as clash:  # With a field named, a form that can stay open does.
        raise Declined(explain(clash), field="max_bet") from None
    await call.rewrite(_screen(call, config, news))


@routes.control("setup-pace")
async def choose_pace(call: Call) -> None:
    pace = RULES["pace"].parse(call.values.get("choice", ""))
    config, news = await save_rules(call, "server", {"pace": pace})
    await call.rewrite(_screen(call, config, news))


@routes.control("setup-lobby", costly=True)
async def finish(call: Call, channel: str) -> None:
    place = call.place if channel == call.place.channel else Place(call.server, channel)
    await call.rewrite(await post_lobby(call, place))


def _screen(call: Call, config: Config, news: Sequence[Fact] = ()) -> Message:
    locale, rules, settings = call.locale, config.rules, config.settings
    limits = Phrase("{least} to {most}", least=rules.min_bet, most=rules.max_bet)
    choices = [
        labelled(_WHERE, access.channels_words(config.access, locale, Phrase("Every channel"))),
        labelled(_ZONE, Bold(settings.timezone)),
        labelled(_LIMITS, Bold(locale.text(limits))),
        labelled(Phrase("Language"), Bold(language_name(settings.language, locale))),
        labelled(_PACE, Bold(locale.text(_PACES[rules.pace]))),
    ]
    # The lobby's buttons work only where play is allowed.
    channel = call.place.channel if config.access.allows(call.place) else config.access.channels[0]
    last_step = Phrase(
        "Last, post the lobby in {channel}: one message to pin, with buttons to play.",
        channel=Mention(channel, "channel"),
    )
    more = Phrase(
        "Each choice is saved at once. {lobby} posts more lobbies, and {settings} has the rest.",
        lobby=LOBBY,
        settings=Usage("settings", admin=True),
    )
    blocks: list[Block] = [
        *([Text(locale.lines(news))] if news else []),
        Text(locale.lines(choices)),
        Text([locale.line(last_step)]),
        Note(locale.lines([*calendar_words(config, call.house.clock(), locale), more])),
    ]
    forms = {"setup-channels": _WHERE, "setup-zone": _ZONE, "setup-limits": _LIMITS}
    paces = [Choice(pace, locale.text(words)) for pace, words in _PACES.items()]
    controls: list[Sequence[Button] | Menu] = [
        [Button(control, locale.text(label)) for control, label in forms.items()],
        language_menu("setup-language", locale),
        Menu("setup-pace", locale.text(_PACE), paces),
        [Button(f"setup-lobby:{channel}", locale.text("Post the lobby"), "primary")],
    ]
    return Message(blocks, locale.text("Set up blackjack"), controls=controls)
