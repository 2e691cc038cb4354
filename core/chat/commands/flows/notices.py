"""What a person is told in private about their seat or bet, where the table does not show it."""

from core.chat.commands.flows.bet_form import bet_placed, cut_words
from core.chat.dispatch.call import Call
from core.chat.dispatch.newcomers import welcome_words
from core.chat.live import reposts
from core.chat.message import Message, Text
from core.chat.text.catalogue import Fact, Phrase, Several
from core.chat.text.round_words import bet_words
from core.chat.views.buttons import solo_button
from core.chat.views.free_chips import CANNOT_PAY, claim_button, ways_to_chips
from core.chat.views.next_steps import command_button, with_buttons
from core.chat.views.table import link_to
from core.game.events import BetReturned, Seated
from core.game.seats import WAITING_SECONDS
from core.house.tables.snapshot import Played, Snapshot

SEATED = Phrase("You have a seat. Choose a bet with the table's buttons.")
_ON_THE_LIST = Several(
    "The table is full. You are number {place} on its waiting list, for up to {n} minutes, "
    "and I will ping you when you have a seat.",
    WAITING_SECONDS // 60,
)


def seat_notices(call: Call, wanted_to_bet: bool, played: Played) -> list[Fact]:
    """Return what the table does not show about the seat that the caller asked for."""
    table, person, notices = played.table, call.person, _welcome(call, played)
    if person in (waiting := table.view.waiting_list):
        notices.append(_ON_THE_LIST.given(place=waiting.index(person) + 1))
    elif _is_short(call, played):
        notices.append(CANNOT_PAY.given(least=table.view.rules.min_bet))
    elif Seated(person) not in played.events:
        notices.append(Phrase("You already have a seat."))
    elif table.live_round:
        notices.append(Phrase("A round is under way. You have a seat for the next one."))
    elif notices:
        notices.append(SEATED)
    if wanted_to_bet:
        notices.append(Phrase("Your bet was not placed, so no chips were taken."))
    return notices


def bet_notices(call: Call, played: Played) -> list[Fact]:
    """Return what the table does not show about the bet that the caller placed."""
    placed, welcome = bet_placed(played, call.person), _welcome(call, played)
    notices = [*welcome, *cut_words(played, call.person)]
    if played.table.heat and any(isinstance(event, BetReturned) for event in played.events):
        notices.append(Phrase("Your new bet replaces the last, and is sealed until the deal."))
    if placed.missed_deal:
        late = Phrase("The cards were already out, so your bet ({bet}) is for the next round.")
        notices.append(late.given(bet=bet_words(placed.bet)))
    elif welcome:
        notices.append(bet_receipt(call.person, played))
    return notices


def _is_short(call: Call, played: Played) -> bool:
    """True if the caller has a seat, but neither a stake there nor the chips for a bet."""
    view = played.table.view
    without_bets = {seat.player for seat in view.seats if not seat.bet}
    dealt_in = {spot.player for spot in view.round.spots} if view.round else set()
    is_idle = call.person in without_bets - dealt_in and not played.table.heat
    return is_idle and played.funds < view.rules.min_bet


def bet_receipt(person: str, played: Played) -> Phrase:
    if played.table.heat:
        return Phrase("Your bet is in, and is sealed until the deal.")
    return Phrase(
        "Your bet is in: {bet}. Play your hand with the table's buttons.",
        bet=bet_words(bet_placed(played, person).bet),
    )


def _welcome(call: Call, played: Played) -> list[Fact]:
    """Return a newcomer's welcome, with the chips that they came to the table with."""
    if not played.person.is_new or played.table.heat or call.newcomers.has_met(call.interaction):
        return []
    return [welcome_words(played.person.funds(played.config.settings))]


async def tell_notices(call: Call, played: Played, notices: list[Fact], receipt: Phrase) -> None:
    """Reply with the notices, and a link to the table if the caller may not see it.

    With no notices and the table in sight, there is no reply but the receipt.
    """
    table = played.table
    call.receipt = receipt
    call.may_welcome = False  # The notices have any welcome.
    if where := await _way_to_table(call, table):
        notices = [*(notices or [receipt]), where]
    if not notices:
        return
    round_, locale = table.live_round, call.locale
    must_wait = call.person in table.view.waiting_list or (
        round_ and all(spot.player != call.person for spot in round_.spots)
    )
    buttons = [solo_button(locale)] if must_wait and table.settings.solo else []
    if _is_short(call, played):
        status = await call.house.dailies.status(call.server, call.person)
        notices, buttons = [*notices, *ways_to_chips(status)], claim_button(status, locale)
    if _welcome(call, played):
        call.newcomers.note_met(call.interaction)
        buttons.append(command_button(("help",), locale))
    line = locale.line([part for notice in notices for part in (" ", notice)][1:])
    await call.reply(with_buttons(Message([Text([line])]), buttons))


async def _way_to_table(call: Call, before: Snapshot) -> Phrase | None:
    """Return a link to a table that later messages have buried, or that is far from the click.

    A lobby is pinned, so whoever presses its button is seldom at the bottom of the channel.
    """
    clicked = call.interaction.message_id
    if before.is_shown_in(clicked) or not (clicked or reposts.is_buried(before, call.interaction)):
        return None
    now = await call.table()
    if not (now and now.has_message) or now.is_shown_in(clicked):
        return None
    link = link_to(now, call.locale)
    if clicked:
        return Phrase("Here is {the_table}.", the_table=link)
    has_stayed = now.is_shown_in(before.posted.message_id)
    return Phrase("You will find {the_table} further up.", the_table=link) if has_stayed else None
