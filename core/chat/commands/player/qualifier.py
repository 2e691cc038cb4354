"""Playing the qualifier. As at a solo table, every step is the answer to an interaction."""

from collections.abc import Sequence

from core.chat.commands.player.bet_form import (
    cut_words,
    main_bet,
    open_bet_form,
    read_amounts,
)
from core.chat.commands.player.move_names import move_named
from core.chat.dispatch.call import Call
from core.chat.dispatch.line_options import key
from core.chat.dispatch.routes import Routes
from core.chat.table.buttons import MOVE_NAMES, decode_decision, decode_move
from core.chat.table.solo_message import outdated_words
from core.chat.text.catalogue import Phrase
from core.chat.tournament.qualifier_message import qualifier_message
from core.game.actions import Decision, PlaceBet, Play
from core.game.bets import Amounts
from core.game.refusals import AlreadyDealt, StaleDecision
from core.house.tables.snapshot import Snapshot
from core.house.tournaments.tournament import Tournament

routes = Routes()


@routes.control("qualifier-bet", quick=True)
async def bet_button(call: Call, name: str, decision: str, amount: str) -> None:
    await bet(call, await call.tournament(name), main_bet(call, amount), decode_decision(decision))


@routes.control("qualifier-other")
async def other_button(call: Call, name: str, decision: str) -> None:
    rules = (await call.tournament(name)).rules
    await open_bet_form(call, f"qualifier-form:{name}:{decision}", rules)


@routes.control("qualifier-form")
async def submit_bet_form(call: Call, name: str, decision: str) -> None:
    await bet(call, await call.tournament(name), read_amounts(call), decode_decision(decision))


@routes.control("qualifier-play", quick=True)
async def play_button(call: Call, name: str, decision: str, move: str) -> None:
    action = Play(call.person, decode_move(move), decode_decision(decision))
    await act(call, await call.tournament(name), action)


async def play_on(call: Call, tournament: Tournament) -> None:
    """Show the entrant their table, after any bet or move that they typed."""
    table = await call.house.tournaments.qualifiers.sit_down(call.request, tournament)
    typed = call.values.get("bet", "")
    if not typed:
        await call.reply(qualifier_message(table, tournament, call.locale))
        await _note_run(call, tournament, table)
    elif key(typed) in MOVE_NAMES:
        await act(call, tournament, Play(call.person, move_named(key(typed), tournament.rules)))
    else:
        await bet(call, tournament, main_bet(call, typed))


async def for_typed_moves(call: Call) -> Tournament | None:
    """The tournament in whose qualifier they have a hand, unless one waits at this table."""
    for each in await call.begun_tournaments():
        if each.is_qualifying(call.person):
            table = await call.house.tournaments.qualifiers.look(each, call.person)
            if table and table.live_round:
                shared = await call.table()
                return None if shared and call.person in shared.details.hands_to_play else each
    return None


async def act(call: Call, tournament: Tournament, action: PlaceBet | Play) -> None:
    qualifiers = call.house.tournaments.qualifiers
    try:
        played = await qualifiers.act(call.request, tournament, action)
    except (StaleDecision, AlreadyDealt) as refusal:
        table = await qualifiers.sit_down(call.request, tournament)
        await _show(call, tournament, table, [outdated_words(refusal)])
    else:
        call.may_have_news = played.has_news
        remarks = cut_words(played, call.person) if isinstance(action, PlaceBet) else []
        await _show(call, tournament, played.table, remarks)


async def bet(
    call: Call, tournament: Tournament, amounts: Amounts | None, decision: Decision | None = None
) -> None:
    await act(call, tournament, PlaceBet(call.person, amounts, decision, call.interaction.id))


async def _show(
    call: Call, tournament: Tournament, table: Snapshot, remarks: Sequence[Phrase]
) -> None:
    try:
        await call.rewrite(qualifier_message(table, tournament, call.locale, remarks))
    finally:
        await _note_run(call, tournament, table)


async def _note_run(call: Call, tournament: Tournament, table: Snapshot) -> None:
    if table.view.is_closed:
        await call.house.tournaments.qualifiers.note_run(tournament, call.person, table)
        call.announcer.refresh(tournament.ref)
