"""Setting the house rules to those of a well-known table."""

from urllib.parse import quote, unquote

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import (
    Button,
    Choice,
    Line,
    Menu,
    Message,
    Text,
)
from core.chat.rules.editor import scope_words
from core.chat.rules.presets import PRESETS
from core.chat.rules.saving import SCOPE, edge_lines, kept_lines, save_rules, scope_of
from core.chat.text import rule_words
from core.game.refusals import StaleDecision
from core.house.servers.config import amended
from core.house.servers.config_edits import Scope, rules_in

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
    await call.interaction.replace(await _preview(call, scope_of(scope), call.values.get("choice")))


@routes.control("preset-apply", costly=True)
async def apply_preset(call: Call, scope: str, name: str) -> None:
    if unquote(name) not in PRESETS:
        raise StaleDecision
    title, values = PRESETS[unquote(name)]
    news = await save_rules(call, scope_of(scope), values, f"preset {title}")
    await call.interaction.replace(Message([Text(news), rule_words.EDGE_ASSUMES], title))


async def _preview(call: Call, scope: Scope, name: str | None) -> Message:
    choices = [Choice(key, title) for key, (title, _) in PRESETS.items()]
    menu = Menu(f"preset:{scope}", "Look at a table", choices)
    if name is None or name not in PRESETS:
        prompt = Text([["Pick one to see it in full. Nothing changes until you apply it."]])
        return Message([prompt], "Well-known tables", controls=[menu])
    title, values = PRESETS[name]
    config = await call.config()
    old = rules_in(scope, config, call.place)
    new = amended(old, values)
    changes: list[Line] = [[change] for change in rule_words.changes(old, new) or ["Nothing."]]
    where: Line = ["Not applied yet. It would hold for ", scope_words(scope, call.place), "."]
    kept = kept_lines(call.place, config, scope, values)
    effect = Text([*changes, *await edge_lines(call, old, new), where, *kept], "What would change")
    apply = Button(f"preset-apply:{scope}:{quote(name)}", "Apply", "primary", key="yes")
    blocks = [*rule_words.in_full(new), effect, rule_words.EDGE_ASSUMES]
    return Message(blocks, title, controls=[[apply, Button("cancel", "Cancel", key="no")], menu])
