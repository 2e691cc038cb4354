"""Turns an action at a locked table into changes for the store. Nothing here does I/O."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.game.actions import (
    Action,
    BreakSilence,
    ChangeRules,
    Close,
    Deal,
    Join,
    PlaceBet,
    Play,
    TakeHint,
    Tick,
)
from core.game.events import Event, RoundEnded, ShoeRetired
from core.game.refusals import ShortOfChips
from core.game.rules import Rules
from core.game.seats import is_bot
from core.game.shuffle import CardSource, fingerprint
from core.game.state import TableState
from core.game.table import Table
from core.house.coaching.grading import GradeRound
from core.house.model import refusals
from core.house.model.history import round_id
from core.house.model.person import Profile
from core.house.model.place import TableRef
from core.house.model.stored_table import StoredTable
from core.house.scheduling.outages import Outages
from core.house.store import stored
from core.house.store.activity import note_players
from core.house.store.changes import Append, Change, Put, SaveTable, SetTimer
from core.house.store.protocol import LockedTable
from core.house.store.request import Request
from core.house.store.stored import CLOSED_TABLE_SECONDS
from core.house.tables.admission import check_may_bet, unless_barred_since, unless_removing
from core.house.tables.audiences import Audience
from core.house.tables.bots import SolutionFor, bot_to_move, let_bots_act
from core.house.tables.kinds import Kind
from core.house.tables.snapshot import Played, is_posted, rules_stamp, snapshot_of


@dataclass
class Planner:
    cards: CardSource
    solution_for: SolutionFor
    outages: Outages

    def plan(
        self, locked: LockedTable, kind: Kind, action: Action | None, now: float
    ) -> tuple[Played, list[Change]]:
        """Apply the action to the loaded state, or raise a `Refusal`.

        With no action, the table is only brought up to date. There are no changes if nothing has
        happened.
        """
        request, before, config = locked.request, locked.table, locked.config
        ref, rules = request.ref, kind.rules_for(locked)
        purse, audience = kind.purse, kind.audience
        state = before.state or TableState.new(
            secrets.token_hex(5), rules or config.rules, self.cards
        )
        if rules and not state.live_round and _has_seen_other_rules(request, state, action, rules):
            raise refusals.RulesChanged
        table = Table(state, self.cards, auto_deal=False)
        was_closed, sitting, events = state.is_closed, state.sitting, list[Event]()
        bettors = [seat.player for seat in state.seats if seat.bet]

        def apply(step: Action) -> None:
            funds = 0 if isinstance(step, Deal) else purse.funds(events, state, locked)
            try:
                events.extend(table.apply(step, now, funds))
            except ShortOfChips as short:
                raise purse.shortage(short.needed, short.funds) from None
            events.extend(let_bots_act(table, now, self.solution_for))

        def result(table: StoredTable, render_id: str = "", *, has_dealt: bool = False) -> Played:
            snapshot = snapshot_of(ref, state, table, kind, config, now)
            person, has_news = locked.person, locked.has_news
            return Played(snapshot, events, config, person, has_news, render_id, has_dealt)

        catching_up = list(self._catching_up(locked, audience, state, action, rules, now))
        for step in catching_up:
            apply(step)
        if isinstance(action, Tick):
            action = Tick(max(action.playable_since, self._playable_since(locked, audience, state)))
        is_retitled = action is None and before.titles_after(state, locked.person) != before.titles
        if not (catching_up or is_retitled) and _is_idle(action, kind, state, now):
            return result(before), []
        is_quiet = not catching_up and isinstance(action, TakeHint | BreakSilence)
        seen = _clock_and_seats(state) if is_quiet else None
        if action and (effect := audience.in_effect(action, state, now)):
            _admit(effect, state, locked, kind, now)
            apply(_with_phrase(effect, locked.person.profile))
        elif action is None and state.is_deal_due(now):  # New rules may have ended the betting.
            apply(Tick())
        if deals := state.is_deal_due(now) and (
            not audience.has_live_message or _is_bet_on_message(locked, state, action)
        ):
            apply(Deal(state.decision))

        version = before.version + (not is_quiet or _clock_and_seats(state) != seen)
        language = before.language if state.sitting is sitting else request.language
        titles = before.titles_after(state, locked.person)
        after = before._replace(state=state, version=version, language=language, titles=titles)
        render_id = locked.lock if version > before.version and audience.has_live_message else ""
        sets_timer = render_id or not audience.has_live_message
        paid = _people_paid(events) if purse.is_personal_money else []
        keep_seconds = _keep_seconds(state, ref)
        changes = [
            *(unless_removing(ref.server, bettors) if deals or isinstance(action, Deal) else ()),
            *([unless_barred_since(locked.person)] if isinstance(action, Join) else []),
            *purse.changes(events, state, locked, now),
            *self._records(events, locked, kind, now),
            *([SetTimer(ref.timer, audience.wake_at(state, now))] if sets_timer else []),
            SaveTable(ref, locked.lock, after, was_closed, keep_seconds, bool(render_id), paid),
        ]
        return result(after, render_id, has_dealt=deals), changes

    def _catching_up(
        self,
        locked: LockedTable,
        audience: Audience,
        state: TableState,
        action: Action | None,
        rules: Rules | None,
        now: float,
    ) -> Iterator[Action]:
        """Yield the actions for what has happened away from the table since its last action."""
        round_, since = state.live_round, audience.countdown_since(state)
        has_bot_waited = isinstance(action, Tick | None) and round_ and bot_to_move(round_)
        if round_ and has_bot_waited and self.solution_for(round_.rules):
            yield Tick(playable_since=now)
        elif since is not None and since < locked.resumed_at:
            yield Tick(self._playable_since(locked, audience, state))
        if rules and state.rules != rules:
            yield ChangeRules(rules)

    def _playable_since(self, locked: LockedTable, audience: Audience, state: TableState) -> float:
        """Return the end of the last outage or backup's pause that counts for the countdown."""
        ref, since, deadline = locked.request.ref, audience.countdown_since(state), state.deadline
        if since is None or deadline is None:
            return 0
        deadline += max(0, locked.resumed_at - since)
        in_tournament = bool(state.live_heat)
        outage_end = self.outages.playable_since(ref.timer, deadline, in_tournament=in_tournament)
        return max(locked.resumed_at, outage_end)

    def _records(
        self, events: Sequence[Event], locked: LockedTable, kind: Kind, now: float
    ) -> Iterator[Change]:
        """Yield the changes that store finished rounds, their grades and retired shoes."""
        ref = locked.request.ref
        for event in events:
            if isinstance(event, RoundEnded):
                record = event.record
                yield Put(stored.ROUND.of(round_id(record.table, record.number)), record)
                yield from note_players(event.players, now)
                if kind.purse.is_personal_money:
                    grading = GradeRound.of(event, ref, locked.config.season)
                    yield from grading.now_or_later(self.solution_for(record.rules), now)
            elif isinstance(event, ShoeRetired):
                name = fingerprint(event.shoe.commitment)
                yield Put(stored.SHOE.of(name), event.shoe)
                yield Append(stored.RECENT_SHOES.of(ref), name)


def _has_seen_other_rules(
    request: Request, state: TableState, action: Action | None, rules: Rules
) -> bool:
    """True for a bet whose table was last shown with other rules than those that now apply."""
    if request.shown_rules is not None:
        return request.shown_rules != rules_stamp(rules)
    is_typed_in_channel = isinstance(action, PlaceBet) and not request.ref.is_private
    return is_typed_in_channel and not state.is_closed and state.rules != rules


def _is_idle(action: Action | None, kind: Kind, state: TableState, now: float) -> bool:
    """True for an action of the house's that finds nothing to do."""
    match action:
        case Tick(playable_since=playable_since):
            due_at, since = kind.audience.due_at(state), state.waiting_since
            restarts = since is not None and since < playable_since
            return not restarts and (due_at is None or due_at > now)
        case Deal(decision=decision):
            return decision != state.decision or not state.is_deal_due(now)
    return action is None


def _admit(action: Action, state: TableState, locked: LockedTable, kind: Kind, now: float) -> None:
    if isinstance(action, Join | PlaceBet):
        kind.check_offered(locked.config)
    elif isinstance(action, Close) and state.is_closed:
        raise refusals.NoTable
    elif isinstance(action, Play):
        # A ban or a break holds at once, even before its job has taken the person's seat.
        check_may_bet(locked.person.profile, now)
    kind.purse.admit(action, state, locked, now)


def _with_phrase(action: Action, profile: Profile) -> Action:
    if isinstance(action, PlaceBet) and profile.phrase_hash:
        return replace(action, contribution=f"{action.contribution}+{profile.phrase_hash}")
    return action


def _is_bet_on_message(locked: LockedTable, state: TableState, action: Action | None) -> bool:
    """True for a bet that was clicked on the table's own message.

    The answer to that click shows the table, so the deal need not wait for a render.
    """
    request, posted = locked.request, locked.table.posted
    is_own = request.clicked_message == posted.message_id and is_posted(posted, state.sitting)
    return is_own and isinstance(action, PlaceBet)


def _clock_and_seats(state: TableState) -> object:
    """Return the parts of a table's message that `TakeHint` or `BreakSilence` may change."""
    seats = [(seat.player, seat.sat_out) for seat in state.seats]
    return state.deadline, seats, len(state.waiting_list)


def _people_paid(events: Sequence[Event]) -> list[str]:
    rounds = (event for event in events if isinstance(event, RoundEnded))
    return [player for ended in rounds for player in ended.players if not is_bot(player)]


def _keep_seconds(state: TableState, ref: TableRef) -> float | None:
    awaits_prizes = state.reserved_for and not ref.is_private
    return CLOSED_TABLE_SECONDS if state.is_closed and not awaits_prizes else None
