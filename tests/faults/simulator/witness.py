"""Follows every commit that Redis applies, in order, and keeps its own books."""

import asyncio
from collections import Counter, defaultdict
from contextvars import ContextVar
from dataclasses import replace
from hashlib import sha256

from adapters.redis.layout.codec import STATE
from core.game.actions import Play
from core.game.seats import is_bot
from core.house.chips.ledger import Movement
from core.house.store.changes import SaveRound, SaveTable, SetTableAside

_COMMIT = ContextVar("commit")
_ACTION = ContextVar("action", default=None)


class Witness:
    def __init__(self):
        self.problems = []
        self.requests = set()
        self.states = {}  # by place
        self.dealt = {}  # by server, table and number: who was dealt in
        self.endings = Counter()  # by the same
        self.acknowledged = defaultdict(Counter)  # by the same: (player, move)
        self.set_aside = []  # the tasks that did it
        self.voided = {}  # by the same: the log of a round whose table was set aside
        self.wallets = Counter()  # by server and person, as are the next
        self.transfers = Counter()
        """What came and went away from the tables."""
        self.history = sha256()
        self.was_shown = lambda place, round_number: True
        self._versions = Counter()  # by place

    def watch(self, house):
        """Learn what each of a house's commits is for. Nothing that it does is changed."""
        commit, act = house.store.commit, house.tables.act

        async def watched_commit(server, request, now, changes):
            _COMMIT.set((server, request, [self._own_copy(change) for change in changes]))
            return await commit(server, request, now, changes)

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
        for change in changes:
            match change:
                case Movement():
                    self._move(server, change)
                case SaveTable():
                    self._save(change)
                case SaveRound(record=record):
                    self.endings[server, record.table, record.number] += 1
                case SetTableAside(lock=lock):
                    self._set_aside(lock.ref.place, changes)

    def expect(self, is_true, problem):
        if not is_true:
            self.problems.append(problem)

    def _own_copy(self, change):
        """The store hands a saved state to the next move, which changes it in place."""
        if not isinstance(change, SaveTable):
            return change
        parsed = STATE.validate_json(STATE.dump_json(change.state))
        self.expect(parsed == change.state, "a state is not the same once stored")
        return replace(change, state=parsed)

    def _move(self, server, movement):
        whose, change = (server, movement.person), movement.change_in("wallet")
        self.wallets[whose] += change
        self.expect(self.wallets[whose] >= 0, f"{movement.person} was overdrawn")
        if not movement.channel:
            self.transfers[whose] += change
        self.history.update(f"{movement.person}{change}".encode())

    def _save(self, save):
        place, state, action = save.lock.ref.place, save.state, _ACTION.get()
        before, version = self.states.get(place), self._versions[place]
        is_next = not before or save.version == version + (save.wake_at is not None)
        self.expect(is_next, f"a move was overwritten in {place.channel}")
        if isinstance(action, Play):
            waiting = before.live_round.waiting_for() if before and before.live_round else []
            is_turn = any(spot.player == action.player for spot in waiting)
            is_due = is_turn and action.decision in (None, before.decision)
            self.expect(is_due, f"{action.player} acted out of turn in {place.channel}")
        if state.round:
            players = [spot.player for spot in state.round.spots]
            round_ = place.server, state.shoe.table, state.round_number
            is_seen = round_ in self.dealt or self.was_shown(place, state.round_number)
            self.expect(is_seen, f"round {state.round_number} was dealt unseen in {place.channel}")
            self.dealt[round_] = players
        self.states[place], self._versions[place] = state, save.version

    def _set_aside(self, place, changes):
        state = self.states.pop(place)
        returned = {each.person: each.amount for each in changes if isinstance(each, Movement)}
        lying = {player: chips for player, chips in state.stakes().items() if not is_bot(player)}
        self.expect(returned == lying, f"a table with {lying} was set aside with {returned}")
        self.set_aside.append(asyncio.current_task())
        if round_ := state.live_round:
            self.voided[place.server, state.shoe.table, state.round_number] = round_.log
