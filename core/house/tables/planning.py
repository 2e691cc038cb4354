"""What an action does to a loaded table, as changes for the store. Nothing here waits."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from core.game.actions import (
    Action,
    BreakSilence,
    ChangeRules,
    PlaceBet,
    RestartClock,
    TakeHint,
    Tick,
)
from core.game.events import Event, RoundEnded, ShoeRetired
from core.game.refusals import ShortOfChips
from core.game.rules import Rules
from core.game.shuffle import CardSource
from core.game.state import TableState
from core.game.table import Table
from core.house.refusals import RulesChanged
from core.house.store.changes import Change, Lock, SaveShoe, SaveTable
from core.house.store.protocol import REDRAW_SECONDS, Loaded
from core.house.store.transactions import Request
from core.house.tables.bots import SolutionFor, bot_to_move, let_bots_act
from core.house.tables.policy import Occasion, Policy
from core.house.tables.snapshot import Played, Snapshot, rules_stamp, snapshot_of


class Plan(NamedTuple):
    played: Played
    changes: Sequence[Change] = ()
    then: Sequence[Callable[[], None]] = ()
    """Called once the changes are committed."""


@dataclass(slots=True)
class Planner:
    """Serves one action."""

    lock: Lock
    loaded: Loaded
    policy: Policy
    occasion: Occasion
    rules: Rules | None
    cards: CardSource
    solution_for: SolutionFor
    request: Request

    def plan(self, action: Action) -> Plan:
        lock, stored, policy, occasion = self.lock, self.loaded.table, self.policy, self.occasion
        ref, _, config, person, now = occasion
        state = stored.state or TableState.new(
            secrets.token_hex(5), self.rules or config.rules, self.cards
        )
        self._check_shown_rules(state)
        table = Table(state, self.cards, shown_round=self.request.round_to_deal(state))
        was_closed, sitting, due_at = state.is_closed, state.sitting, policy.due_at(state)
        events: list[Event] = []

        def apply(step: Action) -> None:
            try:
                events.extend(table.apply(step, now, policy.funds(events, state, occasion)))
            except ShortOfChips as short:
                raise policy.shortage(short.needed, short.funds) from None
            events.extend(let_bots_act(table, now, self.solution_for))

        for step in (meanwhile := list(self._meanwhile(state, action))):
            apply(step)
        if isinstance(action, Tick) and not meanwhile and (due_at is None or due_at > now):
            return Plan(Played(snapshot_of(ref, state, stored, policy, config), []))
        is_quiet = not meanwhile and isinstance(action, TakeHint | BreakSilence)
        seen = _clock_and_seats(state) if is_quiet else None
        if isinstance(action, PlaceBet) and (phrase_hash := person.profile.phrase_hash):
            action = replace(action, contribution=f"{action.contribution}+{phrase_hash}")
        if (effect := policy.in_effect(action, state, occasion)) is not None:
            policy.admit(effect, state, occasion)
            apply(effect)

        is_visible = not is_quiet or _clock_and_seats(state) != seen
        stored = stored._replace(version=stored.version + is_visible)
        if state.sitting is not sitting:
            stored = stored._replace(language=self.request.language)
        after = snapshot_of(ref, state, stored, policy, config)
        awaits_draw = is_visible and not ref.is_private
        wake_at = _wake_at(after, now) if is_visible or ref.is_private else None
        ended = [event for event in events if isinstance(event, RoundEnded)]
        sequels = [policy.after_round(each, state, occasion) for each in ended]
        changes = [
            *policy.payments(events, state.round_number, occasion),
            *(change for sequel in sequels for change in sequel.changes),
            *(SaveShoe(ref, event.shoe) for event in events if isinstance(event, ShoeRetired)),
            SaveTable(
                lock, state, after.version, was_closed, wake_at, awaits_draw, stored.language
            ),
        ]
        played = Played(after, events, lock.token if awaits_draw else "", self.loaded.has_news)
        return Plan(played, changes, [step for sequel in sequels for step in sequel.then])

    def _check_shown_rules(self, state: TableState) -> None:
        shown = self.request.shown_rules
        is_checked = shown is not None and not state.live_round
        if is_checked and self.rules and shown != rules_stamp(self.rules):
            raise RulesChanged

    def _meanwhile(self, state: TableState, action: Action) -> Iterator[Action]:
        """What has happened away from the table since its last action."""
        round_, since = state.live_round, state.waiting_since
        has_bot_waited = isinstance(action, Tick) and round_ and bot_to_move(round_)
        if round_ and has_bot_waited and self.solution_for(round_.rules):
            yield RestartClock(self.occasion.now)
        elif since is not None and since < self.loaded.resumed_at:
            yield RestartClock(self.loaded.resumed_at)
        if self.rules and state.rules != self.rules:
            yield ChangeRules(self.rules)


def _clock_and_seats(state: TableState) -> object:
    """All of a table's message that a quiet action may change."""
    seats = [(seat.player, seat.sat_out) for seat in state.seats]
    return state.deadline, seats, len(state.waiting_list)


def _wake_at(table: Snapshot, now: float) -> float | None:
    """A deal that is due follows its draw, and needs the timer only if that fails."""
    if table.ref.is_private:
        return table.due_at
    if table.due_at is None or table.is_deal_due(now):
        return now + REDRAW_SECONDS
    return min(table.due_at, now + REDRAW_SECONDS)
