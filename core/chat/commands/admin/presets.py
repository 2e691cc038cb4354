"""Setting the house rules to those of a well-known table."""

from urllib.parse import quote, unquote

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.confirming import cancel_button
from core.chat.dispatch.routes import Routes
from core.chat.message import Button, Choice, Menu, Message, Text
from core.chat.rules.editor import for_scope
from core.chat.rules.presets import PRESETS
from core.chat.rules.saving import (
    SCOPE,
    edge_words,
    override_words,
    saved_rules,
    scope_of,
)
from core.chat.text import rule_words
from core.chat.text.catalogue import Fact, Phrase
from core.game.refusals import StaleDecision
from core.house.servers.rule_changes import Scope, rules_in, with_rules

routes = Routes(is_admin=True)


@routes.command(
    "preset",
    "Look at a well-known table, then apply it",
    Option("name", "Which table", kind="text", choices=list(PRESETS)),
    SCOPE,
    costly=True,
)
async def preset(call: Call) -> None:
    await call.reply(
        await _preview(call, scope_of(call.values.get("scope")), call.values.get("name"))
    )


@routes.control("preset", costly=True)
async def choose_preset(call: Call, scope: str) -> None:
    await call.rewrite(await _preview(call, scope_of(scope), call.values.get("choice")))


@routes.control("preset-apply", costly=True)
async def apply_preset(call: Call, scope: str, name: str) -> None:
    if unquote(name) not in PRESETS:
        raise StaleDecision
    title, values = PRESETS[unquote(name)]
    async with saved_rules(call, scope_of(scope), values, f"preset {unquote(name)}") as effect:
        await call.rewrite(effect.message(call.locale, call.locale.text(title)))


async def _preview(call: Call, scope: Scope, name: str | None) -> Message:
    locale = call.locale
    choices = [Choice(key, locale.text(title)) for key, (title, _) in PRESETS.items()]
    menu = Menu(f"preset:{scope}", locale.text("Look at a table"), choices)
    if name is None or name not in PRESETS:
        prompt = locale.line("Pick one to see it in full. Nothing changes until you apply it.")
        return Message([Text([prompt])], locale.text("Well-known tables"), controls=[menu])
    title, values = PRESETS[name]
    config = await call.config()
    changed = with_rules(config, scope, call.place, values)
    old, new = (rules_in(scope, each, call.place) for each in (config, changed))
    effects: list[Fact] = [
        *(rule_words.changes(old, new, locale) or [locale.text("Nothing.")]),
        *await edge_words(call, old, new),
        for_scope(
            scope,
            call.place,
            Phrase("Not applied yet. It would hold for the whole server."),
            Phrase("Not applied yet. It would hold for {channel}."),
        ),
        *override_words(call.place, (config, changed), scope, values),
    ]
    effect = Text(locale.lines(effects), locale.text("What would change"))
    apply = Button(f"preset-apply:{scope}:{quote(name)}", locale.text("Apply"), "primary", "yes")
    blocks = [*rule_words.in_full(new, locale), effect, rule_words.edge_note(locale)]
    return Message(blocks, locale.text(title), controls=[[apply, cancel_button(locale)], menu])
