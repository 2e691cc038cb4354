"""Carrying everyone's chips in and out as a file."""

from functools import partial

from core.chat.command import Option
from core.chat.dispatch import confirming
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.files.balances.reading import MAX_BYTES, read_balances
from core.chat.files.balances.writing import dump_holdings, dump_plan, dump_skipped
from core.chat.form import TextField
from core.chat.message import Attachment, Message, Text, Usage
from core.chat.text.catalogue import Phrase, Plural, Several
from core.chat.text.declined import Declined
from core.chat.text.import_words import MOST_NAMED, plan_words, skip_words

routes = Routes(is_admin=True)

_SLOW_FROM_WALLETS = 10_000


@routes.command("chips export", "Get everyone's chips as a CSV file", costly=True)
async def export(call: Call) -> None:
    holdings, locale = await call.house.transfers.holdings(call.server), call.locale
    if not holdings:
        raise Declined("Nobody has a wallet here yet.")
    files = await call.house.worker.run(lambda: list(dump_holdings(holdings)), call.person)
    caption = Plural(
        "This is {n} wallet, with its staked chips. {command} reads it.",
        "These are {n} wallets, with their staked chips. {command} reads them.",
        len(holdings),
        command=Usage("chips import", admin=True),
    )
    for number, content in enumerate(files, start=1):
        name, words = "upcard-chips.csv", list[Phrase]([caption])
        if len(files) > 1:
            name = f"upcard-chips-{number}.csv"
            words.append(Several("This file is part {part} of {n}.", len(files), part=number))
        file = Attachment(name, content, locale.text("Everyone's chips, richest first"))
        await call.reply(Message([Text(locale.lines(words))], attachment=file))


@routes.command(
    "chips import",
    "Set wallets from a CSV file or UnbelievaBoat's leaderboard",
    Option("file", "The CSV or JSON file; leave it out to paste its rows", kind="file"),
    costly=True,
)
async def import_file(call: Call) -> None:
    content = None
    if reference := call.values.get("file"):
        content = await call.interaction.read_file(reference, MAX_BYTES + 1)
    if content is not None:
        await _preview(call, content)
        return
    locale = call.locale
    hint = locale.text("One person a line: their id, a comma and their chips. You confirm next.")
    box = TextField("rows", locale.text("Balances, as CSV or JSON"), hint, multiline=True)
    await call.open("chips-import-form", Phrase("Import chips"), [box], Phrase("Preview"))


@routes.control("chips-import-form", costly=True)
async def import_text(call: Call) -> None:
    try:
        await _preview(call, call.values.get("rows", "").encode())
    except Declined as problem:
        problem.field = "rows"  # Where a form can stay open, the pasted text is not lost.
        raise


async def _preview(call: Call, content: bytes) -> None:
    transfers, worker, locale = call.house.transfers, call.house.worker, call.locale
    balances = await worker.run(partial(read_balances, content, call.person_meant), call.person)
    plan = await transfers.plan(call.server, balances.amounts)
    words, file = plan_words(plan, balances.pages), None
    if max(len(plan.after), len(plan.skipped)) > MOST_NAMED:
        listing = await worker.run(partial(dump_plan, plan), call.person)
        file = Attachment("import-preview.csv", listing, locale.text("All that would change"))
    if not plan.after:
        await call.reply(Message([Text(locale.lines(words))], attachment=file))
        return
    token = await transfers.hold(call.request, plan, confirming.GOOD_FOR_SECONDS)
    title, label = Phrase("Import these chips?"), Phrase("Import chips")
    await confirming.ask(call, title, words, f"chips-import:{token}", label, file)


@routes.control("chips-import", costly=True)
async def confirm(call: Call, token: str, asked_at: str) -> None:
    """The button stays until the end, so that another click can finish what a crash cut short."""
    confirming.check_fresh(call, asked_at)
    transfers, locale = call.house.transfers, call.locale
    if not (pending := await transfers.pending(call.request, token)):
        raise Declined("That import is already done, or a newer one has taken its place.")
    if len(pending.chips) >= _SLOW_FROM_WALLETS:
        await call.interaction.defer()  # So that the question can still be rewritten.
        await call.say("The import has begun, and takes up to a minute. Play goes on meanwhile.")
    wallets, skipped = await transfers.apply(call.request, pending)
    done = Plural(
        "The import has set <b>{n} wallet</b>.", "The import has set <b>{n} wallets</b>.", wallets
    )
    file = None
    if len(skipped) > MOST_NAMED:
        listing = await call.house.worker.run(partial(dump_skipped, skipped), call.person)
        file = Attachment("import-skipped.csv", listing, locale.text("All who were skipped"))
    await call.rewrite(Message([Text(locale.lines([done, *skip_words(skipped)]))], attachment=file))
