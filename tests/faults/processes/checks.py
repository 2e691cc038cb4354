"""What must hold once the killing stops. Each check yields what it finds wrong."""

import re
from collections import Counter

from core.chat.table.buttons import buttons_for, decode_decision
from core.chat.text.locale import ENGLISH
from core.game.cards import parse_cards
from core.game.log import Dealt, Decided, Revealed, Settled
from core.game.moves import Move
from core.house.tables.results import round_id
from tests.faults.processes.visitors import PLAYERS, SAVERS, called


def shows(room, table):
    """Whether the table's message has the buttons and the cards that the store has."""
    posted = {each.id: each for each in room.tables()}.get(table.posted.message_id)
    round_ = table.view.round
    hands = [round_.dealer, *(hand for s in round_.spots for hand in s.hands)] if round_ else []
    return (
        table.has_message
        and posted is not None
        and set(posted.buttons.values())
        == {b.id for row in buttons_for(table.view, ENGLISH) for b in row}
        and _cards_in(posted.text) == Counter(card for hand in hands for card in hand.cards)
    )


def moves(room, records):
    """All that was shown or accepted must be in the round's record."""
    layouts, accepted = {}, Counter()
    for message in room.drawn:
        for control in [each for each in message.buttons.values() if each.startswith("play:")][:1]:
            decision, cards = control.split(":")[1], _cards_in(message.text)
            if layouts.setdefault(decision, cards) != cards:
                yield f"decision {decision} was shown with two sets of cards"
            if (record := records.get(_round_of(control))) is None:
                yield f"decision {decision} was shown, but its round was never settled"
            elif cards - Counter(e.card for e in record.log if type(e) in (Dealt, Revealed)):
                yield f"decision {decision} was shown with cards that its record lacks"
    for deed in room.deeds:
        if deed.line.startswith("play:") and room.was_accepted(deed):
            accepted[_round_of(deed.line), deed.line.split(":")[2]] += 1
            if deed.person not in called(deed.clicked):
                yield f"{deed.person} acted out of turn with {deed.line}"
    made = Counter(
        (name, str(entry.move))
        for name, record in records.items()
        for entry in record.log
        if type(entry) is Decided and not entry.absence
    )
    yield from (f"round {name} has forgotten a {move}" for name, move in accepted - made)


async def grants(house, room):
    applied = Counter()
    for name in SAVERS:
        _, lines = await house.books.ledger(room.place.server, room.person_id(name))
        applied.update(line.movement.note for line in lines)
    for deed in room.deeds:
        times = applied[deed.line.split()[-1]]
        if "grant" in deed.line and (times > 1 or ("now has" in room.told(deed) and not times)):
            yield f"{deed.line} was applied {times} times"


async def winnings(house, room, records, starting_chips):
    """On the room's whole server, the wallets must have changed by what the records say."""
    net = 0
    for name, record in records.items():
        settled = [entry for entry in record.log if type(entry) is Settled]
        paid = [(each.seat, each.hand) for each in settled if each.wager == "hand"]
        splits = sum(type(entry) is Decided and entry.move is Move.SPLIT for entry in record.log)
        if not len(paid) == len(set(paid)) == len(dict(paid)) + splits:
            yield f"round {name} settled {paid}"
        net += sum(each.net for each in settled)
    people = [await house.books.person(room.place.server, room.person_id(p)) for p in PLAYERS]
    won = sum(each.wallet - starting_chips for each in people if each.wallet is not None)
    if won != net:
        yield f"the wallets of {room.place.server} won {won:,}, but the records say {net:,}"


def _cards_in(text):
    return Counter(parse_cards(" ".join(re.findall(r"(?:10|[2-9AJQK])[♠♥♦♣]", text))))


def _round_of(control):
    decision = decode_decision(control.split(":")[1])
    return round_id(decision.table.split("-")[0], decision.round)
