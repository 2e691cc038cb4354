"""The commands that export and import everyone's chips as a file."""

import logging
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from core.chat.command import Option
from core.chat.dispatch import confirming
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.files.balances.lookup import check_ids
from core.chat.files.balances.reading import MAX_BYTES, Undecided, read_balances
from core.chat.files.balances.rows import GiveWay
from core.chat.files.balances.writing import dump_holdings, dump_plan, dump_skipped
from core.chat.form import TextField, Upload
from core.chat.message import Attachment, Choice, Menu, Message, Text, Usage
from core.chat.platform import Undelivered
from core.chat.text.catalogue import Phrase, Plural, Several
from core.chat.text.declined import Declined
from core.chat.text.import_words import (
    MOST_NAMED,
    choice_words,
    consequence_words,
    file_words,
    plan_words,
    skip_words,
)
from core.house.model.refusals import ImportGone

T = TypeVar("T")

log = logging.getLogger(__name__)
routes = Routes(is_admin=True)

_SLOW_FROM_WALLETS = 10_000


@routes.command("chips export", "Get everyone's chips as a CSV file", costly=True)
async def export(call: Call) -> None:
    transfers, locale = call.house.transfers, call.locale
    if not (holdings := await transfers.holdings(call.server)):
        raise Declined("Nobody has a wallet here yet.")
    files = await _in_background(call, lambda give_way: list(dump_holdings(holdings, give_way)))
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
    upload = Upload("file", locale.text("Or a file"), locale.text("CSV or JSON, up to 10 MB."))
    label = locale.text("Balances, as CSV or JSON")
    box = TextField("rows", label, hint, multiline=True, or_upload=upload)
    await call.open("chips-import-form", Phrase("Import chips"), [box], Phrase("Preview"))


@routes.control("chips-import-form", costly=True)
async def import_form(call: Call) -> None:
    try:
        await _preview(call, await _submitted_file(call))
    except Declined as problem:
        problem.field = "rows"  # Where a form can stay open, the pasted text is not lost.
        raise


async def _submitted_file(call: Call) -> bytes:
    pasted, reference = call.values.get("rows", ""), call.values.get("file")
    if "file" in call.values and bool(pasted.strip()) == bool(reference):
        raise Declined("Paste the rows or add a file. I need exactly one of the two.")
    if not reference:
        return pasted.encode()
    try:
        return await call.interaction.read_file(reference, MAX_BYTES + 1) or b""
    except Undelivered as error:
        log.warning("Cannot download a form's file", extra={"error": str(error)})
        raise Declined("I could not download that file. Try again, or paste its rows.") from None


@routes.control("chips-import-columns", costly=True)
async def pick_columns(call: Call, token: str) -> None:
    if (content := await call.house.transfers.held_file(call.request, token)) is None:
        raise Declined("That menu has expired or was already used. Import the file again.")
    await _preview(call, content, int(call.values["choice"]))


async def _preview(call: Call, content: bytes, choice: int | None = None) -> None:
    """Show what the file would change, or first asks which of its columns to read."""
    transfers, locale = call.house.transfers, call.locale
    read = partial(read_balances, content, call.person_meant, locale, choice)
    balances = await _in_background(call, read)
    if isinstance(balances, Undecided):
        await _ask_for_columns(call, content, balances)
        return
    warnings = await check_ids(call.interaction, list(balances.amounts))
    plan = await transfers.plan(call.server, balances.amounts)
    words, file = [*warnings, *file_words(balances.notes), *plan_words(plan)], None
    if max(len(plan.after), len(plan.skipped)) > MOST_NAMED:
        listing = await _in_background(call, partial(dump_plan, plan))
        file = Attachment("import-preview.csv", listing, locale.text("All that would change"))
    if not plan.after:
        await call.reply(Message([Text(locale.lines(words))], attachment=file))
        return
    words += consequence_words(plan, (await call.config()).rules.max_bet)
    token = await transfers.hold(call.request, plan)
    title, label = Phrase("Import these chips?"), Phrase("Import chips")
    await confirming.ask(call, title, words, f"chips-import:{token}", label, file)


async def _ask_for_columns(call: Call, content: bytes, undecided: Undecided) -> None:
    locale = call.locale
    if not (token := await call.house.transfers.hold_file(call.request, content)):
        raise Declined(
            "Several columns could hold the chips, and the file is too large to keep while you "
            "pick one. Name that column chips, or delete the others."
        )
    choices = [
        Choice(str(index), choice_words(each, undecided.choices, locale))
        for index, each in enumerate(undecided.choices)
    ]
    menu = Menu(f"chips-import-columns:{token}", locale.text("Pick a column"), choices)
    why = locale.line("Several could be meant. Pick one to see a preview. Nothing is set yet.")
    title = locale.text("Which column holds the chips?")
    await call.reply(Message([Text([why])], title, controls=[menu]))


@routes.control("chips-import", costly=True)
async def confirm(call: Call, token: str, asked_at: str) -> None:
    confirming.check_fresh(call, asked_at)
    transfers, locale = call.house.transfers, call.locale
    if not (rows := await transfers.pending(call.request, token)):
        raise ImportGone
    if is_slow := len(rows.chips) >= _SLOW_FROM_WALLETS:
        await call.interaction.defer()  # So that the question can still be rewritten.
    job = await transfers.begin(call.request, token, rows)
    if is_slow:
        await call.say("The import has begun, and takes up to a minute. Play goes on meanwhile.")
    result = await transfers.result(job)
    wallets, skipped = result.wallets, result.skipped
    done = Plural(
        "The import has set <b>{n} wallet</b>.", "The import has set <b>{n} wallets</b>.", wallets
    )
    file = None
    if len(skipped) > MOST_NAMED:
        listing = await _in_background(call, partial(dump_skipped, skipped))
        file = Attachment("import-skipped.csv", listing, locale.text("All who were skipped"))
    await call.rewrite(Message([Text(locale.lines([done, *skip_words(skipped)]))], attachment=file))


async def _in_background(call: Call, job: Callable[[GiveWay], T]) -> T:
    worker = call.house.transfers.worker
    return await worker.run(partial(job, worker.give_way), call.person)
