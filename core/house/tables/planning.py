"""What an action does to a loaded table, as changes for the store. Nothing here waits."""

import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from core.game.actions import Action, ChangeRules, PlaceBet, RestartClock, TakeHint, Tick
from core.game.events import Event, RoundEnded, ShoeRetired
from core.game.hand import Hand
from core.game.rules import Rules
from core.game.seats import is_bot
from core.game.shuffle import CardSource
from core.game.state import TableState
from core.game.table import Table
from core.game.view import TableView, view_of
from core.house.chips.ledger import movements_for
from core.house.people import tallies
from core.house.people.boards import rank_round
from core.house.place import Place
from core.house.store.changes import Change, Lock, SaveRound, SaveShoe, SaveTable
from core.house.store.protocol import REDRAW_SECONDS, Loaded, Posted, StoredTable
from core.house.tables.admission import admit, count_round
from core.house.tables.bots import SolutionFor, bot_to_move, let_bots_act
from core.house.tables.results import past_round


class Snapshot(NamedTuple):
    """All that it takes to draw a table."""

    place: Place
    view: TableView
    version: int
    due_at: float | None
    posted: Posted
    balances: Mapping[str, int]
    waiting_since: float | None = None

    @property
    def has_message(self) -> bool:
        """Whether the round on show has been posted."""
        return bool(self.posted.message_id) and self.posted.round == self.view.round_number

    def is_shown_in(self, message_id: str | None) -> bool:
        return self.has_message and self.posted.message_id == message_id

    def is_deal_due(self, now: float) -> bool:
        """The bets are in, and the round waits only to be shown."""
        deadline = self.view.deadline
        return self.view.round is None and deadline is not None and deadline <= now

    @property
    def waiting_for(self) -> list[str]:
        spots = self.view.round.spots if self.view.round else ()
        return [spot.player for spot in spots if spot.moves]

    @property
    def people_to_ping(self) -> list[str]:
        return [each for each in self.waiting_for if not is_bot(each)] if self.view.nudged else []


class Played(NamedTuple):
    table: Snapshot
    events: list[Event]
    left_behind: Snapshot | None
    """The finished round as it stood, if this action started the next."""
    draw: str = ""
    """The draw that its commit noted as under way; empty if there was nothing to commit."""


@dataclass(slots=True)
class Planner:
    """Serves one action."""

    lock: Lock
    loaded: Loaded
    rules: Rules
    now: float
    cards: CardSource
    solution_for: SolutionFor
    shown_round: int | None

    def plan(self, action: Action) -> tuple[Played, list[Change]]:
        lock, now, (stored, config, person, _) = self.lock, self.now, self.loaded
        place = lock.place
        state = stored.state or TableState.new(secrets.token_hex(5), self.rules, self.cards)
        table = Table(state, self.cards, shown_round=self.shown_round)
        was_closed, due_at = state.is_closed, state.due_at
        events: list[Event] = []

        def apply(step: Action) -> None:
            events.extend(table.apply(step, now, self._funds(events)))
            events.extend(let_bots_act(table, now, self.solution_for))

        for step in (news := list(self._news(state, action))):
            apply(step)
        if isinstance(action, Tick) and not news and (due_at is None or due_at > now):
            return Played(snapshot_of(place, state, stored), [], None), []
        admit(action, state, config, place, person, now)
        is_over = state.round and not state.live_round
        before = snapshot_of(place, state, stored) if is_over else None
        if isinstance(action, PlaceBet) and (phrase_hash := person.profile.phrase_hash):
            action = replace(action, contribution=f"{action.contribution}+{phrase_hash}")
        apply(action)

        is_visible = bool(news) or not isinstance(action, TakeHint)
        after = snapshot_of(place, state, stored._replace(version=stored.version + is_visible))
        wake_at = _wake_at(after, now) if is_visible else None
        changes = [
            *count_round(events, config, person, now),
            *(change for event in events for change in _changes_for(event, place, state, now)),
            SaveTable(lock, state, after.version, was_closed, wake_at),
        ]
        moved_on = before and before.view.round_number != state.round_number
        left_behind = before if moved_on else None
        return Played(after, events, left_behind, lock.token), changes

    def _news(self, state: TableState, action: Action) -> Iterator[Action]:
        """What has happened away from the table since its last action."""
        round_, since = state.live_round, state.waiting_since
        has_bot_waited = isinstance(action, Tick) and round_ and bot_to_move(round_)
        if round_ and has_bot_waited and self.solution_for(round_.rules):
            yield RestartClock(self.now)
        elif since is not None and since < self.loaded.resumed_at:
            yield RestartClock(self.loaded.resumed_at)
        if state.rules != self.rules:
            yield ChangeRules(self.rules)

    def _funds(self, events: list[Event]) -> int:
        """The person's free chips, with any bet that a change of rules has just sent back."""
        person = self.loaded.person
        movements = (movement for event in events for movement in movements_for(event, "", 0))
        returned = sum(m.change_in("wallet") for m in movements if m.person == person.id)
        return person.funds(self.loaded.config.settings) + returned


def snapshot_of(place: Place, state: TableState, stored: StoredTable) -> Snapshot:
    view, (_, version, posted, balances) = view_of(state), stored
    return Snapshot(place, view, version, state.due_at, posted, balances, state.waiting_since)


def people_stakes(state: TableState) -> dict[str, int]:
    """What the books should have at this table. Bots play with the house's chips."""
    return {player: chips for player, chips in state.stakes().items() if not is_bot(player)}


def _wake_at(table: Snapshot, now: float) -> float:
    """A deal that is due follows its draw, and needs the timer only if that fails."""
    if table.due_at is None or table.is_deal_due(now):
        return now + REDRAW_SECONDS
    return min(table.due_at, now + REDRAW_SECONDS)


def _changes_for(event: Event, place: Place, state: TableState, now: float) -> list[Change]:
    if isinstance(event, RoundEnded):
        return list(_results(event, place, now))
    if isinstance(event, ShoeRetired):
        return [SaveShoe(place, event.shoe)]
    return list(movements_for(event, place.channel, state.round_number))


def _results(ended: RoundEnded, place: Place, now: float) -> Iterator[Change]:
    record, players = ended.record, {}
    for seat, player in enumerate(ended.players, start=1):
        if not is_bot(player):
            past = players[player] = past_round(record, seat, place.channel, now)
            is_blackjack = Hand(record.first_cards(seat)).is_blackjack
            yield tallies.count_round(player, record.settled(seat), is_blackjack=is_blackjack)
            yield from rank_round(player, past.net, now)
    yield SaveRound(place, record, players)
