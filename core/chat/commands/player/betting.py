"""Taking a seat and placing a bet."""

from collections.abc import Mapping
from itertools import pairwise

from core.chat.command import Option
from core.chat.commands.player.cannot_post import (
    CannotShow,
    check_may_post,
    check_shown,
    show_privately,
)
from core.chat.dispatch.call import Call
from core.chat.dispatch.line_options import IN_DOUBT, key
from core.chat.dispatch.routes import Routes
from core.chat.form import TextField
from core.chat.message import Usage
from core.chat.table.buttons import decode_decision
from core.chat.text.amounts import parse_amount, read_number
from core.chat.text.catalogue import Phrase, Term
from core.chat.text.declined import Declined
from core.chat.text.facts import chips, quoted
from core.chat.text.round_words import bet_words
from core.game.actions import Decision, Join, PlaceBet, WithdrawBet
from core.game.bets import Amounts
from core.game.events import BetPlaced, BetReturned, Seated
from core.game.refusals import AlreadyDealt, NoBet
from core.game.side_bets import PAYTABLES, SideBet
from core.game.view import TableView

routes = Routes()

_AMOUNTS = "Such as 100, 1.5k, 10%, min, max, half or all"
_SIDE_OPTIONS = {SideBet.PAIRS: "pairs", SideBet.TWENTY_ONE_PLUS_THREE: "21-plus-3"}
_SIDE_LABELS = {
    SideBet.PAIRS: Phrase("Pairs side bet"),
    SideBet.TWENTY_ONE_PLUS_THREE: Phrase("21+3 side bet"),
}


@routes.command("join", "Take a seat, with a bet if you like", Option("bet", _AMOUNTS))
@routes.control("join")
async def join(call: Call) -> None:
    if "bet" in call.values:
        await _place_bet(call, Amounts(parse_amount(call.values["bet"])))
        return
    check_may_post(call)
    played = await call.act(Join(call.person))
    await check_shown(call)
    if not any(isinstance(event, Seated) for event in played.events):
        await call.say("You already have a seat.")
    elif (round_ := played.table.view.round) and round_.phase != "over":
        await call.say("A round is under way. You have a seat for the next one.")


@routes.command(
    "bet",
    "Bet on the next hand",
    Option("amount", f"{_AMOUNTS}; or same, or cancel", required=True),
    Option(_SIDE_OPTIONS[SideBet.PAIRS], "A side bet that your first two cards are a pair"),
    Option(_SIDE_OPTIONS[SideBet.TWENTY_ONE_PLUS_THREE], "A side bet on a three-card poker hand"),
)
async def bet(call: Call) -> None:
    match key(call.values["amount"]):
        case "cancel" | "same" as word if len(call.values) > 1:
            raise Declined(
                "{command} takes no side bets. Type all the amounts.", command=Usage(f"bet {word}")
            )
        case "cancel":
            played = await call.act(WithdrawBet(call.person))
            returned = [e.bet for e in played.events if isinstance(e, BetReturned)]
            await call.say("Your bet is withdrawn: {chips} back.", chips=chips(returned[-1].total))
        case "same":
            await _place_bet(call, None)
        case _:
            amounts = _read_amounts(call)
            if IN_DOUBT in call.values:
                await _check_one_meaning(call)
            await _place_bet(call, amounts)


@routes.control("bet")
async def bet_button(call: Call, decision: str, amount: str) -> None:
    amounts = None if amount == "same" else Amounts(parse_amount(amount))
    await _place_bet(call, amounts, decode_decision(decision))


@routes.control("other")
async def open_bet_form(call: Call, decision: str) -> None:
    rules, locale = await call.rules(), call.locale
    hint = locale.text(
        "From {least} to {most}, or 10%, min, max, half or all",
        least=rules.min_bet,
        most=rules.max_bet,
    )
    fields = [TextField("amount", locale.text(Term("noun", "Bet")), hint)]
    for side_bet in rules.side_bets:
        pays, label = PAYTABLES[side_bet].values(), locale.text(_SIDE_LABELS[side_bet])
        hint = locale.text(
            "Pays {least}:1 to {most}:1. Leave it empty for none.", least=min(pays), most=max(pays)
        )
        fields.append(TextField(_SIDE_OPTIONS[side_bet], label, hint, required=False))
    await call.open(f"bet-form:{decision}", Phrase("Place a bet"), fields, Term("verb", "Bet"))


@routes.control("bet-form")
async def submit_bet_form(call: Call, decision: str) -> None:
    await _place_bet(call, _read_amounts(call), decode_decision(decision))


def _read_amounts(call: Call) -> Amounts:
    main = parse_amount(call.values.get("amount", ""), field="amount")
    pairs, three = (
        parse_amount(call.values.get(name, "").strip() or "0", zero=True, field=name)
        for name in _SIDE_OPTIONS.values()
    )
    return Amounts(main, pairs, three)


async def _check_one_meaning(call: Call) -> None:
    """Refuse a line's 10 500 where this table would also take 10,500."""
    rules, values = await call.rules(), call.values
    for first, second in pairwise(["amount", *_SIDE_OPTIONS.values()]):
        if first in values and second in values[IN_DOUBT].split():
            typed = f"{values[first]} {values[second]}"
            number, least = read_number(typed) or 0, rules.min_bet if first == "amount" else 1
            if least <= number <= rules.max_bet:
                raise Declined(
                    "{typed} could be one amount or two. For one, type {one}. For two, type {two}.",
                    typed=quoted(typed),
                    one=_spelled_out({**values, first: f"{number:,}", second: ""}),
                    two=_spelled_out(values),
                )


def _spelled_out(values: Mapping[str, str]) -> Usage:
    sides = [f"{side} {values[name]}" for side, name in _SIDE_OPTIONS.items() if values.get(name)]
    return Usage(" ".join(["bet", values["amount"], *sides]))


async def _place_bet(call: Call, amounts: Amounts | None, decision: Decision | None = None) -> None:
    action = PlaceBet(call.person, amounts, decision, contribution=call.interaction.id)
    check_may_post(call)
    played = await call.act(action)
    if failure := await call.failure_to_draw():
        if await _take_back(call, played.table.view):
            raise CannotShow(call, failure)
        await show_privately(call, failure)
    placed = next(e for e in played.events if isinstance(e, BetPlaced) and e.player == call.person)
    notices = []
    if placed.was_cut:
        most = played.table.view.rules.max_bet
        notices.append(
            call.locale.text("Your bet was cut down to the table's maximum, {most}.", most=most)
        )
    if placed.missed_deal:
        notice = Phrase("The cards were already out, so your bet ({bet}) is for the next round.")
        notices.append(call.locale.text(notice.given(bet=bet_words(placed.bet))))
    if notices:
        await call.say([" ".join(notices)])


async def _take_back(call: Call, before: TableView) -> bool:
    """Whether the bet that has just been placed is back in the wallet, and was never dealt to."""
    try:
        await call.act_as_step(WithdrawBet(call.person), "unseen")
    except AlreadyDealt:
        return False
    except NoBet:  # The table has closed and returned it, or its round is over already.
        table = await call.table()
        return table is None or _rounds_dealt(table.view) == _rounds_dealt(before)
    return True


def _rounds_dealt(view: TableView) -> int:
    return view.round_number - (view.round is None)
