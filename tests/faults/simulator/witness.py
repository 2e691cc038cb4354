"""Follows every commit that Redis applies, in order, and keeps its own books."""

import asyncio
from collections import Counter, defaultdict
from contextvars import ContextVar
from dataclasses import replace
from hashlib import sha256

from adapters.redis.layout.codec import STATE
from core.game.actions import PlaceBet, Play, TakeHint
from core.game.log import Decided
from core.game.records import RoundRecord
from core.game.seats import is_bot
from core.house.model.ledger import Movement
from core.house.model.person import personal_table
from core.house.model.place import Place, TableRef
from core.house.store import stored
from core.house.store.changes import (
    CloseAccount,
    Count,
    DropTable,
    Put,
    Rank,
    SaveTable,
    SetTableAside,
)
from core.house.tables.kinds import SOLO
from tests.faults.simulator.examiner import Examiner
from tests.faults.simulator.holes import Holes
from tests.faults.simulator.intent import Intent
from tests.faults.simulator.platform import SERVING
from tests.faults.simulator.referee import Referee, name_of, wallet_stakes
from tests.faults.simulator.seals import Seals
from tests.faults.simulator.shopkeeper import Shopkeeper
from tests.faults.simulator.timekeeper import Timekeeper
from tests.faults.simulator.treasurer import Treasurer, is_tournament_money

_COMMIT = ContextVar("commit")
_ACTION = ContextVar("action", default=None)


class Witness:
    def __init__(self):
        self.problems = []
        self.requests = set()
        self.counts = Counter()
        self.referee = Referee(self.counts)
        self.treasurer = Treasurer(self.counts)
        self.shopkeeper = Shopkeeper(self.counts)
        self.examiner = Examiner(self.counts)
        self.timekeeper = Timekeeper(self.counts)
        self.intent = Intent(self.counts)
        self.seals = Seals(self.counts)
        self.holes = Holes(self.counts)
        self.states = {}  # by ref
        self.stakes = defaultdict(Counter)  # by ref and person
        self.shoes = defaultdict(Counter)  # by server, table and commitment: its kinds of round
        self.dealt = {}  # by server, table and number: who was dealt in
        self.endings = Counter()  # by the same
        self.acknowledged = defaultdict(Counter)  # by the same: (player, move)
        self.voided = {}  # by the same: the log of a round whose table was set aside or dropped
        self.from_stacks = set()  # of the same, the rounds of heats
        self.set_aside = []  # the tasks that did it
        self.tables_set_aside = set()
        self.wallets = Counter()  # by server and person, as are the next
        self.transfers = Counter()
        """What came and went away from the tables."""
        self.untold = defaultdict(set)
        """The solo rounds that stood without their player, who has not heard of it."""
        self.history = sha256()
        self.was_shown = lambda ref, table, round_number: True
        self.sitting_shown_in = lambda ref, message_id: None
        self._versions = Counter()  # by ref

    def watch(self, house):
        """Learn what each of a house's commits is for. Nothing that it does is changed."""
        commit, act = house.store.commit, house.tables.act

        async def watched_commit(server, request, now, changes):
            _COMMIT.set((server, request, [self._own_copy(change) for change in changes]))
            self.problems += self.intent.sending(request)
            balances = await commit(server, request, now, changes)
            self.intent.confirmed(request)
            return balances

        async def watched_act(request, action, *rest, **options):
            _ACTION.set(action)
            played = await act(request, action, *rest, **options)
            if isinstance(action, Play):
                view = played.table.view
                round_ = request.place.server, view.decision.table.split("-")[0], view.round_number
                self.acknowledged[round_][action.player, action.move] += 1
            return played

        house.store.commit, house.tables.act = watched_commit, watched_act

    def is_repeat(self):
        return _COMMIT.get()[:2] in self.requests

    def applied(self):
        server, request, changes = _COMMIT.get()
        self.expect(not self.is_repeat(), f"request {request} was applied twice")
        self.requests.add((server, request))
        self.history.update(request.encode())
        self.problems += self.treasurer.judge(changes)
        self.problems += self.shopkeeper.judge(server, changes)
        self.problems += self.timekeeper.judge(server, changes, self.treasurer.damaged)
        self.problems += self.intent.judge(server, request, changes, _ACTION.get(), self.states)
        for change in changes:
            match change:
                case Movement():
                    self._move(server, change)
                case SaveTable():
                    self._check_stacks_are_apart(change, changes)
                    self._save(change)
                case Put(value=RoundRecord() as record):
                    (save,) = [each for each in changes if isinstance(each, SaveTable)]
                    self._end_round(save.ref, record, save.paid)
                case CloseAccount(person=person):
                    self._erase(server, person)
                case SetTableAside(ref=ref):
                    self._set_aside(ref, changes)
                case DropTable(ref=ref) if ref in self.states:
                    self._void(ref)
        self.problems += self.examiner.judge(server, changes)

    def expect(self, is_true, problem):
        if not is_true:
            self.problems.append(problem)

    def _own_copy(self, change):
        """The store hands a saved state to the next move, which changes it in place."""
        if not isinstance(change, SaveTable):
            return change
        parsed = STATE.validate_json(STATE.dump_json(change.table.state))
        self.expect(parsed == change.table.state, "a state is not the same once stored")
        return replace(change, table=change.table._replace(state=parsed))

    def _move(self, server, movement):
        whose, change = (server, movement.person), movement.change_in("wallet")
        self.wallets[whose] += change
        self.expect(self.wallets[whose] >= 0, f"{movement.person} was overdrawn")
        if movement.channel or movement.slot:
            ref = TableRef(Place(server, movement.channel), movement.slot)
            self.stakes[ref][movement.person] += movement.change_in("table")
        if movement.reason == "reset":  # It replaces all earlier news.
            self.untold.pop(whose, None)
        if is_tournament_money(movement) or not (movement.channel or movement.slot):
            self.transfers[whose] += change
        self.history.update(f"{movement.person}{change}".encode())

    def _check_stacks_are_apart(self, save, changes):
        before = self.states.get(ref := save.ref)
        if save.table.state.live_heat or (before and before.live_heat):
            touched = [each for each in changes if _is_about_a_wallet(each)]
            self.expect(not touched, f"a stack at {name_of(ref)} led to {touched}")

    def _save(self, save):
        ref, state = save.ref, save.table.state
        before, version = self.states.get(ref), self._versions[ref]
        # At a solo table the timer does not tell what is drawn. Only a hint may change nothing.
        is_hint = ref.is_private and isinstance(_ACTION.get(), TakeHint)
        steps = (0, 1) if is_hint else (ref.is_private or save.begins_render,)
        is_next = not before or save.table.version - version in steps
        self.expect(is_next, f"a move was overwritten in {name_of(ref)}")
        self.problems += self.referee.judge(ref, before, state, _ACTION.get(), +self.stakes[ref])
        self.problems += self.holes.note(ref, state)
        if state.round:
            players = [spot.player for spot in state.round.spots]
            round_ = ref.server, state.shoe.table, state.round_number
            is_seen = round_ in self.dealt or ref.is_private or self.was_shown(ref, *round_[1:])
            is_seen = is_seen or self._is_clicked_on_own_message(ref, before)
            self.expect(is_seen, f"round {state.round_number} was dealt unseen in {name_of(ref)}")
            self.dealt[round_] = players
            if state.live_heat or (before and before.live_heat):
                self.from_stacks.add(round_)
        if state.live_heat:
            self.treasurer.note_heat(state)
        if not ref.is_private:
            self.seals.note(ref.place, state)
        self.states[ref], self._versions[ref] = state, save.table.version

    def _is_clicked_on_own_message(self, ref, before):
        """True if the deal follows a bet that was clicked on a message of this very sitting."""
        delivery = SERVING.get()
        if not (delivery and delivery.message_id and isinstance(_ACTION.get(), PlaceBet)):
            return False
        is_own = self.sitting_shown_in(ref, delivery.message_id) == before.decision.table
        self.counts["deals in the bet's own commit"] += is_own
        return is_own

    def _end_round(self, ref, record, players):
        state = self.states.get(ref)
        heat = state and state.live_heat
        kind = ref.kind or ("final" if heat else record.rules.pace)
        self.endings[ref.server, record.table, record.number] += 1
        self.shoes[ref.server, record.table, record.shoe][kind] += 1
        of_game = f"rounds of {record.rules.game}"
        self.counts.update([f"{kind} rounds", of_game, f"{of_game}: {kind}"])
        if state and any(map(is_bot, _dealt_in(state))):
            self.counts[f"{of_game}: with bots"] += 1
        self.problems += self.referee.judge_round(ref, record)
        if kind == "final":
            self.treasurer.note_final_round(heat.name, record, _dealt_in(state))
        if kind == "solo" and any(type(each) is Decided and each.absence for each in record.log):
            (person,) = players
            self.untold[ref.server, person].add(record.number)

    def _erase(self, server, person):
        self.untold.pop((server, person), None)
        state = self.states.pop(personal_table(server, SOLO, person), None)
        self.expect(not (state and state.live_round), f"{person} was erased with a solo hand")

    def _set_aside(self, ref, changes):
        state = self._void(ref)
        returned = {each.person: each.amount for each in changes if isinstance(each, Movement)}
        lying = wallet_stakes(state)
        self.expect(returned == lying, f"a table with {lying} was set aside with {returned}")
        self.set_aside.append(asyncio.current_task())
        self.tables_set_aside.add(state.shoe.table)
        self.seals.note(ref.place, None)

    def _void(self, ref):
        state = self.states.pop(ref)
        if round_ := state.live_round:
            self.voided[ref.server, state.shoe.table, state.round_number] = round_.log
        return state


def _is_about_a_wallet(change):
    """The overview counts every round and player, whatever they play with."""
    if isinstance(change, Count | Rank):
        return change.key.declaration not in (
            stored.ACTIVITY,
            stored.COUNTING,
            stored.ACTIVE_PLAYERS,
        )
    return isinstance(change, Movement)


def _dealt_in(state):
    """Those of the round in play or, if it ends as it is dealt, of the next."""
    if state.live_round:
        return [spot.player for spot in state.live_round.spots]
    action, heat = _ACTION.get(), state.live_heat
    no_shows = set(heat.awaited if heat else ()) - {getattr(action, "player", None)}
    return [seat.player for seat in state.seats if seat.player not in no_shows]
