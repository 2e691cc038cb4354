"""The commands that correct wallets, reset the economy and show a person's ledger."""

from contextlib import suppress
from functools import partial

from core.chat.command import Option
from core.chat.dispatch import confirming
from core.chat.dispatch.call import Call
from core.chat.dispatch.paging import page_of
from core.chat.dispatch.routes import Routes
from core.chat.files.ledger_file import dump_ledger
from core.chat.message import (
    Attachment,
    Block,
    Button,
    Mention,
    Message,
    Note,
    Rows,
    Text,
)
from core.chat.platform import Undelivered
from core.chat.text.amounts import parse_amount, read_number
from core.chat.text.catalogue import Phrase, Plural, Several
from core.chat.text.declined import Declined
from core.chat.text.facts import chips, quoted
from core.chat.text.typed_text import printable, slug
from core.chat.views.ledger import entries, ledger_row
from core.house.chips.wallets import Adjustment
from core.house.model.ledger import LEDGER_LINES, LedgerLine

routes = Routes(is_admin=True)

_LONGEST_REASON = 100
_SIGNS = Phrase("A stake counts as won or lost only when it is settled.")
_WHOSE = Option("person", "Whose wallet", required=True, kind="person")
_ADJUSTMENTS: dict[Adjustment, str] = {
    "grant": "Add chips to a wallet",
    "take": "Take free chips from a wallet",
    "set": "Set a wallet's free chips",
}
_WHOLE_NUMBERS_ONLY = {
    "grant": Phrase("To grant chips, give a whole number, such as 500 or 1k."),
    "set": Phrase("To set chips, give a whole number, such as 500 or 1k."),
}


def reason_given(call: Call) -> str:
    reason = printable(call.values.get("reason", ""))
    if len(reason) > _LONGEST_REASON:
        raise Declined(Several("A reason can have at most {n} characters.", _LONGEST_REASON))
    return reason


async def adjust(how: Adjustment, call: Call) -> None:
    whose, reason = call.named_person(), reason_given(call)
    if how in _WHOLE_NUMBERS_ONLY and read_number(call.values["amount"], call.locale) is None:
        raise Declined(_WHOLE_NUMBERS_ONLY[how])
    amount = parse_amount(call.values["amount"], call.locale, zero=how == "set")
    if not await call.interaction.is_person(whose):
        raise Declined("Only people have wallets, not bots.")
    old, new = await call.house.wallets.adjust(call.request, how, whose, amount, reason)
    await call.say(
        Plural(
            "{person} had {old} and now has <b>{n} chip</b>.",
            "{person} had {old} and now has <b>{n} chips</b>.",
            new,
            person=Mention(whose),
            old=old,
        )
    )


for _how, _description in _ADJUSTMENTS.items():
    routes.command(
        f"chips {_how}",
        _description,
        _WHOSE,
        Option("amount", "Such as 500 or 1k; to take, also 10%, half or all", required=True),
        Option("reason", "For the ledger and the log", kind="text"),
    )(partial(adjust, _how))


@routes.command("chips reset", "Put every wallet back to the starting chips")
async def ask_to_reset(call: Call) -> None:
    warning = Phrase(
        "This closes every table, cancels any tournament, puts every wallet on this server back to "
        "{chips}, and clears all stats and leaderboards. Breaks, bans and past champions stay. "
        "It cannot be undone.",
        chips=chips((await call.config()).settings.starting_chips),
    )
    await confirming.ask(
        call, Phrase("Reset the economy?"), [warning], "reset", Phrase("Reset everything")
    )


@routes.control("reset", costly=True)
async def reset(call: Call, asked_at: str) -> None:
    confirming.check_fresh(call, asked_at)
    # One id for every click on this question, so that a second click resets nothing.
    question = f"reset:{call.interaction.message_id}:{asked_at}"
    job = await call.house.resets.begin(call.request._replace(id=question))
    with suppress(Undelivered):  # The job visits every table and wallet, which takes a while.
        await call.rewrite(call.locale.say("The reset has begun."))
    await call.house.resets.wait_for_end(job)
    await call.rewrite(call.locale.say("The economy is reset."))


@routes.command(
    "ledger",
    "A person's chip movements",
    _WHOSE,
    Option("page", "A page's number, or csv for a file"),
    costly=True,
)
async def ledger(call: Call) -> None:
    whose, page = call.named_person(), slug(call.values.get("page", "1"))
    if page == "csv":
        await ledger_file(call, whose)
    elif read_number(page):
        await call.reply(await _ledger_page(call, whose, page))
    else:
        raise Declined(
            "{typed} is not a page. Give its number, or csv for a file.", typed=quoted(page)
        )


@routes.control("ledger", costly=True)
async def turn_page(call: Call, whose: str, page: str) -> None:
    await call.rewrite(await _ledger_page(call, whose, page))


@routes.control("ledger-csv", costly=True)
async def ledger_file(call: Call, whose: str) -> None:
    lines, locale = await _lines(call, whose), call.locale
    file = Attachment(
        "ledger.csv", dump_ledger(lines), locale.text("The ledger, oldest line first")
    )
    caption = Plural(
        "The ledger of {person}: {n} line, oldest first.",
        "The ledger of {person}: {n} lines, oldest first.",
        len(lines),
        person=Mention(whose),
    )
    await call.reply(Message([Text([locale.line(caption)])], attachment=file))


async def _lines(call: Call, whose: str) -> list[LedgerLine]:
    lines = await call.house.wallets.ledger(call.server, whose)
    if not lines:
        raise Declined("{person} has no chip movements yet.", person=Mention(whose))
    return lines


async def _ledger_page(call: Call, whose: str, page: str) -> Message:
    lines, locale = await _lines(call, whose), call.locale
    shown, buttons = page_of(list(entries(lines)), page, f"ledger:{whose}", locale)
    kept = Several("The newest {n} lines are kept, and older gifts and corrections.", LEDGER_LINES)
    blocks: list[Block] = [
        Text([locale.line("Movements of {person}, newest first", person=Mention(whose))]),
        Rows([ledger_row(each, locale) for each in shown]),
        Note(locale.lines([_SIGNS, kept])),
    ]
    buttons.append(Button(f"ledger-csv:{whose}", locale.text("CSV")))
    return Message(blocks, locale.text("Ledger"), controls=[buttons], identifies_people=True)
