"""The table: a state machine that takes an action and the time, and returns events.

`Seating` manages seats and bets, and the `Dealer` runs each round. This module joins the two with
the shoe and the clock. Every check comes before the first change, so a refusal changes nothing.
"""

from core.game import actions, refusals, waiting_list
from core.game.actions import Action, Decision
from core.game.dealer import Dealer
from core.game.events import Event, HintTaken, RoundEnded, ShoeRetired
from core.game.games import game_of
from core.game.heat_seating import HeatSeating, start_heat
from core.game.log import Decided
from core.game.moves import Situation
from core.game.records import RoundRecord, format_for
from core.game.round import Round, Spot
from core.game.rules import Rules
from core.game.seating import Seating
from core.game.seats import is_bot
from core.game.shoe import ShoeView
from core.game.shuffle import CardSource
from core.game.state import IDLE_SECONDS, TableState, earliest

DOUBLE_CLICK_SECONDS = 0.7
_ARRIVALS = actions.Join, actions.PlaceBet, actions.Reserve
"""The actions that can bring company to a player who is alone."""


class Table:
    """Applies actions to a `TableState`, which it changes in place."""

    def __init__(self, state: TableState, cards: CardSource, *, auto_deal: bool = True) -> None:
        """With `auto_deal`, deal as soon as betting ends. Without it, wait for a `Deal` action."""
        self.state = state
        self._cards = cards
        self._auto_deal = auto_deal
        self._events: list[Event] = []
        self._now = 0.0
        self._seating = Seating(state, self._now, self._events)
        self._rules_changed_at: float | None = None

    def apply(self, action: Action, now: float, funds: int = 0) -> list[Event]:  # noqa: C901
        """Apply the action and return its events, or raise a `Refusal`.

        `funds` are the free chips of the player who acts.
        """
        self._events, self._now = [], now
        state, heat = self.state, self.state.live_heat
        in_heat = HeatSeating(state, now, self._events, heat) if heat else None
        self._seating = in_heat or Seating(state, now, self._events)
        is_lone_turn = type(action) in _ARRIVALS and state.live_round and not state.has_company
        match action:
            case actions.Play():
                self._play(action, funds)
            case actions.PlaceBet():
                self._seating.place_bet(action, funds)
                if not is_bot(action.player):
                    self._close_betting_if_due()
            case actions.Join():
                waiting_list.join_or_wait(self._seating, action.player)
            case actions.BreakSilence():
                self._seating.break_silence(action.player)
            case actions.WithdrawBet():
                self._seating.withdraw_bet(action.player)
            case actions.TakeHint():
                self._take_hint(action, funds)
            case actions.Leave():
                self._leave(action.player, action.decision)
            case actions.ClearResult():
                self._clear_result(action.player)
            case actions.Tick():
                self._tick(action.playable_since)
            case actions.Deal():
                if action.decision == state.decision and state.is_deal_due(now):
                    self._deal()
            case actions.ChangeRules():
                self._change_rules(action.rules)
            case actions.Reserve():
                self._reserve(action.name)
            case actions.StartHeat():
                start_heat(state, action, now)
            case actions.CheckIn():
                self._check_in(action.player)
            case actions.Close():
                self._check_may_close(action)
                self._close()
        if in_heat and not state.is_closed and in_heat.is_over:
            in_heat.heat.is_decided = True
            self._close()
        if state.waiting_list:
            waiting_list.call_waiters(self._seating)
        if is_lone_turn and state.has_company:
            state.company_since = now
        return self._events

    def situation(self, player: str, funds: int) -> Situation | None:
        """Return the decision that the table is waiting for from this player, if any."""
        if round_ := self.state.round:
            for spot in round_.waiting_for():
                if spot.player == player:
                    return round_.situation(spot, funds)
        return None

    def shoe_view(self) -> ShoeView:
        return self.state.shoe.view()

    def _dealer(self, round_: Round) -> Dealer:
        game, shoe = game_of(round_.rules), self.state.shoe
        return Dealer(round_, game, shoe, self._cards, self._events)

    def _live_round(self, decision: Decision | None) -> Round:
        if (round_ := self.state.live_round) is None:
            raise refusals.StaleDecision if decision else refusals.NoHand
        return round_

    def _play(self, action: actions.Play, funds: int) -> None:
        if action.pressed_at is not None:
            self._check_single_press(action.player, action.pressed_at)
        round_ = self._live_round(action.decision)
        spot, step = round_.spot_to_decide(action.player), round_.step
        if action.decision and action.decision != self.state.decision:
            raise refusals.StaleDecision
        self._dealer(round_).play(spot, action.move, funds, action.insurance)
        spot.moved_at = self.state.active_at = self._now
        if action.pressed_at is not None and round_.rules.pace == "together":
            spot.presses += (action.pressed_at,)
        self._sync_with_round(round_, step)

    def _check_single_press(self, player: str, pressed_at: float) -> None:
        """Raise `DoubleClick` if this press is too close in time to another of the player's.

        When all play at once, a button stays valid across decisions, so only the time can tell a
        double click from a second move.
        """
        round_ = self.state.round
        if not (round_ and (spot := round_.spot_of(player))):
            return
        # Not only the last, since presses may arrive in any order.
        if any(round(abs(pressed_at - each), 3) < DOUBLE_CLICK_SECONDS for each in spot.presses):
            moves = [e.move for e in round_.log if type(e) is Decided and e.seat == spot.seat]
            raise refusals.DoubleClick(moves[-1])

    def _take_hint(self, action: actions.TakeHint, funds: int) -> None:
        round_ = self._live_round(action.decision)
        spot = round_.spot_to_advise(action.player)
        if action.decision and not self._is_since_the_deal(action.decision):
            raise refusals.StaleDecision
        spot.hinted, self.state.active_at = True, self._now
        self._events.append(HintTaken(round_.situation(spot, funds)))

    def _is_since_the_deal(self, decision: Decision) -> bool:
        now = self.state.decision
        return (decision.table, decision.round) == (now.table, now.round) and decision.step > 0

    def _leave(self, player: str, decision: Decision | None) -> None:
        state = self.state
        if decision and decision.table != state.decision.table:
            raise refusals.StaleDecision
        if waiting_list.stop_waiting(state, player):
            return
        if (seat := state.seat_of(player)) is None:
            raise refusals.NotSeated
        round_ = state.live_round
        spot = round_.spot_of(player) if round_ else None
        # A button from before the deal must not stand a hand that its player has not seen.
        if spot and decision and not self._is_since_the_deal(decision):
            raise refusals.StaleDecision
        self._seating.unseat(seat)
        if round_ and spot:
            self._excuse(round_, spot)
        else:
            self._close_betting_if_due()

    def _clear_result(self, player: str) -> None:
        state = self.state
        result = None if state.live_round else state.round or state.last_round
        if result and result.spot_of(player):
            if state.round:
                state.open_next_round()
            state.last_round = None
        elif player not in state.strikes_away and not state.sitting.names(player):
            raise refusals.NoHand
        state.strikes_away.pop(player, None)
        state.sitting.forget(player)

    def _tick(self, playable_since: float) -> None:
        state, now = self.state, self._now
        if state.deadline is not None and state.deadline < playable_since:
            self._clear_nudges()  # The whole turn is given again, and so is its warning.
        self._restart_countdown(playable_since)
        due_at, deadline = earliest(state.nudge_at, state.timeout_at), state.deadline
        if due_at is None or due_at > now:
            return
        if deadline is None:
            self._seating.free_idle_seats()
            is_wanted = state.people or state.waiting_list
            if not is_wanted and state.active_at + IDLE_SECONDS <= now:
                self._close()
        elif round_ := state.live_round:
            self._nudge_or_time_out(round_)
        else:
            self._close_betting_if_due()

    def _nudge_or_time_out(self, round_: Round) -> None:
        """Nudge players who have used half their time, and time out those who have used it all."""
        state, waiting, step = self.state, round_.waiting_for(), round_.step
        for spot in waiting:
            spot.nudged |= state.half_time_of(spot, round_) <= self._now
            if spot.nudged and state.live_heat:
                state.live_heat.first_nudged.setdefault(spot.player, (state.round_number, step))
        state.nudged = True
        if overdue := [spot for spot in waiting if state.deadline_of(spot, round_) <= self._now]:
            self._dealer(round_).time_out(overdue)
            self._sync_with_round(round_, step)

    def _change_rules(self, rules: Rules) -> None:
        state = self.state
        former = None if state.is_closed else state.former_rules or state.rules
        state.rules, state.former_rules = rules, None if former == rules else former
        self._rules_changed_at = self._now
        self._seating.return_unfit_bets()
        if not state.live_round:
            self._restart_countdown(self._now)  # Those who have bet get time to take it back.
            self._ready_for_next_round()

    def _reserve(self, name: str) -> None:
        self.state.reserved_for = name
        if name:
            waiting_list.dismiss_all(self._seating)
        elif not self.state.live_round:
            self._restart_countdown(self._now)

    def _check_in(self, player: str) -> None:
        heat = self.state.live_heat
        if not (heat and player in heat.awaited):
            raise refusals.StaleDecision
        heat.check_in(player)

    def _check_may_close(self, close: actions.Close) -> None:
        heat, dealt_at = self.state.live_heat, self.state.dealt_at
        if close.heat not in (None, heat.name if heat else ""):
            raise refusals.StaleDecision
        if close.dealt_before is not None and (dealt_at is None or dealt_at >= close.dealt_before):
            raise refusals.StaleDecision

    def _close(self) -> None:
        state = self.state
        waiting_list.dismiss_all(self._seating)
        for seat in list(state.seats):
            self._seating.unseat(seat)
        while round_ := state.live_round:
            self._excuse(round_, round_.waiting_for()[0])
        self._retire_shoe()
        state.strikes_away.clear()
        state.is_closed = True
        state.closings += 1

    def _close_betting_if_due(self) -> None:
        """If betting is over, open the next round in place of the last, and deal if `auto_deal`."""
        if self.state.is_deal_due(self._now):
            self._open_due_round()
            if self._auto_deal:
                self._deal()

    def _open_due_round(self) -> None:
        state = self.state
        if state.round:
            state.open_next_round()
        state.is_change_new |= self._rules_changed_at == self._now

    def _deal(self) -> None:
        state = self.state
        self._open_due_round()
        if not self._seating.close_betting():
            return
        contribution = " ".join([seat.contribution for seat in state.seats if seat.contribution])
        spots = self._seating.deal_in()
        if state.shoe.is_spent(state.rules) or state.shoe.is_short_for(len(spots)):
            self._retire_shoe()
        round_ = Round(state.rules, state.shoe.commitment, spots, dealt_at=self._now)
        state.round, state.last_round = round_, None
        if not state.shoe.order:
            round_.contribution = contribution
            state.shoe.shuffle(self._cards, contribution, state.round_number)
        if state.is_change_new:
            round_.former_rules = state.former_rules
        state.former_rules, state.is_change_new = None, False
        self._dealer(round_).deal()
        self._sync_with_round(round_, 0)

    def _excuse(self, round_: Round, spot: Spot) -> None:
        step = round_.step
        self._dealer(round_).excuse(spot)
        self._sync_with_round(round_, step)

    def _sync_with_round(self, round_: Round, former_step: int) -> None:
        """After the dealer has acted, end the round or, on a new step, restart the countdown."""
        if round_.phase == "over":
            self._end_round(round_)
        elif round_.step != former_step:
            self._clear_nudges()
            self.state.waiting_since = self._now
        elif self.state.nudged:
            self.state.nudged = any(spot.nudged for spot in round_.spots)

    def _clear_nudges(self) -> None:
        state = self.state
        if state.nudged and state.round:
            for spot in state.round.spots:
                spot.nudged = False
        state.nudged = False

    def _restart_countdown(self, at: float) -> None:
        state = self.state
        if (since := state.waiting_since) is not None and since < at:
            state.waiting_since = min(at, self._now)
            self._seating.excuse_silence(since, state.waiting_since)

    def _end_round(self, round_: Round) -> None:
        state, shoe, rules = self.state, self.state.shoe, round_.rules
        record = RoundRecord(
            shoe.table, state.round_number, round_.shoe, rules, round_.log, format_for(rules)
        )
        players = [spot.player for spot in round_.spots]
        self._events.append(RoundEnded(record, players, shoe.view()))
        shoe.end_round(round_.shown())
        state.sitting.count(record, players)
        self._seating.end_round(round_)
        self._ready_for_next_round()

    def _ready_for_next_round(self) -> None:
        self._seating.free_surplus_seats()
        if self.state.shoe.is_spent(self.state.rules):
            self._retire_shoe()

    def _retire_shoe(self) -> None:
        shoe, rules = self.state.shoe, self.state.rules
        if shoe.order:
            self._events.append(ShoeRetired(shoe.revealed()))
            self.state.shoe = shoe.successor(rules, self._cards)
        else:
            # Keeping the seed means that a rule change cannot give the house a different shuffle.
            shoe.refit(rules)
