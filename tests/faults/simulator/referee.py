"""What must hold of each change to a table. The limits are spelled out, not the product's own."""

import asyncio
import math
from collections import defaultdict
from dataclasses import dataclass

from core.game.actions import Play, Tick
from core.game.log import Decided
from core.game.moves import Move
from core.game.seats import is_bot
from core.house.model.person import personal_table
from core.house.tables.kinds import SOLO
from tests.faults.simulator.bots import EPOCH
from tests.faults.simulator.platform import SERVING

DAY_SECONDS = 86_400
VARIANTS_WORDS = {
    "rescue": ("spanish-21", Move.RESCUE),
    "twist": ("pontoon", Move.HIT),
    "stick": ("pontoon", Move.STAND),
    "buy": ("pontoon", Move.DOUBLE),
}
_LEAST_TO_STICK = 15
_DOUBLE_CLICK_SECONDS = 0.7
_MOST_WAITING = 20
_CLOCKS_APART_SECONDS = 60
_ALONE_SECONDS = 300
_LATEST_SECONDS = 15
"""How far the time of a commit may be from that of its action, on a clock that is off."""


def name_of(ref):
    return ref.place.channel or ref.slot


@dataclass
class Seating:
    """Of someone from the waiting list."""

    until: float = math.inf
    """When they bet, or lost the seat."""
    was_pinged: bool = False


def wallet_stakes(state):
    """Bots play with the house's chips, and a heat is played from stacks."""
    stakes = {} if state.live_heat else state.stakes()
    return {player: chips for player, chips in stakes.items() if not is_bot(player)}


class Referee:
    def __init__(self, counts):
        self.seatings = defaultdict(list)  # by place and person
        self._counts = counts
        self._presses = defaultdict(list)  # by place and person: the round, and when
        self._played_at = {}  # by a solo table's ref
        self._decision_since = {}  # by a channel's ref

    def judge(self, ref, before, state, action, stakes):
        """Yields what is wrong. `stakes` are the chips that have been moved to the table."""
        if (lying := wallet_stakes(state)) != stakes:
            yield f"{name_of(ref)} holds {lying}, but was moved {dict(stakes)}"
        if isinstance(action, Play):
            yield from self._move(ref, before, action)
        if before and before.live_round and before.rules.game != state.rules.game:
            self._counts["games changed in mid-round"] += 1
        if (heat := state.live_heat) and {seat.player for seat in state.seats} - {*heat.players}:
            yield f"a stranger is seated in the heat at {name_of(ref)}"
        if ref.kind == "solo":
            yield from self._solo(ref, before, state, action)
        elif not ref.is_private:
            yield from self._waiting_list(ref, before, state, stakes)
            yield from self._lone_turn(ref, before, state, action)
            self._note_seatings(ref.place, before, state)

    def judge_round(self, ref, record):
        """Yields what is wrong. For the absent, the table does only what it must."""
        least = _LEAST_TO_STICK if record.rules.game == "pontoon" else 0
        for each in (entry for entry in record.log if type(entry) is Decided):
            total = each.situation.hand.total.value
            if each.move is Move.STAND and total < least:
                yield f"a hand stuck on {total} in {name_of(ref)}"
            if each.absence and each.move is not Move.DECLINE:
                self._counts["cards drawn for the absent"] += each.move is Move.HIT
                if each.move is not (Move.HIT if total < least else Move.STAND):
                    yield f"an absent player had to {each.move} on {total} in {name_of(ref)}"

    def is_second_press(self, deed):
        """Whether a move was made that the same person pressed just before it, or after it."""
        presses = self._presses[deed.channel.place, deed.person]
        return any(at > deed.pressed_at or _is_near(at, deed) for _, at in presses)

    def _move(self, ref, before, action):
        round_ = before and before.live_round
        is_turn = round_ and any(spot.player == action.player for spot in round_.waiting_for())
        if not (is_turn and action.decision in (None, before.decision)):
            yield f"{action.player} acted out of turn in {name_of(ref)}"
            return
        click = SERVING.get()
        for word, meaning in VARIANTS_WORDS.items():
            if meaning == (round_.rules.game, action.move):
                self._counts[f"moves {'pressed' if click.pressed_at else 'typed'}: {word}"] += 1
        if round_.rules.pace == "together" and click.pressed_at is not None:
            presses, this_round = self._presses[ref.place, action.player], before.decision[:2]
            if any(its == this_round and _is_near(at, click) for its, at in presses):
                yield f"a double click of {action.player} made two moves in {name_of(ref)}"
            presses.append((this_round, click.pressed_at))

    def _solo(self, ref, before, state, action):
        now = asyncio.get_running_loop().time()
        if any(personal_table(ref.server, SOLO, seat.player) != ref for seat in state.seats):
            yield f"a stranger is seated at {name_of(ref)}"
        if state.round and not state.live_round and state.shoe.order:
            yield f"the shoe of {name_of(ref)} outlasts its round"
        if not isinstance(action, Tick):
            self._played_at[ref] = now
        elif before and before.live_round and not state.live_round:
            self._counts["solo hands stood after a day"] += 1
            if now - self._played_at[ref] < DAY_SECONDS - _CLOCKS_APART_SECONDS:
                yield f"a timer ended the hand at {name_of(ref)} within a day"

    def _lone_turn(self, ref, before, state, action):
        """A person alone has five minutes. Company leaves them the usual turn, within those."""
        now = EPOCH + asyncio.get_running_loop().time()
        was_alone = before and _is_lone_turn(before)
        is_same = before and before.live_round and _progress(before) == _progress(state)
        is_restarted = before and state.waiting_since != before.waiting_since
        if was_alone and is_same and not _is_lone_turn(state) and not is_restarted:
            self._counts["lone turns cut short by company"] += 1
            usual = min(before.deadline, now + state.round.rules.turn_seconds)
            if state.deadline > before.deadline or abs(state.deadline - usual) > _LATEST_SECONDS:
                yield f"company left {state.deadline - now:.0f} s of a turn in {name_of(ref)}"
        elif was_alone and not is_same and isinstance(action, Tick):
            self._counts["lone turns timed out"] += 1
            if (waited := now - self._decision_since[ref]) < _ALONE_SECONDS - _LATEST_SECONDS:
                yield f"someone alone was timed out after {waited:.0f} s in {name_of(ref)}"
        if not is_same:
            self._decision_since[ref] = now

    def _waiting_list(self, ref, before, state, stakes):
        waiting, round_ = [each.player for each in state.waiting_list], state.live_round
        waited = [each.player for each in before.waiting_list] if before else []
        self._counts["places on a waiting list"] += len(set(waiting) - set(waited))
        self._counts["waiting lists filled"] += len(waited) < len(waiting) == _MOST_WAITING
        if len(waiting) > _MOST_WAITING or len(set(waiting)) < len(waiting):
            yield f"the waiting list in {name_of(ref)} is {waiting}"
        for person in waiting:
            # Someone who gets up from a dealt hand may queue while it is still on the table.
            if state.seat_of(person) or (
                stakes[person] and not (round_ and round_.spot_of(person))
            ):
                yield f"{person} waits in {name_of(ref)} with a seat or with chips"
        if waiting and waiting[0] in waited:
            ahead = {*waited[: waited.index(waiting[0])], *(seat.player for seat in before.seats)}
            if pushed_in := [seat.player for seat in state.seats if seat.player not in ahead]:
                yield f"{pushed_in} pushed in before {waiting[0]} in {name_of(ref)}"

    def _note_seatings(self, place, before, state):
        were, are = _called(before), _called(state)
        for person in were - are:
            self.seatings[place, person][-1].until = asyncio.get_running_loop().time()
        for person in are - were:
            self.seatings[place, person].append(Seating())
            self._counts["waiters seated"] += 1


def _is_lone_turn(state):
    round_ = state.live_round
    if not round_ or state.reserved_for or state.waiting_list:
        return False
    people = {each.player for each in (*state.seats, *round_.spots) if not is_bot(each.player)}
    return len(people) == 1 and [*people] == [spot.player for spot in round_.waiting_for()]


def _progress(state):
    """What changes with each move or timeout of a person's, and with each turn."""
    log, spots = (state.round.log, state.round.spots) if state.round else ((), ())
    moves = [each for each in log if type(each) is Decided]
    return state.decision, [each for each in moves if not is_bot(spots[each.seat - 1].player)]


def _called(state):
    return {seat.player for seat in state.seats if seat.is_called} if state else set()


def _is_near(pressed_at, click):
    return round(abs(pressed_at - click.pressed_at), 3) < _DOUBLE_CLICK_SECONDS
