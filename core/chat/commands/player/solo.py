"""A private table. Every step is the answer to an interaction, so the channel hears nothing."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from core.chat.command import Option
from core.chat.commands.player.advice import advice
from core.chat.commands.player.bet_form import (
    AMOUNTS,
    cut_words,
    main_bet,
    open_bet_form,
    read_amounts,
)
from core.chat.commands.player.move_names import move_named_at
from core.chat.dispatch.call import Call
from core.chat.dispatch.line_options import key
from core.chat.dispatch.news import tell_news
from core.chat.dispatch.routes import Routes
from core.chat.dispatch.sharing import share
from core.chat.message import Block, Message, Text, Usage
from core.chat.table import parts
from core.chat.table.buttons import MOVE_NAMES, decode_decision, decode_move, decode_stamped
from core.chat.table.solo_message import outdated_words, solo_message
from core.chat.text.catalogue import Phrase
from core.chat.text.declined import Declined
from core.chat.text.facts import chips
from core.chat.text.refusal_words import explain
from core.game.actions import Action, Decision, Join, PlaceBet, Play, TakeHint
from core.game.bets import Amounts
from core.game.refusals import AlreadyDealt, StaleDecision
from core.house.refusals import RulesChanged
from core.house.tables.snapshot import Played, Snapshot

routes = Routes()


@routes.command("solo", "Play at a private table of your own, at once", Option("bet", AMOUNTS))
async def solo(call: Call) -> None:
    typed = call.values.get("bet", "")
    if not typed:
        await show(call)
    elif key(typed) in MOVE_NAMES:
        await play(call, Play(call.person, await move_named_at(call, key(typed), call.solo_table)))
    else:
        await _bet(call, main_bet(call, typed))


@routes.control("solo")
async def show(call: Call) -> None:
    """A hand in play is shown anywhere. Otherwise the table takes this channel's rules."""
    table, remarks = await call.solo_table(), []
    if not (table and table.live_round):
        table = await _sit_down(call)
        person, settings = await call.house.wallets.look_up(call.server, call.person)
        remarks.append(Phrase("You have {chips}.", chips=chips(person.funds(settings))))
    await call.reply(solo_message(table, call.locale, _remarks(call, remarks)))


@routes.control("solo-bet", quick=True)
async def bet_button(call: Call, decision: str, amount: str) -> None:
    await _bet(call, main_bet(call, amount), *decode_stamped(decision))


@routes.control("solo-other")
async def other_button(call: Call, decision: str) -> None:
    await open_bet_form(call, f"solo-form:{decision}", await call.rules())


@routes.control("solo-form")
async def submit_bet_form(call: Call, decision: str) -> None:
    await _bet(call, read_amounts(call), *decode_stamped(decision))


@routes.control("solo-play", quick=True)
async def play_button(call: Call, decision: str, move: str) -> None:
    await play(call, Play(call.person, decode_move(move), decode_decision(decision)))


@routes.control("solo-hint")
async def hint_button(call: Call, decision: str) -> None:
    await hint(call, decode_decision(decision))


@routes.control("share-solo", costly=True)
async def share_result(call: Call, decision: str) -> None:
    table = await call.solo_table()
    if not (table and table.view.round and table.view.decision == decode_decision(decision)):
        raise Declined("Only your latest solo result can be shared.")
    locale = call.public_locale
    hands = parts.hands(table._replace(balances={}), locale)
    await share(call, Message(hands, locale.text(parts.game_words(table.view).solo)))


async def has_hand(call: Call) -> bool:
    table = await call.solo_table()
    return bool(table and table.live_round)


async def takes_typed_moves(call: Call) -> bool:
    """Whoever has a seat in the channel means that table."""
    if not await has_hand(call):
        return False
    shared = await call.table()
    if not (shared and shared.has_seated(call.person)):
        return True
    if call.person not in shared.details.hands_to_play:
        raise Declined(
            "While you have a seat here, what you type is for this channel's table, where you "
            "have no hand to play. {command} shows your solo hand.",
            command=Usage("solo"),
        )
    return False


async def play(call: Call, move: Play) -> None:
    async with _or_afresh(call):
        await _show(call, await _act(call, move))


async def hint(call: Call, decision: Decision | None = None) -> None:
    async with _or_afresh(call):
        played = await _act(call, TakeHint(call.person, decision))
        await _show(call, played, await advice(call, played))


async def _bet(
    call: Call,
    amounts: Amounts | None,
    decision: Decision | None = None,
    shown_rules: str | None = None,
) -> None:
    async with _or_afresh(call):
        bet = PlaceBet(call.person, amounts, decision, call.interaction.id)
        played = await _act(call, bet, shown_rules)
        await _show(call, played, _remarks(call, cut_words(played, call.person)))


async def _sit_down(call: Call) -> Snapshot:
    return (await _act(call, Join(call.person))).table


async def _act(call: Call, action: Action, shown_rules: str | None = None) -> Played:
    """It deals at once: if the answer is lost, the hand waits to be shown again."""
    request = call.request.at(call.solo_ref)._replace(shown_round=None, shown_rules=shown_rules)
    played = await call.house.tables.act(request, action)
    call.may_have_news = played.has_news
    return played


async def _show(call: Call, played: Played, remarks: Sequence[Block] = ()) -> None:
    await call.rewrite(solo_message(played.table, call.locale, remarks))


@asynccontextmanager
async def _or_afresh(call: Call) -> AsyncIterator[None]:
    try:
        yield
    except RulesChanged as refusal:
        await tell_news(call)
        renewed = await _sit_down(call)  # This brings the table up to date with the rules.
        await call.rewrite(solo_message(renewed, call.locale, _remarks(call, [explain(refusal)])))
    except (StaleDecision, AlreadyDealt) as refusal:
        why = outdated_words(refusal)
        table = await call.solo_table()
        if table is None or table.view.is_closed:
            await tell_news(call)
            table = await _sit_down(call)
        await call.rewrite(solo_message(table, call.locale, _remarks(call, [why])))


def _remarks(call: Call, phrases: Sequence[Phrase]) -> list[Block]:
    return [Text(call.locale.lines(phrases))] if phrases else []
