"""The table: a state machine that takes an action and the time, and gives events.

`Seating` looks after seats and bets, and the `Dealer` runs each round. This joins the two with the
shoe and the clock. Every check comes before the first change, so a refusal changes nothing.
"""

from core.game import actions, refusals
from core.game.actions import Action, Decision
from core.game.choices import Situation
from core.game.dealer import Dealer
from core.game.events import Event, HintTaken, RoundEnded, ShoeRetired
from core.game.games import game_of
from core.game.moves import DealerRule, draws_to_17
from core.game.records import RoundRecord
from core.game.round import Round, Spot
from core.game.rules import Rules
from core.game.seating import Seating
from core.game.seats import is_bot
from core.game.shoe import ShoeView
from core.game.shuffle import CardSource
from core.game.state import IDLE_SECONDS, TableState


class Table:
    def __init__(
        self,
        state: TableState,
        cards: CardSource,
        dealer_rule: DealerRule = draws_to_17,
        *,
        shown_round: int | None = None,
    ) -> None:
        """With `shown_round`, no other round is dealt: one that is due waits for a later `Tick`."""
        self.state = state
        self._cards = cards
        self._dealer_rule = dealer_rule
        self._shown_round = shown_round
        self._events: list[Event] = []
        self._now = 0.0
        self._seating = Seating(state, self._now, self._events)
        self._rules_changed_at: float | None = None

    def apply(self, action: Action, now: float, funds: int = 0) -> list[Event]:  # noqa: C901
        """Do it or raise a `Refusal`. `funds` are the free chips of the player who acts."""
        self._events, self._now = [], now
        self._seating = Seating(self.state, now, self._events)
        match action:
            case actions.Play():
                round_, spot = self._turn_of(action.player, action.decision)
                self._dealer(round_).play(spot, action.move, funds, action.insurance)
                self._follow(round_)
            case actions.PlaceBet():
                self._seating.place_bet(action, funds)
                if not is_bot(action.player):
                    self._deal_if_due()
            case actions.Join():
                self._seating.join(action.player)
            case actions.WithdrawBet():
                self._seating.withdraw_bet(action.player)
            case actions.TakeHint():
                round_, spot = self._turn_of(action.player, action.decision)
                spot.hinted = True
                self._events.append(HintTaken(round_.situation(spot, funds)))
            case actions.Leave():
                self._leave(action.player, action.decision)
            case actions.ClearResult():
                self._clear_result(action.player)
            case actions.Tick():
                self._tick(action.awake_since)
            case actions.RestartClock():
                self._resume(action.at)
            case actions.ChangeRules():
                self._change_rules(action.rules)
            case actions.Close():
                self._close()
        return self._events

    def situation(self, player: str, funds: int) -> Situation | None:
        """The decision that the table is waiting for from this player, if any."""
        if round_ := self.state.round:
            for spot in round_.waiting_for():
                if spot.player == player:
                    return round_.situation(spot, funds)
        return None

    def shoe_view(self) -> ShoeView:
        return self.state.shoe.view()

    def _dealer(self, round_: Round) -> Dealer:
        game, shoe = game_of(round_.rules), self.state.shoe
        return Dealer(round_, game, shoe, self._cards, self._dealer_rule, self._events)

    def _turn_of(self, player: str, decision: Decision | None) -> tuple[Round, Spot]:
        round_ = self.state.live_round
        if round_ is None:
            raise refusals.StaleDecision if decision else refusals.NoHand
        spot = round_.spot_to_decide(player)
        if decision and decision != self.state.decision:
            raise refusals.StaleDecision
        return round_, spot

    def _leave(self, player: str, decision: Decision | None) -> None:
        state = self.state
        if decision and decision.table != state.decision.table:
            raise refusals.StaleDecision
        if (seat := state.seat_of(player)) is None:
            raise refusals.NotSeated
        round_ = state.live_round
        spot = round_.spot_of(player) if round_ else None
        # A button from before the deal must not stand a hand that its player has not seen.
        if spot and decision and (decision.round != state.round_number or not decision.step):
            raise refusals.StaleDecision
        self._seating.unseat(seat)
        if round_ and spot:
            self._excuse(round_, spot)
        else:
            self._deal_if_due()

    def _clear_result(self, player: str) -> None:
        state = self.state
        if state.round and not state.live_round and state.round.spot_of(player):
            state.open_next_round()
        elif player not in state.strikes_away:
            raise refusals.NoHand
        state.strikes_away.pop(player, None)

    def _tick(self, awake_since: float) -> None:
        state = self.state
        due_at, deadline = state.due_at, state.deadline
        if due_at is None or due_at > self._now:
            return
        if deadline is None:
            self._seating.free_idle_seats()
            if not state.people and state.active_at + IDLE_SECONDS <= self._now:
                self._close()
        elif deadline < awake_since and deadline != state.waiting_since:
            self._restart_clock()
        elif deadline > self._now:
            state.nudged = True
        elif round_ := state.live_round:
            self._dealer(round_).time_out()
            self._follow(round_)
        else:
            self._deal_if_due()

    def _change_rules(self, rules: Rules) -> None:
        state = self.state
        former = None if state.is_closed else state.former_rules or state.rules
        state.rules, state.former_rules = rules, None if former == rules else former
        self._rules_changed_at = self._now
        self._seating.return_unfit_bets()
        if not state.live_round:
            self._ready_for_next_round()

    def _close(self) -> None:
        state = self.state
        for seat in list(state.seats):
            self._seating.unseat(seat)
        while round_ := state.live_round:
            self._excuse(round_, round_.waiting_for()[0])
        self._retire_shoe()
        state.strikes_away.clear()
        state.is_closed = True
        state.closings += 1

    def _deal_if_due(self) -> None:
        state = self.state
        if state.live_round or (deadline := state.deadline) is None or deadline > self._now:
            return
        if state.round:
            state.open_next_round()
        state.is_change_new |= self._rules_changed_at == self._now
        if self._shown_round not in (None, state.round_number):
            return
        contribution = " ".join([seat.contribution for seat in state.seats if seat.contribution])
        spots = self._seating.deal_in()
        if state.shoe.is_spent(state.rules) or state.shoe.is_short_for(len(spots)):
            self._retire_shoe()
        round_ = state.round = Round(state.rules, state.shoe.commitment, spots)
        if not state.shoe.order:
            round_.contribution = contribution
            state.shoe.shuffle(self._cards, contribution, state.round_number)
        if state.is_change_new:
            round_.former_rules = state.former_rules
        state.former_rules, state.is_change_new = None, False
        self._dealer(round_).deal()
        self._restart_clock()
        self._follow(round_)

    def _excuse(self, round_: Round, spot: Spot) -> None:
        step = round_.step
        self._dealer(round_).excuse(spot)
        if round_.step != step:
            self._follow(round_)

    def _follow(self, round_: Round) -> None:
        """Catch up with what the dealer has done. Offers share one clock; each turn has its own."""
        if round_.phase == "turns":
            self._restart_clock()
        elif round_.phase == "over":
            self._end_round(round_)

    def _restart_clock(self) -> None:
        self.state.waiting_since, self.state.nudged = self._now, False

    def _resume(self, at: float) -> None:
        if self.state.waiting_since is not None and self.state.waiting_since < at:
            self.state.waiting_since = min(at, self._now)

    def _end_round(self, round_: Round) -> None:
        state, shoe = self.state, self.state.shoe
        record = RoundRecord(shoe.table, state.round_number, round_.shoe, round_.rules, round_.log)
        players = [spot.player for spot in round_.spots]
        self._events.append(RoundEnded(record, players, shoe.view()))
        shoe.end_round(round_.shown())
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
            # Keeping the seed means that a rule change gives the house no second draw.
            shoe.refit(rules)
