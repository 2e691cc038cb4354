"""Setting the house rules: in the editor, or in one line."""

from collections.abc import Mapping, Sequence

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Choice, Message
from core.chat.rules import fields
from core.chat.rules.editor import forms, rules_panel
from core.chat.rules.fields import RULES, SETTINGS
from core.chat.rules.saving import (
    SCOPE,
    edge_now_or_after,
    edge_words,
    saved_rules,
    scope_of,
)
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.languages import locale_for
from core.chat.text.typed_text import slug
from core.game.games import game_of
from core.game.refusals import StaleDecision
from core.game.rules import Rules
from core.house.servers.rule_changes import Scope, rules_in

routes = Routes(is_admin=True)


_INHERIT = "inherit"


def _suggest_rules(typed: Mapping[str, str], language: str) -> list[Choice]:
    part, translate = slug(typed.get("rule", "")), locale_for(language).translate
    return [
        Choice(knob.name, f"{knob.name}: {translate(knob.description)}")
        for knob in RULES.values()
        if part in slug(f"{knob.name} {translate(knob.title)}")
    ]


def _suggest_values(typed: Mapping[str, str], language: str) -> list[Choice]:
    knob = RULES.get(slug(typed.get("rule", "")).replace("-", "_"))
    part = typed.get("value", "").casefold().strip()
    return [Choice(value, value) for value in knob.examples if part in value] if knob else []


@routes.command("rules", "Edit the house rules", SCOPE, costly=True)
async def editor(call: Call) -> None:
    has_its_own = (await call.config()).override_at(call.place)
    scope = call.values.get("scope") or ("channel" if has_its_own else "server")
    await call.reply(await _panel(call, scope_of(scope)))


@routes.control("rules", costly=True)
async def switch_scope(call: Call, scope: str) -> None:
    await call.rewrite(await _panel(call, scope_of(scope)))


@routes.control("rules-subject")
async def open_subject(call: Call, scope: str, subject: str) -> None:
    rules = rules_in(scope_of(scope), await call.config(), call.place)
    (title, names), allows = _subject(subject, rules), game_of(rules).allows
    shown = {name: getattr(rules, name) for name in names}
    form_fields = [
        RULES[name].only(allows.get(name)).field(value, call.locale)
        for name, value in shown.items()
    ]
    form_id = f"rules-form:{scope}:{subject}:{fields.stamp(shown)}+{rules.game}"
    await call.open(form_id, title, form_fields)


@routes.control("rules-form", costly=True)
async def save_subject(call: Call, scope: str, subject: str, shown: str) -> None:
    rules = rules_in(scope_of(scope), await call.config(), call.place)
    shown, _, game = shown.partition("+")
    if game != rules.game:  # The form's values were chosen for another game.
        raise StaleDecision
    _, names = _subject(subject, rules)
    values = fields.read_form(rules, names, call.values, call.locale)
    async with saved_rules(call, scope_of(scope), fields.changed(values, shown)) as effect:
        await _rewrite_panel(call, scope_of(scope), effect.lines)


@routes.control("rules-inherit", costly=True)
async def remove_override(call: Call) -> None:
    async with saved_rules(call, "channel", dict.fromkeys(RULES), "remove override") as effect:
        await _rewrite_panel(call, "server", effect.lines)


@routes.control("rules-inherit-all", costly=True)
async def remove_every_override(call: Call) -> None:
    _, config = await call.house.config.remove_overrides(call.request)
    async with edge_now_or_after(call, old=config.rules, new=config.rules) as edge:
        await _rewrite_panel(call, "server", edge.lines)


@routes.command(
    "set",
    "Change one rule",
    Option("rule", "Which rule", required=True, suggest=_suggest_rules),
    Option(
        "value",
        f"Its new value; {_INHERIT} makes this channel follow the server again",
        required=True,
        kind="text",
        suggest=_suggest_values,
    ),
    SCOPE,
    costly=True,
)
async def set_rule(call: Call) -> None:
    fields.check_not_among(SETTINGS, call.values["rule"], "settings")
    knob, typed = fields.find_rule(call.values["rule"]), call.values["value"]
    if slug(typed) == _INHERIT:
        saving = saved_rules(call, "channel", {knob.name: None}, "remove override")
    else:
        changes = {knob.name: knob.parse(typed, call.locale)}
        saving = saved_rules(call, scope_of(call.values.get("scope")), changes)
    async with saving as effect:
        await call.reply(effect.message(call.locale))


async def _rewrite_panel(call: Call, scope: Scope, news: Sequence[Fact]) -> None:
    await call.rewrite(rules_panel(await call.config(), scope, call.place, news, call.locale))


async def _panel(call: Call, scope: Scope) -> Message:
    config = await call.config()
    rules = rules_in(scope, config, call.place)
    return rules_panel(config, scope, call.place, await edge_words(call, rules, rules), call.locale)


def _subject(name: str, rules: Rules) -> tuple[Phrase, Sequence[str]]:
    if (form := forms(rules).get(name)) is None:
        raise StaleDecision
    return form
