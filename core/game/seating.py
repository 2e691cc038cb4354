"""Seats and the bets for the next deal: who may take a seat, and who must give one up."""

from dataclasses import astuple, dataclass

from core.game import refusals
from core.game.actions import Decision, PlaceBet
from core.game.bets import Amounts, check_limits, size_bet
from core.game.events import BetPlaced, BetReturned, Dismissal, Dismissed, Event, Seated
from core.game.hand import Hand
from core.game.round import Round, Spot
from core.game.seats import Seat, is_bot
from core.game.sitting import Sitting
from core.game.state import IDLE_SECONDS, TableState

_STRIKES_TO_LOSE_SEAT = 2
_MOST_AWAY = 50


@dataclass(slots=True)
class Seating:
    """Changes a table's seats and bets. An instance is made for each action, at the time `now`."""

    state: TableState
    now: float
    events: list[Event]

    def join(self, player: str) -> Seat:
        state = self.state
        self._check_unreserved()
        if (seat := state.seat_of(player)) and is_bot(player):
            return seat  # A bot bets by itself, which must not keep an idle table open.
        seat = seat or self.seat(player)
        seat.sat_out = False
        seat.active_at = state.active_at = self.now
        if state.is_closed:
            state.open_next_round()
            state.is_closed, state.last_round = False, None
            state.sitting = Sitting(state.round_number)
        elif state.round and not state.live_round and not is_bot(player):
            state.open_next_round()
        return seat

    def seat(self, player: str) -> Seat:
        """Give a newcomer a free seat, or the seat of a bot or an inactive person.

        Raise `TableFull` if there is no such seat, or if someone else is first on the waiting
        list.
        """
        state = self.state
        if state.waiting_list and state.waiting_list[0].player != player:
            raise refusals.TableFull
        if len(state.seats) >= state.rules.seats:
            yielding = None if is_bot(player) else self._first_to_give_way()
            if yielding is None:
                raise refusals.TableFull
            self._dismiss(yielding, "gave way")
        del state.waiting_list[:1]
        state.seats.append(seat := Seat(player, self.now))
        seat.strikes = state.strikes_away.pop(player, 0)
        self.events.append(Seated(player))
        return seat

    def break_silence(self, player: str) -> None:
        if (seat := self.state.seat_of(player)) is None:
            raise refusals.NotSeated
        seat.sat_out = False
        seat.active_at = self.state.active_at = self.now

    def excuse_silence(self, start: float, end: float) -> None:
        """Discount an outage from `start` to `end`: players active at its start stay active."""
        for seat in self.state.seats:
            if seat.silent_at > start:
                seat.active_at = max(seat.active_at, end)

    def unseat(self, seat: Seat) -> None:
        self._return_bet(seat)
        self.state.seats.remove(seat)
        self._keep_strikes(seat.player, seat.strikes)

    def free_idle_seats(self) -> None:
        for seat in self.state.people:
            if seat.active_at + IDLE_SECONDS <= self.now:
                self._dismiss(seat, "idle")

    def free_surplus_seats(self) -> None:
        seats = self.state.seats
        while len(seats) > self.state.rules.seats:
            self._dismiss(self._first_to_give_way() or seats[-1], "fewer seats")

    def place_bet(self, action: PlaceBet, funds: int) -> None:
        state, player = self.state, action.player
        if action.needs_seat and state.seat_of(player) is None:
            raise refusals.NotSeated
        self._check_unreserved()
        missed_deal = self._check_may_bet(player, action.decision)
        seat = state.seat_of(player)
        amounts = action.amounts
        if amounts is None:
            if not (seat and seat.last_bet):
                raise refusals.TableFull if not seat and state.waiting_list else refusals.NoLastBet
            amounts = Amounts(*astuple(seat.last_bet))
        staked = seat.bet.total if seat and seat.bet else 0
        bet, was_cut = size_bet(amounts, funds + staked, state.rules)
        seat = self.join(player)
        if seat.bet:
            self.events.append(BetReturned(player, seat.bet))
        seat.bet, seat.contribution, seat.is_called = bet, action.contribution, False
        self.events.append(BetPlaced(player, bet, was_cut, missed_deal))
        self._update_betting_clock()

    def withdraw_bet(self, player: str) -> None:
        seat, round_ = self.state.seat_of(player), self.state.live_round
        if not (seat and seat.bet):
            raise refusals.AlreadyDealt if round_ and round_.spot_of(player) else refusals.NoBet
        seat.active_at = self.now
        self._return_bet(seat)

    def return_unfit_bets(self) -> None:
        for seat in self.state.seats:
            try:
                if seat.bet:
                    check_limits(seat.bet, self.state.rules)
            except refusals.Refusal:
                self._return_bet(seat)

    def close_betting(self) -> bool:
        """Prepare the seats just before a deal. Return False to cancel the deal."""
        return True

    def deal_in(self) -> list[Spot]:
        """Turn the bets into a round's spots and return them. A seat with no bet sits out."""
        spots: list[Spot] = []
        for seat in list(self.state.seats):
            seat.sat_out = seat.bet is None
            if bet := seat.bet:
                spots.append(Spot(len(spots) + 1, seat.player, bet, [Hand((), bet.main)]))
                seat.bet, seat.last_bet, seat.contribution = None, bet, ""
            elif not (seat.is_called and self.now < seat.silent_at):
                seat.strikes += 1
            if seat.strikes >= _STRIKES_TO_LOSE_SEAT:
                self._dismiss(seat, "missed rounds")
        return spots

    def end_round(self, round_: Round) -> None:
        state = self.state
        state.active_at, state.waiting_since, state.nudged = self.now, None, False
        for spot in round_.spots:
            if seat := state.seat_of(spot.player):
                seat.strikes, seat.active_at = _strikes_after(spot, seat.strikes), self.now
            else:
                strikes = state.strikes_away.pop(spot.player, 0)
                self._keep_strikes(spot.player, _strikes_after(spot, strikes))
        for seat in list(state.seats):
            if seat.awaits_first_bets:
                seat.active_at = self.now
            if seat.strikes >= _STRIKES_TO_LOSE_SEAT:
                self._dismiss(seat, "missed rounds")
        self._update_betting_clock()

    def _dismiss(self, seat: Seat, why: Dismissal) -> None:
        self.unseat(seat)
        self.events.append(Dismissed(seat.player, why))

    def _keep_strikes(self, player: str, strikes: int) -> None:
        """Remember an unseated player's strikes, so that leaving and rejoining cannot clear them.

        Strikes that have already cost the player the seat are dropped.
        """
        away = self.state.strikes_away
        if 0 < strikes < _STRIKES_TO_LOSE_SEAT:
            away[player] = strikes
        if len(away) > _MOST_AWAY:
            del away[next(iter(away))]

    def _first_to_give_way(self) -> Seat | None:
        """Return the seat to free first: the newest bot's, or the longest inactive person's."""
        state, first, since = self.state, None, self.now
        if bots := [seat for seat in state.seats if is_bot(seat.player)]:
            return bots[-1]
        for seat in state.seats:
            if (at := state.gives_way_at(seat)) is not None and at <= since:
                first, since = seat, at
        return first

    def _check_unreserved(self) -> None:
        if self.state.reserved_for and not self.state.live_heat:
            raise refusals.NotInHeat

    def _check_may_bet(self, player: str, decision: Decision | None) -> bool:
        """Return True if the bet missed a deal. Refuse it if stale, or if its player is in play."""
        state = self.state
        was_dealt_in = bool(state.round and state.round.spot_of(player))
        if was_dealt_in and state.live_round:
            raise refusals.AlreadyDealt
        if decision is None or decision == state.decision:
            return state.live_round is not None
        missed = state.round_number
        if state.round is None and state.seat_of(player) is None:
            missed -= 1  # That round ended at its deal, and another late bet opened the next.
        if decision != Decision(state.decision.table, missed, 0) or was_dealt_in:
            raise refusals.StaleDecision
        return True

    def _return_bet(self, seat: Seat) -> None:
        if seat.bet:
            self.events.append(BetReturned(seat.player, seat.bet))
            seat.bet, seat.contribution = None, ""
            self._update_betting_clock()

    def _update_betting_clock(self) -> None:
        """Run the betting countdown between rounds while a person, not just a bot, has a bet."""
        state = self.state
        if state.live_round:
            return
        for seat in state.seats:
            if seat.bet and not is_bot(seat.player):
                if state.waiting_since is None:
                    state.waiting_since = self.now
                return
        state.waiting_since = None


def _strikes_after(spot: Spot, strikes: int) -> int:
    """Return a player's strikes after a round: one more for a timeout, 0 if they played it out."""
    return strikes + (spot.absence == "timeout") if spot.absence else 0
