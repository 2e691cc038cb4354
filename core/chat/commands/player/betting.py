"""Taking a seat and placing a bet."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise

from core.chat.command import Option
from core.chat.commands.player import qualifier
from core.chat.commands.player.bet_form import (
    AMOUNTS,
    SIDE_OPTIONS,
    bet_placed,
    cut_words,
    main_bet,
    open_bet_form,
    read_amounts,
)
from core.chat.commands.player.cannot_post import (
    CannotShow,
    check_may_post,
    check_shown,
    show_privately,
)
from core.chat.commands.player.refused_bets import refusal_of_bet, why_no_bet
from core.chat.dispatch.call import Call
from core.chat.dispatch.line_options import IN_DOUBT, key
from core.chat.dispatch.routes import Routes
from core.chat.message import Message, Text, Usage
from core.chat.table.buttons import decode_decision, solo_button
from core.chat.table.posts import link_to
from core.chat.table.reposts import is_buried
from core.chat.text.amounts import parse_amount, read_number
from core.chat.text.catalogue import Phrase, Several
from core.chat.text.declined import Declined
from core.chat.text.facts import chips, quoted
from core.chat.text.round_words import bet_words
from core.game.actions import BreakSilence, Decision, JoinOrWait, PlaceBet, WithdrawBet
from core.game.bets import Amounts
from core.game.events import BetReturned, Seated
from core.game.refusals import (
    AlreadyDealt,
    NoBet,
    NoLastBet,
    NotInHeat,
    NotSeated,
    OutsideLimits,
    Refusal,
    ShortOfChips,
    TableFull,
)
from core.game.seats import WAITING_SECONDS
from core.game.side_bets import SideBet
from core.game.view import TableView
from core.house.refusals import OutOfFinal, QualifierOver, RunOver
from core.house.store.protocol import AlreadyDone, StoreUnavailable
from core.house.tables.snapshot import Snapshot
from core.house.tournaments.tournament import Tournament

routes = Routes()

_ON_THE_LIST = Several(
    "The table is full. You are number {place} on its waiting list, for up to {n} minutes, "
    "and I will ping you when you have a seat.",
    WAITING_SECONDS // 60,
)


@routes.command("join", "Take a seat, with a bet if you like", Option("bet", AMOUNTS))
@routes.control("join")
async def join(call: Call) -> None:
    if "bet" in call.values:
        await _place_bet(call, Amounts(parse_amount(call.values["bet"], call.locale)))
    else:
        await _take_seat(call)


@routes.command(
    "bet",
    "Bet on the next hand",
    Option("amount", f"{AMOUNTS}; or same, or cancel", required=True),
    Option(SIDE_OPTIONS[SideBet.PAIRS], "A side bet that your first two cards are a pair"),
    Option(SIDE_OPTIONS[SideBet.TWENTY_ONE_PLUS_THREE], "A side bet on a three-card poker hand"),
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
            back = Phrase("Your bet is withdrawn: {chips} back.", chips=chips(returned[-1].total))
            await call.say(Phrase("Your sealed bet is withdrawn.") if played.table.heat else back)
        case "same":
            await _typed_bet(call, None)
        case _:
            amounts = read_amounts(call)
            if IN_DOUBT in call.values:
                await _check_one_meaning(call)
            await _typed_bet(call, amounts)


@routes.control("bet", quick=True)
async def bet_button(call: Call, decision: str, amount: str) -> None:
    await _place_bet(call, main_bet(call, amount), decode_decision(decision))


@routes.control("other")
async def other_button(call: Call, decision: str) -> None:
    await open_bet_form(call, f"bet-form:{decision}", await call.table_rules())
    await _break_silence(call)


@routes.control("bet-form")
async def submit_bet_form(call: Call, decision: str) -> None:
    await _place_bet(call, read_amounts(call), decode_decision(decision))


async def _typed_bet(call: Call, amounts: Amounts | None) -> None:
    # In this order, so that a tournament which ends between the two readings is not missed.
    begun, records = await call.begun_tournaments(), call.house.tournaments.records
    if begun or await records.is_recent_entrant(call.server, call.person):
        await _entrants_bet(call, amounts, begun)
    else:
        await _place_bet(call, amounts)


async def _entrants_bet(call: Call, amounts: Amounts | None, begun: list[Tournament]) -> None:
    """The bet goes to their seat here, the final's or an ordinary one, or to their qualifier.

    A finalist who is called to bet before the final has its table is checked in instead.
    """
    tournaments = call.house.tournaments
    qualifying = [each for each in begun if each.is_qualifying(call.person)]
    seating = next((each for each in begun if each.is_seating(call.person, call.place)), None)
    table = await call.house.tables.look_unless_damaged(call.ref)
    try:
        if seating and not (table and table.live_heat):
            await tournaments.entries.get_ready(call.request, seating, call.painter)
            call.announcer.refresh(seating.ref)
            problem = Phrase("You count as present. Bet again once the final has this table.")
        elif table and table.has_seated(call.person):
            return await _place_bet(call, amounts, needs_seat=True)
        elif qualifying:
            await tournaments.qualifiers.sit_down_to_bet(call.request, qualifying[0], amounts)
            return await qualifier.bet(call, qualifying[0], amounts)
        else:
            problem = why_no_bet(call, begun)
    except (NotSeated, NotInHeat, OutOfFinal, QualifierOver, RunOver):  # It has moved on since.
        problem = Phrase("The tournament's table takes no bet from you now.")
    raise await refusal_of_bet(call, problem, begun)


async def _check_one_meaning(call: Call) -> None:
    """Refuse a line's 10 500 where this table would also take 10,500."""
    rules, values = await call.table_rules(), call.values
    for first, second in pairwise(["amount", *SIDE_OPTIONS.values()]):
        if first in values and second in values[IN_DOUBT].split():
            typed = f"{values[first]} {values[second]}"
            number, least = read_number(typed) or 0, rules.min_bet if first == "amount" else 1
            if least <= number <= rules.max_bet:
                # A no-break space would look like the very space that was typed.
                as_one = "".join(call.locale.text(number).split())
                raise Declined(
                    "{typed} could be one amount or two. For one, type {one}. For two, type {two}.",
                    typed=quoted(typed),
                    one=_spelled_out({**values, first: as_one, second: ""}),
                    two=_spelled_out(values),
                )


def _spelled_out(values: Mapping[str, str]) -> Usage:
    sides = [f"{side} {values[name]}" for side, name in SIDE_OPTIONS.items() if values.get(name)]
    return Usage(" ".join(["bet", values["amount"], *sides]))


async def _take_seat(call: Call, *, wanted_to_bet: bool = False) -> None:
    check_may_post(call)
    played = await call.act_in_sight(JoinOrWait(call.person))
    await check_shown(call)
    table = played.table
    notices: list[Phrase] = []
    if call.person in (waiting := table.details.waiting_list):
        notices.append(_ON_THE_LIST.given(place=waiting.index(call.person) + 1))
    elif Seated(call.person) not in played.events:
        notices.append(Phrase("You already have a seat."))
    elif table.live_round:
        notices.append(Phrase("A round is under way. You have a seat for the next one."))
    if wanted_to_bet:
        notices.append(Phrase("Your bet was not placed, so no chips were taken."))
    await _tell(call, table, notices, Phrase("You have a seat."))


async def _place_bet(
    call: Call,
    amounts: Amounts | None,
    decision: Decision | None = None,
    *,
    needs_seat: bool = False,
) -> None:
    action = PlaceBet(call.person, amounts, decision, call.interaction.id, needs_seat)
    check_may_post(call)
    try:
        played = await call.act_in_sight(action)
    except TableFull:
        await _take_seat(call, wanted_to_bet=True)
        return
    except (NoLastBet, OutsideLimits, ShortOfChips):
        await _break_silence(call)
        raise
    if failure := await call.failure_to_draw():
        if await _take_back(call, played.table.view):
            raise CannotShow(call, failure)
        await show_privately(call, failure)
    placed, notices = bet_placed(played, call.person), cut_words(played, call.person)
    if played.table.heat and any(isinstance(event, BetReturned) for event in played.events):
        notices.append(Phrase("Your new bet replaces the last, and is sealed until the deal."))
    if placed.missed_deal:
        notice = Phrase("The cards were already out, so your bet ({bet}) is for the next round.")
        notices.append(notice.given(bet=bet_words(placed.bet)))
    await _tell(call, played.table, notices, Phrase("Your bet is in."))


async def _tell(call: Call, table: Snapshot, notices: list[Phrase], done: Phrase) -> None:
    """Nothing is said where the table itself shows it all, and is in sight."""
    locale, interaction = call.locale, call.interaction
    if is_buried(table, interaction) and not table.is_shown_in(interaction.message_id):
        now = await call.table()
        if now and now.is_shown_in(table.posted.message_id):
            where = Phrase("You will find {the_table} further up.", the_table=link_to(now, locale))
            notices = [*(notices or [done]), where]
    if not notices:
        return
    round_ = table.live_round
    must_wait = call.person in table.details.waiting_list or (
        round_ and all(spot.player != call.person for spot in round_.spots)
    )
    controls = [[solo_button(locale)]] if must_wait and table.offers_solo else []
    line = locale.line([part for notice in notices for part in (" ", notice)][1:])
    await call.reply(Message([Text([line])], controls=controls))


async def _break_silence(call: Call) -> None:
    """For a click that changes nothing else. Whoever is trying to bet should be waited for."""
    with suppress(AlreadyDone, Refusal, StoreUnavailable):
        await call.act_as_step(BreakSilence(call.person), "heard")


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
