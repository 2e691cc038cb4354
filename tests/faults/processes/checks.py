"""What must hold once the killing stops. Each check yields what it finds wrong."""

import math
import re
from collections import Counter, defaultdict

from core.chat.commands.flows.solo import SoloTable
from core.chat.text.locale import ENGLISH
from core.chat.views.buttons import (
    decode_decision,
    private_buttons,
    table_buttons,
)
from core.game.cards import parse_cards
from core.game.log import Dealt, Decided, Revealed, Settled
from core.game.moves import Move
from core.game.replay import first_difference
from core.game.shuffle import fingerprint
from core.house.model.history import round_id
from tests.faults.processes.visitors import SAVERS, called

_CARD = "(?:10|[2-9AJQK])[♠♥♦♣]"
_DOUBLE_CLICK_SECONDS = 0.7
_SOLO_PLAY = tuple(f"{SoloTable.control_name(each)}:" for each in ("bet", "other", "play", "hint"))


def shows(message, table):
    """Whether a message has the buttons and the cards that the store has."""
    round_ = table.view.round or table.view.last_round
    has_cards = round_ and not table.view.is_closed
    hands = [round_.dealer, *(hand for s in round_.spots for hand in s.hands)] if has_cards else []
    return (
        message is not None
        and _has_buttons(message, table)
        and _cards_in(message.text) == Counter(card for hand in hands for card in hand.cards)
    )


def cards(messages, records):
    """All that was shown must be in the round's record, and nothing was taken back."""
    layouts = defaultdict(list)
    for message in messages:
        if (control := _move_button(message)) is None:
            continue
        decision, shown = control.split(":")[1], _cards_in(message.text)
        if (record := records.get(_round_of(control))) is None:
            yield f"decision {decision} was shown, but its round was never settled"
            continue
        # Where all play together a decision lasts while cards are added.
        may_grow = record.rules.pace == "together"
        for other in layouts[decision]:
            if other != shown and not (may_grow and (other <= shown or shown <= other)):
                yield f"decision {decision} was shown with two sets of cards"
        layouts[decision].append(shown)
        if shown - Counter(e.card for e in record.log if type(e) in (Dealt, Revealed)):
            yield f"decision {decision} was shown with cards that its record lacks"


def moves(room, records):
    """All that was accepted must be in the round's record."""
    accepted = Counter()
    for deed in room.deeds:
        if deed.line.startswith("play:") and room.was_accepted(deed):
            accepted[_round_of(deed.line), deed.line.split(":")[2]] += 1
            if deed.person not in called(deed.clicked):
                yield f"{deed.person} acted out of turn with {deed.line}"
    made = Counter(
        (name, str(entry.move)) for name, record in records.items() for entry in _made(record)
    )
    yield from (f"round {name} has forgotten a {move}" for name, move in accepted - made)


def double_clicks(room, records, counts):
    """Where all play together, a person made no more moves than they had presses well apart."""
    presses, seats = defaultdict(list), {}
    for deed in room.deeds:
        record = deed.line.startswith("play:") and records.get(name := _round_of(deed.line))
        if record and record.rules.pace == "together":
            presses[name, deed.person].append(room.pressed_at(deed))
            seats[name] = re.findall(rf"@(\w+)\W+{_CARD}", deed.clicked.text)
    for (name, person), times in presses.items():
        apart = times[:1]
        for at in times:
            if round(at - apart[-1], 3) >= _DOUBLE_CLICK_SECONDS:
                apart.append(at)
        made = sum(seats[name][entry.seat - 1] == person for entry in _made(records[name]))
        counts["double clicks"] += len(times) - len(apart) if made else 0
        if made > len(apart):
            yield f"{person} made {made} moves in round {name} with presses at {times}"


async def shoes(house, server, records, counts):
    """Once every table is closed, each round's shoe must replay as `verify` does."""
    for name in {fingerprint(record.shoe) for record in records.values()}:
        shoe = await house.past_rounds.shoe(server, name)
        if (record := shoe and await house.past_rounds.shoe_record(server, shoe)) is None:
            yield f"shoe {name} was never revealed, or lacks some of its rounds"
        elif difference := first_difference(record):
            yield f"shoe {name} does not replay: {difference}"
        else:
            counts[f"{kind_of(record.rounds[0])} shoes replayed"] += 1


def kind_of(record):
    """Here only a tournament has no hints, and only a solo table shuffles for every round."""
    if not record.rules.hints:
        return "tournament"
    return record.rules.pace if record.rules.penetration else "solo"


async def waiters(house, room, counts):
    """A guest who was put on the list never bets, so no chip of theirs may have moved."""
    for deed in room.deeds:
        told = room.told(deed)
        counts["turned away by a full list"] += "so is its waiting list" in told
        if place := re.search(r"number (\d+) on its waiting list", told):
            counts["places on a waiting list"] += 1
            _, lines = await house.store.books.ledger(
                room.place.server, room.person_id(deed.person)
            )
            if lines or int(place[1]) > 20:
                yield f"{deed.person} was number {place[1]} on a list, with the ledger {lines}"


async def grants(house, room):
    applied = Counter()
    for name in SAVERS:
        _, lines = await house.store.books.ledger(room.place.server, room.person_id(name))
        applied.update(line.movement.note for line in lines)
    for deed in room.deeds:
        times = applied[deed.line.split()[-1]]
        if "grant" in deed.line and (times > 1 or ("now has" in room.told(deed) and not times)):
            yield f"{deed.line} was applied {times} times"


async def winnings(house, room, records, starting_chips, entrants):
    """On the room's whole server, the players' wallets must have changed as the records say."""
    net = 0
    for name, record in records.items():
        settled = [entry for entry in record.log if type(entry) is Settled]
        paid = [(each.seat, each.hand) for each in settled if each.wager == "hand"]
        splits = sum(type(entry) is Decided and entry.move is Move.SPLIT for entry in record.log)
        if not len(paid) == len(set(paid)) == len(dict(paid)) + splits:
            yield f"round {name} settled {paid}"
        net += sum(each.net for each in settled)
    wallets = (await house.store.books.holdings(room.place.server)).wallets
    others = {room.person_id(name) for name in (*SAVERS, *entrants)}
    won = sum(chips - starting_chips for person, chips in wallets.items() if person not in others)
    if won != net:
        yield f"the wallets of {room.place.server} won {won:,}, but the records say {net:,}"


def _has_buttons(message, table):
    """A solo table's other buttons, such as Claim, depend on more than the table."""
    shown = set(message.buttons.values())
    if table.ref.is_private:
        rows = private_buttons(table, SoloTable.control_name, math.inf, ENGLISH)
        shown = {each for each in shown if each.startswith(_SOLO_PLAY)}
    else:
        rows = table_buttons(table, ENGLISH)
    return shown == {button.id for row in rows for button in row}


def _made(record):
    return [entry for entry in record.log if type(entry) is Decided and not entry.absence]


def _move_button(message):
    moves = (each for each in message.buttons.values() if each.startswith(("play:", "solo-play:")))
    return next(moves, None)


def _cards_in(text):
    return Counter(parse_cards(" ".join(re.findall(_CARD, text))))


def _round_of(control):
    decision = decode_decision(control.split(":")[1])
    return round_id(decision.table.split("-")[0], decision.round)
