"""Which table a typed word is for. A button names its table, but a typed move or bet does not."""

from core.chat.commands.flows.channel import ChannelTable
from core.chat.commands.flows.flow import TableFlow
from core.chat.commands.flows.private import PRIVATE_TABLES
from core.chat.commands.flows.qualifier import QualifierTable
from core.chat.dispatch.call import Call
from core.chat.message import Mention, Usage
from core.chat.text.catalogue import Fact, Listed, Phrase
from core.chat.text.declined import Declined
from core.chat.text.refusal_words import explain
from core.game.actions import PlaceBet
from core.game.bets import Amounts
from core.game.refusals import NotInHeat, NotSeated
from core.game.rules import Rules
from core.house.model import refusals
from core.house.model.refusals import OutOfFinal, QualifierOver, RunOver
from core.house.model.tournament import Tournament
from core.house.tables.snapshot import Snapshot

_AWAY_SECONDS = 600


async def table_for_move(call: Call) -> TableFlow:
    """Return the table for a typed move or hint: the channel's, unless there is a private hand.

    A hand that waits for the person in the channel comes before any private hand.
    """
    channel = ChannelTable(call)
    for kind in sorted(PRIVATE_TABLES, key=lambda each: each.yields_to_seat):
        for private in await kind.of_caller(call):
            if not await private.has_hand():
                continue
            shared = await channel.look()
            if shared and call.person in shared.view.hands_to_play:
                return channel
            if shared and shared.has_seated(call.person) and private.yields_to_seat:
                raise Declined(
                    "While you have a seat here, what you type is for this channel's table, where "
                    "you have no hand to play. {command} shows your solo hand.",
                    command=Usage(private.kind),
                )
            return private
    return channel


async def place_typed_bet(call: Call, amounts: Amounts | None) -> None:
    """Place a bet at this channel's table, unless the person is playing a tournament."""
    # Read in this order, so that a tournament which ends between the two reads is not missed.
    begun, now = await call.begun_tournaments(), call.house.clock()
    begun = [each for each in begun if not each.is_done_with(call.person, now)]
    if begun or await call.house.tournaments.is_recent_entrant(call.server, call.person):
        await _entrants_bet(call, amounts, begun)
    else:
        await ChannelTable(call).bet(amounts)


async def _entrants_bet(call: Call, amounts: Amounts | None, begun: list[Tournament]) -> None:
    """Place an entrant's bet at their seat in this channel, or else in their qualifier.

    A finalist who is pinged to bet before the final has its table is checked in instead.
    """
    qualifying = [each for each in begun if each.is_qualifying(call.person)]
    table = await call.house.tables.look_unless_damaged(call.ref)
    try:
        if begun and _is_early_for_final(call, begun[0], table):
            await call.house.entries.get_ready(call.request, begun[0])
            problem = Phrase("You count as present. Bet again once the final has this table.")
        elif table and table.has_seated(call.person):
            bet = PlaceBet(call.person, amounts, None, call.interaction.id, needs_seat=True)
            return await ChannelTable(call).place(bet)
        elif qualifying and await _is_away_from(call, qualifying[0]):
            problem = Phrase(
                "Your qualifier is still open. Bet in it as in {command}.",
                command=Usage(f"tournament play {_example(amounts, qualifying[0].rules)}"),
            )
        elif qualifying:
            await call.house.qualifiers.sit_down_to_bet(call.request, qualifying[0], amounts)
            return await QualifierTable(call, qualifying[0]).bet(amounts)
        else:
            problem = _why_no_bet(call, begun)
    except (NotSeated, NotInHeat, OutOfFinal, QualifierOver, RunOver):  # It has moved on since.
        problem = Phrase("The tournament's table takes no bet from you now.")
    raise await _refusal_of_bet(call, problem, amounts, begun)


async def _is_away_from(call: Call, tournament: Tournament) -> bool:
    """True if the caller has left a long qualifier aside, and so may mean a bet from the wallet."""
    if tournament.is_in(call.place) or not tournament.terms.has_long_qualifier:
        return False
    table = await call.house.qualifiers.look(tournament, call.person)
    active_at = table.view.active_at if table else tournament.started_at
    return active_at + _AWAY_SECONDS <= call.house.clock()


def _is_early_for_final(call: Call, tournament: Tournament, table: Snapshot | None) -> bool:
    """True if a bet in this channel can only be meant for a final that has no table yet."""
    if not (tournament.is_in(call.place) and tournament.is_called(call.person)):
        return False
    if tournament.phase == "interval":  # The ordinary table still takes bets.
        return not (table and table.has_seated(call.person))
    return not (table and table.live_heat)


async def _refusal_of_bet(
    call: Call, problem: Phrase, amounts: Amounts | None, begun: list[Tournament]
) -> Declined:
    """Return the refusal of an entrant's bet, which names the commands that bet from a wallet.

    The bet may well be meant for the tournament, so it must not come out of the wallet instead.
    """
    example = _example(amounts, await call.rules())
    commands: list[Fact] = [Usage(f"join {example}")]
    if any(each.phase in ("seating", "final") and each.is_in(call.place) for each in begun):
        elsewhere = Usage(f"join {example}", is_for_here=False)
        commands = [Phrase("{command} in another channel", command=elsewhere)]
    if (await call.config()).settings.solo:
        commands.append(Usage(f"solo {example}"))
    return Declined(
        "{problem} No chips were taken. To bet from your wallet, use {commands}.",
        problem=problem,
        commands=Listed(commands, "or"),
    )


def _example(amounts: Amounts | None, rules: Rules) -> str:
    """Return the main bet as it could be typed again, within those rules' limits."""
    match amounts.main if amounts else rules.min_bet:
        case int(chips):
            return str(min(max(chips, rules.min_bet), rules.max_bet))
        case str(word):
            return word
        case share:
            return f"{float(share * 100):g}%"


def _why_no_bet(call: Call, begun: list[Tournament]) -> Phrase:
    """Return why the first of those tournaments takes no bet from the person in this channel."""
    if not begun:
        return Phrase("Your tournament has just ended.")
    tournament = begun[0]
    if call.person not in tournament.contenders:
        return Phrase("You are out of the tournament.")
    if tournament.phase in ("qualifier", "counting"):
        return explain(refusals.RunOver())
    if tournament.phase == "interval":
        return Phrase("The final has not begun.")
    if tournament.is_in(call.place):
        return explain(refusals.OutOfFinal())
    return Phrase(
        "Your final is in {channel}.", channel=Mention(tournament.place.channel, "channel")
    )
