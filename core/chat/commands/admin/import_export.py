"""The commands that export and import the house rules as a TOML file."""

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.files import rules_file
from core.chat.form import TextField
from core.chat.message import Attachment, Message, Preformatted
from core.chat.rules.saving import SCOPE, saved_rules, scope_of
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.house.servers.rule_changes import Scope, rules_in

routes = Routes(is_admin=True)


@routes.command("export", "Get the rules as a TOML file", SCOPE, costly=True)
async def export(call: Call) -> None:
    rules = rules_in(scope_of(call.values.get("scope")), await call.config(), call.place)
    toml = rules_file.dump_rules(rules)
    bare = "\n".join(line for line in toml.splitlines() if line and not line.startswith("#"))
    file = Attachment("upcard-rules.toml", toml.encode(), call.locale.text("The house rules"))
    await call.reply(
        Message([Preformatted(bare)], call.locale.text("House rules"), attachment=file)
    )


@routes.command(
    "import",
    "Replace the rules with those of a TOML file",
    Option("file", "The file; leave it out to paste its text", kind="file"),
    SCOPE,
    costly=True,
)
async def import_file(call: Call) -> None:
    scope, content = scope_of(call.values.get("scope")), None
    if reference := call.values.get("file"):
        content = await call.interaction.read_file(reference, rules_file.MAX_BYTES + 1)
    if content is not None:
        await _import(call, scope, content)
        return
    locale = call.locale
    hint = locale.text("One rule a line, as export gives them. Rules left out get their defaults.")
    box = TextField("toml", locale.text("Rules, as TOML"), hint, multiline=True)
    await call.open(f"import:{scope}", Phrase("Import rules"), [box], Phrase("Import"))


@routes.control("import", costly=True)
async def import_text(call: Call, scope: str) -> None:
    try:
        await _import(call, scope_of(scope), call.values.get("toml", "").encode())
    except Declined as problem:
        problem.field = "toml"  # Where a form can stay open, the pasted text is not lost.
        raise


async def _import(call: Call, scope: Scope, content: bytes) -> None:
    if not (named := rules_file.named_rules(content)):
        raise Declined("That file names no rule, so nothing changed.")
    async with saved_rules(call, scope, dict(rules_file.with_defaults(named)), "import") as effect:
        if scope == "channel":
            own = Phrase(
                "This channel now keeps every rule for itself, whatever the server's become."
            )
            effect.lines.append(own)
        await call.reply(effect.message(call.locale))
