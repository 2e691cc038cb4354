"""Correcting wallets, and reading where their chips went."""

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
    Bold,
    Button,
    Line,
    Mention,
    Message,
    Moment,
    Note,
    Rows,
    Span,
    Text,
    say,
)
from core.chat.text.amounts import parse_amount, read_number
from core.chat.text.phrases import Declined, chips, quoted, signed, slug
from core.house.chips.ledger import LEDGER_LINES, LedgerLine
from core.house.chips.wallets import Adjustment

routes = Routes(is_admin=True)

_LONGEST_REASON = 100
_WHOSE = Option("person", "Whose wallet", required=True, kind="person")
_ADJUSTMENTS: dict[Adjustment, str] = {
    "grant": "Add chips to a wallet",
    "take": "Take free chips from a wallet",
    "set": "Set a wallet's free chips",
}


async def adjust(how: Adjustment, call: Call) -> None:
    whose, reason = call.named_person(), " ".join(call.values.get("reason", "").split())
    if how != "take" and read_number(call.values["amount"]) is None:
        raise Declined(f"To {how} chips, give a whole number, such as 500 or 1k.")
    amount = parse_amount(call.values["amount"], zero=how == "set")
    if len(reason) > _LONGEST_REASON:
        raise Declined(f"A reason can have at most {_LONGEST_REASON} characters.")
    if not await call.interaction.is_person(whose):
        raise Declined("Only people have wallets, not bots.")
    old, new = await call.house.wallets.adjust(call.request, how, whose, amount, reason)
    await call.say(Mention(whose), f" had {old:,} and now has ", Bold(chips(new)), ".")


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
    starting = chips((await call.config()).settings.starting_chips)
    lines: list[Line] = [
        [f"This closes every table, puts every wallet on this server back to {starting}, and "
         "clears all stats and leaderboards. Breaks stay. It cannot be undone."]
    ]  # fmt: skip
    await confirming.ask(call, "Reset the economy?", lines, "reset", "Reset everything")


@routes.control("reset", costly=True)
async def reset(call: Call, asked_at: str) -> None:
    confirming.check_fresh(call, asked_at)
    await call.house.wallets.reset(call.request, call.painter)
    await call.interaction.replace(say("The economy is reset."))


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
        raise Declined(f"{quoted(page)} is not a page. Give its number, or csv for a file.")


@routes.control("ledger", costly=True)
async def turn_page(call: Call, whose: str, page: str) -> None:
    await call.interaction.replace(await _ledger_page(call, whose, page))


@routes.control("ledger-csv", costly=True)
async def ledger_file(call: Call, whose: str) -> None:
    lines = await _lines(call, whose)
    file = Attachment("ledger.csv", dump_ledger(lines), "The ledger, oldest line first")
    text = Text([["The ledger of ", Mention(whose), f": {len(lines):,} lines, oldest first."]])
    await call.reply(Message([text], attachment=file))


async def _lines(call: Call, whose: str) -> list[LedgerLine]:
    lines = await call.house.wallets.ledger(call.server, whose)
    if not lines:
        raise Declined(Mention(whose), " has no chip movements yet.")
    return lines


async def _ledger_page(call: Call, whose: str, page: str) -> Message:
    # Winnings reach the table before the wallet. One line tells that; the file has both.
    lines = [line for line in await _lines(call, whose) if not _is_first_leg(line)]
    shown, buttons = page_of(lines, page, f"ledger:{whose}")
    blocks: list[Block] = [
        Text([["Movements of ", Mention(whose), ", newest first"]]),
        Rows([_ledger_row(line) for line in shown]),
        Note([[f"The newest {LEDGER_LINES:,} lines are kept, and older gifts and corrections."]]),
    ]
    return Message(blocks, "Ledger", controls=[[*buttons, Button(f"ledger-csv:{whose}", "CSV")]])


def _is_first_leg(line: LedgerLine) -> bool:
    return (line.movement.source, line.movement.target) == ("house", "table")


def _ledger_row(line: LedgerLine) -> list[Line]:
    moved = line.movement
    reason: list[Span] = [moved.reason]
    if moved.about:
        reason += [" ", Mention(moved.about)]
    elif moved.reason in ("gift to", "gift from"):
        reason.append(" (forgotten)")
    if moved.note:
        reason.append(f": {moved.note}")
    if moved.round:
        reason.append(f", round {moved.round}")
    if (moved.source, moved.target) == ("table", "house"):
        reason.append(f" ({moved.amount:,} from the table)")
    change = Bold(signed(moved.change_in("wallet")))
    return [[change], reason, [f"· wallet {line.wallet:,}"], [Moment(line.time)]]
